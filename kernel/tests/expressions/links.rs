//! What children take from their parents.

use super::*;

/// Parents that live for half a second, and a link to a second emitter and pool.
fn family(
    trigger: Trigger,
    action: Action,
    parents: impl FnOnce(&mut Pool, &mut Emitter),
    children: impl FnOnce(&mut Pool, &mut Emitter),
) -> Effect {
    let mut effect = burst(50, |pool, emitter| {
        pool.life = Some(0.5.into());
        parents(pool, emitter);
    });
    let mut more = burst(0, children);
    more.emitters[0].pool = 1;
    effect.pools.append(&mut more.pools);
    effect.emitters.append(&mut more.emitters);
    effect.links.push(Link::new(0, trigger, action));
    effect
}

#[test]
fn children_inherit_colour_size_heading_and_attributes_however_they_are_made() {
    let carry = (Trigger::Birth, Action::carry(1, true, 100, 0.0));
    for (trigger, action) in
        [(Trigger::Birth, Action::emit(1, 3, 0.0)), (Trigger::Death, Action::emit(1, 3, 0.0)), carry]
    {
        let mark = || Expr::<f32>::attribute("mark");
        let parents = |pool: &mut Pool, emitter: &mut Emitter| {
            (emitter.direction, emitter.speed) = (Direction::Outward, 1.0.into());
            pool.birth.push(Assignment::new("mark", Expr::velocity().x()));
            (pool.look.size, pool.look.color, pool.look.alpha) =
                ((mark() + 2.0).into(), Expr::vec(mark(), 1.0, 0.0).into(), 0.5.into());
        };
        let children = |pool: &mut Pool, emitter: &mut Emitter| {
            (emitter.direction, emitter.speed) = (Direction::along(Expr::parent_velocity()), 2.0.into());
            emitter.bursts =
                if matches!(action, Action::Carry { .. }) { vec![Burst::new(0.2, 3)] } else { vec![] };
            pool.birth = vec![
                Assignment::new("tint", Expr::parent_color()),
                Assignment::new("got", Expr::vec(Expr::parent("mark"), Expr::parent_size(), 0.0)),
            ];
        };
        let played = Played::new(&family(trigger, action.clone(), parents, children)).run(40);
        assert_eq!(played.particles(1).len(), 150);
        for ((child, tint), got) in
            played.particles(1).iter().zip(played.attribute(1, "tint")).zip(played.attribute(1, "got"))
        {
            assert_eq!((tint, got.y), (Vec4::new(got.x, 1.0, 0.0, 0.5), got.x + 2.0));
            assert!((child.velocity.x - 2.0 * got.x).abs() < 1e-3, "{action:?}");
        }
    }
}

#[test]
fn a_splash_leaves_along_the_normal_of_the_hit_however_the_instance_is_turned() {
    let normal = Vec3::new(0.6, 0.8, 0.0);
    for spaces in [[Space::World; 2], [Space::Local, Space::World], [Space::World, Space::Local]] {
        let parents = |pool: &mut Pool, emitter: &mut Emitter| {
            (pool.space, emitter.position, emitter.speed) = (spaces[0], Vec3::Y.into(), (-4.0).into());
            pool.colliders.push(Collider::new(Solid::Plane { point: Vec3::ZERO, normal }, Response::Kill));
        };
        let children = |pool: &mut Pool, emitter: &mut Emitter| {
            (pool.space, emitter.direction, emitter.speed) =
                (spaces[1], Direction::along(Expr::hit_normal()), 2.0.into());
        };
        let placed = Affine3A::from_translation(Vec3::Z * 5.0) * Affine3A::from_rotation_x(1.0);
        let effect = family(Trigger::Collision, Action::emit(1, 1, 0.0), parents, children);
        let splashes = Played::at(&effect, placed, SimdLevel::best()).run(45).particles(1);
        assert_eq!(splashes.len(), 50);
        splashes.iter().for_each(|it| assert_near(it.position, placed.transform_point3(normal), 1e-3));
    }
}

#[test]
fn a_link_has_a_condition_and_a_count_and_sees_a_kill_as_a_death() {
    let parents = |pool: &mut Pool, _: &mut Emitter| pool.step.kill = Expr::age().greater(0.1);
    let children = |pool: &mut Pool, _: &mut Emitter| pool.birth.push(Assignment::new("n", Expr::index()));
    let mut effect = family(Trigger::Death, Action::emit(1, 0, 0.0), parents, children);
    effect.links[0].condition = (Expr::index() % 2.0).equal(0.0);
    let Action::Emit { count, .. } = &mut effect.links[0].action else { unreachable!() };
    *count = Expr::index().min(10.0);
    let played = Played::new(&effect).run(10);
    assert_eq!((played.particles(0).len(), played.particles(1).len()), (0, 2 + 4 + 6 + 8 + 20 * 10));
}

#[test]
fn a_moved_particle_keeps_the_attributes_that_both_pools_declare() {
    let parents =
        |pool: &mut Pool, _: &mut Emitter| pool.birth.push(Assignment::new("kept", Expr::index() + 1.0));
    let children = |pool: &mut Pool, _: &mut Emitter| {
        let own = |name, value: f32| Assignment::new(name, Expr::<f32>::from(value));
        pool.birth = vec![
            own("position", 9.0),
            own("kept", -1.0),
            Assignment::new("fresh", Expr::<f32>::attribute("kept") * 2.0),
        ];
    };
    let played =
        Played::new(&family(Trigger::Death, Action::move_to(1, Vec3::ONE, false), parents, children)).run(40);
    assert_eq!(played.attribute(1, "fresh").iter().map(|it| it.x).sum::<f32>(), 50.0 * 51.0);
    assert!(played.particles(1).iter().all(|it| it.position == Vec3::ZERO));
}
