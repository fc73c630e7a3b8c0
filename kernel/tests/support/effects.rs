//! Small effects for tests to start from. Their particles stand still at the origin.

use emberlane::Effect;
use emberlane::effect::{
    Action, Burst, Clip, Collider, Curve, Direction, Emitter, Expr, Flipbook, Geometry, Interval, Key, Link,
    Mesh, Model, Node, Parameter, Pool, Response, Ribbon, RibbonPath, Shape, Solid, Span, Sprite, Track,
    Trigger,
};
use emberlane::glam::Vec3;

use super::with;

/// Adds a pool and an idle emitter that feeds it. Both get the index that is returned.
pub fn add_pool(effect: &mut Effect, life: f32) -> usize {
    let index = effect.pools.len();
    let life = life.is_finite().then(|| life.into());
    effect.pools.push(with(Pool::default(), |pool| pool.life = life));
    effect.emitters.push(Emitter::new(index));
    index
}

/// An endless stream of particles that live for `life` seconds, which may be infinite.
pub fn stream(rate: f32, life: f32) -> Effect {
    with(Effect::default(), |effect| {
        add_pool(effect, life);
        effect.emitters[0].rate = rate.into();
    })
}

/// One burst at time 0.
pub fn burst(count: u32, life: f32) -> Effect {
    with(stream(0.0, life), |effect| {
        effect.looping = false;
        effect.emitters[0].bursts.push(Burst::new(0.0, count));
    })
}

/// One particle that starts at `position` with `velocity`, and lives for 8 seconds.
pub fn shot(position: Vec3, velocity: Vec3) -> Effect {
    with(burst(1, 8.0), |effect| {
        effect.emitters[0].position = Expr::sum([Expr::shape_point(), position.into()]);
        aim(&mut effect.emitters[0], velocity);
    })
}

/// A pool that is kept full.
pub fn filled(capacity: u32, life: f32) -> Effect {
    with(stream(0.0, life), |effect| {
        effect.emitters[0].fill = true;
        effect.pools[0].capacity = Some(capacity);
    })
}

/// A stream in which each particle has its own place, velocity and life.
pub fn fountain(rate: f32) -> Effect {
    with(stream(rate, 1.0), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::new(2.0, 5.0));
        effect.pools[0].life = Some(Interval::new(0.5, 1.0).into());
        effect.pools[0].gravity = Vec3::new(0.0, -9.8, 0.0).into();
    })
}

/// Starts particles anywhere in a ball, flying outward.
pub fn scatter(emitter: &mut Emitter, radius: f32, speed: Interval) {
    emitter.shape = Shape::Sphere { radius: Span::new(0.0, radius) };
    (emitter.direction, emitter.speed) = (Direction::Outward, speed.into());
}

/// Gives all of an emitter's particles one velocity.
pub fn aim(emitter: &mut Emitter, velocity: Vec3) {
    (emitter.direction, emitter.speed) = (Direction::along(velocity), velocity.length().into());
}

pub fn link(pool: usize, trigger: Trigger, emitter: usize, count: u32, inherit_velocity: f32) -> Link {
    Link::new(pool, trigger, Action::emit(emitter, count, inherit_velocity))
}

/// Adds a pool that gets `count` children from each particle of `parent`, and returns its index.
pub fn add_children(effect: &mut Effect, parent: usize, trigger: Trigger, count: u32, life: f32) -> usize {
    let child = add_pool(effect, life);
    effect.pools[child].space = effect.pools[parent].space;
    effect.links.push(link(parent, trigger, child, count, 0.0));
    child
}

/// Adds a pool whose particles mark for ever where and when those of `pool` died.
pub fn add_gravestones(effect: &mut Effect, pool: usize) -> usize {
    add_children(effect, pool, Trigger::Death, 1, f32::INFINITY)
}

/// Adds a pool into which those of `parent` move, at their full speed and with a new life.
pub fn add_stage(effect: &mut Effect, parent: usize, trigger: Trigger, life: f32) -> usize {
    let pool = add_children(effect, parent, trigger, 1, life);
    effect.links.last_mut().unwrap().action = Action::move_to(pool, Vec3::ONE, false);
    pool
}

/// Adds a pool whose emitter each particle of `parent` carries.
pub fn add_carried(effect: &mut Effect, parent: usize, rate: f32, life: f32, follow: bool) -> usize {
    let emitter = add_children(effect, parent, Trigger::Birth, 1, life);
    effect.emitters[emitter].rate = rate.into();
    effect.links.last_mut().unwrap().action = Action::carry(emitter, follow, u32::MAX, 0.0);
    emitter
}

pub fn add_node(effect: &mut Effect, parent: Option<usize>, position: Vec3) -> usize {
    effect.nodes.push(with(Node::new("", parent), |node| node.position = position));
    effect.nodes.len() - 1
}

pub fn add_parameter(effect: &mut Effect, initial: f32) -> Expr {
    effect.parameters.push(Parameter::new("", initial));
    Expr::parameter(effect.parameters.len() - 1)
}

/// Adds a clip to the effect and to its opening.
pub fn add_opening(effect: &mut Effect, duration: f32, tracks: Vec<Track>) -> &mut Clip {
    effect.opening.push(effect.clips.len());
    effect.clips.push(with(Clip::new("", duration), |clip| clip.tracks = tracks));
    effect.clips.last_mut().unwrap()
}

/// Straight lines through `(time, value)` points.
pub fn keys<T>(points: impl IntoIterator<Item = (f32, T)>) -> Vec<Key<T>> {
    Curve::linear(points).keys
}

pub fn floor(height: f32, response: Response) -> Collider {
    Collider::new(Solid::Plane { point: Vec3::Y * height, normal: Vec3::Y }, response)
}

pub fn container(solid: Solid, response: Response) -> Collider {
    with(Collider::new(solid, response), |collider| collider.inverted = true)
}

pub fn sprite(edit: impl FnOnce(&mut Sprite)) -> Geometry {
    Geometry::Sprite(with(Sprite::default(), edit))
}

pub fn ribbon(path: RibbonPath, tile: Option<f32>) -> Geometry {
    Geometry::Ribbon(with(Ribbon::new(path), |ribbon| ribbon.tile = tile))
}

/// Gives a pool a flipbook, and a sheet of 16 cells for it to play.
pub fn add_flipbook(pool: &mut Pool, flipbook: Flipbook) {
    pool.look.flipbook = Some(flipbook);
    pool.draw.geometry = sprite(|sprite| (sprite.columns, sprite.rows) = (4, 4));
}

/// Adds a lopsided triangle to the effect's meshes, and returns a model of it.
pub fn add_model(effect: &mut Effect, tumble: Vec3) -> Geometry {
    effect.meshes.push(with(Mesh::default(), |mesh| {
        mesh.positions = vec![Vec3::X * 2.0, Vec3::Y, Vec3::new(-0.5, -0.5, 0.0)];
        (mesh.normals, mesh.triangles) = (vec![Vec3::Z; 3], vec![[0, 1, 2]]);
    }));
    Geometry::Model(with(Model::new(effect.meshes.len() - 1), |model| model.tumble = tumble))
}
