//! What holds of every world after every call.

use emberlane::draw::{
    Buffers, Camera, Counts, Item, Particle, Primitive, Quad, Sorter, Vertex, VertexShading, View, Writer,
};
use emberlane::effect::{Action, Draw, Expiry, Geometry, Link};
use emberlane::glam::Vec3;
use emberlane::{Event, EventKind, World};

use super::rig::front_camera;

/// All of the checks below, and that no instance is past its capacity.
pub fn assert_sound(world: &World) {
    assert_finite(world.view());
    assert!(world.events().iter().all(has_finite_numbers), "{:?}", world.events());
    assert_bounds_hold(world.view(), &front_camera());
    for stats in world.instances().map(|(instance, _)| world.stats(instance).unwrap()) {
        assert!(stats.live <= stats.capacity && stats.live <= stats.born, "{stats:?}");
    }
}

fn is_finite(quad: Quad) -> bool {
    (0..4).all(|n| quad.corners[n].is_finite() && quad.uvs[n].is_finite() && quad.colors[n].is_finite())
}

fn are_finite<T: bytemuck::Pod>(records: &[T]) -> bool {
    bytemuck::cast_slice::<T, f32>(records).iter().all(|number| number.is_finite())
}

/// What a writer makes of an item's ribbons, unless that is too much to check after every call.
fn ribbons(item: &Item<'_>, camera: &Camera) -> (Vec<Vertex>, Vec<VertexShading>) {
    let pass = item.passes().first().filter(|pass| pass.primitive == Primitive::Ribbons);
    let Some((pass, count)) =
        pass.map(|it| (it, Counts::of_pass(item, it))).filter(|it| it.1.vertices < 50_000)
    else {
        return Default::default();
    };
    let (mut vertices, mut shading) =
        (vec![Vertex::default(); count.vertices], vec![Default::default(); count.shading]);
    let indices = &mut vec![u32::MAX; count.indices];
    let buffers = Buffers { vertices: &mut vertices, indices, shading: &mut shading, ..Buffers::default() };
    Writer::new().write_pass(item, pass, camera, 0, buffers);
    assert!(indices.iter().all(|&index| (index as usize) < count.vertices), "the indices of {item:?}");
    (vertices, shading)
}

/// The frames that a sprite has.
fn cells(draw: &Draw) -> Option<u32> {
    let Geometry::Sprite(sprite) = draw.geometry else { return None };
    Some(if draw.cells.is_empty() { sprite.columns * sprite.rows } else { draw.cells.len() as u32 })
}

/// Whether the pool keeps particles at the end of their life, or may hold one that has had no time to
/// leave: it waits to move on, or was born at the very end of the step with its life already over.
fn may_outlive(item: &Item<'_>) -> bool {
    let effect = item.program().effect();
    let moves_here = |link: &Link| matches!(link.action, Action::Move { pool, .. } if pool == item.pool());
    let pool = &effect.pools[item.pool()];
    let is_kept =
        effect.emitters.iter().any(|each| each.pool == item.pool() && (each.fill || each.keep.is_some()));
    let is_born_spent = !pool.custom.is_empty() || (is_kept && pool.step.life.is_some());
    pool.expiry != Expiry::Die || is_born_spent || effect.links.iter().any(moves_here)
}

pub fn has_finite_numbers(event: &Event) -> bool {
    let details = match event.kind {
        EventKind::Blast(blast) => blast.radius.is_finite(),
        EventKind::Hit { normal, velocity, .. } => normal.is_finite() && velocity.is_finite(),
        EventKind::Birth { velocity, .. } | EventKind::Death { velocity, .. } => velocity.is_finite(),
        _ => true,
    };
    details && event.position.is_finite()
}

/// Also checks that no particle has outlived its life.
pub fn assert_finite(view: View<'_>) {
    assert_numbers_finite(view);
    for item in view.items().filter(|item| !may_outlive(item)) {
        item.particles()
            .for_each(|particle| assert!(particle.age < particle.life, "{particle:?} of {item:?}"));
    }
}

pub fn assert_numbers_finite(view: View<'_>) {
    let camera = front_camera();
    for item in view.items() {
        let bounds = item.bounds();
        assert!(bounds.min.is_finite() && bounds.max.is_finite(), "{bounds:?}");
        assert_eq!(Sorter::new().sort(&item, &camera).len(), item.count());
        assert!(item.chain(&camera, &mut Sorter::new()).all(is_finite), "the chain of {item:?}");
        assert!(item.sort_key(&camera).rank().is_finite());
        let (vertices, shading) = ribbons(&item, &camera);
        let is_sound = |it: &Vertex| {
            are_finite(&it.position) && are_finite(&it.uv) && it.color.iter().all(|&half| half < 0x7C00)
        };
        assert!(vertices.iter().all(is_sound) && are_finite(&shading), "the ribbons of {item:?}");
        assert!(
            item.lights().all(|light| are_finite(&[light]) && light.radius > 0.0),
            "the lights of {item:?}"
        );
        for particle in item.particles() {
            let scalars = Vec3::new(particle.age, particle.size, particle.angle);
            let vectors = [particle.position, particle.velocity, scalars];
            assert!(vectors.iter().all(|v| v.is_finite()) && particle.color.is_finite(), "{particle:?}");
            assert!(particle.age >= 0.0 && particle.height.is_finite(), "{particle:?}");
            assert!(
                cells(item.draw()).is_none_or(|cells| particle.frame.max(particle.next_frame) < cells),
                "{particle:?}"
            );
            assert!(
                (0.0..=1.0).contains(&particle.frame_share) && are_finite(&[item.shading(&particle)]),
                "{particle:?}"
            );

            assert!(item.quad(&particle, &camera).is_none_or(is_finite), "the quad of {particle:?}");
            let mut ribbon = item.ribbon(&particle, &camera).flat_map(|edge| edge.ends);
            assert!(ribbon.all(Vec3::is_finite), "the ribbon of {particle:?}");
            assert!(item.model_transform(&particle).is_none_or(|transform| transform.is_finite()));
        }
    }
}

/// Every corner of a particle's geometry, and the points of its trail.
fn drawn_points(item: &Item<'_>, particle: &Particle, camera: &Camera) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = item.trail(particle).collect();
    points.extend(item.quad(particle, camera).iter().flat_map(|quad| quad.corners));
    if let (Geometry::Model(model), Some(transform)) = (&item.draw().geometry, item.model_transform(particle))
    {
        let vertices = &item.program().effect().meshes[model.mesh].positions;
        points.extend(vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
    }
    points
}

pub fn assert_bounds_hold(view: View<'_>, camera: &Camera) {
    for item in view.items() {
        let bounds = item.bounds();
        let mut whole: Vec<_> =
            item.chain(camera, &mut Sorter::new()).flat_map(|quad| quad.corners).collect();
        whole.extend(ribbons(&item, camera).0.iter().map(|vertex| Vec3::from(vertex.position)));
        whole.extend(
            item.lights().flat_map(|it| [-it.radius, it.radius].map(|reach| Vec3::from(it.position) + reach)),
        );
        for point in item.particles().flat_map(|particle| drawn_points(&item, &particle, camera)).chain(whole)
        {
            assert!(bounds.contains(point), "{point} of {item:?} is outside {bounds:?}");
        }
    }
}
