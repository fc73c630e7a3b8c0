//! The images that a texture picker offers.

use std::{fs, path::PathBuf};

use emberlane_common::{Assets, Image, MemorySource, read_regular_file};

use crate::assets::{Source, table_for};
use crate::gallery::{self, FILES};
use crate::{Control, Document, Path, Result, Step, Value, references::row_of};

/// Most images that are listed of one folder.
const MOST_IN_A_FOLDER: usize = 500;

/// An image that a material could have.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    /// Its file's name.
    pub label: String,
    /// Whether it comes with the program. A save then writes it beside the effect.
    pub is_built_in: bool,
    /// Its columns and rows, if a sprite of this effect or of the gallery has shown them.
    pub grid: Option<[u32; 2]>,
    place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    /// The name of one of the effect's textures.
    Row(String),
    Disk(PathBuf),
    Gallery(&'static str),
}

impl Document {
    /// The effect's own textures, then the images near its file, and then the gallery's.
    pub fn pictures(&self) -> Vec<Picture> {
        let Ok(root) = self.root() else { return Vec::new() };
        let own = self.rows("textures").into_iter().map(|row| {
            let grid = grid_in(root, &row.name);
            Picture { label: row.label, is_built_in: false, grid, place: Place::Row(row.name) }
        });
        let (mut all, folder) = (Vec::from_iter(own), self.folder());
        let used = Vec::from_iter(
            root.rows("textures").iter().filter_map(|row| folder.join(row.name()).canonicalize().ok()),
        );
        let effects = Vec::from_iter(gallery::gallery().iter().filter_map(|it| Value::of_document(it.text)));
        let grid = |file: &str| effects.iter().find_map(|effect| grid_in(effect, &format!("../{file}")));

        for near in [folder.clone(), folder.join("textures"), folder.with_file_name("textures")] {
            let files = fs::read_dir(near).into_iter().flatten().flatten().map(|entry| entry.path());
            let mut files = Vec::from_iter(
                files.filter(|file| table_for(file) == Some("textures")).take(MOST_IN_A_FOLDER),
            );
            files.sort();
            for file in files.into_iter().filter(|file| !used.contains(file)) {
                let (label, place) =
                    (file.file_name().unwrap_or_default().display().to_string(), Place::Disk(file));
                let is_new = all.iter().all(|known| known.place != place);
                all.extend(is_new.then_some(Picture { label, is_built_in: false, grid: None, place }));
            }
        }
        for &(file, bytes) in FILES {
            let Some(label) = file.strip_prefix("textures/") else { continue };
            let is_copy =
                |known: &&mut Picture| known.label == label && self.bytes_of(known).as_deref() == Some(bytes);
            match all.iter_mut().find(is_copy) {
                Some(copy) => copy.grid = copy.grid.or(grid(file)),
                None => all.push(Picture {
                    label: label.into(),
                    is_built_in: true,
                    grid: grid(file),
                    place: Place::Gallery(file),
                }),
            }
        }
        all
    }

    /// The pixels of a picture, unless its file is damaged.
    pub fn image(&self, picture: &Picture) -> Option<Image> {
        if let Place::Row(name) = &picture.place {
            return self.texture_image(row_of(self.root().ok()?, "textures", &name.as_str().into())?);
        }
        Image::decode(
            &self.bytes_of(picture)?,
            &mut Assets::new(&MemorySource::default(), self.options.limits),
        )
        .ok()
    }

    /// The pixels of a row of `textures`, as of the last text that loaded.
    pub fn texture_image(&self, row: usize) -> Option<Image> {
        self.last_good()?.images.get(row).cloned()
    }

    /// Sets a field that names a texture. The picture gets a row, and the row that it replaces goes if nothing else
    /// has it. A sprite takes the picture's grid if that is known, with a flipbook that plays all its cells.
    pub fn use_picture(&mut self, field: &Path, picture: &Picture) -> Result<()> {
        self.edit(format_args!("Use {}", picture.label), |this| {
            let name = match &picture.place {
                Place::Row(name) => name.clone(),
                Place::Disk(file) => this.bring(Source::Disk, file, 0)?,
                Place::Gallery(file) => this.bring(Source::Gallery, file.as_ref(), 0)?,
            };
            let row = this.row_for("textures", &name)?.as_row().map_or(0, |row| row.1);
            let grid = picture.grid.or(picture.is_built_in.then_some([1, 1]));
            this.show_texture(field, row, grid).map(drop)
        })
    }

    /// Gives the path that the row has afterwards.
    pub(crate) fn show_texture(
        &mut self,
        field: &Path,
        mut row: usize,
        grid: Option<[u32; 2]>,
    ) -> Result<Path> {
        let old = self.called_by(field);
        self.set(field, self.reference("textures", row))?;
        if let Some(old) = old.filter(|&old| old != row)
            && self.references("textures")?.iter().all(|call| call.row != old)
        {
            self.delete_row("textures", old)?;
            row -= usize::from(old < row);
        }
        let pool = Path::from(&field.steps()[..field.depth().min(2)]);
        let geometry = self.field(&pool.join("draw.geometry")).map(|geometry| geometry.control());
        if let Some([columns, rows]) = grid.filter(|_| *field == pool.join("draw.material.texture"))
            && matches!(geometry, Some(Control::Kinds { kinds, chosen }) if kinds[chosen].name == "sprite")
        {
            let (sprite, flipbook) = (pool.join("draw.geometry.sprite"), pool.join("look.flipbook"));
            let old_grid = self.root()?.at(&pool).map_or([1, 1], grid_of);
            let counts = [("columns", columns), ("rows", rows)];
            self.write(counts.map(|(key, count)| {
                (sprite.with(Step::Key(key.into())), (count > 1).then(|| count.into()))
            }))?;
            match columns * rows {
                _ if old_grid == [columns, rows] => {}
                1 => self.write([(flipbook, None)])?,
                cells => self.write([(flipbook.key("last"), Some((cells - 1).into()))])?,
            }
        }
        Ok(Path::row("textures", row))
    }

    fn bytes_of(&self, picture: &Picture) -> Option<Vec<u8>> {
        let read = |file: &std::path::Path| read_regular_file(file, self.options.limits.file_bytes).ok();
        match &picture.place {
            Place::Row(name) => {
                let unsaved =
                    self.unsaved().into_iter().find(|file| file.0 == name).map(|file| file.1.to_vec());
                unsaved.or_else(|| read(&self.folder().join(name)))
            }
            Place::Disk(file) => read(file),
            Place::Gallery(file) => gallery::read(file.as_ref()).ok(),
        }
    }
}

/// The grid of the first sprite in a file that has the texture with this name.
fn grid_in(root: &Value, texture: &str) -> Option<[u32; 2]> {
    let has_it =
        |pool: &&Value| pool.at(&"draw.material.texture".into()).and_then(Value::as_text) == Some(texture);
    root.rows("pools")
        .iter()
        .filter(has_it)
        .map(grid_of)
        .max_by_key(|[columns, rows]| columns.saturating_mul(*rows))
}

fn grid_of(pool: &Value) -> [u32; 2] {
    let count = |key| pool.at(&Path::from("draw.geometry.sprite").key(key))?.as_number();
    ["columns", "rows"].map(|key| count(key).map_or(1, |count| (count as u32).clamp(1, u16::MAX.into())))
}
