//! A software rasteriser for the kernel's draw data. It needs no GPU and no display.
//!
//! It is a GPU's pipeline in small, and keeps a GPU's rules so that the two can be compared:
//! in each [`pass`], [`assemble`] turns particles into triangles, [`clip`] cuts them to the view,
//! [`triangle`] finds the samples that they cover, and [`shade`] blends them into the [`target`].

mod assemble;
mod cell;
mod clip;
mod color;
mod coverage;
mod lens;
mod occlusion;
mod pass;
mod shade;
mod target;
#[cfg(test)]
mod tests;
mod texture;
mod triangle;
mod work;

use std::sync::OnceLock;

use emberlane::Effect;
use emberlane::draw::{DrawList, Item, ParticleIndex, Sorter, View, ViewOptions};
use emberlane_formats::Image;
use image::RgbImage;
use rayon::prelude::*;

use assemble::Assembler;
use color::Alpha;
#[cfg(feature = "gpu")]
pub use color::from_display;
pub use coverage::Coverage;
pub use lens::Lens;
pub use pass::triangle_count;
use pass::{Kind, Pass};
use shade::Shader;
use target::Target;
use texture::Sampler;
use triangle::Triangle;

/// Triangles that one thread sets up at a time.
const TRIANGLES_IN_A_JOB: usize = 2048;
/// Jobs that are set up before any is drawn. It bounds the memory that a large pool takes.
const JOBS_IN_A_BATCH: usize = 32;

/// Draws one effect.
pub struct Preview<'a> {
    effect: &'a Effect,
    images: &'a [Image],
    /// Each texture with each kind of [`Alpha`], made when it is first drawn.
    samplers: Vec<[OnceLock<Sampler>; 2]>,
}

impl<'a> Preview<'a> {
    /// `images` has the pixels of each of the effect's textures.
    pub fn new(effect: &'a Effect, images: &'a [Image]) -> Self {
        Self { effect, images, samplers: images.iter().map(|_| Default::default()).collect() }
    }

    /// The picture of `view` over an sRGB background. It does not depend on the number of threads.
    pub fn draw(&self, view: View<'_>, lens: &Lens, background: [u8; 3]) -> RgbImage {
        let mut target = Target::new(lens, color::from_display(background, self.effect.color_space));
        let (items, mut list, mut sorter) = (Vec::from_iter(view.items()), DrawList::new(), Sorter::new());
        list.fill(&items, &ViewOptions::new(lens.camera, None), |item, entry| {
            item.batch_key(&item.passes()[entry.pass], |texture| texture as u64)
        });
        for entries in list.entries().chunk_by(|a, b| a.item == b.item) {
            let item = items[entries[0].item];
            let order: Vec<_> = sorter.sort(&item, &lens.camera).collect();
            for entry in entries {
                let pass = Pass::new(&item, &item.passes()[entry.pass]);
                self.draw_pass(&pass, item, &order, lens, &mut target);
            }
        }
        target.resolve(self.effect.color_space)
    }

    fn draw_pass(
        &self,
        pass: &Pass<'_>,
        item: Item<'_>,
        order: &[ParticleIndex],
        lens: &Lens,
        target: &mut Target,
    ) {
        let (material, each) = (&pass.material, pass.triangles_each);
        let assembler = Assembler::new(item, material, *lens);
        let sampler = material.texture.map(|texture| self.sampler(texture, Alpha::of(material.blend)));
        let shader = Shader::new(material, sampler, lens, self.effect.color_space);
        if let Kind::Chain = pass.kind {
            let quads: Vec<_> = item.chain(&lens.camera, &mut Sorter::new()).collect();
            draw_all(&quads, each, &shader, target, |quad, triangles| assembler.link(quad, triangles));
        } else {
            draw_all(order, each, &shader, target, |&index, triangles| {
                item.particle(index).inspect(|particle| assembler.particle(&pass.kind, particle, triangles));
            });
        }
    }

    fn sampler(&self, texture: usize, alpha: Alpha) -> &Sampler {
        let (row, image) = (&self.effect.textures[texture], &self.images[texture]);
        let make = || Sampler::new(row, image, self.effect.color_space, alpha);
        self.samplers[texture][alpha as usize].get_or_init(make)
    }
}

/// Draws things in order, while several threads make their triangles.
fn draw_all<T: Sync>(
    things: &[T],
    triangles_each: usize,
    shader: &Shader<'_>,
    target: &mut Target,
    assemble: impl Fn(&T, &mut Vec<Triangle>) + Sync,
) {
    let job_len = TRIANGLES_IN_A_JOB.div_ceil(triangles_each.max(1));
    for batch in things.chunks(job_len * JOBS_IN_A_BATCH) {
        let set_up = |job: &[T]| {
            let mut triangles = Vec::with_capacity(job.len() * triangles_each);
            job.iter().for_each(|thing| assemble(thing, &mut triangles));
            triangles
        };
        let jobs: Vec<_> = batch.par_chunks(job_len).map(set_up).collect();
        target.draw(jobs.iter().flatten(), shader);
    }
}
