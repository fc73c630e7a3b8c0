//! The fields of an ASCII model's geometry.

use std::f32::consts::FRAC_1_SQRT_2;

use emberlane_aurora::document::{
    Blend, Controller, Emitter, MeshKind, NodeKind, PointToPoint, Render, Spawn, Update,
};
use emberlane_common::{Code, testing::assert_near};

use crate::support::{geometry, node};

#[track_caller]
fn emitter(fields: &str, warnings: &[(Code, &str)]) -> Emitter {
    node("emitter", fields, warnings).emitter().unwrap().clone()
}

#[track_caller]
fn mass(value: &str, warnings: &[(Code, &str)]) -> f32 {
    node("emitter", &format!("mass 9;mass {value}"), warnings).rest(Controller::Mass)[0]
}

#[test]
fn numbers_take_every_usual_spelling_and_the_last_repeat_wins() {
    for (text, value) in [(".5", 0.5), ("+2.", 2.0), ("-8.5e-007", -8.5e-7), ("-800", -800.0), ("3 #4", 3.0)]
    {
        assert_eq!(mass(text, &[]), value);
    }
    let fields = emitter("xgrid 4.0;ygrid -2;bounce TRUE;splat 1;splat false;loop 1.0;texture a#b", &[]);
    assert_eq!((*fields.x_grid, *fields.y_grid), (4, -2));
    assert_eq!([*fields.bounce, *fields.splat, *fields.looping], [true, false, true]);
    assert_eq!(*fields.texture.unwrap(), "a#b");
}

#[test]
fn a_bad_number_warns_and_reads_as_zero() {
    for text in ["1.#QNAN", "-1.#IND", "1.#INF00e+000", "nan", "-inf", "-nan(ind)", "1e39"] {
        assert_eq!(mass(text, &[(Code::REPAIRED, text)]), 0.0);
    }
    assert_eq!(mass("heavy", &[(Code::WRONG_TYPE, "heavy")]), 0.0);
    assert_eq!(mass("", &[(Code::MISSING_KEY, "")]), 0.0);
    assert_eq!(
        node("dummy", "position 1", &[(Code::MISSING_KEY, "")]).rest(Controller::Position),
        [1.0, 0.0, 0.0, 0.0]
    );
    assert_eq!(*emitter("xgrid 2.5", &[(Code::REPAIRED, "2.5")]).x_grid, 2);
    assert!(geometry("node dummy n;scale 1,5;endnode").diagnostics[0].message.contains("comma"));
}

