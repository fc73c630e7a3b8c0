//! The scene of expressions, and of the shapes, clocks and ribbons that the other scenes lack.

use emberlane::effect::{
    Assignment, Direction, Expr, Geometry, Interval, Parameter, Ribbon, RibbonPath, Shape, Span,
};
use emberlane::glam::Vec3;
use emberlane::{Effect, Handle, World};

use super::{Script, pose};
use crate::support::digest::Digest;
use crate::support::effects::{add_carried, add_model, add_node, add_parameter, add_pool, scatter};
use crate::support::{every_function, with};

pub const SCRIPT: Script = Script {
    cast,
    direct,
    pinned: Digest { state: 0x49F3C5C0DBE93363, drawn: 0x941BF6F6ACA2A92A, events: 0xF14CB55B3B387F2F },
};

/// The number of the first instance that has ribbons.
const FIRST_RIBBONS: usize = 12;

fn cast() -> Vec<(Effect, usize)> {
    vec![(every_function::effect(), 9), (gallery(), 3), (ribbons(), 5)]
}

fn direct(world: &mut World, instances: &[Handle], frame: u32) {
    for (number, &instance) in instances.iter().enumerate() {
        match (number % 5, frame) {
            (1, 12) => world.set_parameter(instance, 0, 1.5),
            (4, _) if number >= FIRST_RIBBONS => world.bind_node(instance, 1, Some(pose(number, 9 * frame))),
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

/// Tiled ribbons: behind sparks, through the smoke that each of those leaves, and between two nodes.
fn ribbons() -> Effect {
    let mut effect = Effect::default();
    let nodes = [Vec3::X, Vec3::new(3.0, 1.0, 0.0)].map(|position| add_node(&mut effect, None, position));
    let (sparks, blade) = (add_pool(&mut effect, 0.4), add_pool(&mut effect, 0.3));
    let smoke = add_carried(&mut effect, sparks, 90.0, 0.2, false);
    scatter(&mut effect.emitters[sparks], 0.5, Interval::new(2.0, 5.0));
    (effect.emitters[sparks].rate, effect.emitters[blade].rate) = (20.0.into(), 240.0.into());
    effect.emitters[sparks].position = Expr::node(nodes[1]) + Expr::shape_point();
    effect.pools[sparks].gravity = Expr::vec(0.0, add_parameter(&mut effect, -9.0), 0.0);
    let paths = [RibbonPath::trail(7, 0.15), RibbonPath::Chain, RibbonPath::Between(nodes)];
    for (pool, path) in [sparks, smoke, blade].into_iter().zip(paths) {
        effect.pools[pool].draw.geometry = Geometry::Ribbon(with(Ribbon::new(path), |ribbon| {
            (ribbon.tile, ribbon.alpha) = (Some(0.01), Expr::u() * -1.0 + 1.0);
        }));
    }
    effect
}
