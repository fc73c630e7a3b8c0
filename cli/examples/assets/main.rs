//! Makes the textures and meshes of the sample effects, in the folders where those look for them.
//!
//! ```sh
//! cargo run -p emberlane-cli --example assets effects
//! ```

mod maths;
mod meshes;
mod textures;

use std::path::PathBuf;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::args_os().nth(1).ok_or("usage: assets FOLDER")?);
    let folder = |name| fs::create_dir_all(root.join(name)).map(|()| root.join(name));
    meshes::save(&folder("meshes")?)?;
    textures::save(&folder("textures")?)?;
    textures::save_rocket_club(&folder("rocket-club")?)
}
