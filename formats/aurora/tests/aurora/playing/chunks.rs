use emberlane::{
    effect::{Geometry, Mesh, Wrap},
    glam::Vec3,
};
use emberlane_common::{
    Code,
    testing::{Player, assert_near},
};

use super::text::{Text, cloud, nodes, single};

const TRIANGLE: &str = "verts;0 0 0;1 0 0;0 1 0;tverts;0 0 0;1 0 0;0 0.25 0;faces;0 1 2 1 0 1 2 0";

fn throwing(chunk: &Text, fields: &str) -> Text {
    single(&format!("chunkName Bit;{fields}")).model("bit", chunk)
}

fn triangle(fields: &str) -> Text {
    nodes(&format!("node trimesh t;{TRIANGLE};{fields};endnode"))
}

fn mesh(chunk: &Text) -> Mesh {
    throwing(chunk, "").effect().meshes.remove(0)
}

/// Checks that each triangle is anticlockwise when seen from where its normals point.
#[track_caller]
fn assert_wound_outward(mesh: &Mesh) {
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        assert_near((b - a).cross(c - a).normalize(), mesh.normals[corners[0] as usize], 1e-5);
    }
}

#[test]
fn a_chunk_is_lit_at_its_own_size_with_alpha_and_no_colour() {
    let fields = "blend Normal;render Linked;sizeStart 0.01;colorStart 1 0 0;alphaStart 0.5";
    let mut player = throwing(&triangle(""), fields).play();
    assert_near(player.at(0.1).only("e").color, [1.0, 1.0, 1.0, 0.5], 0.005);
    assert_near(player.size("e"), [1.0, 1.0], 0.0);
    let draw = &player.effect.pools[0].draw;
    assert!(matches!(draw.geometry, Geometry::Model(_)) && draw.material.lit && draw.material.writes_depth);
    assert_eq!((draw.material.texture, player.effect.property("e.texture")), (None, Some("dot")));
}

#[test]
fn chunks_tumble_each_about_its_own_axis() {
    let mut player = cloud("chunkName bit;particleRot 2").model("bit", &triangle("")).play();
    let item = player.at(0.5).item("e");
    let mut mean_axis = Vec3::ZERO;
    for particle in item.particles() {
        let (axis, angle) =
            item.model_transform(&particle).unwrap().to_scale_rotation_translation().1.to_axis_angle();
        assert_near(angle, 1.0, 0.01);
        mean_axis += axis.abs() / 2000.0;
    }
    assert_near(mean_axis, [0.5; 3], 0.04);
}

#[test]
fn meshes_are_baked_in_their_rest_pose() {
    let chunk = triangle("parent arm;position 1 0 0")
        .node("dummy arm", "scale 2;orientation 1 0 0 1.570796;position 0 0 5");
    let mesh = mesh(&chunk.animation("default", "node dummy arm;position 9 9 9;endnode"));
    for (found, expected) in mesh.positions.iter().zip([[2.0, 0.0, 5.0], [4.0, 0.0, 5.0], [2.0, 0.0, 7.0]]) {
        assert_near(*found, expected, 1e-5);
    }
    assert_near(mesh.normals[0], Vec3::NEG_Y, 1e-5);
    assert_near(mesh.uvs[2], [0.0, 0.75], 0.0);
}

#[test]
fn a_mirrored_mesh_still_faces_outward() {
    let mesh = mesh(&triangle("scale -1"));
    assert_near(mesh.normals[0], Vec3::NEG_Z, 0.0);
    assert_wound_outward(&mesh);
}

#[test]
fn faces_are_smooth_where_they_share_a_smoothing_group() {
    let fold = |groups| {
        triangle(&format!("verts;0 0 0;1 0 0;0 1 0;0 0 1;faces;0 1 2 3 0 0 0 0;0 3 1 {groups} 0 0 0 0"))
    };
    assert_near(mesh(&fold(2)).normals[0], Vec3::new(0.0, 1.0, 2.0).normalize(), 1e-6);
    assert_near(mesh(&fold(2)).normals[2], Vec3::Z, 0.0);
    assert_near(mesh(&fold(4)).normals[0], Vec3::Z, 0.0);
}

#[test]
fn each_visible_mesh_is_a_part_with_its_own_texture_and_colour() {
    let chunk = triangle("bitmap dot;diffuse 1 0.5 0;alpha 0.25")
        .node("trimesh hidden", &format!("{TRIANGLE};render 0"))
        .node("aabb floor", TRIANGLE)
        .node("danglymesh bare", &format!("{TRIANGLE};bitmap gone;selfillumcolor 1 0 0"));
    let imported = throwing(&chunk, "").warned(&[(Code::MISSING_ASSET, "gone")]);
    let effect = imported.effect;
    let parts: Vec<_> =
        effect.meshes[0].parts.iter().map(|part| (part.texture, part.color.to_array())).collect();
    assert_eq!(parts, [(Some(0), [1.0, 0.5, 0.0, 0.25]), (Some(1), [1.0; 4])]);
    assert_eq!((&*effect.textures[1].name, &imported.images[1].pixels[..]), ("gone", &[255; 4][..]));
    assert_eq!(effect.textures[0].wrap, [Wrap::Repeat; 2]);
    assert_eq!(effect.property("bit.bare.selfillumcolor"), Some("1 0 0"));
}

#[test]
fn a_chunks_own_emitters_warn_and_are_not_run() {
    let fire = "birthrate 50;lifeExp 1;chunkName bit";
    let model = throwing(&triangle("").node("emitter fire", fire), "").node("emitter f", "chunkName bit");
    let effect = model.warned(&[(Code::NO_EFFECT, "Bit")]).effect;
    assert_eq!((effect.meshes.len(), Player::new(&effect).at(1.0).count()), (1, 1));

    let empty = throwing(&nodes("node dummy d;endnode"), "").warned(&[(Code::NO_EFFECT, "Bit")]).effect;
    assert_eq!(empty.pools[0].draw.geometry, Geometry::Hidden);
}

#[test]
fn a_missing_or_damaged_chunk_has_a_stand_in() {
    for (model, code) in [
        (single("chunk x"), Code::MISSING_ASSET),
        (single("chunk x").file("x.mdl", "?"), Code::DAMAGED_ASSET),
    ] {
        let mesh = &model.warned(&[(code, "x")]).effect.meshes[0];
        assert_wound_outward(mesh);
        assert_eq!(mesh.triangles.len(), 8);
        assert!(
            mesh.positions.iter().zip(&mesh.normals).all(|(position, normal)| position.dot(*normal) > 0.0)
        );
    }
}
