//! Vertices, triangles and where nodes put them.

use emberlane::effect::Mesh;
use emberlane::glam::{Mat4, Quat, Vec2, Vec3};
use serde_json::{Value, json};

use super::fixture::*;

#[track_caller]
fn assert_near(found: &[Vec3], expected: impl IntoIterator<Item = impl Into<Vec3>>) {
    let expected = Vec::from_iter(expected.into_iter().map(Into::into));
    let is_near = |(a, b): (&Vec3, &Vec3)| a.distance(*b) <= 1e-4 * b.length().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(&expected).all(is_near),
        "{found:?} {expected:?}"
    );
}

fn picked(file: &Gltf, name: &str) -> Mesh {
    clean(&drawing(&format!("a.glb#{name}")), &[("fx/a.glb", &file.glb())]).effect.meshes.remove(0)
}

#[test]
fn a_glb_and_each_kind_of_gltf_give_the_same_numbers() {
    let (file, mut mesh) = (Gltf::square(), Gltf::square().mesh());
    assert_eq!((&mesh.positions[..], &mesh.uvs[..]), (&SQUARE.map(Vec3::from)[..], &UVS.map(Vec2::from)[..]));
    assert_eq!((&mesh.normals[..], &mesh.triangles[..]), (&[Vec3::Z; 4][..], &[[0, 1, 2], [2, 1, 3]][..]));
    assert_eq!((&*mesh.file, mesh.parts.len()), ("a.glb", 0));

    mesh.file = "a.gltf".into();
    let text = String::from_utf8(file.text("my data/é.bin")).unwrap();
    let retyped = text.replace('\n', "\r\n").replace("\"count\": 4", "\"count\": 4.0");
    let from_windows = format!("\u{feff}{retyped}").into_bytes();
    let uris = ["my%20data/%C3%A9.bin", "My Data\\É.BIN", "../fx/my data/é.bin", &data_uri(&file.bin)];
    for bytes in
        uris.map(|uri| file.text(uri)).into_iter().chain([from_windows, [file.glb(), vec![0; 9]].concat()])
    {
        let imported = clean(&drawing("a.gltf"), &[("fx/a.gltf", &bytes), ("fx/my data/é.bin", &file.bin)]);
        assert_eq!(imported.effect.meshes[0], mesh);
    }
}

#[test]
fn strips_and_fans_keep_their_faces() {
    let with_mode = |mode: u32| Gltf::square().with(&format!("{PRIMITIVE}/mode"), mode.into());
    let indices = format!("{PRIMITIVE}/indices");
    let strip = with_mode(5).with(&indices, Value::Null).mesh();
    assert_eq!(strip.triangles, [[0, 1, 2], [1, 3, 2]]);
    let mut fan = with_mode(6);
    let order = fan.accessor(&[0, 0, 1, 0, 3, 0, 2, 0], UNSIGNED_SHORT, "SCALAR", 4);
    let fan = fan.with(&indices, order.into()).mesh();
    assert_eq!(fan.triangles, [[1, 3, 0], [3, 2, 0]]);
    [strip, fan].iter().for_each(assert_faces_outward);
}

#[test]
fn without_normals_each_triangle_is_flat() {
    let mut file = Gltf::square();
    let folded = file.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]]);
    let mesh = file.with(&format!("{PRIMITIVE}/attributes"), json!({ "POSITION": folded })).mesh();
    assert_near(&mesh.normals, [[Vec3::Z; 3], [Vec3::new(1.0, 1.0, -1.0).normalize(); 3]].concat());
    assert_eq!((mesh.triangles, mesh.uvs), (vec![[0, 1, 2], [3, 4, 5]], vec![]));
}

