//! An emitter's fixed fields, and those that it should not have.

use std::sync::LazyLock;

use emberlane_common::{Code, Quoted, Report};

use super::{controllers::split_key_suffix, node::warn_of_swallowed, values::Reader};
use crate::document::{Controller, Emitter, Field, Owner, PointToPoint, Property, Spawn};

/// What editors write for their own use.
const LEFTOVERS: [&str; 13] = [
    "wirecolor",
    "iconsize",
    "update_sel",
    "render_sel",
    "blend_sel",
    "spawntype_sel",
    "chunky",
    "lockaxes",
    "gizmo",
    "center",
    "dummy",
    "cone_angle_manipulator",
    "detonate",
];

/// The keywords that a misspelt one is compared with.
static ALL_FIELDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let controllers =
        Controller::ALL.iter().filter(|known| matches!(known.owner(), Owner::Any | Owner::Emitter));
    controllers.map(|known| known.name()).chain(FIXED_FIELDS.iter().copied()).collect()
});

/// Declares each fixed field's keywords beside the code that reads it.
macro_rules! fixed_fields {
    ($emitter:ident, $p2p_type:ident, $reader:ident; $($($name:literal)|+ => $read:expr,)*) => {
        const FIXED_FIELDS: &[&str] = &[$($($name),+),*];

        /// Reads a fixed field, if `keyword` names one. `p2p_type` is kept apart, since it overrides
        /// even a later `p2p_sel`.
        pub(super) fn read_field(
            keyword: &str,
            $emitter: &mut Emitter,
            $p2p_type: &mut Option<Field<PointToPoint>>,
            $reader: &mut Reader<'_>,
        ) -> bool {
            match keyword {
                $($($name)|+ => $read,)*
                _ => return false,
            }
            true
        }
    };
}

fixed_fields! {
    emitter, p2p_type, reader;
    "update" => emitter.update = reader.mode("update"),
    "spawntype" => emitter.spawn = reader.integer().map_value(Spawn::of_type),
    "render" => emitter.render = reader.mode("render"),
    "blend" => emitter.blend = reader.mode("blend"),
    "texture" => emitter.texture = reader.file_name(),
    "chunkname" | "chunk" => emitter.chunk = reader.file_name(),
    "xgrid" => emitter.x_grid = reader.integer(),
    "ygrid" => emitter.y_grid = reader.integer(),
    "renderorder" => emitter.render_order = reader.integer(),
    "deadspace" => emitter.dead_space = reader.float(),
    "opacity" => emitter.opacity = reader.float(),
    "blastradius" => emitter.blast_radius = reader.float(),
    "blastlength" => emitter.blast_length = reader.float(),
    "p2p" => emitter.p2p = reader.flag(),
    "p2p_sel" => emitter.p2p_kind = p2p_selection(reader),
    "p2p_type" => *p2p_type = Some(reader.mode("p2p_type")),
    "affectedbywind" => emitter.affected_by_wind = reader.flag(),
    "m_istinted" | "m_istnited" => emitter.tinted = reader.flag(),
    "bounce" => emitter.bounce = reader.flag(),
    "splat" => emitter.splat = reader.flag(),
    "random" => emitter.random_frame = reader.flag(),
    "inherit" => emitter.inherit = reader.flag(),
    "inheritvel" => emitter.inherit_velocity = reader.flag(),
    "inherit_local" => emitter.inherit_local = reader.flag(),
    "inherit_part" => emitter.inherit_part = reader.flag(),
    "twosidedtex" | "twosidedtext" => emitter.two_sided = reader.flag(),
    "loop" => emitter.looping = reader.flag(),
}

fn p2p_selection(reader: &mut Reader<'_>) -> Field<PointToPoint> {
    let selection = reader.integer();
    if !matches!(*selection, 0..=2) {
        let message = format_args!("`p2p_sel` is 0, 1 or 2, not {}; using gravity", *selection);
        reader.checks.report.warn(Code::UNKNOWN_VALUE, selection.span, message);
    }
    selection.map_value(|number| if number == 1 { PointToPoint::Bezier } else { PointToPoint::Gravity })
}

/// Warns that a field of an emitter is ignored, unless nothing is lost.
pub(super) fn warn_of_unused(property: &Property, report: &mut Report<'_>) {
    let (field, keys) = split_key_suffix(&property.name);
    if LEFTOVERS.contains(&field) {
        warn_of_swallowed(property, &ALL_FIELDS, report);
        return;
    }
    let span = property.name.span;
    if !FIXED_FIELDS.contains(&field) {
        let message = format_args!("an emitter has no field {}", Quoted(field));
        report.warn(Code::UNKNOWN_KEY, span, message).suggest(field, &ALL_FIELDS);
    } else if keys.is_none() || !property.rows.is_empty() {
        report.warn(Code::NO_EFFECT, span, format_args!("`{field}` cannot be animated; ignoring its keys"));
    }
}
