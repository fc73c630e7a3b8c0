//! Swept collisions. The kernel solves for the contact; this searches along the path for it.

use std::cell::Cell;

use emberlane::draw::Particle;
use emberlane::effect::{Collider, Direction, Interval, Pool, Response, Shape, Solid};
use emberlane::glam::Vec3;
use proptest::prelude::*;

use super::motion::{Body, fly};
use super::vector::Vector;
use super::{axes, steps, uncut_rigs, vectors};
use crate::support::check::{Measure, assert_near, for_all};
use crate::support::effects::{add_gravestones, burst};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// One surface of a convex shape.
#[derive(Clone, Copy)]
enum Face {
    Flat {
        normal: Vector,
        offset: f64,
    },
    /// Around a line, or around a point if `axis` is zero.
    Round {
        center: Vector,
        axis: Vector,
        radius: f64,
    },
}

impl Face {
    /// How far `point` is outside, and the outward normal nearest to it.
    fn measure(self, point: Vector) -> (f64, Vector) {
        match self {
            Self::Flat { normal, offset } => (point.dot(normal) - offset, normal),
            Self::Round { center, axis, radius } => {
                let radial = point - center - axis * (point - center).dot(axis);
                (radial.length() - radius, radial.unit())
            }
        }
    }
}

/// The faces of `solid`, each moved outward by `margin`.
fn faces(solid: Solid, margin: f64) -> Vec<Face> {
    let flat = |point: Vec3, normal: Vector, distance: f32| Face::Flat {
        normal,
        offset: normal.dot(point.into()) + f64::from(distance) + margin,
    };
    let pair = |center, axis: Vector, half| [flat(center, axis * -1.0, half), flat(center, axis, half)];
    let round = |center: Vec3, axis, radius: f32| Face::Round {
        center: center.into(),
        axis,
        radius: f64::from(radius) + margin,
    };
    match solid {
        Solid::Plane { point, normal } => vec![flat(point, Vector::from(normal).unit(), 0.0)],
        Solid::Sphere { center, radius } => vec![round(center, Vector::default(), radius)],
        Solid::Box { center, half_extents } => {
            (0..3).flat_map(|axis| pair(center, Vec3::AXES[axis].into(), half_extents[axis])).collect()
        }
        Solid::Cylinder { center, axis, radius, half_height } => {
            let axis = Vector::from(axis).unit();
            [&[round(center, axis, radius)][..], &pair(center, axis, half_height)].concat()
        }
        _ => unimplemented!("{solid:?}"),
    }
}

/// Where a convex function is lowest between 0 and 1.
fn lowest(height: impl Fn(f64) -> f64) -> f64 {
    let (mut from, mut to) = (0.0, 1.0);
    for _ in 0..40 {
        let (left, right) = (from + (to - from) * 0.49, from + (to - from) * 0.51);
        if height(left) < height(right) { to = right } else { from = left }
    }
    from
}

/// Where a function passes through zero between a place where it is below and one where it is above.
fn crossing(height: impl Fn(f64) -> f64, mut below: f64, mut above: f64) -> f64 {
    for _ in 0..30 {
        let middle = below.midpoint(above);
        if height(middle) < 0.0 { below = middle } else { above = middle }
    }
    below
}

/// A share of a path, and the plane that touches the solid there, with its normal toward free space.
struct Contact {
    fraction: f64,
    is_buried: bool,
    point: Vector,
    normal: Vector,
}

/// Where a path enters the space inside all `faces`. One that starts there meets the face
/// that is nearest to where it is about to be.
fn entry(faces: &[Face], Body { position: start, velocity }: Body, end: Vector) -> Option<Contact> {
    let is_buried = faces.iter().all(|face| face.measure(start).0 < 0.0);
    let start = if is_buried { start + velocity * 1e-4 } else { start };
    let measure = |fraction| {
        faces
            .iter()
            .map(|face| face.measure(start.lerp(end, fraction)))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    };
    let height = |fraction| measure(fraction).0;
    let fraction = if is_buried {
        0.0
    } else {
        crossing(height, Some(lowest(height)).filter(|&at| height(at) < 0.0)?, 0.0)
    };
    let (height, normal) = measure(fraction);
    let point = start.lerp(end, fraction) - normal * height;
    (is_buried || (end - point).dot(normal) < 0.0).then_some(Contact { fraction, is_buried, point, normal })
}

