//! The painters of grey [sheets](super::Sheet).

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::maths::{clouds, fold, noise, ramp};

/// A hot middle in a wide halo. Fading the sRGB brightness too gives the faint rim finer steps
/// than eight bits of alpha have.
pub fn glow(at: Vec2, _: f32) -> (f32, f32) {
    faint(ramp(1.0, 0.0, at.length()) / (1.0 + 24.0 * at.length_squared()))
}

/// A point of light with four rays.
pub fn star(at: Vec2, _: f32) -> (f32, f32) {
    let ray = |along: f32, across: f32| (1.0 - along.abs()).powi(3) * (-across.abs() * 26.0).exp();
    let core = (-at.length() * 8.0).exp() * 1.6;
    faint((core + ray(at.x, at.y) + ray(at.y, at.x)) * ramp(1.0, 0.6, at.length()))
}

/// A tongue of fire that licks upward and tears apart as the frames go by.
pub fn flame(at: Vec2, phase: f32) -> (f32, f32) {
    let height = at.y * 0.5 + 0.5;
    let rising = Vec3::new(at.x * 2.2, at.y * 1.3 - phase * 2.6, phase * 1.5);
    let sway = (clouds(rising * 0.8 + 17.0) - 0.5) * 1.7 * height;
    let width = 0.62 * (1.0 - 0.8 * height);
    let body = 1.0 - Vec2::new((at.x + sway) / width, (at.y + 0.1) / 0.85).length();
    let torn = body - (clouds(rising * 1.5) - 0.3) * (0.5 + 1.3 * phase) * (0.3 + height);
    faint(ramp(0.0, 0.7, torn) * ramp(0.0, 0.2, body) * ramp(1.0, 0.8, at.abs().max_element()))
}

/// Four different puffs, lit from above.
pub fn smoke(at: Vec2, phase: f32) -> (f32, f32) {
    let density = |at: Vec2| clouds((at * 2.1).extend(phase * 40.0));
    let brightness = 0.82 + 0.9 * (density(at) - density(at + Vec2::Y * 0.12));
    (brightness, ramp(0.2, 0.85, density(at)) * ramp(0.97, 0.15, at.length()))
}

/// A notched petal that turns once about its length.
pub fn petal(at: Vec2, phase: f32) -> (f32, f32) {
    let (edge_on, face_on) = (phase * TAU).sin_cos();
    let curl = 0.3 * edge_on * (at.y * at.y - 0.4);
    let across = (at.x - curl).abs() / face_on.abs().max(0.22);
    let body = 1.0 - Vec2::new(across / (0.54 + 0.24 * at.y), at.y / 0.9).length();
    let notch = 0.66 + 1.1 * across - at.y;
    let brightness = 0.86 + 0.08 * face_on + 0.09 * at.y - 0.06 * (-across * 9.0).exp();
    (brightness, ramp(0.0, 0.1, body) * ramp(0.0, 0.08, notch))
}

/// Four thick clouds, each a heap of balls that are lit from above.
pub fn billow(at: Vec2, phase: f32) -> (f32, f32) {
    let warp = |seed: f32| clouds((at * 3.5).extend(phase * 40.0 + seed)) - 0.5;
    let at = at + 0.18 * Vec2::new(warp(0.0), warp(7.0));
    let height = |at: Vec2| {
        let ball = |index: u8| {
            let index = f32::from(index);
            let (out, chance) = ((index / 22.0).sqrt(), noise(Vec3::new(index, phase * 40.0, 0.0)));
            let middle = Vec2::from_angle(index * 2.4 + phase * 9.0 + chance) * out * 0.62;
            let radius = 0.33 - 0.14 * out + 0.12 * chance;
            let dome = (radius * radius - at.distance_squared(middle)).max(0.0).sqrt();
            dome * (1.0 + 0.9 * (1.0 - out * out) + 0.6 * chance)
        };
        // A soft maximum, so that the balls run into each other.
        (0..22).map(|index| ball(index).powi(8)).sum::<f32>().powf(0.125)
    };
    let facing_light = (height(at) - height(at + Vec2::new(-0.04, 0.1))).clamp(-0.2, 0.2);
    let thickness = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|side| height(at + 0.06 * side));
    (0.72 + 0.85 * facing_light + 0.16 * at.y, ramp(0.0, 0.45, thickness.iter().sum::<f32>() / 4.0))
}