#[test]
fn accessors_may_be_interleaved_normalised_or_sparse() {
    let mut file = Gltf::square();
    let shorts = [[0, 0, -32768, 7], [32767, 0, 0, 7], [0, 32767, 0, 7], [32767, 32767, 0, 7]];
    let bytes = Vec::from_iter(shorts.as_flattened().iter().flat_map(|&short| i16::to_le_bytes(short)));
    let (positions, uvs) = (
        file.accessor(&bytes, SHORT, "VEC3", 4),
        file.accessor(&[9, 9, 0, 255, 51, 0, 0, 0, 0, 0], UNSIGNED_BYTE, "VEC2", 4),
    );
    let file = file
        .with(
            &format!("{PRIMITIVE}/attributes"),
            json!({ "POSITION": positions, "NORMAL": 1, "TEXCOORD_0": uvs }),
        )
        .with("/bufferViews/4/byteStride", json!(8))
        .with("/accessors/5/byteOffset", json!(2))
        .with("/accessors/5/normalized", json!(true));
    assert_eq!(file.mesh().positions[1], Vec3::X * 32767.0);
    let mesh = file.with("/accessors/4/normalized", json!(true)).mesh();
    assert_near(&mesh.positions, [[0.0, 0.0, -1.0], SQUARE[1], SQUARE[2], SQUARE[3]]);
    assert_eq!(mesh.uvs[..2], [Vec2::Y, Vec2::new(0.2, 0.0)]);

    // The values are the first two normals.
    let mut file = Gltf::square();
    let indices = json!({ "bufferView": file.view(&[1, 3]), "componentType": UNSIGNED_BYTE });
    let file = file.with(
        "/accessors/0/sparse",
        json!({ "count": 2, "indices": indices, "values": { "bufferView": 1 } }),
    );
    assert_near(&file.mesh().positions, [Vec3::ZERO, Vec3::Z, Vec3::Y, Vec3::Z]);
    assert_near(
        &file.with("/accessors/0/bufferView", Value::Null).mesh().positions,
        [Vec3::ZERO, Vec3::Z, Vec3::ZERO, Vec3::Z],
    );
}

#[test]
fn any_tree_of_nodes_places_its_meshes_and_keeps_them_facing_outward() {
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..100 {
        let (mut nodes, mut transforms, mut line) =
            (Vec::<Value>::new(), Vec::<Mat4>::new(), Vec::<usize>::new());
        let mut tops = Vec::new();
        for index in 0..random.usize(1..7) {
            let mut vector = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
            let (scale, turn, place) = (vector(), Quat::from_scaled_axis(vector() * 3.0), vector());
            let scale = scale + scale.signum() * 0.5;
            let local = Mat4::from_scale_rotation_translation(scale, turn, place);
            let mut node = match random.bool() {
                true => json!({ "matrix": local.to_cols_array() }),
                false => {
                    json!({ "scale": scale.to_array(), "rotation": turn.to_array(), "translation": place.to_array() })
                }
            };
            (node["mesh"], node["children"]) = (json!(0), json!([]));
            // A parent from the newest line of descent leaves the nodes in the order of a walk.
            line.truncate(random.usize(..=line.len()));
            match line.last() {
                Some(&parent) => nodes[parent]["children"].as_array_mut().unwrap().push(index.into()),
                None => tops.push(index),
            }
            transforms.push(line.last().map_or(local, |&parent| transforms[parent] * local));
            nodes.push(node);
            line.push(index);
        }
        let file = Gltf::square().with("/nodes", nodes.into()).with("/scenes/0/nodes", tops.into());
        let mesh = file.mesh();
        assert_near(
            &mesh.positions,
            transforms.iter().flat_map(|it| SQUARE.map(|at| it.transform_point3(at.into()))),
        );
        let normal =
            |transform: &Mat4| transform.inverse().transpose().transform_vector3(Vec3::Z).normalize();
        assert_near(&mesh.normals, transforms.iter().flat_map(|transform| [normal(transform); 4]));
        assert_faces_outward(&mesh);
        assert_faces_outward(&file.with(&format!("{PRIMITIVE}/attributes/NORMAL"), Value::Null).mesh());
    }
}

#[test]
fn the_default_scene_is_taken_or_else_all_that_there_is() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [5, 0, 0], "scale": [1, 1, 0] }]);
    let file =
        Gltf::square().with("/nodes", nodes).with("/scenes", json!([{ "name": "Empty" }, { "nodes": [1] }]));
    let mesh = file.clone().with("/scene", json!(1)).mesh();
    assert_eq!((mesh.positions.len(), mesh.positions[0].x, mesh.normals[0]), (4, 5.0, Vec3::Z));
    let file = file.with("/scenes", Value::Null);
    assert_eq!(file.mesh().positions.len(), 8);
    assert_eq!(file.with("/nodes", Value::Null).mesh().positions.len(), 4);
}

