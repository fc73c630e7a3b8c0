//! A file with the files that it includes, as one flat effect.

mod entry;
mod fit;
mod merge;

use std::{collections::HashMap, path::Path, rc::Rc, sync::Arc};

use emberlane::{CompileError, Effect, Problem, Program, limits::MAX_ROWS};
use emberlane_common::{AssetError, AssetPath, Code, Context, Quoted, SourceFile, Span};

use crate::baked::{MAGIC, list_bytes};
use crate::text::{self, Error, Item, Parsed};
use crate::{UnbakeError, bake, lint, meshes, textures, unbake_within};
use entry::Include;
use merge::Merger;

/// A place in a file.
pub(crate) type Origin = (Arc<SourceFile>, Option<Span>);

/// An effect that compiles.
#[derive(Clone)]
pub(crate) struct Whole {
    pub effect: Effect,
    /// Where each of its textures is named.
    pub textures: Vec<Origin>,
    /// And each of its meshes, whose files are read once all includes are in.
    pub meshes: Vec<Origin>,
}

/// One import, which reads each file once however often it is included.
pub(crate) struct Loader<'a, 'b> {
    context: &'a mut Context<'b>,
    /// The files that are being read, outermost first.
    open: Vec<Option<AssetPath>>,
    /// By the folder of the file that includes it and its path: an effect whose textures are named from that folder,
    /// and the bytes that a copy of it takes.
    read: HashMap<(AssetPath, String), Rc<(Whole, u64)>>,
    /// What is left of the limit on the memory of all copies.
    bytes_left: u64,
}

impl<'a, 'b> Loader<'a, 'b> {
    pub fn new(context: &'a mut Context<'b>) -> Self {
        Self { bytes_left: context.limits.model_bytes, context, open: Vec::new(), read: HashMap::new() }
    }

    /// The effect in a file of either form. `None` comes with an error.
    pub fn load(&mut self, path: &Path, bytes: &[u8], location: Option<AssetPath>) -> Option<Whole> {
        let Parsed { effect, file, tree, is_old } = self.parse(path, bytes)?;
        self.compile(&effect, &file, |error| (tree.locate(error.row, error.field), error.to_string()))?;
        let origins = |table, rows, key| {
            (0..rows).map(|row| (file.clone(), tree.locate(Some((table, row)), key))).collect()
        };
        let textures = origins("textures", effect.textures.len(), "name");
        let mut whole = Whole { textures, meshes: origins("meshes", effect.meshes.len(), "file"), effect };
        if let Some(includes) = tree.get("includes") {
            self.open.push(location);
            whole = self.include(whole, includes, &file, &tree)?;
            self.open.pop();
        }
        // A baked file has no lines to point at, and nobody writes one by hand.
        if let Some(text) = file.text() {
            lint::check(&whole.effect, text, &tree, is_old, &mut self.context.diagnostics.about(&file));
        }
        Some(whole)
    }

    fn parse(&mut self, path: &Path, bytes: &[u8]) -> Option<Parsed> {
        let Context { limits, diagnostics, assets, .. } = self.context;
        if !is_baked(path, bytes) {
            return text::parse_with_tree(path, bytes, limits, diagnostics);
        }
        limits.admit_file(path, bytes, diagnostics).then_some(())?;
        let file = SourceFile::without_text(path);
        let refuse = |error| {
            let code = match error {
                UnbakeError::UnknownVersion(_) => Code::UNKNOWN_VERSION,
                UnbakeError::TooLong(_) | UnbakeError::TooManyItems(_) => Code::OVER_LIMIT,
                _ => Code::SYNTAX,
            };
            diagnostics.about(&file).error(code, None, error);
        };
        let effect = unbake_within(bytes, limits.file_bytes, limits.values).map_err(refuse).ok()?;
        assets.count_own_memory(list_bytes(bytes));
        Some(Parsed { effect, file, tree: Item::table([]), is_old: false })
    }

    /// `explain` gives an error's place in `file`, and its message.
    fn compile(
        &mut self,
        effect: &Effect,
        file: &Arc<SourceFile>,
        explain: impl FnOnce(&CompileError) -> (Option<Span>, String),
    ) -> Option<()> {
        let Err(error) = Program::compile(effect) else { return Some(()) };
        let code = match error.problem {
            Problem::NotFinite(_) | Problem::OutOfRange { .. } => Code::OUT_OF_RANGE,
            Problem::NoSuchRow(_) => Code::UNKNOWN_VALUE,
            Problem::NeedsCapacity => Code::MISSING_KEY,
            Problem::TooLarge(_) | Problem::TooComplex => Code::OVER_LIMIT,
            _ => CONFLICT,
        };
        let (span, message) = explain(&error);
        let help = match (error.problem, error.field) {
            (Problem::NeedsCapacity, _) => {
                Some("state `capacity`, or bound the rate, count or life, as in `min(3 * speed, 20)`")
            }
            (Problem::OutOfRange { .. }, "normals") => {
                Some("a mesh needs one normal for each of its `positions`")
            }
            _ => None,
        };
        let mut report = self.context.diagnostics.about(file);
        let added = report.error(code, span, message);
        if let Some(help) = help {
            added.help(help);
        }
        None
    }

