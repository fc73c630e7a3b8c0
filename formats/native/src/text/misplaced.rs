//! Where a key belongs that is in the wrong table, or that has another tool's name.

use super::defaults::{Model, Record};

/// The records that a stray key is sought in, likeliest first: their names, whose they are, and their paths there.
const OWNERS: &[(&str, &str, &str)] = &[
    ("Pool", "a pool", ""),
    ("Emitter", "an emitter", ""),
    ("Look", "a pool", "look."),
    ("Step", "a pool", "step."),
    ("Draw", "a pool", "draw."),
    ("Material", "a pool", "draw.material."),
    ("Sprite", "a pool", "draw.geometry.sprite."),
    ("Effect", "the effect, above the first `[[header]]`,", ""),
    ("Model", "a pool", "draw.geometry.model."),
    ("Flipbook", "a pool", "look.flipbook."),
    ("Ribbon", "a pool", "draw.geometry.ribbon."),
    ("Erosion", "a pool", "draw.material.erosion."),
    ("Detail", "a pool", "draw.material.detail."),
    ("Drift", "a pool", "drift."),
    ("Trail", "a pool", "draw.trail."),
    ("Cycle", "an emitter", "cycle."),
    ("Burst", "each of an emitter's `bursts`", ""),
    ("Texture", "each of `textures`", ""),
];

/// Our keys and kinds, each with what other tools call it, in lower case and with no underscores.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("life", &["lifetime", "lifespan", "startlifetime", "ttl"]),
    ("size", &["startsize", "scale", "width", "sizeoverlife", "sizeoverlifetime", "endsize"]),
    (
        "color",
        &["colour", "startcolor", "endcolor", "coloroverlife", "coloroverlifetime", "tint", "gradient"],
    ),
    ("alpha", &["opacity", "opacityoverlife", "transparency", "fade"]),
    ("angle", &["rotation", "startrotation"]),
    ("spin", &["angularvelocity", "rotationspeed"]),
    ("rate", &["emissionrate", "spawnrate", "birthrate", "rateovertime", "emission"]),
    ("rate_by_distance", &["rateoverdistance"]),
    ("speed", &["startspeed", "initialspeed"]),
    ("position", &["offset"]),
    ("force", &["forces", "acceleration"]),
    ("kill", &["die", "dead"]),
    ("birth", &["init", "initialize", "spawn", "attributes"]),
    ("step", &["update"]),
    ("if", &["condition", "when"]),
    ("initial", &["default", "value"]),
    ("bursts", &["burst"]),
    ("count", &["amount"]),
    ("capacity", &["maxparticles", "maxcount"]),
    ("drag", &["damping", "friction"]),
    ("gravity", &["acceleration"]),
    ("looping", &["loop"]),
    ("texture", &["image"]),
    ("erosion", &["dissolve", "erode"]),
    ("two_sided", &["doublesided"]),
    ("blends_frames", &["frameblending", "flipbookblending"]),
    ("rim", &["fresnel"]),
    ("blend", &["blendmode", "blending"]),
    ("order", &["sort", "sorting"]),
    ("space", &["simulationspace", "worldspace"]),
    ("half_extents", &["size", "extents"]),
    ("restitution", &["bounce", "bounciness"]),
    ("additive", &["add"]),
    ("alpha", &["normal"]),
    ("camera", &["billboard"]),
    ("torus", &["donut"]),
    ("cylinder", &["disc", "circle", "ring"]),
    ("box", &["cube"]),
    ("model", &["mesh"]),
];

/// Keys that stand inside a kind or a list, with how they are written.
const NESTED: &[(&[&str], &str)] = &[
    (&["cone"], "an emitter has `direction.cone.angle`"),
    (&["radius"], "it goes inside a kind, as in `shape.sphere.radius`"),
    (&["half_extents"], "it goes inside a kind, as in `shape.box.half_extents`"),
    (&["turbulence", "noise", "curl"], "a pool has `step.force = \"curl(position, time)\"`"),
    (&["attractor", "attract"], "a pool has `step.force = \"attract(vec(0, 1, 0), 2)\"`"),
    (&["vortex"], "a pool has `step.force = \"vortex(vec(0, 0, 0), up, 2)\"`"),
    (&["max_speed", "speed_limit"], "a pool has `step.velocity = \"limit(velocity, 5)\"`"),
    (&["bounce"], "a pool has `colliders = [{ response.bounce = ... }]`"),
    (&["curves"], "the effect has `[curves]`"),
    (&["includes"], "the effect has `[[includes]]`"),
];

/// Help for a `word` that is none of the `known` keys or kinds, unless it may just be misspelt.
pub(super) fn help(model: Model, word: &str, known: &[&str]) -> Option<String> {
    let owner_of = |key: &str| owner_of(model, key);
    if let Some(help) = synonym(word, known) {
        return Some(help);
    }
    if word == "angle" && (known.contains(&"direction") || known.contains(&"outward")) {
        return owner_of("cone");
    }
    owner_of(word).or_else(|| ours(word).find_map(owner_of))
}

/// Help for a `word` that is another tool's name for one of those `known`.
pub(super) fn synonym(word: &str, known: &[&str]) -> Option<String> {
    ours(word).find(|meant| known.contains(meant)).map(|meant| format!("did you mean `{meant}`?"))
}

fn ours(word: &str) -> impl Iterator<Item = &'static str> {
    let folded = word.to_lowercase().replace(['_', '-'], "");
    SYNONYMS.iter().filter(move |(_, theirs)| theirs.contains(&&*folded)).map(|&(ours, _)| ours)
}

fn owner_of(model: Model, key: &str) -> Option<String> {
    let has_key = |name| {
        Record { model, name, variant: None }.defaults().is_some_and(|fields| fields.get(key).is_some())
    };
    let home = OWNERS.iter().find(|(name, ..)| key != "name" && has_key(name));
    home.map(|(_, owner, path)| format!("{owner} has `{path}{key}`")).or_else(|| {
        NESTED
            .iter()
            .find(|(keys, _)| model == Model::New && keys.contains(&key))
            .map(|&(_, help)| help.into())
    })
}
