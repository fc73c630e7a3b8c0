//! Files that are cut short, lie about themselves, or are huge.

use emberlane_common::{Code, Limits};

use crate::{
    fixture::{Kind, MODEL_START, Model, Node, Style, get, pointer_to, put},
    support::{geometry, parse, parse_with},
};

/// `root`, with the children `spark` and `shard`, and an animation with an event.
fn small_model() -> Vec<u8> {
    let mesh = Node {
        vertices: vec![[0.0; 5]; 3],
        faces: vec![[0, 1, 2]],
        ..Node::new(Kind::Mesh, "shard", Some(0))
    };
    let spark = Node::new(Kind::Emitter, "spark", Some(0)).with(88, &[&[0.0, 5.0]]);
    let root = Node::new(Kind::Dummy, "root", None);
    let mut model = Model::of(vec![root.clone(), spark, mesh]).animated_by(vec![root]);
    model.animations[0].events.push((0.0, "detonate".into()));
    model.to_binary()
}

/// Checks that `value` at `pointer` gives an error that says `cause` and marks the bytes at `blamed`.
#[track_caller]
fn assert_refused(pointer: usize, value: usize, blamed: usize, cause: &str) {
    let mut file = small_model();
    put(&mut file, pointer, value);
    let outcome = parse(file);
    let error = outcome.error();
    assert_eq!((error.code, error.span.unwrap().start), (Code::SYNTAX, MODEL_START + blamed), "{error}");
    assert!(error.message.contains(cause), "{error}");
}

#[test]
fn every_truncation_of_a_binary_model_is_an_error() {
    let file = Model::random(1).to_binary();
    let raw_start = MODEL_START + u32::from_le_bytes(file[4..8].try_into().unwrap()) as usize;
    for length in 1..file.len() {
        let outcome = parse(&file[..length]);
        // Without any of its raw data, it has the very shape of a KotOR model.
        let cause = if length == raw_start { "KotOR" } else { "cut short" };
        assert!(outcome.error().message.contains(cause) && outcome.error().span.unwrap().end <= length);
    }
}

#[test]
fn a_kotor_model_is_named_as_another_format() {
    for [mdx_size, address] in [[96, 0], [0, 0x0041_3670]] {
        let header = [0, 276, mdx_size, address].map(u32::to_le_bytes);
        let outcome = parse([header.as_flattened(), &[0; 272]].concat());
        assert!(outcome.error().code == Code::UNKNOWN_FORMAT && outcome.error().message.contains("KotOR"));
    }
}

#[test]
fn every_truncation_that_the_header_agrees_with_is_an_error() {
    let file = Model::random(2).to_binary();
    let (model, raw) =
        file[MODEL_START..].split_at(u32::from_le_bytes(file[4..8].try_into().unwrap()) as usize);
    let rebuilt = |model: &[u8], raw: &[u8]| {
        let header = [0, model.len(), raw.len()].map(|size| (size as u32).to_le_bytes());
        parse([header.as_flattened(), model, raw].concat())
    };
    rebuilt(model, raw).clean();
    // The last byte of the model data is padding.
    let outcomes = (0..model.len() - 1).map(|length| rebuilt(&model[..length], raw));
    for outcome in outcomes.chain((0..raw.len()).map(|length| rebuilt(model, &raw[..length]))) {
        assert!(outcome.error().message.contains("would take"));
    }
}

#[test]
fn pointers_and_counts_that_lead_outside_are_errors() {
    let file = small_model();
    let [root, spark, shard] = ["root", "spark", "shard"].map(|name| pointer_to(&file, name));
    let animation = get(&file, get(&file, 120));
    let arrays = [120, root + 72, spark + 84, spark + 96, shard + 120, animation + 184];
    let pointers =
        [72, get(&file, 120), get(&file, root + 72), animation + 72, shard + 556, shard + 564, shard + 580];
    for absurd in [file.len(), 0x4000_0000, 0x8000_0001, 0xffff_fffe] {
        pointers.iter().chain(&arrays).for_each(|&at| assert_refused(at, absurd, at, "would take"));
        arrays.iter().for_each(|&at| assert_refused(at + 4, absurd, at, "would take"));
    }
    assert_refused(shard + 560, 0xffff, shard + 556, "a mesh's positions");
    assert_refused(72, 0, 72, "null");
}

#[test]
fn a_controller_that_leaves_its_node_is_an_error() {
    let file = small_model();
    let controller = get(&file, pointer_to(&file, "spark") + 84);
    assert_refused(controller + 4, 0x7fff, controller + 6, "32767 numbers");
    assert_refused(controller + 4, 0xffff, controller + 4, "-1 rows");
    assert_refused(controller + 6, 0x0001_0002, controller + 6, "from index 2");
    assert_refused(controller + 6, 0xffff_0000, controller + 8, "from index 65535");
}

