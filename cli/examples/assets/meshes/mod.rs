//! The meshes, in metres with Y up.

mod glb;
mod gun;
mod part;
pub mod queen;

use std::f32::consts::{FRAC_PI_2, PI};
use std::{fs, io, path::Path};

use glam::{Affine3A, Vec2, Vec3};

use part::{Part, turned};

const STEEL: [f32; 3] = [0.62, 0.68, 0.78];
const BRASS: [f32; 3] = [0.8, 0.5, 0.12];

pub fn save(folder: &Path) -> io::Result<()> {
    let meshes = [
        ("barrel", gun::barrel()),
        ("casing", gun::casing()),
        ("gun", gun::mesh()),
        ("lantern", lantern()),
        ("leaf", leaf()),
        ("queen", queen::mesh()),
        ("slope", slope()),
        ("sphere", sphere()),
        ("sword", sword()),
        ("wall", gun::wall()),
    ];
    meshes
        .iter()
        .try_for_each(|(name, parts)| fs::write(folder.join(format!("{name}.glb")), glb::encode(name, parts)))
}

/// Of radius 1. Its texture goes by longitude and latitude.
fn sphere() -> Vec<Part> {
    const ROWS: u16 = 24;
    let meridian = (0..=ROWS).map(|row| Vec2::from_angle(PI * (0.5 - f32::from(row) / f32::from(ROWS))));
    let meridian: Vec<_> = meridian.collect();
    let mut sphere = Part::grid(2 * ROWS, ROWS, |uv| turned(&meridian, uv));
    sphere.normals.clone_from(&sphere.positions);
    vec![sphere]
}

/// A level square of side 1 for a leaf's texture, folded along its rib and curled at its tips.
fn leaf() -> Vec<Part> {
    vec![Part::grid(6, 6, |uv| {
        let at = uv - 0.5;
        let fold = 0.55 * at.x.abs() - 1.1 * at.x * at.x;
        Vec3::new(at.x, fold + 0.6 * at.y * at.y + 0.35 * at.x * at.y, at.y)
    })]
}

/// Ground that is level where X is positive, and rises by 2 in 3 toward -X. Its texture repeats every 1.5 m.
fn slope() -> Vec<Part> {
    let half = |from: Vec3, to: Vec3| {
        let mut half = Part::grid(1, 1, |uv| from.lerp(to, uv.x) + Vec3::Z * 12.0 * (uv.y - 0.5));
        half.uvs.iter_mut().for_each(|uv| *uv = uv.perp() * Vec2::new(12.0, from.distance(to)) / 1.5);
        half
    };
    vec![half(Vec3::new(-6.0, 4.0, 0.0), Vec3::ZERO), half(Vec3::ZERO, Vec3::X * 6.0).colored([0.45; 3])]
}

/// Held at the origin. Its blade runs along Y from 0.15 to 1.25, with its edges toward X.
fn sword() -> Vec<Part> {
    let outline = [[0.0, 1.25], [0.042, 1.1], [0.05, 0.32], [0.065, 0.26], [0.045, 0.14]].map(Vec2::from);
    // Each face is a part, so that the ridge and the edges are sharp.
    let face = |side: u8| {
        let point = |uv: Vec2| {
            let [from, to] = [side, side + 1].map(|side| turned(&outline, uv.with_x(f32::from(side) / 4.0)));
            from.lerp(to, uv.x) * Vec3::new(1.0, 1.0, 0.4)
        };
        Part::grid(1, 4, point).colored(STEEL)
    };
    let guard =
        [[0.0, 0.2], [0.024, 0.17], [0.012, 0.14], [0.032, 0.0], [0.012, -0.14], [0.024, -0.17], [0.0, -0.2]];
    let across = Affine3A::from_translation(Vec3::Y * 0.13) * Affine3A::from_rotation_z(FRAC_PI_2);
    let hilt = [
        Part::lathe(8, &guard).moved(across).colored(BRASS),
        Part::lathe(8, &[[0.017, 0.12], [0.022, 0.0], [0.016, -0.12]]).colored([0.16, 0.05, 0.03]),
        Part::lathe(8, &[[0.016, -0.12], [0.038, -0.15], [0.0, -0.2]]).colored(BRASS),
    ];
    (0..4).map(face).chain(hilt).collect()
}

/// A garden lamp whose light is 1.2 m up. Its glass is white and all else nearly black, for an effect to draw unlit.
fn lantern() -> Vec<Part> {
    let roof = [[0.0, 1.47], [0.02, 1.42], [0.02, 1.39], [0.16, 1.31], [0.11, 1.3]];
    let post = [[0.085, 1.09], [0.025, 1.02], [0.025, 0.35], [0.045, 0.3], [0.05, 0.06], [0.09, 0.0]];
    let glass = Part::lathe(6, &[[0.11, 1.3], [0.07, 1.09]]);
    vec![Part::lathe(6, &roof).colored([0.001; 3]), glass, Part::lathe(6, &post).colored([0.001; 3])]
}
