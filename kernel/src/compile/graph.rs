//! Which emitters and links touch each pool, looked up once so that compiling takes linear time.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use crate::effect::{Action, Effect, Link};

pub(crate) struct Graph {
    /// For each pool, its emitters.
    pub emitters: Vec<Vec<usize>>,
    /// For each pool, the links that watch it.
    pub watchers: Vec<Vec<usize>>,
    /// For each pool, the links that feed it.
    pub feeders: Vec<Vec<usize>>,
    /// For each emitter, whether particles carry it.
    pub carried: Vec<bool>,
    /// For each emitter, whether a link fires or carries it.
    pub linked: Vec<bool>,
    /// The pools of each family.
    pub families: BTreeMap<u32, Vec<usize>>,
}

impl Graph {
    pub fn of(effect: &Effect) -> Self {
        let lists = || vec![Vec::new(); effect.pools.len()];
        let (emitters, watchers, feeders) = (lists(), lists(), lists());
        let mut graph = Self {
            emitters,
            watchers,
            feeders,
            carried: vec![false; effect.emitters.len()],
            linked: vec![false; effect.emitters.len()],
            families: BTreeMap::new(),
        };
        for (index, emitter) in effect.emitters.iter().enumerate() {
            graph.emitters[emitter.pool].push(index);
        }
        for (index, link) in effect.links.iter().enumerate() {
            graph.watchers[link.pool].push(index);
            if let Some(pool) = link.destination(effect) {
                graph.feeders[pool].push(index);
            }
            if let Action::Carry { emitter, .. } | Action::Emit { emitter, .. } = link.action {
                graph.carried[emitter] |= matches!(link.action, Action::Carry { .. });
                graph.linked[emitter] = true;
            }
        }
        for (index, pool) in effect.pools.iter().enumerate() {
            if let Some(family) = pool.family {
                graph.families.entry(family).or_default().push(index);
            }
        }
        graph
    }

    /// For each pool, whether it is drawn as chains or links move its particles to one that is.
    pub fn ends_in_chain(&self, effect: &Effect) -> Vec<bool> {
        let mut ends: Vec<_> = effect.pools.iter().map(|pool| pool.draw.is_chain()).collect();
        let mut open: Vec<_> = (0..ends.len()).filter(|&pool| ends[pool]).collect();
        while let Some(pool) = open.pop() {
            for link in self.feeders[pool].iter().map(|&link| &effect.links[link]) {
                if matches!(link.action, Action::Move { .. })
                    && !core::mem::replace(&mut ends[link.pool], true)
                {
                    open.push(link.pool);
                }
            }
        }
        ends
    }

    /// The pools, each after all that feed it through a counted link (Kahn's algorithm). Those on or
    /// after a cycle are left out.
    pub fn parents_first(&self, effect: &Effect, counts: impl Fn(&Link) -> bool) -> Vec<usize> {
        let counted = |links: &'_ [usize]| -> Vec<&Link> {
            links.iter().map(|&link| &effect.links[link]).filter(|link| counts(link)).collect()
        };
        let mut waiting_for: Vec<_> = self.feeders.iter().map(|links| counted(links).len()).collect();
        let mut order: Vec<usize> = (0..effect.pools.len()).filter(|&pool| waiting_for[pool] == 0).collect();
        let mut next = 0;
        while let Some(&pool) = order.get(next) {
            for child in counted(&self.watchers[pool]).iter().filter_map(|link| link.destination(effect)) {
                waiting_for[child] -= 1;
                if waiting_for[child] == 0 {
                    order.push(child);
                }
            }
            next += 1;
        }
        order
    }
}
