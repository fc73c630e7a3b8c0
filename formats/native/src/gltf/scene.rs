//! Which of a file's meshes are wanted, and where its nodes put them.

use std::{io, mem};

use emberlane::glam::{Affine3, Mat4, Quat, Vec3, Vec4};
use emberlane_common::{AssetError, Code, Quoted, nearest};
use gltf::json;

use super::document::Root;
use super::{Budget, Result, damaged, row};

/// What a walk keeps for each node, in bytes.
const NODE_BYTES: u64 = 24;
/// The most names that are compared with one that is not found, and the bytes in the longest.
const SUGGESTIONS: (usize, usize) = (256, 64);

/// The index and the transform of each mesh in the default scene, parents before children. `pick` names a node to
/// take with those below it, or else a mesh. Such a node is turned and scaled as in the scene, but lies at the origin.
pub(super) fn placed_meshes(
    root: &Root,
    pick: Option<&str>,
    budget: &mut Budget,
) -> Result<Vec<(usize, Affine3)>> {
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
    let unmoved = |index| (index, Affine3::IDENTITY);
    let Some(name) = pick else {
        return match (&root.scenes[..], &root.nodes[..]) {
            ([], []) => Ok((0..root.meshes.len()).map(unmoved).collect()),
            ([], _) => {
                walk(root, (0..parents.len()).filter(|&node| parents[node].is_none()).map(unmoved), true)
            }
            (scenes, _) => {
                walk(root, row(scenes, "scenes", root.scene)?.nodes.iter().copied().map(unmoved), true)
            }
        };
    };
    if let Some(node) = root.nodes.iter().position(|node| node.name.as_deref() == Some(name)) {
        let mut transform = Affine3::IDENTITY;
        // A longer line of ancestors is a cycle.
        let mut line = std::iter::successors(Some(node), |&node| parents[node]);
        line.by_ref().take(parents.len()).for_each(|node| transform = local(&root.nodes[node]) * transform);
        if let Some(node) = line.next() {
            return Err(not_a_tree(node));
        }
        return walk(root, [(node, Affine3::from_mat3(transform.matrix3))].into_iter(), false);
    }
    let mesh = root.meshes.iter().position(|mesh| mesh.name.as_deref() == Some(name));
    mesh.map(|mesh| vec![unmoved(mesh)]).ok_or_else(|| unknown(name, root))
}

/// The meshes at and below `tops`, which come with their parents' transforms if `are_local`, or else with their own.
fn walk(
    root: &Root,
    tops: impl DoubleEndedIterator<Item = (usize, Affine3)>,
    are_local: bool,
) -> Result<Vec<(usize, Affine3)>> {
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
        // In glTF only its joints place a skinned mesh.
        let own = if node.skin.is_some() { Affine3::IDENTITY } else { transform };
        placed.extend(node.mesh.map(|mesh| (mesh.value(), own)));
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
