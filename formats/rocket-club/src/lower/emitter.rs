//! One emitter, with the pools and links of its particles.

use emberlane::Effect;
use emberlane::effect::{Action, Draw, Emitter, Expr, Interval, Link, Node, Parameter, Shape, Space};
use emberlane::glam::Vec3;

use super::{stage, transitions};
use crate::document::{self, ScaledRange, System};

/// Most characters of a label that go into a pool's name, which is copied for each stage.
const LONGEST_LABEL: usize = 64;

/// Adds the system's emitter with this index. Its rate multiplier's name starts with `prefix`.
pub(super) fn add(system: &System, index: usize, prefix: &str, draw: &Draw, effect: &mut Effect) {
    let source = &system.emitters[index];
    let stages = transitions::stages_of(source, system);
    if stages.is_empty() {
        return;
    }
    let (first_pool, node) = (effect.pools.len(), node(&source.node, effect));
    for (pool_index, &stage_index) in (first_pool..).zip(&stages) {
        let stage = &system.stages[stage_index];
        let mut pool = stage::pool(stage, source, &system.texture);
        pool.name = format!(
            "{}/{}",
            label(&source.name, "emitter", index),
            label(&stage.name, "stage", stage_index + 1)
        );
        (pool.capacity, pool.family) = (Some(*source.max_particles), Some(effect.emitters.len() as u32));
        if *source.carries_particles {
            (pool.space, pool.node) = (Space::Local, node);
        }
        pool.draw = draw.clone();
        effect.pools.push(pool);

        for (trigger, next) in transitions::exits(stage) {
            let action = Action::move_to(
                first_pool + stages.iter().take_while(|&&reached| reached != next).count(),
                system.stages[next].velocity_factors.map(|factor| *factor).into(),
                false,
            );
            effect.links.push(Link::new(pool_index, trigger, action));
        }
    }

    let mut emitter = Emitter::new(first_pool);
    emitter.node = node;
    if *source.spawn_rate != 0.0 {
        emitter.rate = Expr::from(*source.spawn_rate) * Expr::parameter(effect.parameters.len());
    }
    effect.parameters.push(Parameter::new(format!("{prefix}emitter{index}.rate"), *source.start_rate));
    let sides = source.position.each_ref().map(interval);
    let half_extents = Vec3::from(sides.map(|side| (side.max - side.min).abs() / 2.0));
    if half_extents != Vec3::ZERO {
        emitter.shape = Shape::Box { half_extents: half_extents.into() };
    }
    let middle = Vec3::from(sides.map(|side| (side.min + side.max) / 2.0));
    emitter.position = Expr::sum([Expr::shape_point(), middle.into()]);
    emitter.velocity = source.velocity.each_ref().map(interval).into();
    effect.emitters.push(emitter);
}

pub(super) fn interval(ScaledRange { ends: [min, max], scale }: &ScaledRange) -> Interval {
    Interval::new(**min * **scale, **max * **scale)
}

/// Emitters that name the same point share its node.
fn node(source: &document::Node, effect: &mut Effect) -> Option<usize> {
    let name = match source {
        document::Node::Root => return None,
        document::Node::Camera => "camera",
        document::Node::Named(name) => name,
    };
    effect.nodes.iter().position(|known| known.name.eq_ignore_ascii_case(name)).or_else(|| {
        let mut node = Node::new(name, None);
        node.at_camera = *source == document::Node::Camera;
        effect.nodes.push(node);
        Some(effect.nodes.len() - 1)
    })
}

fn label(name: &str, section: &str, number: usize) -> String {
    if name.is_empty() { format!("{section}{number}") } else { name.chars().take(LONGEST_LABEL).collect() }
}
