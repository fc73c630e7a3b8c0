//! Animations and lists of keys in an ASCII model.

use emberlane_aurora::document::{Binder, Controller, Interpolation, Tracks};
use emberlane_common::Code;

use crate::support::{animated, keys, node, parse_lines};

/// The tracks that an animation gives the emitter, which it calls a dummy.
#[track_caller]
fn tracks(fields: &str, warnings: &[(Code, &str)]) -> Tracks {
    let mut document = animated(&format!("node dummy E;parent d;{fields};endnode")).with_warnings(warnings);
    document.animations.remove(0).nodes.remove(0).tracks
}

#[test]
fn an_animation_has_a_header_and_sorted_events() {
    let content =
        "length 2;transtime .25;animroot D;event 1 Hit;event 0 detonate;event -0 cast;event 0 detonate";
    let animation = animated(content).clean().animations.remove(0);
    assert_eq!((animation.name.as_str(), *animation.length, *animation.transition_time), ("a", 2.0, 0.25));
    assert_eq!(*animation.root.unwrap(), "d");
    let events: Vec<_> = animation.events.iter().map(|event| (event.time, event.name.as_str())).collect();
    assert_eq!(events, [(0.0, "detonate"), (0.0, "cast"), (0.0, "detonate"), (1.0, "hit")]);
}

#[test]
fn every_style_of_list_gives_the_same_sorted_keys() {
    let expected = [(0.0, 30.0), (0.5, -800.0), (0.5, 1.0)];
    for (count, end) in [("3", ""), ("", "endlist"), ("3.0", "ENDLIST"), ("", "")] {
        let found = tracks(&format!("birthratekey {count};.5 -800;;# gap;0 30;+.5 1;{end};mass 2"), &[]);
        assert_eq!(keys(&found, Controller::Birthrate), expected);
        assert_eq!(keys(&found, Controller::Mass), [(0.0, 2.0)], "a plain field is one key");
    }
}

#[test]
fn a_wrong_count_warns_and_the_rows_decide() {
    for count in ["1", "3", "-2", "99999999999"] {
        let found = tracks(&format!("masskey {count};0 1;1 2"), &[(Code::REPAIRED, count)]);
        assert_eq!(keys(&found, Controller::Mass), [(0.0, 1.0), (1.0, 2.0)]);
    }
}

#[test]
fn a_row_that_starts_with_a_non_finite_number_stays_in_its_list() {
    let found = tracks("masskey 2;nan 1;1 2", &[(Code::REPAIRED, "nan")]);
    assert_eq!(keys(&found, Controller::Mass), [(0.0, 1.0), (1.0, 2.0)]);
}

#[test]
fn an_empty_list_changes_nothing() {
    assert!(
        tracks("masskey;endlist;gravkey 0;xgridkey;endlist;detonatekey 0;detonatekey;detonate", &[])
            .is_empty()
    );
    assert_eq!(
        node("emitter", "subdivision 4;lightningSubDivkey 0", &[]).rest(Controller::LightningSubDiv)[0],
        4.0
    );
}

#[test]
fn keys_in_the_geometry_give_their_first_value() {
    assert_eq!(keys(&node("emitter", "masskey 1;3 7", &[]).tracks, Controller::Mass), [(0.0, 7.0)]);
    let several = node("emitter", "masskey;2 5;1 7", &[(Code::NO_EFFECT, "masskey")]);
    assert_eq!(keys(&several.tracks, Controller::Mass), [(0.0, 7.0)]);
}

#[test]
fn bezier_rows_hold_a_value_and_two_handles() {
    let found = tracks("positionbezierkey 1;2 1 2 3 4 5 6 7 8 9;p2p_bezier2key;0 1", &[]);
    let position = found.get(Controller::Position).unwrap();
    let key = position.keys()[0];
    assert_eq!(
        (position.interpolation, key.time, key.value),
        (Interpolation::Bezier, 2.0, [1.0, 2.0, 3.0, 0.0])
    );
    assert_eq!((key.in_handle, key.out_handle), ([4.0, 5.0, 6.0, 0.0], [7.0, 8.0, 9.0, 0.0]));
    assert_eq!(found.get(Controller::P2pBezier2).unwrap().interpolation, Interpolation::Linear);
}

#[test]
fn an_orientation_loses_its_handles_with_a_warning() {
    let found = tracks(
        "orientationbezierkey;1 0 0 1 2 1 1 1 1 1 1 1 1",
        &[(Code::NO_EFFECT, "orientationbezierkey")],
    );
    assert_eq!(found, tracks("orientationkey;1 0 0 1 2", &[]));
}

#[test]
fn detonations_are_times_and_a_counted_list_without_rows_fires_at_zero() {
    assert_eq!(keys(&tracks("detonatekey 2;1 1;.5", &[]), Controller::Detonate), [(0.5, 0.0), (1.0, 0.0)]);
    assert_eq!(keys(&tracks("detonatekey 1;", &[]), Controller::Detonate), [(0.0, 0.0)]);
}

#[test]
fn keys_on_fixed_and_unknown_fields_of_an_emitter_warn() {
    let warnings =
        [(Code::NO_EFFECT, "bouncekey"), (Code::NO_EFFECT, "xgrid"), (Code::UNKNOWN_KEY, "glowkey")];
    assert!(tracks("bouncekey;0 1;endlist;xgrid 2;glowkey;0 1;iconsizekey;0 1", &warnings).is_empty());

    let other = animated("node trimesh d;glowkey;0 1;animverts 1;0 0 0;endnode").clean();
    assert_eq!(other.animations[0].nodes[0].properties.len(), 1);
}

#[test]
fn nodes_bind_by_name_and_repeats_in_order() {
    let nodes =
        |names: &str| names.split(' ').map(|name| format!("node dummy {name};endnode;")).collect::<String>();
    let (geometry, keyed) = (nodes("a b b"), nodes("B ghost a b b a"));
    let text =
        format!("newmodel m;beginmodelgeom;{geometry}endmodelgeom;newanim x;{keyed}doneanim;donemodel");
    let document = parse_lines(&text).clean();
    let targets = Binder::new(&document.nodes).bind(&document.animations[0]);
    assert_eq!(targets, [Some(1), None, Some(0), Some(2), Some(2), Some(0)]);
}
