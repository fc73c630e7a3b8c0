//! Size, angle and colour.

use emberlane::{
    effect::{Expr, Look},
    glam::Vec3,
};
use emberlane_common::draw_with_rate;

use super::curves::{curve, interval};
use crate::document::{Appearance, Quantity, Rgba, Spread, or_zero};

/// With Y down, the kernel's positive angles turn clockwise.
const RADIANS_PER_DEGREE: f64 = -std::f64::consts::PI / 180.0;

pub(super) const WHITE: Rgba = [255; 4];
pub(super) const UNSCALED: Spread = Spread { center: 1.0, range: 0.0 };

/// All but the plain `colour`, which only images take.
pub(super) fn lower(appearance: &Appearance) -> Look {
    let mut look = Look::default();
    let (width, height) = (scale(&appearance.scale_x, "growth"), &appearance.scale_y);
    look.size = match *height == Quantity::default() {
        true => width.into(),
        false => Expr::vec(width, scale(height, "height_growth"), 1.0),
    };
    look.angle = by_age(&appearance.angle, Spread::default(), RADIANS_PER_DEGREE, "spin");
    if let Some(graph) = &appearance.color_graph {
        look.color = Expr::gradient(curve(graph, rgb), Expr::age()).into();
        look.alpha = Expr::curve(curve(graph, alpha), Expr::age());
    }
    look
}

/// Applies `colour`, unless a graph replaces it.
pub(super) fn tint(appearance: &Appearance, look: &mut Look) {
    if let (Some(color), None) = (appearance.color, &appearance.color_graph) {
        (look.color, look.alpha) = (rgb(*color).into(), alpha(*color).into());
    }
}

fn scale(quantity: &Quantity, delta_draw: &str) -> Expr {
    by_age(quantity, UNSCALED, 1.0, delta_draw)
}

/// The quantity times `factor`. It starts at `default` unless it says otherwise.
fn by_age(
    Quantity { start, delta, graph }: &Quantity,
    default: Spread,
    factor: f64,
    delta_draw: &str,
) -> Expr {
    if let Some(graph) = graph {
        return Expr::curve(curve(graph, |value| (value * factor) as f32), Expr::age());
    }
    let start = start.map_or(default, |start| *start);
    draw_with_rate(interval(start, factor), interval(or_zero(delta), factor), delta_draw)
}

fn rgb([red, green, blue, _]: Rgba) -> Vec3 {
    [red, green, blue].map(level).into()
}

fn alpha([.., alpha]: Rgba) -> f32 {
    level(alpha)
}

fn level(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}
