//! The draw side: all the CPU work from a stepped world to the vertices that a GPU would get.

use std::collections::BTreeMap;

use emberlane::draw::{
    Bounds, Buffers, Camera, DrawList, ModelRecord, Vertex, ViewOptions, Writer, content_id,
};
use emberlane::glam::{Mat4, Vec3};
use emberlane::{SimdLevel, World};

use crate::{Cast, Contender, Game, Kernel};

const FIELD_OF_VIEW: f32 = 0.8;

/// A camera above a world's instances that sees all of them, and its matrix.
pub fn overview(world: &World) -> (Camera, Mat4) {
    let all =
        world.view().items().map(|item| item.bounds()).reduce(Bounds::union).expect("there are particles");
    let (radius, away) = (all.min.distance(all.max) / 2.0, Vec3::new(0.0, 0.8, 0.6));
    let camera = Camera::perspective(
        all.min.midpoint(all.max) + away * 2.6 * radius,
        -away,
        Vec3::Y,
        FIELD_OF_VIEW,
        1080,
    );
    let along = |axis: Vec3| axis.extend(-axis.dot(camera.position));
    let (zoom, depth) = (1.0 / (FIELD_OF_VIEW / 2.0).tan(), along(camera.forward));
    (
        camera,
        Mat4::from_cols(along(camera.right) * zoom, along(camera.up) * zoom, depth * 0.5, depth).transpose(),
    )
}

/// Something that plays a world.
pub trait Scene: Contender {
    /// The world as of the last frame.
    fn world(&self) -> &World;
}

impl Scene for Kernel {
    fn world(&self) -> &World {
        &self.world
    }
}

impl Scene for Game {
    fn world(&self) -> &World {
        &self.kernel.world
    }
}

/// Draws each frame of a scene, whose step is not timed.
pub struct Drawn<S> {
    scene: S,
    options: ViewOptions<'static>,
    /// For each program, the numbers that stand for its textures.
    textures: BTreeMap<usize, Vec<u64>>,
    /// The list of the last frame.
    pub list: DrawList,
    writer: Writer,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    models: Vec<ModelRecord>,
}

impl<S: Scene> Drawn<S> {
    /// `cast` has the scene's programs that have textures.
    pub fn new(scene: S, cast: &Cast, simd: SimdLevel) -> Self {
        let (camera, view_projection) = overview(scene.world());
        let textures = cast.0.iter().map(|(program, loaded)| {
            // Files that are missing would have been unlike, though their stand-ins are not.
            let pixels = loaded.images.iter().zip(&loaded.effect.textures);
            let ids = pixels.map(|(image, texture)| {
                content_id(
                    image.width,
                    if image.is_stand_in { texture.name.as_bytes() } else { &image.pixels },
                )
            });
            (program.id(), ids.collect())
        });
        let (list, vertices, indices, models) = Default::default();
        let (options, writer) = (
            ViewOptions::new(camera, Some(view_projection)),
            Writer::with_simd(simd).expect("the level is available"),
        );
        let mut drawn =
            Self { scene, options, textures: textures.collect(), list, writer, vertices, indices, models };
        drawn.frame();
        drawn
    }
}

impl<S: Scene> Contender for Drawn<S> {
    fn frames(&self) -> usize {
        self.scene.frames()
    }

    fn prepare(&mut self) {
        self.scene.prepare();
        self.scene.frame();
    }

    fn frame(&mut self) {
        let mut items = Vec::with_capacity(self.list.entries().len() * 5 / 4);
        items.extend(self.scene.world().view().items());
        self.list.fill(&items, &self.options, |item, entry| {
            item.batch_key(&item.passes()[entry.pass], |index| {
                self.textures.get(&item.program().id()).map_or(0, |ids| ids[index])
            })
        });
        let total = self.list.total();
        let (vertices, indices) =
            (at_least(&mut self.vertices, total.vertices), at_least(&mut self.indices, total.indices));
        let buffers = Buffers {
            vertices,
            indices,
            sprites: &mut [],
            shading: &mut [],
            models: at_least(&mut self.models, total.models),
        };
        self.writer.write(&self.list, &items, &self.list.job(&items, 0, 1), buffers);
    }

    fn particles(&self) -> u64 {
        self.scene.particles()
    }
}

/// A drawn scene whose time is divided by its quads or its ribbons' segments, and not by its particles.
pub struct Segments<S>(pub Drawn<S>);

impl<S: Scene> Contender for Segments<S> {
    fn prepare(&mut self) {
        self.0.prepare();
    }

    fn frame(&mut self) {
        self.0.frame();
    }

    /// Those that are left unused do not count.
    fn particles(&self) -> u64 {
        let indices = &self.0.indices[..self.0.list.total().indices];
        indices.chunks(6).filter(|six| six[0] != six[1]).count() as u64
    }
}

fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len * 5 / 4, T::default());
    }
    buffer
}
