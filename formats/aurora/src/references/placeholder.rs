//! What is drawn for a model that cannot be used.

use emberlane::{effect::Mesh, glam::Vec3};

/// An octahedron about as big as the game's debris.
pub(super) fn chunk() -> Mesh {
    const RADIUS: f32 = 0.1;
    let mut mesh = Mesh::default();
    for octant in 0..8 {
        let signs = Vec3::from_array([1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 }));
        let order = if signs.element_product() > 0.0 { [0, 1, 2] } else { [0, 2, 1] };
        mesh.positions.extend(Vec3::AXES.map(|axis| axis * signs * RADIUS));
        mesh.normals.extend([signs / libm::sqrtf(3.0); 3]);
        mesh.triangles.push(order.map(|corner| 3 * octant + corner));
    }
    mesh
}
