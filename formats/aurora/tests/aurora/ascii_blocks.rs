//! The outline of an ASCII model: its header, its blocks and its tree.

use emberlane_aurora::document::{Classification, Controller, NodeKind};
use emberlane_common::Code;

use crate::support::{animated, geometry, node, parents, parse, parse_lines};

const PLAIN: &str = "newmodel m;beginmodelgeom m;node dummy é;endnode;endmodelgeom m;donemodel m";

#[test]
fn the_header_is_read_and_has_defaults() {
    let header = "m;setsupermodel m Base;classification Effect;setanimationscale 1.5;filedependancy a.max;";
    let full = parse_lines(&PLAIN.replacen("m;", header, 1)).clean();
    assert_eq!((full.name.as_str(), full.supermodel.unwrap().as_str()), ("m", "base"));
    assert_eq!((full.classification, *full.animation_scale), (Classification::Effect, 1.5));

    let plain = parse_lines(&PLAIN.replacen("m;", "m;setsupermodel m Null;", 1)).clean();
    assert_eq!((plain.supermodel, plain.classification), (None, Classification::Other));
    assert_eq!(*plain.animation_scale, 1.0);
}

#[test]
fn junk_around_the_model_is_ignored() {
    let text = format!("<log>;Node \"a\" is bad;1 2 3;{PLAIN};node dummy late;</log>;\0");
    assert_eq!(parse_lines(&text).clean(), parse_lines(PLAIN).clean());
}

#[test]
fn every_text_encoding_gives_the_same_document() {
    let text = PLAIN.replace(';', "\r\n");
    let latin_1: Vec<_> = text.chars().map(|character| character as u8).collect();
    let utf_16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin_1, utf_16, format!("\u{feff}{text}").into_bytes()] {
        assert_eq!(parse(bytes).clean(), parse_lines(PLAIN).clean());
    }
}

#[test]
fn a_file_without_a_model_or_a_node_is_an_error() {
    for text in ["", "node dummy a;endnode", "# newmodel m"] {
        assert!(parse_lines(text).error().message.contains("`newmodel`"));
    }
    let outcome = parse_lines(";newmodel m;beginmodelgeom m;endmodelgeom m;donemodel m");
    assert_eq!(outcome.error().to_string(), "fx.mdl:2:10: the model's geometry has no node");
}

#[test]
fn each_unclosed_block_warns_and_is_closed() {
    let closed = "newmodel m;beginmodelgeom m;node dummy a;endnode;node dummy b;endnode;endmodelgeom;\
        newanim x;node dummy c;endnode;doneanim;newanim y;node dummy d;scale 2;endnode;doneanim;donemodel";
    let cases: [(&str, &str, &[&str]); 7] = [
        ("a;endnode", "a", &["a"]),
        ("b;endnode", "b", &["b"]),
        ("b;endnode;endmodelgeom", "b", &["beginmodelgeom", "b"]),
        ("c;endnode", "c", &["c"]),
        ("doneanim;newanim", "newanim", &["x"]),
        ("endnode;doneanim;donemodel", "donemodel", &["y", "d"]),
        (";endnode;doneanim;donemodel", "", &["y", "d", "scale"]),
    ];
    for (whole, cut, marked) in cases {
        let warnings: Vec<_> = marked.iter().map(|&text| (Code::LOOSE_SYNTAX, text)).collect();
        assert_eq!(
            parse_lines(&closed.replace(whole, cut)).with_warnings(&warnings),
            parse_lines(closed).clean()
        );
    }
}

#[test]
fn statements_out_of_place_warn_and_the_rest_is_read() {
    let text = "newmodel m;endnode;doneanim;length 2;1 2;node dummy é;3 4;5 6;endnode;endmodelgeom;donemodel";
    let loose = |text| (Code::LOOSE_SYNTAX, text);
    let warnings =
        [loose("endnode"), loose("doneanim"), (Code::UNKNOWN_KEY, "length"), loose("node"), loose("3")];
    assert_eq!(parse_lines(text).with_warnings(&warnings), parse_lines(PLAIN).clean());
}

#[test]
fn an_unknown_node_type_keeps_its_place_and_its_fields() {
    let other = node("emiter", "position 1 2 3;birthrate 5", &[(Code::UNKNOWN_VALUE, "emiter")]);
    assert_eq!(other.kind, NodeKind::Other("emiter".into()));
    assert_eq!(other.rest(Controller::Position), [1.0, 2.0, 3.0, 0.0]);
    assert_eq!((other.properties[0].name.as_str(), other.properties[0].value.as_str()), ("birthrate", "5"));
}

/// Dummies from pairs such as `child<parent`.
fn tree(pairs: &str) -> String {
    pairs.split(' ').map(|pair| format!("node dummy {};endnode;", pair.replace('<', ";parent "))).collect()
}

#[test]
fn a_parent_is_the_latest_earlier_node_of_its_name_or_else_the_first_later_one() {
    let document = geometry(&tree("early<A! root<NULL a!<root a!<a! x<a! a!<root")).clean();
    assert_eq!(parents(&document), [Some(2), None, Some(1), Some(2), Some(3), Some(1)]);
    assert_eq!(document.parents_first(), [1, 2, 0, 3, 4, 5]);
}

#[test]
fn unknown_parents_and_cycles_attach_to_the_root() {
    let warnings = ["nobody", "own", "c"].map(|text| (Code::REPAIRED, text));
    let document = geometry(&tree("a<nobody root own<own tail<b b<c c<b")).with_warnings(&warnings);
    assert_eq!(parents(&document), [Some(1), None, Some(1), Some(4), Some(1), Some(4)]);

    let rootless = geometry(&tree("a<b b<a")).with_warnings(&[(Code::REPAIRED, "b")]);
    assert_eq!(parents(&rootless), [None, Some(0)]);
}

#[test]
fn spans_lead_back_to_lines() {
    let document = geometry("node emitter e;;mass 2;xgrid 4;endnode").clean();
    let (node, line) = (&document.nodes[0], |offset| document.file().position(offset).unwrap().line);
    let emitter = node.emitter().unwrap();
    let spans = [document.span(), node.span(), node.tracks[0].span, emitter.x_grid.span, emitter.y_grid.span];
    assert_eq!(spans.map(|span| line(span.start)), [1, 3, 5, 6, 3]);
}

#[test]
fn a_misspelt_keyword_gets_the_nearest_real_one_in_any_block() {
    for (outcome, meant) in [
        (parse_lines(&PLAIN.replacen("m;", "m;setsupermodle m base;", 1)), "setsupermodel"),
        (animated("lenght 1"), "length"),
        (animated("node dummy d;positonkey;0 1 2 3;endnode"), "position"),
        (geometry("node trimesh t;parnet NULL;period 1;shadow 0;specular 0 0 0;endnode"), "parent"),
        (geometry("node reference r;refModle sword;endnode"), "refmodel"),
    ] {
        let help: Vec<_> = outcome.diagnostics.into_iter().map(|warning| warning.help).collect();
        assert_eq!(help, [Some(format!("did you mean `{meant}`?"))]);
    }
    animated("node reference d;refModel sword;endnode").clean();
}
