//! Primitives, joined into one mesh.

use std::collections::{BTreeSet, HashMap};

use emberlane::effect::{Mesh, MeshPart, Texture};
use emberlane::glam::{Affine3, Mat3, Vec2, Vec3, Vec4};
use emberlane::limits::{MAX_MAGNITUDE, MAX_ROWS};
use emberlane_common::{Assets, Quoted};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::document::Document;
use super::material::{self, Paint};
use super::{Budget, Result, accessor, damaged, row, too_large};
use crate::meshes::{Model, Wanted};

/// The memory of a vertex and of a triangle in a list that grows, and in a compiled program, in bytes.
const VERTEX_BYTES: u64 = 64;
const TRIANGLE_BYTES: u64 = 48;
/// What a program keeps of a triangle for each emitter, and of a part for each pool.
const EMITTED_BYTES: u64 = 92;
const PASS_BYTES: u64 = 512;
/// What a mesh's place and a primitive count as, so that empty ones cannot take time without end.
const PRIMITIVE_BYTES: u64 = 256;
/// The extensions that lose nothing.
const KNOWN: [&str; 3] = ["KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_unlit"];
/// The most extensions that a warning names.
const NAMED_EXTENSIONS: usize = 8;

pub(super) struct Builder<'a> {
    document: &'a Document,
    /// What the effect calls the file.
    path: &'a str,
    wanted: Wanted,
    pub budget: &'a mut Budget,
    mesh: Mesh,
    has_uvs: bool,
    textures: Vec<Texture>,
    /// The place in `textures` of each of the file's.
    rows: HashMap<usize, Option<usize>>,
    lost: BTreeSet<&'static str>,
}

impl<'a> Builder<'a> {
    pub fn new(document: &'a Document, path: &'a str, wanted: Wanted, budget: &'a mut Budget) -> Self {
        let (mesh, textures, rows, lost) = Default::default();
        Self { document, path, wanted, budget, mesh, has_uvs: false, textures, rows, lost }
    }

    /// Adds the file's mesh at `index`.
    pub fn add(&mut self, index: usize, transform: Affine3, assets: &mut Assets<'_>) -> Result<()> {
        let primitives = &row(&self.document.root.meshes, "meshes", index)?.primitives;
        self.budget.take(1 + primitives.len(), PRIMITIVE_BYTES)?;
        primitives.iter().try_for_each(|primitive| self.primitive(primitive, index, transform, assets))
    }

    pub fn finish(mut self) -> Result<Model> {
        let root = &self.document.root;
        self.lost.extend((!root.animations.is_empty()).then_some("animations"));
        if self.mesh.triangles.is_empty() {
            return Err(damaged("it has no triangles"));
        }
        // The compiler also reads each vertex for each pool.
        let for_a_pool = self.mesh.parts.len() as u64 * PASS_BYTES + self.mesh.positions.len() as u64;
        self.budget.take(self.wanted.pools, for_a_pool)?;
        self.budget.take(self.wanted.emitters, self.mesh.triangles.len() as u64 * EMITTED_BYTES)?;
        if !self.has_uvs {
            self.mesh.uvs = Vec::new();
        }
        if self.mesh.parts == [MeshPart::new(self.mesh.triangles.len())] {
            self.mesh.parts.clear();
        }
        self.budget.take(root.extensions_used.len(), size_of::<String>() as u64)?;
        let is_of_look = |name: &str| name.contains("_materials_") || name.contains("_texture_");
        let is_lost =
            |name: &&String| !KNOWN.contains(&name.as_str()) && (self.wanted.pools > 0 || !is_of_look(name));
        let extensions = root.extensions_used.iter().filter(|name| name.len() <= 64).filter(is_lost);
        let extensions = extensions.take(NAMED_EXTENSIONS).map(|name| Quoted(name).to_string());
        let lost = self.lost.into_iter().map(str::to_owned).chain(extensions).collect();
        Ok(Model { mesh: self.mesh, textures: self.textures, lost })
    }

    fn primitive(
        &mut self,
        from: &Primitive,
        mesh: usize,
        transform: Affine3,
        assets: &mut Assets<'_>,
    ) -> Result<()> {
        let fault = |what: &str| damaged(format_args!("`meshes[{mesh}]` {what}"));
        let (document, attribute) = (self.document, |name| from.attributes.get(&Valid(name)).copied());
        let mode = match from.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => {
                self.lost.insert("points and lines");
                return Ok(());
            }
            Invalid => return Err(fault("has an unknown `mode`")),
        };
        let Some(positions) = attribute(Semantic::Positions) else { return Ok(()) };
        let others = [
            (attribute(Semantic::Joints(0)).is_some(), "skins"),
            (from.targets.as_ref().is_some_and(|targets| !targets.is_empty()), "morph targets"),
            (self.wanted.pools > 0 && attribute(Semantic::Colors(0)).is_some(), "vertex colours"),
        ];
        self.lost.extend(others.into_iter().filter(|other| other.0).map(|other| other.1));
        let paint = match from.material.filter(|_| self.wanted.pools > 0) {
            Some(index) => {
                let material = row(&document.root.materials, "materials", index.value())?;
                Paint::of(material, self.wanted.color_space, &mut self.lost)
            }
            None => Paint::WHITE,
        };

