//! How long a picture would take to draw, from a count of its triangles, rows and samples.

use emberlane::draw::{Light, View};
use emberlane::effect::Material;
use glam::Vec4;

use super::{JOBS_IN_A_BATCH, Lens, Preview, TRIANGLES_IN_A_JOB, assemble::Assembler};
use super::{pass::passes, triangle::Triangle};

/// Seconds to set up a triangle, in a release build on the reference core: one of a virtual AMD EPYC.
const TRIANGLE: f64 = 300e-9;
/// Seconds to scan one row of a triangle, on the reference core.
const ROW: f64 = 25e-9;
/// Seconds to shade one untextured sample, on the reference core.
const PLAIN_SAMPLE: f64 = 4e-9;
/// Seconds that each mipmap read adds to a sample, on the reference core.
const MIPMAP: f64 = 11e-9;
/// About the seconds that a material which is not plain adds to a sample, besides its textures and lights.
const SURFACE: f64 = 25e-9;
/// About the seconds that each of the effect's lights adds to a lit sample.
const LIGHT: f64 = 4e-9;

/// The triangles of a draw call that are measured to estimate all.
const PROBED_TRIANGLES: usize = 256;
/// The rows of a triangle that are measured to estimate all.
const PROBED_ROWS: usize = 4;

impl Preview<'_> {
    /// The seconds that one reference core takes to draw `view`. Nothing is timed, so all machines agree.
    pub fn work(&self, view: View<'_>, lens: &Lens, has_floor: bool) -> f64 {
        let (mut seconds, mut triangles) = (0.0, Vec::new());
        let lights = view.items().flat_map(|item| item.lights()).take(Light::MOST_SHADING).count();
        for item in view.items() {
            for pass in passes(&item, &lens.camera) {
                let all = pass.count * pass.triangles_each;
                let stride = all.div_ceil(PROBED_TRIANGLES).clamp(1, pass.count.max(1));
                let assembler = Assembler::new(item, &pass, *lens, has_floor);
                assembler.for_each(&pass.kind, stride, |triangle| triangles.push(triangle));
                let sampler = self.textures(&item, &pass).first;
                let cost = |triangle: &Triangle, at| match &sampler {
                    _ if !pass.is_plain => shaded_sample(&pass.material, lights),
                    Some(sampler) => sample(sampler.lod(triangle.steps(at)).mipmaps()),
                    None => sample(0),
                };
                let sum = |of: &dyn Fn(&Triangle) -> f64| {
                    let scale = pass.count as f64 / pass.count.div_ceil(stride).max(1) as f64;
                    triangles.iter().map(of).sum::<f64>() * scale
                };
                let shading = |hides| sum(&|it| if it.hides == hides { shading(it, cost) } else { 0.0 });
                // In one batch, no two triangles that hide shade the same sample.
                let batches = all.div_ceil(TRIANGLES_IN_A_JOB * JOBS_IN_A_BATCH) as f64;
                let screens = batches * f64::from(lens.samples().element_product()) * sample(2);
                seconds += all as f64 * TRIANGLE + sum(&|triangle| triangle.rows.len() as f64) * ROW;
                seconds += shading(false) + shading(true).min(screens);
                triangles.clear();
            }
        }
        seconds
    }
}

/// The seconds for all of a triangle's samples, from the `cost` of one at some value of its surface.
fn shading(triangle: &Triangle, cost: impl Fn(&Triangle, Vec4) -> f64) -> f64 {
    let (top, rows) = (triangle.rows.start, triangle.rows.len());
    let of_row = |part: usize| {
        let row = top + ((2 * part + 1) * rows / (2 * PROBED_ROWS)) as u32;
        let span = triangle.span(row);
        span.len() as f64 * cost(triangle, triangle.surface.at(span.start, row))
    };
    (0..PROBED_ROWS).map(of_row).sum::<f64>() * rows as f64 / PROBED_ROWS as f64
}

fn sample(mipmaps: u8) -> f64 {
    PLAIN_SAMPLE + f64::from(mipmaps) * MIPMAP
}

fn shaded_sample(material: &Material, lights: usize) -> f64 {
    let [first, detail, normals] = material.textures().map(|texture| u8::from(texture.is_some()));
    let reads = (first + normals) * (1 + u8::from(material.blends_frames)) + detail;
    let lights = if material.lit { lights as f64 * LIGHT } else { 0.0 };
    SURFACE + lights + sample(2 * reads + u8::from(material.refraction.is_some()))
}
