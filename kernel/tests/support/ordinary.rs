//! Arbitrary effects with the numbers of real ones, whose particles can be followed from one run to another.
//!
//! Their pools never fill, and no force is strong enough to part two particles that start together.

use std::ops::Range;

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Quat, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use super::effects::{
    add_carried, add_children, add_node, add_opening, add_parameter, add_stage, keys, scatter, sprite, stream,
};
use super::formulas::{add_force, attractor, plane_wave, sway};
use super::with;

struct Dice(fastrand::Rng);

impl Dice {
    fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.0.f32()
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        [(); 3].map(|()| self.within(-reach..reach)).into()
    }

    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.0.choice(choices).unwrap()
    }

    fn curve(&mut self) -> Curve {
        Curve::linear([0.0, 0.4, 1.0].map(|time| (time, self.within(0.0..2.0))))
    }

    /// A curve over any clock.
    fn varying(&mut self) -> Expr {
        Expr::curve(self.curve(), self.pick([Expr::t(), Expr::age(), Expr::timeline()]))
    }

    fn response(&mut self) -> Response {
        let bounce = Response::Bounce(self.within(0.0..1.0).into());
        self.pick([Response::Kill, Response::Bounce(0.0.into()), bounce.clone(), bounce])
    }

    fn surface(&mut self, obstruction: Obstruction) -> Surface {
        let rebound = with(Rebound::new(self.within(0.0..0.8)), |rebound| {
            (rebound.slide, rebound.life_loss) = (self.within(0.6..1.0), self.pick([0.0, 0.0, 0.02]));
        });
        with(Surface::new(obstruction), |surface| {
            surface.rebound = self.pick([None, Some(rebound.clone()), Some(rebound)]);
            surface.approach = self.pick([Approach::Any, Approach::Crossing]);
            surface.particle_radius = self.pick([0.0, 0.05]).into();
        })
    }
}

/// Changes the first pool and its emitter.
type Add = fn(&mut Effect, &mut Dice);