/// Solid, but for a soft edge.
pub fn disc(at: Vec2, _: f32) -> (f32, f32) {
    (1.0, ramp(0.98, 0.8, at.length()))
}

/// A wave front: sharp outside, and fading toward the middle.
pub fn ring(at: Vec2, _: f32) -> (f32, f32) {
    let behind = (0.9 - at.length()).max(0.0);
    let wake = 0.75 * (-behind * 30.0).exp() + 0.25 * (-behind * 7.0).exp();
    faint(wake * ramp(0.96, 0.9, at.length()) * ramp(0.2, 0.7, at.length()))
}

/// Threads of mist that wind into the middle.
pub fn swirl(at: Vec2, _: f32) -> (f32, f32) {
    let radius = at.length();
    let wound = Vec2::from_angle(at.to_angle() + 3.2 * radius.ln());
    let threads = ramp(0.38, 0.85, clouds((wound * 1.9).extend(radius * 2.5)));
    faint(threads * ramp(1.0, 0.7, radius) * ramp(0.0, 0.6, radius))
}

/// Shafts of light of uneven length.
pub fn rays(at: Vec2, _: f32) -> (f32, f32) {
    let shaft = noise((at.normalize() * 8.5).extend(3.5));
    faint(ramp(0.25, 0.9, shaft) * ramp(0.55 + 0.45 * shaft, 0.0, at.length()))
}

/// A soft clump, and three crystals with side branches.
pub fn snow(at: Vec2, phase: f32) -> (f32, f32) {
    if phase == 0.0 {
        return (1.0, ramp(0.95, 0.0, at.length()));
    }
    let at = fold(Vec2::from_angle(phase * 2.0).rotate(at), 6.0);
    let from_line = |start: f32, way: Vec2, length: f32| {
        let offset = at - Vec2::X * start;
        offset.distance(way * offset.dot(way).clamp(0.0, length))
    };
    let branch = |start, length| from_line(start, Vec2::from_angle(TAU / 6.0), length);
    let nearest = from_line(0.0, Vec2::X, 0.85)
        .min(branch(0.2 + 0.2 * phase, 0.36 - 0.2 * phase))
        .min(branch(0.62, 0.1 + 0.16 * phase));
    (1.0, ramp(0.075, 0.02, nearest).max(0.25 * ramp(1.0, 0.0, at.length())))
}

/// Four jets of burning gas, each from a muzzle at the middle of the bottom edge.
pub fn muzzle(at: Vec2, phase: f32) -> (f32, f32) {
    let along = at.y * 0.5 + 0.5;
    // The streaks fan out from the muzzle.
    let streaks = clouds(Vec3::new(at.x / (0.25 + along) * 3.5, along * 3.5, phase * 40.0)) - 0.5;
    let curls = clouds((at * Vec2::new(4.0, 5.0)).extend(phase * 40.0 + 9.0)) - 0.5;
    let width = 0.05 + 3.1 * along.powf(1.1) * (1.0 - along).powf(1.3);
    let body = 1.0 - (at.x + 0.5 * curls * along).abs() / width;
    let heat = body * (1.0 - 0.75 * along) + (1.3 * streaks + 0.9 * curls) * (0.25 + along) - 0.05;
    faint(heat.max(0.0).powi(2) * ramp(0.0, 0.04, along) * ramp(1.0, 0.85, at.x.abs().max(at.y)))
}

/// Splits an amount of light between sRGB brightness and alpha.
pub fn faint(light: f32) -> (f32, f32) {
    let half = light.clamp(0.0, 1.0).sqrt();
    (half.powf(1.0 / 2.2), half)
}
