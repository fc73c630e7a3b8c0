//! The numbers of the meshes that an effect names by their files.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use emberlane::effect::{ColorSpace, Geometry, Mesh, Shape, Texture};
use emberlane::glam::{Mat3, Vec2, Vec3};
use emberlane::{Effect, Program, limits::MAX_ROWS};
use emberlane_common::{AssetError, AssetPath, Assets, Code, Context, Image, Quoted, SourceFile};

use crate::{gltf::Files, include::Whole, textures};

const LEFT_OUT: Code = Code::new("left-out");

/// What an effect needs of a mesh.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code))]
pub(crate) struct Wanted {
    pub color_space: ColorSpace,
    /// How many pools draw it. With none, its materials are not read.
    pub pools: usize,
    /// How many emitters have it as their shape.
    pub emitters: usize,
    /// Whether any of those pools has a texture of its own.
    pub is_textured: bool,
}

/// A mesh from a file, in glTF's axes.
pub(crate) struct Model {
    pub mesh: Mesh,
    /// What the indices in its parts mean.
    pub textures: Vec<Texture>,
    /// The names of what the file has and the mesh does not.
    pub lost: Vec<String>,
}

/// Fills in each mesh that has only a `file`, and adds their textures after all others. An octahedron stands in for
/// one that is missing or damaged. `None` comes with an error.
pub(crate) fn load(whole: &mut Whole, files: &mut Files, context: &mut Context<'_>) -> Option<()> {
    let (Whole { effect, textures, meshes }, Context { assets, diagnostics, .. }) = (whole, context);
    let named = Vec::from_iter((0..meshes.len()).filter(|&row| !effect.meshes[row].file.is_empty()));
    if let Some((file, span)) = named.get(MAX_ROWS).map(|&row| &meshes[row]) {
        let message = format_args!("the effect has more than the limit of {MAX_ROWS} meshes from files");
        diagnostics.about(file).error(Code::OVER_LIMIT, *span, message);
        return None;
    }
    let (uses, basis, mut rows, mut last) = (uses(effect), basis(effect), HashMap::new(), None);
    for row in named {
        let (mesh, (file, span)) = (&mut effect.meshes[row], &meshes[row]);
        let (mut report, name) = (diagnostics.about(file), mesh.file.clone());
        if *mesh != named_only(&name) {
            if file.text().is_some() {
                let message = "the mesh has numbers of its own, so its `file` is not read";
                report.warn(Code::NO_EFFECT, *span, message).help("remove the one or the other");
            }
            continue;
        }
        let wanted = uses[row];
        let mut model =
            files.mesh(&name, wanted, assets).unwrap_or_else(|AssetError { code, cause, .. }| {
                report.warn(
                    code,
                    *span,
                    format_args!("using an octahedron for the mesh {}: {cause}", Quoted(&name)),
                );
                Model { mesh: stand_in(), textures: Vec::new(), lost: Vec::new() }
            });
        if !model.lost.is_empty() {
            let message =
                format_args!("the mesh {} is read without its {}", Quoted(&name), model.lost.join(", "));
            report.warn(LEFT_OUT, *span, message).help("export it without them");
        }
        if model.mesh.uvs.is_empty() && wanted.is_textured {
            let message =
                format_args!("the mesh {} has no texture coordinates for its pool's texture", Quoted(&name));
            report.warn(Code::NO_EFFECT, *span, message).help("unwrap it, and export it with its UVs");
        }
        for index in model.mesh.parts.iter_mut().filter_map(|part| part.texture.as_mut()) {
            let texture = &model.textures[*index];
            let Texture { name, wrap, filter, mipmaps, .. } = texture;
            *index = *rows
                .entry((name.clone(), wrap.map(|it| it as u8), *filter as u8, *mipmaps))
                .or_insert_with(|| {
                    effect.textures.push(texture.clone());
                    textures.push((file.clone(), *span));
                    effect.textures.len() - 1
                });
        }
        (*mesh, last) = (model.mesh, Some((file, *span)));
        mesh.file = name;
        turn(mesh, basis);
    }
    if let Some((file, span)) = last
        && let Err(error) = Program::compile(effect)
    {
        let message = format_args!("with its meshes, the effect fails at {error}");
        diagnostics.about(file).error(Code::OVER_LIMIT, span, message);
        return None;
    }
    Some(())
}

/// Takes from a loaded effect what its meshes' files gave it: their numbers, and the textures at the end of its
/// table that only they show. [`write`](crate::write) then names the files, as an author would.
pub fn unload_meshes(effect: &mut Effect) {
    let mut theirs = HashSet::new();
    for mesh in effect.meshes.iter_mut().filter(|mesh| !mesh.file.is_empty()) {
        theirs.extend(mesh.parts.iter().filter_map(|part| part.texture));
        *mesh = named_only(&mesh.file);
    }
    let of_parts = effect.meshes.iter().flat_map(|mesh| &mesh.parts).map(|part| part.texture);
    let of_pools = effect.pools.iter().flat_map(|pool| pool.draw.material.textures());
    of_parts.chain(of_pools).flatten().for_each(|row| _ = theirs.remove(&row));
    while effect.textures.len().checked_sub(1).is_some_and(|last| theirs.contains(&last)) {
        effect.textures.pop();
    }
}

