//! No effect and no call makes the kernel panic, hang or put out a number that is not finite.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem::discriminant;

use emberlane::effect::{
    Collider, Curve, Direction, Expr, Function, Response, Shape, Solid, Space, Span, Term, Trail, Trigger,
    Variable,
};
use emberlane::glam::{Affine3A, Vec2, Vec3};
use emberlane::limits::{MAX_CAPACITY, MAX_MAGNITUDE, MAX_MODULES, MAX_TRAIL_POINTS};
use emberlane::{Config, Controls, Program, SimdLevel, Spawn, World, WorldError};

use crate::support::check::{assert_near, for_all};
use crate::support::digest::{Digest, draw_hash};
use crate::support::effects::{add_children, aim, burst, container, fountain, link, sprite};
use crate::support::formulas::{add_force, attractor};
use crate::support::host::{Call, Host, InstanceCall, game};
use crate::support::invariants::assert_finite;
use crate::support::rig::{Rig, compile, items_of};
use crate::support::scene::computed;
use crate::support::{FRAME, arbitrary, with};

#[test]
fn any_game_stays_finite_and_within_its_bounds() {
    let particles_seen = Cell::new(0);
    for_all(300, game(), |(effects, calls)| {
        let mut host = Host::new(&effects, SimdLevel::best());
        for call in calls {
            _ = host.call_and_check(call);
            particles_seen.set(particles_seen.get() + host.world.live());
        }
    });
    assert!(particles_seen.get() > 100_000, "only {particles_seen:?} particles were checked");
}

#[test]
fn any_game_has_the_same_bits_on_every_simd_level() {
    for_all(200, game(), |(effects, calls)| {
        let mut hosts: Vec<_> = SimdLevel::available().map(|level| Host::new(&effects, level)).collect();
        for call in calls {
            let mut outcomes = hosts.iter_mut().map(|host| (host.call(call), Digest::of(&host.world)));
            let portable = outcomes.next().unwrap();
            outcomes.for_each(|outcome| assert_eq!(outcome, portable, "after {call:?}"));
        }
    });
}

#[test]
fn any_game_has_the_same_state_whichever_steps_are_drawn() {
    for_all(100, game(), |(effects, calls)| {
        let [mut host, mut opposite] = [(); 2].map(|()| Host::new(&effects, SimdLevel::best()));
        // Which particle that call removes depends on the view.
        for call in
            calls.into_iter().filter(|call| !matches!(call, Call::On(_, InstanceCall::RemoveParticle(_))))
        {
            let flipped =
                if let Call::Step { dt, drawn } = call { Call::Step { dt, drawn: !drawn } } else { call };
            assert_eq!(host.call(call), opposite.call(flipped));
            assert_eq!(host.world.state_hash(), opposite.world.state_hash(), "after {call:?}");
            assert_eq!(host.world.events(), opposite.world.events(), "after {call:?}");
        }
    });
}

#[test]
fn any_game_shows_the_same_particles_whether_or_not_earlier_steps_were_drawn() {
    for_all(100, game(), |(effects, calls)| {
        let [mut host, mut eager] = [(); 2].map(|()| Host::new(&effects, SimdLevel::best()));
        for call in
            calls.into_iter().filter(|call| !matches!(call, Call::On(_, InstanceCall::RemoveParticle(_))))
        {
            let drawn = if let Call::Step { dt, .. } = call { Call::Step { dt, drawn: true } } else { call };
            assert_eq!(host.call(call), eager.call(drawn));
            if let Call::Step { drawn: true, .. } = call {
                let [shown, expected] =
                    [&host, &eager].map(|host| host.world.view().items().flat_map(|item| item.particles()));
                shown
                    .zip(expected)
                    .for_each(|(shown, expected)| assert_eq!(shown, expected, "after {call:?}"));
            }
        }
    });
}

