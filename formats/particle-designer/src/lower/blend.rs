//! A pair of OpenGL's blend factors, as the nearest of our modes.
//!
//! There are a hundred pairs. So instead of a table, each way in which we can draw is tried on some sample fragments,
//! and the one that comes closest to the engine's result wins.

use emberlane::effect::Blend;
use emberlane_common::{Code, Field, Image, Report};

use crate::document::Factor;

/// No mode gives what the file's blend factors do.
const APPROXIMATE_BLEND: Code = Code::new("approximate-blend");
/// The engines' usual pair, and the only one for which they multiply a particle's colour by its alpha.
const USUAL: [Factor; 2] = [Factor::One, Factor::OneMinusSourceAlpha];

/// One way to draw.
#[derive(Clone, Copy)]
pub(super) struct Blending {
    pub mode: Blend,
    pub texels: Texels,
    /// Whether the particle's alpha counts. If not, it is 1.
    pub reads_alpha: bool,
}

/// What is done to the image first.
#[derive(Clone, Copy)]
pub(super) enum Texels {
    Kept,
    /// Its colours are multiplied by its alpha, which the mode then multiplies them by again.
    Darkened,
    /// Its alpha is dropped.
    Opaque,
}

impl Texels {
    pub fn apply(self, image: &mut Image) {
        for [color @ .., alpha] in image.pixels.as_chunks_mut::<4>().0 {
            match self {
                Self::Kept => return,
                Self::Darkened => {
                    *color = color.map(|it| ((u32::from(it) * u32::from(*alpha) + 127) / 255) as u8)
                }
                Self::Opaque => *alpha = u8::MAX,
            }
        }
    }
}

/// One channel of a particle's pixel, and of the opaque target behind it.
#[derive(Clone, Copy)]
struct Fragment {
    /// The texel's colour times the particle's, both straight.
    color: f32,
    texel_alpha: f32,
    particle_alpha: f32,
    target: f32,
}

/// `is_premultiplied` tells whether the engine multiplies the image's colours by its alpha as it loads it.
pub(super) fn nearest(
    factors: &[Field<Option<Factor>>; 2],
    is_premultiplied: bool,
    report: &mut Report<'_>,
) -> Blending {
    let pair = usable(factors, report);
    let reads_alpha = pair.iter().any(|it| matches!(it, Factor::SourceAlpha | Factor::OneMinusSourceAlpha));
    let ways = [Blend::Alpha, Blend::Additive, Blend::Screen, Blend::Multiply, Blend::Replace].map(|mode| {
        let changed = if is_premultiplied { Texels::Darkened } else { Texels::Opaque };
        [Texels::Kept, changed].map(|texels| Blending { mode, texels, reads_alpha })
    });
    let error = |way: &Blending| -> f32 {
        let difference = |it| way.draw(it) - engine(pair, is_premultiplied, it);
        // What a particle adds and what it does to the target count apart, so that one cannot make up for the other.
        let apart = |it| {
            let on_black = difference(Fragment { target: 0.0, ..it });
            on_black.abs() + (difference(it) - on_black).abs()
        };
        samples().map(apart).sum()
    };
    let errors = ways.as_flattened().iter().map(|way| (error(way), *way));
    let (error, best) = errors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are ways");
    if error > 0.0 {
        let ([source, target], mode) = (pair.map(|it| it as u16), format!("{:?}", best.mode).to_lowercase());
        let message =
            format_args!("no blend mode has the factors {source}, {target}; the nearest is `{mode}`");
        report.warn(APPROXIMATE_BLEND, factors[0].span, message);
    }
    best
}

fn usable(factors: &[Field<Option<Factor>>; 2], report: &mut Report<'_>) -> [Factor; 2] {
    let (culprit, fault) = match factors.map(|factor| *factor) {
        [Some(Factor::Zero), Some(Factor::Zero)] => (0, "and `blendFuncDestination` are both 0"),
        [Some(source), Some(target)] => return [source, target],
        [source, _] => (usize::from(source.is_some()), "is missing or names no blend factor"),
    };
    report.repaired(&factors[culprit], format_args!("{fault}, so the factors are the usual 1, 771"));
    USUAL
}

/// They are quarters, so no arithmetic on them rounds, and equal formulas give equal results.
fn samples() -> impl Iterator<Item = Fragment> {
    (0..81).map(|number: usize| {
        let digit = |place: u32| number / 3_usize.pow(place) % 3;
        Fragment {
            color: [0.25, 0.5, 1.0][digit(0)],
            texel_alpha: [0.0, 0.5, 1.0][digit(1)],
            particle_alpha: [0.25, 0.75, 1.0][digit(2)],
            target: [0.25, 0.5, 1.0][digit(3)],
        }
    })
}

/// What the engines leave in the target.
fn engine(pair: [Factor; 2], is_premultiplied: bool, fragment: Fragment) -> f32 {
    let Fragment { color, texel_alpha, particle_alpha, target } = fragment;
    let alpha = texel_alpha * particle_alpha;
    let source = match pair {
        USUAL => color * alpha,
        _ if is_premultiplied => color * texel_alpha,
        _ => color,
    };
    let [on_source, on_target] = pair.map(|factor| match factor {
        Factor::Zero | Factor::OneMinusDestinationAlpha => 0.0,
        Factor::One | Factor::DestinationAlpha => 1.0,
        Factor::SourceColor => source,
        Factor::OneMinusSourceColor => 1.0 - source,
        Factor::SourceAlpha => alpha,
        Factor::OneMinusSourceAlpha => 1.0 - alpha,
        Factor::DestinationColor => target,
        Factor::OneMinusDestinationColor => 1.0 - target,
    });
    source * on_source + target * on_target
}

impl Blending {
    /// What a renderer leaves in the target.
    fn draw(&self, Fragment { color, texel_alpha, particle_alpha, target }: Fragment) -> f32 {
        let (color, texel_alpha) = match self.texels {
            Texels::Kept => (color, texel_alpha),
            Texels::Darkened => (color * texel_alpha, texel_alpha),
            Texels::Opaque => (color, 1.0),
        };
        let alpha = texel_alpha * if self.reads_alpha { particle_alpha } else { 1.0 };
        let light = color * alpha;
        match self.mode {
            Blend::Alpha => light + target * (1.0 - alpha),
            Blend::Additive => light + target,
            Blend::Screen => light + target * (1.0 - light),
            Blend::Multiply => target * (light + 1.0 - alpha),
            _ => light,
        }
    }
}
