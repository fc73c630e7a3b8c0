//! Sub-emitters: which a system has, what they get from its particles, and the links that fire them.

use emberlane::{
    effect::{Action, Expr, Link, Trigger},
    glam::Vec4,
};

use super::{
    builder::{Builder, Role},
    collision::has_hit,
    emission::Emission,
    tidy::rounded,
};
use crate::{Scene, System, Value};

/// The metres a second that a parent is taken to have at least and at most, for an emitter by distance that it carries.
const PARENT_SPEEDS: [f32; 2] = [1.0, 200.0];
/// The seconds of the shortest sub-step in which a collision gives its whole burst.
const SHORTEST_STEP: f32 = 0.002;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Event {
    Birth,
    Collision,
    Death,
    /// A trigger volume or a script, which only the host has.
    Other,
}

/// One of a system's sub-emitters.
pub(super) struct Child<'a> {
    /// Its index among the scene's systems.
    pub system: usize,
    pub reference: Value<'a>,
    pub event: Event,
    /// A bit for each thing that it inherits.
    properties: i64,
    probability: f32,
}

/// What a sub-emitter knows of its parent.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    /// Metres a second that few of its particles exceed.
    pub top_speed: f32,
    /// The tint that has to be taken out of `parent.color`, if the child inherits that.
    pub gives_color: Option<Vec4>,
    pub gives_size: bool,
    pub gives_angle: bool,
    pub gives_life: bool,
    /// The seconds of the child's cycle, if that is the parent's life.
    pub duration: Option<f32>,
}

impl<'a> Child<'a> {
    pub fn all_of(scene: &Scene, system: &'a System) -> Vec<Self> {
        let Some(module) = system.module("SubModule") else { return Vec::new() };
        let child = |reference, event, entry: Value<'_>| {
            let (properties, probability) = (entry.get("properties"), entry.get("emitProbability"));
            let (properties, probability) =
                (properties.integer_or(0), probability.number_or(1.0).clamp(0.0, 1.0));
            Some(Self { system: scene.system(system, reference)?, reference, event, properties, probability })
        };
        let events = [("Birth", Event::Birth), ("Collision", Event::Collision), ("Death", Event::Death)];
        let listed = module.get("subEmitters").items().filter_map(|entry| {
            let event = events.get(entry.get("type").integer_or(0) as usize).map_or(Event::Other, |it| it.1);
            child(entry.get("emitter"), event, entry)
        });
        let old = events.iter().flat_map(|&(name, event)| {
            ["", "1"].map(|suffix| child(module.get(&format!("subEmitter{name}{suffix}")), event, module))
        });
        listed.chain(old.flatten()).collect()
    }

    /// The role of each pool that it takes. Births that are thinned cannot share one with those that are not.
    pub fn roles(&self, emission: &Emission) -> Vec<Role> {
        match self.event {
            Event::Birth
                if emission.has_rates() && emission.needs_thinning() && !emission.bursts.is_empty() =>
            {
                vec![
                    Role::Carried { rates: true, bursts: false },
                    Role::Carried { rates: false, bursts: true },
                ]
            }
            Event::Birth => vec![Role::Carried { rates: emission.has_rates(), bursts: true }],
            Event::Collision | Event::Death => vec![Role::Fired],
            Event::Other => vec![Role::Idle],
        }
    }
}

impl Builder<'_> {
    /// Whether a child's event can ever happen to this system's particles, and would make any of its own.
    pub fn can_fire(&self, child: &Child<'_>, emission: &Emission) -> bool {
        let has_burst = emission
            .bursts
            .first()
            .is_some_and(|burst| burst.count.bounds()[1] >= 1.0 && burst.probability > 0.0);
        child.probability > 0.0
            && match child.event {
                Event::Birth => emission.has_rates() || !emission.bursts.is_empty(),
                Event::Collision => has_burst && !self.pool.surfaces.is_empty(),
                Event::Death => has_burst,
                Event::Other => true,
            }
    }

    pub fn as_parent(&self, child: &Child<'_>) -> Option<Parent> {
        let inherits = |bit: i64| child.properties & bit != 0;
        (child.event != Event::Other).then(|| Parent {
            top_speed: self.top_speed.clamp(PARENT_SPEEDS[0], PARENT_SPEEDS[1]),
            gives_color: inherits(1).then_some(self.tint),
            gives_size: inherits(2),
            gives_angle: inherits(4),
            // At its death a parent has no life left to give.
            gives_life: inherits(8) && child.event != Event::Death,
            duration: (inherits(16) && child.event == Event::Birth).then_some(self.lives[0]),
        })
    }

    /// Declares the attribute of this name, which a child reads.
    pub fn export(&mut self, name: &str) {
        let value = match name {
            "elapsed" => Expr::age(),
            "spent" => self.t.clone(),
            "bulk" => self.size[0].clone(),
            "turned" => self.angle.clone(),
            _ => return,
        };
        self.declare(name, value.clone());
        self.update(name, value);
    }

    /// Which of the pool's particles are real, and not made only to be thinned out.
    pub fn is_real(&self) -> Expr<bool> {
        if self.is_wanted.is_some() { Expr::life().greater(1e-5) } else { true.into() }
    }

    /// The link from this system's `pool` to the `emitter` of a child that has been `built`.
    pub fn link(
        &self,
        child: &Child<'_>,
        built: &mut Builder<'_>,
        [pool, emitter]: [usize; 2],
    ) -> Option<Link> {
        let (carry, mut condition) = (Action::carry(emitter, false, u32::MAX, 0.0), self.is_real());
        let (mut probability, bursts) = (child.probability, Emission::of(built.system).bursts);
        let (trigger, action) = match child.event {
            Event::Other => return None,
            Event::Birth => (Trigger::Birth, carry),
            Event::Collision | Event::Death => {
                let (burst, mut action) = (bursts.first()?, Action::emit(emitter, 0, 0.0));
                let births = burst.births(&0.0.into());
                probability *= burst.probability;
                if let Action::Emit { count, .. } = &mut action {
                    *count = births;
                }
                if child.event == Event::Death {
                    (Trigger::Death, action)
                } else if self.pool.surfaces.iter().all(|surface| surface.rebound.is_none()) {
                    (Trigger::Collision, action)
                } else {
                    // A bounce is no event to the kernel, so the emitter is carried, and runs in the sub-steps that
                    // have one.
                    let births =
                        burst.count.mean().floor().max(1.0) * std::mem::replace(&mut probability, 1.0);
                    built.emitter.rate = Expr::from(births) / Expr::dt().max(SHORTEST_STEP);
                    (built.cycle.looping, condition) = (true, condition & has_hit());
                    (Trigger::Birth, carry)
                }
            }
        };
        let mut link = Link::new(pool, trigger, action);
        (link.probability, link.condition) = (rounded(probability), condition);
        Some(link)
    }
}