#[test]
fn the_first_instance_of_any_game_has_the_same_bits_without_the_others() {
    for_all(100, game(), |(mut effects, calls)| {
        // Blasts and budgets are the only ways in which instances meet.
        let volleys = effects
            .iter_mut()
            .flat_map(|effect| &mut effect.emitters)
            .flat_map(|emitter| &mut emitter.on_signal);
        volleys.for_each(|volley| volley.blast = None);
        let [mut crowded, mut alone] = [(); 2].map(|()| Host::new(&effects[..1], SimdLevel::best()));
        for call in calls.into_iter().filter(|call| !matches!(call, Call::Budget(_))) {
            let (others, outcome) = (crowded.spawned.len(), crowded.call(call));
            match call {
                Call::Spawn { .. } if others > 0 => {}
                Call::On(instance, _) if instance % others.max(1) > 0 => {}
                _ => assert_eq!(alone.call(call), outcome),
            }
            let [among, apart] = [&crowded, &alone].map(|host| {
                host.spawned
                    .first()
                    .map(|&first| (draw_hash(items_of(&host.world, first)), host.world.stats(first)))
            });
            assert_eq!(among, apart, "after {call:?}");
        }
    });
}

#[test]
fn arbitrary_effects_have_every_part() {
    let names = RefCell::new(String::from("; "));
    for_all(200, arbitrary::effect(), |effect| *names.borrow_mut() += &effect.name);
    for (part, _) in arbitrary::parts::PARTS {
        assert!(names.borrow().contains(&format!("; {part} 0")), "no effect with the part `{part}` compiled");
    }
}

#[test]
fn arbitrary_effects_have_every_term_and_work_something_out_at_every_site() {
    let (terms, sites) = (RefCell::new(Vec::new()), RefCell::new(BTreeMap::new()));
    for_all(1200, arbitrary::effect(), |mut effect| {
        effect.visit_formulas(|site, formula| {
            *sites.borrow_mut().entry((site.table, site.field)).or_insert(false) |= formula.0.len() > 3;
            terms.borrow_mut().extend(formula.0.drain(..).filter(|term| !matches!(term, Term::Number(_))));
        });
    });
    assert_every_word(&terms.borrow());
    assert!(sites.borrow().values().all(|&is_worked_out| is_worked_out), "{sites:?}");
}

#[test]
fn a_pinned_scene_has_every_term() {
    let mut terms = Vec::new();
    for (mut effect, _) in (computed::SCRIPT.cast)() {
        effect.visit_formulas(|_, formula| terms.append(&mut formula.0));
    }
    assert_every_word(&terms);
}

/// Every function, every variable, and every other kind of term that reads something.
#[track_caller]
fn assert_every_word(terms: &[Term]) {
    let calls = Function::ALL.iter().map(|&function| Term::Call(function));
    for term in calls.chain(Variable::ALL.iter().map(|&variable| Term::Variable(variable))) {
        assert!(terms.contains(&term), "there is no {term:?}");
    }
    let named = [Term::Attribute, Term::Parent, Term::Chance, Term::Between, Term::Direction]
        .map(|term| term(String::new()));
    let others = [
        Term::Parameter(0),
        Term::Node(0),
        Term::Curve(Curve::constant(0.0)),
        Term::Gradient(Curve::constant(Vec3::ZERO)),
    ];
    for term in named.iter().chain(&others) {
        assert!(terms.iter().any(|found| discriminant(found) == discriminant(term)), "there is no {term:?}");
    }
}

