//! The outlines of solids. Each `axis` and `normal` has unit length.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::Vec3;

/// A chain of straight lines.
pub type Wire = Vec<Vec3>;

const SEGMENTS: usize = 48;

/// The direction that the kernel takes an axis for.
pub fn unit(axis: Vec3) -> Vec3 {
    axis.normalize_or(Vec3::Y)
}

/// Part of the ellipse that goes from the first of `radii` toward the second, over these radians.
pub fn arc(center: Vec3, [a, b]: [Vec3; 2], angles: Range<f32>) -> Wire {
    let angle = |step| angles.start + (angles.end - angles.start) * step as f32 / SEGMENTS as f32;
    (0..=SEGMENTS).map(angle).map(|angle| center + a * angle.cos() + b * angle.sin()).collect()
}

pub fn circle(center: Vec3, axis: Vec3, radius: f32) -> Wire {
    arc(center, across(axis, radius), 0.0..TAU)
}

pub fn sphere(center: Vec3, radius: f32) -> Vec<Wire> {
    Vec3::AXES.map(|axis| circle(center, axis, radius)).into()
}

pub fn dome(axis: Vec3, radius: f32) -> Vec<Wire> {
    let [a, b] = across(axis, radius).map(|side| arc(Vec3::ZERO, [side, axis * radius], 0.0..PI));
    vec![circle(Vec3::ZERO, axis, radius), a, b]
}

pub fn cylinder(center: Vec3, axis: Vec3, radius: f32, half_height: f32) -> Vec<Wire> {
    let ends = [center - axis * half_height, center + axis * half_height];
    let walls = quarters(axis, radius).map(|side| ends.map(|end| end + side).into());
    ends.into_iter().map(|end| circle(end, axis, radius)).chain(walls).collect()
}

/// A cone whose tip is at the origin.
pub fn cone(base: Vec3, axis: Vec3, radius: f32) -> Vec<Wire> {
    let walls = quarters(axis, radius).map(|side| vec![Vec3::ZERO, base + side]);
    walls.into_iter().chain([circle(base, axis, radius)]).collect()
}

pub fn torus(axis: Vec3, radius: f32, tube: f32) -> Vec<Wire> {
    let sections = quarters(axis, 1.0).map(|out| arc(out * radius, [out * tube, axis * tube], 0.0..TAU));
    sections.into_iter().chain([-tube, tube].map(|it| circle(Vec3::ZERO, axis, radius + it))).collect()
}

pub fn cuboid(center: Vec3, half: Vec3) -> Vec<Wire> {
    let corner = |[x, y]: [f32; 2], z| center + half * Vec3::new(x, y, z);
    let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let faces = [-1.0, 1.0].map(|z| square.map(|it| corner(it, z)).into());
    faces.into_iter().chain(square[..4].iter().map(|&it| vec![corner(it, -1.0), corner(it, 1.0)])).collect()
}

/// A ruled square, with an arrow on its free side.
pub fn plane(point: Vec3, normal: Vec3, reach: f32) -> Vec<Wire> {
    let [a, b] = across(normal, reach);
    let rules = [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().flat_map(|share| {
        [(a, b), (b, a)].map(|(along, over)| vec![point + over * share - along, point + over * share + along])
    });
    rules.chain(arrow(point, point + normal * 0.25 * reach, a.normalize_or_zero())).collect()
}

/// An axis of any length, and an arrow round it.
pub fn swirl(center: Vec3, axis: Vec3, radius: f32) -> Vec<Wire> {
    let axis = unit(axis);
    let round = arc(center, across(axis, radius), 0.0..0.85 * TAU);
    let (tip, back) = (round[SEGMENTS], round[SEGMENTS - 3]);
    let head = vec![back + axis * 0.15 * radius, tip, back - axis * 0.15 * radius];
    vec![vec![center - axis * 2.0 * radius, center + axis * 2.0 * radius], round, head]
}

/// An arrow whose head spreads along the unit vector `aside`.
pub fn arrow(from: Vec3, to: Vec3, aside: Vec3) -> Vec<Wire> {
    let (neck, width) = (to.lerp(from, 0.14), 0.05 * from.distance(to));
    vec![vec![from, to], vec![neck + aside * width, to, neck - aside * width]]
}

/// Two radii at a right angle, anticlockwise about `axis`. The first is level in 2D.
fn across(axis: Vec3, radius: f32) -> [Vec3; 2] {
    let first = axis.cross(Vec3::Z).normalize_or(Vec3::X);
    [first * radius, axis.cross(first) * radius]
}

fn quarters(axis: Vec3, radius: f32) -> [Vec3; 4] {
    let [a, b] = across(axis, radius);
    [a, b, -a, -b]
}
