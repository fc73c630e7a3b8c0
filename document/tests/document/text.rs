//! An edit changes only what was edited, however the file is laid out.

use emberlane_document::{Path, Value};

use crate::support::Open;

/// Each case is a text, a path, its new value or else a reset, and the text that results.
#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    for &(before, path, value, after) in cases {
        let mut open = Open::with(before);
        if value.is_empty() {
            open.reset(&path.into()).unwrap()
        } else {
            open.put(path, value)
        }
        assert_eq!(open.rest(), after, "{path} = {value}");
    }
}

#[test]
fn a_value_keeps_its_line_and_the_spelling_of_its_other_numbers() {
    check(&[
        ("[[pools]]\n  life=2   # why\n", "pools.0.life", "3", "[[pools]]\n  life=3   # why\n"),
        (
            "pools = [{ gravity = [ 0.0,-9.80 , 1e0 ] }]",
            "pools.0.gravity",
            "[0, -5, 1]",
            "pools = [{ gravity = [ 0.0,-5 , 1e0 ] }]",
        ),
        ("[[pools]]\ncapacity = 1_000\n", "pools.0.capacity", "1000", "[[pools]]\ncapacity = 1_000\n"),
        (
            "[[pools]]\nlook.angle = '30 deg'\n",
            "pools.0.look.angle",
            "0.78539819",
            "[[pools]]\nlook.angle = \"45 deg\"\n",
        ),
        (
            "[[pools]]\n\"look\" . 'size' = 1\nlife = 2\nlook.alpha = 1\n",
            "pools.0.look.size",
            "2",
            "[[pools]]\n\"look\" . 'size' = 2\nlife = 2\nlook.alpha = 1\n",
        ),
        ("seed = 16777216\n", "seed", "16777217", "seed = 16777217\n"),
    ]);
}

#[test]
fn numbers_are_short() {
    let mut open = Open::with("[[pools]]\ngravity = [0.123456789, 0, 0]\n");
    open.set(&"pools.0.life".into(), 0.1_f32 + 0.2 + f32::EPSILON / 4.0).unwrap();
    open.set(&"pools.0.gravity".into(), [0.123_456_79, -0.0, 1.0 / 3.0]).unwrap();
    open.set(&"pools.0.drag".into(), Value::rounded(1.2345, 2)).unwrap();
    assert_eq!(open.rest(), "[[pools]]\nlife = 0.3\ngravity = [0.123456789, 0, 0.333333]\ndrag = 1.23\n");
}

#[test]
fn a_new_key_goes_beside_its_neighbours() {
    check(&[
        (
            "[[pools]]\nlife = 2 # a\n# b\nlook.size = 1\n\n# c\n[[pools]]\n",
            "pools.0.drag",
            "1",
            "[[pools]]\nlife = 2 # a\ndrag = 1\n# b\nlook.size = 1\n\n# c\n[[pools]]\n",
        ),
        ("[[pools]]\n# a\nlife = 2", "pools.0.name", "'x'", "[[pools]]\nname = \"x\"\n# a\nlife = 2"),
        ("[[pools]] # a", "pools.0.life", "2", "[[pools]] # a\nlife = 2"),
        ("\n# a\n[[pools]]\n", "duration", "2", "duration = 2\n\n# a\n[[pools]]\n"),
        ("pools = [{}]\n", "pools.0.look.size", "2", "pools = [{ look.size = 2 }]\n"),
        (
            "[[pools]]\ndraw.material = { lit = true }\n",
            "pools.0.draw.material.blend",
            "'additive'",
            "[[pools]]\ndraw.material = { blend = \"additive\", lit = true }\n",
        ),
        (
            "[[pools]]\nlife = 2\n\n[pools.draw.material]\n  lit = true\n",
            "pools.0.draw.material.rim",
            "2",
            "[[pools]]\nlife = 2\n\n[pools.draw.material]\n  lit = true\n  rim = 2\n",
        ),
        (
            "[[pools]]\nlife = 2\n\n[pools.draw.material]\nlit = true\n",
            "pools.0.draw.layer",
            "2",
            "[[pools]]\nlife = 2\ndraw.layer = 2\n\n[pools.draw.material]\nlit = true\n",
        ),
        ("\n# a\n[[pools]]\n", "curves.fade", "[[0, 1]]", "\n[curves]\nfade = [[0, 1]]\n\n# a\n[[pools]]\n"),
    ]);
}

#[test]
fn short_forms_grow_only_as_far_as_they_must() {
    let emitter = |before: &str, path: &str, value, after: &str| {
        let [before, after] = [before, after].map(|it| format!("[[emitters]]\n{it}\nspeed = 1\n"));
        check(&[(&before, &format!("emitters.0.{path}"), value, &after)]);
    };
    emitter("shape = 'sphere' # a", "shape.sphere.radius.max", "2", "shape.sphere.radius = [0, 2] # a");
    emitter("shape.sphere.radius = 1", "shape.sphere.radius.max", "2", "shape.sphere.radius = [1, 2]");
    emitter("shape.sphere.radius = 1 # a", "shape.sphere.radius", "", "shape = \"sphere\" # a");
    emitter(
        "shape.arc.radius = { min = 0, max = 1 }",
        "shape.arc.radius.min",
        "1",
        "shape.arc.radius = { min = 1, max = 1 }",
    );
    emitter("shape.cone.radius = 2\nshape.cone.length = 2", "shape", "'box'", "shape = \"box\"");
    emitter("direction = [0, 1, 0]", "direction.along.0", "1", "direction = [1, 1, 0]");
    emitter("direction = [0, 1, 0]", "direction.cone.angle", "1", "direction.cone.angle = 1");
    emitter("position = 0", "position.1", "2", "position = [0, 2, 0]");
    check(&[
        (
            "textures = ['a.png']\n",
            "textures.0.mipmaps",
            "false",
            "textures = [{ name = \"a.png\", mipmaps = false }]\n",
        ),
        ("axes = 'z_up'\n", "axes.flat", "true", "axes = { up = [0, 0, 1], flat = true }\n"),
        ("[[pools]]\n", "pools.0.look.size", "1", "[[pools]]\n"),
    ]);
}

