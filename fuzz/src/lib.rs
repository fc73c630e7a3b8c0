//! What the fuzz targets check. The binaries in `targets/` hand these checks to libFuzzer, and
//! `tests/replay.rs` runs them on the inputs that we keep. The manual is `docs/fuzzing.md`.

mod bundle;
mod files;
mod games;
mod gltf;
mod mutate;
mod native;
mod play;
mod saves;
mod seeds;
// A link to `kernel/tests/support`.
#[allow(dead_code, reason = "the kernel's tests use the rest")]
mod support;
mod textures;

use mutate::Encoding::{self, Cbor, LittleEndian, Seeds, Text};
pub use mutate::Mutator;
pub use seeds::Seed;

/// One way for bytes to get into the library.
pub struct Target {
    /// That of its binary, and of its folders in `seeds/` and `regressions/`.
    pub name: &'static str,
    /// Panics if the library mishandles the input. Returns whether that was accepted and put to use.
    pub check: fn(&[u8]) -> bool,
    encoding: Encoding,
    /// Files elsewhere in the repository that are seeds too: all below a folder whose names end so.
    borrowed: &'static [(&'static str, &'static str)],
    /// Seeds that are made by code, since a stored one would fall behind the generators.
    generated: fn() -> Vec<Vec<u8>>,
}

/// Declares each target as a constant, and lists them all.
macro_rules! targets {
    ($($constant:ident: $name:literal, $check:path, $encoding:expr, $borrowed:expr, $generated:path;)*) => {
        $(
            #[doc = concat!("The `", $name, "` target.")]
            pub const $constant: Target = Target {
                name: $name,
                check: $check,
                encoding: $encoding,
                borrowed: &$borrowed,
                generated: $generated,
            };
        )*
        /// Every target.
        pub const TARGETS: &[Target] = &[$($constant),*];
    };
}

targets! {
    AURORA_ASCII: "aurora_ascii", files::aurora_ascii, Text("formats/aurora/src"), [("effects", ".mdl")], Vec::new;
    AURORA_BINARY: "aurora_binary", files::aurora_binary, LittleEndian, [], Vec::new;
    FISSION: "fission", files::fission, Text("formats/fission/src"),
        [("effects/fission", ".txt"), ("formats/fission/tests", "full.txt")], Vec::new;
    MODOKI: "modoki", files::modoki, Text("formats/modoki/src"),
        [("effects", ".particle.json"), ("formats/modoki/tests", ".particle.json")], Vec::new;
    PARTICLE_DESIGNER: "particle_designer", files::particle_designer, Text("formats/particle-designer/src"),
        [("effects", ".plist"), ("effects", ".pex")], Vec::new;
    ROCKET_CLUB: "rocket_club", files::rocket_club, Text("formats/rocket-club/src"), [("effects", ".ini")], Vec::new;
    TALESMITH: "talesmith", files::talesmith, Text("formats/talesmith/src"),
        [("effects", ".tparticles"), ("effects", ".tscene"), ("formats/talesmith/tests", ".tparticles")], Vec::new;
    UNITY: "unity", files::unity, Text("formats/unity/src"), [], Vec::new;
    TEXTURES: "textures", textures::check, LittleEndian, [], Vec::new;
    NATIVE_TEXT: "native_text", native::text, Text("formats/native/src"),
        [("effects", ".ember"), ("formats/native/tests", ".ember")], native::text_seeds;
    EXPRESSION: "expression", native::expression, Text("kernel/src/effect/expr"), [], native::expression_seeds;
    BAKED: "baked", native::baked, Cbor, [("formats/native/tests", ".emberc")], native::baked_seeds;
    GLTF: "gltf", gltf::check, Text("formats/native/src/gltf"), [("effects/meshes", "slope.glb")], gltf::seeds;
    SAVES: "saves", saves::check, LittleEndian, [("formats/native/tests", ".embersave")], saves::seeds;
    EFFECTS: "effects", games::any_effect, Seeds, [], games::seeds;
    HOST_CALLS: "host_calls", games::any_calls, Seeds, [], games::seeds;
}

/// The whole of a libFuzzer binary. It first writes its seeds into the folder `EMBERLANE_SEEDS`, if that is set.
#[macro_export]
macro_rules! libfuzzer_target {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: if let Some(folder) = std::env::var_os("EMBERLANE_SEEDS") {
                $crate::$target.write_seeds(folder.as_ref());
            },
            |input: &[u8]| { ($crate::$target.check)(input); }
        );
        libfuzzer_sys::fuzz_mutator!(|room: &mut [u8], len: usize, most: usize, seed: u32| {
            static MUTATOR: std::sync::OnceLock<$crate::Mutator> = std::sync::OnceLock::new();
            let mutator = MUTATOR.get_or_init(|| $crate::Mutator::new(&$crate::$target));
            match mutator.mutate(&room[..len], seed).filter(|new| new.len() <= most) {
                Some(new) => {
                    room[..new.len()].copy_from_slice(&new);
                    new.len()
                }
                None => libfuzzer_sys::fuzzer_mutate(room, len, most),
            }
        });
    };
}
