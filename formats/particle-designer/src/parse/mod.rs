//! Bytes to a [`Document`]. Each of the three syntaxes gives one flat list of entries, from which `keys` reads it.

mod binary;
mod entries;
mod keys;
mod xml;

use std::path::Path;
use std::sync::Arc;

use emberlane_common::{Code, Diagnostics, Limits, SourceFile, decode_start};

use crate::document::{Document, Engine};
use entries::{Entries, Value};

/// The key without which a property list is no effect.
const MARK: &str = "maxParticles";

/// Parses an XML or binary property list, or a `.pex`. `path` only labels diagnostics.
///
/// Returns `None` if it has added an error to `diagnostics`.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let (file, entries) = read(path.as_ref(), bytes, limits, diagnostics)?;
    let mut report = diagnostics.about(&file);
    if !has_effect(&entries) {
        let kind = match entries.get("frames").map(|frames| &frames.value) {
            Some(Value::Other) => "the frames of a sprite sheet",
            _ => "other things",
        };
        let message = format_args!("this list has no `{MARK}`: it holds {kind}, and no particle effect");
        report.error(Code::UNKNOWN_FORMAT, entries.root, message);
        return None;
    }
    let document = keys::document(&entries, &mut report);
    (!report.has_error()).then_some(document)
}

/// Whether a file, of which `bytes` may be only the start, is an effect and not another list or XML.
pub(crate) fn is_effect(bytes: &[u8]) -> bool {
    /// Far more than the keys take. An embedded image may come first and be longer, so its key counts too.
    const SAMPLE_BYTES: usize = 256 << 10;
    const XML_SIGNS: [&str; 3] = ["<particleemitterconfig", ">maxparticles<", ">textureimagedata<"];
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let has_sign = if bytes.starts_with(binary::MAGIC) {
        sample.windows(MARK.len()).any(|word| word.eq_ignore_ascii_case(MARK.as_bytes()))
    } else {
        decode_start(bytes, 256).trim_start().starts_with('<') && {
            let text = decode_start(sample, SAMPLE_BYTES).to_ascii_lowercase();
            XML_SIGNS.iter().any(|sign| text.contains(sign))
        }
    };
    // A sign may lie deep in another kind of list. What cannot be read is taken for a damaged effect.
    let limits = Limits::default();
    has_sign
        && read(Path::new(""), sample, &limits, &mut Diagnostics::new(&limits))
            .is_none_or(|(_, entries)| has_effect(&entries))
}

fn has_effect(entries: &Entries) -> bool {
    entries.engine == Engine::Starling || entries.get(MARK).is_some()
}

fn read(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Arc<SourceFile>, Entries)> {
    let file = match bytes.starts_with(binary::MAGIC) {
        true => SourceFile::without_text(path),
        false => limits.admit_text(path, bytes, diagnostics)?,
    };
    let entries = file.text().map_or_else(|| binary::read(bytes, limits), |text| xml::read(text, limits));
    let report =
        |fault: entries::Fault| _ = diagnostics.about(&file).error(fault.code, fault.span, fault.message);
    let entries = entries.map_err(report).ok()?;
    Some((file, entries))
}
