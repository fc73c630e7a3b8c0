//! Boxes around what is drawn.

use glam::{Vec3, Vec3A, Vec4};

use super::Item;
use super::item::Runs;
use crate::effect::Ribbon;

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds all within `reach` of `point`, however that is rounded.
    fn around(point: Vec3, reach: Vec3) -> Self {
        let half = reach + (reach + point.abs()) * (8.0 * f32::EPSILON);
        Self { min: point - half, max: point + half }
    }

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

        let (transform, pool) = (&self.header.transform, self.program.pool(self.pool()));
        let size = size * pool.reach;
        let [x, y, z] =
            [transform.matrix3.x_axis.abs(), transform.matrix3.y_axis.abs(), transform.matrix3.z_axis.abs()];
        let spread = |half: Vec3A| x * half.x + y * half.y + z * half.z;
        let stretch = || {
            let (squared, mean) = (x * x + y * y + z * z, Vec3A::splat(self.mean_scale()));
            // A sprite that is turned out of its plane mixes that plane's axes with one of the mean length.
            let is_turned = pool.code.layout.rotation.is_some() && self.draw().facing().is_some();
            if is_turned { squared + mean * mean } else { squared }.map(libm::sqrtf).max(mean)
        };
        let reach = if self.header.is_in_world { Vec3A::splat(size) } else { stretch() * size };
        let (low, high) = (Vec3A::from(low), Vec3A::from(high));
        let half = spread((high - low) * 0.5) + reach;
        let middle = transform.transform_point3a((low + high) * 0.5);
        let rounding = (spread(low.abs().max(high.abs())) + middle.abs() + half) * (8.0 * f32::EPSILON);
        let bounds =
            Bounds { min: (middle - half - rounding).into(), max: (middle + half + rounding).into() };
        if let Some(ribbon) = self.draw().ribbon() {
            return self.ribbon_bounds(ribbon, bounds, reach.into());
        }
        let Some(ends) = self.chain_ends() else { return bounds };
        ends.map(|end| Bounds::around(end, reach.into())).into_iter().fold(bounds, Bounds::union)
    }

    /// `bounds` of the particles and their trails, with the head between the nodes and the curves.
    fn ribbon_bounds(&self, ribbon: &Ribbon, mut bounds: Bounds, reach: Vec3) -> Bounds {
        if ribbon.path.nodes().is_some() {
            let [base, tip] = self.header.from_nodes;
            // The head is as wide as the newest particle, but may lie in any direction.
            let reach = if self.header.is_in_world { reach } else { Vec3::splat(reach.element_sum()) };
            bounds = bounds.union(Bounds::around(base.midpoint(tip), reach));
        }
        // A tangent is no longer than the box, and the two of a segment have a quarter of the weight at most.
        let swing = if ribbon.subdivisions > 1 { (bounds.max - bounds.min) * 0.25 } else { Vec3::ZERO };
        Bounds { min: bounds.min - swing, max: bounds.max + swing }
    }
}
