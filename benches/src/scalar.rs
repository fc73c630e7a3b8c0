//! The fountain as an engine programmer would write it without SIMD: an array of structs, one pass,
//! swap-remove, no allocation, and everything that can be hoisted out of the loop hoisted.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::ops::{Add, Mul, Sub};

use emberlane::effect::{Curve, Direction, Formula, Interval, Look, Shape, Term};
use emberlane::glam::Vec3;

use crate::{Contender, DT, Workload, warmed_up};

const TABLE_ENTRIES: usize = 256;

/// How the baseline finds size and colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curves {
    /// From the keys, which gives the same values as the kernel.
    Exact,
    /// From the nearest of 256 baked samples, which is faster and shows steps.
    Baked,
}

#[derive(Clone, Copy)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    age: f32,
    per_life: f32,
    start_size: f32,
    spin: f32,
    angle: f32,
    size: f32,
    color: u32,
}

/// A piecewise linear curve with its slopes worked out ahead.
struct Ramp<T>(Vec<(f32, T, T)>);

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Ramp<T> {
    fn new(curve: &Curve<T>) -> Self {
        let segments = curve.keys.windows(2).map(|pair| {
            (
                pair[0].time,
                pair[0].value,
                (pair[1].value - pair[0].value) * (pair[1].time - pair[0].time).recip(),
            )
        });
        Self(segments.collect())
    }

    fn at(&self, time: f32) -> T {
        // Counting has no branch to mispredict, which halves the cost of a search.
        let (start, value, slope) = self.0[self.0[1..].iter().filter(|segment| segment.0 <= time).count()];
        value + slope * (time - start)
    }
}

struct Looks {
    size: Ramp<f32>,
    color: Ramp<Vec3>,
    alpha: Ramp<f32>,
}

impl Looks {
    fn new(look: &Look) -> Self {
        let [size, color, alpha]: [&Formula; 3] = [&look.size, &look.color, &look.alpha];
        let ([.., Term::Curve(size), _], [_, Term::Gradient(color)], [_, Term::Curve(alpha)]) =
            (&size.0[..], &color.0[..], &alpha.0[..])
        else {
            panic!("a fountain's size, colour and alpha are curves");
        };
        Self { size: Ramp::new(size), color: Ramp::new(color), alpha: Ramp::new(alpha) }
    }

    #[inline]
    fn at(&self, time: f32) -> (f32, u32) {
        let (rgb, alpha) = (self.color.at(time), self.alpha.at(time));
        let bytes =
            [rgb.x, rgb.y, rgb.z, alpha].map(|channel| (channel * 255.0 + 8_388_608.0).to_bits() as u8);
        (self.size.at(time), u32::from_le_bytes(bytes))
    }
}

/// One of [`Workload::FOUNTAINS`], with its numbers read from the file as an engine would.
pub struct ScalarFountain {
    particles: Vec<Particle>,
    emitter: Emitter,
    gravity: Vec3,
    drag: f32,
    looks: Looks,
    baked: Option<Box<[(f32, u32); TABLE_ENTRIES]>>,
    /// The lowest corner, the highest, and the largest size.
    bounds: (Vec3, Vec3, f32),
}

struct Emitter {
    random: fastrand::Rng,
    rate: f32,
    owed: f32,
    radius: f32,
    cone: Interval,
    life: Interval,
    speed: Interval,
    size: Interval,
    angle: Interval,
    spin: Interval,
}

impl Emitter {
    fn draw(&mut self, interval: Interval) -> f32 {
        interval.min + (interval.max - interval.min) * self.random.f32()
    }

    fn ring(&mut self, radius: f32) -> Vec3 {
        let (sin, cos) = (self.random.f32() * TAU).sin_cos();
        Vec3::new(cos, 0.0, sin) * radius
    }

    /// A particle that will have lived for `seconds` once the frame's step has been applied to it.
    fn spawn(&mut self, seconds: f32) -> Particle {
        let distance = self.radius * self.random.f32().sqrt();
        let (across, up) = self.draw(self.cone).sin_cos();
        let velocity = (self.ring(across) + Vec3::Y * up) * self.draw(self.speed);
        Particle {
            position: self.ring(distance) + velocity * (seconds - DT),
            velocity,
            age: seconds - DT,
            per_life: self.draw(self.life).recip(),
            start_size: self.draw(self.size),
            spin: self.draw(self.spin),
            angle: self.draw(self.angle),
            size: 0.0,
            color: 0,
        }
    }
}

/// The ends of an expression's draw with this `number`.
fn draw(formula: &Formula, number: usize) -> Interval {
    let mut draws = formula.0.windows(3).filter_map(|terms| match *terms {
        [Term::Number(min), Term::Number(max), Term::Between(_)] => Some(Interval::new(min, max)),
        _ => None,
    });
    draws.nth(number).expect("a fountain draws it")
}

