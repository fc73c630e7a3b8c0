//! A [`Document`] back to text.

use emberlane_common::{
    Dimensions,
    json::{self, Json, Member, Value},
};

use crate::document::{
    AlphaStop, Burst, Collision, Color, ColorStop, Curve, CurvePoint, Document, Emission, Field, Force,
    Gradient, Noise, Range, Render, Shape, SubEmitter, Trail, Word,
};

/// Writes a document as strict JSON that parses back to an equal one.
///
/// Known keys come in a fixed order, and then each object's unknown ones. Every number has the
/// value that was read; under an unknown key it has the same digits too.
pub fn write(document: &Document) -> String {
    json::print(&document.to_json())
}

trait ToJson {
    fn to_json(&self) -> Json;
}

/// A field, which may have nothing to write.
trait ToMember {
    fn to_member(&self, key: &str) -> Option<Member>;
}

impl<T: ToJson> ToMember for Field<T> {
    fn to_member(&self, key: &str) -> Option<Member> {
        Some(Member::new(key, self.value.to_json()))
    }
}

impl<T: ToJson> ToMember for Option<Field<T>> {
    fn to_member(&self, key: &str) -> Option<Member> {
        self.as_ref()?.to_member(key)
    }
}

/// Writes structs as objects. The pattern names every field, so a new one cannot be left out.
macro_rules! objects {
    ($($name:ident { $($field:ident: $key:literal),* $(; $skipped:ident)? })*) => {$(
        impl ToJson for $name {
            fn to_json(&self) -> Json {
                let Self { $($field,)* unknown $(, $skipped: _)? } = self;
                let known = [$($field.to_member($key)),*].into_iter().flatten();
                known.chain(unknown.iter().cloned()).collect()
            }
        }
    )*};
}

objects! {
    Document {
        id: "id", version: "version", name: "name", space: "space", simulation: "simulation",
        duration: "duration", looping: "looping", prewarm: "prewarm", max_particles: "maxParticles",
        world_space: "worldSpace", emission: "emission", shape: "shape", start_lifetime: "startLifetime",
        start_speed: "startSpeed", start_size: "startSize", start_rotation: "startRotation",
        rotation_speed: "rotationSpeed", start_color: "startColor", start_opacity: "startOpacity",
        gravity: "gravity", drag: "drag", forces: "forces", noise: "noise", collision: "collision",
        size_over_life: "sizeOverLife", opacity_over_life: "opacityOverLife",
        color_over_life: "colorOverLife", rotation_over_life: "rotationOverLife", trail: "trail",
        sub_emitters: "subEmitters", render: "render"; origin
    }
    Emission { rate_over_time: "rateOverTime", bursts: "bursts", fill_pool: "fillPool" }
    Burst { time: "time", count: "count" }
    Shape {
        kind: "type", angle: "angle", radius: "radius", radius_start: "radiusStart", radius_end: "radiusEnd",
        from_shell: "fromShell", axis: "axis", length: "length", size: "size", size_start: "sizeStart",
        size_end: "sizeEnd", points: "points"
    }
    SubEmitter {
        trigger: "trigger", effect: "effect", count: "count", probability: "probability",
        inherit_velocity: "inheritVelocity"
    }
    Force { kind: "type", x: "x", y: "y", z: "z", strength: "strength" }
    Noise { strength: "strength", frequency: "frequency", scroll_speed: "scrollSpeed" }
    Collision {
        mode: "mode", bounce: "bounce", shape: "shape", invert: "invert", plane_normal: "planeNormal",
        plane_point: "planePoint", plane_y: "planeY", center: "center", axis: "axis", radius: "radius",
        width: "width", height: "height", depth: "depth"
    }
    Render {
        blend: "blend", mode: "mode", texture: "texture", aspect: "aspect", anchor: "anchor",
        offset: "offset", align_to_velocity: "alignToVelocity", tiles_x: "tilesX", tiles_y: "tilesY",
        sprite_mode: "spriteMode", sprite_cycles: "spriteCycles", sprite_random_start: "spriteRandomStart",
        soft_particles: "softParticles", render_order: "renderOrder", mesh_primitive: "meshPrimitive",
        mesh_lit: "meshLit"
    }
    Trail { enabled: "enabled", segments: "segments" }
    Range { min: "min", max: "max" }
    Color { r: "r", g: "g", b: "b" }
    Curve { points: "points", scale: "scale" }
    CurvePoint { t: "t", v: "v" }
    Gradient { color_stops: "colorStops", alpha_stops: "alphaStops" }
    ColorStop { t: "t", color: "color" }
    AlphaStop { t: "t", alpha: "alpha" }
}

impl<T: Word> ToJson for T {
    fn to_json(&self) -> Json {
        self.word().into()
    }
}

impl ToJson for Dimensions {
    fn to_json(&self) -> Json {
        Json::from(if *self == Self::Two { "2d" } else { "3d" })
    }
}

impl ToJson for f64 {
    fn to_json(&self) -> Json {
        Json::number(*self)
    }
}

impl ToJson for u32 {
    fn to_json(&self) -> Json {
        Json::number(f64::from(*self))
    }
}

impl ToJson for bool {
    fn to_json(&self) -> Json {
        Value::Bool(*self).into()
    }
}

impl ToJson for String {
    fn to_json(&self) -> Json {
        self.as_str().into()
    }
}

impl ToJson for Json {
    fn to_json(&self) -> Json {
        self.clone()
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self) -> Json {
        self.iter().map(T::to_json).collect()
    }
}

impl<const N: usize> ToJson for [f64; N] {
    fn to_json(&self) -> Json {
        self.to_vec().to_json()
    }
}
