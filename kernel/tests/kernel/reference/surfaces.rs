//! Rebounds from a plane in the world.

use emberlane::effect::{Approach, Interval, Obstruction, Rebound, Space, Surface};
use emberlane::glam::{Affine3A, Quat, Vec3};

use proptest::sample::select;

use super::vector::Vector;
use super::{axes, steps};
use crate::support::check::{assert_near, for_all};
use crate::support::effects::{scatter, stream};
use crate::support::formulas::draw;
use crate::support::rig::{Rig, compile};
use crate::support::with;

#[test]
fn a_plane_turns_back_the_particles_that_its_approach_names() {
    let approach = select(vec![Approach::Any, Approach::Inward, Approach::Crossing]);
    let space = select(vec![Space::World, Space::Local, Space::Following]);
    let numbers = [-0.5_f32..0.5, 0.0..1.0, 0.0..1.2, 0.0..1.0];
    let (origin, hits) = (Vec3::new(1.0, -2.0, 0.5), std::cell::Cell::new(0));
    for_all(
        60,
        (approach, space, axes(), numbers, steps(8)),
        |(approach, space, normal, [distance, radius, restitution, slide], steps)| {
            let surface = with(Surface::new(Obstruction::plane(None, normal, distance)), |surface| {
                let rebound = with(Rebound::new(restitution), |rebound| rebound.slide = slide);
                (surface.approach, surface.particle_radius, surface.rebound) =
                    (approach, draw(Interval::new(0.0, 0.5), "size").abs() * radius, Some(rebound));
            });
            let effect = with(stream(600.0, 8.0), |effect| {
                scatter(&mut effect.emitters[0], 1.0, Interval::new(-20.0, 5.0));
                let pool = &mut effect.pools[0];
                (pool.space, pool.surfaces, pool.look.size) =
                    (space, vec![surface], Interval::new(0.0, 0.5).into());
            });
            let normal = Vector::from(normal).unit();
            for mut rig in Rig::on_every_level(&compile(&effect)) {
                rig.call(|world, handle| {
                    world.teleport(
                        handle,
                        Affine3A::from_rotation_translation(Quat::from_rotation_x(1.0), origin),
                    )
                });
                for &dt in &steps {
                    let (before, after) = (rig.particles(), rig.step(dt).by_id());
                    for old in before {
                        let height = |point: Vector| {
                            (point - origin.into()).dot(normal) + f64::from(distance - radius * old.size)
                        };
                        let (start, mut velocity) = (Vector::from(old.position), Vector::from(old.velocity));
                        let (mut end, outward) = (start + velocity * dt.into(), velocity.dot(normal));
                        if [height(start), height(end), outward].iter().any(|margin| margin.abs() < 1e-3) {
                            continue;
                        }
                        let applies = match approach {
                            Approach::Inward => outward < 0.0,
                            Approach::Crossing => height(start) > 0.0,
                            _ => true,
                        };
                        let is_buried = height(start) < 0.0;
                        if applies && (is_buried || height(end) < 0.0) {
                            let flown = if is_buried { 0.0 } else { height(start) / -outward };
                            let contact = start + velocity * flown - normal * height(start).min(0.0);
                            if outward < 0.0 {
                                velocity = (velocity - normal * outward) * slide.into()
                                    - normal * (outward * f64::from(restitution));
                            }
                            end = contact + velocity * (f64::from(dt) - flown);
                            hits.set(hits.get() + 1);
                        }
                        assert_near(after[&old.id].position.into(), end, 1e-4);
                        assert_near(after[&old.id].velocity.into(), velocity, 1e-4);
                    }
                }
            }
        },
    );
    assert!(hits.get() > 500, "only {hits:?} hits were checked");
}
