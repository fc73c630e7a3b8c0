//! Which of an effect's particles go where the camera goes.

use emberlane::Effect;
use emberlane::effect::Action;

/// For each pool, whether it is fed from the camera's place. No camera can frame those from outside.
pub fn at_camera(effect: &Effect) -> Vec<bool> {
    let mut nodes = Vec::new();
    for node in &effect.nodes {
        nodes.push(node.at_camera || node.parent.is_some_and(|parent| nodes[parent]));
    }
    let fed = effect.emitters.iter().filter(|emitter| emitter.node.is_some_and(|node| nodes[node]));
    let mut unvisited: Vec<_> = fed.map(|emitter| emitter.pool).collect();
    let mut pools = vec![false; effect.pools.len()];
    while let Some(parent) = unvisited.pop() {
        if !std::mem::replace(&mut pools[parent], true) {
            let links = effect.links.iter().filter(|link| link.pool == parent);
            unvisited.extend(links.filter_map(|link| match link.action {
                Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => {
                    Some(effect.emitters[emitter].pool)
                }
                Action::Move { pool, .. } => Some(pool),
                _ => None,
            }));
        }
    }
    pools
}
