//! Notices changes to files by looking at them again, which works on any file system and with
//! editors that save by renaming.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, time::SystemTime};

/// Most paths that one poll looks at, besides the first. A search by id can read thousands.
const PATHS_IN_A_POLL: usize = 256;

/// Files and folders as they were. A folder changes when a name in it comes or goes.
#[derive(Default)]
pub struct Watcher {
    /// Each path and its stamp when it was added, or `None` if it did not exist.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    known: HashSet<PathBuf>,
    /// Where the next poll starts.
    next: usize,
    /// A path that differed at the last poll, and how it was then.
    changing: Option<(usize, Option<Stamp>)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    bytes: u64,
    /// The inode and its change time, which reveal a replacement of equal size and time, as by `cp -p`.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Watcher {
    /// Starts watching `path`. Call it before reading the path, so that a save in between is not missed.
    pub fn add(&mut self, path: &Path) {
        if self.known.insert(path.into()) {
            self.stamps.push((path.into(), Stamp::of(path)));
        }
    }

    /// Whether something has changed, and then stayed as it is since the last poll. The wait lets
    /// an editor finish its save.
    pub fn poll(&mut self) -> bool {
        let count = self.stamps.len();
        let turn = (0..count.min(PATHS_IN_A_POLL)).map(|offset| (self.next + offset) % count);
        let suspects = self.changing.map(|(index, _)| index).into_iter().chain(0..count.min(1)).chain(turn);
        let changed = suspects
            .map(|index| (index, Stamp::of(&self.stamps[index].0)))
            .find(|&(index, now)| now != self.stamps[index].1);
        self.next = (self.next + PATHS_IN_A_POLL) % count.max(1);
        std::mem::replace(&mut self.changing, changed) == changed && changed.is_some()
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let found = fs::metadata(path).ok()?;
        Some(Self {
            modified: found.modified().ok(),
            bytes: found.len(),
            #[cfg(unix)]
            inode: (found.ino(), found.ctime(), found.ctime_nsec()),
        })
    }
}
