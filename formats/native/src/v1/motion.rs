//! A pool's life, forces and collisions.

use alloc::format;

use emberlane::effect::{self as new, Assignment, Expiry, Expr, Interval, Space};
use emberlane::glam::Vec3;
use emberlane::limits::MIN_SECONDS;

use super::carry_over;
use super::look::TURN;
use super::model::{Collider, Domain, Drift, Force, Guide, PlaneWave, Pool, Response, Surface, Sway, Value};
use super::terms::{draw, product, widened};

/// The least factor that a particle drew for an oscillation's clock.
const SLOWEST_TEMPO: f32 = 0.05;

impl Pool {
    /// One that `takes_turn` keeps the angle that particles bring from their births in other pools.
    pub fn upgrade(self, takes_turn: bool) -> new::Pool {
        let mut pool = new::Pool::default();
        (pool.life, pool.step.life) = match self.shared_life {
            None => (self.life.map(|life| at_least(life, self.shortest_life)), None),
            Some(Value::Constant(..0.0)) => (None, None),
            Some(life @ Value::Constant(MIN_SECONDS..)) => (Some(life.into()), None),
            Some(life) => (None, Some(life.into())),
        };
        let scale = self.gravity_takes_scale.then(Expr::instance_scale);
        let factors = [Some(self.gravity_scale.into()), scale].into_iter().flatten().map(Expr::<Vec3>::from);
        pool.gravity = widened(product([self.gravity.into()].into_iter().chain(factors)));
        (pool.drag, pool.wind) = (self.drag.into(), self.wind.into());
        let forces = self.forces.iter().zip(1..).map(|(force, number)| force.upgrade(number, self.space));
        pool.step.force = widened(Expr::sum(forces));
        // A shared life can be 0, which is then all spent.
        let life = if pool.step.life.is_some() { Expr::life().max(MIN_SECONDS) } else { Expr::life() };
        pool.offset = widened(Expr::sum(
            self.sways.iter().zip(1..).map(|(sway, number)| sway.upgrade(number, self.expiry, life.clone())),
        ));
        pool.drift = self.drift.as_ref().map(Drift::upgrade);
        pool.guide = self.guide.as_ref().map(Guide::upgrade);
        pool.colliders = self.colliders.iter().map(Collider::upgrade).collect();
        pool.surfaces = self.surfaces.iter().map(|surface| self.surface(surface)).collect();
        pool.sink = self.sink.as_ref().map(|sink| new::Sink::new(sink.node, sink.radius));

        let turn = self.turn_at_birth().or(takes_turn.then(|| 0.0.into()));
        pool.look = self.look(turn.is_some());
        pool.birth.extend(turn.map(|turn| Assignment::new(TURN, turn)));
        pool.draw = self.draw.upgrade();
        carry_over!(self => pool: name, capacity, capacity_limit, family, space, node, expiry, ends_with_emission);
        carry_over!(self => pool: drags_last, starts_unforced, wrap, custom, hits_per_beat);
        pool
    }

    fn surface(&self, old: &Surface) -> new::Surface {
        let mut surface = new::Surface::new(old.obstruction);
        let (size, share) = (draw(self.look.size, "size"), old.radius.into());
        let size = if self.look.size.min.min(self.look.size.max) < 0.0 { size.abs() } else { size };
        surface.particle_radius =
            if old.radius > 0.0 { product([size, self.size_scale(), share]) } else { share };
        surface.rebound = old.rebound.as_ref().map(|old| {
            let mut rebound = new::Rebound::new(old.restitution);
            (rebound.slide, rebound.least_speed, rebound.life_loss) = (old.slide, old.least_speed, old.wear);
            rebound
        });
        carry_over!(old => surface: approach, clearance, reports);
        surface
    }
}

fn at_least(life: Interval, shortest: f32) -> Expr {
    match [life.min, life.max].map(|end| end < shortest) {
        _ if shortest < 0.0 => shortest.into(),
        _ if shortest < MIN_SECONDS => life.into(),
        [false, false] => life.into(),
        [true, true] => shortest.into(),
        _ => Expr::<f32>::from(life).max(shortest),
    }
}