/// Where a path that starts or ends outside a container's wall went through it.
fn exit(wall: Face, start: Vector, end: Vector) -> Option<Contact> {
    let height = |fraction| wall.measure(start.lerp(end, fraction)).0;
    let is_buried = height(0.0) > 0.0;
    (is_buried || height(1.0) > 0.0).then(|| {
        let innermost = lowest(height);
        let fraction =
            if !is_buried && height(innermost) < 0.0 { crossing(height, innermost, 1.0) } else { 0.0 };
        let (height, outward) = wall.measure(start.lerp(end, fraction));
        Contact {
            fraction,
            is_buried,
            point: start.lerp(end, fraction) - outward * height,
            normal: outward * -1.0,
        }
    })
}

#[derive(Clone, Copy, Debug)]
struct Outcome {
    body: Body,
    touched: bool,
    /// The seconds that it flew for, if it was killed.
    killed_after: Option<f64>,
}

/// One step in a pool with one collider and no force but gravity. `None` for a particle that meets more than two
/// faces, lands again from a hop, or slides along a hollow wall or into a second one.
fn step(pool: &Pool, mut body: Body, seconds: f64, margin: f64) -> Option<Outcome> {
    let Collider { solid, inverted, ref response, .. } = pool.colliders[0];
    let (faces, mut left) = (faces(solid, margin), seconds);
    let first_contact = |body: Body, end: Vector| {
        // Each wall of a container acts by itself, and a solid as a whole.
        let parts = faces.chunks(if inverted { 1 } else { faces.len() });
        let contacts = parts.filter_map(|part| {
            Some((
                part[0],
                if inverted { exit(part[0], body.position, end) } else { entry(part, body, end) }?,
            ))
        });
        contacts.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
    };
    for contacts in 0..3 {
        let after = |body: Body, seconds: f64| fly(pool, &[], body, seconds, 0.0);
        let Some((face, Contact { is_buried, point, normal, .. })) =
            first_contact(body, after(body, left).position)
        else {
            return Some(Outcome { body: after(body, left), touched: contacts > 0, killed_after: None });
        };
        let height = |body: Body| (body.position - point).dot(normal);
        let height_at = |share: f64| height(after(body, left * share));
        let flown =
            if is_buried { 0.0 } else { left * crossing(height_at, 1.0, lowest(|share| -height_at(share))) };
        (body, left) = (after(body, flown), left - flown);
        let Response::Bounce(restitution) = response else {
            return Some(Outcome { body, touched: true, killed_after: Some(flown) });
        };

        let restitution = restitution.as_constant().unwrap();
        let is_hollow = inverted && matches!(face, Face::Round { .. });
        let approach = (-body.velocity.dot(normal)).max(0.0);
        let least = (-normal.dot(pool.gravity.as_vector().unwrap().into())).max(0.0) * f64::from(FRAME)
            + margin * 10.0;
        let grazing = body.velocity.length() * if is_hollow { 0.05 } else { 1e-5 };
        let hops = approach > least + grazing && approach * f64::from(restitution) >= least;
        body.position = body.position + normal * (1e-9 - height(body));
        body.velocity =
            body.velocity + normal * (approach * if hops { 1.0 + f64::from(restitution) } else { 1.0 });
        let mut end = after(body, left);
        if height(end) < 0.0 || (is_hollow && !hops) {
            end.position = end.position + normal * (1e-9 - height(end));
            end.velocity = end.velocity - normal * end.velocity.dot(normal);
            let is_simple = !hops && !is_hollow && first_contact(body, end.position).is_none();
            return is_simple.then_some(Outcome { body: end, touched: true, killed_after: None });
        }
    }
    None
}

const TOLERANCE: f64 = 2e-3;

