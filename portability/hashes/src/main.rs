//! Plays every effect of a folder and prints hashes that must be the same on all platforms.
//!
//! ```text
//! emberlane-hashes pack FOLDER BUNDLE             the folder's files, and its effects baked
//! emberlane-hashes levels                         the SIMD levels of this CPU
//! emberlane-hashes play IN OUT [LEVEL] [flush]    the report; it continues IN's saves and puts its own in OUT
//! ```
//!
//! On wasm, which has no files, `play.mjs` calls it.
#![cfg_attr(target_family = "wasm", no_main)]

mod bundle;
#[path = "../../../kernel/tests/support/digest.rs"]
mod digest;
#[path = "../../../kernel/tests/support/every_function.rs"]
mod every_function;
#[cfg(not(target_family = "wasm"))]
mod flush;
mod report;
mod scene;
#[cfg(target_family = "wasm")]
mod wasm;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[cfg(not(target_family = "wasm"))]
fn main() -> Result<()> {
    use emberlane::SimdLevel;
    use std::{env, fs};

    let args: Vec<String> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        #[cfg(feature = "importers")]
        ["pack", folder, path] => fs::write(path, bundle::Bundle::of_folder(folder.as_ref())?.to_bytes())?,
        ["levels"] => SimdLevel::available().for_each(|level| println!("{level}")),
        ["play", input, output, ref options @ ..] => {
            let mut simd = SimdLevel::Portable;
            for &option in options {
                match SimdLevel::available().find(|level| level.to_string() == option) {
                    Some(level) => simd = level,
                    None if option == "flush" => flush::flush_denormals()?,
                    None => {
                        return Err(format!("`{option}` is neither `flush` nor a level of this CPU").into());
                    }
                }
            }
            let mut bundle = bundle::Bundle::from_bytes(&fs::read(input)?)?;
            print!("{}", report::report(&mut bundle, simd)?);
            fs::write(output, bundle.to_bytes())?;
        }
        _ => return Err("usage: pack FOLDER BUNDLE | levels | play IN OUT [LEVEL] [flush]".into()),
    }
    Ok(())
}
