//! Hit tests and collecting.

use emberlane::{
    Program, Spawn, WorldError,
    glam::{Affine3A, Vec2, Vec3},
};
use emberlane_fission::Collectables;

use crate::support::*;

/// Plays a 20 × 10 image whose right half is clear.
fn play_flags(commands: &str) -> Player {
    let files = files().with("flag.png", png(20, 10, |x, _| if x < 10 { [9, 9, 9, 40] } else { CLEAR }));
    start(import_among(format!("collectable = 2; collectableType = red flag; {commands}"), &files).clean())
}

fn hit(Player { effect, images, world, handle, .. }: &Player, x: f32, y: f32) -> Option<u32> {
    Collectables::of(effect, images).unwrap().hit_test(world, *handle, Vec2::new(x, y))
}

/// What was collected, and how many are left.
fn collect(Player { effect, images, world, handle, .. }: &mut Player, id: u32) -> (Option<&str>, u32) {
    let flags = Collectables::of(effect, images).unwrap();
    (flags.collect(world, *handle, id).unwrap(), flags.remaining(world, *handle).unwrap())
}

#[test]
fn only_an_effect_with_a_count_has_collectables() {
    assert!(Collectables::of(&warned("collectable = 0; collectableType = gem;", &[]), &[]).is_none());
    assert_eq!(Collectables::of(&warned("collectable = 1;", &[]), &[]).unwrap().kind(), "");
}

#[test]
fn a_hit_needs_the_quad_and_the_images_alpha() {
    for images in ["flag.png", "flag.png, bar.png,"] {
        let mut player = play_flags(&format!("imageFileName = {images}; pulse = 1; maxParticles = 1;"));
        let id = player.at(0.1).oldest(0).id;
        let hits = [(-9.5, 4.5), (-0.5, -4.5), (0.5, 0.0), (-10.5, 0.0), (-5.0, 5.5), (f32::NAN, 0.0)];
        assert_eq!(hits.map(|(x, y)| hit(&player, x, y)), [Some(id), Some(id), None, None, None, None]);
    }
}

#[test]
fn a_hit_follows_scale_angle_scroll_and_the_instance() {
    for (commands, inside, outside) in [
        ("scaleX = -2; scaleY = 1;", (115.0, 0.0), (95.0, 0.0)),
        ("angle = 90;", (100.0, 8.0), (100.0, -8.0)),
        ("velocityUV = 0.005, 0;", (105.0, 0.0), (95.0, 0.0)),
    ] {
        let mut player = play_flags(&format!(
            "imageFileName = flag.png; pulse = 1; maxParticles = 1; linkToEmitter = 1; {commands}"
        ));
        player.world.set_transform(player.handle, Affine3A::from_translation(Vec3::X * 100.0)).unwrap();
        player.at(0.1);
        assert_eq!([inside, outside].map(|(x, y)| hit(&player, x, y).is_some()), [true, false], "{commands}");
    }
    let mut flat = play_flags("imageFileName = dot.png; pulse = 1; maxParticles = 1; scale = 0;");
    assert_eq!(hit(flat.at(0.1), 0.0, 0.0), None);
}

#[test]
fn collecting_takes_the_topmost_and_stops_emission_at_zero() {
    let mut player =
        play_flags("imageFileName = flag.png; alphaMode = add; maxParticles = 9; emitSpeed = 10;");
    let ids: Vec<_> = player.at(0.35).pool(0).iter().map(|particle| particle.id).collect();
    assert_eq!(hit(&player, -5.0, 0.0), Some(ids[2]));
    assert_eq!(collect(&mut player, ids[2]), (Some("red flag"), 1));
    assert_eq!(collect(&mut player, ids[2]), (None, 1));
    assert_eq!(hit(&player, -5.0, 0.0), Some(ids[1]));
    assert_eq!(player.at(0.45).count(), 3);

    assert_eq!(collect(&mut player, ids[1]), (Some("red flag"), 0));
    assert_eq!(collect(&mut player, ids[0]), (None, 0));
    assert_eq!(player.at(2.0).count(), 2);
}

#[test]
fn a_single_collectable_comes_back_until_the_count_is_spent() {
    let mut player = play_flags("imageFileName = flag.png; maxParticles = 1; emitSpeed = 1;");
    for (time, left) in [(0.1, 1), (0.11, 0)] {
        let id = player.at(time).oldest(0).id;
        assert_eq!(collect(&mut player, id).1, left);
    }
    assert_eq!((player.at(0.2).count(), player.has_finished()), (0, true));
}

#[test]
fn each_instance_has_its_own_particles_and_count() {
    let mut player = play_flags("imageFileName = flag.png; pulse = 1; maxParticles = 1;");
    let program = Program::compile(&player.effect).unwrap();
    let other = player.world.spawn(&program, Spawn::at(Vec3::X * 100.0)).unwrap();
    let id = player.at(0.1).oldest(0).id;
    assert_eq!((hit(&player, 95.0, 0.0), collect(&mut player, id).1), (None, 1));

    let Player { effect, images, world, .. } = &mut player;
    let flags = Collectables::of(effect, images).unwrap();
    assert_eq!(flags.remaining(world, other), Ok(2));
    world.remove(other).unwrap();
    assert_eq!(flags.collect(world, other, id), Err(WorldError::StaleHandle));
}
