//! The fields of an emitter that cannot be keyed.

use emberlane_common::Span;

use super::Field;

/// An emitter's fixed fields. The others are its node's [`Controller`](super::Controller)s.
///
/// A missing number is 0, a missing flag is off, and a missing mode is its type's default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// When particles are born.
    pub update: Field<Update>,
    /// What a fountain's birthrate counts against (`spawntype`).
    pub spawn: Field<Spawn>,
    /// The shape of a particle.
    pub render: Field<Render>,
    /// How a particle is blended.
    pub blend: Field<Blend>,
    /// The texture's name, without an extension.
    pub texture: Option<Field<String>>,
    /// The model that is drawn in place of a sprite (`chunkName`).
    pub chunk: Option<Field<String>>,
    /// Columns of the atlas. 0 means 1.
    pub x_grid: Field<i32>,
    /// Rows of the atlas. 0 means 1.
    pub y_grid: Field<i32>,
    /// Higher draws later.
    pub render_order: Field<i32>,
    /// Radians from the line of sight within which an aligned particle is hidden.
    pub dead_space: Field<f32>,
    /// Multiplies a streak's alpha. 0 means 1. Only an ASCII model has it.
    pub opacity: Field<f32>,
    /// Metres that a detonation's wind reaches.
    pub blast_radius: Field<f32>,
    /// Seconds that a detonation's wind blows.
    pub blast_length: Field<f32>,
    /// Whether particles head for a target.
    pub p2p: Field<bool>,
    /// How particles reach their target: `p2p_type`, or else `p2p_sel`.
    pub p2p_kind: Field<PointToPoint>,
    /// Whether wind moves particles.
    pub affected_by_wind: Field<bool>,
    /// Whether the ambient colour multiplies the particles' colour (`m_isTinted`).
    pub tinted: Field<bool>,
    /// Whether particles collide with the ground.
    pub bounce: Field<bool>,
    /// Whether particles stick to the ground and spread.
    pub splat: Field<bool>,
    /// Whether each particle starts at a random frame (`random`).
    pub random_frame: Field<bool>,
    /// Whether particles move and turn with the emitter.
    pub inherit: Field<bool>,
    /// Whether particles start with the emitter's velocity added (`inheritvel`).
    pub inherit_velocity: Field<bool>,
    /// Whether particles move with the whole model.
    pub inherit_local: Field<bool>,
    /// Whether particles move with the emitter without turning.
    pub inherit_part: Field<bool>,
    /// Whether the game draws the backs of particles (`twosidedtex`).
    pub two_sided: Field<bool>,
    /// Whether a [`Update::Single`] particle starts its life over (`loop`).
    pub looping: Field<bool>,
}

impl Emitter {
    /// All defaults, placed at the node's `span`.
    pub(crate) fn new(span: Span) -> Self {
        fn default<T: Default>(span: Span) -> Field<T> {
            Field::bare(T::default(), span)
        }
        Self {
            update: default(span),
            spawn: default(span),
            render: default(span),
            blend: default(span),
            texture: None,
            chunk: None,
            x_grid: default(span),
            y_grid: default(span),
            render_order: default(span),
            dead_space: default(span),
            opacity: default(span),
            blast_radius: default(span),
            blast_length: default(span),
            p2p: default(span),
            p2p_kind: default(span),
            affected_by_wind: default(span),
            tinted: default(span),
            bounce: default(span),
            splat: default(span),
            random_frame: default(span),
            inherit: default(span),
            inherit_velocity: default(span),
            inherit_local: default(span),
            inherit_part: default(span),
            two_sided: default(span),
            looping: default(span),
        }
    }

