//! An effect's table of textures.

use std::{collections::HashMap, io};

use emberlane::effect::Texture;
use emberlane_common::{AssetError, AssetPath, Code, Context, Dimensions, Image, Quoted};

use super::{
    Finder, Kind, disc,
    sidecar::{self, Picture},
};
use crate::Document;

/// How an image is cut into cells. Both counts are at least 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub columns: u32,
    pub rows: u32,
}

/// A texture as one pool uses it.
#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    /// Index into the effect's textures.
    pub texture: usize,
    pub grid: Grid,
    /// The width and height that a cell counts as in 2D.
    pub cell_pixels: [f64; 2],
}

/// Textures with their pixels. Pools that name the same image share a row.
pub(crate) struct Textures {
    dimensions: Dimensions,
    rows: Vec<(Texture, Image)>,
    /// Each file's row, with the width and height that it counts as in 2D.
    row_of_file: HashMap<AssetPath, (usize, [f64; 2])>,
    /// The row of each stand-in, by the name of the missing texture if there is one.
    row_of_discs: HashMap<(Option<String>, Grid), usize>,
}

impl Textures {
    pub fn new(dimensions: Dimensions) -> Self {
        Self { dimensions, rows: Vec::new(), row_of_file: HashMap::new(), row_of_discs: HashMap::new() }
    }

    pub fn into_tables(self) -> (Vec<Texture>, Vec<Image>) {
        self.rows.into_iter().unzip()
    }

    /// The sheet of a document that lies in `folder`. Discs stand in for a texture that is not
    /// named, not found or damaged. `None` comes with an error: not even those fit the limits.
    pub fn sheet(
        &mut self,
        document: &Document,
        folder: &AssetPath,
        grid: Grid,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<Sheet> {
        let reference = document.render.texture.as_ref().filter(|reference| !reference.is_empty());
        if let Some(reference) = reference {
            match self.file(reference, folder, finder, context) {
                Ok((texture, [width, height])) => {
                    let cell_pixels = [(width, grid.columns), (height, grid.rows)]
                        .map(|(pixels, cells)| pixels / f64::from(cells));
                    return Some(Sheet { texture, grid, cell_pixels });
                }
                Err(AssetError { code, cause, .. }) => {
                    let message =
                        format_args!("drawing a disc for the texture {}: {cause}", Quoted(reference));
                    context.diagnostics.about(&document.origin.0).warn(code, reference.span, message);
                }
            }
        }
        match self.discs(reference.map(|name| name.to_string()), grid, context) {
            Ok(texture) => Some(Sheet { texture, grid, cell_pixels: [f64::from(disc::DISC_PIXELS); 2] }),
            Err(cause) => {
                let message = format_args!("cannot make the default texture: {cause}");
                context.diagnostics.about(&document.origin.0).error(
                    Code::OVER_LIMIT,
                    document.render.span,
                    message,
                );
                None
            }
        }
    }

    fn file(
        &mut self,
        reference: &str,
        folder: &AssetPath,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Result<(usize, [f64; 2]), AssetError> {
        let assets = &mut context.assets;
        let file = finder.read(Kind::Texture, reference, folder, assets).map_err(AssetError::missing)?;
        if let Some(&row) = self.row_of_file.get(&file.path) {
            return Ok(row);
        }
        let image = Image::decode(&file.bytes, assets).map_err(AssetError::damaged)?;
        let Picture { texture, image, pixels } = sidecar::import(&file.path, image, context);
        self.row_of_file.insert(file.path, (self.rows.len(), pixels));
        self.rows.push((texture, image));
        Ok((self.rows.len() - 1, pixels))
    }

    fn discs(&mut self, missing: Option<String>, grid: Grid, context: &mut Context<'_>) -> io::Result<usize> {
        let key = (missing, grid);
        if let Some(&row) = self.row_of_discs.get(&key) {
            return Ok(row);
        }
        let (texture, image) = disc::sheet(self.dimensions, grid, &mut context.assets)?;
        self.rows.push(match &key.0 {
            Some(name) => (Texture::new(name), image.into_stand_in()),
            None => (texture, image),
        });
        self.row_of_discs.insert(key, self.rows.len() - 1);
        Ok(self.rows.len() - 1)
    }
}