#[test]
fn a_reset_leaves_no_empty_table() {
    check(&[
        (
            "[[pools]]\n# a\nlook.size = 2 # b\nlife = 2\n",
            "pools.0.look.size",
            "",
            "[[pools]]\n# a\nlife = 2\n",
        ),
        (
            "[[pools]]\ndraw.geometry.sprite = { rows = 2 }\n",
            "pools.0.draw.geometry.sprite.rows",
            "",
            "[[pools]]\n",
        ),
        (
            "[[pools]]\n\n[pools.look]\nsize = 2\n\n[[pools]]\n",
            "pools.0.look.size",
            "",
            "[[pools]]\n\n[[pools]]\n",
        ),
        ("pools = [{ life = 2, drag = 1 }]\n", "pools.0.life", "", "pools = [{ drag = 1 }]\n"),
        ("pools = [{ life = 2, drag = 1 }]\n", "pools.0.drag", "", "pools = [{ life = 2 }]\n"),
        (
            "pools = [{ look.size = 2, life = 2, look.alpha = 0 }]\n",
            "pools.0.look",
            "",
            "pools = [{ life = 2 }]\n",
        ),
        ("pools = [{ life = 2 }]\n", "pools.0.life", "", "pools = [{}]\n"),
        ("[[emitters]]\ncycle.delay = 1\n", "emitters.0.cycle.delay", "", "[[emitters]]\ncycle = {}\n"),
    ]);
}

#[test]
fn the_points_of_a_curve_keep_their_lines_and_comments() {
    let curve = "[curves]\na = [\n  [0, 0.50], # start\n  [1, 1.0] # end\n]\n";
    check(&[
        (
            curve,
            "curves.a",
            "[[0, 0.5], [0.5, 2], [1, 1]]",
            "[curves]\na = [\n  [0, 0.50], # start\n  [0.5, 2],\n  [1, 1.0] # end\n]\n",
        ),
        (
            curve,
            "curves.a",
            "[[0, 0.5], [1, 1], [2, 0]]",
            "[curves]\na = [\n  [0, 0.50], # start\n  [1, 1.0], # end\n  [2, 0]\n]\n",
        ),
        ("signals = ['a' # a\n, 'b']", "signals", "['b']", "signals = [ # a\n 'b']"),
        ("signals = [\n'a'\n,\n'b']", "signals", "['a', 'c', 'b']", "signals = [\n'a', \"c\"\n,\n'b']"),
        (curve, "curves.a", "[[1, 1]]", "[curves]\na = [\n  [1, 1.0] # end\n]\n"),
        (
            curve,
            "curves.a",
            "[[0, 0.5], [1, 1, 'hold']]",
            "[curves]\na = [\n  [0, 0.50], # start\n  [1, 1.0, \"hold\"] # end\n]\n",
        ),
    ]);
}

#[test]
fn an_expression_may_have_several_lines_and_any_character() {
    let mut open = Open::with("pools = [{ life = 2 }]\n");
    for text in ["1 +\n  2", "\"\"\" \\ \t ' é", "\n", ""] {
        open.set(&Path::from("pools.0.life"), text).unwrap();
        assert_eq!(open.at("pools.0.life").written, Some(text.into()));
    }
}

#[test]
fn a_drag_is_one_step_and_one_that_comes_to_nothing_is_none() {
    let mut open = Open::with("[[pools]]\nlife = 2\n");
    for life in [3, 4, 5] {
        open.set(&"pools.0.life".into(), life).unwrap();
    }
    open.finish_step();
    open.put("pools.0.drag", "1");
    assert_eq!(open.undo_label(), Some("Set drag"));
    assert!(open.undo());
    for life in [6, 5] {
        open.set(&"pools.0.life".into(), life).unwrap();
    }
    open.finish_step();
    assert_eq!((open.undo_label(), open.redo_label()), (Some("Set life"), Some("Set drag")));
    assert!(open.undo() && !open.undo() && !open.is_modified());
    assert!(open.redo() && open.redo() && !open.redo());
    assert_eq!(open.rest(), "[[pools]]\nlife = 5\ndrag = 1\n");
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    let mut open = Open::with("[[pools]]\n");
    for path in ["pools.1.life", "pools.0.lief", "pools.0.life.size", ""] {
        assert!(open.set(&path.into(), 2).is_err(), "{path}");
    }
    assert_eq!((open.revision(), open.undo_label(), open.is_modified()), (0, None, false));
}
