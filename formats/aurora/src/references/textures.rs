//! An effect's table of textures.

use emberlane::effect::{Texture, Wrap};
use emberlane_common::{Assets, Image, Quoted, soft_disc};

use super::AssetCache;
use crate::lower::{Builder, Place};

impl AssetCache {
    /// The texture of a sprite with this many columns and rows. Discs stand in for one that cannot be used.
    pub fn sheet(
        &mut self,
        name: &str,
        grid: [u32; 2],
        place: Place<'_>,
        builder: &mut Builder<'_, '_>,
    ) -> Option<usize> {
        let discs = |assets: &mut Assets<'_>| Image::discs(grid[0], grid[1], assets, soft_disc).ok();
        self.texture(name, Wrap::Clamp, "drawing a disc for", place, builder)
            .or_else(|| self.stand_in(name, Some(grid), builder, discs))
    }

    /// The texture of a mesh.
    pub(super) fn bitmap(
        &mut self,
        name: &str,
        place: Place<'_>,
        builder: &mut Builder<'_, '_>,
    ) -> Option<usize> {
        self.texture(name, Wrap::Repeat, "drawing the mesh without", place, builder)
            .or_else(|| self.stand_in(name, None, builder, |_| Some(Image::plain_stand_in())))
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

    /// For a sprite with this `grid`, or else a mesh. `None` if not even the image fits the limits.
    fn stand_in(
        &mut self,
        name: &str,
        grid: Option<[u32; 2]>,
        builder: &mut Builder<'_, '_>,
        make: impl FnOnce(&mut Assets<'_>) -> Option<Image>,
    ) -> Option<usize> {
        let key = (name.to_owned(), grid);
        if let Some(&row) = self.stand_ins.get(&key) {
            return row;
        }
        let mut texture = Texture::new(name);
        texture.wrap = [if grid.is_some() { Wrap::Clamp } else { Wrap::Repeat }; 2];
        let image = make(&mut builder.context.assets);
        let row = image.map(|image| self.add_texture(texture, image.into_stand_in(), builder));
        self.stand_ins.insert(key, row);
        row
    }

    fn add_texture(&mut self, texture: Texture, image: Image, builder: &mut Builder<'_, '_>) -> usize {
        builder.effect.textures.push(texture);
        self.images.push(image);
        self.images.len() - 1
    }
}
