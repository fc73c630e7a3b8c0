//! Where a key belongs that is in the wrong table, or that has another tool's name.

use super::defaults::Record;

/// The records that a stray key is sought in, likeliest first: their names, whose they are, and their paths there.
const OWNERS: [(&str, &str, &str); 14] = [
    ("Pool", "a pool", ""),
    ("Emitter", "an emitter", ""),
    ("Look", "a pool", "look."),
    ("Draw", "a pool", "draw."),
    ("Material", "a pool", "draw.material."),
    ("Sprite", "a pool", "draw.geometry.sprite."),
    ("Effect", "the effect, above the first `[[header]]`,", ""),
    ("Model", "a pool", "draw.geometry.model."),
    ("Flipbook", "a pool", "look.flipbook."),
    ("Drift", "a pool", "drift."),
    ("Trail", "a pool", "draw.trail."),
    ("Cycle", "an emitter", "cycle."),
    ("Burst", "each of an emitter's `bursts`", ""),
    ("Texture", "each of `textures`", ""),
];

/// Our keys and kinds, each with what other tools call it, in lower case and with no underscores.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("life", &["lifetime", "lifespan", "startlifetime", "ttl"]),
    ("size", &["startsize", "scale", "width"]),
    ("size_curve", &["sizeoverlife", "sizeoverlifetime", "endsize"]),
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
    ("shape_offset", &["position", "offset"]),
    ("bursts", &["burst"]),
    ("count", &["amount"]),
    ("capacity", &["maxparticles", "maxcount"]),
    ("drag", &["damping", "friction"]),
    ("gravity", &["acceleration"]),
    ("looping", &["loop"]),
    ("texture", &["image"]),
    ("blend", &["blendmode", "blending"]),
    ("order", &["sort", "sorting"]),
    ("space", &["simulationspace", "worldspace"]),
    ("half_extents", &["size", "extents"]),
    ("restitution", &["bounce", "bounciness"]),
    ("additive", &["add"]),
    ("alpha", &["normal"]),
    ("camera", &["billboard"]),
    ("cone_by_angle", &["cone"]),
    ("cylinder", &["disc", "circle", "ring"]),
    ("box", &["cube"]),
    ("model", &["mesh"]),
    ("turbulence", &["noise"]),
];

/// Keys that stand inside a kind or a list, with how they are written.
const NESTED: [(&str, &str); 6] = [
    ("cone", "an emitter has `direction.cone_by_angle.angle`"),
    ("radius", "it goes inside a kind, as in `shape.sphere.radius`"),
    ("half_extents", "it goes inside a kind, as in `shape.box.half_extents`"),
    ("turbulence", "a pool has `forces = [{ turbulence = ... }]`"),
    ("attractor", "a pool has `forces = [{ attractor = ... }]`"),
    ("bounce", "a pool has `colliders = [{ response.bounce = ... }]`"),
];

/// Help for a `word` that is none of the `known` keys or kinds, unless it may just be misspelt.
pub(super) fn help(word: &str, known: &[&str]) -> Option<String> {
    if let Some(help) = synonym(word, known) {
        return Some(help);
    }
    if word == "angle" && (known.contains(&"direction") || known.contains(&"cone_by_angle")) {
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

fn owner_of(key: &str) -> Option<String> {
    let has_key =
        |name| Record { name, variant: None }.defaults().is_some_and(|fields| fields.get(key).is_some());
    let home = OWNERS.iter().find(|(name, ..)| key != "name" && has_key(name));
    home.map(|(_, owner, path)| format!("{owner} has `{path}{key}`"))
        .or_else(|| NESTED.iter().find(|(nested, _)| *nested == key).map(|&(_, help)| help.into()))
}
