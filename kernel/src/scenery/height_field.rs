//! Terrain as a grid of heights.

use alloc::sync::Arc;
use core::fmt;

use glam::{Affine3A, Vec3};

use super::Touch;
use crate::base::{MAX_HEIGHT_FIELD_SIDE, MAX_MAGNITUDE, Pose, WorldError, clamped, length, snap, unit_axis};
use crate::effect::Obstruction;

/// How far under the surface rounding can leave a point that lies on it, for each unit from the origin.
const SLACK: f32 = 1e-5;

/// A grid of heights, solid underneath. Cloning is cheap.
///
/// In its own frame, the sample in column c of row r is at (c, height, r). Each cell is two triangles,
/// which meet along the diagonal from (c + 1, r) to (c, r + 1). There is nothing beyond its edges.
#[derive(Clone)]
pub struct HeightField {
    pub(crate) heights: Arc<[f32]>,
    pub(crate) columns: u32,
    pub(crate) pose: Pose,
    pub(crate) layers: u32,
    /// The gradient in the world of each of the field's own coordinates.
    gradients: [Vec3; 3],
    /// The change in the field's own Y for each unit of the world.
    rise: f32,
    /// The last column, the greatest height and the last row.
    limits: Vec3,
}

impl HeightField {
    /// A field on every layer. `heights` go row by row, and `transform` takes its frame into the world: a
    /// scale gives the cells their size, and a rotation suits a world in which Y is not up.
    ///
    /// # Errors
    /// If the heights are not whole rows of a grid from 2 to [`MAX_HEIGHT_FIELD_SIDE`] each way, a
    /// number is out of range, or the transform is flat.
    pub fn new(
        heights: impl Into<Arc<[f32]>>,
        columns: u32,
        transform: Affine3A,
    ) -> Result<Self, WorldError> {
        Self::at(heights.into(), columns, Pose::new(transform)?)
    }

    pub(crate) fn at(heights: Arc<[f32]>, columns: u32, pose: Pose) -> Result<Self, WorldError> {
        let (rows, sides) = (heights.len() / columns.max(1) as usize, 2..=MAX_HEIGHT_FIELD_SIDE as usize);
        let is_whole = heights.len() == rows * columns as usize;
        if !(is_whole && sides.contains(&rows) && sides.contains(&(columns as usize))) {
            return Err(WorldError::OutOfRange("size of the height field"));
        }
        if !heights.iter().all(|height| height.abs() <= MAX_MAGNITUDE) {
            return Err(WorldError::OutOfRange("height"));
        }
        let [x, y, z] = Vec3::AXES.map(|axis| pose.local_vector(axis).map(snap));
        let gradients = [0, 1, 2].map(|axis| Vec3::new(x[axis], y[axis], z[axis]));
        if gradients.contains(&Vec3::ZERO) {
            return Err(WorldError::OutOfRange("transform"));
        }
        let top = heights.iter().fold(-MAX_MAGNITUDE, |top, &height| top.max(snap(height)));
        let (rise, limits) = (length(gradients[1]), Vec3::new((columns - 1) as f32, top, (rows - 1) as f32));
        Ok(Self { heights, columns, pose, layers: u32::MAX, gradients, rise, limits })
    }

    /// This field, stopping only the [surfaces on solids](Obstruction::Solids) that share one of these
    /// layers. Surfaces on the ground meet it whatever its layers.
    #[must_use]
    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    pub(crate) fn stops(&self, obstruction: Obstruction) -> bool {
        !matches!(obstruction, Obstruction::Solids(layers) if layers & self.layers == 0)
    }

