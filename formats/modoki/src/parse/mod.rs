//! Bytes to a [`Document`], with the defaults and repairs of Modoki's own loader.

mod emission;
mod motion;
mod object;
mod render;
mod scalars;
mod values;

use std::path::Path;

use emberlane_common::{
    Code, Diagnostics, Dimensions, Limits, Origin, Report,
    json::{self, Json},
};

use self::object::{Object, ReadKeys};
use crate::document::{Color, Document, Field, Simulation};

/// Parses an effect file. It does no I/O: `path` only labels diagnostics.
///
/// Returns `None` if it added an error to `diagnostics`.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let (file, json) = json::parse_file(path.as_ref(), bytes, limits, diagnostics)?;
    let report = &mut diagnostics.about(&file);
    let document = document(Object::open(json, "", report)?, Origin(file.clone()));
    (!report.has_error()).then_some(document)
}

/// The defaults are those of the editor's starter effect, which is a small orange fountain.
fn document(mut effect: Object<'_, '_>, origin: Origin) -> Document {
    let [r, g, b] = [1.0, 0.6, 0.2].map(|channel| effect.absent("startColor", channel));
    Document {
        id: effect.optional("id"),
        version: version(&mut effect),
        name: effect.or("name", "New Effect".to_owned()),
        space: space(&mut effect),
        simulation: effect.or("simulation", Simulation::Cpu),
        duration: duration(&mut effect),
        looping: effect.or("looping", true),
        prewarm: effect.or("prewarm", false),
        max_particles: max_particles(&mut effect),
        world_space: effect.or("worldSpace", false),
        emission: effect.merged("emission"),
        shape: effect.merged("shape"),
        start_lifetime: values::range(&mut effect, "startLifetime", [1.5, 2.5]),
        start_speed: values::range(&mut effect, "startSpeed", [3.0, 5.0]),
        start_size: values::range(&mut effect, "startSize", [0.3, 0.6]),
        start_rotation: values::range(&mut effect, "startRotation", [0.0, 0.0]),
        rotation_speed: values::range(&mut effect, "rotationSpeed", [0.0, 0.0]),
        start_color: effect.or("startColor", Color { r, g, b, unknown: Vec::new() }),
        start_opacity: effect.or("startOpacity", 1.0),
        gravity: motion::gravity(&mut effect),
        drag: effect.optional("drag"),
        forces: effect.optional("forces"),
        noise: effect.optional("noise"),
        collision: effect.optional("collision"),
        size_over_life: values::curve(&mut effect, "sizeOverLife", &[[0.0, 1.0], [1.0, 0.0]]),
        opacity_over_life: values::curve(
            &mut effect,
            "opacityOverLife",
            &[[0.0, 1.0], [0.8, 1.0], [1.0, 0.0]],
        ),
        color_over_life: effect.optional("colorOverLife"),
        rotation_over_life: effect.optional("rotationOverLife"),
        trail: effect.optional("trail"),
        sub_emitters: effect.optional("subEmitters"),
        render: effect.merged("render"),
        unknown: effect.finish(),
        origin,
    }
}

fn version(effect: &mut Object<'_, '_>) -> Field<Json> {
    let version = effect.or("version", Json::number(1.0));
    if version.as_f64() != Some(1.0) {
        effect.report.warn(
            Code::UNKNOWN_VERSION,
            version.span,
            "`version` is not 1; reading the file as if it were",
        );
    }
    version
}

fn space(effect: &mut Object<'_, '_>) -> Field<Dimensions> {
    let word = effect.or("space", Json::from("3d"));
    word.with(match word.as_str() {
        Some("2d") => Dimensions::Two,
        Some("3d") => Dimensions::Three,
        other => {
            effect
                .report
                .warn(Code::UNKNOWN_VALUE, word.span, "this is not a known `space`; using `3d`")
                .suggest(other.unwrap_or_default(), &["2d", "3d"]);
            Dimensions::Three
        }
    })
}

fn duration(effect: &mut Object<'_, '_>) -> Field<f64> {
    const STARTER: f64 = 5.0;
    let json = effect.or("duration", Json::number(STARTER));
    json.with(json.as_f64().filter(|seconds| seconds.is_finite() && *seconds > 0.0).unwrap_or_else(|| {
        let message = format_args!("`duration` is not a positive number; using {STARTER}");
        effect.report.warn(Code::REPAIRED, json.span, message);
        STARTER
    }))
}

fn max_particles(effect: &mut Object<'_, '_>) -> Field<u32> {
    let count = whole_number(effect.or("maxParticles", 1000.0), 1e6, effect.report);
    count.with(*count as u32)
}

/// Rounds a count down and clamps it to between 1 and `most`, with a warning if that changes it.
fn whole_number(count: Field<f64>, most: f64, report: &mut Report<'_>) -> Field<f64> {
    let whole = libm::floor(*count).clamp(1.0, most);
    if whole != *count {
        let fault = match *count {
            ..1.0 => "is below 1",
            count if count > most => "is more than Modoki allows",
            _ => "is not a whole number",
        };
        report.warn(Code::REPAIRED, count.span, format_args!("`{}` {fault}; using {whole}", count.key));
    }
    count.with(whole)
}
