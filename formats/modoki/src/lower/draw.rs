//! Geometry, material, order and trail.

use emberlane::{
    effect::{Blend, Draw, Geometry, Model, Order, Trail},
    glam::Vec3,
    limits::MAX_TRAIL_POINTS,
};

use super::check::{Check, is_set};
use crate::document::{self, Anchor, Document, Field, MeshPrimitive, Render, RenderMode, SpriteMode};

/// Modoki takes one point of a trail each frame. We take this many each second.
const TRAIL_POINTS_PER_SECOND: f32 = 60.0;

/// All but the geometry and the parts of the material that go with it.
pub(super) fn lower(document: &Document, flat: bool, check: &mut Check<'_>) -> Draw {
    let mut draw = Draw::default();
    let blend = blend(&document.render.blend, flat, check);
    draw.material.blend = blend;
    draw.order = match blend {
        Blend::Alpha if flat => Order::OldestFirst,
        Blend::Alpha => Order::BackToFront,
        _ => Order::Unsorted,
    };
    draw.layer = document.render.render_order.map_or(0, |order| layer(&order, check));
    draw.trail = document.trail.as_ref().and_then(|settings| trail(settings, blend, check));
    draw
}

/// The mesh to draw, or `None` for a billboard.
pub(super) fn primitive(render: &Render, flat: bool, check: &mut Check<'_>) -> Option<MeshPrimitive> {
    let Some(mode) = render.mode.as_ref().filter(|mode| mode.value == RenderMode::Mesh) else {
        check.unread(&render.mesh_primitive, MeshPrimitive::Box, "on a billboard");
        check.unread(&render.mesh_lit, false, "on a billboard");
        return None;
    };
    if flat {
        check.no_effect(mode, "in 2D, which has no meshes; drawing a billboard");
        return None;
    }
    Some(render.mesh_primitive.as_deref().cloned().unwrap_or_default())
}

/// Makes `draw` show the effect's mesh with this index.
pub(super) fn set_model(render: &Render, mesh: usize, draw: &mut Draw, check: &mut Check<'_>) {
    let mut model = Model::new(mesh);
    model.tumble = Vec3::new(1.0, 0.73, 0.31);
    draw.geometry = Geometry::Model(model);
    draw.material.lit = is_set(&render.mesh_lit);
    draw.material.writes_depth = draw.material.blend != Blend::Additive;

    let reason = "on a mesh";
    check.unread(&render.texture, String::new(), reason);
    check.unread(&render.aspect, 1.0, reason);
    check.unread(&render.anchor, Anchor::Center, reason);
    check.unread(&render.offset, [0.0; 2], reason);
    check.unread(&render.tiles_x, 1.0, reason);
    check.unread(&render.tiles_y, 1.0, reason);
    check.unread(&render.sprite_mode, SpriteMode::Once, reason);
    check.unread(&render.sprite_cycles, 1.0, reason);
    check.unread(&render.sprite_random_start, false, reason);
    check.unread(&render.soft_particles, false, reason);
}

fn blend(blend: &Field<document::Blend>, flat: bool, check: &mut Check<'_>) -> Blend {
    match blend.value {
        document::Blend::Additive => Blend::Additive,
        document::Blend::Normal | document::Blend::Unknown(_) => Blend::Alpha,
        document::Blend::Multiply if flat => Blend::Multiply,
        document::Blend::Screen if flat => Blend::Screen,
        document::Blend::Multiply | document::Blend::Screen => {
            check.no_effect(blend, "in 3D, where `multiply` and `screen` act as `normal`");
            Blend::Alpha
        }
    }
}

fn layer(order: &Field<f64>, check: &mut Check<'_>) -> i32 {
    check.number(order);
    let whole = libm::round(**order);
    if whole != **order {
        check.report.repaired(order, format_args!("is not a whole number; using {whole}"));
    }
    whole as i32
}

fn trail(settings: &document::Trail, blend: Blend, check: &mut Check<'_>) -> Option<Trail> {
    if settings.enabled.is_none() {
        check.unread(&settings.segments, 8.0, "without `enabled`");
    }
    if !is_set(&settings.enabled) {
        return None;
    }
    let mut points = 8;
    if let Some(segments) = &settings.segments {
        points = check.whole(segments, 2.0);
        check.report.fits(segments, points as usize, MAX_TRAIL_POINTS as usize, "points").then_some(())?;
    }
    let mut trail = Trail::new(points, (points as f32 - 1.0) / TRAIL_POINTS_PER_SECOND);
    trail.blend = if blend == Blend::Additive { Blend::Additive } else { Blend::Alpha };
    Some(trail)
}
