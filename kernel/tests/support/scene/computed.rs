//! The scene of expressions, and of the shapes and clocks that the other scenes lack.

use emberlane::effect::{Assignment, Direction, Expr, Interval, Parameter, Shape, Span};
use emberlane::glam::Vec3;
use emberlane::{Effect, Handle, World};

use super::{Script, pose};
use crate::support::digest::Digest;
use crate::support::effects::{add_model, add_pool};
use crate::support::every_function;

pub const SCRIPT: Script = Script {
    cast,
    direct,
    pinned: Digest { state: 0x65FB7F4CD8658088, drawn: 0x28785FAA1591BC7A, events: 0xF14CB55B3B387F2F },
};

fn cast() -> Vec<(Effect, usize)> {
    vec![(every_function::effect(), 9), (gallery(), 3)]
}

fn direct(world: &mut World, instances: &[Handle], frame: u32) {
    for (number, &instance) in instances.iter().enumerate() {
        match (number % 5, frame) {
            (1, 12) => world.set_parameter(instance, 0, 1.5),
            (3, 30) => world.restart(instance),
            (0 | 2, _) => world.set_transform(instance, pose(number, frame)),
            _ => Ok(()),
        }
        .unwrap();
    }
    if frame == 33 {
        world.shift_origin(Vec3::new(-3.0, 0.5, 8.0)).unwrap();
    }
}

/// Models that turn and grow on three axes, from a shape and at a pace for each pool.
fn gallery() -> Effect {
    let mut effect = Effect::default();
    let (model, swell) = (add_model(&mut effect, Vec3::Z), || Expr::parameter(0) + Expr::time());
    effect.parameters.push(Parameter::new("", 0.5));
    let axis = || Expr::vec(1.0, swell(), -0.5);
    let shapes = [
        Shape::Cone { axis: axis(), radius: swell(), length: 2.0.into() },
        Shape::Arc {
            axis: axis(),
            radius: Span::new(0.5, 1.0),
            angle: Span::new(0.0, swell()),
            steps: 7.0.into(),
        },
        Shape::Line { start: Vec3::NEG_X.into(), end: axis() },
        Shape::Mesh(0),
    ];
    for (shape, time_scale) in shapes.into_iter().zip([1.0, 0.5, 2.0, 1.0]) {
        let row = add_pool(&mut effect, 0.3);
        let emitter = &mut effect.emitters[row];
        (emitter.shape, emitter.direction, emitter.speed) =
            (shape, Direction::Normal, Interval::new(1.0, 2.0).into());
        (emitter.rate, emitter.time_scale, emitter.prewarm) = (150.0.into(), time_scale, row as f32 * 0.1);
        let pool = &mut effect.pools[row];
        pool.birth.push(Assignment::new("tilt", Expr::shape_normal()));
        pool.look.rotation = Expr::<Vec3>::attribute("tilt") * Expr::age();
        (pool.look.size, pool.draw.geometry) =
            (Expr::vec(0.2, Expr::t(), Interval::new(0.1, 2.0)), model.clone());
    }
    effect
}