#[test]
fn a_node_that_is_reached_twice_is_an_error() {
    let file = small_model();
    let [root, spark] = ["root", "spark"].map(|name| pointer_to(&file, name));
    let second_child = get(&file, root + 72) + 4;
    assert_refused(second_child, root, second_child, "`root` is reached twice");
    assert_refused(second_child, spark, second_child, "`spark` is reached twice");
}

#[test]
fn structures_that_overlap_to_multiply_work_are_an_error() {
    let assert_overlaps = |file| assert!(parse(file).error().message.contains("overlap"));
    let long_list = || Node::new(Kind::Dummy, "root", None).with(36, &vec![&[0.0, 1.0][..]; 20_000]);
    let plain = || Model::of(vec![Node::new(Kind::Dummy, "plain", None)]);

    let mut model = plain().animated_by(vec![long_list()]);
    (0..1000).for_each(|_| model.animations.push(Default::default()));
    let mut file = model.to_binary();
    let (list, first) = (get(&file, 120), get(&file, get(&file, 120)));
    (1..=1000).for_each(|index| put(&mut file, list + 4 * index, first));
    assert_overlaps(file);

    let many_lists = (0..1000).fold(long_list(), |node, _| node.with(36, &[]));
    let mut file = plain().animated_by(vec![many_lists]).to_binary();
    let first = MODEL_START + get(&file, pointer_to(&file, "root") + 84);
    (1..=1000).for_each(|index| file.copy_within(first..first + 12, first + 12 * index));
    assert_overlaps(file);
}

#[test]
fn a_chain_of_a_hundred_thousand_nodes_parses_in_both_encodings() {
    let link = |index: usize| Node::new(Kind::Dummy, "link", index.checked_sub(1));
    let chain: Vec<_> = (0..100_000).map(link).collect();
    let model = Model::of(chain.clone()).animated_by(chain);
    for bytes in [model.to_binary(), model.to_ascii(Style::Tidy).into_bytes()] {
        let document = parse(bytes).clean();
        assert!(document.nodes.iter().enumerate().all(|(index, node)| node.parent == index.checked_sub(1)));
        assert_eq!((document.parents_first().len(), document.animations[0].nodes.len()), (100_000, 100_000));
    }
}

#[test]
fn a_cycle_of_a_hundred_thousand_nodes_is_cut_once() {
    let link = |index| format!("node dummy n{index};parent n{};endnode;", (index + 1) % 100_000);
    let nodes: String = (0..100_000).map(link).collect();
    let document = geometry(&nodes).with_warnings(&[(Code::REPAIRED, "n1")]);
    assert_eq!(document.parents_first()[..2], [0, 99_999]);
}

#[test]
fn a_flood_of_unknown_fields_is_kept_with_few_warnings() {
    let fields: String = (0..100_000).map(|index| format!("field{index} 1;")).collect();
    let outcome = geometry(&format!("node emitter e;{fields}endnode"));
    assert_eq!(outcome.diagnostics.len(), Limits::default().diagnostics + 1);
    assert_eq!(outcome.value.unwrap().nodes[0].properties.len(), 100_000);
}

#[test]
fn whatever_can_repeat_counts_against_the_memory_limit() {
    let mut limits = Limits::default();
    limits.model_bytes = 10_000;
    let floods = [
        ("", "node dummy a\nendnode\n"),
        ("", "newanim a\ndoneanim\n"),
        ("newanim a\n", "event 0 e\n"),
        ("newanim a\n", "node dummy a\nendnode\n"),
        ("newanim a\nnode dummy a\nmasskey\n", "0 0\n"),
        ("node trimesh a\nverts\n", "0 0 0\n"),
        ("node light a\n", "field 1\n"),
        ("node light a\nflaresizes\n", "0\n"),
    ];
    for (start, repeated) in floods {
        let text = |count| format!("newmodel m\nnode dummy root\n{start}{}", repeated.repeat(count));
        assert!(parse_with(text(5), limits).value.is_some(), "{repeated}");
        assert_eq!(parse_with(text(1000), limits).error().code, Code::OVER_LIMIT, "{repeated}");
    }
    assert_eq!(parse_with(Model::random(1).to_binary(), limits).error().code, Code::OVER_LIMIT);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let mut limits = Limits::default();
    limits.file_bytes = 100;
    let outcome = parse_with(small_model(), limits);
    assert_eq!((outcome.value, outcome.diagnostics[0].code), (None, Code::OVER_LIMIT));
}
