use emberlane::{
    effect::{Axes, ColorSpace, Filter},
    glam::Vec3,
};
use emberlane_aurora::Aurora;
use emberlane_common::{
    Code, Format,
    testing::{Player, assert_near},
};

use super::text::{Text, emitter, nodes, pixel};
use crate::fixture::{Model, Style};

/// A supermodel with one animation, which moves `e` along X.
fn lender(animation: &str, x: f32) -> Text {
    let keys =
        format!("length 1;node dummy e;position {x} 0 0;endnode;node dummy wing;position 1 1 1;endnode");
    nodes("node dummy e;endnode;node emitter wing;birthrate 50;lifeExp 1;endnode").animation(animation, &keys)
}

#[test]
fn models_are_known_by_name_or_by_content() {
    let model = Model::random(1);
    let (ascii, binary) = (model.to_ascii(Style::Tidy), model.to_binary());
    assert!(Aurora.matches_name("fx.mdl") && !Aurora.matches_name("fx.mdl.txt"));
    assert!(Aurora.matches_content(format!("# log\r\n{}", ascii.to_uppercase()).as_bytes()));
    assert!(Aurora.matches_content(&binary));
    for other in [&binary[..binary.len() - 1], &[0; 12], &[0; 400], b"", b"# newmodel"] {
        assert!(!Aurora.matches_content(other));
    }
}

#[test]
fn a_model_without_emitters_is_an_empty_effect() {
    let effect = nodes("node dummy root;endnode").effect();
    assert_eq!((effect.name.as_str(), effect.axes, effect.color_space), ("m", Axes::Z_UP, ColorSpace::Srgb));
    assert_eq!(Player::new(&effect).at(1.0).count(), 0);
}

#[test]
fn supermodels_lend_missing_animations_with_scaled_positions_and_no_nodes() {
    let model = emitter("")
        .header("setsupermodel m Parent;setanimationscale 3")
        .animation("walk", "length 1;node dummy e;position 1 0 0;endnode")
        .model("parent", &lender("walk", 5.0).header("setsupermodel parent grand;setanimationscale 7"))
        .model("grand", &lender("default", 2.0));
    let mut player = model.play();
    assert_eq!((player.effect.clips.len(), player.effect.nodes.len(), player.at(0.5).count()), (2, 1, 0));
    assert_near(player.position_of("e"), Vec3::X * 6.0, 0.0);
    player.play("walk");
    assert_near(player.at(0.6).position_of("e"), Vec3::X, 0.0);
}

#[test]
fn a_supermodel_that_is_missing_damaged_or_in_a_cycle_warns() {
    let model = emitter("").header("setsupermodel m a");
    model.warned(&[(Code::MISSING_ASSET, "a")]);
    model.clone().file("a.mdl", [0; 7]).warned(&[(Code::DAMAGED_ASSET, "a")]);
    emitter("").header("setsupermodel m M").warned(&[(Code::REPAIRED, "M")]);

    let model = model.model("a", &lender("x", 1.0).header("setsupermodel a b"));
    let cycle = model.model("b", &lender("y", 1.0).header("setsupermodel b A"));
    assert_eq!(cycle.warned(&[(Code::REPAIRED, "A")]).effect.clips.len(), 2);
}

#[test]
fn a_supermodels_warnings_name_its_own_file() {
    let model =
        emitter("").header("setsupermodel m a").model("a", &nodes("node emitter x;birthrat 1;endnode"));
    let diagnostics = model.import_with(|_| {}).diagnostics;
    let [warning] = &diagnostics[..] else { panic!("{diagnostics:#?}") };
    assert!(warning.to_string().starts_with("models/a.mdl:4:1:"), "{warning}");
    assert_eq!(warning.help.as_deref(), Some("did you mean `birthrate`?"));
}

#[test]
fn emitters_share_a_texture_with_its_txi_settings() {
    let model = emitter("").node("emitter f", "texture DOT").file("textures/Dot.txi", "filter 0\nmipmap 0");
    let imported = model.warned(&[]);
    let [texture] = &imported.effect.textures[..] else { panic!("there should be one texture") };
    assert_eq!(
        (texture.name.as_str(), texture.filter, texture.mipmaps),
        ("textures/dot.tga", Filter::Nearest, false)
    );
    assert!(imported.effect.pools.iter().all(|pool| pool.draw.material.texture == Some(0)));
    assert_eq!(imported.images[0].pixels, [255; 4]);
}

#[test]
fn the_models_folder_is_searched_before_any_root() {
    let model = emitter("texture spot").file("spot.tga", pixel(1)).file("fx/spot.tga", pixel(2));
    let grey =
        |is_given| model.import_with(|context| context.root_is_given = is_given).clean().images[0].pixels[0];
    assert_eq!([true, false].map(grey), [2, 2]);
}

#[test]
fn a_missing_or_damaged_texture_is_a_disc_in_each_cell_and_one_warning() {
    let model =
        emitter("texture gone;xgrid 2").node("emitter f", "texture gone").node("emitter g", "texture bad");
    let imported =
        model.file("bad.tga", "?").warned(&[(Code::MISSING_ASSET, "gone"), (Code::DAMAGED_ASSET, "bad")]);
    let textures: Vec<_> = imported.effect.pools.iter().map(|pool| pool.draw.material.texture).collect();
    assert_eq!(textures, [Some(0), Some(1), Some(2)]);
    let sheet = &imported.images[0];
    let alpha =
        |quarter| sheet.pixels[4 * (sheet.height / 2 * sheet.width + quarter * sheet.width / 4) as usize + 3];
    assert!(alpha(1) > 240 && alpha(2) < 15 && alpha(3) > 240);
}

#[test]
fn a_copy_that_kept_its_originals_name_can_have_it_as_its_supermodel() {
    let files = emberlane_common::MemorySource::default().with("base.mdl", lender("walk", 1.0).named("base"));
    let copy = nodes("node dummy e;endnode").header("setsupermodel base base").named("base");
    let mut context = emberlane_common::Context::new(&files, Default::default());
    let effect = Aurora.import("copy.mdl".as_ref(), copy.as_bytes(), &mut context).unwrap().effect;
    assert_eq!((effect.clip("walk"), context.diagnostics.into_vec().len()), (Some(0), 0));
}

#[test]
fn a_name_that_has_its_extension_is_told_so() {
    for field in ["texture Dot.TGA", "chunkName rock.mdl"] {
        let diagnostics = emitter(field).import_with(|_| {}).diagnostics;
        assert!(diagnostics[0].message.ends_with("write the name without its extension"), "{diagnostics:#?}");
    }
}
