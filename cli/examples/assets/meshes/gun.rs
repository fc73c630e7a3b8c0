//! A rotary gun, and what goes with it. It points along X, and its muzzle is at the origin, 0.75 m above the ground.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::BRASS;
use super::part::Part;

const STEEL: [f32; 3] = [0.8, 0.85, 0.95];
const IRON: [f32; 3] = [0.26, 0.29, 0.35];
const OLIVE: [f32; 3] = [0.16, 0.21, 0.1];

/// All but the barrels: their clamps and housing, a tripod, and a belt that comes out of a box.
pub fn mesh() -> Vec<Part> {
    #[rustfmt::skip]
    let housing = [
        [0.0, -0.6], [0.095, -0.6], [0.11, -0.63], [0.11, -0.72], [0.125, -0.73], [0.125, -0.96], [0.09, -1.0],
        [0.06, -1.0], [0.06, -1.1], [0.0, -1.1],
    ];
    let clamp = |y: f32, length: f32| {
        along_x(16, &[[0.0, y], [0.084, y], [0.084, y - length], [0.0, y - length]]).colored(IRON)
    };
    let hub = vec3(-0.78, -0.36, 0.0);
    let leg = |index: u8| {
        let way = Vec2::from_angle(TAU * f32::from(index) / 3.0 - 0.2) * 0.55;
        rod(hub, hub + vec3(way.x, -0.41, way.y), 0.022).colored(STEEL)
    };
    let belt = Part::grid(1, 80, |uv| {
        let arc = Vec2::from_angle(FRAC_PI_2 * uv.y) * (1.0 + 0.035 * (20.0 * TAU * uv.y).sin());
        vec3(-0.78 - 0.13 * uv.x, -0.56 + 0.56 * arc.y, 0.1 + 0.36 * arc.x)
    });
    let parts = [
        clamp(-0.04, 0.08),
        clamp(-0.36, 0.035),
        along_x(16, &housing).colored(IRON),
        block(vec3(-0.84, 0.135, 0.0), vec3(0.11, 0.035, 0.04)).colored(IRON),
        block(vec3(-0.8, -0.14, 0.0), vec3(0.12, 0.06, 0.09)).colored(OLIVE),
        rod(hub.with_y(-0.15), hub.with_y(-0.42), 0.045).colored(IRON),
        block(vec3(-0.845, -0.64, 0.46), vec3(0.11, 0.11, 0.17)).colored(OLIVE),
        belt.colored(BRASS),
    ];
    parts.into_iter().chain((0..3).map(leg)).map(Part::polished).collect()
}

pub fn barrel() -> Vec<Part> {
    vec![along_x(12, &[[0.0, -0.03], [0.012, 0.0], [0.02, 0.0], [0.02, -0.62]]).colored(STEEL).polished()]
}

/// A spent cartridge of length 1, along Y.
pub fn casing() -> Vec<Part> {
    let profile = [[0.0, 0.4], [0.08, 0.5], [0.08, 0.33], [0.125, 0.22], [0.135, -0.5], [0.0, -0.5]];
    vec![Part::lathe(8, &profile).colored(BRASS).polished()]
}

/// Corrugated iron that stands on the X axis and faces Z. Hot air shows against its straight ribs.
pub fn wall() -> Vec<Part> {
    vec![Part::grid(240, 1, |uv| vec3(7.2 * uv.x - 3.6, 3.0 - 3.0 * uv.y, 0.025 * (60.0 * TAU * uv.x).sin()))]
}

fn along_x(sides: u16, profile: &[[f32; 2]]) -> Part {
    Part::lathe(sides, profile).moved(Affine3A::from_rotation_z(-FRAC_PI_2))
}

fn rod(from: Vec3, to: Vec3, radius: f32) -> Part {
    let turn = Quat::from_rotation_arc(Vec3::Y, (from - to).normalize());
    Part::lathe(12, &[[radius, from.distance(to)], [radius, 0.0]])
        .moved(Affine3A::from_rotation_translation(turn, to))
}

/// A box with round edges: a ball in the 12-norm.
fn block(middle: Vec3, half_extents: Vec3) -> Part {
    Part::grid(16, 8, |uv| {
        let (round, down) =
            (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(TAU / 2.0 * uv.y.clamp(0.001, 0.999)));
        let way = vec3(-round.y * down.y, down.x, -round.x * down.y);
        middle + half_extents * way / way.abs().powf(12.0).element_sum().powf(1.0 / 12.0)
    })
}