#[test]
fn zero_vectors_radii_and_distances_lose_no_particles() {
    let (zero, none, bounce) = (Vec3::ZERO, || Span::new(0.0, 0.0), || Response::Bounce(0.5.into()));
    let shapes = [
        Shape::Point,
        Shape::Sphere { radius: none() },
        Shape::Cylinder { axis: zero.into(), radius: none(), length: 0.0.into() },
        Shape::Hemisphere { axis: zero.into(), radius: none() },
        Shape::Cone { axis: zero.into(), radius: 0.0.into(), length: 0.0.into() },
        Shape::Torus { axis: zero.into(), radius: 0.0.into(), thickness: none() },
        Shape::Arc { axis: zero.into(), radius: none(), angle: none(), steps: 1.0.into() },
        Shape::Line { start: zero.into(), end: zero.into() },
        Shape::Box { half_extents: zero.into() },
        Shape::BoxFaces { inner: zero.into(), outer: zero.into() },
        Shape::Polyline(vec![]),
        Shape::Polyline(vec![zero; 3]),
    ];
    let directions =
        [Direction::along(zero), Direction::cone(zero, 0.0), Direction::Outward, Direction::Normal];
    let solids = [
        Solid::Plane { point: zero, normal: zero },
        Solid::Sphere { center: zero, radius: 0.0 },
        Solid::Box { center: zero, half_extents: zero },
        Solid::Cylinder { center: zero, axis: zero, radius: 0.0, half_height: 0.0 },
    ];
    let colliders = solids.map(|solid| [Collider::new(solid, bounce()), container(solid, bounce())]).concat();
    for (shape, direction) in
        shapes.iter().flat_map(|shape| directions.iter().map(move |direction| (shape, direction)))
    {
        for (collider, speed) in colliders.iter().flat_map(|collider| [(collider, 0.0), (collider, 1.0)]) {
            let effect = with(burst(20, 9.0), |effect| {
                let (emitter, pool) = (&mut effect.emitters[0], &mut effect.pools[0]);
                (emitter.shape, emitter.direction, emitter.speed) =
                    (shape.clone(), direction.clone(), speed.into());
                pool.step.force = attractor(zero, 5.0);
                (pool.colliders, pool.look.angle) = (vec![collider.clone()], Expr::heading());
                pool.draw.trail = Some(Trail::new(3, 0.1));
            });
            let mut rig = Rig::new(&effect);
            assert_eq!(rig.run(3, FRAME).stats().live, 20, "{shape:?}, {direction:?}, {collider:?}");
            assert_finite(rig.world.view());
        }
    }
}

#[test]
fn a_zero_direction_means_up() {
    for direction in [Direction::along(Vec3::ZERO), Direction::cone(Vec3::ZERO, 0.0)] {
        let mut effect = burst(1, 9.0);
        (effect.emitters[0].direction, effect.emitters[0].speed) = (direction, 2.0.into());
        assert_near(Rig::new(&effect).step(FRAME).only().velocity, Vec3::Y * 2.0, 1e-5);
    }
}

#[test]
fn a_particle_exactly_on_an_attractor_stays_there() {
    let mut effect = burst(1, 9.0);
    effect.pools[0].step.force = attractor(Vec3::ZERO, 100.0);
    assert_eq!(Rig::new(&effect).run(60, FRAME).only().position, Vec3::ZERO);
}

#[test]
fn the_largest_legal_sprite_has_finite_geometry() {
    let effect_of = |huge: f32| {
        with(burst(1, 9.0), |effect| {
            aim(&mut effect.emitters[0], Vec3::X * MAX_MAGNITUDE);
            let pool = &mut effect.pools[0];
            (pool.space, pool.look.size) = (Space::Local, Expr::<Vec3>::from(huge) * huge);
            pool.draw.geometry =
                sprite(|sprite| (sprite.extent, sprite.pivot) = (Vec2::splat(huge), Vec2::splat(huge)));
        })
    };
    let largest =
        (0..10).rev().find_map(|power| Program::compile(&effect_of(10_f32.powi(power))).ok()).unwrap();
    let spawn = Spawn::with_transform(Affine3A::from_scale(Vec3::splat(MAX_MAGNITUDE)));
    let mut rig = Rig::start(&largest, &Config::default(), spawn);
    rig.control(|controls| controls.speed = 1e6)
        .step(FRAME)
        .control(|controls| controls.playback = MAX_MAGNITUDE);
    assert_eq!(rig.stats().live, 1);
    assert_finite(rig.world.view());
    assert_finite(rig.world.view().advanced(f32::INFINITY));
}

