//! Surfaces made of a grid of points.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

/// Triangles of one colour, in linear light.
pub struct Part {
    pub color: Vec3,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub indices: Vec<u16>,
}

impl Part {
    /// A white surface through `point` of each texture coordinate. It is seen from the side on which its texture reads
    /// true. Two rows in one place make a sharp edge.
    pub fn grid(columns: u16, rows: u16, point: impl Fn(Vec2) -> Vec3) -> Self {
        let step = 1.0 / Vec2::new(columns.into(), rows.into());
        let uvs = (0..=rows).flat_map(|y| (0..=columns).map(move |x| Vec2::new(x.into(), y.into()) * step));
        let uvs: Vec<_> = uvs.collect();
        let positions: Vec<_> = uvs.iter().map(|&uv| point(uv)).collect();
        let normal = |&uv: &Vec2| {
            let along = |way: Vec2| (point(uv + way * step) - point(uv - way * step)).normalize_or_zero();
            along(Vec2::Y).cross(along(Vec2::X)).normalize_or(Vec3::Y)
        };
        let corners = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
        let triangles = corners
            .flat_map(|at| [[at, at + columns + 1, at + 1], [at + 1, at + columns + 1, at + columns + 2]]);
        let has_area = |triangle: &[u16; 3]| {
            let [a, b, c] = triangle.map(|index| positions[usize::from(index)]);
            (b - a).cross(c - a).length() > 1e-7
        };
        let indices = triangles.filter(has_area).flatten().collect();
        Self { color: Vec3::ONE, normals: uvs.iter().map(normal).collect(), positions, uvs, indices }
    }

    /// Turns a profile of radii and heights, from the top down, about Y. All its corners are sharp.
    pub fn lathe(sides: u16, profile: &[[f32; 2]]) -> Self {
        let doubled: Vec<_> = profile.windows(2).flatten().map(|&point| Vec2::from(point)).collect();
        Self::grid(sides, doubled.len() as u16 - 1, |uv| turned(&doubled, uv))
    }

    pub fn colored(self, color: [f32; 3]) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Maps a picture of a shiny ball onto it by its normals, which gives it that ball's highlights as seen from +Z.
    pub fn polished(self) -> Self {
        let uvs = self.normals.iter().map(|normal| 0.5 + Vec2::new(0.5, -0.5) * normal.truncate()).collect();
        Self { uvs, ..self }
    }

    pub fn moved(mut self, by: Affine3A) -> Self {
        let for_normals = by.matrix3.inverse().transpose();
        self.positions.iter_mut().for_each(|position| *position = by.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize());
        self
    }
}

/// The point of a profile that is turned about Y. The texture's X goes round, and its Y along the profile's points.
pub fn turned(profile: &[Vec2], uv: Vec2) -> Vec3 {
    let along = uv.y.clamp(0.0, 1.0) * (profile.len() - 1) as f32;
    let index = (along as usize).min(profile.len() - 2);
    let point = profile[index].lerp(profile[index + 1], along - index as f32);
    // A point on the axis would have no way round, and so no normal.
    let round = Vec2::from_angle(TAU * uv.x) * point.x.max(1e-5);
    Vec3::new(-round.y, point.y, -round.x)
}
