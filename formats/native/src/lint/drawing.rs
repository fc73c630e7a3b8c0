//! Settings of a pool's look and drawing that do nothing.

use emberlane::effect::{
    Blend, ColorSpace, Erosion, Facing, Geometry, Model, Pool, Ribbon, RibbonPath, Sprite,
};
use emberlane::glam::Vec3;
use emberlane_common::Code;

use super::{Row, changed, plain_numbers};

/// `is_moved_from` is whether a link moves its particles, with their turn, to another pool.
pub(super) fn check(pool: &Pool, is_moved_from: bool, row: &mut Row<'_, '_>) {
    let (plain, look, material) = (Pool::default(), &pool.look, &pool.draw.material);
    if let Some((reason, help)) = why_angle_is_unused(pool) {
        let turns = changed!(pool, plain; look.angle, look.spin);
        row.ignores(turns.filter(|&key| !(is_moved_from && key == "look.spin")), reason, help);
    }
    row.share("draw.material.alpha_cutoff", material.alpha_cutoff);
    // An alpha of a little over 1 holds a fade back.
    if let Some(alpha) = plain_numbers(&look.alpha).into_iter().find(|&alpha| alpha >= 20.0) {
        row.share("look.alpha", alpha);
    }
    if !matches!(pool.draw.geometry, Geometry::Sprite(Sprite { facing: Facing::Streak, .. })) {
        row.ignores(
            changed!(pool, plain; look.lag),
            "on anything but a streak",
            "give a sprite `facing = \"streak\"`",
        );
    }
    if material.blend == Blend::Opaque {
        row.ignores(
            changed!(pool, plain; draw.material.soft_depth, draw.material.near_fade, draw.material.rim),
            "on what is opaque",
            "choose another `blend`",
        );
        if material.alpha_cutoff <= 0.0 && pool.draw.trail.is_none() {
            let help = "choose another `blend`, set an `alpha_cutoff`";
            row.ignores(changed!(pool, plain; look.alpha), "on what is opaque", help);
        }
    }
    if pool.draw.trail.is_some_and(|trail| trail.pixel_width == 0.0) {
        row.needs(["draw.trail"], "pixel_width");
    }
    match &pool.draw.geometry {
        Geometry::Sprite(sprite) => of_sprite(sprite, pool, row),
        Geometry::Model(model) => of_model(model, pool, row),
        Geometry::Ribbon(ribbon) => of_ribbon(ribbon, pool, row),
        Geometry::Light => {
            if row.effect.color_space == ColorSpace::Srgb
                && plain_numbers(&look.color).iter().any(|&it| it > 1.0)
            {
                let message = "in an sRGB effect a light's red, green and blue each stop at 1";
                row.warn(
                    Code::NO_EFFECT,
                    "look.color",
                    message,
                    "scale the colour down, and raise `look.size`",
                );
            }
            let shapes = changed!(pool, plain; draw.material, look.rotation, look.normal, look.flipbook);
            return row.ignores(shapes, "on a light", "add a pool of sprites");
        }
        _ => {}
    }
    of_material(pool, row);
}

/// Why the angle of a pool's particles does not show, and what to do about it.
fn why_angle_is_unused(pool: &Pool) -> Option<(&'static str, &'static str)> {
    match pool.draw.geometry {
        Geometry::Sprite(Sprite {
            facing: Facing::AlongLaunch { .. } | Facing::Streak | Facing::Chain { .. },
            ..
        }) => Some(("with a `facing` that has no angle", "choose one such as `camera`")),
        Geometry::Ribbon(_) | Geometry::Light => Some(("on a ribbon or a light", "draw a `sprite`")),
        Geometry::Model(model) if model.tumble == Vec3::ZERO && !model.random_axis => {
            Some(("on a model whose `tumble` is 0", "give that an axis"))
        }
        _ => None,
    }
}

