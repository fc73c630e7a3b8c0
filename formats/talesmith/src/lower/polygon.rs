//! A polygon's centroid, winding and triangles.

use earcut::Earcut;
use emberlane::glam::Vec2;

/// Cutting up an outline that crosses itself can take time that grows as the cube of this.
pub(super) const MOST_CORNERS: usize = 1024;

/// An outline that may be concave.
pub(super) struct Polygon {
    /// The corners relative to the centroid, clockwise on screen.
    pub corners: Vec<Vec2>,
    pub centroid: Vec2,
}

impl Polygon {
    /// Takes either winding. `None` if it has less than `least_area`.
    pub fn new(mut corners: Vec<Vec2>, least_area: f32) -> Option<Self> {
        // The sum of the signed triangles that fan out from the first corner.
        let first = *corners.first()?;
        let (mut area, mut moment) = (0.0, Vec2::ZERO);
        for side in corners.windows(2) {
            let (from, to) = (side[0] - first, side[1] - first);
            let triangle = from.perp_dot(to) / 2.0;
            area += triangle;
            moment += (from + to) * (triangle / 3.0);
        }
        if area.abs() < least_area {
            return None;
        }
        if area < 0.0 {
            corners.reverse();
        }
        let centroid = first + moment / area;
        corners.iter_mut().for_each(|corner| *corner -= centroid);
        Some(Self { corners, centroid })
    }

    /// A centred rectangle, which may have no area.
    pub fn rectangle(half: Vec2) -> Self {
        let signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        Self { corners: signs.map(|signs| half * Vec2::from(signs)).into(), centroid: Vec2::ZERO }
    }

    /// The triangles that fill the polygon, as indices into its corners.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        let mut indices = Vec::<usize>::new();
        Earcut::new().earcut(
            self.corners.iter().map(|corner| corner.to_array().map(f64::from)),
            &[],
            &mut indices,
        );
        indices.as_chunks().0.to_vec().into_iter()
    }
}