        let positions = accessor::read::<3>(document, positions, self.budget, assets)?;
        let normals =
            attribute(Semantic::Normals).map(|it| accessor::read::<3>(document, it, self.budget, assets));
        let uvs = attribute(Semantic::TexCoords(paint.uvs.0));
        let uvs = uvs.map(|it| accessor::read::<2>(document, it, self.budget, assets));
        let indices = from.indices.map(|it| accessor::read::<1>(document, it, self.budget, assets));
        let (normals, uvs, indices) = (normals.transpose()?, uvs.transpose()?, indices.transpose()?);
        let count = positions.len();
        if normals.as_ref().is_some_and(|it| it.len() != count)
            || uvs.as_ref().is_some_and(|it| it.len() != count)
        {
            return Err(fault("has attributes of different lengths"));
        }
        if !indices.iter().flatten().all(|[index]| (0.0..count as f64).contains(index)) {
            return Err(fault("has an index past its last vertex"));
        }

        let corners = indices.as_ref().map_or(count, Vec::len);
        let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        let vertices = if normals.is_some() { count } else { 3 * triangles };
        self.budget.take(triangles, TRIANGLE_BYTES)?;
        self.budget.take(vertices, VERTEX_BYTES)?;
        let first = self.mesh.positions.len();
        u32::try_from(first + vertices).map_err(|_| too_large("it has more than 2^32 vertices"))?;

        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        // Unlike the inverse, the cofactors are there for a node that is scaled flat.
        let to_normal =
            Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 };
        let position = |vertex: usize| transform.transform_point3(narrow(positions[vertex]).into());
        let triangle = |index| {
            let [a, b, c] =
                corners_of(mode, index).map(|at| indices.as_ref().map_or(at, |all| all[at][0] as usize));
            if is_mirrored { [a, c, b] } else { [a, b, c] }
        };
        let built = &mut self.mesh;
        let mut push = |vertex: usize, normal: Vec3| {
            built.positions.push(position(vertex));
            built.normals.push(normal.normalize_or(Vec3::Y));
            let uv = uvs.as_ref().map(|uvs| paint.uvs.1.transform_point2(narrow(uvs[vertex]).into()));
            built.uvs.push(uv.unwrap_or(Vec2::ZERO));
        };
        if let Some(normals) = &normals {
            normals
                .iter()
                .enumerate()
                .for_each(|(vertex, &normal)| push(vertex, to_normal * Vec3::from(narrow(normal))));
            built
                .triangles
                .extend((0..triangles).map(|index| triangle(index).map(|vertex| (first + vertex) as u32)));
        } else {
            // glTF asks for flat shading, so each triangle gets corners of its own.
            for corners in (0..triangles).map(triangle) {
                let [a, b, c] = corners.map(position);
                corners.into_iter().for_each(|vertex| push(vertex, (b - a).cross(c - a)));
            }
            built
                .triangles
                .extend((0..triangles).map(|index| [0, 1, 2].map(|at| (first + 3 * index + at) as u32)));
        }
        let numbers = built.positions[first..].iter().flat_map(|position| position.to_array());
        if !numbers
            .chain(built.uvs[first..].iter().flat_map(|uv| uv.to_array()))
            .all(|it| it.abs() <= MAX_MAGNITUDE)
        {
            return Err(fault("has a position or a texture coordinate beyond ±10^9"));
        }
        self.has_uvs |= uvs.is_some();
        self.lost.extend(
            (paint.texture.is_some() && uvs.is_none()).then_some("textures that have no coordinates"),
        );
        self.part(triangles, paint.color, paint.texture.filter(|_| uvs.is_some()))
    }

    /// Gives the newest `triangles` a part. Neighbours that look alike share one, and so a draw call.
    fn part(&mut self, triangles: usize, color: Vec4, texture: Option<usize>) -> Result<()> {
        if let Some(index) = texture.filter(|index| !self.rows.contains_key(index)) {
            let found = material::texture(&self.document.root, index, self.path)?;
            self.budget.take(found.as_ref().map_or(0, |texture| texture.name.len()), 4)?;
            self.rows.insert(index, found.is_some().then_some(self.textures.len()));
            self.textures.extend(found);
        }
        let (mut part, parts) = (MeshPart::new(triangles), &mut self.mesh.parts);
        (part.color, part.texture) = (color, texture.and_then(|index| self.rows[&index]));
        match parts.last_mut() {
            Some(last) if (last.color, last.texture) == (part.color, part.texture) => {
                last.triangles += triangles
            }
            _ => parts.push(part),
        }
        if parts.len() > MAX_ROWS {
            return Err(too_large(format_args!("it has more than the limit of {MAX_ROWS} parts")));
        }
        Ok(())
    }
}

fn narrow<const N: usize>(numbers: [f64; N]) -> [f32; N] {
    numbers.map(|number| number as f32)
}

/// The places of a triangle's corners among a primitive's indices.
fn corners_of(mode: Mode, triangle: usize) -> [usize; 3] {
    match mode {
        Mode::TriangleStrip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
        Mode::TriangleFan => [triangle + 1, triangle + 2, 0],
        _ => [0, 1, 2].map(|corner| 3 * triangle + corner),
    }
}
