//! A mesh node's triangles, in the model's frame.

use emberlane::{
    effect,
    glam::{Vec2, Vec3},
};

use super::pose::Pose;
use crate::document::{Face, Mesh};

/// Adds each face with three vertices of its own, since corners differ in normal and texture coordinates.
pub(super) fn append(mesh: &Mesh, pose: &Pose, baked: &mut effect::Mesh) {
    // A negative scale mirrors, which turns the normals round and reverses the winding.
    let order = if pose.scale < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    for (face, normals) in mesh.faces.iter().zip(corner_normals(mesh)) {
        let first = baked.positions.len() as u32;
        baked.triangles.push(order.map(|corner| first + corner));
        for (corner, normal) in normals.into_iter().enumerate() {
            let [u, v] = mesh.uvs.get(face.uvs[corner] as usize).copied().unwrap_or_default();
            baked.positions.push(pose.point(mesh.positions[face.vertices[corner] as usize]));
            baked.normals.push(pose.direction(normal) * pose.scale.signum());
            baked.uvs.push(Vec2::new(u, 1.0 - v));
        }
    }
}

/// The file's own normal, or else that of the faces that meet there in a smoothing group, or else the face's.
fn corner_normals(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    let areas: Vec<_> = mesh.faces.iter().map(|face| area(mesh, face)).collect();
    let mut normals: Vec<_> = areas.iter().map(|&area| [area.normalize_or(Vec3::Z); 3]).collect();

    let vertex_at = |&(face, corner): &(usize, usize)| mesh.faces[face].vertices[corner] as usize;
    let mut corners: Vec<_> =
        (0..mesh.faces.len()).flat_map(|face| [(face, 0), (face, 1), (face, 2)]).collect();
    corners.sort_by_key(vertex_at);
    for meeting in corners.chunk_by(|a, b| vertex_at(a) == vertex_at(b)) {
        let mut area_of_group = [Vec3::ZERO; u32::BITS as usize];
        for &(face, _) in meeting {
            groups(&mesh.faces[face]).for_each(|group| area_of_group[group] += areas[face]);
        }
        let stated =
            mesh.normals.get(vertex_at(&meeting[0])).and_then(|&normal| Vec3::from(normal).try_normalize());
        for &(face, corner) in meeting {
            let smooth =
                || groups(&mesh.faces[face]).map(|group| area_of_group[group]).sum::<Vec3>().try_normalize();
            normals[face][corner] = stated.or_else(smooth).unwrap_or(normals[face][corner]);
        }
    }
    normals
}

fn groups(face: &Face) -> impl Iterator<Item = usize> {
    (0..u32::BITS as usize).filter(|group| face.smoothing_groups >> group & 1 != 0)
}

/// Along the face's normal, and twice as long as its area.
fn area(mesh: &Mesh, face: &Face) -> Vec3 {
    let [a, b, c] = face.vertices.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
    (b - a).cross(c - a)
}
