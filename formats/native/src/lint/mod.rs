//! Warnings about a text that compiles, but cannot mean what its author meant.

mod angles;
mod drawing;
mod emission;
mod expressions;
mod motion;

use std::{collections::HashSet, fmt::Display};

use emberlane::Effect;
use emberlane::effect::{Action, Formula, Geometry, Pool, Shape, Term, Variable};
use emberlane_common::{Code, Report, Span, warn_of_decimal_comma};

use crate::text::Item;

/// Of these fields of `$row`, the paths of those that differ from `$plain`'s.
macro_rules! changed {
    ($row:expr, $plain:expr; $($($field:ident).+),+) => {
        [$(($row.$($field).+ != $plain.$($field).+).then_some(stringify!($($field).+))),+].into_iter().flatten()
    };
}
use changed;

/// `effect` compiles, and was read from `tree`, which is that of `text`. In each table the file's own rows come first.
pub(crate) fn check(effect: &Effect, text: &str, tree: &Item, is_old: bool, report: &mut Report<'_>) {
    commas(text, tree, report);
    let rows = |table| tree.get(table).map_or(&[][..], Item::items);
    let uses = Uses::of(effect);
    for (index, (pool, item)) in effect.pools.iter().zip(rows("pools")).enumerate() {
        let row = &mut Row { item, tree, effect, is_old, report };
        if !uses.pools.contains(&index) {
            row.warn(Code::NO_EFFECT, "", "nothing feeds this pool", "name it as the `pool` of an emitter");
        }
        motion::check(pool, row);
        drawing::check(pool, uses.moved_from.contains(&index), row);
        angles::of_pool(pool, row);
    }
    for (emitter, item) in effect.emitters.iter().zip(rows("emitters")) {
        let row = &mut Row { item, tree, effect, is_old, report };
        emission::of_emitter(emitter, row);
        angles::of_emitter(emitter, row);
    }
    for (link, item) in effect.links.iter().zip(rows("links")) {
        emission::of_link(link, &mut Row { item, tree, effect, is_old, report });
    }
    for (node, item) in effect.nodes.iter().zip(rows("nodes")) {
        angles::of_node(node, &mut Row { item, tree, effect, is_old, report });
    }
    for (_, item) in rows("meshes").iter().enumerate().filter(|(index, _)| !uses.meshes.contains(index)) {
        let help = "name it as a pool's `draw.geometry.model.mesh`, or remove it";
        report.warn(Code::NO_EFFECT, item.span, "no pool shows this mesh").help(help);
    }
    let row = &mut Row { item: tree, tree, effect, is_old, report };
    if !is_old {
        expressions::check(row);
    }
    if effect
        .opening
        .iter()
        .rev()
        .skip(1)
        .any(|&clip| effect.clips[clip].looping && effect.clips[clip].duration > 0.0)
    {
        let message = "the clips of `opening` that follow a looping one never play";
        row.warn(Code::NO_EFFECT, "opening", message, "put the looping clip last");
    }
}

/// Warns of each list of numbers in `item` that has its length only by a decimal comma, as `[0, -9,8]` has.
fn commas(text: &str, item: &Item, report: &mut Report<'_>) {
    match item.span {
        Some(span) if item.items().len() > 2 && item.items().iter().all(|item| item.as_float().is_some()) => {
            warn_of_decimal_comma(text, span, report);
        }
        _ => item.children().for_each(|child| commas(text, child, report)),
    }
}

fn has_life(pool: &Pool) -> bool {
    pool.life.is_some()
        || pool.step.life.is_some()
        || pool.birth.iter().any(|assignment| assignment.name == "life")
}

/// The values in a number, a vector, a range or a curve over the life. Any other formula has none.
fn plain_numbers(formula: &Formula) -> Vec<f32> {
    match &formula.0[..] {
        [Term::Vector(vector)] => vector.to_array().into(),
        [Term::Variable(Variable::T), Term::Curve(curve)] => curve.keys.iter().map(|key| key.value).collect(),
        _ => formula.as_interval().map_or_else(Vec::new, |ends| vec![ends.min, ends.max]),
    }
}