/// The meshes that `effect` would have if it were [unloaded](unload_meshes), and loaded from the place that `context`
/// has. Also returns the images that they would add, with `None` for one that is missing or damaged.
pub fn find_meshes(effect: &Effect, context: &mut Context<'_>) -> (Vec<Mesh>, Vec<Option<Image>>) {
    let (mut effect, origin) = (effect.clone(), (SourceFile::without_text(Path::new("")), None));
    unload_meshes(&mut effect);
    let (meshes, own) = (vec![origin; effect.meshes.len()], effect.textures.len());
    let mut whole = Whole { effect, textures: Vec::new(), meshes };
    let mut files = Files::new(context.location.as_ref(), context.limits);
    load(&mut whole, &mut files, context);
    let read = |texture: &Texture| {
        textures::read_any(&texture.name, &mut files, context.location.as_ref(), &mut context.assets).ok()
    };
    (whole.effect.meshes, whole.effect.textures[own..].iter().take(MAX_ROWS).map(read).collect())
}

/// A mesh's `file` as a path, and what follows its `#`. A folder's or a file's own name may have that mark too.
pub fn split_name(name: &str) -> (&str, Option<&str>) {
    let ends_path = |&at: &usize| {
        let ends_with = |end: &str| {
            name.as_bytes()[at.saturating_sub(end.len())..at].eq_ignore_ascii_case(end.as_bytes())
        };
        ends_with(".glb") || ends_with(".gltf")
    };
    name.match_indices('#')
        .map(|(at, _)| at)
        .find(ends_path)
        .map_or((name, None), |at| (&name[..at], Some(&name[at + 1..])))
}

/// Makes the meshes of the file at `location` lead to the same files from `folder`. One that has its numbers, as in a
/// baked file, needs no file.
pub(crate) fn rebase(meshes: &mut [Mesh], location: &AssetPath, folder: &AssetPath, assets: &mut Assets<'_>) {
    let mut rebased = HashMap::new();
    for mesh in meshes.iter_mut().filter(|mesh| !mesh.file.is_empty()).take(MAX_ROWS) {
        if !mesh.positions.is_empty() {
            mesh.file.clear();
            continue;
        }
        let path = split_name(&mesh.file).0;
        let new = rebased.entry(path.to_owned()).or_insert_with_key(|path| {
            let mut path = path.clone();
            textures::rebase(&mut path, location, folder, assets);
            path
        });
        mesh.file.replace_range(..path.len(), new);
    }
}

fn named_only(file: &str) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.file = file.to_owned();
    mesh
}

/// What the effect does with each of its meshes.
fn uses(effect: &Effect) -> Vec<Wanted> {
    let unused = Wanted { color_space: effect.color_space, pools: 0, emitters: 0, is_textured: false };
    let mut uses = vec![unused; effect.meshes.len()];
    for pool in &effect.pools {
        if let Geometry::Model(model) = pool.draw.geometry
            && let Some(wanted) = uses.get_mut(model.mesh)
        {
            wanted.pools += 1;
            wanted.is_textured |= pool.draw.material.textures().iter().any(Option::is_some);
        }
    }
    for emitter in &effect.emitters {
        if let Shape::Mesh(mesh) = emitter.shape
            && let Some(wanted) = uses.get_mut(mesh)
        {
            wanted.emitters += 1;
        }
    }
    uses
}

/// From glTF's axes, which are an effect's by default, to those that the tables of `effect` are written in.
fn basis(effect: &Effect) -> Mat3 {
    let mut gltf = Effect::default();
    gltf.convert(effect.authored_axes(), 1.0);
    Some(gltf.basis()).filter(Mat3::is_finite).unwrap_or_default()
}

/// In either handedness, the cross product of a triangle's first two edges points outward.
fn turn(mesh: &mut Mesh, basis: Mat3) {
    mesh.positions.iter_mut().chain(&mut mesh.normals).for_each(|vector| *vector = basis * *vector);
    if basis.determinant() < 0.0 {
        mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
}

/// An octahedron that is one unit across.
fn stand_in() -> Mesh {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let mut mesh = Mesh::default();
    mesh.normals = corners.into();
    mesh.positions = mesh.normals.iter().map(|normal| normal * 0.5).collect();
    mesh.uvs = corners.map(|corner| Vec2::new(1.0 + corner.x, 1.0 - corner.y) * 0.5).into();
    mesh.triangles =
        vec![[0, 1, 2], [2, 1, 3], [3, 1, 5], [5, 1, 0], [2, 4, 0], [3, 4, 2], [5, 4, 3], [0, 4, 5]];
    mesh
}
