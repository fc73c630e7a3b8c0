//! What comes of playing an effect in a scene that has a little of everything.

use std::{
    fmt::Debug,
    hash::{DefaultHasher, Hash, Hasher},
};

use emberlane::{
    Effect, EventKind, Program, Spawn, World,
    draw::{Camera, Item, Sorter},
    effect::{Geometry, Solid},
    glam::{Affine3A, Quat, Vec3},
};

use crate::Image;

const STEP_SECONDS: f32 = 0.047;
const STEPS: u32 = 96;
/// Steps from one look at the particles to the next.
const STEPS_BETWEEN_SAMPLES: u32 = 12;
/// The host moves a node of this name.
const BOUND_NODE: &str = "hand";

/// Two hashes of a few seconds of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Playthrough {
    /// The particles, all that a renderer draws for them, and the events.
    pub shown: u64,
    /// What only the host reads: names, properties, parameters, nodes and its own modules.
    pub exposed: u64,
}

impl Playthrough {
    pub fn of(program: &Program, images: &[Image]) -> Self {
        let (effect, mut world) = (program.effect(), scene(program.effect()));
        let spawn = Spawn::with_transform(placement(0));
        let handle =
            world.spawn(program, if effect.seed.is_some() { spawn } else { spawn.seeded(77) }).unwrap();
        if let Some(node) = effect.node(BOUND_NODE) {
            world.bind_node(handle, node, Some(Affine3A::from_translation(Vec3::ONE))).unwrap();
        }

        let (mut shown, mut exposed) = (Digest::default(), Digest::default());
        exposed.labels(effect);
        for step in 1..=STEPS {
            world.set_transform(handle, placement(step)).unwrap();
            world.set_visible(handle, step != STEPS / 2).unwrap();
            world.step(STEP_SECONDS);
            for event in world.events() {
                shown.numbers(&event.position.extend(step as f32).to_array());
                match event.kind {
                    EventKind::Signal { signal, .. } => shown.text(&effect.signals[signal]),
                    kind => shown.text(kind),
                }
            }
            if step % STEPS_BETWEEN_SAMPLES == 2 {
                shown.view(&world, images);
                exposed.text(Vec::from_iter(
                    (0..effect.parameters.len()).map(|row| world.parameter(handle, row)),
                ));
                exposed.text(Vec::from_iter(
                    (0..effect.nodes.len()).map(|row| world.node_transform(handle, row)),
                ));
            }
        }
        Self { shown: shown.0.finish(), exposed: exposed.0.finish() }
    }
}

/// Wind, coloured light, a ground a little below the instance, and a solid on the first layer.
fn scene(effect: &Effect) -> World {
    let mut world = World::new();
    let mut environment = world.environment();
    (environment.wind, environment.ambient) = (Vec3::new(0.3, 0.2, 0.1), Vec3::new(0.9, 0.6, 0.3));
    (environment.camera, environment.ground) = (camera().position, Some(effect.axes.up * -0.5));
    world.set_environment(environment).unwrap();
    world.set_solids(&[(Solid::Plane { point: Vec3::Y * -20.0, normal: Vec3::Y }, 1)]).unwrap();
    world
}

/// The instance drifts and turns.
fn placement(step: u32) -> Affine3A {
    let seconds = step as f32 * STEP_SECONDS;
    Affine3A::from_rotation_translation(
        Quat::from_rotation_z(0.1 * seconds),
        Vec3::new(0.4, 0.05, 0.0) * seconds,
    )
}

fn camera() -> Camera {
    let eye = Vec3::new(2.0, 3.0, 6.0);
    Camera::perspective(eye, -eye, Vec3::Y, 1.0, 100)
}

#[derive(Default)]
struct Digest(DefaultHasher);

impl Digest {
    fn text(&mut self, value: impl Debug) {
        format!("{value:?}").hash(&mut self.0);
    }

    /// Hashes numbers, with -0 as 0.
    fn numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.0.write_u32((number + 0.0).to_bits()));
    }

    fn labels(&mut self, effect: &Effect) {
        self.text((&effect.name, &effect.properties, &effect.parameters, effect.prefers_gpu));
        effect.nodes.iter().for_each(|node| self.text(&node.name));
        effect.pools.iter().for_each(|pool| self.text((&pool.name, &pool.custom)));
        effect.clips.iter().for_each(|clip| self.text((&clip.name, clip.transition)));
    }

    fn view(&mut self, world: &World, images: &[Image]) {
        let mut items = Vec::from_iter(world.view().items());
        items.sort_by_key(|item| item.sort_key(&camera()));
        for item in items {
            self.shading(&item, images);
            self.particles(&item);
        }
    }

    fn shading(&mut self, item: &Item<'_>, images: &[Image]) {
        let (effect, draw, key) = (item.program().effect(), item.draw(), item.sort_key(&camera()));
        let mut material = draw.material.clone();
        let mut textures = vec![material.texture.take()];
        match draw.geometry {
            Geometry::Hidden => return,
            Geometry::Model(model) => {
                let mesh = &effect.meshes[model.mesh];
                let vertices = mesh.positions.iter().chain(&mesh.normals);
                vertices.for_each(|vector| self.numbers(&vector.to_array()));
                mesh.triangles.hash(&mut self.0);
                self.text((&mesh.uvs, &mesh.parts));
                textures.extend(mesh.parts.iter().map(|part| part.texture));
            }
            _ => {}
        }
        self.text((material, effect.color_space, key.layer(), key.rank()));
        for row in textures.into_iter().flatten() {
            let (texture, image) = (&effect.textures[row], &images[row]);
            self.text((texture.color_space, texture.wrap, texture.filter, texture.mipmaps, image.width));
            image.pixels.hash(&mut self.0);
        }
    }

    fn particles(&mut self, item: &Item<'_>) {
        let (camera, mut sorter) = (camera(), Sorter::new());
        let mut quads = Vec::from_iter(item.chain(&camera, &mut sorter));
        for particle in sorter.sort(item, &camera).filter_map(|index| item.particle(index)) {
            self.numbers(&particle.position.extend(particle.angle).to_array());
            self.numbers(&particle.velocity.extend(particle.frame as f32).to_array());
            self.numbers(&particle.color.to_array());
            self.numbers(&item.drawn_size(&particle).to_array());
            quads.extend(item.quad(&particle, &camera));
            item.model_transform(&particle).iter().for_each(|pose| self.numbers(&pose.to_cols_array()));
            item.trail(&particle).for_each(|point| self.numbers(&point.to_array()));
        }
        for quad in quads {
            self.numbers(quad.corners.map(|corner| corner.to_array()).as_flattened());
            self.numbers(quad.uvs.map(|uv| uv.to_array()).as_flattened());
            self.numbers(quad.colors.map(|color| color.to_array()).as_flattened());
        }
    }
}
