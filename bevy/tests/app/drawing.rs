//! Pictures, on whatever device there is.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, Hdr, Viewport};
use bevy::prelude::*;
use bevy_emberlane::{ParticleDrawStats, ParticleEffect};

use crate::stage::{Folder, SIDE, Stage, square};

const BLACK: [u8; 3] = [0, 0, 0];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
/// Half of full light, encoded.
const HALF: u8 = 188;

/// The camera is at Z = 8 and sees a right angle, so that at Z = 0 a unit is 8 pixels.
fn camera_3d() -> impl Bundle {
    let projection = PerspectiveProjection { fov: 90_f32.to_radians(), ..default() };
    (Camera3d::default(), Projection::from(projection), Transform::from_xyz(0.0, 0.0, 8.0))
}

/// The pixel that shows this point of the plane Z = 0.
fn at(x: f32, y: f32) -> [u32; 2] {
    [x, -y].map(|units| (SIDE as f32 / 2.0 + 8.0 * units) as u32)
}

/// At depth `z`, what looks as it would at (x, y, 0).
fn over(x: f32, y: f32, z: f32) -> Transform {
    let scale = (8.0 - z) / 8.0;
    Transform::from_xyz(x * scale, y * scale, z).with_scale(Vec3::splat(scale))
}

fn pane(stage: &mut Stage, size: [f32; 2], color: Color, transform: Transform) -> Entity {
    let mesh = Mesh3d(stage.add(Rectangle::new(size[0], size[1])));
    let material =
        MeshMaterial3d::<StandardMaterial>(stage.add(StandardMaterial { unlit: true, ..color.into() }));
    stage.spawn((mesh, material, transform))
}

/// Each kind of target takes Bevy many seconds to compile for without optimisation, so one scene has every case.
#[test]
fn particles_take_their_place_in_a_3d_scene() {
    let Some(mut stage) = Stage::rendering() else { return };
    let camera = stage.camera((camera_3d(), Msaa::Off));
    let mut place = |name: &str, lines: &str, places: &[Transform]| {
        let effect = stage.effect(name, &square(2.0, lines));
        places.iter().for_each(|&place| _ = stage.spawn((ParticleEffect::new(effect.clone()), place)));
    };
    // Layers order the particles among themselves, and must not lift them over Bevy's things or sink them under.
    place(
        "behind.ember",
        "look.color = [1, 0, 0]\ndraw.layer = 1",
        &[over(-4.0, 5.0, -1.0), over(-4.0, 1.0, -1.0)],
    );
    place(
        "before.ember",
        "look.color = [0, 1, 0]\ndraw.layer = -1",
        &[over(4.0, 5.0, 1.0), over(4.0, 1.0, 1.0)],
    );
    // Half of the way through a fade over two units.
    place("soft.ember", "look.color = [1, 0, 0]\ndraw.material.soft_depth = 0.002", &[over(-4.0, -3.0, 1.0)]);
    // Four times white, under a cover of seven eighths.
    place("bright.ember", "look.color = [4, 4, 4]", &[over(-4.0, -6.5, -2.0)]);
    place("cover.ember", "look.color = [0, 0, 0]\nlook.alpha = 0.875", &[over(-4.0, -6.5, -1.5)]);
    // A red filter shows the yellow particle behind it, and has glass before it.
    place("yellow.ember", "look.color = [1, 1, 0]", &[over(3.0, -6.5, -3.0)]);
    place("lens.ember", "look.color = [1, 0, 0]\ndraw.material.refraction = 0.001", &[over(4.0, -6.5, -2.5)]);
    let (blue, glass) = (Color::linear_rgb(0.0, 0.0, 1.0), Color::linear_rgba(0.0, 0.0, 1.0, 0.5));
    pane(&mut stage, [14.0, 2.0], blue, over(0.0, 6.0, 0.0));
    pane(&mut stage, [14.0, 2.0], glass, over(0.0, 2.0, 0.0));
    pane(&mut stage, [14.0, 2.0], blue, over(0.0, -2.0, 0.0));
    pane(&mut stage, [4.0, 1.0], glass, over(4.0, -7.0, 2.0));

    let expected = |bright: u8| {
        [
            (at(-4.0, 5.5), BLUE),
            (at(-4.0, 4.5), RED),
            (at(4.0, 5.5), GREEN),
            (at(-4.0, 1.5), [HALF, 0, HALF]),
            (at(-4.0, 0.5), RED),
            (at(4.0, 1.5), GREEN),
            (at(-4.0, -2.5), [HALF, 0, HALF]),
            (at(-4.0, -3.5), RED),
            (at(-4.0, -6.5), [bright; 3]),
            (at(2.5, -6.0), YELLOW),
            (at(3.5, -6.0), RED),
            (at(4.5, -6.0), BLACK),
            (at(3.5, -7.0), [HALF, 0, HALF]),
        ]
    };
    // An eighth of white.
    stage.expect("3d", &expected(99));
    stage.entity(camera).insert((Hdr, Msaa::Sample4));
    stage.expect("3d-hdr-msaa", &expected(HALF));
}

