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

#[test]
fn a_parent_that_dies_early_hands_down_its_look_at_that_age() {
    for collides in [false, true] {
        let parents = |pool: &mut Pool, emitter: &mut Emitter| {
            (pool.look.size, emitter.velocity) = (Expr::t().into(), Vec3::NEG_Y.into());
            match collides {
                true => pool.colliders.push(Collider::new(
                    Solid::Plane { point: Vec3::Y * -0.1, normal: Vec3::Y },
                    Response::Kill,
                )),
                false => pool.step.kill = Expr::age().greater(0.099),
            }
        };
        let children =
            |pool: &mut Pool, _: &mut Emitter| pool.birth.push(Assignment::new("t", Expr::parent_size()));
        let shares = Played::new(&family(Trigger::Death, Action::emit(1, 1, 0.0), parents, children))
            .run(10)
            .attribute(1, "t");
        assert!(shares.len() == 50 && shares.iter().all(|t| (t.x - 0.2).abs() < 0.01), "{shares:?}");
    }
}

#[test]
fn a_carried_rate_that_varies_makes_its_number_of_births_and_no_two_alike() {
    for (rate, expected) in [(-Expr::time() * 15.0 + 60.0, 120.0), (Expr::time() * 20.0, 160.0)] {
        let parents = |pool: &mut Pool, emitter: &mut Emitter| {
            (pool.life, emitter.bursts[0].count) = (None, 1.0.into())
        };
        let children = |pool: &mut Pool, emitter: &mut Emitter| {
            (pool.capacity, emitter.rate, emitter.bursts) = (Some(200), rate, Vec::new())
        };
        let mut effect = family(Trigger::Birth, Action::carry(1, false, u32::MAX, 0.0), parents, children);
        effect.duration = 9.0;
        let ids = Vec::from_iter(Played::new(&effect).run(240).particles(1).iter().map(|it| it.id));
        assert!((ids.len() as f32 - expected).abs() <= 5.0, "{} for {expected}", ids.len());
        assert_eq!(std::collections::BTreeSet::from_iter(&ids).len(), ids.len());
    }
}

#[test]
fn an_emitter_finds_a_point_both_for_its_own_births_and_for_a_links() {
    let children = |_: &mut Pool, emitter: &mut Emitter| {
        (emitter.node, emitter.position, emitter.bursts[0].count) =
            (Some(0), Expr::placed(Vec3::X), 1.0.into())
    };
    let mut effect =
        family(Trigger::Death, Action::emit(1, 1, 0.0), |_, it| it.position = Vec3::Y.into(), children);
    effect.nodes.push(Node::new("far", None));
    effect.nodes[0].position = Vec3::Z * 9.0;
    let children = Played::new(&effect).run(40).particles(1);
    assert_eq!(children.len(), 51);
    children.iter().for_each(|child| assert_near(child.position, Vec3::X, 1e-5));
}

#[test]
fn a_time_scale_follows_a_chain_of_moves_in_any_order() {
    let mut effect = burst(1, |pool, emitter| {
        (pool.life, emitter.velocity, emitter.time_scale) = (Some(0.01.into()), Vec3::X.into(), 2.0)
    });
    effect.pools.extend([effect.pools[0].clone(), Pool::default()]);
    (effect.pools[2].life, effect.pools[2].step.velocity) = (Some(9.0.into()), Some(Vec3::X.into()));
    effect.links.extend(
        [1, 0].map(|pool| Link::new(pool, Trigger::Death, Action::move_to(pool + 1, Vec3::ONE, false))),
    );
    assert_near(Played::new(&effect).run(30).particles(2)[0].position, Vec3::X, 1e-3);
}
