//! Height fields, against a search through all their triangles.

use std::collections::BTreeMap;

use emberlane::effect::{Action, Expr, Interval, Link, Obstruction, Rebound, Shape, Surface, Trigger};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Effect, EventKind, HeightField, WorldError};

use crate::support::check::assert_near;
use crate::support::effects::{add_gravestones, burst, scatter, shot};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const SIDE: usize = 13;

struct Terrain {
    heights: Vec<f32>,
    transform: Affine3A,
}

impl Terrain {
    fn new(transform: Affine3A, mut height: impl FnMut(usize, usize) -> f32) -> Self {
        Self { heights: (0..SIDE * SIDE).map(|n| height(n % SIDE, n / SIDE)).collect(), transform }
    }

    /// Rough ground, lone ridges and a valley, all from 0 to 3 high, each in many poses.
    fn all() -> impl Iterator<Item = Self> {
        let tilt = Quat::from_axis_angle(Vec3::new(1.0, 0.5, -0.3).normalize(), 2.0);
        let poses = [
            Affine3A::IDENTITY,
            Affine3A::from_scale(Vec3::new(-0.1, 1.0, 2.0)),
            Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2),
            Affine3A::from_scale_rotation_translation(Vec3::new(2.0, -0.5, 1.0), tilt, Vec3::splat(9.0)),
            Affine3A::from_translation(Vec3::new(4000.0, -300.0, -2500.0)),
        ];
        poses.into_iter().flat_map(|pose| {
            let mut rng = fastrand::Rng::with_seed(3);
            [
                Self::new(pose, |_, _| rng.f32() * 3.0),
                Self::new(pose, |column, row| if column % 4 == 1 || row == 9 { 3.0 } else { 0.0 }),
                Self::new(pose, |column, row| (column + row).abs_diff(12) as f32 * 0.25),
            ]
        })
    }

    fn field(&self) -> HeightField {
        HeightField::new(self.heights.clone(), SIDE as u32, self.transform).unwrap()
    }

    /// An instance in the field's own frame.
    fn rig(&self, effect: &Effect) -> Rig {
        with(Rig::placed(effect, self.transform), |rig| rig.world.set_height_fields(&[self.field()]).unwrap())
    }

    fn up(&self) -> Vec3 {
        self.transform.matrix3.y_axis.normalize().into()
    }

    /// Far above what rounding does at its distance from the origin.
    fn tolerance(&self) -> f32 {
        1e-3 + 4e-6 * self.transform.translation.length()
    }

    /// The point and the upward normal of the first triangle on the way, by Möller and Trumbore's method.
    fn first_hit(&self, from: Vec3, way: Vec3) -> Option<[Vec3; 2]> {
        // From its own origin, where floats are precise.
        let origin = Vec3::from(self.transform.translation);
        let from = from - origin;
        let corner = |c: usize, r: usize| {
            self.transform.transform_vector3(Vec3::new(c as f32, self.heights[r * SIDE + c], r as f32))
        };
        let cells = (0..SIDE - 1).flat_map(|c| (0..SIDE - 1).map(move |r| (c, r)));
        let triangles = cells.flat_map(|(c, r)| {
            [0, 1].map(|far| [corner(c + far, r + far), corner(c + 1, r), corner(c, r + 1)])
        });
        let hits = triangles.filter_map(|[a, b, c]| {
            let (across, normal) = ((from - a).cross(way), (b - a).cross(c - a));
            let [u, v, share] =
                [across.dot(c - a), -across.dot(b - a), (from - a).dot(normal)].map(|x| x / -way.dot(normal));
            let is_inside = u.min(v) >= -1e-5 && u + v <= 1.0 + 1e-5 && (0.0..=1.0).contains(&share);
            is_inside.then(|| (share, normal.normalize() * normal.dot(self.up()).signum()))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(share, normal)| [origin + from + way * share, normal])
    }
}

/// Particles that start above the middle of the terrain and fly every way for half a second.
fn spray(speed: Interval, surface: Surface) -> Effect {
    with(burst(150, 0.5), |effect| {
        scatter(&mut effect.emitters[0], 0.0, speed);
        effect.emitters[0].shape = Shape::Box { half_extents: Vec3::new(0.9, 0.4, 0.9).into() };
        effect.emitters[0].position = Expr::shape_point() + Vec3::new(6.0, 3.5, 6.0);
        effect.pools[0].surfaces.push(surface);
    })
}

