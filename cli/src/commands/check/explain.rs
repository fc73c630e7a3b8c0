//! What `check --explain` says of each pool.

use std::fmt;

use emberlane::{Program, offload::Recipe};
use emberlane_formats::common::Quoted;
use serde::Serialize;

use crate::console::{plain, units::bytes};

/// One pool as it was compiled. It displays as a heading with the listing indented under it.
#[derive(Serialize)]
pub struct Explanation {
    pool: usize,
    name: String,
    /// The particles that one instance has room for.
    capacity: u32,
    /// The storage for those particles.
    bytes: u64,
    /// Why no GPU could run it, as a clause.
    gpu_refusal: Option<String>,
    listing: String,
}

impl Explanation {
    /// One for each pool of `program`.
    pub fn all(program: &Program) -> Vec<Self> {
        let pools = program.effect().pools.iter().zip(&program.analysis().pools).enumerate();
        Vec::from_iter(pools.map(|(pool, (described, analysed))| Self {
            pool,
            name: described.name.clone(),
            capacity: analysed.capacity.unwrap_or(0),
            bytes: analysed.bytes(),
            gpu_refusal: Recipe::new(program, pool).err().map(|why| why.to_string()),
            listing: program.explain(pool).unwrap_or_default(),
        }))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { String::new() } else { format!(" {}", Quoted(&self.name)) };
        write!(f, "pool {}{name}: room for {} in {}; ", self.pool, self.capacity, bytes(self.bytes as f64))?;
        match &self.gpu_refusal {
            Some(why) => writeln!(f, "cannot run on a GPU, because {why}")?,
            None => writeln!(f, "could run on a GPU")?,
        }
        self.listing.lines().try_for_each(|line| writeln!(f, "  {}", plain(line)))
    }
}
