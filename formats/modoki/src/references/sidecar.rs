//! The `NAME.png.meta.json` beside an image, which holds its GUID, and how to import and sample it.

use std::io;

use emberlane::effect::{ColorSpace, Texture, Wrap};
use emberlane_common::{
    AssetPath, Code, Context, Image, Quoted, Report, SourceFile, decode_text,
    json::{Json, Member, Value, parse_quietly},
    nearest,
};

/// What a sidecar's name adds to its image's.
pub(super) const SIDECAR_SUFFIX: &str = ".meta.json";
/// The default of `maxSize`, in pixels.
const LONGEST_SIDE: f64 = 2048.0;
/// Modoki compresses an image in blocks of this many pixels a side.
const BLOCK: f64 = 4.0;

/// An image as Modoki imports it.
pub(super) struct Picture {
    pub texture: Texture,
    pub image: Image,
    /// The width and height that it counts as in 2D.
    pub pixels: [f64; 2],
}

/// The image at `path` as its sidecar would have it. Without one, it stays as it is.
pub(super) fn import(path: &AssetPath, image: Image, context: &mut Context<'_>) -> Picture {
    let pixels = [image.width, image.height].map(f64::from);
    let mut picture = Picture { texture: Texture::new(path.as_str()), image, pixels };
    let Some(sidecar) = AssetPath::new(&format!("{path}{SIDECAR_SUFFIX}")) else { return picture };
    let shown = context.assets.source().display_path(&sidecar);
    let bytes = match context.assets.read(&sidecar).and_then(|file| context.assets.admit_text(file)) {
        Ok(file) => file.bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return picture,
        Err(error) => {
            let message = format_args!("skipping this sidecar: {error}");
            context.diagnostics.about(&SourceFile::without_text(shown)).warn(
                Code::MISSING_ASSET.or_over_limit(&error),
                None,
                message,
            );
            return picture;
        }
    };
    let file = SourceFile::with_text(shown, decode_text(&bytes));
    let report = &mut context.diagnostics.about(&file);
    match parse_quietly(&bytes, &context.limits) {
        Some(json) => apply(&json, &mut picture, report),
        None => _ = report.warn(Code::DAMAGED_ASSET, None, "skipping this sidecar: it is not valid JSON"),
    }
    picture
}

/// Applies a sidecar's settings. It skips those for Modoki's texture compression, which say nothing about the
/// effect.
fn apply(sidecar: &Json, Picture { texture, image, pixels }: &mut Picture, report: &mut Report<'_>) {
    let missing = Json::from(Value::Null);
    let settings = sidecar.get("texture").unwrap_or(&missing);
    warn_of_near_misses(settings, report);
    let is_flat = matches!(sidecar.get("type").and_then(Json::as_str), Some("2d" | "ui"));
    let spaces = [("srgb", ColorSpace::Srgb), ("linear", ColorSpace::Linear)];
    let mut wraps = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
    wraps.swap(0, usize::from(is_flat));
    texture.color_space = choice(settings, "colorspace", spaces, report);
    texture.wrap = ["wrapS", "wrapT"].map(|key| choice(settings, key, wraps, report));
    texture.mipmaps = flag(settings, "mipmaps", !is_flat, report);

    let factor = (longest_side(settings, report) / pixels[0].max(pixels[1])).min(1.0);
    *pixels = pixels.map(|side| libm::round(side * factor / BLOCK).max(1.0) * BLOCK);
    // Rounding alone is not worth the blur.
    if factor < 1.0 {
        image.shrink(pixels[0] as u32, pixels[1] as u32);
    }
    if flag(settings, "flipY", false, report) {
        image.flip();
    }
}

fn warn_of_near_misses(settings: &Json, report: &mut Report<'_>) {
    const KEYS: [&str; 6] = ["colorspace", "wrapS", "wrapT", "mipmaps", "flipY", "maxSize"];
    let Value::Object(members) = &settings.value else { return };
    for Member { key, key_span, .. } in members.iter().filter(|member| !KEYS.contains(&member.key.as_str())) {
        if nearest(key, &KEYS).is_some() {
            report
                .warn(Code::UNKNOWN_KEY, *key_span, format_args!("unknown key {}", Quoted(key)))
                .suggest(key, &KEYS);
        }
    }
}

/// The value of `key`, unless it is missing or `null`.
fn stated<'j>(settings: &'j Json, key: &str) -> Option<&'j Json> {
    settings.get(key).filter(|json| !json.is_null())
}

fn flag(settings: &Json, key: &str, default: bool, report: &mut Report<'_>) -> bool {
    stated(settings, key).map_or(default, |json| json.flag_or(key, default, report))
}

fn longest_side(settings: &Json, report: &mut Report<'_>) -> f64 {
    let Some(json) = stated(settings, "maxSize") else { return LONGEST_SIDE };
    json.as_f64().filter(|&side| side > 0.0).unwrap_or_else(|| {
        report.warn(
            Code::REPAIRED,
            json.span,
            format_args!("`maxSize` is not a positive number; using {LONGEST_SIDE}"),
        );
        LONGEST_SIDE
    })
}

/// The option that `key` names. The first is the default.
fn choice<T: Copy, const N: usize>(
    settings: &Json,
    key: &str,
    options: [(&str, T); N],
    report: &mut Report<'_>,
) -> T {
    let (default_word, default) = options[0];
    let Some(json) = stated(settings, key) else { return default };
    options.iter().find(|option| Some(option.0) == json.as_str()).map(|option| option.1).unwrap_or_else(
        || {
            json.warn_unknown_word(key, &options.map(|option| option.0), default_word, report);
            default
        },
    )
}
