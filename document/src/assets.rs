//! The files that an effect names, and how they come to lie within its reach.

use std::path::{self, Component, PathBuf};
use std::{io, sync::Arc};

use emberlane_common::{AssetPath, Code, fold_name, read_regular_file};
use emberlane_formats::load_unsaved;
use emberlane_native::split_mesh_name;

use crate::{Document, Error, Path, Result, Value, gallery, text::Text};

/// The tables whose rows name files, and the key under which they do.
const NAMING: [(&str, &str); 3] = [("textures", "name"), ("meshes", "file"), ("includes", "file")];

/// A file by its path from the effect's folder.
pub(crate) type File = (String, Arc<[u8]>);

/// A file that is not on disk yet, and all that it needs.
#[derive(Clone)]
pub(crate) struct Attachment {
    /// The path by which the text names it.
    pub name: String,
    pub files: Vec<File>,
}

impl Attachment {
    /// Whether a text has its name in quotes. This works on one that is not TOML too.
    pub fn is_named_in(&self, text: &str) -> bool {
        let is_quoted = |(at, name): (usize, &str)| {
            text[..at].ends_with(['"', '\'']) && text[at + name.len()..].starts_with(['"', '\'', '#'])
        };
        text.match_indices(&self.name).any(is_quoted)
    }
}

/// Where a file is taken from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Gallery,
    Disk,
    /// The disk as an effect in `folder` has seen it: with its `attachments`, and having looked at `reads`.
    Moved {
        folder: &'a path::Path,
        attachments: &'a [Attachment],
        reads: &'a [PathBuf],
    },
}

impl<'a> Source<'a> {
    fn read(self, file: &path::Path, most_bytes: u64) -> io::Result<Vec<u8>> {
        match (self, self.unsaved(file)) {
            (Self::Gallery, _) => gallery::read(file),
            (_, Some(bytes)) => Ok(bytes.into()),
            (_, None) => read_regular_file(file, most_bytes),
        }
    }

    fn unsaved(self, file: &path::Path) -> Option<&'a [u8]> {
        let Self::Moved { folder, attachments, .. } = self else { return None };
        let mut files = attachments.iter().flat_map(|attachment| &attachment.files);
        files.find(|(name, _)| followed(folder, name) == file).map(|(_, bytes)| &**bytes)
    }

    fn is_on_disk(self, file: &path::Path) -> bool {
        !matches!(self, Self::Gallery) && self.unsaved(file).is_none()
    }
}

impl Document {
    /// Adds a row for an image, a glTF file or another `.ember` file, and gives the row's path. With a `pool`, that
    /// pool then shows the image or the mesh. A file that the effect could not reach is copied beside it at the save.
    pub fn import(&mut self, file: &path::Path, pool: Option<usize>) -> Result<Path> {
        let table = table_for(file)
            .ok_or_else(|| Error::cannot("use", file, "it is not a PNG, JPEG, WebP, glTF or .ember file"))?;
        let source = real(file).map_err(|cause| Error::cannot("read", file, cause))?;
        if real(self.file()).is_ok_and(|own| own == source) {
            return Err(Error::new("an effect cannot include itself"));
        }
        self.edit(format_args!("Add {}", file.file_name().unwrap_or_default().display()), |this| {
            let name = this.bring(Source::Disk, &source, 0)?;
            this.check_file(table, &name).map_err(|cause| Error::cannot("use", file, cause))?;
            let row = match table {
                "includes" => this.append(&table.into(), name.into())?,
                _ => this.row_for(table, &name)?,
            };
            let (Some(pool), Some((_, index))) = (pool.map(|pool| Path::row("pools", pool)), row.as_row())
            else {
                return Ok(row);
            };
            match table {
                "textures" => return this.show_texture(&pool.join("draw.material.texture"), index, None),
                "meshes" => this.set(&pool.join("draw.geometry.model.mesh"), this.reference(table, index))?,
                _ => {}
            }
            Ok(row)
        })
    }

    /// The files that `text` needs and that are not on disk yet.
    pub(crate) fn attached_to(&self, text: &str) -> impl Iterator<Item = &File> {
        self.attachments.iter().filter(|it| it.is_named_in(text)).flat_map(|it| &it.files)
    }

    /// Those of the present text, as a load takes them.
    pub(crate) fn unsaved(&self) -> Vec<(&str, &[u8])> {
        self.attached_to(self.text()).map(|(name, bytes)| (&**name, &**bytes)).collect()
    }

    /// The effect's folder, absolute and free of links.
    pub(crate) fn folder(&self) -> PathBuf {
        real(self.file()).ok().and_then(|file| Some(file.parent()?.into())).unwrap_or_default()
    }

