//! Rest poses in model space.

use std::iter::successors;

use emberlane_aurora::{
    Document,
    document::{Controller, Node},
};

pub fn position(document: &Document, index: usize) -> [f32; 3] {
    lineage(document, index).fold([0.0; 3], |point, node| {
        let turned = rotate(node, point.map(|part| part * node.rest(Controller::Scale)[0]));
        [0, 1, 2].map(|axis| turned[axis] + node.rest(Controller::Position)[axis])
    })
}

/// The node's +Z, ignoring scale.
pub fn z_axis(document: &Document, index: usize) -> [f32; 3] {
    lineage(document, index).fold([0.0, 0.0, 1.0], |axis, node| rotate(node, axis))
}

fn lineage(document: &Document, index: usize) -> impl Iterator<Item = &Node> {
    successors(Some(&document.nodes[index]), |node| Some(&document.nodes[node.parent?]))
}

fn rotate(node: &Node, vector: [f32; 3]) -> [f32; 3] {
    let cross = |a: [f32; 3], b: [f32; 3]| [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]);
    let [x, y, z, w] = node.rest(Controller::Orientation);
    let once = cross([x, y, z], vector);
    let twice = cross([x, y, z], once);
    [0, 1, 2].map(|axis| vector[axis] + 2.0 * (w * once[axis] + twice[axis]))
}
