//! The formats. A new one takes a line here, and its crate as an optional dependency.

use emberlane_common::Format;

macro_rules! formats {
    ($($feature:literal => $krate:ident::$format:ident as $module:ident,)*) => {
        /// The enabled formats, in the order in which they are tried.
        pub(crate) const FORMATS: &[&dyn Format] = &[$(#[cfg(feature = $feature)] &$krate::$format),*];

        /// Their crates, by the names under which this one offers them.
        pub(crate) mod crates {
            $(#[cfg(feature = $feature)] pub use $krate as $module;)*
        }
    };
}

// Talesmith's test of content is narrower than Modoki's, with which it shares some keys.
formats! {
    "native" => emberlane_native::Native as native,
    "talesmith" => emberlane_talesmith::Talesmith as talesmith,
    "modoki" => emberlane_modoki::Modoki as modoki,
    "unity" => emberlane_unity::Unity as unity,
    "particle-designer" => emberlane_particle_designer::ParticleDesigner as particle_designer,
    "aurora" => emberlane_aurora::Aurora as aurora,
    "rocket-club" => emberlane_rocket_club::RocketClub as rocket_club,
    "fission" => emberlane_fission::Fission as fission,
}
