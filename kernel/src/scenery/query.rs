//! Collision with geometry that only the host knows.

use glam::Vec3;

use super::HeightField;
use crate::base::{MAX_MAGNITUDE, clamped, snap, unit_axis};
use crate::effect::Obstruction;
use crate::storage::{LANES, MAX_BLOCK_VECTORS};

/// The host's collision world. Lend it to a step with [`Step::against`](crate::Step::against).
///
/// It is asked about pools that have a [surface](crate::effect::Surface) on the ground or on solids,
/// a few hundred particles at a time and from any thread. Equal bits need each answer to depend on that
/// sweep alone.
pub trait Collision: Sync {
    /// Finds what each sweep touches first. A particle that bounces is asked about again, for its slide.
    fn sweep(&self, sweeps: Sweeps<'_>);
}

/// Balls that move in straight lines, in world space. All the slices are equally long.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sweeps<'a> {
    /// What the balls run into: the ground, or solids on some layers.
    pub obstruction: Obstruction,
    /// X, Y and Z of each centre before its move.
    pub from: [&'a [f32]; 3],
    /// X, Y and Z of each centre after its move.
    pub to: [&'a [f32]; 3],
    /// Each ball's radius, in world units. It is 0 for most effects, and a ray will then do.
    pub radius: &'a [f32],
    /// The fraction of each move before its first contact. It starts at 1, for none. Lower it for a hit.
    pub fraction: &'a mut [f32],
    /// For a hit, X, Y and Z of the surface's normal, toward the ball and of any length.
    pub normal: [&'a mut [f32]; 3],
}

const MOST: usize = MAX_BLOCK_VECTORS * LANES;

/// The sweeps of one block, packed, so that nobody is asked about a lane that holds no particle.
#[derive(Clone)]
pub(crate) struct Rays {
    len: usize,
    /// The register and the lane of each ray.
    places: [[u8; 2]; MOST],
    from: [[f32; MOST]; 3],
    /// The end of each ray, which tracing turns into the centre at contact.
    to: [[f32; MOST]; 3],
    radius: [f32; MOST],
    fraction: [f32; MOST],
    normal: [[f32; MOST]; 3],
}

impl Rays {
    pub const EMPTY: Self = {
        let zeros = [0.0; MOST];
        let (from, to, normal) = ([zeros; 3], [zeros; 3], [zeros; 3]);
        Self { len: 0, places: [[0; 2]; MOST], from, to, radius: zeros, fraction: zeros, normal }
    };

    /// Adds those lanes of a register whose bits are set in `lanes`.
    pub fn add(
        &mut self,
        register: usize,
        mut lanes: u32,
        from: &[[f32; 16]; 3],
        to: &[[f32; 16]; 3],
        radius: &[f32; 16],
    ) {
        while lanes != 0 {
            let (lane, ray) = (lanes.trailing_zeros() as usize, self.len);
            for axis in 0..3 {
                (self.from[axis][ray], self.to[axis][ray]) = (from[axis][lane], to[axis][lane]);
            }
            (self.places[ray], self.radius[ray], self.fraction[ray]) =
                ([register as u8, lane as u8], radius[lane], 1.0);
            (self.len, lanes) = (ray + 1, lanes & (lanes - 1));
        }
    }

    /// Finds the first contact of each ray.
    pub fn trace(&mut self, obstruction: Obstruction, fields: &[HeightField], host: Option<&dyn Collision>) {
        let len = self.len;
        if let Some(host) = host.filter(|_| len > 0) {
            host.sweep(Sweeps {
                obstruction,
                from: self.from.each_ref().map(|column| &column[..len]),
                to: self.to.each_ref().map(|column| &column[..len]),
                radius: &self.radius[..len],
                fraction: &mut self.fraction[..len],
                normal: self.normal.each_mut().map(|column| &mut column[..len]),
            });
        }
        for ray in 0..len {
            let (from, to) = (vector(&self.from, ray), vector(&self.to, ray));
            let mut first = Touch::of_host(from, to, self.fraction[ray], vector(&self.normal, ray));
            for field in fields.iter().filter(|field| field.stops(obstruction)) {
                let touch = field.sweep(from, to, self.radius[ray]);
                first =
                    touch.filter(|touch| first.is_none_or(|first| touch.fraction < first.fraction)).or(first);
            }
            self.fraction[ray] = first.map_or(1.0, |_| 0.0);
            if let Some(Touch { point, normal, .. }) = first {
                for axis in 0..3 {
                    (self.to[axis][ray], self.normal[axis][ray]) = (clamped(point)[axis], normal[axis]);
                }
            }
        }
    }

    /// The register, lane, centre and unit normal of each ray that has hit, in the order of adding.
    pub fn contacts(&self) -> impl Iterator<Item = (usize, usize, Vec3, Vec3)> {
        (0..self.len).filter(|&ray| self.fraction[ray] < 1.0).map(|ray| {
            let [register, lane] = self.places[ray].map(usize::from);
            (register, lane, vector(&self.to, ray), vector(&self.normal, ray))
        })
    }
}

fn vector([x, y, z]: &[[f32; MOST]; 3], ray: usize) -> Vec3 {
    Vec3::new(x[ray], y[ray], z[ray])
}

/// A ball's first contact.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub fraction: f32,
    /// The ball's centre at contact.
    pub point: Vec3,
    pub normal: Vec3,
}

impl Touch {
    /// The host's answer. A fraction that is NaN is no hit, and a normal that is of no use faces the move.
    fn of_host(from: Vec3, to: Vec3, fraction: f32, normal: Vec3) -> Option<Self> {
        (fraction < 1.0).then(|| {
            let (fraction, normal) = (snap(fraction.max(0.0)), normal.map(snap));
            let is_usable = normal != Vec3::ZERO && normal.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all();
            let normal = unit_axis(if is_usable { normal } else { (from - to).map(snap) });
            Self { fraction, point: from + (to - from) * fraction, normal }
        })
    }
}
