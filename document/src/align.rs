//! Which items of two versions of a list are the same item.

use crate::Value;

/// Past this many pairs to weigh, items are paired by their places.
const MOST_PAIRS: usize = 1 << 16;

/// The indices in `old` and in `new` of each item that has stayed, changed or not. Both rise.
pub(crate) fn align(old: &[Value], new: &[Value]) -> Vec<(usize, usize)> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_end, new_end) = (old.len() - end, new.len() - end);
    let middle = best_pairs(&old[start..old_end], &new[start..new_end]);
    let middle = middle.into_iter().map(|(a, b)| (start + a, start + b));
    (0..start).zip(0..).chain(middle).chain((old_end..old.len()).zip(new_end..)).collect()
}

/// The pairs with the most likeness in all, found as a longest common subsequence is.
fn best_pairs(old: &[Value], new: &[Value]) -> Vec<(usize, usize)> {
    let is_vector = old.len() == new.len() && old.iter().all(|item| matches!(item, Value::Number(_)));
    if is_vector || old.len() * new.len() > MOST_PAIRS {
        return (0..old.len()).zip(0..new.len()).collect();
    }
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for a in (0..old.len()).rev() {
        for b in (0..new.len()).rev() {
            let paired = best[a + 1][b + 1] + likeness(&old[a], &new[b]);
            best[a][b] = paired.max(best[a + 1][b]).max(best[a][b + 1]);
        }
    }
    let (mut a, mut b, mut pairs) = (0, 0, Vec::new());
    while a < old.len() && b < new.len() {
        if best[a][b] == best[a + 1][b + 1] + likeness(&old[a], &new[b]) {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        } else if best[a][b] == best[a + 1][b] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}

/// At least 1, so that an item which has changed altogether still keeps its place.
fn likeness(old: &Value, new: &Value) -> usize {
    const ALL: usize = 100;
    if old == new {
        return 3 * ALL;
    }
    let shared = old.entries().iter().filter(|(key, value)| new.get(key) == Some(value)).count();
    let is_namesake = !old.name().is_empty() && old.name() == new.name();
    1 + ALL * shared / old.entries().len().max(new.entries().len()).max(1) + ALL * usize::from(is_namesake)
}
