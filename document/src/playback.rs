//! The effect that the present text gives, with its problems, and with solo and mute applied.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::{ops::Range, path::PathBuf, sync::Arc};

use emberlane::Effect;
use emberlane::effect::{Action, Geometry, Link};
use emberlane_formats::{Diagnostic, LoadError, Loaded, load_unsaved};

use crate::{Document, Path, align::align, text::Text};

/// A warning or an error, tied to a field.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The innermost field that it is about. One in another file, or in a text that is not TOML, has the empty path.
    pub path: Path,
    /// The bytes that it is about, if the field is an expression.
    pub within: Option<Range<usize>>,
    /// Its message, help and line.
    pub diagnostic: Diagnostic,
}

#[derive(Default)]
pub(crate) struct Playback {
    pub muted: BTreeSet<Path>,
    pub solo: BTreeSet<Path>,
    revision: u64,
    load: OnceCell<Load>,
    last_good: RefCell<Option<Arc<Loaded>>>,
}

struct Load {
    result: Result<Arc<Loaded>, LoadError>,
    reads: Vec<PathBuf>,
    problems: OnceCell<Vec<Problem>>,
}

impl Playback {
    /// Forgets the load, and keeps solo and mute on their rows.
    pub fn follow(&mut self, before: &Text, after: &Text) {
        self.forget();
        let (Ok(before), Ok(after)) = (before.root(), after.root()) else { return };
        let moved = |path: &Path| {
            let (table, index) = path.as_row()?;
            let pairs = align(before.rows(table), after.rows(table));
            pairs.into_iter().find(|pair| pair.0 == index).map(|pair| Path::row(table, pair.1))
        };
        for rows in [&mut self.muted, &mut self.solo] {
            *rows = rows.iter().filter_map(moved).collect();
        }
    }

    fn forget(&mut self) {
        self.revision += 1;
        self.load.take();
    }

    /// Makes `effect` show only what is wanted. A hidden pool is still simulated, since others may depend on it.
    fn filter(&self, effect: &mut Effect) {
        let rows = |marks: &BTreeSet<Path>, table| {
            BTreeSet::from_iter(
                marks.iter().filter_map(Path::as_row).filter(|row| row.0 == table).map(|row| row.1),
            )
        };
        let (solo_links, solo_pools) = (rows(&self.solo, "links"), rows(&self.solo, "pools"));
        let solo_links = || solo_links.iter().filter_map(|&link| effect.links.get(link));
        let solo_emitters = &rows(&self.solo, "emitters") | &solo_links().filter_map(fired).collect();
        let mut shown = solo_pools.clone();
        shown.extend(solo_emitters.iter().filter_map(|&emitter| Some(effect.emitters.get(emitter)?.pool)));
        shown.extend(solo_links().filter(|link| fired(link).is_none()).map(|link| match link.action {
            Action::Move { pool, .. } => pool,
            _ => link.pool,
        }));
        // The other emitters of a solo emitter's pool fall silent, unless it is their particles that fire it.
        let feeds_solo = |pool| {
            effect
                .links
                .iter()
                .any(|it| it.pool == pool && fired(it).is_some_and(|it| solo_emitters.contains(&it)))
        };
        let is_rival = |index: &usize| {
            let pool = effect.emitters[*index].pool;
            shown.contains(&pool)
                && !solo_pools.contains(&pool)
                && !solo_emitters.contains(index)
                && !feeds_solo(pool)
        };
        let silent = &rows(&self.muted, "emitters") | &(0..effect.emitters.len()).filter(is_rival).collect();

        let (muted_pools, muted_links) = (rows(&self.muted, "pools"), rows(&self.muted, "links"));
        for (index, pool) in effect.pools.iter_mut().enumerate() {
            if muted_pools.contains(&index) || !(shown.is_empty() || shown.contains(&index)) {
                (pool.draw.geometry, pool.draw.trail) = (Geometry::Hidden, None);
            }
        }
        for (_, emitter) in effect.emitters.iter_mut().enumerate().filter(|(index, _)| silent.contains(index))
        {
            (emitter.rate, emitter.rate_by_distance) = (0.0.into(), 0.0.into());
            (emitter.bursts, emitter.fill, emitter.on_signal) = (Vec::new(), false, None);
            emitter.keep = emitter.keep.take().map(|_| 0.0.into());
        }
        for (index, link) in effect.links.iter_mut().enumerate() {
            if muted_links.contains(&index) || fired(link).is_some_and(|emitter| silent.contains(&emitter)) {
                link.probability = 0.0;
            }
        }
    }
}

