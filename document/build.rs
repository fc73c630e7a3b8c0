//! Lists the gallery's files, for `src/gallery.rs` to include.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for name in ["meshes", "native", "textures"] {
        // A package has the files that the links in `gallery` lead to. A checkout on Windows may have no links.
        let places = ["gallery", "../effects"].map(|place| Path::new(place).join(name));
        let folder = places.into_iter().find(|folder| folder.is_dir()).ok_or(io::ErrorKind::NotFound)?;
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in fs::read_dir(&folder)? {
            let file = entry?.file_name().display().to_string();
            if [".ember", ".glb", ".png"].iter().any(|extension| file.ends_with(extension)) {
                let path = format!("/{}", folder.join(&file).display());
                let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
                files.push(format!("(\"{name}/{file}\", {bytes})"));
            }
        }
    }
    files.sort();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("gallery.rs"), format!("&[{}]", files.join(",\n")))
}