#[test]
fn particles_are_sorted_with_sprites_in_2d() {
    let Some(mut stage) = Stage::rendering() else { return };
    let camera = stage.camera(Camera2d);
    let red = stage.effect("red.ember", &square(16.0, "look.color = [1, 0, 0]\ndraw.layer = 1"));
    for (x, z) in [(-48.0, -1.0), (-16.0, 0.0), (16.0, 1.0), (48.0, 3.0)] {
        stage.spawn((ParticleEffect::new(red.clone()), Transform::from_xyz(x, 8.0, z)));
    }
    // Bevy would draw these two in one batch.
    let glass = Sprite::from_color(Color::linear_rgba(0.0, 0.0, 1.0, 0.5), Vec2::new(128.0, 8.0));
    stage.spawn((glass.clone(), Transform::from_xyz(0.0, 12.0, 0.0)));
    stage.spawn((glass, Transform::from_xyz(0.0, 4.0, 2.0)));
    let expected = |half: u8| {
        let (both, columns) = ([half, 0, half], [16, 48, 80, 112]);
        let rows = [(52, [both, RED, RED, RED]), (60, [both, both, both, RED])];
        Vec::from_iter(
            rows.into_iter().flat_map(|(y, colors)| columns.map(|x| [x, y]).into_iter().zip(colors)),
        )
    };
    stage.expect("2d", &expected(HALF));
    assert_eq!(stage.app.world().resource::<ParticleDrawStats>().get().draws, 3);
    stage.entity(camera).insert((Hdr, Msaa::Off));
    stage.expect("2d-hdr", &expected(HALF));

    let grey = stage.effect("grey.ember", &square(16.0, "look.color = [0.5, 0.5, 0.5]"));
    stage.spawn((ParticleEffect::new(grey), Transform::from_xyz(0.0, -32.0, 0.0)));
    stage.entity(camera).insert(CompositingSpace::Srgb);
    stage.expect("2d-encoded", &[([16, 52], [128, 0, 128]), ([64, 96], [HALF; 3])]);
}

