//! From names to nodes.

use std::collections::HashMap;

use super::{Animation, Node};

/// Finds the nodes that animations drive. One serves a model's own animations and its supermodels'.
#[derive(Clone, Debug)]
pub struct Binder<'a> {
    nodes_of_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Binder<'a> {
    /// Indexes a model's geometry.
    pub fn new(nodes: &'a [Node]) -> Self {
        let mut nodes_of_name = HashMap::<_, Vec<_>>::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            nodes_of_name.entry(node.name.as_str()).or_default().push(index);
        }
        Self { nodes_of_name }
    }

    /// For each of the animation's nodes, the index of the geometry node of that name.
    ///
    /// Where a name repeats, its second use in the animation drives the second node of that name, and
    /// so on. Uses beyond the last such node drive that last one.
    pub fn bind(&self, animation: &Animation) -> Vec<Option<usize>> {
        self.bind_names(animation.nodes.iter().map(|node| node.name.as_str()))
    }

    pub(crate) fn bind_names<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<Option<usize>> {
        let mut uses_of_name = HashMap::<_, usize>::new();
        let bind = |name| match self.named(name) {
            [] => None,
            [only] => Some(*only),
            several => {
                let earlier_uses = uses_of_name.entry(name).and_modify(|uses| *uses += 1).or_insert(0);
                several.get(*earlier_uses).or(several.last()).copied()
            }
        };
        names.map(bind).collect()
    }

    /// The indices of the nodes with this name, ascending.
    pub(crate) fn named(&self, name: &str) -> &[usize] {
        self.nodes_of_name.get(name).map_or(&[], Vec::as_slice)
    }
}
