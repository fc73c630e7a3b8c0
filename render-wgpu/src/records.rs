//! What the shaders read besides the columns. `shaders/records.wgsl` has the same structs.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use emberlane::Program;
use emberlane::draw::{Columns, Item, Light, Primitive, Shading};
use emberlane::effect::{Axes, Cell, ColorSpace, Facing, Geometry, Handedness, Material, Sprite};
use emberlane::glam::{Vec2, Vec3};

use crate::{OVERDRAW_STEP, Viewpoint};

/// In place of a particle, or of a register that a pool does not have.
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
    overdraw_step: [f32; 3],
    light_count: u32,
}

impl ViewRecord {
    /// So many [`light_record`]s follow it.
    pub fn new(viewpoint: &Viewpoint<'_>, light_count: usize) -> Self {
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
            overdraw_step: OVERDRAW_STEP.into(),
            light_count: light_count as u32,
        }
    }
}

pub(crate) fn light_record(light: &Light) -> [[f32; 4]; 2] {
    [Vec3::from(light.position).extend(light.radius).into(), Vec3::from(light.color).extend(0.0).into()]
}

/// The numbers of a pool's material that no expression gives, and those that widening needs. It is all that
/// the shaders of finished geometry read of a pool.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialRecord {
    roundness: [f32; 2],
    tiling: [f32; 2],
    alpha_cutoff: f32,
    soft_depth: f32,
    brightest: f32,
    near_fade: f32,
    translucency: f32,
    rim: f32,
    diameter: f32,
    trail_width: f32,
}

impl MaterialRecord {
    fn new(program: &Program, pool: usize, diameters: &[f32]) -> Self {
        let (effect, draw) = (program.effect(), &program.effect().pools[pool].draw);
        // A pass has the material in the world's units. A trail's has one of its own, with no numbers.
        let pass =
            program.passes(pool).iter().find(|pass| !matches!(pass.primitive, Primitive::Trails { .. }));
        let Material { alpha_cutoff, soft_depth, near_fade, roundness, translucency, rim, .. } =
            *pass.map_or(&draw.material, |pass| &pass.material);
        Self {
            roundness: match draw.geometry {
                Geometry::Sprite(_) => [roundness; 2],
                Geometry::Ribbon(_) => [0.0, roundness],
                _ => [0.0; 2],
            },
            tiling: draw.material.detail.as_ref().map_or(Vec2::ONE, |detail| detail.tiling).into(),
            alpha_cutoff,
            soft_depth,
            brightest: if effect.color_space == ColorSpace::Srgb { 1.0 } else { f32::MAX },
            near_fade,
            translucency,
            rim,
            diameter: if let Geometry::Model(model) = draw.geometry { diameters[model.mesh] } else { 0.0 },
            trail_width: draw.trail.map_or(0.0, |trail| trail.pixel_width),
        }
    }
}

/// What all instances of a pool have in common.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PoolRecord {
    pub material: MaterialRecord,
    up: [f32; 3],
    facing: u32,
    level: [f32; 3],
    dead_cosine: f32,
    shift: [f32; 3],
    near_distance: f32,
    tumble: [f32; 3],
    trail_points: u32,
    extent: [f32; 2],
    pivot: [f32; 2],
    scroll: [f32; 2],
    grid: [u32; 2],
    authored_right: [f32; 3],
    first_cell: u32,
    authored_up: [f32; 3],
    cell_count: u32,
    authored_back: [f32; 3],
    varying: u32,
    constants: Shading,
}

// A record's material is also bound as a uniform, whose offset has to be a multiple of this.
const _: () = assert!(size_of::<PoolRecord>().is_multiple_of(256));

impl PoolRecord {
    /// `diameters` has that of each of the effect's meshes. The pool's cells are added to `cells`.
    pub fn new(program: &Program, pool: usize, diameters: &[f32], cells: &mut Vec<CellRecord>) -> Self {
        let (effect, draw) = (program.effect(), &program.effect().pools[pool].draw);
        let sprite = if let Geometry::Sprite(sprite) = draw.geometry { sprite } else { Sprite::default() };
        let model = if let Geometry::Model(model) = draw.geometry { Some(model) } else { None };
        let [level, up, _] = right_up_and_back(effect.axes);
        let [authored_right, authored_up, authored_back] =
            right_up_and_back(effect.authored_axes()).map(Into::into);
        let inputs = program.shading(pool).copied().unwrap_or_default();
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
                Facing::Velocity => 8,
                _ => 0,
            },
            level: level.into(),
            dead_cosine: match sprite.facing {
                Facing::AlongLaunch { dead_angle, .. } if dead_angle > 0.0 => dead_angle.min(PI).cos(),
                _ => f32::MAX,
            },
            shift: sprite.shift.into(),
            near_distance: draw.near_distance * effect.authored_scale(),
            tumble: model.map_or(Vec3::ZERO, |model| model.tumble).into(),
            extent: sprite.extent.into(),
            pivot: sprite.pivot.into(),
            scroll: sprite.scroll.into(),
            grid: [sprite.columns, sprite.rows],
            first_cell,
            cell_count: draw.cells.len() as u32,
            trail_points: draw.trail.map_or(0, |trail| trail.points),
            material: MaterialRecord::new(program, pool, diameters),
            authored_right,
            authored_up,
            authored_back,
            varying: inputs.varying.into(),
            constants: inputs.constants,
        }
    }
}

/// Right is as near to +X as it can be, and back is away from the viewer.
fn right_up_and_back(axes: Axes) -> [Vec3; 3] {
    let up = axes.up.normalize_or(Vec3::Y);
    let right = Vec3::X.reject_from_normalized(up).normalize_or(Vec3::Y);
    [right, up, if axes.handedness == Handedness::Right { up.cross(right) } else { right.cross(up) }]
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
    start: u32,
    columns: ColumnIndices,
}

impl RunRecord {
    /// `pool` is the index of the item's [`PoolRecord`]. The columns lie end to end from the word `start`.
    pub fn new(item: &Item<'_>, pool: u32, len: usize, start: u32, columns: ColumnIndices) -> Self {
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
            start,
            columns,
        }
    }
}

/// In place of a column that is not there.
pub(crate) const ABSENT: u8 = u8::MAX;

/// How many of a run's columns come before each, or [`ABSENT`]. The other parts of a value follow its first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ColumnIndices {
    pub position: u8,
    pub velocity: u8,
    pub size: u8,
    pub height: u8,
    pub angle: u8,
    pub packed_color: u8,
    pub float_color: u8,
    pub frame: u8,
    pub age: u8,
    pub id: u8,
    /// No pool has both of either pair.
    pub axis_or_rotation: u8,
    pub tail_or_depth: u8,
    pub direction: u8,
    pub next_frame: u8,
    pub shading: u8,
    pub trail: u8,
}