#[test]
fn an_orientation_is_an_axis_of_any_length_and_an_angle() {
    let quaternion = |text| node("dummy", &format!("orientation {text}"), &[]).rest(Controller::Orientation);
    for axis in ["0 5 0 1.5707964", "0 1e38 0 1.5707964", "0 -1e-40 0 -1.5707964"] {
        assert_near(quaternion(axis), [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], 1e-6);
    }
    assert_eq!(quaternion("0 0 0 2"), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn missing_fields_have_defaults_and_stay_distinguishable() {
    let bare = node("emitter", "sizeMid 0", &[]);
    let fields = bare.emitter().unwrap();
    assert_eq!(
        (*fields.update, *fields.render, *fields.blend),
        (Update::Fountain, Render::Normal, Blend::Lighten)
    );
    assert_eq!(bare.rest(Controller::ColorEnd), [1.0, 1.0, 1.0, 0.0]);
    let scalars = [Controller::AlphaEnd, Controller::Scale, Controller::PercentMid, Controller::LifeExp];
    assert_eq!(scalars.map(|controller| bare.rest(controller)[0]), [1.0, 1.0, 0.5, 0.0]);
    assert!(
        bare.tracks.get(Controller::SizeMid).is_some() && bare.tracks.get(Controller::SizeMidY).is_none()
    );
}

#[test]
fn each_flag_sets_its_own_field() {
    let keywords = "p2p affectedByWind m_isTinted bounce splat random inherit inheritvel inherit_local \
        inherit_part twosidedtex loop";
    for (index, keyword) in keywords.split(' ').enumerate() {
        let set = emitter(&format!("{keyword} 1"), &[]);
        let flags = [
            [set.p2p, set.affected_by_wind, set.tinted, set.bounce, set.splat, set.random_frame],
            [
                set.inherit,
                set.inherit_velocity,
                set.inherit_local,
                set.inherit_part,
                set.two_sided,
                set.looping,
            ],
        ];
        assert!(
            flags.as_flattened().iter().enumerate().all(|(other, flag)| **flag == (other == index)),
            "{keyword}"
        );
    }
}

#[test]
fn modes_and_fixed_numbers_are_read() {
    let modes = emitter("update single;render MOTION_BLUR;blend lighten;spawntype 1;texture NULL", &[]);
    assert_eq!(
        (*modes.update, *modes.render, *modes.blend),
        (Update::Single, Render::MotionBlur, Blend::Lighten)
    );
    assert_eq!((*modes.spawn, modes.texture), (Spawn::PerMetre, None));

    let numbers = emitter("deadspace 1;blastRadius 2;blastLength 3;renderorder 4", &[]);
    assert_eq!([*numbers.dead_space, *numbers.blast_radius, *numbers.blast_length], [1.0, 2.0, 3.0]);
    assert_eq!(*numbers.render_order, 4);
}

#[test]
fn an_unknown_mode_warns_and_takes_the_default() {
    let warnings = ["Explode", "Flat", "Add", "7", "Arc"].map(|text| (Code::UNKNOWN_VALUE, text));
    let fields = "update Single;update Explode;render Flat;blend Add;p2p_sel 7;p2p_type Arc";
    assert_eq!(emitter(fields, &warnings), emitter("", &[]));
}

#[test]
fn any_spawntype_but_zero_counts_by_the_metre() {
    for number in [-1, 1, 2] {
        assert_eq!(*emitter(&format!("spawntype {number}"), &[]).spawn, Spawn::PerMetre);
    }
}

#[test]
fn p2p_type_overrides_p2p_sel_in_either_order() {
    use PointToPoint::{Bezier, Gravity};
    let cases = [
        ("p2p_sel 0", Gravity),
        ("p2p_sel 1", Bezier),
        ("p2p_sel 2", Gravity),
        ("p2p_type Gravity;p2p_sel 1", Gravity),
        ("p2p_sel 2;p2p_type Bezier", Bezier),
    ];
    for (fields, kind) in cases {
        assert_eq!(*emitter(fields, &[]).p2p_kind, kind, "{fields}");
    }
}

#[test]
fn aliases_mean_the_same() {
    let cases = [
        ("emitter", "chunk a;twosidedtext 1;m_istnited 1", "chunkName a;twosidedtex 1;m_isTinted 1"),
        ("emitter", "subdivision 6;blend PunchThrough", "lightningSubDiv 6;blend Punch-Through"),
        ("trimesh", "texture0 a;setfillumcolor 1 0 1", "bitmap a;selfillumcolor 1 0 1"),
    ];
    for (node_type, alias, usual) in cases {
        assert_eq!(node(node_type, alias, &[]), node(node_type, usual, &[]));
    }
}

#[test]
fn editor_leftovers_are_kept_without_a_warning() {
    let leftovers = "wirecolor iconSize update_sel render_sel blend_sel spawntype_sel chunky \
        lockAxes gizmo center Dummy Cone_Angle_Manipulator detonate";
    for keyword in leftovers.split(' ') {
        let kept = node("emitter", &format!("{keyword} 0;{keyword} A \t b;{keyword}key;0 1;endlist"), &[]);
        let [plain, keyed] = &kept.properties[..] else { panic!("{:?}", kept.properties) };
        assert_eq!((&*plain.name, plain.value.as_str()), (&keyword.to_lowercase(), "A b"));
        assert_eq!(keyed.rows, ["0 1"]);
        assert!(kept.tracks.is_empty());
    }
}

#[test]
fn any_other_field_of_an_emitter_warns() {
    let outcome = geometry("node emitter e;birthrat 5;radius 2;verts 1;0 0 0;endnode");
    assert_eq!(outcome.diagnostics[0].help.as_deref(), Some("did you mean `birthrate`?"));
    outcome.with_warnings(&["birthrat", "radius", "verts"].map(|text| (Code::UNKNOWN_KEY, text)));
}

#[test]
fn a_light_is_exposed_with_its_lists() {
    let light = node("light", "texturenames 2;Flare;radius;flaresizes 2;1;2;radius 4;shadow 1", &[]);
    assert_eq!((&light.kind, light.rest(Controller::Radius)[0]), (&NodeKind::Light, 4.0));
    let kept: Vec<_> = light
        .properties
        .iter()
        .map(|kept| format!("{} {} {:?}", *kept.name, kept.value, kept.rows))
        .collect();
    assert_eq!(kept, [r#"flaresizes 2 ["1", "2"]"#, "shadow 1 []", r#"texturenames 2 ["Flare", "radius"]"#]);

    assert_eq!(node("light", "texturenames 9;a", &[(Code::REPAIRED, "9")]).properties[0].rows, ["a"]);
}

#[test]
fn a_reference_names_a_model() {
    let NodeKind::Reference(reference) = node("reference", "refModel FX_ref;reattachable 1", &[]).kind else {
        panic!("it should be a reference");
    };
    assert_eq!((reference.model.unwrap().as_str(), reference.reattachable), ("fx_ref", true));
}

const TRIANGLE: &str = "verts 3;0 0 0;1 0 0;0 2 0;tverts 2;0 0 0;1 .5 0";

#[test]
fn a_mesh_is_read_and_its_other_lists_are_skipped() {
    let skipped = "normals 1;0 0 1;colors 1;1 1 1;constraints 1;255;weights 2;alpha 1;b 1;\
        aabb 0 0 0 1 1 1 -1;0 0 0 1 1 1 0";
    let fields =
        format!("alpha .5;{TRIANGLE};{skipped};faces 1;0 1 2 4 1 0 1 9;bitmap Rock;diffuse 1 0 .5;render 0");
    let node = node("skin", &fields, &[]);
    let mesh = node.mesh().unwrap();
    assert_eq!(
        (mesh.kind, mesh.positions[2], &mesh.uvs[..]),
        (MeshKind::Skin, [0.0, 2.0, 0.0], &[[0.0, 0.0], [1.0, 0.5]][..])
    );
    assert_eq!(
        (mesh.faces[0].vertices, mesh.faces[0].smoothing_groups, mesh.faces[0].uvs),
        ([0, 1, 2], 4, [1, 0, 1])
    );
    assert_eq!(
        (mesh.bitmap.as_ref().unwrap().as_str(), mesh.diffuse, mesh.render),
        ("rock", [1.0, 0.0, 0.5], false)
    );
    assert_eq!((node.rest(Controller::Alpha)[0], node.properties.len(), mesh.normals.len()), (0.5, 0, 0));
}

#[test]
fn indices_outside_a_mesh_are_repaired() {
    let fields = format!("{TRIANGLE};faces 3;0 1 3 0 0 0 0;-1 1 2 0 0 0 0;2 1 0 0 1 2 1");
    let repaired = node("trimesh", &fields, &[(Code::REPAIRED, "n"); 2]);
    let faces: Vec<_> = repaired.mesh().unwrap().faces.iter().map(|face| (face.vertices, face.uvs)).collect();
    assert_eq!(faces, [([2, 1, 0], [1, 0, 1])]);

    let untextured = node("trimesh", "verts 1;0 0 0;faces 1;0 0 0 0 5 6 7", &[]);
    assert_eq!(untextured.mesh().unwrap().faces[0].uvs, [0; 3]);
}