    /// Follows the lowest point of a ball from triangle to triangle. One that starts and ends
    /// underground touches the surface above its end.
    pub(crate) fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Touch> {
        let lowest = Vec3::Y * (radius * self.rise);
        let own = |point: Vec3| Vec3::from(self.gradients.map(|axis| axis.dot(point - self.pose.origin)));
        let (start, end) = (clamped(own(from) - lowest), clamped(own(to) - lowest));
        if start.y.min(end.y) >= self.limits.y {
            return None;
        }
        let [enters, leaves] = self.clip(start, end)?;
        let [start, end] = [enters, leaves].map(|share| {
            let point = (start + (end - start) * share).map(snap);
            Vec3::new(point.x.clamp(0.0, self.limits.x), point.y, point.z.clamp(0.0, self.limits.z))
        });
        let along = |share: f32| start + (end - start) * share;
        let slack = SLACK * (from.abs().max_element() + 1.0) * self.rise;
        let mut edges =
            [(start.x, end.x), (start.z, end.z), (start.x + start.z, end.x + end.z)].map(Edges::new);
        let mut behind = 0.0;
        loop {
            let nearest =
                (0..3).fold(0, |best, kind| if edges[kind].next < edges[best].next { kind } else { best });
            let ahead = edges[nearest].next.clamp(behind, 1.0);
            let face = self.face_at(along((behind + ahead) * 0.5));
            let (before, after) = (face.clearance(along(behind)), face.clearance(along(ahead)));
            if after < before.min(0.0) && before > -slack {
                let share = behind + (ahead - behind) * (before.max(0.0) / (before.max(0.0) - after));
                return Some(self.touch(&face, along(share), lowest, enters + (leaves - enters) * share));
            } else if ahead >= 1.0 {
                return (after < 0.0 && leaves >= 1.0).then(|| self.touch(&face, end, lowest, 0.0));
            }
            edges[nearest].pass();
            behind = ahead;
        }
    }

    /// The fractions of the path between which it is over the grid.
    fn clip(&self, start: Vec3, end: Vec3) -> Option<[f32; 2]> {
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for axis in [0, 2] {
            let (from, to, last) = (start[axis], end[axis], self.limits[axis]);
            if from.max(to) < 0.0 || from.min(to) > last {
                return None;
            }
            let share = |point: f32| snap((point.clamp(0.0, last) - from) / (to - from));
            if from != to {
                (enters, leaves) = (enters.max(share(from)), leaves.min(share(to)));
            }
        }
        (enters <= leaves).then_some([enters + 0.0, leaves + 0.0])
    }

    fn face_at(&self, point: Vec3) -> Face {
        let [column, row] = [0, 2].map(|axis| (point[axis] as usize).min(self.limits[axis] as usize - 1));
        let height = |right, down| snap(self.heights[(row + down) * self.columns as usize + column + right]);
        let (x, z) = (column as f32, row as f32);
        if (point.x - x) + (point.z - z) <= 1.0 {
            let corner = Vec3::new(x, height(0, 0), z);
            Face { corner, slopes: [height(1, 0) - corner.y, height(0, 1) - corner.y] }
        } else {
            let corner = Vec3::new(x + 1.0, height(1, 1), z + 1.0);
            Face { corner, slopes: [corner.y - height(0, 1), corner.y - height(1, 0)] }
        }
    }

    fn touch(&self, face: &Face, point: Vec3, lowest: Vec3, fraction: f32) -> Touch {
        let ([x, y, z], on_face) = (self.gradients, point - Vec3::Y * face.clearance(point));
        let normal = unit_axis(y - x * face.slopes[0] - z * face.slopes[1]);
        Touch { fraction: snap(fraction), point: self.pose.world_point((on_face + lowest).map(snap)), normal }
    }
}

/// The plane of one triangle.
struct Face {
    corner: Vec3,
    /// The rise for each cell along X and Z.
    slopes: [f32; 2],
}

impl Face {
    fn clearance(&self, point: Vec3) -> f32 {
        let offset = (point - self.corner).map(snap);
        offset.y - offset.x * self.slopes[0] - offset.z * self.slopes[1]
    }
}

/// The whole numbers that one coordinate passes, each of which is a line of edges.
struct Edges {
    from: f32,
    way: f32,
    line: f32,
    /// The fraction of the path at which the coordinate reaches `line`.
    next: f32,
}

impl Edges {
    fn new((from, to): (f32, f32)) -> Self {
        let line = if to > from { libm::floorf(from) } else { libm::ceilf(from) };
        let mut edges = Self { from, way: to - from, line, next: f32::INFINITY };
        if from != to {
            edges.pass();
        }
        edges
    }

    fn pass(&mut self) {
        self.line += self.way.signum();
        self.next = (self.line - self.from) / self.way;
    }
}

impl fmt::Debug for HeightField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeightField({} × {})", self.columns, self.heights.len() / self.columns as usize)
    }
}
