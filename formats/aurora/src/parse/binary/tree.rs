//! Walking a tree of nodes.

use std::collections::HashSet;

use emberlane_common::{Code, Quoted};

use super::{reader::Reader, record::Record};
use crate::{
    document::{Field, Node},
    parse::checks::Parsed,
};

const NODE_SIZE: usize = 112;

/// The part that all kinds of node share.
pub(super) struct NodeHeader<'a> {
    pub pointer: Field<u32>,
    pub record: Record<'a>,
    pub name: Field<String>,
    pub parent: Option<usize>,
}

/// The nodes from `root` down, depth first. It keeps its own stack, since a tree may be one long chain.
pub(super) fn walk<'a>(root: Field<u32>, reader: &mut Reader<'a>) -> Parsed<Vec<NodeHeader<'a>>> {
    let mut nodes = Vec::new();
    let mut seen = HashSet::new();
    // For each ancestor, its index and the pointers to the children that are still to come.
    let mut ancestors = Vec::new();
    let mut next = Some((root, None));
    while let Some((pointer, parent)) = next.take() {
        if *pointer == 0 {
            return Err(reader.checks.fail(Code::SYNTAX, pointer.span, "the pointer to a node is null"));
        }
        let record = reader.record(pointer, NODE_SIZE, "a node")?;
        let name = record.name(32, 32);
        if !seen.insert(*pointer) {
            let message = format_args!("the tree of nodes loops: {} is reached twice", Quoted(&name));
            return Err(reader.checks.fail(Code::SYNTAX, pointer.span, message));
        }
        reader.checks.reserve::<(NodeHeader<'_>, Node)>(1, name.span)?;
        ancestors.push((nodes.len(), reader.array(record, 72, 4, "a node's children")?.items(4)));
        nodes.push(NodeHeader { pointer, record, name, parent });

        while let (None, Some((index, children))) = (next, ancestors.last_mut()) {
            match children.next() {
                Some(child) => next = Some((child.u32(0), Some(*index))),
                None => _ = ancestors.pop(),
            }
        }
    }
    Ok(nodes)
}
