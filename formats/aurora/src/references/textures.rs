//! An effect's table of textures.

use emberlane::effect::{Texture, Wrap};
use emberlane_common::{Image, Quoted};

use super::{Library, placeholder};
use crate::lower::{Builder, Place};

impl Library {
    /// The texture of a sprite with this many columns and rows. Discs stand in for one that cannot be used.
    pub fn sheet(
        &mut self,
        name: &str,
        grid: [u32; 2],
        place: Place<'_>,
        builder: &mut Builder<'_, '_>,
    ) -> Option<usize> {
        self.texture(name, Wrap::Clamp, "drawing a disc for", place, builder)
            .or_else(|| self.discs(grid, builder))
    }

    /// The texture of a mesh.
    pub(super) fn bitmap(
        &mut self,
        name: &str,
        place: Place<'_>,
        builder: &mut Builder<'_, '_>,
    ) -> Option<usize> {
        self.texture(name, Wrap::Repeat, "drawing the mesh without", place, builder)
    }

    fn texture(
        &mut self,
        name: &str,
        wrap: Wrap,
        remedy: &str,
        place: Place<'_>,
        builder: &mut Builder<'_, '_>,
    ) -> Option<usize> {
        let key = (name.to_owned(), wrap == Wrap::Repeat);
        if let Some(&row) = self.texture_of_name.get(&key) {
            return row;
        }
        let row = match self.finder.texture(name, builder.context) {
            Ok(found) => {
                let mut texture = Texture::new(found.path.as_str());
                texture.wrap = [wrap; 2];
                (texture.filter, texture.mipmaps) = (found.sampling.filter, found.sampling.mipmaps);
                Some(self.add_texture(texture, found.image, builder))
            }
            Err(error) => {
                builder.warn(
                    error.code,
                    place,
                    format_args!("{remedy} the texture {}: {error}", Quoted(name)),
                );
                None
            }
        };
        self.texture_of_name.insert(key, row);
        row
    }

    /// `None` if not even these fit the limits. The sprite is then a plain quad.
    fn discs(&mut self, grid: [u32; 2], builder: &mut Builder<'_, '_>) -> Option<usize> {
        if let Some(&row) = self.discs_of_grid.get(&grid) {
            return row;
        }
        let discs = placeholder::discs(grid, &mut builder.context.assets).ok();
        let row = discs.map(|(texture, image)| self.add_texture(texture, image, builder));
        self.discs_of_grid.insert(grid, row);
        row
    }

    fn add_texture(&mut self, texture: Texture, image: Image, builder: &mut Builder<'_, '_>) -> usize {
        builder.effect.textures.push(texture);
        self.images.push(image);
        self.images.len() - 1
    }
}
