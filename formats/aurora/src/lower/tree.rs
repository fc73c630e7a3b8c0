//! The effect's nodes: the model's own, and those that emitters aim at.

use super::{Builder, animations::Animations, nodes::Nodes};
use crate::document::{Document, Emitter, NodeKind, PointToPoint, Update};

/// Where an emitter's particles go.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// A row of the effect's nodes.
    pub node: usize,
    /// Whether the model lacks the target, so that the host has to place it.
    pub is_missing: bool,
}

/// Each list has an entry for each of the document's nodes.
pub(super) struct Tree {
    /// Each node's row in the effect.
    pub rows: Vec<usize>,
    /// Each node's target, if it is an emitter that needs one.
    pub targets: Vec<Option<Target>>,
}

impl Tree {
    pub fn add(
        document: &Document,
        animations: &Animations<'_>,
        builder: &mut Builder<'_, '_>,
    ) -> Option<Self> {
        let order = document.parents_first();
        let is_animated = worth_animating(document, &order);
        let references = first_references(document);
        let mirrors = builder.context.choices.mirrored_targets && !builder.context.choices.unmirrored_targets;
        let mut nodes = Nodes { document, animations, builder };
        let mut rows = vec![0; order.len()];
        let mut made_targets = vec![None; order.len()];
        for index in order {
            let node = &document.nodes[index];
            rows[index] = nodes.add(index, node.parent.map(|parent| rows[parent]), is_animated[index])?;
            nodes.check_range(index, is_animated[index]);
            let Some(emitter) = node.emitter().filter(|emitter| needs_target(emitter)) else { continue };
            made_targets[index] = match references[index] {
                None => Some(nodes.add_missing_target(index, rows[index])?),
                Some(reference) if mirrors && is_pulled(emitter) => {
                    Some(nodes.add_mirror_image(reference, rows[index])?)
                }
                Some(_) => None,
            };
        }

        let target = |(index, made): (usize, Option<usize>)| {
            document.nodes[index].emitter().filter(|emitter| needs_target(emitter))?;
            let reference = references[index].map(|reference| rows[reference]);
            Some(Target { node: made.or(reference)?, is_missing: reference.is_none() })
        };
        let targets = made_targets.into_iter().enumerate().map(target).collect();
        Some(Self { rows, targets })
    }
}

/// Whether an emitter's particles fall toward the target, rather than being placed on the way to it.
pub(super) fn is_pulled(emitter: &Emitter) -> bool {
    *emitter.p2p && *emitter.p2p_kind == PointToPoint::Gravity && *emitter.update != Update::Lightning
}

fn needs_target(emitter: &Emitter) -> bool {
    *emitter.p2p || *emitter.update == Update::Lightning
}

/// For each node, the first of its children that is a reference.
fn first_references(document: &Document) -> Vec<Option<usize>> {
    let mut references = vec![None; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        if let (NodeKind::Reference(_), Some(parent)) = (&node.kind, node.parent) {
            references[parent].get_or_insert(index);
        }
    }
    references
}

/// For each node, whether it leads to an emitter, a reference or a light. Most of a creature's bones
/// do not, and their keys would cost time in every step.
fn worth_animating(document: &Document, parents_first: &[usize]) -> Vec<bool> {
    let mut is_worth_it = vec![false; document.nodes.len()];
    for &index in parents_first.iter().rev() {
        let node = &document.nodes[index];
        is_worth_it[index] |=
            matches!(node.kind, NodeKind::Emitter(_) | NodeKind::Reference(_) | NodeKind::Light);
        if let Some(parent) = node.parent {
            is_worth_it[parent] |= is_worth_it[index];
        }
    }
    is_worth_it
}
