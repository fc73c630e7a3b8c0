//! What holds for every way of writing a file, and for every part of one.

use emberlane::Program;
use emberlane_common::testing::{Player, is_finite, marked_text, png};
use fastrand::Rng;

use crate::support::*;

/// A scalar, or a map's members, or a list's items, which have no keys.
enum Tree {
    Scalar(String),
    Members(Vec<(&'static str, Tree)>),
}

fn map<const N: usize>(members: [(&'static str, Tree); N]) -> Tree {
    Tree::Members(members.into())
}

fn scalar(value: impl ToString) -> Tree {
    Tree::Scalar(value.to_string())
}

fn any_curve(rng: &mut Rng) -> Tree {
    let count = rng.usize(1..5);
    let mut key = |at| {
        (
            "",
            map([
                ("time", scalar(at as f32 / 4.0)),
                ("value", scalar(rng.f32())),
                ("inSlope", scalar(rng.i8(-3..3))),
            ]),
        )
    };
    let curve = map([("m_Curve", Tree::Members((0..count).map(&mut key).collect()))]);
    map([("minMaxState", scalar(rng.u8(0..2))), ("scalar", scalar(rng.f32() + 0.5)), ("maxCurve", curve)])
}

fn any_system(rng: &mut Rng) -> Tree {
    let mut module = |keys: &[&'static str]| {
        Tree::Members(
            [("enabled", scalar(1))]
                .into_iter()
                .chain(keys.iter().map(|&key| (key, any_curve(rng))))
                .collect(),
        )
    };
    map([
        ("m_GameObject", map([("fileID", scalar(10))])),
        ("InitialModule", module(&["startLifetime", "startSpeed", "startSize"])),
        ("EmissionModule", module(&["rateOverTime"])),
        ("SizeModule", module(&["curve"])),
        ("ForceModule", module(&["x", "y", "z"])),
    ])
}

/// In braces, which the YAML crate alone parses.
fn flow(tree: &Tree, comma: &str) -> String {
    let Tree::Members(members) = tree else { return block(tree, 0, &mut Rng::with_seed(0)).trim().into() };
    let member = |(key, value): &(&str, Tree)| {
        format!("{key}{}{}", if key.is_empty() { "" } else { ": " }, flow(value, comma))
    };
    let inside = Vec::from_iter(members.iter().map(member)).join(comma);
    if members[0].0.is_empty() { format!("[{inside}]") } else { format!("{{{inside}}}") }
}

/// What follows a key or a dash at `indent`, in any of YAML's styles.
fn block(tree: &Tree, indent: usize, rng: &mut Rng) -> String {
    let members = match tree {
        Tree::Scalar(text) if indent == 0 => return format!(" {text}"),
        Tree::Scalar(text) => {
            return match rng.u8(..8) {
                0 => format!(" '{text}'"),
                1 => format!("   {text} # note"),
                2 => format!("\n{:indent$}  {text}", ""),
                3 => format!(" {text} \n\n# note"),
                _ => format!(" {text}"),
            };
        }
        _ if rng.u8(..6) == 0 => return format!(" {}", flow(tree, &format!(",\n{:indent$}  ", ""))),
        Tree::Members(members) => members,
    };
    let indent = indent + rng.usize(usize::from(!members[0].0.is_empty())..5);
    let member = |(key, value): &(&str, Tree)| match *key {
        "" => {
            // An item's first key goes on the line of its dash, if there is room.
            let (item, margin) = (block(value, indent, rng), format!("\n{:indent$} ", ""));
            format!(
                "\n{:indent$}-{}",
                "",
                item.strip_prefix(&margin).filter(|it| it.starts_with(' ')).unwrap_or(&item)
            )
        }
        _ => format!("\n{:indent$}{key}:{}", "", block(value, indent, rng)),
    };
    members.iter().map(member).collect()
}

#[test]
fn any_layout_of_a_system_is_read_as_its_flow_form_is() {
    let renderer = document(199, 13, "ParticleSystemRenderer", "m_GameObject: {fileID: 10}\nm_Enabled: 1");
    let file = |system: String| {
        format!("{HEADER}{}{renderer}--- !u!198 &12\nParticleSystem:{system}", empty(10, "A", 0))
    };
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let tree = any_system(rng);
        let (expected, text) = (load(file(format!(" {}", flow(&tree, ", ")))), file(block(&tree, 0, rng)));
        assert!(expected.value.is_some() && load(&text).value == expected.value, "{text}");
    }
}

#[test]
fn a_file_is_the_same_as_people_save_it() {
    let text = sparks().replace("Sparks", "Étincelles");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(bytes));
    let latin = Vec::from_iter(text.chars().map(|character| character as u8));
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n"),
        format!("\u{feff}{}\0", text.trim_end()),
        text.replace(": 0.", ": .")
            .replace("Sec: 5", "Sec: +5e0")
            .replace("looping: 0", "looping: false")
            .replace(": 50", ": 50.0"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin,
    ]) {
        assert_eq!(load(bytes).clean(), load(&text).clean());
    }
}

#[test]
fn every_truncation_gives_a_located_error_or_an_effect_that_plays() {
    let changes = [(13, "m_Materials.Array.data[0]", &*reference(2100000, 1)), (12, "lengthInSec", "2")];
    let texts = [
        [HEADER, &instance(1000, 5, 0, &changes), &stripped(4, 50, 1000, 11, 5), &empty(60, "Arm", 50)]
            .concat(),
        sparks(),
        material(211, &[("_Mode", "2"), ("_MainTex", &reference(2800000, 2))]),
    ];
    let (mut loaded, mut refused) = (0, 0);
    for (cut, length) in
        (0..texts.len()).flat_map(|cut| (0..texts[cut].len()).map(move |length| (cut, length)))
    {
        let [own, nested, material] =
            [0, 1, 2].map(|at| if at == cut { &texts[at][..length] } else { &texts[at] });
        let files = Files::default().with(5, "b.prefab", nested).with(1, "a.mat", material);
        let outcome = files.with(2, "a.png", png(1, 1, |_, _| [9; 4])).load(own);
        assert!(outcome.diagnostics.iter().all(|it| marked_text(it).is_some()), "{outcome:?}");
        match outcome.value {
            Some(imported) if length % 16 == 0 => {
                assert!(is_finite(&Player::new(&imported.effect).at(0.1).world))
            }
            Some(imported) => loaded += usize::from(Program::compile(&imported.effect).is_ok()),
            None => refused += 1,
        }
    }
    assert!(loaded > 500 && refused > 100, "{loaded} loaded, and {refused} refused");
}
