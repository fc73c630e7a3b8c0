//! Times the draw side: listing, sorting, batching, and writing finished vertices.

use std::time::Instant;

use emberlane::draw::{
    Bounds, Buffers, Camera, DrawList, ModelRecord, SpriteRecord, Vertex, View, ViewOptions, Writer,
    content_id,
};
use glam::{Mat4, Vec3};

use super::replay::Run;
use crate::auto_framing::evenly_spaced;
use crate::console::Failure;

/// The most frames that are drawn.
const DRAWN_FRAMES: usize = 24;
/// The most bytes in the stand-in for a mapped buffer. Past that, writing starts again at its front.
const LARGEST_BUFFER: usize = 64 << 20;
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
    /// Plays once more, and draws some of the frames that have particles. Each counts with its best time of so many `tries`.
    pub fn measure(run: &Run<'_>, tries: u32) -> Result<Self, Failure> {
        let busy = (0..).zip(&run.stats.frames).filter(|(_, frame)| frame.live > 0).map(|(number, _)| number);
        let frames = Vec::from_iter(evenly_spaced(&Vec::from_iter(busy), DRAWN_FRAMES).copied());
        let images = &run.schedule.source.input.images;
        let textures = Vec::from_iter(images.iter().map(|image| content_id(image.width, &image.pixels)));
        let (mut list, mut writer, mut buffer, mut drawing) =
            (DrawList::new(), Writer::new(), Buffer::default(), Self::default());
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
                buffer.written = 0;
                writer.write(&list, &items, &list.job(&items, 0, 1), &mut buffer);
                best = best.min(start.elapsed().as_nanos() as f64);
            }
            drawing.nanoseconds += best / frames.len() as f64;
            drawing.particles += simulation.world().live() as f64 / frames.len() as f64;
            drawing.batches = drawing.batches.max(list.batches().len() as u64);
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

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    written: usize,
}

impl Buffer {
    fn append(&mut self, bytes: &[u8]) {
        let start = if self.written + bytes.len() > LARGEST_BUFFER { 0 } else { self.written };
        self.written = start + bytes.len();
        self.bytes.resize(self.bytes.len().max(self.written), 0);
        self.bytes[start..self.written].copy_from_slice(bytes);
    }
}

impl Buffers for Buffer {
    fn vertices(&mut self, vertices: &[Vertex]) {
        self.append(bytemuck::cast_slice(vertices));
    }

    fn indices(&mut self, indices: &[u32]) {
        self.append(bytemuck::cast_slice(indices));
    }

    fn sprites(&mut self, sprites: &[SpriteRecord]) {
        self.append(bytemuck::cast_slice(sprites));
    }

    fn models(&mut self, models: &[ModelRecord]) {
        self.append(bytemuck::cast_slice(models));
    }
}