#[test]
fn a_picture_follows_the_files_and_the_entity() {
    let folder = Folder::watched();
    folder.write_png("dot.png", RED);
    let part = |lines: &str| {
        format!(
            "textures = ['../dot.png']\n{}",
            square(2.0, &format!("draw.material.texture = '../dot.png'\n{lines}"))
        )
    };
    folder.write("parts/part.ember", &part(""));
    folder.write("whole.ember", "version = 2\nincludes = ['parts/part.ember']");
    let Some(mut stage) = Stage::rendering_on(folder) else { return };
    stage.camera(camera_3d());
    let effect = stage.load("whole.ember");
    let parent = stage.spawn((Transform::from_xyz(4.0, 0.0, 0.0), Visibility::Inherited));
    let child =
        stage.spawn((ParticleEffect::new(effect), Transform::from_xyz(0.0, 4.0, 0.0), ChildOf(parent)));
    stage.expect("loaded", &[(at(4.0, 4.0), RED)]);
    let instance = stage.particles().instance(child);

    stage.folder.write_png("dot.png", YELLOW);
    stage.expect("new-texture", &[(at(4.0, 4.0), YELLOW)]);
    stage.folder.write("parts/part.ember", &part("look.color = [0, 1, 0]"));
    stage.expect("new-part", &[(at(4.0, 4.0), GREEN)]);
    stage.folder.write("whole.ember", &square(4.0, "look.color = [0, 0, 1]"));
    stage.expect("new-file", &[(at(5.5, 5.5), BLUE)]);
    assert_eq!(stage.particles().instance(child), instance);

    stage.entity(parent).insert(Transform::from_xyz(-4.0, 0.0, 0.0));
    stage.expect("moved", &[(at(4.0, 4.0), BLACK), (at(-4.0, 4.0), BLUE)]);
    stage.entity(parent).insert(Visibility::Hidden);
    stage.expect("hidden", &[(at(-4.0, 4.0), BLACK)]);
    stage.entity(child).insert(Visibility::Visible);
    stage.expect("shown", &[(at(-4.0, 4.0), BLUE)]);
    stage.entity(parent).despawn();
    stage.expect("gone", &[(at(-4.0, 4.0), BLACK)]);
}

#[test]
fn each_camera_draws_its_own_layers_and_its_own_kind() {
    let Some(mut stage) = Stage::rendering() else { return };
    let quarter = |order: u32| {
        let physical_position = UVec2::new(order % 2, order / 2) * 64;
        let viewport = Viewport { physical_position, physical_size: UVec2::splat(64), ..default() };
        Camera { viewport: Some(viewport), order: order as isize, ..default() }
    };
    stage.camera((camera_3d(), quarter(0)));
    stage.camera((camera_3d(), quarter(1), RenderLayers::layer(1)));
    stage.camera((Camera2d, quarter(2)));
    let additive =
        |color: &str| square(8.0, &format!("look.color = {color}\ndraw.material.blend = 'additive'"));
    let [red, green] = [("red.ember", "[1, 0, 0]"), ("green.ember", "[0, 1, 0]")]
        .map(|(name, color)| stage.effect(name, &additive(color)));
    let flat = stage.effect("flat.ember", &format!("axes.flat = true\n{}", additive("[0, 0, 1]")));
    stage.spawn(ParticleEffect::new(red));
    stage.spawn((ParticleEffect::new(green), RenderLayers::layer(1)));
    stage.spawn(ParticleEffect::new(flat));
    stage.expect("cameras", &[([32, 32], RED), ([96, 32], GREEN), ([32, 96], BLUE), ([96, 96], BLACK)]);
}

#[test]
fn lit_particles_take_the_sun_and_the_ambient_light() {
    let Some(mut stage) = Stage::rendering() else { return };
    let exposure = bevy::camera::Exposure::default().exposure();
    stage.camera(camera_3d());
    let effect = stage.effect("lit.ember", &square(4.0, "draw.material.lit = true"));
    stage.spawn(ParticleEffect::new(effect));
    let (color, brightness) = (Color::linear_rgb(0.0, 0.0, 1.0), 0.5 / exposure);
    stage.app.insert_resource(GlobalAmbientLight { color, brightness, ..default() });
    let (color, illuminance) = (Color::linear_rgb(1.0, 0.0, 0.0), std::f32::consts::PI / exposure);
    let at_60_degrees = Transform::from_rotation(Quat::from_rotation_y(60_f32.to_radians()));
    stage.spawn((DirectionalLight { color, illuminance, ..default() }, at_60_degrees));
    stage.expect("lit", &[(at(0.0, 0.0), [HALF, 0, HALF])]);
}
