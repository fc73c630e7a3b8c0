//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{Context, Format, Imported, decode_start};

use crate::{lower, parse, parse::is_binary};

/// The Aurora [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct Aurora;

impl Format for Aurora {
    fn name(&self) -> &'static str {
        "aurora"
    }

    fn matches_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".mdl")
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        const SAMPLE_BYTES: usize = 16 << 10;
        if is_binary(bytes) {
            return sizes_add_up(bytes);
        }
        let text = decode_start(bytes, SAMPLE_BYTES);
        let mut keywords = text.lines().filter_map(|line| line.split_whitespace().next());
        keywords.any(|keyword| keyword.eq_ignore_ascii_case("newmodel"))
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        lower(&parse(path, bytes, &context.limits, &mut context.diagnostics)?, context)
    }
}

/// Many files start with zeros. In a binary model, the next two words give the size of the rest.
fn sizes_add_up(bytes: &[u8]) -> bool {
    let [_, model, raw, rest @ ..] = bytes.as_chunks().0 else { return false };
    let stated = u64::from(u32::from_le_bytes(*model)) + u64::from(u32::from_le_bytes(*raw));
    !rest.is_empty() && stated == bytes.len() as u64 - 12
}