fn fired(link: &Link) -> Option<usize> {
    if let Action::Emit { emitter, .. } | Action::Carry { emitter, .. } = link.action {
        Some(emitter)
    } else {
        None
    }
}

impl Document {
    /// A number that grows whenever what [`loaded`](Self::loaded) gives may have changed.
    pub fn revision(&self) -> u64 {
        self.playback.revision
    }

    /// What a load of the saved file would give, with solo and mute applied. It is loaded when it is first asked
    /// for, and an image that an earlier revision had is not decoded again.
    pub fn loaded(&self) -> Result<&Loaded, &LoadError> {
        self.load().result.as_deref()
    }

    /// The present effect, or while the text has an error, the last that was asked for and had none.
    pub fn last_good(&self) -> Option<Arc<Loaded>> {
        self.load();
        self.playback.last_good.borrow().clone()
    }

    /// The warnings and errors of the present text.
    pub fn problems(&self) -> &[Problem] {
        let diagnostics = self.loaded().map_or_else(|error| &error.diagnostics, |loaded| &loaded.diagnostics);
        self.load().problems.get_or_init(|| diagnostics.iter().map(|it| self.problem(it)).collect())
    }

    /// The other files and folders that the load has read or looked for. When one changes, [`reload`](Self::reload).
    pub fn reads(&self) -> &[PathBuf] {
        &self.load().reads
    }

    /// Has the textures, meshes and includes read again.
    pub fn reload(&mut self) {
        self.playback.forget();
    }

    /// Hides a pool, or stops an emitter or a link. This changes what plays, and never the file.
    pub fn set_muted(&mut self, row: &Path, is_muted: bool) {
        mark(&mut self.playback.muted, row, is_muted);
        self.reload();
    }

    /// While any pool, emitter or link is solo, only the particles of those are shown. The file does not change.
    pub fn set_solo(&mut self, row: &Path, is_solo: bool) {
        mark(&mut self.playback.solo, row, is_solo);
        self.reload();
    }

    fn load(&self) -> &Load {
        self.playback.load.get_or_init(|| {
            let reads = RefCell::new(Vec::new());
            let observe = |path: &std::path::Path| reads.borrow_mut().push(path.to_owned());
            let result =
                load_unsaved(self.file(), self.text().as_bytes(), &self.unsaved(), &self.options, &observe);
            let result = result.map(|mut loaded| {
                self.playback.filter(&mut loaded.effect);
                loaded.diagnostics.extend_from_slice(&self.storage.import_warnings);
                self.playback.last_good.borrow_mut().insert(Arc::new(loaded)).clone()
            });
            Load { result, reads: reads.into_inner(), problems: OnceCell::new() }
        })
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let span = diagnostic.span.filter(|_| diagnostic.file.path() == self.file());
        let (written, start) = span.map(|span| self.text.locate(span.start)).unwrap_or_default();
        let path =
            self.field(&Path::default()).map(|file| file.long_path(written.steps())).unwrap_or_default();
        let length = self.field(&path).and_then(|field| Some(field.expression_text()?.len()));
        let within = span.zip(start).zip(length).map(|((span, start), length)| {
            let [start, end] = [span.start, span.end].map(|offset| offset.saturating_sub(start).min(length));
            start..end
        });
        Problem { path, within, diagnostic: diagnostic.clone() }
    }
}

fn mark(rows: &mut BTreeSet<Path>, row: &Path, is_marked: bool) {
    _ = if is_marked { rows.insert(row.clone()) } else { rows.remove(row) };
}
