//! Cuts triangles at the near plane and at a guard band far outside the picture.
//!
//! Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974, in homogeneous coordinates.

use glam::{Vec2, Vec4};

/// Samples from the picture's middle to the guard band. Within it, fixed point cannot overflow.
pub const GUARD_BAND: f32 = 16384.0;

/// A corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The position, as [`Lens::project`](super::Lens::project) gives it.
    pub clip: Vec4,
    pub uv: Vec2,
    /// The colour, as [`Alpha::hold`](super::Alpha::hold) gives it.
    pub color: Vec4,
}

/// Calls `emit` with each piece of the triangle that is left.
pub fn clip(triangle: [Vertex; 3], near: f32, mut emit: impl FnMut([Vertex; 3])) {
    if !triangle.iter().all(|vertex| vertex.clip.is_finite()) {
        return;
    }
    // How far a vertex is inside each plane.
    let clearances = |vertex: &Vertex| {
        let [x, y, depth, w] = vertex.clip.to_array();
        let band = GUARD_BAND * w;
        [depth - near, band - x, band + x, band - y, band + y]
    };
    if triangle.iter().flat_map(clearances).all(|clearance| clearance >= 0.0) {
        return emit(triangle);
    }
    let polygon =
        (0..5).fold(triangle.to_vec(), |polygon, plane| cut(&polygon, |vertex| clearances(vertex)[plane]));
    for last in 2..polygon.len() {
        emit([polygon[0], polygon[last - 1], polygon[last]]);
    }
}

fn cut(polygon: &[Vertex], clearance: impl Fn(&Vertex) -> f32) -> Vec<Vertex> {
    // Always from the inside out, so that two triangles cut their shared edge at the very same point.
    let crossing = |inside: &Vertex, outside: &Vertex| {
        let share = clearance(inside) / (clearance(inside) - clearance(outside));
        Vertex {
            clip: inside.clip.lerp(outside.clip, share),
            uv: inside.uv.lerp(outside.uv, share),
            color: inside.color.lerp(outside.color, share),
        }
    };
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        match (clearance(from) >= 0.0, clearance(to) >= 0.0) {
            (true, true) => kept.push(*from),
            (true, false) => kept.extend([*from, crossing(from, to)]),
            (false, true) => kept.push(crossing(to, from)),
            (false, false) => {}
        }
    }
    kept
}
