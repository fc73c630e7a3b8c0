//! Bounds on the time and memory that a file can cost.

use std::{path::Path, sync::Arc};

use crate::text::{UNMARKED_UTF16, is_unmarked_utf16};
use crate::{Code, Diagnostics, SourceFile, Span, decode_text};

/// What one load may take. Each is checked before the memory is allocated, and each default is far
/// above real files. The kernel's own limits on an effect are in [`emberlane::limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one file. Default: 64 MiB.
    pub file_bytes: u64,
    /// Bytes in one text, as stored and as UTF-8. The texts that an effect refers to share as many
    /// again. Default: 32 MiB.
    pub text_bytes: u64,
    /// Bytes in all the files that an effect refers to and in their decoded images. The memory for
    /// parsing counts too, beyond twice `text_bytes`. Default: 256 MiB.
    pub asset_bytes: u64,
    /// Levels of brackets in a file. Default: 64.
    pub nesting: usize,
    /// Values in one file, and curve keys and points in one whole effect. Default: 500,000.
    pub values: usize,
    /// Bytes in the nodes, keys and meshes of one parsed model, or in all the glTF meshes of an effect.
    /// Default: 128 MiB.
    pub model_bytes: u64,
    /// Pixels in one image. Default: 8192 × 4096.
    pub image_pixels: u64,
    /// Folder entries that one stage of a search looks at. Default: 1,000,000.
    pub walk_entries: usize,
    /// Bytes that one stage of a search reads to learn files' ids. Default: 256 MiB.
    pub walk_bytes: u64,
    /// Diagnostics kept for one file. The rest are counted. Default: 100.
    pub diagnostics: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 64 << 20,
            text_bytes: 32 << 20,
            asset_bytes: 256 << 20,
            nesting: 64,
            values: 500_000,
            model_bytes: 128 << 20,
            image_pixels: 8192 * 4096,
            walk_entries: 1_000_000,
            walk_bytes: 256 << 20,
            diagnostics: 100,
        }
    }
}

impl Limits {
    /// Whether a binary file is small enough to parse. If it is not, an error is added to `diagnostics`.
    pub fn admit_file(&self, path: &Path, bytes: &[u8], diagnostics: &mut Diagnostics) -> bool {
        fits("file", bytes.len(), self.file_bytes, path, diagnostics)
    }

    /// [Decodes](decode_text) a text file. `None` comes with an error: it is too large, or cannot be decoded.
    pub fn admit_text(
        &self,
        path: &Path,
        bytes: &[u8],
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<SourceFile>> {
        self.admit_file(path, bytes, diagnostics).then_some(())?;
        fits("text", bytes.len(), self.text_bytes, path, diagnostics).then_some(())?;
        let text = decode_text(bytes);
        if is_unmarked_utf16(&text) {
            let start = SourceFile::with_text(path, text.chars().take(16).collect());
            diagnostics.about(&start).error(Code::UNREADABLE, Span::default(), UNMARKED_UTF16);
            return None;
        }
        fits("text", text.len(), self.text_bytes, path, diagnostics)
            .then(|| SourceFile::with_text(path, text))
    }
}

fn fits(what: &str, bytes: usize, limit: u64, path: &Path, diagnostics: &mut Diagnostics) -> bool {
    let fits = bytes as u64 <= limit;
    if !fits {
        let message = format_args!("the {what} has {bytes} bytes, and the limit is {limit}");
        diagnostics.about(&SourceFile::without_text(path)).error(Code::OVER_LIMIT, None, message);
    }
    fits
}