    /// Gives each field its usual keyword, whichever encoding or alias it was read from.
    pub(crate) fn name_fields(&mut self) {
        self.update.key = "update";
        self.spawn.key = "spawntype";
        self.render.key = "render";
        self.blend.key = "blend";
        self.x_grid.key = "xgrid";
        self.y_grid.key = "ygrid";
        self.render_order.key = "renderorder";
        self.dead_space.key = "deadspace";
        self.opacity.key = "opacity";
        self.blast_radius.key = "blastradius";
        self.blast_length.key = "blastlength";
        self.p2p.key = "p2p";
        self.p2p_kind.key = "p2p_type";
        self.affected_by_wind.key = "affectedbywind";
        self.tinted.key = "m_istinted";
        self.bounce.key = "bounce";
        self.splat.key = "splat";
        self.random_frame.key = "random";
        self.inherit.key = "inherit";
        self.inherit_velocity.key = "inheritvel";
        self.inherit_local.key = "inherit_local";
        self.inherit_part.key = "inherit_part";
        self.two_sided.key = "twosidedtex";
        self.looping.key = "loop";
        self.texture.iter_mut().for_each(|name| name.key = "texture");
        self.chunk.iter_mut().for_each(|name| name.key = "chunkname");
    }
}

/// What a fountain's birthrate counts against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spawn {
    /// Births a second: `spawntype 0`.
    #[default]
    PerSecond,
    /// Births for each metre that the emitter moves: any other `spawntype`.
    PerMetre,
}

impl Spawn {
    pub(crate) fn of_type(spawn_type: i32) -> Self {
        if spawn_type == 0 { Self::PerSecond } else { Self::PerMetre }
    }
}

/// A choice that files spell as a word.
pub(crate) trait Mode: Copy + Default {
    /// The usual spellings.
    const NAMES: &[&str];

    /// The usual spelling of this choice.
    fn spelling(self) -> &'static str;

    /// The choice that `word` spells in any letter case.
    fn from_word(word: &str) -> Option<Self>;
}

macro_rules! modes {
    ($($(#[$doc:meta])* $type:ident {
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $type {
            /// Its usual spelling in a file.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl Mode for $type {
            const NAMES: &[&str] = &[$($name),*];

            fn spelling(self) -> &'static str {
                self.name()
            }

            fn from_word(word: &str) -> Option<Self> {
                let spellings = [$(($name, Self::$variant), $(($alias, Self::$variant),)*)*];
                spellings.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, mode)| mode)
            }
        }
    )*};
}

modes! {
    /// When an emitter's particles are born.
    Update {
        /// Particles are born at a steady rate.
        #[default]
        Fountain = "Fountain",
        /// One lasting particle is born at the start.
        Single = "Single",
        /// Particles are born in a burst at each detonation.
        Explosion = "Explosion",
        /// Particles are the points of a bolt that reaches to the target.
        Lightning = "Lightning",
    }

    /// The shape of a particle.
    Render {
        /// A quad that faces the camera.
        #[default]
        Normal = "Normal",
        /// A ribbon through all the particles.
        Linked = "Linked",
        /// A quad in the emitter's XY plane.
        BillboardToLocalZ = "Billboard_to_Local_Z",
        /// A quad in the world's XY plane.
        BillboardToWorldZ = "Billboard_to_World_Z",
        /// An upright quad.
        AlignedToWorldZ = "Aligned_to_World_Z",
        /// A quad along the launch direction.
        AlignedToParticleDir = "Aligned_to_Particle_Dir",
        /// A streak behind the particle.
        MotionBlur = "Motion_Blur",
    }

    /// How a particle is mixed into the picture.
    Blend {
        /// Alpha blending.
        Normal = "Normal",
        /// Alpha testing: opaque where alpha is at least a half.
        PunchThrough = "Punch-Through" | "PunchThrough",
        /// Additive blending.
        #[default]
        Lighten = "Lighten",
    }

    /// How particles reach a target.
    PointToPoint {
        /// The target attracts the particles.
        #[default]
        Gravity = "Gravity",
        /// Particles follow a cubic curve to the target.
        Bezier = "Bezier",
    }
}
