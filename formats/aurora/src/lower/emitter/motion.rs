//! Where particles start, and what moves them.

use emberlane::{
    effect::{self, Bezier, Bolt, Direction, Expr, Guide, Interval, Pool, Shape, Sink, Space},
    glam::Vec3,
    limits::MAX_MAGNITUDE,
};
use emberlane_common::Code;

use crate::{
    document::{Controller, Emitter, Update},
    lower::{
        builder::clamp,
        fields::{ANY_NUMBER, Fields},
        tree::{Target, is_pulled},
    },
};

/// The acceleration of a `mass` of 1, in m/s².
const GRAVITY: Vec3 = Vec3::new(0.0, 0.0, -9.81);
/// In metres. A rectangle's sides are in centimetres.
const HALF_CENTIMETRE: f32 = 0.005;
/// A `spread` above this cannot be in radians.
const WIDEST_SPREAD: f32 = 6.3;
/// The rate of decay, a second, that gives the engine's speed under a `drag` of 0: `grav` ÷ 30.
const CREEP_RATE: f32 = 30.0;
/// Multiplies `CREEP_RATE` and the forces alike, so that the speed is the same but is reached at once.
const STIFFNESS: f32 = 128.0;
/// Values of `drag` between which its logarithm is nearly straight.
const DRAG_LEVELS: [f32; 13] = [0.0, 0.0005, 0.002, 0.007, 0.02, 0.05, 0.1, 0.18, 0.3, 0.45, 0.6, 0.8, 1.0];
/// The length in metres past which a bolt's segments stray no further.
const LONGEST_SEGMENT: f32 = 1.0;

pub(super) fn lower(
    emitter: &Emitter,
    fields: &mut Fields<'_, '_, '_>,
    source: &mut effect::Emitter,
    pool: &mut Pool,
) {
    let target = fields.model.tree.targets[fields.index];
    if let Some(Target { node, is_missing, .. }) = target {
        source.waits_for = is_missing.then_some(node);
        fields.builder.expose(&fields.node.name, "target", node, fields.place(fields.node.span()));
    }
    if let Some(target) = target.filter(|_| *emitter.update == Update::Lightning) {
        pool.guide = Some(Guide::Bolt(bolt(target, fields)));
        return;
    }

    (pool.space, pool.node) = space(emitter, fields.row());
    rectangle(fields, source);
    match target {
        Some(target) if !is_pulled(emitter) => pool.guide = Some(Guide::Bezier(arc(target.node, fields))),
        _ => {
            launch(emitter, fields, source);
            fall(emitter, target, fields, pool);
        }
    }
}

fn space(emitter: &Emitter, node: usize) -> (Space, Option<usize>) {
    if *emitter.inherit {
        (Space::Local, Some(node))
    } else if *emitter.inherit_part {
        (Space::Following, Some(node))
    } else if *emitter.inherit_local {
        (Space::Following, None)
    } else {
        (Space::World, None)
    }
}

fn rectangle(fields: &mut Fields<'_, '_, '_>, source: &mut effect::Emitter) {
    let [width, depth] = [Controller::XSize, Controller::YSize].map(|side| fields.value(side));
    if width != 0.0 || depth != 0.0 {
        let sides = Expr::vec(width, depth, 0.0);
        let half_extents = sides
            .as_vector()
            .map_or_else(|| sides * HALF_CENTIMETRE, |sides| (sides * HALF_CENTIMETRE).into());
        source.shape = Shape::Box { half_extents };
    }
}

fn launch(emitter: &Emitter, fields: &mut Fields<'_, '_, '_>, source: &mut effect::Emitter) {
    let half_angle = |spread: f32| 0.5 * if spread > WIDEST_SPREAD { spread.to_radians() } else { spread };
    let angle = fields.converted(Controller::Spread, half_angle, ANY_NUMBER);
    source.direction = if angle == 0.0 { Direction::along(Vec3::Z) } else { Direction::cone(Vec3::Z, angle) };
    let range = fields.value(Controller::RandVel);
    source.speed = speed(fields.value(Controller::Velocity), range);
    source.inherit_velocity = emitter.inherit_velocity.value.into();
}

/// A draw that is up to `range` from `mean`.
fn speed(mean: Expr, range: Expr) -> Expr {
    match (mean.as_constant(), range.as_constant()) {
        (Some(mean), Some(range)) if mean.abs() + range.abs() <= MAX_MAGNITUDE => {
            Interval::new(mean - range, mean + range).into()
        }
        (_, Some(range)) => Expr::sum([Interval::new(-range, range).into(), mean]),
        (_, None) => Expr::sum([Expr::from(Interval::new(-1.0, 1.0)) * range, mean]),
    }
}

fn fall(emitter: &Emitter, target: Option<Target>, fields: &mut Fields<'_, '_, '_>, pool: &mut Pool) {
    let (mass, mut gravity) = (fields.value(Controller::Mass), GRAVITY);
    pool.wind = f32::from(*emitter.affected_by_wind).into();
    if let Some(Target { node, .. }) = target {
        let mut strength = fields.value(Controller::Grav);
        pool.drag = drag(fields);
        if let Some(grav) = strength.as_constant().filter(|_| pool.drag == CREEP_RATE) {
            (strength, pool.drag) = (clamp(grav * STIFFNESS).into(), (CREEP_RATE * STIFFNESS).into());
            gravity *= STIFFNESS;
        }
        if strength != 0.0 {
            // A local pool's own frame has the instance's scale.
            let strength =
                if pool.space == Space::Local { strength } else { strength * Expr::instance_scale() };
            pool.step.force = Expr::attract(Expr::node(node), strength);
        }
        let radius = fields.non_negative(Controller::Threshold);
        pool.sink = (radius != 0.0).then(|| Sink::new(node, radius));
    }
    if mass != 0.0 {
        pool.gravity = Expr::product([gravity.into(), mass.into(), Expr::instance_scale().into()]);
    }
}

/// The rate of decay that keeps the share `drag` of a velocity after a second.
fn drag(fields: &mut Fields<'_, '_, '_>) -> Expr {
    let rest = fields.rest(Controller::Drag);
    if !(0.0..=1.0).contains(&*rest) {
        let usable = rest.clamp(0.0, 1.0);
        let message =
            format_args!("`drag` is the share of the speed that is kept, from 0 to 1; using {usable}");
        fields.builder.warn(Code::REPAIRED, fields.place(rest.span), message);
    }
    fields.remapped(Controller::Drag, &DRAG_LEVELS, |kept| libm::logf(kept).abs().min(CREEP_RATE))
}

fn arc(target: usize, fields: &mut Fields<'_, '_, '_>) -> Bezier {
    let mut arc = Bezier::new(fields.row(), target);
    arc.departure = fields.value(Controller::P2pBezier2);
    arc.arrival = fields.value(Controller::P2pBezier3);
    arc.seconds = fields.value(Controller::CombineTime);
    arc
}

fn bolt(target: Target, fields: &mut Fields<'_, '_, '_>) -> Bolt {
    let mut bolt = Bolt::new(fields.row(), target.node);
    bolt.radius = fields.value(Controller::LightningRadius);
    (bolt.roughness, bolt.longest_spacing) =
        (fields.value(Controller::LightningScale), Some(LONGEST_SEGMENT));
    bolt.period = fields.value(Controller::LightningDelay);
    bolt
}
