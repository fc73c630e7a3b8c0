//! The quantities that an animation can key.

use super::Value;

/// The kind of node on which a [`Controller`] has a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Owner {
    /// Every node.
    Any,
    /// Emitters.
    Emitter,
    /// Meshes.
    Mesh,
    /// Lights.
    Light,
}

macro_rules! controllers {
    ($($(#[$doc:meta])* $variant:ident($name:literal $(| $alias:literal)*, $owner:ident, $width:literal),)*) => {
        /// A quantity that has a rest value and that an animation can key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Controller {
            $($(#[$doc])* $variant,)*
        }

        impl Controller {
            /// Every controller, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its keyword in an ASCII model, in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The kind of node that has it.
            pub const fn owner(self) -> Owner {
                match self {
                    $(Self::$variant => Owner::$owner,)*
                }
            }

            /// How many numbers of a [`Value`] it uses.
            pub const fn width(self) -> usize {
                match self {
                    $(Self::$variant => $width,)*
                }
            }

            /// The controller with this keyword or alias, given in lower case.
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name $(| $alias)* => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

controllers! {
    /// Metres, in the parent's frame.
    Position("position", Any, 3),
    /// A unit quaternion, x y z w, in the parent's frame. Its keys are never Bezier.
    Orientation("orientation", Any, 4),
    /// A uniform factor, which may be negative.
    Scale("scale", Any, 1),
    /// Particles a second, a metre or a detonation, by [`Update`](super::Update) and [`Spawn`](super::Spawn).
    Birthrate("birthrate", Emitter, 1),
    /// Seconds that a particle lives. Negative is for ever.
    LifeExp("lifeexp", Emitter, 1),
    /// Full width of the birth rectangle, in centimetres.
    XSize("xsize", Emitter, 1),
    /// Full depth of the birth rectangle, in centimetres.
    YSize("ysize", Emitter, 1),
    /// Full angle of the launch cone: radians, or degrees if above 6.3.
    Spread("spread", Emitter, 1),
    /// Launch speed, in metres a second.
    Velocity("velocity", Emitter, 1),
    /// Most that the launch speed varies either way, in metres a second.
    RandVel("randvel", Emitter, 1),
    /// Downward acceleration, in units of 9.81 m/s².
    Mass("mass", Emitter, 1),
    /// Spin, in radians a second.
    ParticleRot("particlerot", Emitter, 1),
    /// Scales the speed with which a particle leaves the ground.
    BounceCo("bounce_co", Emitter, 1),
    /// Acceleration toward the target, in m/s².
    Grav("grav", Emitter, 1),
    /// Rate at which a targeted particle's velocity decays, a second.
    Drag("drag", Emitter, 1),
    /// Metres from the target within which a particle dies.
    Threshold("threshold", Emitter, 1),
    /// Seconds that a particle takes over its Bezier path.
    CombineTime("combinetime", Emitter, 1),
    /// Length of the Bezier path's first handle, in metres along the emitter's Z.
    P2pBezier2("p2p_bezier2", Emitter, 1),
    /// Length of the Bezier path's last handle, in metres along the reference's Z.
    P2pBezier3("p2p_bezier3", Emitter, 1),
    /// Seconds between new shapes of a bolt.
    LightningDelay("lightningdelay", Emitter, 1),
    /// Metres that a bolt strays from its line.
    LightningRadius("lightningradius", Emitter, 1),
    /// How far a bolt strays beyond `LightningRadius`, in segment lengths.
    LightningScale("lightningscale", Emitter, 1),
    /// Segments in a bolt.
    LightningSubDiv("lightningsubdiv" | "subdivision", Emitter, 1),
    /// Red, green and blue at the first stop, in gamma space.
    ColorStart("colorstart", Emitter, 3),
    /// Red, green and blue at the middle stop.
    ColorMid("colormid", Emitter, 3),
    /// Red, green and blue at the last stop.
    ColorEnd("colorend", Emitter, 3),
    /// Opacity at the first stop.
    AlphaStart("alphastart", Emitter, 1),
    /// Opacity at the middle stop.
    AlphaMid("alphamid", Emitter, 1),
    /// Opacity at the last stop.
    AlphaEnd("alphaend", Emitter, 1),
    /// Width at the first stop, in metres.
    SizeStart("sizestart", Emitter, 1),
    /// Width at the middle stop, in metres.
    SizeMid("sizemid", Emitter, 1),
    /// Width at the last stop, in metres.
    SizeEnd("sizeend", Emitter, 1),
    /// Height at the first stop, in metres.
    SizeStartY("sizestart_y", Emitter, 1),
    /// Height at the middle stop, in metres.
    SizeMidY("sizemid_y", Emitter, 1),
    /// Height at the last stop, in metres.
    SizeEndY("sizeend_y", Emitter, 1),
    /// Where in a life the first stop is: out of 1, or out of 100 if any of the three is above 1.
    PercentStart("percentstart", Emitter, 1),
    /// Where in a life the middle stop is.
    PercentMid("percentmid", Emitter, 1),
    /// Where in a life the last stop is.
    PercentEnd("percentend", Emitter, 1),
    /// First frame of the flipbook, from 0.
    FrameStart("framestart", Emitter, 1),
    /// Last frame of the flipbook, inclusive.
    FrameEnd("frameend", Emitter, 1),
    /// Frames a second.
    Fps("fps", Emitter, 1),
    /// Seconds by which a streak's tail lags.
    BlurLength("blurlength", Emitter, 1),
    /// Times alone: each key fires this emitter. Only animations have it.
    Detonate("detonate", Emitter, 0),
    /// A mesh's opacity.
    Alpha("alpha", Mesh, 1),
    /// Red, green and blue that a mesh shows without light.
    SelfIllumColor("selfillumcolor" | "setfillumcolor", Mesh, 3),
    /// A light's red, green and blue.
    Color("color", Light, 3),
    /// A light's reach, in metres.
    Radius("radius", Light, 1),
    /// Scales a light's colour.
    Multiplier("multiplier", Light, 1),
    /// Metres within which a light casts shadows.
    ShadowRadius("shadowradius", Light, 1),
    /// Metres by which a light is raised for its shadows.
    VerticalDisplacement("verticaldisplacement", Light, 1),
}

impl Controller {
    /// Its value on a node that does not state one.
    ///
    /// A missing mid colour, alpha or size means that there is no middle stop, so ask
    /// [`Tracks::get`](super::Tracks::get) about those.
    pub const fn default_value(self) -> Value {
        match self {
            Self::Orientation => [0.0, 0.0, 0.0, 1.0],
            Self::ColorStart | Self::ColorMid | Self::ColorEnd | Self::Color => [1.0, 1.0, 1.0, 0.0],
            Self::AlphaStart | Self::AlphaMid | Self::AlphaEnd | Self::Alpha => [1.0, 0.0, 0.0, 0.0],
            Self::Scale | Self::Multiplier | Self::PercentEnd => [1.0, 0.0, 0.0, 0.0],
            Self::PercentMid => [0.5, 0.0, 0.0, 0.0],
            _ => [0.0; 4],
        }
    }
}