impl Force {
    /// The force with this `number`, from 1, in its pool.
    fn upgrade(&self, number: usize, space: Space) -> Expr<Vec3> {
        let unless_idle = |is_idle, force| if is_idle { Vec3::ZERO.into() } else { force };
        match self {
            Self::Constant(acceleration) => (*acceleration).into(),
            Self::Attractor(it) => {
                unless_idle(it.strength == 0.0, Expr::attract(Expr::placed(it.center), it.strength))
            }
            Self::Waves(it) => unless_idle(
                it.strength == 0.0,
                Expr::waves(it.strength, it.frequency, it.sine_rates, it.cosine_rates),
            ),
            Self::Random([x, y, z]) => {
                let part = |range: &Interval, axis| draw(*range, &format!("{axis}_{number}"));
                Expr::vec(part(x, 'x'), part(y, 'y'), part(z, 'z'))
            }
            Self::Pull(pull) => {
                let scale = (space != Space::Local).then(Expr::instance_scale);
                let strength = product([pull.strength.into()].into_iter().chain(scale));
                unless_idle(strength == 0.0, Expr::attract(Expr::node(pull.node), strength))
            }
            Self::Turbulence(noise) => {
                let wave = |it: &PlaneWave| {
                    Expr::<Vec3>::from(it.amplitude) * Expr::wave(it.frequency, it.rate, it.phase)
                };
                product([Expr::sum(noise.waves.iter().map(wave)), Expr::<f32>::from(&noise.strength).into()])
            }
        }
    }
}

impl Sway {
    /// The oscillation with this `number`, from 1, in its pool.
    fn upgrade(&self, number: usize, expiry: Expiry, life: Expr) -> Expr<Vec3> {
        let around_one =
            |range: f32, name| draw(Interval::new(1.0 - range, 1.0 + range), &format!("{name}_{number}"));
        let tempo = around_one(self.tempo_range, "life");
        let tempo =
            if 1.0 - self.tempo_range.abs() > SLOWEST_TEMPO { tempo } else { tempo.max(SLOWEST_TEMPO) };
        let clock = match self.curve.domain {
            Domain::Life if tempo != 1.0 && expiry == Expiry::Die => (Expr::t() * tempo).min(1.0),
            // A slow clock goes on past the end of a life, where `t` stops.
            Domain::Life if tempo != 1.0 => (Expr::age() * tempo / life).min(1.0),
            domain => product([domain.clock(), tempo]),
        };
        let amount =
            product([Expr::curve(self.curve.function(), clock), around_one(self.amplitude_range, "size")]);
        product([self.axis.into(), amount.into()])
    }
}

impl Drift {
    fn upgrade(&self) -> new::Drift {
        let mut drift = new::Drift::default();
        drift.linear = widened(product([self.linear.into(), Expr::<f32>::from(&self.linear_curve).into()]));
        (drift.speed_factor, drift.keeps_heading) = ((&self.speed_curve).into(), self.keeps_heading);
        (drift.radial, drift.orbital) = (self.radial.into(), self.orbital.into());
        drift
    }
}

impl Guide {
    fn upgrade(&self) -> new::Guide {
        match self {
            Self::Bezier(old) => {
                let mut arc = new::Bezier::new(old.from, old.to);
                [arc.departure, arc.arrival, arc.seconds] =
                    [old.departure, old.arrival, old.seconds].map(Expr::from);
                new::Guide::Bezier(arc)
            }
            Self::Bolt(old) => {
                let mut bolt = new::Bolt::new(old.from, old.to);
                [bolt.radius, bolt.roughness, bolt.period] =
                    [old.radius, old.roughness, old.period].map(Expr::from);
                bolt.longest_spacing = old.longest_spacing;
                new::Guide::Bolt(bolt)
            }
        }
    }
}

impl Collider {
    fn upgrade(&self) -> new::Collider {
        let response = match self.response {
            Response::Kill => new::Response::Kill,
            Response::Bounce(share) => new::Response::Bounce(share.into()),
        };
        let mut collider = new::Collider::new(self.solid, response);
        collider.inverted = self.inverted;
        collider
    }
}