#[test]
fn a_name_picks_a_node_about_its_own_origin_or_else_a_mesh() {
    let nodes = json!([
        { "mesh": 0, "scale": [2, 2, 2], "translation": [9, 0, 0], "children": [1] },
        { "name": "Head #1", "mesh": 0, "translation": [0, 9, 0], "children": [2] },
        { "mesh": 0, "translation": [0, 0, 1] },
    ]);
    let file = Gltf::square().with("/nodes", nodes).with("/meshes/0/name", json!("Square"));
    let doubled = SQUARE.map(|corner| Vec3::from(corner) * 2.0);
    assert_near(
        &picked(&file, "Head #1").positions,
        [doubled, doubled.map(|it| it + Vec3::Z * 2.0)].concat(),
    );
    assert_near(&picked(&file, "Square").positions, SQUARE);
    let (_, warnings) = import(&drawing("a.glb#sqare"), &[("fx/a.glb", &file.glb())]);
    assert!(
        warnings[0].ends_with("it has no node or mesh of that name; did you mean `Square`?"),
        "{warnings:?}"
    );
}

#[test]
fn up_stays_up_and_the_front_stays_in_front_in_the_effects_axes() {
    for (axes, up, front) in [
        ("axes.up = [0, 0, 1]", Vec3::Z, Vec3::NEG_Y),
        ("axes.handedness = 'left'", Vec3::Y, Vec3::NEG_Z),
        ("axes = 'screen'", Vec3::NEG_Y, Vec3::NEG_Z),
        ("axes.up = [0, 0, 1]\nauthored = { axes.up = [0, 1, 0], scale = 100 }", Vec3::Y, Vec3::Z),
    ] {
        let lines = format!("{axes}\n{}", drawing("a.glb"));
        let mesh = &clean(&lines, &[("fx/a.glb", &Gltf::square().glb())]).effect.meshes[0];
        assert_near(&[mesh.positions[1], mesh.positions[2], mesh.normals[0]], [Vec3::X, up, front]);
        assert_faces_outward(mesh);
        assert_faces_outward(&import(&lines, &[]).0.effect.meshes[0]);
    }
}

#[test]
fn one_warning_names_all_that_is_left_out() {
    let mut file = Gltf::textured(json!({ "uri": "dot.png" }))
        .with("/nodes", json!([{ "mesh": 0, "skin": 0, "translation": [9, 9, 9] }]))
        .with("/animations", json!([{ "channels": [{ "target": { "path": "pointer" } }] }]))
        .with(
            "/extensionsUsed",
            json!(["KHR_materials_sheen", "KHR_mesh_quantization", "KHR_lights_punctual"]),
        )
        .with("/materials/0/normalTexture", json!({ "index": 0 }))
        .with(&format!("{PRIMITIVE}/targets"), json!([{ "POSITION": 0 }]))
        .with(&format!("{PRIMITIVE}/attributes/JOINTS_0"), json!(0))
        .with(&format!("{PRIMITIVE}/attributes/COLOR_0"), json!(0));
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({ "attributes": {}, "mode": 1 }));
    let (imported, warnings) =
        import(&drawing("a.glb"), &[("fx/a.glb", &file.glb()), ("fx/dot.png", &png([9; 4]))]);
    let expected = "left-out a.ember:2:11: the mesh `a.glb` is read without its animations, morph targets, normal maps, \
                    points and lines, skins, vertex colours, `KHR_materials_sheen`, `KHR_lights_punctual`";
    assert_eq!(warnings, [expected]);
    assert_near(&imported.effect.meshes[0].positions, SQUARE);
}

#[test]
fn a_skinned_mesh_stands_where_its_armature_puts_it() {
    let armature = json!({ "children": [1, 2], "scale": [0.01, 0.01, 0.01], "translation": [0, 0, 3] });
    let nodes = json!([armature, { "mesh": 0, "skin": 0 }, { "translation": [0, 5, 0] }]);
    let mut file = Gltf::square().with("/nodes", nodes);
    let unbind = Mat4::from_translation(Vec3::NEG_Y * 5.0).to_cols_array();
    let unbind = file.accessor(&unbind.map(f32::to_le_bytes).concat(), 5126, "MAT4", 1);
    let mesh = file.with("/skins", json!([{ "joints": [2], "inverseBindMatrices": unbind }])).mesh();
    assert_near(&mesh.positions, SQUARE.map(|at| Vec3::from(at) * 0.01 + Vec3::Z * 3.0));
}
