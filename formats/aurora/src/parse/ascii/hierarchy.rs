//! From the names of parents to a tree.

use emberlane_common::{Code, Quoted, Report};

use crate::document::{Binder, Field, Node};

/// Sets each node's parent from its name. One that is unknown or closes a cycle gives way to the
/// root, which is the first node that names no parent.
pub(super) fn link(nodes: &mut [Node], parent_names: &[Option<Field<String>>], report: &mut Report<'_>) {
    let binder = Binder::new(nodes);
    let mut parents = vec![None; nodes.len()];
    let mut orphans = Vec::new();
    for (index, name) in parent_names.iter().enumerate() {
        let Some(name) = name else { continue };
        parents[index] = nearest(binder.named(name), index);
        if parents[index].is_none() {
            let message =
                format_args!("no other node is named {}; attaching this one to the root", Quoted(name));
            report.warn(Code::REPAIRED, name.span, message);
            orphans.push(index);
        }
    }
    for index in cut_cycles(&mut parents) {
        let span = parent_names[index].as_ref().map(|name| name.span);
        let message =
            format_args!("{} is its own ancestor; attaching it to the root", Quoted(&nodes[index].name));
        report.warn(Code::REPAIRED, span, message);
        orphans.push(index);
    }

    let root = parent_names.iter().position(Option::is_none).or(orphans.first().copied());
    for orphan in orphans {
        parents[orphan] = root.filter(|&root| root != orphan);
    }
    for (node, parent) in nodes.iter_mut().zip(parents) {
        node.parent = parent;
    }
}

/// Of the ascending `candidates`, the last before `child`, or else the first after it.
fn nearest(candidates: &[usize], child: usize) -> Option<usize> {
    let (earlier, rest) = candidates.split_at(candidates.partition_point(|&index| index < child));
    earlier.last().or_else(|| rest.iter().find(|&&index| index != child)).copied()
}

/// Takes the parent from one node of each cycle, and returns those nodes.
fn cut_cycles(parents: &mut [Option<usize>]) -> Vec<usize> {
    let mut cut = Vec::new();
    // Each climb marks its path and stops at any mark, so no node is passed twice.
    let mut climb_of_node = vec![None; parents.len()];
    for climb in 0..parents.len() {
        let mut next = Some(climb);
        while let Some(index) = next.filter(|&index| climb_of_node[index].is_none()) {
            climb_of_node[index] = Some(climb);
            next = parents[index];
        }
        if let Some(index) = next.filter(|&index| climb_of_node[index] == Some(climb)) {
            parents[index] = None;
            cut.push(index);
        }
    }
    cut
}
