//! Which pools are simulated on the GPU, and why the rest are not.

use std::fmt;

use emberlane::draw::{Frame, View};
use emberlane::offload::Recipe;
use emberlane::{Handle, Program, Spawn, World, WorldError};
use serde::Serialize;

use crate::args::Simulate;
use crate::console::{Failure, diagnostics};
#[cfg(feature = "gpu")]
use crate::gpu::{Compute, Gpu};

/// A choice, and the device for it or else the reason that there is none.
#[derive(Clone)]
pub struct Accelerator {
    choice: Simulate,
    compute: Result<Compute, String>,
}

/// Where one pool runs.
#[derive(Serialize)]
pub struct Placement {
    pub pool: usize,
    /// "cpu" or "gpu".
    pub runs_on: &'static str,
    /// Why it is on the CPU.
    pub reason: Option<String>,
}

impl Accelerator {
    /// Leaves all to the CPU.
    pub fn none() -> Self {
        Self::without(Simulate::Cpu, "")
    }

    /// `reason` is a clause.
    pub fn without(choice: Simulate, reason: &str) -> Self {
        Self { choice, compute: Err(reason.into()) }
    }

    #[cfg(feature = "gpu")]
    pub fn on(choice: Simulate, gpu: &Gpu) -> Self {
        Self { choice, compute: Ok(Compute::new(gpu)) }
    }

    /// Opens a device of its own, if `program` is to use one.
    pub fn find(choice: Simulate, program: &Program) -> Self {
        match choice.wants_gpu(program) {
            true => Self { choice, compute: Compute::find(choice == Simulate::Gpu) },
            false => Self::without(choice, ""),
        }
    }

    /// One for each pool.
    pub fn placements(&self, program: &Program) -> Vec<Placement> {
        let for_each = |reason: &dyn Fn(usize) -> String| {
            Vec::from_iter((0..program.capacities().len()).map(|pool| Some(reason(pool))))
        };
        let reasons = match &self.compute {
            _ if self.choice == Simulate::Cpu => for_each(&|_| "--simulate says so".into()),
            _ if !self.choice.wants_gpu(program) => {
                for_each(&|_| "the effect does not ask for the GPU".into())
            }
            Ok(compute) => compute.obstacles(program),
            Err(absence) => for_each(&|pool| {
                Recipe::new(program, pool).map_or_else(|why| why.to_string(), |_| absence.clone())
            }),
        };
        let place = |(pool, reason): (_, Option<_>)| Placement {
            pool,
            runs_on: if reason.is_some() { "cpu" } else { "gpu" },
            reason,
        };
        reasons.into_iter().enumerate().map(place).collect()
    }

    /// Whether any of the program's pools goes on the GPU.
    pub fn takes(&self, program: &Program) -> bool {
        self.placements(program).iter().any(Placement::is_on_gpu)
    }

    /// Tells a user who has demanded the GPU of each pool that stays on the CPU.
    pub fn note_fallbacks(&self, program: &Program) {
        for placement in self.placements(program) {
            if self.choice == Simulate::Gpu && !placement.is_on_gpu() {
                diagnostics::print_note(&placement.to_string());
            }
        }
    }

    pub(super) fn spawn(
        &self,
        world: &mut World,
        program: &Program,
        spawn: Spawn<'_>,
    ) -> Result<Handle, WorldError> {
        match &self.compute {
            Ok(compute) if self.choice.wants_gpu(program) => compute.spawn(world, program, spawn),
            _ => world.spawn(program, spawn),
        }
    }

    /// Returns when the GPU has done all the steps so far.
    pub fn wait(&self) -> Result<(), Failure> {
        self.compute.as_ref().map_or(Ok(()), Compute::wait).map_err(cannot_simulate)
    }

    /// A copy of `view` that has the GPU's particles too, if it has any.
    pub fn read_back(&self, view: View<'_>) -> Result<Option<Frame>, Failure> {
        let compute = self.compute.as_ref().ok().filter(|_| view.items().any(|item| item.is_offloaded()));
        compute.map(|compute| compute.read_back(view)).transpose().map_err(cannot_simulate)
    }
}

fn cannot_simulate(why: String) -> Failure {
    Failure::Error(format!("the GPU cannot simulate this: {why}; try --simulate cpu"))
}

impl Placement {
    pub fn is_on_gpu(&self) -> bool {
        self.reason.is_none()
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Some(reason) => write!(f, "pool {} is simulated on the CPU, because {reason}", self.pool),
            None => write!(f, "pool {} is simulated on the GPU", self.pool),
        }
    }
}

/// There never is one.
#[cfg(not(feature = "gpu"))]
#[derive(Clone)]
enum Compute {}

#[cfg(not(feature = "gpu"))]
impl Compute {
    fn find(_: bool) -> Result<Self, String> {
        Err("this program was built without the feature `gpu`".into())
    }

    fn obstacles(&self, _: &Program) -> Vec<Option<String>> {
        match *self {}
    }

    fn spawn(&self, _: &mut World, _: &Program, _: Spawn<'_>) -> Result<Handle, WorldError> {
        match *self {}
    }

    fn wait(&self) -> Result<(), String> {
        match *self {}
    }

    fn read_back(&self, _: View<'_>) -> Result<Frame, String> {
        match *self {}
    }
}
