//! A software rasteriser for the kernel's draw data. It needs no GPU and no display.
//!
//! It is a GPU's pipeline in small, and keeps a GPU's rules so that the two can be compared:
//! [`assemble`] turns particles into triangles, [`clip`] cuts them to the view, [`triangle`] finds
//! the samples that they cover, and [`shade`] blends them into the [`target`].

mod assemble;
mod clip;
mod color;
mod lens;
mod shade;
mod target;
#[cfg(test)]
mod tests;
mod texture;
mod triangle;

use emberlane::Effect;
use emberlane::draw::{Item, Particle, ParticleIndex, Sorter, View};
use emberlane::effect::{ColorSpace, Geometry, Material};
use emberlane_formats::Image;
use image::RgbImage;
use rayon::prelude::*;

use assemble::Assembler;
pub use lens::Lens;
use shade::Shader;
use target::Target;
use texture::Sampler;
use triangle::Triangle;

/// Triangles that one thread sets up at a time.
const TRIANGLES_IN_A_JOB: usize = 2048;
/// Jobs that are set up before any is drawn. It bounds the memory that a large pool takes.
const JOBS_IN_A_BATCH: usize = 32;

/// Draws one effect.
pub struct Preview {
    color_space: ColorSpace,
    samplers: Vec<Sampler>,
}

/// One draw call: a part of each particle of an item.
struct Pass<'a> {
    material: Material,
    triangles_each: usize,
    assemble: fn(&Assembler<'a>, &Particle, &mut Vec<Triangle>),
}

impl Preview {
    /// `images` has the pixels of each of the effect's textures.
    pub fn new(effect: &Effect, images: &[Image]) -> Self {
        let textures = effect.textures.par_iter().zip(images);
        let samplers = textures.map(|(texture, image)| Sampler::new(texture, image, effect.color_space));
        Self { color_space: effect.color_space, samplers: samplers.collect() }
    }

    /// The picture of `view` over an sRGB background. It does not depend on the number of threads.
    pub fn draw(&self, view: View<'_>, lens: &Lens, background: [u8; 3]) -> RgbImage {
        let mut target = Target::new(lens, color::from_display(background, self.color_space));
        let mut items: Vec<_> = view.items().collect();
        items.sort_by_key(|item| item.sort_key(&lens.camera));
        let mut sorter = Sorter::new();
        for item in items {
            let order: Vec<_> = sorter.sort(&item, &lens.camera).collect();
            for pass in passes(&item) {
                self.draw_pass(&pass, item, &order, lens, &mut target);
            }
        }
        target.resolve(self.color_space)
    }

    fn draw_pass<'a>(
        &self,
        pass: &Pass<'a>,
        item: Item<'a>,
        order: &[ParticleIndex],
        lens: &Lens,
        target: &mut Target,
    ) {
        let assembler = Assembler::new(item, *lens);
        let shader = Shader::new(&pass.material, &self.samplers, lens);
        let job_len = TRIANGLES_IN_A_JOB.div_ceil(pass.triangles_each.max(1));
        for batch in order.chunks(job_len * JOBS_IN_A_BATCH) {
            let set_up = |job: &[ParticleIndex]| {
                let mut triangles = Vec::with_capacity(job.len() * pass.triangles_each);
                for particle in job.iter().filter_map(|&index| item.particle(index)) {
                    (pass.assemble)(&assembler, &particle, &mut triangles);
                }
                triangles
            };
            let jobs: Vec<_> = batch.par_chunks(job_len).map(set_up).collect();
            target.draw(jobs.iter().flatten(), &shader);
        }
    }
}

/// The triangles that it takes to draw `view`, before any are culled.
pub fn triangle_count(view: View<'_>) -> usize {
    let each = |item: &Item<'_>| passes(item).iter().map(|pass| pass.triangles_each).sum::<usize>();
    view.items().map(|item| item.count() * each(&item)).sum()
}

/// An item's draw calls, in order.
fn passes<'a>(item: &Item<'a>) -> Vec<Pass<'a>> {
    let (draw, material) = (item.draw(), item.draw().material);
    let mut passes = vec![match draw.geometry {
        Geometry::Model(model) => {
            let triangles_each = item.program().effect().meshes[model.mesh].triangles.len();
            Pass { material, triangles_each, assemble: Assembler::model }
        }
        _ => Pass { material, triangles_each: 2, assemble: Assembler::sprite },
    }];
    if let Some(trail) = draw.trail {
        let mut untextured = Material::default();
        untextured.blend = trail.blend;
        let triangles_each = 2 * (trail.points as usize - 1);
        // A particle covers its trail. Solid ones go first and leave that to the depth test.
        let place = usize::from(material.writes_depth);
        passes.insert(place, Pass { material: untextured, triangles_each, assemble: Assembler::trail });
    }
    passes
}
