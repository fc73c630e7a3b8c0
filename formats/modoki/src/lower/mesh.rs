//! The built-in meshes, each centred and about one unit across.

use std::f32::consts::{PI, TAU};

use emberlane::{effect::Mesh, glam::Vec3};

use crate::document::MeshPrimitive;

pub(super) fn generate(primitive: &MeshPrimitive) -> Mesh {
    let mut mesh = Mesh::default();
    match primitive {
        MeshPrimitive::Box | MeshPrimitive::Unknown(_) => add_box(&mut mesh),
        MeshPrimitive::Sphere => add_sphere(&mut mesh),
        MeshPrimitive::Cone => add_cone(&mut mesh),
        MeshPrimitive::Tetra => add_tetrahedron(&mut mesh),
        MeshPrimitive::Torus => add_torus(&mut mesh),
    }
    mesh
}

fn add_box(mesh: &mut Mesh) {
    for axis in 0..3 {
        for sign in [0.5, -0.5] {
            let [middle, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            let (middle, across, up) = (middle * sign, across * sign, up * 0.5);
            add_face(
                mesh,
                &[-across - up, across - up, across + up, up - across].map(|corner| middle + corner),
            );
        }
    }
}

fn add_tetrahedron(mesh: &mut Mesh) {
    const CIRCUMRADIUS: f32 = 0.6;
    let [a, b, c, d] = [[1.0, 1.0, 1.0], [-1.0, -1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, -1.0, -1.0]]
        .map(|corner| unit(Vec3::from_array(corner)) * CIRCUMRADIUS);
    for face in [[c, b, a], [a, d, c], [b, d, a], [c, d, b]] {
        add_face(mesh, &face);
    }
}

fn add_sphere(mesh: &mut Mesh) {
    add_surface(mesh, [12, 8], |around, up| {
        let (sine, cosine) = libm::sincosf(up * PI);
        let normal = around_y(around) * sine - Vec3::Y * cosine;
        (normal * 0.5, normal)
    });
}

fn add_cone(mesh: &mut Mesh) {
    const SIDES: u32 = 12;
    add_surface(mesh, [SIDES, 1], |around, up| {
        let outward = around_y(around);
        (outward * (0.5 * (1.0 - up)) + Vec3::Y * (up - 0.5), unit(outward + Vec3::Y * 0.5))
    });
    add_surface(mesh, [SIDES, 1], |around, out| {
        (around_y(around) * (0.5 * out) - Vec3::Y * 0.5, Vec3::NEG_Y)
    });
}

fn add_torus(mesh: &mut Mesh) {
    const RING_RADIUS: f32 = 0.38;
    const TUBE_RADIUS: f32 = 0.18;
    add_surface(mesh, [24, 8], |around_ring, around_tube| {
        let (y, x) = libm::sincosf(around_ring * TAU);
        let (z, out) = libm::sincosf(around_tube * TAU);
        let normal = Vec3::new(x * out, y * out, z);
        (Vec3::new(x, y, 0.0) * RING_RADIUS + normal * TUBE_RADIUS, normal)
    });
}

/// Adds a flat convex polygon, whose corners run anticlockwise when seen from outside.
fn add_face(mesh: &mut Mesh, corners: &[Vec3]) {
    let first = mesh.positions.len() as u32;
    let normal = unit((corners[1] - corners[0]).cross(corners[2] - corners[0]));
    mesh.positions.extend(corners);
    mesh.normals.extend(corners.iter().map(|_| normal));
    mesh.triangles.extend((first + 2..first + corners.len() as u32).map(|last| [first, last - 1, last]));
}

/// Adds a grid of quads. `vertex` maps the unit square to a position and a normal; seen from
/// outside, its first argument runs right and its second runs up.
fn add_surface(mesh: &mut Mesh, [columns, rows]: [u32; 2], vertex: impl Fn(f32, f32) -> (Vec3, Vec3)) {
    let first = mesh.positions.len() as u32;
    let index = |column: u32, row: u32| first + row * (columns + 1) + column;
    for row in 0..=rows {
        for column in 0..=columns {
            // The last column repeats the first exactly, so the seam has no crack.
            let (position, normal) =
                vertex((column % columns) as f32 / columns as f32, row as f32 / rows as f32);
            mesh.positions.push(position);
            mesh.normals.push(normal);
        }
    }
    for row in 0..rows {
        for column in 0..columns {
            let [a, b, c, d] =
                [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, up)| index(column + right, row + up));
            // At a pole or a tip, half of each quad has no area.
            mesh.triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(|triangle| {
                let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize]);
                (b - a).cross(c - a).length_squared() > 1e-10
            }));
        }
    }
}

/// The unit vector that is this many turns round +Y from +Z.
fn around_y(turns: f32) -> Vec3 {
    let (x, z) = libm::sincosf(turns * TAU);
    Vec3::new(x, 0.0, z)
}

fn unit(vector: Vec3) -> Vec3 {
    vector / libm::sqrtf(vector.length_squared())
}