#[test]
fn inherited_velocity_cannot_multiply_until_it_overflows() {
    let mut effect = with(burst(0, 9.0), |effect| {
        (effect.emitters[0].rate, effect.pools[0].space) = (60.0.into(), Space::Local)
    });
    aim(&mut effect.emitters[0], Vec3::X * MAX_MAGNITUDE);
    for parent in 0..4 {
        add_children(&mut effect, parent, Trigger::Birth, 1, 9.0);
        effect.links[parent] = link(parent, Trigger::Birth, parent + 1, 1, MAX_MAGNITUDE);
    }
    // At 60 a second, each birth falls on the very end of a step and does not move in it.
    let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(MAX_MAGNITUDE)));
    assert!(rig.step(FRAME).stats().live > 0);
    assert_finite(rig.world.view());
}

#[test]
fn the_largest_random_bursts_add_up_without_overflowing() {
    let effect = with(burst(u32::MAX, 9.0), |effect| {
        let burst = &mut effect.emitters[0].bursts[0];
        (burst.probability, burst.firings, burst.interval) = (0.9, 50, 1e-4);
        effect.pools[0].capacity = Some(10);
    });
    let stats = Rig::new(&effect).control(|controls| controls.bursts = MAX_MAGNITUDE).step(FRAME).stats();
    assert_eq!((stats.live, stats.dropped), (10, u64::MAX - 10));
}

#[test]
fn a_pool_at_every_limit_on_modules_runs() {
    let effect = with(fountain(600.0), |effect| {
        let pool = &mut effect.pools[0];
        for n in (0..MAX_MODULES).map(|n| n as f32) {
            add_force(pool, Expr::waves(0.1, n + 1.0, Vec3::splat(n), Vec3::ZERO));
            pool.colliders.push(container(
                Solid::Box { center: Vec3::ZERO, half_extents: Vec3::splat(n + 1.0) },
                Response::Bounce(0.5.into()),
            ));
        }
        pool.draw.trail = Some(Trail::new(MAX_TRAIL_POINTS, 0.1));
    });
    let mut rig = Rig::new(&effect);
    assert_eq!(rig.run(10, FRAME).stats().live, 100);
    assert_finite(rig.world.view());
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let program = compile(&fountain(100.0));
    let Rig { mut world, handle } = Rig::start(&program, &Config::default(), Spawn::default());
    let refused = |name| Err(WorldError::OutOfRange(name));
    for bad in [f32::NAN, f32::INFINITY, -2.0 * MAX_MAGNITUDE] {
        let vector = Vec3::new(1.0, 1.0, bad);
        for transform in [Affine3A::from_translation(vector), Affine3A::from_scale(vector)] {
            assert_eq!(
                world.spawn(&program, Spawn::with_transform(transform)).map(drop),
                refused("transform")
            );
            assert_eq!(world.set_transform(handle, transform), refused("transform"));
            assert_eq!(world.teleport(handle, transform), refused("transform"));
        }
        assert_eq!(world.shift_origin(vector), refused("offset"));
        assert_eq!(
            world.set_controls(handle, with(Controls::default(), |c| c.speed = bad)),
            refused("speed")
        );
    }
    for (name, negative) in [
        ("rate", (|c| c.rate = -1.0) as fn(&mut Controls)),
        ("factor on bursts", |c| c.bursts = -1.0),
        ("playback", |c| c.playback = -1.0),
        ("size", |c| c.size = -1.0),
        ("tint", |c| c.tint.y = -1.0),
    ] {
        assert_eq!(world.adjust(handle, negative), refused(name));
    }
    assert_eq!(world.grow(handle, 1, 10), refused("pool"));
    assert_eq!(world.grow(handle, 0, MAX_CAPACITY + 1), refused("capacity"));
    let two_pools = with(Spawn::default(), |spawn| spawn.capacities = &[1, 1]);
    assert_eq!(world.spawn(&program, two_pools).map(drop), refused("number of capacities"));

    let create = |edit: fn(&mut Config)| World::with_config(&with(Config::default(), edit)).map(drop);
    assert_eq!(create(|config| config.prewarm_step = 0.0), refused("prewarm step"));
    assert_eq!(create(|config| config.prewarm_step = f32::NAN), refused("prewarm step"));
    assert_eq!(create(|config| config.prewarm_steps_per_frame = 0), refused("number of prewarm steps"));
}
