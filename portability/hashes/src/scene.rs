//! What is done to each effect. Every input is a function of the tick, made with + − × ÷ alone.

use std::ops::Range;

use emberlane::effect::{Blast, Solid, Units};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Environment, Handle, HeightField, Program, Spawn, World};

use crate::Result;
use crate::digest::Digest;

/// Three seconds, which is long enough for rockets to burst and drops to land.
pub const TICKS: u32 = 90;
const DT: f32 = 1.0 / 30.0;
/// Samples along each side of the terrain.
const SIDE: u32 = 17;

/// An instance that wanders and turns in gusts of wind over rough terrain, whatever its axes and units.
pub struct Scene<'a> {
    program: &'a Program,
    /// Right, up and across, each a metre long or its like in pixels.
    axes: [Vec3; 3],
}

impl<'a> Scene<'a> {
    pub fn new(program: &'a Program) -> Self {
        let axes = program.effect().axes;
        let metre = if axes.units == Units::Pixels { 40.0 } else { 1.0 };
        Self { program, axes: [Vec3::X, axes.up, Vec3::X.cross(axes.up)].map(|axis| axis * metre) }
    }

    fn at(&self, right: f32, up: f32, across: f32) -> Vec3 {
        self.axes[0] * right + self.axes[1] * up + self.axes[2] * across
    }

    pub fn start(&self, world: &mut World) -> Result<Handle> {
        let height = |sample: u32| (sample.wrapping_mul(0x9E37_79B9) >> 24) as f32 / 600.0;
        let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
        let frame =
            [self.at(2.0, 0.0, 0.0), self.axes[1], self.at(0.0, 0.0, 2.0), self.at(-16.0, -0.5, -16.0)];
        world.set_height_fields(&[HeightField::new(heights, SIDE, affine(frame))?])?;
        let rock = Solid::Sphere { center: self.at(1.5, 0.0, 0.0), radius: self.axes[0].x };
        world.set_solids(&[(rock, u32::MAX)])?;
        Ok(world.spawn(self.program, Spawn::with_transform(self.pose(0)).seeded(7))?)
    }

    /// It turns about Z by the angle whose half has the tangent `t`.
    fn pose(&self, tick: u32) -> Affine3A {
        let (seconds, t) = (tick as f32 * DT, tick as f32 / 400.0);
        let (cos, sin) = ((1.0 - t * t) / (1.0 + t * t), 2.0 * t / (1.0 + t * t));
        let place = self.at(seconds * (2.0 - 0.5 * seconds), 0.1 * seconds, 0.3 * seconds);
        affine([Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0), Vec3::Z, place])
    }

    /// Returns a digest of the state, the draw columns and the events after each of the ticks.
    pub fn play(&self, world: &mut World, instance: Handle, ticks: Range<u32>) -> Result<u32> {
        let (effect, mut digest) = (self.program.effect(), crc32fast::Hasher::new());
        for tick in ticks {
            let mut environment = Environment::default();
            environment.wind = self.at(1.0 + (tick % 20) as f32 * 0.1, 0.0, 0.7);
            environment.camera = self.at(0.0, 2.0, 8.0);
            world.set_environment(environment)?;
            world.set_transform(instance, self.pose(tick + 1))?;
            // Some effects make nothing until they are told to. These come in both halves.
            match tick % 50 {
                5 if !effect.clips.is_empty() => {
                    world.play(instance, tick as usize / 50 % effect.clips.len())?
                }
                10 => (0..effect.signals.len()).try_for_each(|signal| world.signal(instance, signal))?,
                15 => (0..effect.emitters.len()).try_for_each(|emitter| world.emit(instance, emitter, 3))?,
                20 => world.blast(Vec3::ZERO, Blast::new(4.0 * self.axes[0].x, 3.0 * self.axes[0].x, 0.5))?,
                _ => {}
            }
            world.step(DT);
            let Digest { state, drawn, events } = Digest::of(world);
            [state, drawn, events].iter().for_each(|hash| digest.update(&hash.to_le_bytes()));
        }
        Ok(digest.finalize())
    }
}

fn affine(columns: [Vec3; 4]) -> Affine3A {
    Affine3A::from_cols_array_2d(&columns.map(|column| column.to_array()))
}
