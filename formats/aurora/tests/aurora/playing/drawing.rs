use emberlane::{
    draw::Sorter,
    effect::{Blend, Facing, Geometry},
    glam::Vec3,
};
use emberlane_common::testing::{Player, assert_near};

use super::text::{Text, emitter, single};

/// A particle of an emitter whose Z points along the world's X.
fn turned(fields: &str) -> Player {
    let mut player = single(&format!("orientation 0 1 0 1.570796;{fields}")).play();
    player.at(1.0);
    player
}

fn facing(model: &Text) -> Facing {
    let Geometry::Sprite(sprite) = model.effect().pools[0].draw.geometry else {
        panic!("it should draw sprites")
    };
    sprite.facing
}

#[test]
fn each_flat_mode_has_its_plane() {
    let facing = turned("render Normal");
    assert_near(facing.normal("e"), -facing.camera.forward, 1e-5);
    assert_near(turned("render Billboard_to_Local_Z").normal("e"), Vec3::X, 1e-5);
    assert_near(turned("render Billboard_to_World_Z;inherit 1").normal("e"), Vec3::Z, 1e-5);
    let [right, up] = turned("render Aligned_to_World_Z").sides("e");
    assert_near(right, facing.camera.right, 1e-5);
    assert_near(up, Vec3::Z, 1e-5);
}

#[test]
fn a_sprite_spins_anticlockwise() {
    let spun = turned("particleRot 1.570796");
    assert_near(spun.sides("e")[0], spun.camera.up, 1e-3);
    assert_near(turned("particleRot 1.570796;render Billboard_to_World_Z").sides("e")[0], Vec3::Y, 1e-3);
}

#[test]
fn an_aligned_sprite_keeps_its_launch_direction_and_faces_the_camera() {
    let player = turned("render Aligned_to_Particle_Dir;velocity 1;mass 1;particleRot 1;sizeStart_y 3");
    assert_near(player.sides("e")[1], [3.0, 0.0, 0.0], 1e-4);
    assert_near(player.normal("e").dot(player.camera.forward).abs(), 1.0, 1e-4);
}

#[test]
fn deadspace_hides_only_an_aligned_sprite_that_points_at_the_camera() {
    // The line of sight is 0.927 radians from the Z axis.
    let is_drawn = |fields: &str| {
        let mut player = single(&format!("velocity 1;{fields}")).play();
        let particle = player.at(0.1).only("e");
        player.item("e").quad(&particle, &player.camera).is_some()
    };
    let aligned = "render Aligned_to_Particle_Dir;deadspace";
    assert_eq!(
        [&format!("{aligned} 0.9"), &format!("{aligned} 0.95"), "deadspace 2"].map(is_drawn),
        [true, false, true]
    );
}

#[test]
fn a_streaks_tail_lags_by_the_blurlength() {
    let length =
        |lag| turned(&format!("render Motion_Blur;velocity 2;sizeStart 0.4;blurlength {lag}")).sides("e")[1];
    assert_near(length(0.0).length(), 0.2, 1e-4);
    assert_near(length(0.1), [0.2 + 0.2, 0.0, 0.0], 0.04);
    assert_near(length(10.0), [0.2 + 1.9, 0.0, 0.0], 0.02);
}

#[test]
fn a_linked_ribbon_runs_from_the_newest_particle_to_the_oldest() {
    let ribbon = emitter("render Linked;blend Lighten;birthrate 2;velocity 1").play().at(1.75).ribbon("e");
    assert_eq!(ribbon.len(), 3);
    assert_near([ribbon[0].z, ribbon[1].z, ribbon[2].z], [0.25, 0.75, 1.25], 1e-3);
}

#[test]
fn a_ribbon_ends_where_gravity_pulls() {
    let model =
        single("render Linked;p2p 1;drag 1;velocity 1").node("reference r", "parent e;position 4 0 0");
    let ribbon = model.play().at(1.0).ribbon("e");
    assert_eq!(ribbon.len(), 3);
    ribbon
        .into_iter()
        .zip([Vec3::ZERO, Vec3::Z, Vec3::X * 4.0])
        .for_each(|(found, point)| assert_near(found, point, 1e-3));
}

#[test]
fn a_linked_emitter_is_mist_only_if_it_meets_every_condition() {
    let mist = "render Linked;blend Lighten;lifeExp 1;velocity 0.5;randvel 0.5;xsize 8;ysize 16";
    let model = |change| emitter(&format!("{mist};{change}")).node("reference r", "parent e");
    assert_eq!([facing(&model("")), facing(&model("xsize 16;ysize 8"))], [Facing::Level; 2]);
    for change in [
        "blend Normal",
        "spawntype 1",
        "p2p 1",
        "update Explosion",
        "lifeExp 0.9",
        "randvel 0.6",
        "xsize 7",
        "ysize 15",
    ] {
        assert!(matches!(facing(&model(change)), Facing::Chain { .. }), "{change}");
    }
}

#[test]
fn only_punch_through_discards_and_writes_depth() {
    let material = |blend| {
        let material = emitter(&format!("blend {blend}")).effect().pools[0].draw.material.clone();
        (material.blend, material.alpha_cutoff, material.writes_depth, material.lit)
    };
    assert_eq!(material("Normal"), (Blend::Alpha, 0.0, false, false));
    assert_eq!(material("Lighten"), (Blend::Additive, 0.0, false, false));
    assert_eq!(emitter("").effect().pools[0].draw.material.blend, Blend::Additive);
    assert_eq!(material("Punch-Through"), (Blend::Opaque, 0.5, true, false));
}

#[test]
fn an_emitter_without_texture_or_chunk_is_simulated_unseen() {
    let mut player = single("texture NULL").play();
    assert_eq!((player.at(0.1).count(), &player.effect.pools[0].draw.geometry), (1, &Geometry::Hidden));
    assert!(player.effect.textures.is_empty());
}

#[test]
fn emitters_draw_by_renderorder_then_in_file_order_and_oldest_first() {
    let other = "update Single;birthrate 1;texture dot";
    let model = emitter("birthrate 40;lifeExp 0.3;renderorder 1;blend Normal")
        .node("emitter b", &format!("{other};parent c"));
    let mut player = model.node("emitter c", other).play();
    player.at(1.0);
    let mut items: Vec<_> = player.world.view().items().collect();
    items.sort_by_key(|item| item.sort_key(&player.camera));
    assert_eq!(items.iter().map(|item| item.pool()).collect::<Vec<_>>(), [1, 2, 0]);
    let ages: Vec<_> = Sorter::new()
        .sort(&items[2], &player.camera)
        .map(|index| -items[2].particle(index).unwrap().age)
        .collect();
    assert!(ages.len() > 10 && ages.is_sorted());
}
