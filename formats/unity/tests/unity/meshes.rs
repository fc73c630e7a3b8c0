//! Built-in meshes, and what stands in for others.

use emberlane::glam::Vec3;
use emberlane_common::testing::Outcome;
use emberlane_unity::LOST;

use crate::support::*;

/// Unity's quad alone is drawn as a sprite, so there is a cube after the mesh.
fn load_mesh(files: &Files, mesh: &str) -> Outcome {
    let cube = format!("{{fileID: 10202, guid: {BUILT_IN}}}");
    let drawn = format!("m_RenderMode: 4\n  m_Mesh: {mesh}\n  m_Mesh1: {cube}");
    files.load(edit(&sparks(), "m_RenderMode: 0\n  m_Mesh: {fileID: 0}", &drawn))
}

fn built_in(id: u32) -> Outcome {
    load_mesh(
        &Files::default(),
        &format!("{{fileID: {id}, guid: 0000000000000000e000000000000000, type: 0}}"),
    )
}

#[test]
fn each_built_in_mesh_has_its_size_and_faces_outward() {
    for (id, size, front) in [
        (10202, [1.0, 1.0, 1.0], None),
        (10206, [1.0, 2.0, 1.0], None),
        (10207, [1.0, 1.0, 1.0], None),
        (10208, [1.0, 2.0, 1.0], None),
        (10209, [10.0, 0.0, 10.0], Some(Vec3::Y)),
        (10210, [1.0, 1.0, 0.0], Some(Vec3::NEG_Z)),
    ] {
        let mesh = built_in(id).clean().effect.meshes.remove(0);
        let reach = mesh.positions.iter().fold(Vec3::ZERO, |most, position| most.max(position.abs()));
        assert_eq!((2.0 * reach).to_array(), size, "{id}");
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
            let outward = (b - a).cross(c - a).normalize();
            assert!(outward.dot(front.unwrap_or(a + b + c)) > 0.0, "{id}");
            assert!(corners.iter().all(|&corner| outward.dot(mesh.normals[corner as usize]) > 0.8), "{id}");
        }
    }
}

#[test]
fn a_model_gets_the_built_in_mesh_that_its_name_suggests() {
    for (name, id) in [("Rock.fbx", 10207), ("FX_Cylinder.fbx", 10206), ("Quad.asset", 10210)] {
        let outcome = load_mesh(&Files::default().with(2, name, ""), &reference(4300000, 2));
        assert!(outcome.diagnostics[0].message.contains(name));
        let imported = outcome.with_warnings(&[(LOST, &reference(4300000, 2))]);
        assert_eq!(imported.effect.meshes[0], built_in(id).clean().effect.meshes[0]);
    }
}
