//! Telling the user that births were dropped, and what to do about it.

use emberlane::{Stats, draw::View};

use super::Input;
use crate::console::{diagnostics::print_warning, listed};

/// Prints the [`warning`] for one instance, if there is one.
pub fn report(input: &Input, stats: Stats, view: View<'_>) {
    of_instance(input, stats, view).inspect(|warning| print_warning(warning));
}

/// The [`warning`] for an instance that has these `stats` and looks like `view`.
pub fn of_instance(input: &Input, stats: Stats, view: View<'_>) -> Option<String> {
    let is_full = |pool: usize| {
        // The count of an item on the GPU is its room, however few are alive.
        let items = view.items().filter(|item| item.pool() == pool && !item.is_offloaded());
        let live: usize = items.map(|item| item.count()).sum();
        input.program.capacities().nth(pool).is_some_and(|capacity| live >= capacity as usize)
    };
    warning(input, stats.born, stats.dropped, is_full)
}

/// The warning if any births were `dropped`. Of the pools with a capacity, it blames the full ones.
pub fn warning(input: &Input, born: u64, dropped: u64, is_full: impl Fn(usize) -> bool) -> Option<String> {
    // Particle Designer's rate follows from the capacity, so its pools are meant to be full.
    if dropped == 0 || input.format == "particle-designer" {
        return None;
    }
    let pools = &input.program.effect().pools;
    let mut capped =
        Vec::from_iter((0..pools.len()).filter(|&row| input.program.analysis().pools[row].is_capped));
    if capped.iter().any(|&row| is_full(row)) {
        capped.retain(|&row| is_full(row));
    }
    let name = |&row: &usize| {
        if pools[row].name.is_empty() { format!("pool {row}") } else { pools[row].name.clone() }
    };
    let names = listed(&Vec::from_iter(capped.iter().map(name)));
    let cure = match input.format {
        _ if capped.is_empty() => {
            "state a `capacity`, raise --memory, emit less, or shorten the chains of links".into()
        }
        "native" if capped.iter().all(|&row| pools[row].capacity.is_none()) => {
            format!("raise the `capacity_limit` of {names}, or emit less")
        }
        "native" => format!("raise the `capacity` of {names}, or emit less"),
        "aurora" => format!("lower the `birthrate` or `lifeExp` of {names}"),
        "unity" => format!("raise the `maxNumParticles` of {names}, or emit less"),
        _ => format!("raise the `maxParticles` of {names}, or emit less"),
    };
    Some(format!(
        "{dropped} of {} births were dropped for want of room; {cure}",
        born.saturating_add(dropped)
    ))
}