impl ScalarFountain {
    /// Loads and warms up the fountain.
    pub fn new(workload: Workload, curves: Curves) -> Self {
        let effect = workload.effect();
        let (source, pool) = (&effect.emitters[0], &effect.pools[0]);
        let (Shape::Cylinder { radius, .. }, Direction::Cone { angle, .. }, Some(life), Some(capacity)) =
            (&source.shape, &source.direction, &pool.life, pool.capacity)
        else {
            panic!("{} is not a fountain", workload.name);
        };
        let plain = |formula: &Formula| formula.evaluate().expect("it is a constant").1;
        let looks = Looks::new(&pool.look);
        let sample = |entry| looks.at((entry as f32 + 0.5) / TABLE_ENTRIES as f32);
        warmed_up(Self {
            particles: Vec::with_capacity(capacity as usize),
            emitter: Emitter {
                random: fastrand::Rng::with_seed(1),
                rate: plain(&source.rate).x,
                owed: 0.0,
                radius: plain(&radius.max).x,
                cone: Interval::new(0.0, plain(angle).x),
                life: draw(life, 0),
                speed: draw(&source.speed, 0),
                size: draw(&pool.look.size, 0),
                angle: draw(&pool.look.angle, 0),
                spin: draw(&pool.look.angle, 1),
            },
            gravity: plain(&pool.gravity).truncate(),
            drag: plain(&pool.drag).x,
            baked: (curves == Curves::Baked).then(|| Box::new(std::array::from_fn(sample))),
            looks,
            bounds: Default::default(),
        })
    }

    fn emit(&mut self) {
        let emitter = &mut self.emitter;
        emitter.owed += emitter.rate * DT;
        let births = (emitter.owed as usize).min(self.particles.capacity() - self.particles.len());
        emitter.owed = emitter.owed.fract();
        let interval = emitter.rate.recip();
        self.particles.extend((0..births).map(|birth| emitter.spawn(DT - birth as f32 * interval)));
    }
}

impl Contender for ScalarFountain {
    fn frame(&mut self) {
        self.emit();
        let (pull, damping) = (self.gravity * DT, (-self.drag * DT).exp());
        self.bounds = match &self.baked {
            Some(table) => update(&mut self.particles, pull, damping, |time| {
                table[(time * TABLE_ENTRIES as f32) as i32 as usize % TABLE_ENTRIES]
            }),
            None => update(&mut self.particles, pull, damping, |time| self.looks.at(time)),
        };
        black_box((&self.particles, &self.bounds));
    }

    fn particles(&self) -> u64 {
        self.particles.len() as u64
    }
}

fn update(
    particles: &mut Vec<Particle>,
    pull: Vec3,
    damping: f32,
    looks: impl Fn(f32) -> (f32, u32),
) -> (Vec3, Vec3, f32) {
    let (mut low, mut high, mut largest) = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0.0);
    let mut index = 0;
    while let Some(particle) = particles.get_mut(index) {
        particle.age += DT;
        let time = particle.age * particle.per_life;
        if time >= 1.0 {
            particles.swap_remove(index);
            continue;
        }
        particle.velocity = (particle.velocity + pull) * damping;
        particle.position += particle.velocity * DT;
        particle.angle += particle.spin * DT;
        let (size, color) = looks(time);
        (particle.size, particle.color) = (particle.start_size * size, color);
        (low, high) = (low.min(particle.position), high.max(particle.position));
        largest = if particle.size > largest { particle.size } else { largest };
        index += 1;
    }
    (low, high, largest)
}

#[cfg(test)]
mod tests {
    use emberlane::glam::Vec4;
    use emberlane::{Program, Spawn, World};

    use super::*;

    /// A baseline that did less than the kernel would flatter nobody, and one that did more would.
    #[test]
    fn the_baseline_is_the_same_fountain_as_the_kernels() {
        let mut world = World::new();
        world.spawn(&Program::compile(&Workload::FOUNTAIN_10K.effect()).unwrap(), Spawn::default()).unwrap();
        (0..crate::WARM_UP_FRAMES).for_each(|_| world.step(DT));
        let item = world.view().items().next().unwrap();
        let summary = |position: Vec3, size: f32, color: Vec4| {
            Vec4::new(position.y, position.x.abs(), size * 10.0, color.y * color.w)
        };
        let ours = item.particles().map(|p| summary(p.position, p.size, p.color)).sum::<Vec4>()
            / item.count() as f32;

        for curves in [Curves::Exact, Curves::Baked] {
            let particles = ScalarFountain::new(Workload::FOUNTAIN_10K, curves).particles;
            let color = |p: &Particle| Vec4::from(p.color.to_le_bytes().map(f32::from)) / 255.0;
            let theirs = particles.iter().map(|p| summary(p.position, p.size, color(p))).sum::<Vec4>()
                / particles.len() as f32;
            assert!(particles.len().abs_diff(item.count()) < 150, "{} and {}", particles.len(), item.count());
            assert!(((theirs - ours).abs() / (ours.abs() + 0.1)).max_element() < 0.05, "{theirs} and {ours}");
        }
    }
}
