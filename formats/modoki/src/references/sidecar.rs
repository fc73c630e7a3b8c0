//! The `NAME.png.meta.json` beside an image, which holds its GUID and how to sample it.

use std::io;

use emberlane::effect::{ColorSpace, Texture, Wrap};
use emberlane_common::{
    AssetPath, Code, Context, Report, SourceFile, decode_text,
    json::{Json, Value, parse_quietly},
};

/// What a sidecar's name adds to its image's.
pub(super) const SIDECAR_SUFFIX: &str = ".meta.json";

/// The texture for the image at `path`, sampled as its sidecar says if it has one.
pub(super) fn texture(path: &AssetPath, context: &mut Context<'_>) -> Texture {
    let mut texture = Texture::new(path.as_str());
    let Some(sidecar) = AssetPath::new(&format!("{path}{SIDECAR_SUFFIX}")) else { return texture };
    let shown = context.assets.source().display_path(&sidecar);
    let bytes = match context.assets.read(&sidecar).and_then(|file| context.assets.admit_text(file)) {
        Ok(file) => file.bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return texture,
        Err(error) => {
            let message = format_args!("skipping this sidecar: {error}");
            context.diagnostics.about(&SourceFile::without_text(shown)).warn(
                Code::MISSING_ASSET.or_over_limit(&error),
                None,
                message,
            );
            return texture;
        }
    };
    let file = SourceFile::with_text(shown, decode_text(&bytes));
    let report = &mut context.diagnostics.about(&file);
    match parse_quietly(&bytes, &context.limits) {
        Some(json) => {
            json.get("texture").into_iter().for_each(|settings| apply(settings, &mut texture, report))
        }
        None => _ = report.warn(Code::DAMAGED_ASSET, None, "skipping this sidecar: it is not valid JSON"),
    }
    texture
}

/// The other keys steer Modoki's own texture compression, and say nothing about the effect.
fn apply(settings: &Json, texture: &mut Texture, report: &mut Report<'_>) {
    let spaces = [("srgb", ColorSpace::Srgb), ("linear", ColorSpace::Linear)];
    let wraps = [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];
    texture.color_space = choice(settings, "colorspace", spaces, report);
    texture.wrap = ["wrapS", "wrapT"].map(|key| choice(settings, key, wraps, report));
    match settings.get("mipmaps") {
        Some(Json { value: Value::Bool(flag), .. }) => texture.mipmaps = *flag,
        Some(other) => {
            _ = report.warn(Code::REPAIRED, other.span, "`mipmaps` is not true or false; using true")
        }
        None => {}
    }
}

/// The option that `key` names. The first is the default.
fn choice<T: Copy, const N: usize>(
    settings: &Json,
    key: &str,
    options: [(&str, T); N],
    report: &mut Report<'_>,
) -> T {
    let (default_word, default) = options[0];
    let Some(json) = settings.get(key) else { return default };
    let word = json.as_str().unwrap_or_default();
    options.iter().find(|option| option.0 == word).map(|option| option.1).unwrap_or_else(|| {
        report
            .warn(
                Code::UNKNOWN_VALUE,
                json.span,
                format_args!("this is not a known `{key}`; using `{default_word}`"),
            )
            .suggest(word, &options.map(|option| option.0));
        default
    })
}
