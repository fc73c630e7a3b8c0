//! How long a picture would take to draw, from a count of its triangles, rows and samples.

use emberlane::draw::View;

use super::{JOBS_IN_A_BATCH, Lens, Preview, TRIANGLES_IN_A_JOB, assemble::Assembler, color::Alpha};
use super::{pass::passes, shade::detail, texture::Sampler, triangle::Triangle};

/// Seconds to set up a triangle, in a release build on the reference core: one of a virtual AMD EPYC.
const TRIANGLE: f64 = 300e-9;
/// Seconds to scan one row of a triangle, on the reference core.
const ROW: f64 = 25e-9;
/// Seconds to shade one untextured sample, on the reference core.
const PLAIN_SAMPLE: f64 = 4e-9;
/// Seconds that each mipmap read adds to a sample, on the reference core.
const MIPMAP: f64 = 11e-9;

/// The triangles of a draw call that are measured to estimate all.
const PROBED_TRIANGLES: usize = 256;
/// The rows of a triangle that are measured to estimate all.
const PROBED_ROWS: usize = 4;

impl Preview<'_> {
    /// The seconds that one reference core takes to draw `view`. Nothing is timed, so all machines agree.
    pub fn work(&self, view: View<'_>, lens: &Lens) -> f64 {
        let (mut seconds, mut triangles) = (0.0, Vec::new());
        for item in view.items() {
            for pass in passes(&item) {
                let all = item.count() * pass.triangles_each;
                let stride = all.div_ceil(PROBED_TRIANGLES).clamp(1, item.count().max(1));
                let assembler = Assembler::new(item, &pass.material, *lens);
                assembler.for_each(&pass.kind, stride, |triangle| triangles.push(triangle));
                let alpha = Alpha::of(pass.material.blend);
                let sampler = pass.material.texture.map(|texture| self.sampler(texture, alpha));
                let sum = |of: &dyn Fn(&Triangle) -> f64| {
                    let scale = item.count() as f64 / item.count().div_ceil(stride).max(1) as f64;
                    triangles.iter().map(of).sum::<f64>() * scale
                };
                let shading = |hides| sum(&|it| if it.hides == hides { shading(it, sampler) } else { 0.0 });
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

fn shading(triangle: &Triangle, sampler: Option<&Sampler>) -> f64 {
    let (top, rows) = (triangle.rows.start, triangle.rows.len());
    let of_row = |part: usize| {
        let row = top + ((2 * part + 1) * rows / (2 * PROBED_ROWS)) as u32;
        let span = triangle.span(row);
        let surface = triangle.surface.at(span.start, row);
        let mipmaps = sampler.map_or(0, |sampler| detail(sampler, triangle, surface).mipmaps());
        span.len() as f64 * sample(mipmaps)
    };
    (0..PROBED_ROWS).map(of_row).sum::<f64>() * rows as f64 / PROBED_ROWS as f64
}

fn sample(mipmaps: u8) -> f64 {
    PLAIN_SAMPLE + f64::from(mipmaps) * MIPMAP
}
