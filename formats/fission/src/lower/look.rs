//! Size, angle and colour.

use emberlane::{
    effect::{Curve, Extension, Look},
    glam::Vec3,
};
use emberlane_common::Span;

use super::curves::{curve, interval};
use crate::document::{Appearance, Quantity, Rgba, Spread, or_zero};

/// With Y down, the kernel's positive angles turn clockwise.
const RADIANS_PER_DEGREE: f64 = -std::f64::consts::PI / 180.0;

pub(super) const WHITE: Rgba = [255; 4];
pub(super) const UNSCALED: Spread = Spread { center: 1.0, range: 0.0 };

/// All but the plain `colour`, which only images take.
pub(super) fn lower(appearance: &Appearance) -> Look {
    let mut look = Look::default();
    let width = scale(&appearance.scale_x);
    (look.size, look.growth, look.size_curve) = (width.size, width.growth, width.curve);
    look.height = (appearance.scale_y != Quantity::default()).then(|| scale(&appearance.scale_y));

    let angle = &appearance.angle;
    if let Some(graph) = &angle.graph {
        look.angle_curve = curve(graph, |degrees| (degrees * RADIANS_PER_DEGREE) as f32);
    } else {
        look.angle = interval(or_zero(&angle.start), RADIANS_PER_DEGREE);
        look.spin = interval(or_zero(&angle.delta), RADIANS_PER_DEGREE);
    }

    if let Some(graph) = &appearance.color_graph {
        (look.color, look.alpha) = (curve(graph, rgb), curve(graph, alpha));
    }
    look
}

/// Applies `colour`, unless a graph replaces it.
pub(super) fn tint(appearance: &Appearance, look: &mut Look) {
    if let (Some(color), None) = (appearance.color, &appearance.color_graph) {
        (look.color, look.alpha) = (Curve::constant(rgb(*color)), Curve::constant(alpha(*color)));
    }
}

/// The first command that decides the size.
pub(super) fn scale_span(appearance: &Appearance) -> Option<Span> {
    [&appearance.scale_x, &appearance.scale_y].into_iter().find_map(|Quantity { start, delta, graph }| {
        graph.as_ref().map(|graph| graph.span).or(start.or(*delta).map(|field| field.span))
    })
}

fn scale(quantity: &Quantity) -> Extension {
    let mut scale = Extension::default();
    if let Some(graph) = &quantity.graph {
        scale.curve = curve(graph, |factor| factor as f32);
    } else {
        scale.size = interval(quantity.start.map_or(UNSCALED, |start| *start), 1.0);
        scale.growth = interval(or_zero(&quantity.delta), 1.0);
    }
    scale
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
