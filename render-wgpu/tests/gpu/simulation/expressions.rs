//! Functions, variables, attributes and the assignments of a birth and a step.

use emberlane::draw::Frame;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use emberlane::{Effect, Program};

use super::twins::{Twins, attributes};
use super::{expect_twins, field, stream, varied};
use crate::support::effects::between;
use crate::support::with;

fn declaring(value: Formula) -> Effect {
    varied(|_, pool| pool.birth.push(Assignment::new("result", Expr::<f32>::new(value))))
}

/// Each particle's own value of this type. A third of its numbers are whole, so that there are zeros and ties.
fn argument(kind: Type) -> Formula {
    let number = || Expr::select(Expr::rand().less(0.3), between(-2.0, 3.0).floor(), between(-3.0, 3.0));
    match kind {
        Type::Flag => Expr::rand().less(0.5).into(),
        Type::Number => number().into(),
        Type::Vector => Expr::vec(number(), number(), number()).into(),
        Type::Color => Expr::rgba(number(), number(), number(), number()).into(),
    }
}

/// A call with the widest arguments that `function` takes.
fn call(function: Function) -> Formula {
    let count = function.arguments().len();
    let with_types = |types: &[Type]| Formula::new(Term::Call(function), types.iter().copied().map(argument));
    let fits = |types: &[Type]| Program::compile(&declaring(with_types(types))).is_ok();
    let with_flags =
        |flags| Vec::from_iter((0..count).map(|at| if at < flags { Type::Flag } else { Type::Number }));
    let mut types = (0..=count).map(with_flags).find(|it| fits(it)).unwrap_or_else(|| panic!("{function:?}"));
    for (at, wider) in (0..count).flat_map(|at| [(at, Type::Vector), (at, Type::Color)]) {
        types = Some(with(types.clone(), |it| it[at] = wider)).filter(|it| fits(it)).unwrap_or(types);
    }
    with_types(&types)
}

#[test]
fn every_function() {
    // These two take only constants, and are among the forces.
    let functions = Function::ALL.iter().filter(|it| !matches!(it, Function::Wave | Function::Waves));
    expect_twins(functions.map(|&function| (format!("{function:?}"), declaring(call(function)))));
}

#[test]
fn every_variable_at_a_birth_after_a_move_and_in_a_look() {
    let Some(mut twins) = Twins::new() else { return };
    for &variable in Variable::ALL {
        let value = || Expr::<Vec4>::new(Formula(vec![Term::Variable(variable)]));
        let mut effect = stream();
        let (pool, emitter) = (&mut effect.pools[0], &mut effect.emitters[0]);
        if variable.is_known(Stage::Launch) {
            emitter.velocity = value().rgb() * 0.01;
        }
        if variable.is_known(Stage::Birth) {
            pool.birth.push(Assignment::new("born", value()));
        }
        if variable.is_known(Stage::Moved) {
            pool.birth.push(Assignment::new("moved", Expr::<Vec4>::from(Vec4::ZERO)));
            pool.step.attributes.push(Assignment::new("moved", value()));
        }
        if variable.is_known(Stage::Look) {
            pool.look.size = value().rgb();
        }
        twins.start(&effect).steer(|world, handle, time| {
            let (scale, turn) = (Vec3::splat(1.0 + time), Quat::from_rotation_z(time));
            world.set_environment(with(world.environment(), |it| it.camera = vec3(time, 2.0, 3.0)))?;
            world
                .set_transform(handle, Affine3A::from_scale_rotation_translation(scale, turn, Vec3::X * time))
        });
        twins.expect_alike(variable.name());
    }
}

/// Particles that keep a value of each type. Some are set once, and some add up from step to step.
fn remembering(mut effect: Effect) -> Effect {
    let Pool { birth, step, look, .. } = &mut effect.pools[0];
    let (distance, is_falling) =
        (|| Expr::<f32>::attribute("distance"), || Expr::<bool>::attribute("is_falling"));
    *birth = vec![
        Assignment::new("home", Expr::position()),
        Assignment::new("distance", between(0.0, 1.0)),
        Assignment::new("is_falling", Expr::<bool>::from(false)),
        Assignment::new("tint", Expr::rgba(Expr::rand(), distance(), 1.0, Expr::rand())),
    ];
    step.attributes = vec![
        Assignment::new("distance", distance() + Expr::speed() * Expr::dt()),
        Assignment::new("is_falling", is_falling() | Expr::velocity().y().less(-1.0)),
    ];
    step.force = (Expr::<Vec3>::attribute("home") - Expr::position()) * 3.0;
    (look.color, look.size) =
        (Expr::attribute("tint"), Expr::<f32>::select(is_falling(), distance(), 0.1).into());
    effect
}

#[test]
fn attributes_last_through_steps_replacements_and_growth() {
    let Some(mut twins) = Twins::new() else { return };
    twins.start(&remembering(field(3000))).step(1).expect_alike("new").step(90).expect_alike("kept full");
    twins.start(&remembering(stream())).step(90).expect_alike("a stream");
    twins
        .both(|world, it| world.grow(it, 0, 20_000).and(world.emit(it, 0, 12_000)))
        .step(10)
        .expect_alike("grown");
}

