//! Small files in the formats other than Modoki.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};

use crate::support::Folder;

/// Rocket Club weather.
pub const SNOW: &str = "[texture]\nwrapDist=20\n[emitter0]\nnode=camera\nspawnRate=300\nmaxParticles=3000\nposScale=5\n\
    minPosX=-1\nmaxPosX=1\nmaxPosY=1\nminPosZ=-1\nmaxPosZ=1\nminVelY=-2\nmaxVelY=-2\nradiusScale=0.08\n[stage1]\nlifeTime=3";

/// An Aurora model whose one emitter has these fields as well.
pub fn model(fields: &str, animations: &str) -> String {
    format!(
        "newmodel fx\nbeginmodelgeom fx\nnode dummy fx\nparent NULL\nendnode\n\
         node emitter jet\nparent fx\ntexture absent\nrender Normal\nblend Normal\nlifeExp 1\nsizeStart 0.3\nsizeEnd 0.3\n\
         alphaStart 1\nalphaEnd 1\ncolorStart 1 1 1\ncolorEnd 1 1 1\n{}\nendnode\nendmodelgeom fx\n{animations}donemodel fx\n",
        fields.replace(", ", "\n")
    )
}

pub fn animation(name: &str, birthrate: u32) -> String {
    format!(
        "newanim {name} fx\nlength 1\nnode emitter jet\nparent fx\nbirthratekey 1\n0 {birthrate}\nendnode\ndoneanim {name} fx\n"
    )
}

pub fn folder(name: &str, content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with("{}");
    folder.write(name, content);
    folder
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}
