//! Times the draw side: listing, sorting, batching, and writing finished vertices.

use std::time::Instant;

use emberlane::draw::{
    Bounds, Buffers, Camera, Counts, DrawList, ModelRecord, Vertex, VertexShading, View, ViewOptions, Writer,
    content_id,
};
use glam::{Mat4, Vec3};

use super::replay::Run;
use crate::auto_framing::evenly_spaced;
use crate::console::Failure;

/// The most frames that are drawn.
const DRAWN_FRAMES: usize = 24;
/// A frame with more vertices than this, which is about 150 MB, is left out. A model counts as two, and a
/// shading record as four.
const MOST_VERTICES: usize = 1 << 22;
const FIELD_OF_VIEW: f32 = 0.8;

/// The draw side of one effect. Times and particles are the means of the frames that were drawn.
#[derive(Clone, Copy, Default)]
pub struct Drawing {
    pub nanoseconds: f64,
    pub particles: f64,
    /// The most batches in any of those frames.
    pub batches: u64,
}

impl Drawing {
    /// Plays once more, and draws some of the frames that have particles. Each counts with its best time of so many
    /// `tries`.
    pub fn measure(run: &Run<'_>, tries: u32) -> Result<Self, Failure> {
        let busy = (0..).zip(&run.stats.frames).filter(|(_, frame)| frame.live > 0).map(|(number, _)| number);
        let frames = Vec::from_iter(evenly_spaced(&Vec::from_iter(busy), DRAWN_FRAMES).copied());
        let images = &run.schedule.source.input.images;
        let textures = Vec::from_iter(images.iter().map(|image| content_id(image.width, &image.pixels)));
        let (mut list, mut writer, mut mapped, mut drawing) =
            (DrawList::new(), Writer::new(), Mapped::default(), Self::default());
        run.schedule.play(None, |simulation, frame, _| {
            let view = simulation.world().view();
            let Some(options) = frame.filter(|frame| frames.contains(frame)).and_then(|_| seeing_all(view))
            else {
                return Ok(());
            };
            let (mut items, mut best) = (Vec::new(), f64::INFINITY);
            // The first try may have to take memory.
            for _ in 0..=tries {
                let start = Instant::now();
                items.clear();
                items.extend(view.items());
                list.fill(&items, &options, |item, entry| {
                    item.batch_key(&item.passes()[entry.pass], |index| textures[index])
                });
                drawing.batches = drawing.batches.max(list.batches().len() as u64);
                let Counts { vertices, models, shading, .. } = list.total();
                if vertices.saturating_add(2 * models).saturating_add(shading.saturating_mul(4))
                    > MOST_VERTICES
                {
                    return Ok(());
                }
                writer.write(&list, &items, &list.job(&items, 0, 1), mapped.room(list.total()));
                best = best.min(start.elapsed().as_nanos() as f64);
            }
            drawing.nanoseconds += best / frames.len() as f64;
            drawing.particles += simulation.world().live() as f64 / frames.len() as f64;
            Ok(())
        })?;
        Ok(drawing)
    }
}

/// A view from outside that has all of the particles in it, unless there are none.
fn seeing_all(view: View<'_>) -> Option<ViewOptions<'static>> {
    let Bounds { min, max } = view.items().map(|item| item.bounds()).reduce(Bounds::union)?;
    let up = view.items().next()?.program().effect().axes.up;
    let (radius, away) = (min.distance(max).max(1e-3) / 2.0, Vec3::new(0.36, 0.48, 0.8));
    let camera = Camera::perspective(min.midpoint(max) + away * 3.0 * radius, -away, up, FIELD_OF_VIEW, 1080);
    let along = |axis: Vec3| axis.extend(-axis.dot(camera.position));
    let (zoom, depth) = (1.0 / (FIELD_OF_VIEW / 2.0).tan(), along(camera.forward));
    let rows = Mat4::from_cols(along(camera.right) * zoom, along(camera.up) * zoom, depth * 0.5, depth);
    Some(ViewOptions::new(camera, Some(rows.transpose())))
}

/// Stands in for a renderer's mapped buffers.
#[derive(Default)]
struct Mapped {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    models: Vec<ModelRecord>,
    shading: Vec<VertexShading>,
}

impl Mapped {
    fn room(&mut self, count: Counts) -> Buffers<'_> {
        fn first<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
            buffer.resize(buffer.len().max(len), T::default());
            &mut buffer[..len]
        }
        let (vertices, indices) =
            (first(&mut self.vertices, count.vertices), first(&mut self.indices, count.indices));
        Buffers {
            vertices,
            indices,
            sprites: &mut [],
            shading: first(&mut self.shading, count.shading),
            models: first(&mut self.models, count.models),
        }
    }
}
