//! What the shaders read besides the columns. `shaders/records.wgsl` has the same structs.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use emberlane::Effect;
use emberlane::draw::{Columns, Item};
use emberlane::effect::{Cell, ColorSpace, Draw, Facing, Geometry, Handedness, Sprite};
use emberlane::glam::Vec3;

use crate::{OVERDRAW_STEP, Viewpoint};

/// In place of a column that is not there, or of a particle.
pub(crate) const NONE: u32 = u32::MAX;

/// The most runs that [`particle_number`] can tell apart, and from [`NONE`].
pub(crate) const MAX_RUNS: usize = NONE as usize / Columns::MAX_LEN;

/// How a view's order names a particle.
pub(crate) fn particle_number(run: u32, lane: u32) -> u32 {
    run * Columns::MAX_LEN as u32 + lane
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewRecord {
    view_projection: [f32; 16],
    depth_terms: [f32; 4],
    position: [f32; 3],
    pixel_size: f32,
    right: [f32; 3],
    is_orthographic: u32,
    up: [f32; 3],
    handedness: f32,
    forward: [f32; 3],
    thinnest: f32,
    toward_light: [f32; 3],
    depth_span: f32,
    light: [f32; 3],
    far_depth: f32,
    ambient: [f32; 3],
    has_scene_depth: u32,
    overdraw_step: [f32; 4],
}

impl ViewRecord {
    pub fn new(viewpoint: &Viewpoint<'_>) -> Self {
        let Viewpoint { camera, light, .. } = viewpoint;
        Self {
            view_projection: viewpoint.view_projection.to_cols_array(),
            depth_terms: viewpoint.depth_terms().into(),
            position: camera.position.into(),
            pixel_size: camera.pixel_size,
            right: camera.right.into(),
            is_orthographic: camera.orthographic.into(),
            up: camera.up.into(),
            handedness: camera.up.cross(camera.right).dot(camera.forward).signum(),
            forward: camera.forward.into(),
            thinnest: viewpoint.thinnest,
            toward_light: light.toward.into(),
            depth_span: viewpoint.depth_span,
            light: light.color.into(),
            far_depth: viewpoint.near_and_far()[1],
            ambient: light.ambient.into(),
            has_scene_depth: viewpoint.scene_depth.is_some().into(),
            overdraw_step: OVERDRAW_STEP.extend(0.0).into(),
        }
    }
}

/// What all instances of a pool have in common.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PoolRecord {
    up: [f32; 3],
    facing: u32,
    level: [f32; 3],
    dead_cosine: f32,
    shift: [f32; 3],
    near_distance: f32,
    tumble: [f32; 3],
    diameter: f32,
    extent: [f32; 2],
    pivot: [f32; 2],
    scroll: [f32; 2],
    grid: [u32; 2],
    first_cell: u32,
    cell_count: u32,
    trail_points: u32,
    trail_width: f32,
    alpha_cutoff: f32,
    soft_depth: f32,
    brightest: f32,
    is_lit: u32,
}

impl PoolRecord {
    /// `diameters` has that of each of the effect's meshes. The pool's cells are added to `cells`.
    pub fn new(effect: &Effect, draw: &Draw, diameters: &[f32], cells: &mut Vec<CellRecord>) -> Self {
        let sprite = if let Geometry::Sprite(sprite) = draw.geometry { sprite } else { Sprite::default() };
        let model = if let Geometry::Model(model) = draw.geometry { Some(model) } else { None };
        let up = effect.axes.up.normalize_or(Vec3::Y);
        let first_cell = cells.len() as u32;
        cells.extend(
            draw.cells
                .iter()
                .map(|&Cell { origin, size, extent, .. }| [origin, size, extent].map(Into::into)),
        );
        Self {
            up: match sprite.facing {
                Facing::PlaneXy | Facing::NodePlane(_) => effect.authored_axes().up.into(),
                Facing::Level if effect.axes.handedness == Handedness::Left => (-up).into(),
                _ => up.into(),
            },
            facing: match sprite.facing {
                Facing::PlaneXy => 1,
                Facing::NodePlane(_) => 2,
                Facing::Level => 3,
                Facing::Upright => 4,
                Facing::AlongLaunch { .. } => 5,
                Facing::Streak => 6,
                Facing::Chain { ends: Some(_), .. } => 7,
                _ => 0,
            },
            level: Vec3::X.reject_from_normalized(up).normalize_or(Vec3::Y).into(),
            dead_cosine: match sprite.facing {
                Facing::AlongLaunch { dead_angle, .. } if dead_angle > 0.0 => dead_angle.min(PI).cos(),
                _ => f32::MAX,
            },
            shift: sprite.shift.into(),
            near_distance: draw.near_distance * effect.authored_scale(),
            tumble: model.map_or(Vec3::ZERO, |model| model.tumble).into(),
            diameter: model.map_or(0.0, |model| diameters[model.mesh]),
            extent: sprite.extent.into(),
            pivot: sprite.pivot.into(),
            scroll: sprite.scroll.into(),
            grid: [sprite.columns, sprite.rows],
            first_cell,
            cell_count: draw.cells.len() as u32,
            trail_points: draw.trail.map_or(0, |trail| trail.points),
            trail_width: draw.trail.map_or(0.0, |trail| trail.pixel_width),
            alpha_cutoff: draw.material.alpha_cutoff,
            soft_depth: draw.material.soft_depth,
            brightest: if effect.color_space == ColorSpace::Srgb { 1.0 } else { f32::MAX },
            is_lit: draw.material.lit.into(),
        }
    }
}

/// Origin, size and extent.
pub(crate) type CellRecord = [[f32; 2]; 3];

/// One run of one item.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RunRecord {
    x_axis: [f32; 3],
    mean_scale: f32,
    y_axis: [f32; 3],
    lead: f32,
    z_axis: [f32; 3],
    trail_phase: f32,
    origin: [f32; 3],
    pool: u32,
    first_node: [f32; 3],
    len: u32,
    second_node: [f32; 3],
    columns: Addresses,
}

impl RunRecord {
    /// `pool` is the index of the item's [`PoolRecord`].
    pub fn new(item: &Item<'_>, pool: u32, len: usize, columns: Addresses) -> Self {
        let [x_axis, y_axis, z_axis, origin] = item.transform().to_cols_array_2d();
        let [first_node, second_node] =
            item.node_plane().or(item.chain_ends()).unwrap_or_default().map(Into::into);
        let (mean_scale, lead, trail_phase) = (item.mean_scale(), item.lead(), item.trail_phase());
        let len = len as u32;
        Self {
            x_axis,
            mean_scale,
            y_axis,
            lead,
            z_axis,
            trail_phase,
            origin,
            pool,
            first_node,
            len,
            second_node,
            columns,
        }
    }
}

/// The word at which each of a run's columns starts, or [`NONE`]. The Y and Z of a vector follow its X.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Addresses {
    pub position: u32,
    pub velocity: u32,
    pub size: u32,
    pub height: u32,
    pub angle: u32,
    pub packed_color: u32,
    pub float_color: u32,
    pub frame: u32,
    pub age: u32,
    pub id: u32,
    /// Only sprites have the first of each of these, and only models the second.
    pub axis_or_rotation: u32,
    pub tail_or_depth: u32,
    pub trail: u32,
}
