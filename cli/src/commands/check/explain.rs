//! What `check --explain` says of an effect's parameters, and of each pool.

use std::fmt;

use emberlane::{Effect, Program, offload::Recipe};
use emberlane_formats::common::Quoted;
use serde::Serialize;

use crate::console::{plain, units::bytes};
use crate::named;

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
    attributes: Vec<Attribute>,
    listing: String,
}

#[derive(Serialize)]
struct Attribute {
    name: String,
    #[serde(rename = "type")]
    kind: &'static str,
}

/// A number, a vector or a colour that the host can set. It displays as `--set` takes it.
#[derive(Serialize)]
pub struct Parameter {
    name: String,
    initial: Vec<f32>,
}

impl Parameter {
    pub fn all(effect: &Effect) -> Vec<Self> {
        Vec::from_iter(named::parameters(effect).into_iter().map(|(name, rows)| Self {
            name: name.into(),
            initial: effect.parameters[rows].iter().map(|part| part.initial).collect(),
        }))
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}={}",
            plain(&self.name),
            Vec::from_iter(self.initial.iter().map(f32::to_string)).join(",")
        )
    }
}

impl Explanation {
    /// One for each pool of `program`.
    pub fn all(program: &Program) -> Vec<Self> {
        let pools = program.effect().pools.iter().zip(&program.analysis().pools).enumerate();
        Vec::from_iter(pools.map(|(pool, (described, analysed))| {
            Self {
                pool,
                name: described.name.clone(),
                capacity: analysed.capacity.unwrap_or(0),
                bytes: analysed.bytes(),
                gpu_refusal: Recipe::new(program, pool).err().map(|why| why.to_string()),
                attributes: Vec::from_iter(
                    program
                        .attributes(pool)
                        .map(|(name, kind)| Attribute { name: name.into(), kind: named::type_name(kind) }),
                ),
                listing: program.explain(pool).unwrap_or_default(),
            }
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
        if !self.attributes.is_empty() {
            let all = self.attributes.iter().map(|it| format!("{} ({})", plain(&it.name), it.kind));
            writeln!(f, "  attributes\n    {}", Vec::from_iter(all).join(", "))?;
        }
        self.listing.lines().try_for_each(|line| writeln!(f, "  {}", plain(line)))
    }
}