    /// Adds the rows of what the innermost open `file` includes after its own.
    fn include(&mut self, own: Whole, list: &Item, file: &Arc<SourceFile>, tree: &Item) -> Option<Whole> {
        let folder = self.open.last()?.as_ref().map(AssetPath::parent).unwrap_or_default();
        let Context { limits, diagnostics, .. } = self.context;
        let includes = entry::read_all(list, &own.effect, tree, limits, &mut diagnostics.about(file))?;
        let (mut merger, mut starts) = (Merger::new(own, &folder), Vec::new());
        for include in &includes {
            starts.push(merger.rows());
            let merged = self.fetch(include, &folder).and_then(|part| {
                self.bytes_left = self.bytes_left.checked_sub(part.1).ok_or_else(too_large)?;
                self.context.assets.count_own_memory(part.1);
                let report = &mut self.context.diagnostics.about(file);
                merger.add(part.0.clone(), include, &mut self.bytes_left, report)
            });
            if let Err(error) = merged {
                error.at(include.span).report(&mut self.context.diagnostics.about(file));
                return None;
            }
        }
        let whole = merger.whole;
        self.compile(&whole.effect, file, |error| {
            let first = |rows: &[(&str, usize)]| {
                let (table, row) = error.row?;
                rows.iter().find(|&&(name, first)| name == table && first <= row).map(|it| row - it.1)
            };
            match starts.iter().zip(&includes).rev().find_map(|(rows, include)| Some((first(rows)?, include)))
            {
                Some((row, include)) => {
                    let mut error = *error;
                    error.row = error.row.map(|(table, _)| (table, row));
                    (
                        include.span,
                        format!("as it is included here, {} fails at {error}", Quoted(include.file)),
                    )
                }
                None => (list.span, format!("with what it includes, the effect fails at {error}")),
            }
        })?;
        Some(whole)
    }

    fn fetch(&mut self, include: &Include<'_>, folder: &AssetPath) -> Result<Rc<(Whole, u64)>, Error> {
        let (name, assets) = (Quoted(include.file), &mut self.context.assets);
        let key = (folder.clone(), include.file.to_owned());
        if let Some(part) = self.read.get(&key) {
            return Ok(part.clone());
        }
        let unreadable = |cause| {
            let AssetError { code, cause, .. } = AssetError::missing(cause);
            Error::new(code, format_args!("cannot include {name}: {cause}"))
        };
        let mut asset =
            assets.find(include.file, &[folder.clone(), AssetPath::default()]).map_err(unreadable)?;
        let path = assets.source().display_path(&asset.path);
        if !is_baked(&path, &asset.bytes) {
            asset = assets.admit_text(asset).map_err(unreadable)?;
        }
        let location = Some(asset.path.clone());
        if self.open.contains(&location) {
            return Err(Error::new(CONFLICT, format_args!("{name} would include itself")));
        }
        if self.open.len() > self.context.limits.nesting {
            let message = format_args!("includes are nested more than {} deep", self.context.limits.nesting);
            return Err(Error::new(Code::OVER_LIMIT, message));
        }
        let part = self.load(&path, &asset.bytes, location);
        let mut part =
            part.ok_or_else(|| Error::new(Code::DAMAGED_ASSET, format_args!("{name} has an error")))?;
        for texture in part.effect.textures.iter_mut().take(MAX_ROWS) {
            textures::rebase(&mut texture.name, &asset.path, folder, &mut self.context.assets);
        }
        meshes::rebase(&mut part.effect.meshes, &asset.path, folder, &mut self.context.assets);
        let baked = bake(&part.effect);
        let part = Rc::new((part, baked.len() as u64 + list_bytes(&baked)));
        self.read.insert(key, part.clone());
        Ok(part)
    }
}

const CONFLICT: Code = Code::new("conflict");

fn too_large() -> Error {
    Error::new(Code::OVER_LIMIT, "the included effects take more memory than the limit `model_bytes` allows")
}

fn is_baked(path: &Path, bytes: &[u8]) -> bool {
    path.extension().is_some_and(|name| name.eq_ignore_ascii_case("emberc")) || bytes.starts_with(&MAGIC)
}