fn bouncy(restitution: f32) -> Surface {
    with(Surface::new(Obstruction::Ground), |surface| surface.rebound = Some(Rebound::new(restitution)))
}

#[test]
fn each_particle_ends_on_the_first_triangle_in_its_way() {
    let surface = with(Surface::new(Obstruction::Ground), |surface| surface.reports = true);
    let effect = with(spray(Interval::new(5.0, 200.0), surface), |effect| {
        effect.links =
            [Trigger::Birth, Trigger::Collision].map(|when| Link::new(0, when, Action::Report)).into();
    });
    let mut checked = [0; 3];
    for (number, terrain) in Terrain::all().enumerate() {
        let mut rig = terrain.rig(&effect);
        let (mut rays, mut ends, mut normals) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for event in (0..11).flat_map(|_| rig.step(0.05).world.events().to_vec()) {
            let at = event.position;
            match event.kind {
                EventKind::Birth { particle, velocity, .. } => rays.push((particle, at, velocity * 0.5)),
                EventKind::Death { particle, .. } => _ = ends.insert(particle, at),
                EventKind::Hit { particle, normal, .. } => _ = normals.insert(particle, normal),
                _ => {}
            }
        }
        assert_eq!(rays.len(), 150);
        for (id, from, way) in rays {
            // A ray that grazes something has no one right answer, so its neighbours have to agree.
            let nudges = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let around: Vec<_> =
                nudges.map(|nudge| terrain.first_hit(from + nudge * terrain.tolerance(), way)).collect();
            match terrain.first_hit(from, way) {
                None if around.iter().all(Option::is_none) => {
                    assert_eq!(ends.get(&id), None, "terrain {number}: {from} by {way}");
                    checked[0] += 1;
                }
                Some([point, normal])
                    if around.iter().all(|hit| hit.is_some_and(|[_, n]| n.abs_diff_eq(normal, 1e-4))) =>
                {
                    let gaps = around.iter().flatten().map(|[other, _]| other.distance(point));
                    let tolerance = gaps.fold(terrain.tolerance(), f32::max);
                    let end = ends
                        .get(&id)
                        .unwrap_or_else(|| panic!("terrain {number}: {from} by {way} went through"));
                    assert!(end.distance(point) <= tolerance, "terrain {number}: {end} is not {point}");
                    checked[1] += 1;
                    if let Some(reported) = normals.get(&id) {
                        assert!(
                            reported.distance(normal) < 1e-3,
                            "terrain {number}: {reported} is not {normal}"
                        );
                        checked[2] += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(
        checked[0] > 900 && checked[1] > 600 && checked[2] > 300,
        "misses, hits and normals: {checked:?}"
    );
}

#[test]
fn no_bouncing_particle_ends_a_step_underground() {
    for (number, terrain) in Terrain::all().enumerate() {
        let effect = with(spray(Interval::new(0.0, 8.0), bouncy(0.4)), |effect| {
            effect.emitters[0].bursts[0].count = 30.0.into();
            (effect.pools[0].life, effect.pools[0].gravity) = (None, (terrain.up() * -30.0).into());
        });
        let (mut rig, mut near) = (terrain.rig(&effect), 0);
        for step in 0..50 {
            for particle in rig.step(0.04).particles() {
                let at = particle.position;
                let Some([surface, normal]) =
                    terrain.first_hit(at + terrain.up() * 9.0, terrain.up() * -18.0)
                else {
                    continue;
                };
                let clearance = (at - surface).dot(normal);
                assert!(
                    clearance > -terrain.tolerance(),
                    "terrain {number}, step {step}: {clearance} at {at}"
                );
                near += u32::from(clearance < 0.1);
            }
        }
        assert!(near > 100, "terrain {number}: {near}");
    }
}

#[test]
fn a_particle_comes_to_rest_on_level_ground_and_in_a_crease() {
    for offset in [Vec3::ZERO, Vec3::new(900.0, 50.0, -700.0)] {
        for slope in [0.0, 0.5, 3.0] {
            let pose = Affine3A::from_translation(offset);
            let terrain = Terrain::new(pose, |column, _| 2.0 + column.abs_diff(6) as f32 * slope);
            let effect = with(shot(Vec3::new(6.0 + slope * 0.1, 3.0, 4.3), Vec3::NEG_Y), |effect| {
                let pool = &mut effect.pools[0];
                (pool.life, pool.gravity, pool.drag) = (None, (Vec3::NEG_Y * 9.8).into(), 3.0.into());
                pool.surfaces.push(bouncy(0.0));
            });
            let mut rig = terrain.rig(&effect);
            rig.run(300, FRAME);
            for _ in 0..200 {
                assert_near(rig.step(FRAME).only().position - offset, Vec3::new(6.0, 2.0, 4.3), 0.02);
            }
        }
    }
}

/// Where a ball that falls at this X and Z dies, if it does.
fn landing(place: Vec3, surface: Surface, prepare: impl FnOnce(&mut Rig)) -> Option<Vec3> {
    let effect = with(shot(place.with_y(5.0), Vec3::NEG_Y * 30.0), |effect| {
        effect.pools[0].surfaces.push(surface);
        add_gravestones(effect, 0);
    });
    with(Rig::new(&effect), prepare).step(0.5).pool(1).first().map(|stone| stone.position)
}

fn level(height: f32) -> HeightField {
    Terrain::new(Affine3A::from_scale(Vec3::new(1.0, 0.5, 1.0)), |_, _| 2.0 * height).field()
}

#[test]
fn fields_replace_the_level_ground_and_the_nearest_on_a_shared_layer_stops_a_ball() {
    let fields = [level(-3.0).on_layers(1), level(-1.0).on_layers(2), level(-2.0).on_layers(4)];
    let height = |place: Vec3, obstruction, radius: f32| {
        let surface = with(Surface::new(obstruction), |surface| surface.particle_radius = radius.into());
        let end = landing(place, surface, |rig| rig.world.set_height_fields(&fields).unwrap());
        end.map(|end| (end.y * 1e3).round() / 1e3)
    };
    assert_eq!(height(Vec3::ONE, Obstruction::Ground, 0.0), Some(-1.0));
    assert_eq!(height(Vec3::ONE, Obstruction::Ground, 0.25), Some(-0.75));
    assert_eq!(height(Vec3::ONE, Obstruction::Solids(5), 0.0), Some(-2.0));
    assert_eq!(height(Vec3::ONE, Obstruction::Solids(8), 0.0), None);
    assert_eq!(height(Vec3::splat(12.0), Obstruction::Ground, 0.0), Some(-1.0), "its far corner");
    assert_eq!(height(Vec3::splat(12.01), Obstruction::Ground, 0.0), None, "past its edge");
}

#[test]
fn a_field_shifts_with_the_origin_and_lifts_what_is_born_under_it() {
    let (ground, offset) = (Surface::new(Obstruction::Ground), Vec3::new(-40.0, 7.0, 90.0));
    let shifted = landing(Vec3::ONE, ground.clone(), |rig| {
        rig.world.set_height_fields(&[level(1.0)]).and_then(|()| rig.world.shift_origin(offset)).unwrap()
    });
    assert_near(shifted.unwrap(), Vec3::ONE + offset, 1e-4);
    let buried = landing(Vec3::ONE, ground, |rig| rig.world.set_height_fields(&[level(20.0)]).unwrap());
    assert_near(buried.unwrap(), Vec3::ONE.with_y(20.0), 1e-4);
}

#[test]
fn a_bad_field_is_refused_by_name() {
    let refusal = |heights: &[f32], columns, scale| {
        HeightField::new(heights, columns, Affine3A::from_scale(scale)).err()
    };
    for (samples, columns) in [(0, 0), (4, 0), (4, 1), (4, 4), (5, 2), (4, u32::MAX)] {
        let error = refusal(&vec![0.0; samples], columns, Vec3::ONE);
        assert_eq!(error, Some(WorldError::OutOfRange("size of the height field")));
    }
    assert_eq!(refusal(&[0.0, 0.0, f32::NAN, 0.0], 2, Vec3::ONE), Some(WorldError::OutOfRange("height")));
    for scale in [Vec3::ZERO, Vec3::ONE.with_y(0.0), Vec3::NAN] {
        assert_eq!(refusal(&[0.0; 4], 2, scale), Some(WorldError::OutOfRange("transform")));
    }
}
