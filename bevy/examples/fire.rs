//! The gallery's fire on a floor, behind a pane of glass. It breathes by a parameter, and reloads when saved.
//!
//! `cargo run --example fire [EFFECT]` plays any file under the repository's `effects` folder.

use bevy::camera::Hdr;
use bevy::prelude::*;
use bevy_emberlane::{EmberlanePlugin, ParticleEffect, ParticleParameters};

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../effects".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), EmberlanePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.05, 0.08)))
        .add_systems(Startup, set_up)
        .add_systems(Update, breathe)
        .run()
}

fn set_up(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    match std::env::args().nth(1) {
        Some(path) => commands.spawn(ParticleEffect::new(assets.load(path))),
        None => commands
            .spawn((ParticleEffect::new(assets.load("native/fire.ember")), ParticleParameters::default())),
    };
    commands.spawn((
        Camera3d::default(),
        Hdr,
        Transform::from_xyz(0.0, 2.0, 5.5).looking_at(Vec3::Y, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 400.0, ..default() },
        Transform::from_xyz(1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let mut solid = |shape: Cuboid, color: Color, position: Vec3| {
        let (mesh, material) = (meshes.add(shape), materials.add(color));
        commands.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(position)));
    };
    solid(Cuboid::new(8.0, 0.1, 8.0), Color::srgb(0.4, 0.38, 0.35), Vec3::new(0.0, -0.06, 0.0));
    solid(Cuboid::new(0.15, 2.0, 0.15), Color::srgb(0.5, 0.35, 0.2), Vec3::new(-0.3, 1.0, 1.0));
    solid(Cuboid::new(1.0, 1.6, 0.02), Color::srgba(0.2, 0.6, 1.0, 0.5), Vec3::new(0.6, 0.8, 1.2));
}

fn breathe(time: Res<Time>, mut fires: Query<&mut ParticleParameters>) {
    for mut parameters in &mut fires {
        parameters.set("intensity", 0.7 + 0.3 * ops::sin(time.elapsed_secs()));
    }
}
