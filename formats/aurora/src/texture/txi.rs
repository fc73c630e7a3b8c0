//! TXI: a texture's settings, one `key value` a line.

use std::path::Path;

use emberlane::effect::Filter;
use emberlane_common::{Code, Diagnostics, Quoted, SourceFile, Span, decode_text};

/// The settings that get no warning of their own.
const KEYS: [&str; 4] = ["filter", "mipmap", "downsamplemax", "downsamplemin"];

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// How texels are mixed. Default: linear.
    pub filter: Filter,
    /// Whether smaller copies are used when it is drawn small. Default: true.
    pub mipmaps: bool,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { filter: Filter::Linear, mipmaps: true }
    }
}

/// Parses a TXI file, warning of each setting that has no effect here. `path` only labels diagnostics.
pub fn parse_txi(path: impl AsRef<Path>, bytes: &[u8], diagnostics: &mut Diagnostics) -> Sampling {
    let file = SourceFile::with_text(path.as_ref(), decode_text(bytes));
    let mut report = diagnostics.about(&file);
    let mut sampling = Sampling::default();
    let mut line_end = 0;
    for line in file.text().unwrap_or_default().split_inclusive('\n') {
        line_end += line.len();
        let start = line_end - line.trim_start().len();
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let Some(key) = words.next() else { continue };
        let span = Span::new(start, start + key.len());
        let (name, value) = (key.to_ascii_lowercase(), words.next().and_then(flag));
        if let Some(extra) = words.next().filter(|_| KEYS.contains(&name.as_str())) {
            let message =
                format_args!("{} takes one value; ignoring the line from {} on", Quoted(key), Quoted(extra));
            report.warn(Code::NO_EFFECT, span, message).help("put each setting on a line of its own");
        }
        match (name.as_str(), value) {
            ("filter", Some(is_on)) => sampling.filter = if is_on { Filter::Linear } else { Filter::Nearest },
            ("mipmap", Some(is_on)) => sampling.mipmaps = is_on,
            ("filter" | "mipmap", None) => {
                report.warn(
                    Code::WRONG_TYPE,
                    span,
                    format_args!("{} takes 0 or 1; ignoring it", Quoted(key)),
                );
            }
            // These bound the game's own quality setting.
            ("downsamplemax" | "downsamplemin", _) => {}
            // A row of the list that the line above began, which has had its warning.
            _ if key.parse::<f32>().is_ok() => {}
            _ => {
                report.warn(
                    Code::NO_EFFECT,
                    span,
                    format_args!("the texture setting {} is not applied", Quoted(key)),
                );
            }
        }
    }
    sampling
}

fn flag(word: &str) -> Option<bool> {
    let number = word.parse::<f32>().ok().filter(|number| number.is_finite());
    number.map(|number| number != 0.0).or_else(|| word.to_ascii_lowercase().parse().ok())
}
