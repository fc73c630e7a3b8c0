//! The rules that only binary models have. `properties` checks the rest against ASCII.

use emberlane_aurora::document::{Controller, MeshKind, Node as ParsedNode, NodeKind, Update};
use emberlane_common::Code;

use crate::{
    fixture::{Fixed, Kind, MODEL_START, Model, Node, Stored, pointer_to, put},
    support::{keys, parse},
};

fn emitter() -> Node {
    Node::new(Kind::Emitter, "spark", None)
}

fn triangle() -> Node {
    let vertices = vec![[0.0; 5], [1.0, 0.0, 0.0, 1.0, 0.0], [0.0, 2.0, 0.0, 0.0, 1.0]];
    Node { vertices, faces: vec![[0, 1, 2]], ..Node::new(Kind::Mesh, "shard", None) }
}

/// The only node of a model, after these changes at offsets into its structure.
#[track_caller]
fn patched(node: Node, changes: &[(usize, usize)], warnings: &[Code]) -> ParsedNode {
    let name = node.name.clone();
    let mut file = Model::of(vec![node]).to_binary();
    let pointer = pointer_to(&file, &name);
    changes.iter().for_each(|&(offset, value)| put(&mut file, pointer + offset, value));
    let warnings: Vec<_> = warnings.iter().map(|&code| (code, "")).collect();
    parse(file).with_warnings(&warnings).nodes.remove(0)
}

#[test]
fn the_numbering_of_the_middle_stop_is_told_from_the_ids() {
    use Controller::{AlphaMid, ColorMid, PercentMid, PercentStart, SizeMid};
    let found = |ids: &[(i32, usize)]| {
        let node = ids.iter().fold(emitter(), |node, &(id, width)| node.with(id, &[&vec![0.0; 1 + width]]));
        patched(node, &[], &[]).tracks.iter().map(|track| track.controller).collect::<Vec<_>>()
    };
    assert_eq!(found(&[(464, 1), (465, 1)]), [PercentStart, PercentMid]);
    assert_eq!(found(&[(468, 1)]), [SizeMid]);
    assert_eq!(found(&[(464, 1)]), [AlphaMid]);
    assert_eq!(found(&[(468, 3)]), [ColorMid]);
    assert_eq!(found(&[(484, 1)]), [SizeMid]);
}

#[test]
fn an_id_in_an_animation_means_what_it_does_on_the_driven_node() {
    let keyed = |kind, name, parent| Node::new(kind, name, parent).with(128, &[&[0.0, 5.0]]);
    let animation = vec![keyed(Kind::Mesh, "spark", None), keyed(Kind::Mesh, "absent", Some(0))];
    let document = parse(Model::of(vec![emitter()]).animated_by(animation).to_binary()).clean();
    let controllers: Vec<_> =
        document.animations[0].nodes.iter().map(|node| node.tracks[0].controller).collect();
    assert_eq!(controllers, [Controller::Fps, Controller::Alpha]);
}

#[test]
fn odd_controllers_warn_and_the_rest_are_read() {
    let node = emitter()
        .with(999, &[&[0.0, 1.0]])
        .with(8, &[&[0.0, 1.0]])
        .with(148, &[&[0.0, 3.0], &[1.0, 4.0]])
        .with(228, &[&[0.0]])
        .with(88, &[&[0.0, f32::NAN]]);
    let found = patched(node, &[], &[Code::UNKNOWN_KEY, Code::WRONG_TYPE, Code::NO_EFFECT, Code::REPAIRED]);
    assert_eq!(found.tracks.len(), 2);
    assert_eq!(keys(&found.tracks, Controller::Mass), [(0.0, 3.0)]);
    assert_eq!(keys(&found.tracks, Controller::Birthrate), [(0.0, 0.0)]);
}

#[test]
fn quaternions_come_out_with_unit_length() {
    for (row, expected) in
        [([0.0, 0.0, 3.0, 0.0, 4.0], [0.0, 0.6, 0.0, 0.8]), ([0.0; 5], [0.0, 0.0, 0.0, 1.0])]
    {
        assert_eq!(patched(emitter().with(20, &[&row]), &[], &[]).rest(Controller::Orientation), expected);
    }
}

#[test]
fn unknown_modes_and_kinds_warn_at_their_bytes() {
    let fields = vec![Fixed("update", 136, Stored::Text("Geyser".into(), 32))];
    let file = Model::of(vec![Node { fields, ..emitter() }]).to_binary();
    let (outcome, offset) = (parse(&file), MODEL_START + pointer_to(&file, "spark") + 136);
    assert!(outcome.diagnostics[0].to_string().starts_with(&format!("fx.mdl: at byte {offset}: `update`")));
    let document = outcome.with_warnings(&[(Code::UNKNOWN_VALUE, "")]);
    assert_eq!(*document.nodes[0].emitter().unwrap().update, Update::Fountain);

    assert_eq!(patched(emitter(), &[(108, 0x9)], &[Code::UNKNOWN_VALUE]).kind, NodeKind::Other("0x9".into()));
}

#[test]
fn each_kind_of_mesh_is_read() {
    use MeshKind::{Animated, Dangly, Rigid, Skin, Walk};
    for (bits, kind) in [(0x21, Rigid), (0x61, Skin), (0xa1, Animated), (0x121, Dangly), (0x221, Walk)] {
        assert_eq!(patched(triangle(), &[(108, bits)], &[]).mesh().unwrap().kind, kind);
    }
}

#[test]
fn raw_data_is_optional() {
    let none = u32::MAX as usize;
    let node = patched(triangle(), &[(580, 0), (564, none)], &[]);
    let mesh = node.mesh().unwrap();
    assert_eq!((&mesh.normals, mesh.uvs.len(), mesh.faces[0].uvs), (&mesh.positions, 0, [0; 3]));

    let zeros = Node { vertices: vec![[0.0; 5]; 3], ..triangle() };
    assert!(patched(zeros, &[(580, 0)], &[]).mesh().unwrap().normals.is_empty());
    assert!(patched(triangle(), &[(556, none)], &[Code::REPAIRED]).mesh().unwrap().faces.is_empty());
}

#[test]
fn an_animation_may_have_no_nodes_and_a_file_may_have_a_tail() {
    let mut file = Model::of(vec![emitter()]).animated_by(Vec::new()).to_binary();
    file.extend(b"padding");
    assert!(parse(file).clean().animations[0].nodes.is_empty());
}
