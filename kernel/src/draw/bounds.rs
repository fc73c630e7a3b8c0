//! Boxes around what is drawn.

use glam::{Vec3, Vec3A, Vec4};

use super::Item;
use super::item::Runs;

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}

/// The least and the greatest of `values` and 0.
fn span_with_zero(values: &[f32]) -> [f32; 2] {
    let (fours, rest) = values.as_chunks();
    let all =
        fours.iter().map(|&four| Vec4::from_array(four)).chain(rest.iter().map(|&one| Vec4::splat(one)));
    let (least, most) =
        all.fold((Vec4::ZERO, Vec4::ZERO), |(least, most), four| (least.min(four), most.max(four)));
    [least.min_element(), most.max_element()]
}

impl Item<'_> {
    /// A box in world space around every corner of every particle, for any camera, and around the
    /// centre line of every trail. It costs nothing for each particle unless the view is advanced.
    pub fn bounds(&self) -> Bounds {
        let (mut low, mut high, size) = self.header.extent.corners_and_size();
        if self.lead() != 0.0 {
            let unseen = if let Runs::Offloaded(shown) = self.runs { shown.speed } else { 0.0 };
            let mut most = Vec3::splat(unseen * self.lead().abs());
            let mut least = Vec3::ZERO - most;
            for columns in self.runs() {
                let [x, y, z] = columns.velocity().map(span_with_zero);
                for moved in [0, 1].map(|end| Vec3::new(x[end], y[end], z[end]) * self.lead()) {
                    (least, most) = (least.min(moved), most.max(moved));
                }
            }
            (low, high) = (low + least, high + most);
        }

        let (transform, size) = (&self.header.transform, size * self.program.pool(self.pool()).reach);
        let [x, y, z] =
            [transform.matrix3.x_axis.abs(), transform.matrix3.y_axis.abs(), transform.matrix3.z_axis.abs()];
        let spread = |half: Vec3A| x * half.x + y * half.y + z * half.z;
        let stretch = || (x * x + y * y + z * z).map(libm::sqrtf).max(Vec3A::splat(self.mean_scale()));
        let reach = if self.header.is_in_world { Vec3A::splat(size) } else { stretch() * size };
        let (low, high) = (Vec3A::from(low), Vec3A::from(high));
        let half = spread((high - low) * 0.5) + reach;
        let middle = transform.transform_point3a((low + high) * 0.5);
        let rounding = (spread(low.abs().max(high.abs())) + middle.abs() + half) * (8.0 * f32::EPSILON);
        let bounds =
            Bounds { min: (middle - half - rounding).into(), max: (middle + half + rounding).into() };
        let Some(ends) = self.chain_ends() else { return bounds };
        let reach = Vec3::from(reach);
        let around = |end: Vec3| {
            let half = reach + (reach + end.abs()) * (8.0 * f32::EPSILON);
            Bounds { min: end - half, max: end + half }
        };
        ends.map(around).into_iter().fold(bounds, Bounds::union)
    }
}