/// The rows that others refer to.
#[derive(Default)]
struct Uses {
    /// The pools that get particles.
    pools: HashSet<usize>,
    /// The pools whose particles a link moves.
    moved_from: HashSet<usize>,
    meshes: HashSet<usize>,
}

impl Uses {
    fn of(effect: &Effect) -> Self {
        let mut uses = Self::default();
        uses.pools.extend(effect.emitters.iter().map(|emitter| emitter.pool));
        for link in &effect.links {
            if let Action::Move { pool, .. } = link.action {
                uses.pools.insert(pool);
                uses.moved_from.insert(link.pool);
            }
        }
        for pool in &effect.pools {
            if let Geometry::Model(model) = pool.draw.geometry {
                uses.meshes.insert(model.mesh);
            }
        }
        for emitter in &effect.emitters {
            if let Shape::Mesh(mesh) = emitter.shape {
                uses.meshes.insert(mesh);
            }
        }
        uses
    }
}

/// One row of a table, to warn about. A path leads from it by keys and indices, with dots between.
struct Row<'a, 'r> {
    item: &'a Item,
    /// The whole file.
    tree: &'a Item,
    effect: &'a Effect,
    /// Whether the file has the keys of version 1, so that a field of the effect may have been made from others.
    is_old: bool,
    report: &'a mut Report<'r>,
}

impl Row<'_, '_> {
    /// Whether the key at `path` is the author's to answer for.
    fn can_blame(&self, path: &str) -> bool {
        !self.is_old || path.split('.').try_fold(self.item, |item, key| Some(child(item, key)?.0)).is_some()
    }

    fn warn(&mut self, code: Code, path: &str, message: impl Display, help: impl Display) {
        self.report.warn(code, follow(self.item, path).1, message).help(help);
    }

    /// The keys at `paths` do nothing, for a `reason`.
    fn ignores(&mut self, paths: impl IntoIterator<Item = impl AsRef<str>>, reason: &str, help: &str) {
        for path in paths {
            let path = path.as_ref();
            if !self.can_blame(path) {
                continue;
            }
            let keys = Vec::from_iter(path.split('.').filter(|key| key.parse::<usize>().is_err()));
            let message = format_args!("`{}` has no effect {reason}", keys.join("."));
            self.warn(Code::NO_EFFECT, path, message, format_args!("{help}, or remove it"));
        }
    }

    /// Warns of a share that was probably written as a percentage or a byte.
    fn share(&mut self, path: &str, value: f32) {
        if value > 1.0 && self.can_blame(path) {
            let message =
                format_args!("`{}` is a share from 0 to 1", path.rsplit('.').next().unwrap_or(path));
            self.warn(Code::NO_EFFECT, path, message, "divide a percentage by 100, or a byte by 255");
        }
    }

    /// The keys at `paths` do nothing without the key `other`.
    fn needs(&mut self, paths: impl IntoIterator<Item = impl AsRef<str>>, other: &str) {
        self.ignores(paths, &format!("without `{other}`"), &format!("set `{other}`"));
    }
}

/// The value at `path` and the place of its key, or those of the nearest thing around it that the file has.
fn follow<'a>(mut item: &'a Item, path: &str) -> (&'a Item, Option<Span>) {
    let mut span = item.span;
    for key in path.split('.') {
        let Some(inner) = child(item, key) else { break };
        (item, span) = inner;
    }
    (item, span)
}

/// The value under a key or at an index, and the place of that.
fn child<'a>(item: &'a Item, key: &str) -> Option<(&'a Item, Option<Span>)> {
    match item.entries().iter().find(|entry| entry.key == key) {
        Some(entry) => Some((&entry.item, entry.key_span)),
        None => item.items().get(key.parse::<usize>().ok()?).map(|element| (element, element.span)),
    }
}
