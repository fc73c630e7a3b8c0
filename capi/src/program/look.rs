//! How a pool is drawn, as one flat struct.

use emberlane::effect::{Blend, Draw, Facing, Geometry, Model, Order, Sprite};

use super::EmberProgram;
use super::names::nth;
use crate::boundary::{EmberStatus, Sized, guard};
use crate::index_or_none;
use crate::math::{EmberVec2, EmberVec3};

/// What stands at each particle.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberGeometry {
    Hidden = 0,
    Sprite = 1,
    Model = 2,
    /// Textured strips, which `ember_view_write` or `ember_view_ribbons` makes.
    Ribbon = 3,
    /// A point light, which `ember_view_lights` gives.
    Light = 4,
}

/// How a colour c with straight alpha a changes the target's colour d.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberBlend {
    /// c a + d (1 - a)
    Alpha = 0,
    /// c a + d
    Additive = 1,
    /// d (c a + 1 - a)
    Multiply = 2,
    /// c a + d (1 - c a)
    Screen = 3,
    /// d - c a, and at least 0
    Subtract = 4,
    /// c
    Opaque = 5,
    /// c a
    Replace = 6,
    /// c p + d (1 - a), where p is the particle's alpha. The texture's colours are already multiplied by its own.
    Premultiplied = 7,
}

/// The plane that a sprite lies in. `ember_view_quads` works each of them out.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberFacing {
    /// Parallel to the screen.
    Camera = 0,
    /// The XY plane of the pool's space.
    PlaneXy = 1,
    /// That of the item's `node_plane`.
    NodePlane = 2,
    /// Level in the world.
    Level = 3,
    /// Upright in the world, with its width along the camera's right.
    Upright = 4,
    /// Its height lies along the `axis` column, about which it turns to face the camera.
    AlongLaunch = 5,
    /// From the particle to the `tail` column, facing the camera.
    Streak = 6,
    /// One ribbon through all the particles.
    Chain = 7,
    /// At an angle of 0 its top points along the `direction` column, about which it turns to face the camera.
    Velocity = 8,
}

/// How to draw a pool. Depth is always tested. `ember_program_material` has the rest of its shading.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberPool {
    /// The room for particles that an instance starts with.
    pub capacity: u32,
    pub geometry: EmberGeometry,
    /// The texture that multiplies colour and alpha, or `EMBER_NONE`.
    pub texture: u32,
    pub blend: EmberBlend,
    /// A fragment whose alpha, texture included, is below this is discarded.
    pub alpha_cutoff: f32,
    /// If positive, alpha is multiplied by smoothstep(0, this, scene depth - fragment depth), with linear depth
    /// as a fraction of the way from the near plane to the far one.
    pub soft_depth: f32,
    /// Whether a sprite's back is left out.
    pub one_sided: bool,
    pub writes_depth: bool,
    /// Whether the scene's lights shade it, as a rough non-metal.
    pub lit: bool,
    /// Whether its particles have to be drawn in the order of `ember_view_order`.
    pub sorted: bool,
    /// Sprite: its plane.
    pub facing: EmberFacing,
    /// Sprite along its launch: it is hidden while that is within so many radians of the line of sight.
    pub dead_angle: f32,
    /// Sprite: it is hidden nearer the camera than this, in authored units.
    pub near_distance: f32,
    /// Sprite: its width and height at a size of 1.
    pub extent: EmberVec2,
    /// Sprite: the point that sits on the particle, in widths right of and heights above its middle.
    pub pivot: EmberVec2,
    /// Sprite: it is moved by this times its size, in the pool's space.
    pub shift: EmberVec3,
    /// Sprite: cells across the texture. Frames count row by row from the top left.
    pub columns: u32,
    /// Sprite: cells down the texture.
    pub rows: u32,
    /// Sprite: if there are any, frames are those of `ember_program_cell`, and not of the grid.
    pub cell_count: u32,
    /// Sprite: cells that the image slides by for each second of age. Only the fraction counts.
    pub scroll: EmberVec2,
    /// Model: its mesh, or else `EMBER_NONE`.
    pub mesh: u32,
    /// Model: an angle t turns it by Rx(tumble.x t) Ry(tumble.y t) Rz(tumble.z t), after its `rotation` column has.
    pub tumble: EmberVec3,
    /// Model: in place of that, it turns about an axis of its own, which `ember_view_models` knows.
    pub random_axis: bool,
    /// Points in the untextured trail behind each particle, or 0.
    pub trail_points: u32,
    /// The trail's width in pixels.
    pub trail_pixel_width: f32,
    pub trail_blend: EmberBlend,
}