const PARTS: &[(&str, Add)] = &[
    ("drag", |e, d| e.pools[0].drag = d.within(0.0..6.0).into()),
    ("engine", |e, d| {
        e.engine_step = Some(1.0 / 60.0);
        (e.pools[0].drags_last, e.pools[0].starts_unforced) = (d.0.bool(), d.0.bool());
    }),
    ("burst", |e, d| {
        let burst =
            with(Burst::new(d.within(0.0..0.3), 7), |burst| (burst.firings, burst.interval) = (5, 0.13));
        e.emitters[0].bursts.push(burst);
    }),
    ("second emitter", |e, d| {
        e.emitters.push(with(e.emitters[0].clone(), |it| it.rate = d.within(20.0..90.0).into()));
        e.pools.push(Pool::default());
    }),
    ("space", |e, d| {
        let space = d.pick([Space::Local, Space::Following]);
        e.pools.iter_mut().for_each(|pool| pool.space = space);
    }),
    ("attractor", |e, d| {
        let center = d.vector(1.0) + Vec3::X * 6.0;
        add_force(&mut e.pools[0], attractor(center, d.within(-6.0..6.0)));
    }),
    ("waves", |e, d| {
        add_force(&mut e.pools[0], Expr::waves(d.within(0.0..3.0), 1.0, d.vector(5.0), Vec3::ZERO));
    }),
    ("turbulence", |e, d| {
        let wave = plane_wave(d.vector(4.0), d.vector(1.0), d.within(-6.0..6.0), 0.0);
        add_force(&mut e.pools[0], wave * d.varying());
    }),
    ("curl", |e, d| {
        let swirl = Expr::curl(Expr::position() - Expr::placed(Vec3::ZERO), Expr::time());
        add_force(&mut e.pools[0], swirl * d.within(0.0..2.0));
    }),
    ("vortex", |e, d| {
        let center = Expr::placed(d.vector(1.0) + Vec3::X * 6.0);
        add_force(&mut e.pools[0], Expr::vortex(center, Expr::up(), d.within(-6.0..6.0)));
    }),
    ("size by speed", |e, _| e.pools[0].look.size = (Expr::speed().min(1.0) * 0.1).into()),
    ("drift", |e, d| {
        e.pools[0].drift = Some(with(Drift::default(), |drift| {
            (drift.linear, drift.speed_factor) =
                (Expr::<Vec3>::from(d.vector(1.0)) * d.varying(), d.varying());
            (drift.radial, drift.orbital) = (d.within(0.0..1.0).into(), d.within(-3.0..3.0).into());
        }));
    }),
    ("wind", |e, d| e.pools[0].wind = d.within(0.0..1.0).into()),
    ("sway", |e, d| e.pools[0].offset = sway(1, d.vector(0.5), d.curve(), 0.0, 0.0)),
    ("turn", |e, d| e.pools[0].look.spin = d.varying() * 5.0),
    ("streak", |e, d| {
        e.pools[0].draw.geometry = sprite(|sprite| sprite.facing = Facing::Streak);
        e.pools[0].look.lag = d.within(0.02..0.3).into();
    }),
    ("floor", |e, d| {
        let plane = Solid::Plane { point: Vec3::Y * d.within(-0.6..-0.3), normal: Vec3::Y + d.vector(0.2) };
        e.pools[0].colliders.push(Collider::new(plane, d.response()));
    }),
    ("solid", |e, d| {
        let (center, half_extents) = (d.vector(0.3) + Vec3::new(1.5, -0.5, 0.0), Vec3::splat(0.8));
        let solid = d.pick([Solid::Sphere { center, radius: 0.8 }, Solid::Box { center, half_extents }]);
        e.pools[0].colliders.push(Collider::new(solid, d.response()));
    }),
    ("container", |e, d| {
        let (center, half_extents) = (d.vector(0.2), Vec3::splat(1.5));
        let solid = d.pick([Solid::Sphere { center, radius: 1.8 }, Solid::Box { center, half_extents }]);
        e.pools[0].colliders.push(with(Collider::new(solid, d.response()), |it| it.inverted = true));
    }),
    ("ground", |e, d| e.pools[0].surfaces.push(d.surface(Obstruction::Ground))),
    ("solids", |e, d| e.pools[0].surfaces.push(d.surface(Obstruction::Solids(1)))),
    ("rising plane", |e, d| {
        let node = moving_node(e, [Vec3::NEG_Y * 1.5, Vec3::NEG_Y * 0.7, Vec3::NEG_Y * 0.4]);
        e.pools[0].surfaces.push(d.surface(Obstruction::plane(Some(node), Vec3::Y, 0.0)));
    }),
    ("sink", |e, d| {
        let node = moving_node(e, [(); 3].map(|()| d.vector(1.5)));
        e.pools[0].sink = Some(Sink::new(node, 0.5));
    }),
    ("zigzag", |e, d| stand_in(moving_node(e, [(); 3].map(|()| d.vector(0.3))), e)),
    ("arm", |e, d| {
        let hub = add_node(e, None, Vec3::ZERO);
        let period = d.within(0.2..1.0);
        let turn = (0..=40).map(|key| (key as f32 * period / 4.0, Quat::from_rotation_y(key as f32 * 1.57)));
        e.clips[0].tracks.push(Track::Rotation(hub, keys(turn)));
        e.emitters[0].inherit_velocity = d.pick([0.0, 0.2]);
        stand_in(add_node(e, Some(hub), Vec3::X * 0.5), e);
    }),
    ("keyed gravity", |e, d| {
        e.pools[0].gravity = Expr::<Vec3>::from(Vec3::NEG_Y * 9.8) * add_parameter(e, 1.0);
        let scales = [0.0, 0.5, 1.0].map(|time| (time, d.within(0.0..1.5)));
        e.clips[0].tracks.push(Track::Parameter(e.parameters.len() - 1, keys(scales)));
    }),
    ("children", |e, d| {
        let child = add_children(e, 0, d.pick([Trigger::Birth, Trigger::Death, Trigger::Collision]), 2, 0.5);
        scatter(&mut e.emitters[child], 0.0, Interval::new(0.0, 2.0));
        e.links.last_mut().unwrap().action = Action::emit(child, 2, d.within(0.0..1.0));
    }),
    ("stage", |e, _| _ = add_stage(e, 0, Trigger::Death, 0.3)),
    ("carried", |e, d| _ = add_carried(e, 0, 8.0, 0.4, d.0.bool())),
];

fn moving_node(effect: &mut Effect, places: [Vec3; 3]) -> usize {
    let node = add_node(effect, None, places[0]);
    effect.clips[0].tracks.push(Track::Position(node, keys([0.0, 0.45, 1.0].into_iter().zip(places))));
    node
}

fn stand_in(node: usize, effect: &mut Effect) {
    effect.emitters[0].node = Some(node);
}

/// A fountain around the origin, with some parts. Its name lists them.
pub fn effect() -> impl Strategy<Value = Effect> {
    vec((0..PARTS.len(), any::<u64>()).no_shrink(), 1..6).prop_map(|parts| {
        let mut effect = with(stream(151.0, 1.0), |effect| {
            scatter(&mut effect.emitters[0], 0.1, Interval::new(1.0, 3.0));
            let pool = &mut effect.pools[0];
            (pool.life, pool.gravity) = (Some(Interval::new(0.4, 1.0).into()), (Vec3::NEG_Y * 9.8).into());
            (effect.duration, pool.look.size) = (2.0, 0.1.into());
            add_opening(effect, 2.0, Vec::new());
        });
        for (part, seed) in parts {
            let (name, add) = PARTS[part];
            let larger =
                with(effect.clone(), |effect| add(effect, &mut Dice(fastrand::Rng::with_seed(seed))));
            if emberlane::Program::compile(&larger).is_ok() {
                effect = with(larger, |effect| effect.name += &format!("{name}; "));
            }
        }
        effect
    })
}