    /// The row of `table` for one of the gallery's files.
    pub(crate) fn add_built_in(&mut self, table: &str, file: &str) -> Result<Path> {
        let name = self.bring(Source::Gallery, file.as_ref(), 0)?;
        self.row_for(table, &name)
    }

    /// The row of `table` that names this file, which is added if there is none.
    pub(crate) fn row_for(&mut self, table: &str, name: &str) -> Result<Path> {
        let found = self
            .root()?
            .rows(table)
            .iter()
            .position(|row| row.get("file").unwrap_or(&row.name().into()) == &name.into());
        found.map_or_else(|| self.append(&table.into(), name.into()), |index| Ok(Path::row(table, index)))
    }

    /// The `text` of a file in `folder` as it has to be in this effect's, and each old name with its new one. A file
    /// that is missing keeps its name, since the host may know it.
    pub(crate) fn carried(
        &mut self,
        text: &Text,
        source: Source<'_>,
        folder: &path::Path,
        depth: usize,
    ) -> Result<(Text, Vec<(String, String)>)> {
        let (mut names, root) = (Vec::new(), text.root()?);
        let rows = NAMING.iter().flat_map(|&(table, key)| root.rows(table).iter().map(move |row| (row, key)));
        for name in rows.filter_map(|(row, key)| row.get(key).unwrap_or(row).as_text()) {
            let (file, _) = split_mesh_name(name);
            // The load may have found it from the asset root, or in another letter case.
            let end = fold_name(&followed("".as_ref(), file).to_string_lossy());
            let reads = if let Source::Moved { reads, .. } = source { reads } else { &[] };
            let reads = reads
                .iter()
                .filter(|read| path::Path::new(&fold_name(&read.to_string_lossy())).ends_with(&end));
            let mut places = [followed(folder, file)].into_iter().chain(reads.cloned());
            let found = places.find(|place| source.read(place, self.options.limits.file_bytes).is_ok());
            // What is on disk keeps its name while the effect stays in its folder.
            if let Some(found) = found.filter(|found| !source.is_on_disk(found) || folder != self.folder()) {
                names.push((name.to_owned(), self.bring(source, &found, depth)? + &name[file.len()..]));
            }
        }
        Ok((text.holding(&with_names(root, &names))?, names))
    }

    /// The name by which the effect can call a file. It attaches a copy of one that it cannot reach.
    pub(crate) fn bring(&mut self, source: Source<'_>, file: &path::Path, depth: usize) -> Result<String> {
        let (limits, cannot) = (self.options.limits, |cause| Error::cannot("read", file, cause));
        if let Some(name) = self.reach(file).filter(|_| source.is_on_disk(file)) {
            // A copy that was to have this name must not hide the file that now has it.
            self.attachments.retain(|attachment| attachment.name != name);
            return Ok(name);
        }
        let mut bytes = source.read(file, limits.file_bytes).map_err(cannot)?;
        let (from, table, mut needs) = (file.parent().unwrap_or(file), table_for(file), Vec::new());
        if table == Some("includes") && depth < limits.nesting {
            let text = Text::new(emberlane_common::decode_text(&bytes));
            if let Ok((text, _)) = self.carried(&text, source, from, depth + 1) {
                needs.extend(self.attached_to(&text.source).cloned());
                bytes = text.source.as_bytes().into();
            }
        }
        let others = if table == Some("meshes") { uris(&bytes) } else { Vec::new() };
        let read =
            |uri: String| Some((source.read(&followed(from, &uri), limits.file_bytes).ok()?.into(), uri));
        let others: Vec<(Arc<[u8]>, _)> = others.into_iter().filter_map(read).collect();
        let bytes = Arc::<[u8]>::from(bytes);

        let plain = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default()
                .to_string_lossy()
                .replace(|it: char| !it.is_alphanumeric() && !" -_.".contains(it), "_")
        };
        let (stem, extension) = (plain(file.file_stem()), plain(file.extension()));
        for number in 1..1000 {
            let stem = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
            let name = match (table, others.is_empty()) {
                (Some("includes"), _) => format!("{stem}.{extension}"),
                (Some("meshes"), true) => format!("meshes/{stem}.{extension}"),
                // Files that refer to others keep their layout, in one folder.
                (Some("meshes"), false) => format!("meshes/{stem}/{stem}.{extension}"),
                _ => format!("textures/{stem}.{extension}"),
            };
            let place = |uri| Some(AssetPath::new(&name)?.parent().join(uri)?.to_string());
            let others = others.iter().filter_map(|(bytes, uri)| Some((place(uri)?, bytes.clone())));
            let mut files = Vec::from_iter(others.chain([(name.clone(), bytes.clone())]));
            if files.iter().all(|file| self.has_room_for(file)) {
                // One that is there already may be retouched before the save.
                files.retain(|(name, _)| !self.file().with_file_name(name).exists());
                self.attachments.retain(|known| known.name != name);
                self.attachments.push(Attachment { name: name.clone(), files: [needs, files].concat() });
                return Ok(name);
            }
        }
        Err(Error::cannot("copy", file, "other files have all the names that it could take"))
    }

    /// Whether a file can lie beside the effect, because nothing else has its name.
    pub(crate) fn has_room_for(&self, (name, bytes): &File) -> bool {
        let path = self.file().with_file_name(name);
        let is_free = path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        path != self.file()
            && self
                .attachments
                .iter()
                .flat_map(|it| &it.files)
                .all(|other| other.0 != *name || other.1 == *bytes)
            && (is_free || read_regular_file(&path, bytes.len() as u64).is_ok_and(|found| *found == **bytes))
    }

    /// The path to `file` from the effect's folder, if a load may follow that.
    pub(crate) fn reach(&self, file: &path::Path) -> Option<String> {
        let folder = self.folder();
        let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
        let up = folder.components().skip(shared).map(|_| Some(".."));
        let names = up.chain(file.components().skip(shared).map(|part| part.as_os_str().to_str()));
        let name = names.collect::<Option<Vec<_>>>().filter(|_| shared > 0 && file.is_file())?.join("/");
        let text = format!("version = 2\ntextures = [{}]", Value::from(&*name));
        let loaded = load_unsaved(self.file(), text.as_bytes(), &[], &self.options, &|_| {}).ok()?;
        let is_refused = |code| code == Code::MISSING_ASSET || code == Code::UNREADABLE;
        loaded.diagnostics.iter().all(|found| !is_refused(found.code)).then_some(name)
    }

    /// Fails with the loader's words if the file with this name is of no use in `table`.
    fn check_file(&self, table: &str, name: &str) -> Result<()> {
        let text = format!("version = 2\n{table} = [{}]", Value::from(name));
        let files = Vec::from_iter(self.attached_to(&text).map(|(name, bytes)| (&**name, &**bytes)));
        let loaded = load_unsaved(self.file(), text.as_bytes(), &files, &self.options, &|_| {});
        let is_fault = |code| {
            table != "includes"
                && [Code::DAMAGED_ASSET, Code::OVER_LIMIT, Code::MISSING_ASSET].contains(&code)
        };
        let fault = loaded.map_err(Error::new)?.diagnostics.into_iter().find(|found| is_fault(found.code));
        // What a load would do about the fault comes before the colon.
        fault.map_or(Ok(()), |fault| {
            Err(Error::new(fault.message.split_once("`: ").map_or(&*fault.message, |it| it.1)))
        })
    }
}

