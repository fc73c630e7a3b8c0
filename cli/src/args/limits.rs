//! The flag for what a load may take.

use clap::Args;
use emberlane_formats::Limits;

use super::values;

/// Sets one of the fields of `Limits`.
type Setter = fn(&mut Limits, u64);

const SETTERS: [(&str, Setter); 10] = [
    ("file_bytes", |limits, most| limits.file_bytes = most),
    ("text_bytes", |limits, most| limits.text_bytes = most),
    ("asset_bytes", |limits, most| limits.asset_bytes = most),
    ("model_bytes", |limits, most| limits.model_bytes = most),
    ("image_pixels", |limits, most| limits.image_pixels = most),
    ("values", |limits, most| limits.values = count(most)),
    ("nesting", |limits, most| limits.nesting = count(most)),
    ("walk_entries", |limits, most| limits.walk_entries = count(most)),
    ("walk_bytes", |limits, most| limits.walk_bytes = most),
    ("diagnostics", |limits, most| limits.diagnostics = count(most)),
];

#[derive(Clone, Debug, Args)]
pub struct LimitFlags {
    #[arg(long, global = true, value_name = "NAME=N", value_parser = setting)]
    #[arg(help = format!("Changes a limit on loading, as in text_bytes=100MiB; may be repeated [names: {}]", names()))]
    limit: Vec<(Setter, u64)>,
}

impl LimitFlags {
    pub fn to_limits(&self) -> Limits {
        let mut limits = Limits::default();
        self.limit.iter().for_each(|&(set, most)| set(&mut limits, most));
        limits
    }
}

fn setting(text: &str) -> Result<(Setter, u64), String> {
    let (name, most) = values::named(values::bytes)(text)?;
    let known = SETTERS.into_iter().find(|(known, _)| *known == name.replace('-', "_"));
    known.map(|(_, set)| (set, most)).ok_or_else(|| format!("expected one of {}", names()))
}

fn names() -> String {
    SETTERS.map(|(name, _)| name).join(", ")
}

fn count(most: u64) -> usize {
    most.try_into().unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_is_set_by_its_own_name() {
        let limit = (1..).zip(SETTERS).map(|(most, (name, _))| setting(&format!("{name}={most}")).unwrap());
        let fields = format!("{:#?}", LimitFlags { limit: limit.collect() }.to_limits());
        assert_eq!(fields.matches(": ").count(), SETTERS.len());
        assert!((1..).zip(SETTERS).all(|(most, (name, _))| fields.contains(&format!(" {name}: {most},"))));
    }
}