impl From<Blend> for EmberBlend {
    fn from(blend: Blend) -> Self {
        match blend {
            Blend::Additive => Self::Additive,
            Blend::Multiply => Self::Multiply,
            Blend::Screen => Self::Screen,
            Blend::Subtract => Self::Subtract,
            Blend::Opaque => Self::Opaque,
            Blend::Replace => Self::Replace,
            Blend::Premultiplied => Self::Premultiplied,
            _ => Self::Alpha,
        }
    }
}

impl EmberPool {
    fn new(draw: &Draw, capacity: u32) -> Self {
        let (geometry, sprite, model) = match draw.geometry {
            Geometry::Sprite(sprite) => (EmberGeometry::Sprite, sprite, None),
            Geometry::Model(model) => (EmberGeometry::Model, Sprite::default(), Some(model)),
            Geometry::Ribbon(_) => (EmberGeometry::Ribbon, Sprite::default(), None),
            Geometry::Light => (EmberGeometry::Light, Sprite::default(), None),
            _ => (EmberGeometry::Hidden, Sprite::default(), None),
        };
        let (facing, dead_angle) = match sprite.facing {
            Facing::PlaneXy => (EmberFacing::PlaneXy, 0.0),
            Facing::NodePlane(_) => (EmberFacing::NodePlane, 0.0),
            Facing::Level => (EmberFacing::Level, 0.0),
            Facing::Upright => (EmberFacing::Upright, 0.0),
            Facing::AlongLaunch { dead_angle, .. } => (EmberFacing::AlongLaunch, dead_angle),
            Facing::Streak => (EmberFacing::Streak, 0.0),
            Facing::Chain { .. } => (EmberFacing::Chain, 0.0),
            Facing::Velocity => (EmberFacing::Velocity, 0.0),
            _ => (EmberFacing::Camera, 0.0),
        };
        let (material, Model { tumble, random_axis, .. }) = (&draw.material, model.unwrap_or(Model::new(0)));
        Self {
            capacity,
            geometry,
            texture: index_or_none(material.texture),
            blend: material.blend.into(),
            alpha_cutoff: material.alpha_cutoff,
            soft_depth: material.soft_depth,
            one_sided: material.one_sided && !matches!(geometry, EmberGeometry::Ribbon),
            writes_depth: material.writes_depth,
            lit: material.lit,
            sorted: draw.order != Order::Unsorted,
            facing,
            dead_angle,
            near_distance: draw.near_distance,
            extent: sprite.extent.into(),
            pivot: sprite.pivot.into(),
            shift: sprite.shift.into(),
            columns: sprite.columns,
            rows: sprite.rows,
            cell_count: draw.cells.len() as u32,
            scroll: sprite.scroll.into(),
            mesh: index_or_none(model.map(|model| model.mesh)),
            tumble: tumble.into(),
            random_axis,
            trail_points: draw.trail.map_or(0, |trail| trail.points),
            trail_pixel_width: draw.trail.map_or(0.0, |trail| trail.pixel_width),
            trail_blend: draw.trail.map_or(Blend::Alpha, |trail| trail.blend).into(),
        }
    }
}

/// Describes the pool at an index of `EMBER_LIST_POOLS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_pool(
    program: EmberProgram,
    index: u32,
    out: *mut EmberPool,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let (out, program) = (unsafe { Sized::new(out, size) }?, program.get()?);
        let draw = &nth(&program.effect().pools, index, "pool")?.draw;
        out.write(EmberPool::new(draw, program.capacities().nth(index as usize).unwrap_or(0)))
    })
}

/// One frame of a sprite whose frames are not a grid.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberCell {
    /// Its top left in the texture, which runs from (0, 0) at the top left to (1, 1).
    pub origin: EmberVec2,
    /// Its width and height there.
    pub span: EmberVec2,
    /// Multiplies the width and height of the quad, but does not move its middle.
    pub extent: EmberVec2,
}

/// Describes one of a pool's `cell_count` frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_cell(
    program: EmberProgram,
    pool: u32,
    frame: u32,
    out: *mut EmberCell,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let (out, program) = (unsafe { Sized::new(out, size) }?, program.get()?);
        let cell = nth(&nth(&program.effect().pools, pool, "pool")?.draw.cells, frame, "cell")?;
        out.write(EmberCell {
            origin: cell.origin.into(),
            span: cell.size.into(),
            extent: cell.extent.into(),
        })
    })
}
