//! An effect's table of textures, with the settings of their `.meta` files.

use std::{collections::HashMap, io, rc::Rc};

use emberlane::effect::{ColorSpace, Filter, Texture, Wrap};
use emberlane_common::{AssetError, AssetPath, Code, Image, Quoted, decode_tga, soft_disc};

use super::{Kind, Project, damaged, psd};
use crate::LOST;
use crate::yaml::{Guid, Node, NotText, Reference, Value};

#[derive(Default)]
pub(super) struct Table {
    pub rows: Vec<(Texture, Image)>,
    pictures: HashMap<Guid, Result<Picture, Rc<AssetError>>>,
    /// The rows that we have drawn, by their names and grids.
    drawn: HashMap<(String, [u32; 2]), usize>,
}

/// An image file that has been read.
#[derive(Clone)]
pub(super) struct Picture {
    pub row: usize,
    /// The `TextureImporter` of its `.meta` file.
    pub settings: Node,
}

impl Table {
    pub fn add(&mut self, texture: Texture, image: Image) -> usize {
        self.rows.push((texture, image));
        self.rows.len() - 1
    }

    /// Whether an image is white wherever it shows, and so gives only a shape.
    pub fn is_white(&self, row: usize) -> bool {
        self.rows[row].1.pixels.as_chunks().0.iter().all(|&[r, g, b, a]| a < 16 || r.min(g).min(b) >= 240)
    }

    /// Whether most of an image's top edge is brighter than its alpha, which that of a premultiplied one is not.
    pub fn has_bright_margin(&self, row: usize) -> bool {
        let Image { width, pixels, .. } = &self.rows[row].1;
        let edge = &pixels.as_chunks().0[..*width as usize];
        2 * edge.iter().filter(|&&[r, g, b, a]| r.max(g).max(b).saturating_sub(a) > 16).count() > edge.len()
    }
}

impl Project<'_, '_> {
    /// The row of the texture that `reference` names. If it cannot be read, there is a disc in each cell of `grid`.
    pub(super) fn texture(&mut self, reference: Value<'_>, grid: [u32; 2]) -> Option<usize> {
        let Reference { id, guid } = reference.reference()?;
        let Some(guid) = guid.filter(|guid| !guid.is_built_in()) else {
            if ![10300, 10307].contains(&id) {
                self.warn(
                    reference,
                    LOST,
                    format_args!("drawing a soft dot for the built-in or embedded texture {id}"),
                );
            }
            return self.soft_dot(reference, [1, 1]);
        };
        match self.picture(guid) {
            Ok(picture) => Some(picture.row),
            Err(error) => {
                let name = self.name_of(guid);
                self.warn(
                    reference,
                    error.code,
                    format_args!("drawing a disc for the texture {}: {error}", Quoted(&name)),
                );
                let row = self.discs(reference, name, grid, soft_disc)?;
                self.textures.rows[row].1.is_stand_in = true;
                Some(row)
            }
        }
    }

    /// Our likeness of Unity's default particle.
    pub(super) fn soft_dot(&mut self, at: Value<'_>, grid: [u32; 2]) -> Option<usize> {
        self.discs(at, "builtin:default-particle".into(), grid, |distance| {
            let inside = (1.0 - distance / 0.3).max(0.0);
            inside * libm::sqrtf(inside)
        })
    }

    /// `None` comes with an error.
    fn discs(&mut self, at: Value<'_>, name: String, grid: [u32; 2], alpha: fn(f32) -> f32) -> Option<usize> {
        let key = (name, grid.map(|cells| cells.clamp(1, 1024)));
        if let Some(&row) = self.textures.drawn.get(&key) {
            return Some(row);
        }
        let image = Image::discs(key.1[0], key.1[1], &mut self.context.assets, alpha);
        let refuse = |cause| self.error(at, Code::OVER_LIMIT, format_args!("cannot make a disc: {cause}"));
        let image = image.map_err(refuse).ok()?;
        let row = self.textures.add(Texture::new(&key.0), image);
        self.textures.drawn.insert(key, row);
        Some(row)
    }

    pub(super) fn picture(&mut self, guid: Guid) -> Result<Picture, Rc<AssetError>> {
        if let Some(known) = self.textures.pictures.get(&guid) {
            return known.clone();
        }
        let picture = self.read_picture(guid).map_err(Rc::new);
        self.textures.pictures.insert(guid, picture.clone());
        picture
    }

    fn read_picture(&mut self, guid: Guid) -> Result<Picture, AssetError> {
        let path = self.find(guid, Kind::Texture)?;
        let mut image = self.decode(&path)?;
        let sidecar = AssetPath::new(&format!("{path}.meta")).unwrap_or_default();
        let root = self.read_text(&sidecar)?.root();
        let settings = root.value().get("TextureImporter").to_node().unwrap_or(root);
        let setting = |key| setting(settings.value(), key);

        let mut texture = Texture::new(path.as_str());
        texture.wrap = ["wrapU", "wrapV"].map(|key| match setting(key).or_else(|| setting("wrapMode")) {
            Some(1) => Wrap::Clamp,
            Some(2 | 3) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        if setting("filterMode") == Some(0) {
            texture.filter = Filter::Nearest;
        }
        texture.mipmaps = setting("enableMipMap") != Some(0);
        // A gamma project takes every texture as it is stored.
        if self.is_linear && setting("sRGBTexture").map_or(setting("linearTexture") == Some(1), |it| it == 0)
        {
            texture.color_space = ColorSpace::Linear;
        }
        let pixels = image.pixels.as_chunks_mut::<4>().0.iter_mut();
        match setting("alphaUsage").or((setting("grayScaleToAlpha") == Some(1)).then_some(2)) {
            Some(0) => pixels.for_each(|[.., alpha]| *alpha = u8::MAX),
            Some(2) => pixels
                .for_each(|[r, g, b, a]| *a = ((u16::from(*r) + u16::from(*g) + u16::from(*b)) / 3) as u8),
            _ => {}
        }
        Ok(Picture { row: self.textures.add(texture, image), settings })
    }

    fn decode(&mut self, path: &AssetPath) -> Result<Image, AssetError> {
        let assets = &mut self.context.assets;
        let bytes = assets.read(path).map_err(AssetError::missing)?.bytes;
        if let Some(pointer @ NotText::LfsPointer) = NotText::of(&bytes) {
            return Err(damaged(pointer.message()));
        }
        match path.as_str().rsplit_once('.').unwrap_or_default().1.to_lowercase().as_str() {
            _ if bytes.starts_with(b"8BPS") => psd::decode(&bytes, assets),
            // TGA has no signature, and Unity goes by the content where there is one.
            "tga" if !bytes.starts_with(b"\x89PNG") => decode_tga(&bytes, assets),
            "png" | "tga" | "psd" | "jpg" | "jpeg" | "tif" | "tiff" | "webp" => {
                Image::decode_with_tiff(&bytes, assets)
            }
            _ => {
                return Err(AssetError::new(
                    LOST,
                    io::Error::other("only PNG, TGA, PSD, TIFF and JPEG are read"),
                ));
            }
        }
        .map_err(AssetError::damaged)
    }
}

/// One of a texture's settings, which have moved between these groups. −1 stands for the default.
fn setting(settings: Value<'_>, key: &str) -> Option<i64> {
    let groups = [settings, settings.get("textureSettings"), settings.get("mipmaps")];
    groups.into_iter().find_map(|group| group.get(key).integer()).filter(|&value| value >= 0)
}