/// `None` for a path that grazes a surface or an edge, where rounding rightly decides.
fn clear_outcome(pool: &Pool, before: &Particle, seconds: f32) -> Option<Outcome> {
    let with_margin = |margin| step(pool, before.into(), seconds.into(), margin);
    let exact = with_margin(0.0)?;
    let agrees = |other: Outcome| {
        let gap = exact.body.position.gap(other.body.position) + exact.body.velocity.gap(other.body.velocity);
        let same_death = match (exact.killed_after, other.killed_after) {
            (Some(one), Some(other)) => one.gap(other) < 1e-5,
            (one, other) => one == other,
        };
        gap < TOLERANCE / 2.0 && same_death
    };
    [-2e-5, -1e-6, 1e-6, 2e-5]
        .into_iter()
        .map(with_margin)
        .all(|other| other.is_some_and(agrees))
        .then_some(exact)
}

/// Returns the number of hits that were compared.
fn compare(collider: Collider, gravity: Vec3, steps: &[f32]) -> usize {
    let mut effect = burst(60, f32::INFINITY);
    let emitter = &mut effect.emitters[0];
    emitter.shape = Shape::Box { half_extents: Vec3::splat(1.5).into() };
    (emitter.direction, emitter.speed) = (Direction::cone(Vec3::X, 3.0), Interval::new(-5.0, 25.0).into());
    let marks = add_gravestones(&mut effect, 0);
    effect.pools[0].gravity = gravity.into();
    // The same seed with no time and no collider shows where each particle is born.
    let newborns = Rig::new(&effect).step(2e-9).particles();
    effect.pools[0].colliders.push(collider);

    let mut hits = 0;
    for mut rig in uncut_rigs(&effect) {
        let mut before = newborns.clone();
        for &dt in steps {
            let (after, marks) = (rig.step(dt).by_id(), rig.pool(marks));
            assert_eq!(after.len() + marks.len(), 60);
            for old in &before {
                let Some(expected) = clear_outcome(&effect.pools[0], old, dt) else { continue };
                hits += usize::from(expected.touched);
                assert_eq!(
                    after.contains_key(&old.id),
                    expected.killed_after.is_none(),
                    "{old:?}: {expected:?}"
                );
                if let Some(flown) = expected.killed_after {
                    let is_its_mark = |mark: &Particle| {
                        expected.body.position.gap(mark.position.into()) < TOLERANCE
                            && flown.gap((dt - mark.age).into()) < 2e-5
                    };
                    assert!(marks.iter().any(is_its_mark), "{old:?} left no mark at {expected:?}");
                } else {
                    assert_near(after[&old.id].position.into(), expected.body.position, TOLERANCE);
                    assert_near(after[&old.id].velocity.into(), expected.body.velocity, TOLERANCE);
                }
            }
            before = after.into_values().collect();
        }
    }
    hits
}

fn check(solids: impl Strategy<Value = Solid>) {
    let cases = (solids, 0.0_f32..1.2, vectors(-30.0..30.0), steps(8));
    for (inverted, kills) in [(false, false), (false, true), (true, false), (true, true)] {
        let hits = Cell::new(0);
        for_all(12, &cases, |(solid, restitution, gravity, steps)| {
            let response = if kills { Response::Kill } else { Response::Bounce(restitution.into()) };
            let collider = with(Collider::new(solid, response), |collider| collider.inverted = inverted);
            hits.set(hits.get() + compare(collider, gravity, &steps));
        });
        assert!(hits.get() > 100, "only {hits:?} hits were compared");
    }
}

#[test]
fn planes_collide_by_the_rules() {
    check((vectors(-1.0..1.0), axes()).prop_map(|(point, normal)| Solid::Plane { point, normal }));
}

#[test]
fn spheres_collide_by_the_rules() {
    check((vectors(-1.0..1.0), 0.2_f32..2.5).prop_map(|(center, radius)| Solid::Sphere { center, radius }));
}

#[test]
fn boxes_collide_by_the_rules() {
    check(
        (vectors(-1.0..1.0), vectors(0.01..2.5))
            .prop_map(|(center, half_extents)| Solid::Box { center, half_extents }),
    );
}

#[test]
fn cylinders_collide_by_the_rules() {
    check((vectors(-1.0..1.0), axes(), 0.2_f32..2.5, 0.01_f32..2.5).prop_map(
        |(center, axis, radius, half_height)| Solid::Cylinder { center, axis, radius, half_height },
    ));
}
