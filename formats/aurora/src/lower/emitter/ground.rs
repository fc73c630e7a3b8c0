//! `bounce` and `splat`.
//!
//! A particle at rest neither moves nor looks like one in flight, so it changes pools.

use emberlane::{
    effect::{
        Action, Approach, Expr, Facing, Geometry, Link, Look, Obstruction, Pool, Rebound, Surface, Trigger,
    },
    glam::Vec3,
};

use crate::{
    document::{Controller, Emitter, Update},
    lower::{builder::label, fields::Fields},
};

/// The share of its speed that a particle keeps in a bounce, before `bounce_co`.
const KEPT_SPEED: f32 = 0.8;
const LARGEST_BOUNCE_CO: f32 = 1.2;
/// The speed below which a particle comes to rest, in metres a second.
const LEAST_SPEED: f32 = 0.7;
/// How far above the ground a resting particle lies, in metres.
const CLEARANCE: f32 = 0.02;

/// Makes `flying` collide, if it should. It must be the next pool to be added: the resting one goes
/// before it, so as to be drawn under it.
pub(super) fn add_resting_pool(
    emitter: &Emitter,
    resting_size: Expr<Vec3>,
    fields: &mut Fields<'_, '_, '_>,
    flying: &mut Pool,
) {
    // Nothing stops a particle that a guide places.
    if !(*emitter.bounce || *emitter.splat) || flying.guide.is_some() || *emitter.update == Update::Lightning
    {
        return;
    }
    let mut resting = at_rest(flying, resting_size);

    let row = fields.builder.effect.pools.len();
    // A Single that lies on the ground is still its emitter's one particle.
    (flying.family, resting.family) = (Some(row as u32), Some(row as u32));
    let mut ground = Surface::new(Obstruction::Ground);
    (ground.approach, ground.clearance) = (Approach::Crossing, CLEARANCE);
    ground.rebound = (!*emitter.splat).then(|| rebound(fields));
    flying.surfaces.push(ground);

    let settle = Action::move_to(row, Vec3::ZERO, true);
    fields.builder.effect.pools.push(resting);
    fields.builder.effect.links.push(Link::new(row + 1, Trigger::Collision, settle));
}

fn at_rest(flying: &Pool, size: Expr<Vec3>) -> Pool {
    let mut pool = Pool::default();
    pool.name = label(&flying.name, "resting");
    (pool.space, pool.node) = (flying.space, flying.node);
    (pool.life, pool.step.life, pool.expiry) = (flying.life.clone(), flying.step.life.clone(), flying.expiry);
    pool.ends_with_emission = flying.ends_with_emission;
    (pool.look, pool.draw) = (flying.look.clone(), flying.draw.clone());
    (pool.look.size, pool.look.spin, pool.look.lag) = (size, 0.0.into(), Look::default().lag);
    if let Geometry::Sprite(sprite) = &mut pool.draw.geometry {
        sprite.facing = Facing::Level;
    }
    pool
}

fn rebound(fields: &mut Fields<'_, '_, '_>) -> Rebound {
    let range = 0.0..=KEPT_SPEED * LARGEST_BOUNCE_CO;
    let mut rebound = Rebound::new(fields.converted(Controller::BounceCo, |share| KEPT_SPEED * share, range));
    (rebound.slide, rebound.least_speed) = (KEPT_SPEED, LEAST_SPEED);
    rebound
}
