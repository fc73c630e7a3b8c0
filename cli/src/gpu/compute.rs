//! A device that simulates.

use std::sync::{Arc, OnceLock};

use emberlane::draw::{Frame, View};
use emberlane::{Handle, Program, Spawn, World, WorldError};
use emberlane_wgpu::Simulator;

use super::{Gpu, find_adapter, instance, may_have_hardware};

/// A GPU simulator and its device. Clones share the device and its pipelines.
#[derive(Clone)]
pub struct Compute {
    gpu: Gpu,
    simulator: Arc<Simulator>,
}

impl Compute {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), simulator: Arc::new(Simulator::new(&gpu.device, &gpu.queue)) }
    }

    /// The best device, or a clause that says why there is none. The search is made once, as `check`
    /// may ask for each of many files.
    pub fn find(takes_software: bool) -> Result<Self, String> {
        static FOUND: [OnceLock<Result<Compute, String>>; 2] = [const { OnceLock::new() }; 2];
        let search = || {
            let adapter =
                (takes_software || may_have_hardware()).then(|| find_adapter(&instance(), None)).flatten();
            let will_do = |adapter: &wgpu::Adapter| {
                takes_software || adapter.get_info().device_type != wgpu::DeviceType::Cpu
            };
            Ok(Self::new(&Gpu::open(adapter.filter(will_do).ok_or("there is no GPU")?)?))
        };
        FOUND[usize::from(takes_software)].get_or_init(search).clone()
    }

    /// For each pool, what keeps it off the device, if anything does.
    pub fn obstacles(&self, program: &Program) -> Vec<Option<String>> {
        let verdicts = self.simulator.check(program, &Spawn::default());
        verdicts.into_iter().map(|verdict| Some(verdict.err()?.to_string())).collect()
    }

    pub fn spawn(
        &self,
        world: &mut World,
        program: &Program,
        spawn: Spawn<'_>,
    ) -> Result<Handle, WorldError> {
        self.simulator.spawn(world, program, spawn)
    }

    pub fn wait(&self) -> Result<(), String> {
        self.simulator.submit();
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
        self.gpu.check()
    }

    pub fn read_back(&self, view: View<'_>) -> Result<Frame, String> {
        let mut frame = Frame::new();
        self.wait()?;
        self.simulator.read_back(view, &mut frame).map_err(|error| error.to_string())?;
        Ok(frame)
    }
}
