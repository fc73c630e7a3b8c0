//! Bevy's asset sources, as the importers see them.
//!
//! Bevy reads asynchronously, and an importer cannot wait. So an import runs on the files that have been fetched so far
//! and notes those that it lacks. They are fetched, and it runs again, until it lacks nothing. Two runs are usual.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::asset::io::{AssetReaderError, ErasedAssetReader};
use bevy::asset::{AssetServerMode, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use emberlane_formats::{AssetPath, AssetSource, Entry};

type BevyPath = bevy::asset::AssetPath<'static>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    File(AssetPath),
    Folder(AssetPath),
}

/// What has been fetched for one load.
#[derive(Default)]
pub(crate) struct Files {
    contents: BTreeMap<AssetPath, io::Result<Vec<u8>>>,
    listings: BTreeMap<AssetPath, Vec<Entry>>,
    wanted: Mutex<BTreeSet<Wanted>>,
}

impl Files {
    /// It starts with the effect's own file.
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        Self {
            contents: AssetPath::new(path).map(|path| (path, Ok(bytes))).into_iter().collect(),
            ..default()
        }
    }

    fn want(&self, wanted: Wanted) -> io::Error {
        lock(&self.wanted).insert(wanted);
        // `NotFound` would send the importer looking elsewhere.
        io::ErrorKind::WouldBlock.into()
    }
}

impl AssetSource for Files {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.contents.get(path) {
            None => Err(self.want(Wanted::File(path.clone()))),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            Some(Ok(bytes)) if bytes.len() as u64 > max_bytes => {
                let message = format!("it has {} bytes, and the limit is {max_bytes}", bytes.len());
                Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
            }
            Some(Ok(bytes)) => Ok(bytes.clone()),
        }
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        let entries = self.listings.get(folder).ok_or_else(|| self.want(Wanted::Folder(folder.clone())))?;
        Ok(entries.iter().take(max_entries).cloned().collect())
    }
}

/// Reads files for all loads, and tells Bevy which effect to reload when one of them changes.
pub(crate) struct Fetcher {
    server: AssetServer,
    /// For each effect, all the files that Bevy has ever been told that it depends on.
    dependencies: Mutex<HashMap<BevyPath, HashSet<BevyPath>>>,
}

impl Fetcher {
    pub fn new(server: AssetServer) -> Self {
        Self { server, dependencies: default() }
    }

    /// Fetches what the last import lacked, and returns whether there was anything.
    pub async fn fetch_wanted(&self, files: &mut Files, context: &mut LoadContext<'_>) -> Result<bool> {
        let effect = context.path().without_label().into_owned();
        let source = self.server.get_source(effect.source())?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader()?,
        };
        let wanted = std::mem::take(&mut *lock(&files.wanted));
        let any = !wanted.is_empty();
        for wanted in wanted {
            match wanted {
                Wanted::File(path) => {
                    let file = BevyPath::from_path_buf(path.as_str().into());
                    let file = file.with_source(effect.source().clone_owned());
                    let bytes = if self.may_depend(&effect, &file) {
                        context.read_asset_bytes(file).await
                    } else {
                        read_unwatched(reader, file.path()).await.map_err(Into::into)
                    };
                    files.contents.insert(path, bytes.map_err(to_io_error));
                }
                Wanted::Folder(path) => {
                    let entries = list(reader, Path::new(path.as_str())).await;
                    files.listings.insert(path, entries);
                }
            }
        }
        Ok(any)
    }

    /// Notes a dependency, unless it would close a cycle. Bevy never forgets one, and on a change it would follow a
    /// cycle until its stack overflows. Swapping which of two files includes the other is enough to make one.
    fn may_depend(&self, effect: &BevyPath, file: &BevyPath) -> bool {
        let mut dependencies = lock(&self.dependencies);
        let (mut reached, mut to_visit) = (HashSet::from([file]), vec![file]);
        while let Some(next) = to_visit.pop() {
            to_visit.extend(dependencies.get(next).into_iter().flatten().filter(|&it| reached.insert(it)));
        }
        let closes_cycle = reached.contains(effect);
        if !closes_cycle {
            dependencies.entry(effect.clone()).or_default().insert(file.clone());
        }
        !closes_cycle
    }
}

async fn read_unwatched(reader: &dyn ErasedAssetReader, path: &Path) -> Result<Vec<u8>, AssetReaderError> {
    let mut bytes = Vec::new();
    reader.read(path).await?.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// It is empty if the source cannot list folders, as on the web.
async fn list(reader: &dyn ErasedAssetReader, folder: &Path) -> Vec<Entry> {
    let mut entries = Vec::new();
    let Ok(mut paths) = reader.read_directory(folder).await else { return entries };
    while let Some(path) = paths.next().await {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
        entries.push(Entry::new(name, reader.is_directory(&path).await.unwrap_or(false)));
        // Bevy leaves these out of its listings, and Talesmith and Unity find their textures by them.
        if reader.read_meta(&path).await.is_ok() {
            entries.push(Entry::new(format!("{name}.meta"), false));
        }
    }
    entries
}

fn to_io_error(error: ReadAssetBytesError) -> io::Error {
    use AssetReaderError::{HttpError, Io, NotFound};
    let kind = match &error {
        ReadAssetBytesError::AssetReaderError(NotFound(_) | HttpError(404)) => io::ErrorKind::NotFound,
        ReadAssetBytesError::AssetReaderError(Io(error)) => error.kind(),
        _ => io::ErrorKind::Other,
    };
    io::Error::new(kind, error.to_string())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
