//! The keys that take one of a few words.

use emberlane_common::json::{self, Word};

use crate::read;

/// Declares an enum whose first variant is its default. `otherwise` says what an unknown word does.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident $variants:tt otherwise $otherwise:literal) => {
        json::words! {
            $(#[$doc])* $name $variants
            else
            #[doc = concat!("Any other word: ", $otherwise, ". It is kept, as a newer Modoki may know it.")]
            Unknown,
            read |json, key, report| read::word(json, key, report, Self::Unknown, $otherwise)
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0].clone()
            }
        }
    };
}

words! {
    /// Where the author would like the effect simulated.
    Simulation { Cpu = "cpu", Gpu = "gpu" } otherwise "it acts as `cpu`"
}
words! {
    /// The region in which particles start.
    ShapeType {
        Cone = "cone", Point = "point", Sphere = "sphere", Circle = "circle", Cylinder = "cylinder",
        Box = "box", Polyline = "polyline"
    } otherwise "it acts as `point`"
}
words! {
    /// Whether a force's vector is a direction or a place to pull toward.
    ForceType { Directional = "directional", Point = "point" } otherwise "it acts as `point`"
}
words! {
    /// What a hit does.
    CollisionMode { None = "none", Kill = "kill", Bounce = "bounce" } otherwise "it acts as `bounce`"
}
words! {
    /// The solid that particles hit.
    ColliderShape { Plane = "plane", Sphere = "sphere", Box = "box", Cylinder = "cylinder" }
    otherwise "it acts as `box`"
}
words! {
    /// When a sub-emitter fires.
    Trigger { Birth = "birth", Death = "death" } otherwise "it never fires"
}
words! {
    /// How particles meet what is behind them.
    Blend { Additive = "additive", Normal = "normal", Multiply = "multiply", Screen = "screen" }
    otherwise "it acts as `normal`"
}
words! {
    /// What stands at each particle.
    RenderMode { Billboard = "billboard", Mesh = "mesh" } otherwise "it acts as `billboard`"
}
words! {
    /// The point of a billboard that sits on its particle.
    Anchor { Center = "center", Bottom = "bottom" } otherwise "it acts as `center`"
}
words! {
    /// The order in which a sheet's cells play.
    SpriteMode { Once = "once", Loop = "loop", PingPong = "pingpong" } otherwise "it acts as `once`"
}
words! {
    /// A built-in mesh.
    MeshPrimitive { Box = "box", Sphere = "sphere", Cone = "cone", Tetra = "tetra", Torus = "torus" }
    otherwise "it acts as `box`"
}