/// The table whose rows name files of this kind.
pub(crate) fn table_for(file: &path::Path) -> Option<&'static str> {
    match &*file.extension()?.to_str()?.to_ascii_lowercase() {
        "png" | "jpg" | "jpeg" | "webp" => Some("textures"),
        "glb" | "gltf" => Some("meshes"),
        "ember" | "emberc" => Some("includes"),
        _ => None,
    }
}

/// A path whose folder is absolute and free of links. The file itself need not exist.
pub(crate) fn real(file: &path::Path) -> io::Result<PathBuf> {
    Ok(file.with_file_name(".").canonicalize()?.join(file.file_name().ok_or(io::ErrorKind::InvalidFilename)?))
}

/// Where a name in an effect leads from `folder`.
fn followed(folder: &path::Path, name: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in path::Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::Normal(name) => path.push(name),
            _ => {}
        }
    }
    path
}

/// `value` with a new name wherever it has an old one.
fn with_names(value: &Value, names: &[(String, String)]) -> Value {
    match value {
        Value::Text(text) => {
            names.iter().find(|(old, _)| old == text).map_or(text, |(_, new)| new).as_str().into()
        }
        Value::List(items) => Value::List(items.iter().map(|item| with_names(item, names)).collect()),
        Value::Table(entries) => {
            Value::table(entries.iter().map(|(key, value)| (&**key, with_names(value, names))))
        }
        other => other.clone(),
    }
}

/// The paths of the buffers and images that a glTF file keeps outside itself.
fn uris(file: &[u8]) -> Vec<String> {
    /// A `.glb` has its header, and its first chunk's length and type, before its JSON.
    const GLB_START: usize = 20;
    let json = file.get(GLB_START..).filter(|_| file.starts_with(b"glTF")).unwrap_or(file);
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let root = serde_json::Deserializer::from_slice(json).into_iter::<serde_json::Value>().next();
    let root = root.and_then(std::result::Result::ok).unwrap_or_default();
    let rows = ["buffers", "images"].into_iter().filter_map(|table| root[table].as_array()).flatten();
    let uris = rows.filter_map(|row| row["uri"].as_str()).filter(|uri| !uri.starts_with("data:"));
    uris.map(|uri| percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()).collect()
}
