//! Which of a file's meshes are wanted, and where its nodes put them.

use std::{io, mem};

use emberlane::glam::{Affine3, Mat4, Quat, Vec3, Vec4};
use emberlane_common::{AssetError, Assets, Code, Quoted, nearest};
use gltf::json;

use super::document::{Document, Root};
use super::{Budget, Result, accessor, damaged, row};

/// What a walk keeps for each node, in bytes.
const NODE_BYTES: u64 = 24;
/// The most names that are compared with one that is not found, and the bytes in the longest.
const SUGGESTIONS: (usize, usize) = (256, 64);

/// The index and the transform of each mesh in the default scene, parents before children. `pick` names a node to
/// take with those below it, or else a mesh. Such a node is turned and scaled as in the scene, but lies at the origin.
pub(super) fn placed_meshes(
    document: &Document,
    pick: Option<&str>,
    budget: &mut Budget,
    assets: &mut Assets<'_>,
) -> Result<Vec<(usize, Affine3)>> {
    let root = &document.root;
    let links = root.nodes.iter().flat_map(|node| &node.children).map(Vec::len).sum::<usize>();
    let tops = root.scenes.get(root.scene).map_or(0, |scene| scene.nodes.len());
    budget.take(root.nodes.len() + root.meshes.len() + links + tops, NODE_BYTES)?;
    let mut parents = vec![None; root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(json::Index::value) {
            row(&root.nodes, "nodes", child)?;
            parents[child] = Some(index);
        }
    }
    let mut placed = Vec::new();
    for (mesh, skin, transform) in picked(root, &parents, pick)? {
        // In glTF only its joints place a skinned mesh. In the bind pose they all agree with the first.
        let Some(skin) = skin.and_then(|skin| root.skins.get(skin)).filter(|skin| !skin.joints.is_empty())
        else {
            placed.push((mesh, if skin.is_some() { Affine3::IDENTITY } else { transform }));
            continue;
        };
        budget.take(parents.len(), NODE_BYTES)?;
        let unbinds = skin.inverse_bind_matrices.map(|it| accessor::read::<16>(document, it, budget, assets));
        let first = unbinds.transpose()?.and_then(|all| all.first().copied());
        let unbind =
            first.map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array(&it.map(|number| number as f32)));
        placed.push((mesh, in_scene(root, &parents, skin.joints[0].value())? * Affine3::from_mat4(unbind)));
    }
    Ok(placed)
}

/// A mesh, its node's skin, and its node's transform.
type Placed = (usize, Option<usize>, Affine3);

fn picked(root: &Root, parents: &[Option<usize>], pick: Option<&str>) -> Result<Vec<Placed>> {
    let (unmoved, alone) = (|node| (node, Affine3::IDENTITY), |mesh| (mesh, None, Affine3::IDENTITY));
    let Some(name) = pick else {
        return match (&root.scenes[..], &root.nodes[..]) {
            ([], []) => Ok((0..root.meshes.len()).map(alone).collect()),
            ([], _) => {
                walk(root, (0..parents.len()).filter(|&node| parents[node].is_none()).map(unmoved), true)
            }
            (scenes, _) => {
                walk(root, row(scenes, "scenes", root.scene)?.nodes.iter().copied().map(unmoved), true)
            }
        };
    };
    if let Some(node) = root.nodes.iter().position(|node| node.name.as_deref() == Some(name)) {
        let transform = in_scene(root, parents, node)?;
        return walk(root, [(node, Affine3::from_mat3(transform.matrix3))].into_iter(), false);
    }
    let mesh = root.meshes.iter().position(|mesh| mesh.name.as_deref() == Some(name));
    mesh.map(|mesh| vec![alone(mesh)]).ok_or_else(|| unknown(name, root))
}

/// The transform from a node to the scene.
fn in_scene(root: &Root, parents: &[Option<usize>], node: usize) -> Result<Affine3> {
    row(&root.nodes, "nodes", node)?;
    let mut transform = Affine3::IDENTITY;
    // A longer line of ancestors is a cycle.
    let mut line = std::iter::successors(Some(node), |&node| parents[node]);
    line.by_ref().take(parents.len()).for_each(|node| transform = local(&root.nodes[node]) * transform);
    line.next().map_or(Ok(transform), |node| Err(not_a_tree(node)))
}

/// The meshes at and below `tops`, which come with their parents' transforms if `are_local`, or else with their own.
fn walk(
    root: &Root,
    tops: impl DoubleEndedIterator<Item = (usize, Affine3)>,
    are_local: bool,
) -> Result<Vec<Placed>> {
    let (mut placed, mut is_seen) = (Vec::new(), vec![false; root.nodes.len()]);
    // To meet no node twice also rules out a graph that doubles at each level.
    let mut enter = |index, parent: Affine3, is_local| {
        let node = row(&root.nodes, "nodes", index)?;
        if mem::replace(&mut is_seen[index], true) {
            return Err(not_a_tree(index));
        }
        Ok((node, if is_local { parent * local(node) } else { parent }))
    };
    let mut waiting =
        tops.rev().map(|(top, transform)| enter(top, transform, are_local)).collect::<Result<Vec<_>>>()?;
    while let Some((node, transform)) = waiting.pop() {
        placed.extend(node.mesh.map(|mesh| (mesh.value(), node.skin.map(|skin| skin.value()), transform)));
        for child in node.children.iter().flatten().rev() {
            waiting.push(enter(child.value(), transform, true)?);
        }
    }
    Ok(placed)
}

fn local(node: &json::Node) -> Affine3 {
    if let Some(matrix) = node.matrix {
        return Affine3::from_mat4(Mat4::from_cols_array(&matrix));
    }
    let vector = |numbers: Option<[f32; 3]>, default| numbers.map_or(default, Vec3::from);
    // The sum is written out, since glam's order of addition depends on the platform.
    let length = |parts: [f32; 4]| libm::sqrtf(parts.iter().map(|part| part * part).sum());
    let rotation = node
        .rotation
        .map(|it| Vec4::from(it.0) / length(it.0))
        .filter(|it| it.is_finite())
        .unwrap_or(Vec4::W);
    let (scale, translation) = (vector(node.scale, Vec3::ONE), vector(node.translation, Vec3::ZERO));
    Affine3::from_scale_rotation_translation(scale, Quat::from_vec4(rotation), translation)
}

fn not_a_tree(node: usize) -> AssetError {
    damaged(format_args!("`nodes[{node}]` has two parents, or lies below itself"))
}

fn unknown(name: &str, root: &Root) -> AssetError {
    let names = root.nodes.iter().map(|node| &node.name).chain(root.meshes.iter().map(|mesh| &mesh.name));
    let names = names.flatten().map(String::as_str).filter(|name| name.len() <= SUGGESTIONS.1);
    let meant = nearest(name, &Vec::from_iter(names.take(SUGGESTIONS.0)));
    let hint = meant.map(|meant| format!("; did you mean {}?", Quoted(meant))).unwrap_or_default();
    AssetError::new(
        Code::UNKNOWN_VALUE,
        io::Error::other(format!("it has no node or mesh of that name{hint}")),
    )
}
