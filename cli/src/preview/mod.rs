//! A software rasteriser for the kernel's draw data. It needs no GPU and no display.
//!
//! It is a GPU's pipeline in small, and keeps a GPU's rules so that the two can be compared:
//! in each [`pass`], [`assemble`] turns particles into triangles, [`clip`] cuts them to the view,
//! [`triangle`] finds the samples that they cover, and [`shade`] blends them into the [`target`].
//! A material that is more than a colour times a texture has its fragments coloured by a [`surface`].
//! The [`staging`] puts a [`floor`] under it all, and gives the picture its [`bloom`] and [`finish`].

mod assemble;
mod bloom;
mod cell;
mod clip;
mod color;
mod coverage;
mod facet;
mod finish;
mod floor;
mod lens;
mod lighting;
mod occlusion;
mod pass;
mod raster;
mod ribbons;
mod shade;
mod staging;
mod surface;
mod target;
#[cfg(test)]
mod tests;
mod texture;
mod triangle;
mod work;

use std::sync::OnceLock;

use emberlane::Effect;
use emberlane::draw::{DrawList, Item, ParticleIndex, Sorter, View, ViewOptions};
use emberlane::effect::{ColorSpace, Geometry, Wrap};
use emberlane_formats::Image;
use image::RgbImage;
use rayon::prelude::*;

use assemble::Assembler;
#[cfg(feature = "gpu")]
pub use bloom::bloom_size;
use color::Alpha;
#[cfg(feature = "gpu")]
pub use color::from_display;
pub use coverage::Coverage;
pub use finish::{Finish, ToneMap};
pub use floor::Floor;
pub use lens::Lens;
use lighting::Lighting;
pub use pass::triangle_count;
use pass::{Kind, Pass};
use raster::Raster;
pub use ribbons::{MOST_RIBBON_BYTES, Ribbons};
use shade::Shader;
pub use staging::Staging;
use surface::{Surface, Textures};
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
    /// Each texture with each kind of [`Alpha`] and as data, made when it is first drawn.
    samplers: Vec<[OnceLock<Sampler>; 3]>,
}

/// What the passes of one picture share.
struct Scene<'a> {
    lens: &'a Lens,
    lighting: Lighting<'a>,
    has_floor: bool,
    /// The picture as it was before the first item that refracts.
    behind: Option<Raster>,
}

impl<'a> Preview<'a> {
    /// `images` has the pixels of each of the effect's textures.
    pub fn new(effect: &'a Effect, images: &'a [Image]) -> Self {
        Self { effect, images, samplers: images.iter().map(|_| Default::default()).collect() }
    }

    /// The picture of `view`, staged or over a bare sRGB background. It does not depend on the number of threads.
    pub fn draw(&self, view: View<'_>, lens: &Lens, staging: impl Into<Staging>) -> RgbImage {
        let (staging, space) = (staging.into(), self.effect.color_space);
        let mut target = Target::new(lens, staging.clear_color(space));
        let (items, mut list, mut sorter) = (Vec::from_iter(view.items()), DrawList::new(), Sorter::new());
        list.fill(&items, &ViewOptions::new(lens.camera, None), |item, entry| {
            item.batch_key(&item.passes()[entry.pass], |texture| texture as u64)
        });
        let lighting = Lighting::new(&lens.camera, list.lights());
        if let Some(floor) = staging.floor {
            target.cover(space, floor.shader(*lens, lighting, staging.backlight()));
        }
        let mut scene = Scene { lens, lighting, has_floor: staging.floor.is_some(), behind: None };
        for entries in list.entries().chunk_by(|a, b| a.item == b.item) {
            let item = items[entries[0].item];
            if item.draw().material.refraction.is_some() {
                scene.behind.get_or_insert_with(|| target.colors.clone());
            }
            let order: Vec<_> = sorter.sort(&item, &lens.camera).collect();
            for entry in entries {
                let pass = Pass::new(&item, &item.passes()[entry.pass], &lens.camera);
                self.draw_pass(&pass, item, &order, &scene, &mut target);
            }
        }
        if staging.finish == Finish::default() {
            return target.resolve(space);
        }
        target.finish(&staging, space);
        target.resolve(ColorSpace::Linear)
    }

    fn draw_pass(
        &self,
        pass: &Pass<'_>,
        item: Item<'_>,
        order: &[ParticleIndex],
        scene: &Scene<'_>,
        target: &mut Target,
    ) {
        let &Pass { ref material, roundness, triangles_each: each, .. } = pass;
        let (&Scene { lens, lighting, has_floor, .. }, space) = (scene, self.effect.color_space);
        let (assembler, textures) =
            (Assembler::new(item, pass, *lens, has_floor), &self.textures(&item, pass));
        let scene = scene.behind.as_ref().filter(|_| material.refraction.is_some());
        let mut shader = Shader::new(material, textures.first.as_ref(), lens, space);
        shader.surface = Some(Surface { material, textures, roundness, lens, space, lighting, scene });
        match &pass.kind {
            Kind::Chain => {
                let quads: Vec<_> = item.chain(&lens.camera, &mut Sorter::new()).collect();
                draw_all(&quads, each, &shader, target, |quad, triangles| assembler.link(quad, triangles));
            }
            Kind::Ribbons(ribbons) => {
                draw_all(&ribbons.triangles, each, &shader, target, |&corners, triangles| {
                    assembler.ribbon(ribbons, corners, triangles);
                })
            }
            kind => draw_all(order, each, &shader, target, |&index, triangles| {
                item.particle(index).inspect(|particle| assembler.particle(kind, particle, triangles));
            }),
        }
    }

    fn textures(&self, item: &Item<'_>, pass: &Pass<'_>) -> Textures {
        let sampler = |texture: usize, slot: usize, space, alpha, wrap| {
            let make = || Sampler::new(&self.effect.textures[texture], &self.images[texture], space, alpha);
            self.samplers[texture][slot].get_or_init(make).wrapping(wrap)
        };
        // Nothing is decoded for the sRGB space, so these are read as they are stored.
        let data = |texture, wrap| sampler(texture, 2, ColorSpace::Srgb, Alpha::Straight, wrap);
        let ([first, detail, normals], alpha) =
            (pass.material.textures(), Alpha::of_texture(pass.material.blend));
        Textures {
            first: first
                .map(|texture| sampler(texture, alpha as usize, self.effect.color_space, alpha, pass.wrap)),
            detail: detail.map(|texture| data(texture, [Wrap::Repeat; 2])),
            normals: normals.map(|texture| {
                let mut wrap = self.effect.textures[texture].wrap;
                if wrap[0] == Wrap::Clamp
                    && matches!(&item.draw().geometry, Geometry::Ribbon(it) if it.tile.is_some())
                {
                    wrap[0] = Wrap::Repeat;
                }
                data(texture, wrap)
            }),
        }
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
