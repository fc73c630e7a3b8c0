//! How long particles live, and how many can: the lifetime, the cap and the ring buffer.

use emberlane::{
    effect::Expr,
    glam::{Vec2, Vec3},
    limits::{MAX_MAGNITUDE, MIN_SECONDS},
};

use super::{
    builder::{Builder, Role},
    emission::Emission,
    min_max::MinMax,
    tidy::folded,
};
use crate::Project;

/// The most particles of one system. Many files have a cap of billions, to mean none.
const MOST_PARTICLES: u32 = 1 << 20;
/// The seconds of births that there is room for, if they all live on. Small pools get more.
const LONGEST_FILL: f32 = 3600.0;
/// Seconds of a particle's life over which the emitter's velocity at its birth is measured.
const MEASURED_SECONDS: f32 = 0.02;
/// The speed that is assumed of an emitter whose ring buffer fills by distance, in metres a second.
const WALKING_SPEED: f32 = 1.5;

impl Builder<'_> {
    pub fn add_life(&mut self, project: &mut Project<'_, '_>) {
        let (lifetime, emission) =
            (MinMax::read(self.main.get("startLifetime"), 5.0), Emission::of(self.system));
        self.lives = [lifetime.bounds()[1], lifetime.mean()].map(|life| life.max(MIN_SECONDS));

        let key = self.main.get("maxNumParticles");
        let cap = key.number_or(1000.0).max(0.0);
        let duration = self.cycle.duration;
        let in_cycle = emission.by_time.mean().max(0.0) * duration
            + emission.bursts.iter().map(|burst| burst.mean_births(duration)).sum::<f32>();
        let cycles = if self.cycle.looping { self.lives[1] / duration } else { 1.0 };
        let (rate, mut most) = (in_cycle / duration, MOST_PARTICLES);
        if self.role == Role::Own && self.lives[1] > LONGEST_FILL && emission.by_distance.is(0.0) {
            most = most.min((in_cycle.max(rate * LONGEST_FILL) as u32).max(MOST_PARTICLES >> 6));
        }
        if cap.min(in_cycle * cycles) > most as f32 {
            self.lose(project, key, &format!("the cap is lowered to {most} particles"));
        }
        self.pool.capacity_limit = Some((cap as u32).min(most));
        self.fill_time = cap.min(most as f32) / rate.max(f32::MIN_POSITIVE) + duration;

        if lifetime.bounds()[0] >= MAX_MAGNITUDE && self.is_wanted.is_none() {
            (self.pool.life, self.t) = (None, 0.0.into());
            return;
        }
        let mut life = self.start("startLifetime", 5.0, "life");
        if self.parent.is_some_and(|parent| parent.gives_life) {
            life = life * (Expr::from(1.0) - Expr::parent("spent"));
        }
        life = match self.system.fields().get("ringBufferMode").integer_or(0) {
            mode @ (1 | 2) => {
                let stay = self.stay_in_ring(cap, in_cycle, &emission, project);
                self.live_in_ring(life, stay, mode == 2)
            }
            _ => self.live_by_emitter_speed(life, project),
        };
        self.pool.life = Some(folded(Expr::select(self.is_wanted.clone().unwrap_or(true.into()), life, 0.0)));
    }

    /// The velocity that the emitter had at the particle's birth, in a pool in the world. It is 0 for the first
    /// sub-step.
    pub fn emitter_velocity(&mut self) -> Expr<Vec3> {
        if self.parent.is_some() {
            return self.declare("pace", Expr::parent_velocity());
        }
        let way = self.frame.origin() - self.declare("anchor", self.frame.origin());
        let pace = self.declare("pace", Expr::<Vec3>::from(Vec3::ZERO));
        let is_young = Expr::age().less(Expr::dt() + MEASURED_SECONDS);
        self.update("pace", Expr::<Vec3>::select(is_young, way / Expr::age(), pace.clone()));
        pace
    }

    fn live_by_emitter_speed(&mut self, life: Expr, project: &mut Project<'_, '_>) -> Expr {
        let Some(module) = self.system.module("LifetimeByEmitterSpeedModule") else { return life };
        let (factor, range) =
            (MinMax::read(module.get("m_Curve"), 1.0), module.get("m_Range").vec2_or(Vec2::Y));
        let at =
            |velocity: Expr<Vec3>| factor.at(&velocity.length().remap(range.x, range.y, 0.0, 1.0), "hurry");
        self.lives = self.lives.map(|life| (life * factor.magnitude()).max(MIN_SECONDS));
        if self.parent.is_some() || factor.is_steady() {
            return life * at(Expr::parent_velocity());
        }
        if self.frame.is_local {
            self.lose(
                project,
                module,
                "the lifetime is that of an emitter at rest, as its particles are local",
            );
            let at_rest =
                if range.y > range.x { (-range.x / (range.y - range.x)).clamp(0.0, 1.0) } else { 0.0 };
            return life * factor.at(&at_rest.into(), "hurry");
        }
        // The speed is known only after the birth, so the particle gets the longest life and is ended early.
        let lifetime = self.kept("lifetime", life.clone()) * at(self.emitter_velocity());
        self.t = (Expr::age() / lifetime.clone()).min(1.0);
        self.pool.step.kill = Expr::age().greater_or_equal(lifetime);
        life * factor.magnitude()
    }

    /// The seconds until `cap` later births have pushed a particle out, if they come evenly.
    fn stay_in_ring(
        &mut self,
        cap: f32,
        in_cycle: f32,
        emission: &Emission,
        project: &mut Project<'_, '_>,
    ) -> Expr {
        let rate = in_cycle / self.cycle.duration + emission.by_distance.mean().max(0.0) * WALKING_SPEED;
        let is_own = self.role == Role::Own;
        let never_fills = is_own && !self.cycle.looping && in_cycle <= cap && emission.by_distance.is(0.0);
        let is_even = is_own && emission.bursts.is_empty() && !emission.needs_thinning() && rate > 0.0;
        if !is_even && !never_fills {
            let key = self.system.fields().get("ringBufferMode");
            self.lose(
                project,
                key,
                "the ring buffer replaces particles after a fixed time, and not at the cap",
            );
        }
        // There is room for those that are on their way out, and for uneven births.
        self.pool.capacity_limit = Some((2 * (cap as u32).min(MOST_PARTICLES)).min(MOST_PARTICLES));
        let stay = if rate > 0.0 && !never_fills { (cap / rate).min(MAX_MAGNITUDE) } else { MAX_MAGNITUDE };
        self.lives = self.lives.map(|life| life.max(stay));
        if is_even && !self.cycle.looping {
            Expr::select(Expr::index().less(in_cycle.floor() - cap), stay, MAX_MAGNITUDE)
        } else {
            stay.into()
        }
    }

    /// A particle waits at the end of its life, or else `loops` and then lives out the rest.
    fn live_in_ring(&mut self, life: Expr, stay: Expr, loops: bool) -> Expr {
        let lifetime = self.kept("lifetime", life.clone());
        if !loops {
            self.t = (Expr::age() / lifetime).min(1.0);
            return stay;
        }
        let range =
            self.system.fields().get("ringBufferLoopRange").vec2_or(Vec2::Y).clamp(Vec2::ZERO, Vec2::ONE);
        let waited = Expr::age().min(stay.clone()) / lifetime.clone();
        let looped = waited.clone().min((waited - range.x) % (range.y - range.x).max(0.0) + range.x);
        self.t = looped + (Expr::age() - stay.clone()).max(0.0) / lifetime;
        self.pool.step.kill = Expr::age().greater(stay.clone()) & self.t.clone().greater_or_equal(1.0);
        stay + life
    }
}
