//! Measuring particles, and comparing numbers within a tolerance.

use emberlane::{
    World,
    draw::Particle,
    glam::{Vec2, Vec3, Vec4},
};

/// Whether every number of every particle is finite.
pub fn is_finite(world: &World) -> bool {
    world.view().items().all(|item| {
        item.particles().all(|particle| {
            let Particle { position, velocity, age, angle, color, .. } = particle;
            [position, velocity, item.drawn_size(&particle).extend(age)]
                .iter()
                .all(|vector| vector.is_finite())
                && angle.is_finite()
                && color.is_finite()
        })
    })
}

/// The mean of a `measure` over at least one particle.
pub fn mean(particles: &[Particle], measure: impl Fn(&Particle) -> f32) -> f32 {
    assert!(!particles.is_empty());
    particles.iter().map(measure).sum::<f32>() / particles.len() as f32
}

/// The least and the greatest of a `measure` over at least one particle.
pub fn range(particles: &[Particle], measure: impl Fn(&Particle) -> f32) -> [f32; 2] {
    assert!(!particles.is_empty());
    particles.iter().map(measure).fold([f32::MAX, f32::MIN], |[least, most], n| [least.min(n), most.max(n)])
}

/// A number, a vector or a list of numbers.
pub trait Numbers {
    /// Its components.
    fn numbers(self) -> Vec<f32>;
}

macro_rules! numbers {
    ($($type:ty => $convert:expr,)*) => {$(
        impl Numbers for $type {
            fn numbers(self) -> Vec<f32> {
                $convert(self).to_vec()
            }
        }
    )*};
}

numbers! {
    f32 => |number| [number],
    usize => |count| [count as f32],
    Vec2 => <[f32; 2]>::from,
    Vec3 => <[f32; 3]>::from,
    Vec4 => <[f32; 4]>::from,
}

impl<const N: usize> Numbers for [f32; N] {
    fn numbers(self) -> Vec<f32> {
        self.to_vec()
    }
}

impl<T: AsRef<[f32]> + ?Sized> Numbers for &T {
    fn numbers(self) -> Vec<f32> {
        self.as_ref().to_vec()
    }
}

/// Checks that each component of `found` is within `tolerance` of that of `expected`.
#[track_caller]
pub fn assert_near(found: impl Numbers, expected: impl Numbers, tolerance: f32) {
    let (found, expected) = (found.numbers(), expected.numbers());
    let is_near =
        found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{found:?} should be {expected:?} ± {tolerance}");
}
