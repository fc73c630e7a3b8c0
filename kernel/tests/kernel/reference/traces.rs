//! What follows from the particles' positions: trails and bounds.

use std::collections::BTreeMap;

use emberlane::effect::{Interval, Shape, Trail};
use emberlane::glam::{Affine3A, Vec3};

use super::vector::Vector;
use super::{intervals, steps, vectors};
use crate::support::check::{assert_near, for_all};
use crate::support::effects::fountain;
use crate::support::rig::{Rig, compile};
use crate::support::with;

/// Where a particle was at `age`, given where it was at each earlier step's end and at birth.
fn position_at(history: &[(f64, Vector)], age: f64) -> Vector {
    let later = history.iter().position(|&(then, _)| then >= age).unwrap();
    let Some(earlier) = later.checked_sub(1) else { return history[0].1 };
    let ((from, start), (to, end)) = (history[earlier], history[later]);
    start.lerp(end, (age - from) / (to - from))
}

#[test]
fn a_trail_is_the_particles_past_at_even_times() {
    let cases = (2_u32..12, 0.01_f32..0.4, -10.0_f32..0.0, steps(30));
    for_all(40, cases, |(points, span, gravity, steps)| {
        let effect = with(fountain(60.0), |effect| {
            effect.emitters[0].shape = Shape::Point;
            let pool = &mut effect.pools[0];
            (pool.life, pool.gravity, pool.draw.trail) = (
                Some(Interval::new(0.1, 0.7).into()),
                (Vec3::Y * gravity).into(),
                Some(Trail::new(points, span)),
            );
        });
        let spacing = f64::from(span) / f64::from(points - 1);
        // Points lie on chords between stored samples, which cut the corners of the true path.
        let sag = 1e-5 + f64::from(-gravity) * spacing * (spacing + 0.1) / 4.0;
        let corner_at_birth = sag + 5.5 * spacing / 4.0;
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let mut histories = BTreeMap::new();
            for &dt in &steps {
                for particle in rig.step(dt).particles() {
                    let history = histories.entry(particle.id).or_insert(vec![(0.0, Vector::default())]);
                    history.push((particle.age.into(), particle.position.into()));
                    let trail: Vec<_> = rig.item().trail(&particle).collect();
                    assert_eq!((trail.len(), trail[0]), (points as usize, particle.position));
                    for (point, back) in trail.into_iter().zip(0..) {
                        let age = f64::from(particle.age) - f64::from(back) * spacing;
                        let tolerance = if age.abs() < spacing { corner_at_birth } else { sag };
                        assert_near(point.into(), position_at(history, age), tolerance);
                    }
                }
            }
        }
    });
}

#[test]
fn bounds_are_the_box_of_the_centres_grown_by_the_largest_sprite() {
    let cases = (vectors(-20.0..20.0), intervals(-2.0..1.0), 1.0_f32..3000.0, steps(12));
    for_all(30, cases, |(place, size, rate, steps)| {
        let effect = with(fountain(rate), |effect| {
            (effect.pools[0].life, effect.pools[0].look.size) =
                (Some(Interval::new(0.01, 0.2).into()), size.into());
        });
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            // Away from the origin, so that an empty lane that leaked in would show.
            rig.world.teleport(rig.handle, Affine3A::from_translation(place)).unwrap();
            for &dt in &steps {
                let (particles, bounds) = (rig.step(dt).particles(), rig.world.bounds(rig.handle).unwrap());
                assert_eq!(bounds.is_none(), particles.is_empty());
                let Some(bounds) = bounds else { continue };
                let half_diagonal =
                    particles.iter().map(|p| p.size.abs()).fold(0.0, f32::max) * 0.5_f32.sqrt();
                let centres = || particles.iter().map(|particle| particle.position);
                assert_near(bounds.min, centres().fold(Vec3::MAX, Vec3::min) - half_diagonal, 2e-4);
                assert_near(bounds.max, centres().fold(Vec3::MIN, Vec3::max) + half_diagonal, 2e-4);
            }
        }
    });
}