fn of_sprite(sprite: &Sprite, pool: &Pool, row: &mut Row<'_, '_>) {
    let (plain, plain_sprite, draw) = (Pool::default(), Sprite::default(), &pool.draw);
    let inside = |key| format!("draw.geometry.sprite.{key}");
    if !sprite.facing.is_plane() {
        let turns = changed!(pool, plain; look.rotation, look.normal);
        row.ignores(turns, "with a `facing` that has no plane", "choose one such as `camera`");
    } else if pool.look.normal.is_some() {
        row.ignores(
            changed!(sprite, plain_sprite; facing).map(inside),
            "beside `look.normal`",
            "remove `look.normal`",
        );
    }
    if pool.look.flipbook.is_none() {
        row.needs(changed!(pool, plain; draw.material.blends_frames), "look.flipbook");
    }
    if matches!(sprite.facing, Facing::Streak | Facing::Chain { .. }) {
        let offsets = changed!(sprite, plain_sprite; pivot, shift).map(inside);
        row.ignores(offsets, "on a streak or a chain", "choose another `facing`");
    }
    if matches!(sprite.facing, Facing::Chain { .. }) {
        row.ignores(
            changed!(pool, plain; draw.near_distance, draw.material.blends_frames),
            "on a chain",
            "choose another `facing`",
        );
    }
    if !draw.cells.is_empty() {
        let grid = changed!(sprite, plain_sprite; columns, rows).map(inside);
        row.ignores(grid, "beside `draw.cells`", "remove `draw.cells`");
    }
    if draw.material.texture.or(draw.material.normal_map).is_none() {
        row.needs(changed!(sprite, plain_sprite; columns, rows, scroll).map(inside), "draw.material.texture");
    }
    let Some(flipbook) = &pool.look.flipbook else { return };
    let cells =
        if draw.cells.is_empty() { (sprite.columns * sprite.rows) as usize } else { draw.cells.len() };
    if cells == 1 {
        let help = "set `draw.geometry.sprite.columns` and `rows`";
        row.ignores(["look.flipbook"], "on a sprite with one cell", help);
    } else if flipbook.last.as_constant().is_some_and(|last| last >= cells as f32) {
        let message = format_args!("the sprite has {cells} cells, so its last frame is {}", cells - 1);
        row.warn(Code::NO_EFFECT, "look.flipbook.last", message, "lower `last`; frames count from 0");
    } else if flipbook
        .first
        .as_constant()
        .zip(flipbook.last.as_constant())
        .is_some_and(|(first, last)| last < first)
    {
        let help = "to play backward, give `rate.played` a falling curve";
        row.warn(
            Code::NO_EFFECT,
            "look.flipbook.last",
            "`last` is before `first`, so only that is shown",
            help,
        );
    }
}

fn of_model(model: &Model, pool: &Pool, row: &mut Row<'_, '_>) {
    let plain = Pool::default();
    let one_sided = changed!(pool, plain; draw.material.one_sided);
    row.ignores(one_sided, "on a model", "see `draw.geometry.model.two_sided`");
    let flat = changed!(pool, plain; look.flipbook, draw.cells, draw.near_distance, draw.material.blends_frames, draw.material.roundness);
    row.ignores(flat, "on a model", "draw a `sprite`");
    if model.random_axis && model.tumble != Model::new(0).tumble {
        row.ignores(["draw.geometry.model.tumble"], "beside `random_axis`", "remove `random_axis`");
    }
    let mesh = &row.effect.meshes[model.mesh];
    if mesh.uvs.is_empty() && mesh.file.is_empty() {
        row.ignores(
            changed!(pool, plain; draw.material.texture, draw.material.detail, draw.material.normal_map),
            "on a mesh with no `uvs`",
            "give it some",
        );
    }
}

fn of_ribbon(ribbon: &Ribbon, pool: &Pool, row: &mut Row<'_, '_>) {
    let plain = Pool::default();
    let frames = changed!(pool, plain; look.flipbook, draw.cells, draw.material.blends_frames);
    let others =
        changed!(pool, plain; look.rotation, look.flip_x, draw.near_distance, draw.material.one_sided);
    row.ignores(frames.chain(others), "on a ribbon", "draw a `sprite`");
    if let RibbonPath::Between(_) = ribbon.path {
        row.ignores(changed!(pool, plain; look.normal), "on a ribbon between nodes", "choose another `path`");
    }
    if ribbon.tile.is_some() && pool.draw.material.textures() == [None; 3] {
        row.needs(["draw.geometry.ribbon.tile"], "draw.material.texture");
    }
}

fn of_material(pool: &Pool, row: &mut Row<'_, '_>) {
    let (plain, material) = (Pool::default(), &pool.draw.material);
    if !material.lit {
        row.needs(changed!(pool, plain; draw.material.translucency), "lit");
        if material.rim == 0.0 && material.refraction.is_none() {
            let normals = changed!(pool, plain; draw.material.normal_map, draw.material.roundness);
            row.ignores(normals, "without `lit`, `rim` or `refraction`", "set one of them");
        }
    }
    if !matches!(material.blend, Blend::Alpha | Blend::Premultiplied) {
        let additive = changed!(pool, plain; draw.material.additive);
        row.ignores(additive, "with this `blend`", "choose `alpha` or `premultiplied`");
    }
    let is_flat = material.normal_map.is_none() && material.roundness == 0.0;
    if is_flat
        && pool.draw.geometry == plain.draw.geometry
        && changed!(pool, plain; look.normal, look.rotation).count() == 0
    {
        let leans = changed!(pool, plain; draw.material.refraction);
        row.ignores(leans, "on a flat sprite that faces the camera", "set `normal_map` or `roundness`");
        if material.rim > 0.0 {
            let message = "`rim` leaves nothing of a flat sprite that faces the camera";
            row.warn(Code::NO_EFFECT, "draw.material.rim", message, "set `roundness` or `normal_map`");
        }
    }
    if material.detail.as_ref().is_some_and(|detail| detail.mask == 0.0 && detail.distortion == 0.0) {
        row.ignores(["draw.material.detail"], "with no `mask` and no `distortion`", "set one of them");
    }
    let is_unseen = |it: &Erosion| it.edge_width == 0.0 && it.edge_color != Erosion::default().edge_color;
    if material.erosion.as_ref().is_some_and(is_unseen) {
        row.needs(["draw.material.erosion.edge_color"], "edge_width");
    }
}