#[test]
fn a_frame_and_a_read_back_keep_a_dozen_colours() {
    let Some(mut twins) = Twins::new() else { return };
    let numbers = Vec::from_iter((0..48).map(|number| number as f32));
    let declare =
        |(index, parts)| Assignment::new(format!("a{index}"), Expr::<Vec4>::from(Vec4::from_slice(parts)));
    let effect = varied(|_, pool| pool.birth.extend(numbers.chunks(4).enumerate().map(declare)));
    twins.start(&effect).step(5).expect_alike("many");
    let (mut copied, mut read) = (Frame::new(), Frame::new());
    copied.copy_from(twins.on_cpu.view());
    twins.simulator.read_back(twins.rig.world.view(), &mut read).unwrap();
    for frame in [copied, read] {
        let item = frame.view().items().next().unwrap();
        assert_eq!(item.particles().filter(|particle| attributes(&item, particle) == numbers).count(), 3000);
    }
}

#[test]
fn assignments_of_a_birth_and_a_step() {
    let cases: [(_, fn(&mut Pool)); 6] = [
        ("birth", |pool| {
            pool.birth = vec![
                Assignment::new("position", Expr::position() * 2.0 + Expr::shape_normal()),
                Assignment::new("velocity", Expr::position().cross(Expr::up()) + Expr::rand_direction()),
                Assignment::new("life", (Expr::life() * Expr::speed()).clamp(0.2, 1.5)),
            ]
        }),
        ("a life by speed", |pool| pool.life = Some(Expr::speed().remap(1.0, 4.0, 1.2, 0.3))),
        ("velocity", |pool| {
            let toward = Expr::velocity().turn_toward(-Expr::position() + Vec3::X * 9.0, Expr::dt() * 2.0);
            pool.step.velocity = Some(toward.limit(3.0))
        }),
        ("position", |pool| {
            pool.step.position = Some(Expr::position().rotate(Vec3::Y, Expr::dt() * 5.0) * 1.02)
        }),
        ("kill", |pool| pool.step.kill = Expr::position().length().greater(1.6)),
        ("a hit", |pool| {
            let floor = Solid::Plane { point: Vec3::NEG_Y * 1.2, normal: vec3(0.2, 1.0, 0.0) };
            pool.colliders.push(Collider::new(floor, Response::Bounce(between(0.4, 0.9))));
            pool.birth.push(Assignment::new("hit", Expr::<Vec3>::from(Vec3::ZERO)));
            pool.step
                .attributes
                .push(Assignment::new("hit", Expr::hit_normal().max(Expr::<Vec3>::attribute("hit"))))
        }),
    ];
    expect_twins(cases.into_iter().flat_map(|(name, change)| {
        [("full", field(3000)), ("streaming", stream())]
            .map(|(pool, effect)| (format!("{name}, {pool}"), with(effect, |it| change(&mut it.pools[0]))))
    }));
}

#[test]
fn the_index_orders_the_births_of_a_rate_and_bursts() {
    let effect = with(stream(), |effect| {
        effect.emitters[0].position =
            Expr::vec(1.0, Expr::index() * 0.01, 0.0).rotate(Vec3::Y, Expr::index() % 7.0);
        effect.emitters[0].bursts = vec![Burst::new(0.7, 90), Burst::new(0.8, 40)];
        effect.pools[0].birth.push(Assignment::new("number", Expr::index()));
        effect.pools[0].look.size = (Expr::index() % 3.0).into();
    });
    expect_twins([("index".into(), effect)]);
}

#[test]
fn parameters_drive_a_life_a_goal_and_a_colour() {
    let Some(mut twins) = Twins::new() else { return };
    let gain = || Expr::parameter(0);
    let lives = [gain() * Expr::rand() + 0.3, gain().clamp(0.0, 1.0) * Expr::rand() + 0.3];
    for (life, mut effect) in lives.into_iter().flat_map(|it| [(it.clone(), field(3000)), (it, stream())]) {
        effect.parameters =
            [Parameter::parts("gain", &[0.2]), Parameter::parts("goal", &[0.0, 3.0, 0.0])].concat();
        let pool = &mut effect.pools[0];
        (pool.life, pool.step.force) = (Some(life), Expr::vector_parameter(1) - Expr::position());
        pool.look.color = (Expr::vector_parameter(1).normalize().abs() * gain().sin()).into();
        twins.start(&effect).steer(|world, handle, time| {
            world.set_parameter(handle, "gain", 0.2 + 2.0 * time)?;
            world.set_vector_parameter(handle, "goal", &[9.0 * time, 3.0, -time])
        });
        twins
            .expect_alike("driven")
            .both(emberlane::World::stop)
            .step(40)
            .expect_alike("past the first longest life");
    }
}
