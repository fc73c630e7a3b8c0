//! Unity's six built-in meshes, which also stand in for models.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use emberlane::effect::Mesh;
use emberlane::glam::{Vec2, Vec3};
use emberlane_common::Quoted;

use super::{Kind, Project};
use crate::{LOST, yaml::Value};

/// Segments around a round mesh. Particles are small, and each vertex is a line of a converted file.
const AROUND: u32 = 12;

#[derive(Default)]
pub(super) struct Table {
    pub rows: Vec<Mesh>,
    row_of_primitive: HashMap<Primitive, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Primitive {
    Cube,
    Cylinder,
    Sphere,
    Capsule,
    Plane,
    Quad,
}

impl Project<'_, '_> {
    /// The row of the mesh that `reference` names, unless that is none.
    pub fn mesh(&mut self, reference: Value<'_>) -> Option<usize> {
        let key = reference.reference()?;
        let built_in = key.guid.filter(|guid| guid.is_built_in()).and_then(|_| Primitive::of_id(key.id));
        let primitive = built_in.unwrap_or_else(|| {
            let guid = key.guid.filter(|guid| !guid.is_built_in());
            let path = guid.and_then(|guid| self.find(guid, Kind::Model).ok());
            let primitive =
                Primitive::like(path.as_ref().and_then(|path| path.names().last()).unwrap_or_default());
            let name = guid.map_or_else(|| key.id.to_string(), |guid| self.name_of(guid));
            let shape = format!("{primitive:?}").to_lowercase();
            let message = format_args!(
                "a {shape} stands in for the mesh {}, as only built-in ones are read",
                Quoted(&name)
            );
            self.warn(reference, LOST, message);
            primitive
        });
        let Table { rows, row_of_primitive } = &mut self.meshes;
        Some(*row_of_primitive.entry(primitive).or_insert_with(|| {
            rows.push(primitive.mesh());
            rows.len() - 1
        }))
    }

    /// The row of a copy of a mesh that is moved by `offset`.
    pub fn moved_mesh(&mut self, row: usize, offset: Vec3) -> usize {
        let (mut mesh, rows) = (self.meshes.rows[row].clone(), &mut self.meshes.rows);
        mesh.positions.iter_mut().for_each(|position| *position += offset);
        rows.iter().position(|known| *known == mesh).unwrap_or_else(|| {
            rows.push(mesh);
            rows.len() - 1
        })
    }

    pub fn mesh_data(&self, row: usize) -> &Mesh {
        &self.meshes.rows[row]
    }
}

impl Primitive {
    fn of_id(id: i64) -> Option<Self> {
        match id {
            10202 => Some(Self::Cube),
            10206 => Some(Self::Cylinder),
            10207 => Some(Self::Sphere),
            10208 => Some(Self::Capsule),
            10209 => Some(Self::Plane),
            10210 => Some(Self::Quad),
            _ => None,
        }
    }

    /// The one that a model's file name suggests.
    fn like(name: &str) -> Self {
        let name = name.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if says(&["quad", "plane", "card", "disc", "circle", "slash", "leaf"]) {
            Self::Quad
        } else if says(&["cube", "box"]) {
            Self::Cube
        } else if says(&["cylinder", "tube", "cone", "beam"]) {
            Self::Cylinder
        } else {
            Self::Sphere
        }
    }

    fn mesh(self) -> Mesh {
        let mut mesh = Mesh::default();
        // Latitudes from the north pole to the equator, as a radius and a height.
        let dome = || (0..=3).map(|step| sine_and_cosine(FRAC_PI_2 * step as f32 / 3.0));
        let ball =
            |lift: f32| {
                let north = dome().map(move |normal| (0.5 * normal + Vec2::Y * lift, normal));
                let south = north.clone().rev().skip(usize::from(lift == 0.0));
                Vec::from_iter(north.chain(
                    south.map(|(at, normal)| (at * Vec2::new(1.0, -1.0), normal * Vec2::new(1.0, -1.0))),
                ))
            };
        match self {
            Self::Quad => add_face(&mut mesh, Vec3::ZERO, Vec3::X, Vec3::Y),
            Self::Plane => add_face(&mut mesh, Vec3::ZERO, Vec3::NEG_X * 10.0, Vec3::NEG_Z * 10.0),
            Self::Cube => {
                let sides = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|right| (right, Vec3::Y));
                for (right, up) in sides.into_iter().chain([(Vec3::X, Vec3::Z), (Vec3::X, Vec3::NEG_Z)]) {
                    add_face(&mut mesh, 0.5 * up.cross(right), right, up);
                }
            }
            Self::Sphere => add_turned(&mut mesh, &ball(0.0)),
            Self::Capsule => add_turned(&mut mesh, &ball(0.5)),
            Self::Cylinder => {
                let corners = [(0.0, 1.0), (0.5, 1.0), (0.5, -1.0), (0.0, -1.0)].map(Vec2::from);
                for (ends, normal) in corners.windows(2).zip([Vec2::Y, Vec2::X, Vec2::NEG_Y]) {
                    add_turned(&mut mesh, &[(ends[0], normal), (ends[1], normal)]);
                }
            }
        }
        mesh
    }
}

/// Rounded, so that a pole is a point and a converted file has short numbers.
fn sine_and_cosine(angle: f32) -> Vec2 {
    Vec2::from(libm::sincosf(angle)).map(rounded)
}

fn rounded(number: f32) -> f32 {
    libm::roundf(number * 1e4) / 1e4 + 0.0
}

/// Adds a rectangle with these sides, as they are seen from its front.
fn add_face(mesh: &mut Mesh, middle: Vec3, right: Vec3, up: Vec3) {
    let first = mesh.positions.len() as u32;
    for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
        mesh.positions.push((middle + right * (uv.x - 0.5) + up * (0.5 - uv.y)).map(rounded));
        mesh.normals.push(up.cross(right).normalize().map(rounded));
        mesh.uvs.push(uv);
    }
    mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
}

/// Adds the surface that an outline sweeps about Y. Each point, from the top down, has a radius and a height, and a normal.
fn add_turned(mesh: &mut Mesh, outline: &[(Vec2, Vec2)]) {
    let first = mesh.positions.len() as u32;
    for (ring, &(point, normal)) in (0..).zip(outline) {
        for step in 0..=AROUND {
            let uv = Vec2::new(step as f32 / AROUND as f32, ring as f32 / (outline.len() - 1) as f32);
            let Vec2 { x: sine, y: cosine } = sine_and_cosine(TAU * uv.x);
            let turned = |flat: Vec2| Vec3::new(flat.x * cosine, flat.y, flat.x * sine).map(rounded);
            mesh.positions.push(turned(point));
            mesh.normals.push(turned(normal));
            mesh.uvs.push(uv.map(rounded));
            if ring > 0 && step > 0 {
                let below = first + ring * (AROUND + 1) + step;
                let above = below - AROUND - 1;
                mesh.triangles.extend((outline[ring as usize - 1].0.x > 0.0).then_some([
                    above - 1,
                    above,
                    below,
                ]));
                mesh.triangles.extend((point.x > 0.0).then_some([above - 1, below, below - 1]));
            }
        }
    }
}
