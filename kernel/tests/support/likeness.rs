//! Compares what two runs of an effect draw, particle by particle.

use std::collections::BTreeMap;

use emberlane::Effect;
use emberlane::effect::Solid;
use emberlane::glam::{Affine3A, Vec3};

use super::rig::{Rig, front_camera};
use super::with;

/// An instance at `place`, with a wind, the ground a little below it, and a crate beside it.
pub fn among_scenery(effect: &Effect, place: Vec3) -> Rig {
    with(Rig::placed(effect, Affine3A::from_translation(place)), |rig| {
        rig.surround(|environment| {
            (environment.ground, environment.wind) = (Some(place - Vec3::Y * 0.7), Vec3::new(1.0, 0.0, 0.5));
        });
        let solid = Solid::Box { center: place + Vec3::new(-1.0, -1.5, 0.0), half_extents: Vec3::ONE };
        rig.world.set_solids(&[(solid, 1)]).unwrap();
    })
}

/// Each particle's position and the corners of its quad, by its pool and id.
pub struct Look(BTreeMap<(usize, u32), [Vec3; 5]>);

impl Look {
    /// As seen from in front of `place`.
    pub fn of(rig: &Rig, place: Vec3) -> Self {
        let camera = with(front_camera(), |camera| camera.position += place);
        let particles = rig.world.view().items().flat_map(|item| {
            item.particles().map(move |particle| {
                let [a, b, c, d] =
                    item.quad(&particle, &camera).map_or([particle.position; 4], |quad| quad.corners);
                ((item.pool(), particle.id), [particle.position, a, b, c, d].map(|point| point - place))
            })
        });
        Self(particles.collect())
    }
}

/// Nearly all particles must be in both, and as near to each other as this `share` of the furthest one's
/// distance. The rest have grazed an edge, or died at the very end.
#[track_caller]
pub fn assert_alike(one: &Look, other: &Look, share: f32, name: &str) {
    let reach = one.0.values().map(|points| points[0].length()).fold(0.5, f32::max);
    let is_near = |(key, points): &(&(usize, u32), &[Vec3; 5])| {
        other
            .0
            .get(key)
            .is_some_and(|twins| points.iter().zip(twins).all(|(a, b)| a.distance(*b) < share * reach))
    };
    let (near, all) = (one.0.iter().filter(is_near).count(), one.0.len().max(other.0.len()));
    assert!(all - near <= 1 + all * 3 / 100, "{name}: only {near} of {all} particles are alike");
}
