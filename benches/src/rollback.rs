//! Checkpoints and restores, and the plain copy and fill that stand for the least that memory allows.

use std::hint::black_box;

use emberlane::{Checkpoint, World};

use crate::{Contender, Kernel};

/// The twelve columns of a fountain's particle.
const PARTICLE_BYTES: usize = 48;

/// Takes a checkpoint of a warm world in each frame, or restores one.
pub struct Rollback {
    world: World,
    checkpoint: Checkpoint,
    restores: bool,
}

impl Rollback {
    /// With the checkpoint's memory taken already.
    pub fn new(Kernel { world, .. }: Kernel, restores: bool) -> Self {
        let mut checkpoint = Checkpoint::new();
        world.checkpoint(&mut checkpoint);
        Self { world, checkpoint, restores }
    }
}

impl Contender for Rollback {
    fn frame(&mut self) {
        if self.restores {
            self.world.restore(&self.checkpoint).expect("the memory is there");
        } else {
            self.world.checkpoint(black_box(&mut self.checkpoint));
        }
    }

    fn particles(&self) -> u64 {
        self.world.live()
    }
}

/// One `memset` of so many bytes for each of so many particles, for the least that writing their vertices can cost.
pub struct Memset(Vec<u8>, u64);

impl Memset {
    /// With the buffer written to, so that it has pages of its own.
    pub fn new(bytes: usize, particles: u64) -> Self {
        Self(vec![1; bytes], particles)
    }
}

impl Contender for Memset {
    fn frame(&mut self) {
        black_box(&mut self.0).fill(black_box(2));
    }

    fn particles(&self) -> u64 {
        self.1
    }
}

/// One `memcpy` of the bytes of so many live particles.
pub struct Memcpy([Vec<u8>; 2]);

impl Memcpy {
    /// With both buffers written to, so that they have pages of their own.
    pub fn new(particles: u64) -> Self {
        Self([1, 2].map(|byte| vec![byte; particles as usize * PARTICLE_BYTES]))
    }
}

impl Contender for Memcpy {
    fn frame(&mut self) {
        let [from, to] = black_box(&mut self.0);
        to.copy_from_slice(from);
    }

    fn particles(&self) -> u64 {
        (self.0[0].len() / PARTICLE_BYTES) as u64
    }
}
