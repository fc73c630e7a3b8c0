//! Three-way merging of a text.
//!
//! Values are merged key by key, so changes to neighbouring lines, or to two keys on one line, do not clash. A merge of
//! the lines is preferred where it gives the same values, since it also keeps both sides' comments and layout.

use crate::{Path, Value, align::align, text::Text};

/// The place of a clash in which nothing can be merged.
pub(super) const WHOLE: &str = "the file as a whole";

/// Whose values count where changes clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The document's.
    Mine,
    /// The file's.
    Theirs,
}

/// Both sides' changes to `base`, and words for each clash. With no base, all that differs is one clash.
pub(super) fn merge(base: Option<&Text>, mine: &Text, theirs: &Text, keep: Keep) -> (Text, Vec<String>) {
    let kept = if keep == Keep::Mine { mine } else { theirs };
    let whole = || (kept.clone(), vec![WHOLE.into()]);
    let base = match base {
        _ if mine == theirs || base == Some(mine) => return (theirs.clone(), Vec::new()),
        Some(base) if base == theirs => return (mine.clone(), Vec::new()),
        Some(base) => base,
        None => return whole(),
    };
    let by_lines = diffy::merge(&base.source, &mine.source, &theirs.source).ok().map(Text::new);
    let (Ok(old), Ok(my), Ok(their)) = (base.root(), mine.root(), theirs.root()) else {
        return by_lines.map_or_else(whole, |text| (text, Vec::new()));
    };
    let mut merger = Merger { keep, clashes: Vec::new() };
    let root = merger.value(&Path::default(), Some(old), Some(my), Some(their)).unwrap_or(Value::EMPTY);
    if let Some(text) = by_lines.filter(|text| text.root().is_ok_and(|merged| **merged == root)) {
        return (text, merger.clashes);
    }
    // The values are written into one side's text, which has to be the one with new comments.
    let (old, my, their) = (base.comments(), mine.comments(), theirs.comments());
    let has_new =
        |own: &[&str], other: &[&str]| own.iter().any(|it| !old.contains(it) && !other.contains(it));
    let carrier = match (has_new(&my, &their), has_new(&their, &my)) {
        (true, true) => {
            merger.clashes.push("comments: both sides have new ones, and only one side's stay".into());
            kept
        }
        (true, false) => mine,
        (false, _) => theirs,
    };
    carrier.holding(&root).map_or_else(|_| whole(), |text| (text, merger.clashes))
}

struct Merger {
    keep: Keep,
    clashes: Vec<String>,
}

impl Merger {
    /// `None` is a key or a row that is not there. `path` has the rows' names, since their indices differ by side.
    fn value(
        &mut self,
        path: &Path,
        base: Option<&Value>,
        mine: Option<&Value>,
        theirs: Option<&Value>,
    ) -> Option<Value> {
        if mine == base || mine == theirs {
            return theirs.cloned();
        }
        if theirs == base {
            return mine.cloned();
        }
        let sides = [base, mine, theirs];
        // A row that one side has deleted is not a table without keys.
        let is_row = path.depth() == 2 && (mine.is_none() || theirs.is_none());
        if sides.iter().flatten().all(|side| side.is_table()) && !is_row && !is_kind_changed(path, sides) {
            let mut keys =
                Vec::from_iter(theirs.map_or(&[][..], Value::entries).iter().map(|entry| &*entry.0));
            let mut place = 0;
            for (key, _) in mine.map_or(&[][..], Value::entries) {
                place = 1 + keys.iter().position(|it| it == key).unwrap_or_else(|| {
                    keys.insert(place, key);
                    place
                });
            }
            let entry = |key| {
                let [base, mine, theirs] = sides.map(|side| side?.get(key));
                Some((key, self.value(&path.key(key), base, mine, theirs)?))
            };
            return Some(Value::table(keys.into_iter().filter_map(entry)));
        }
        // A vector or a curve is one value.
        let holds_rows = |side: &&Value| matches!(side, Value::List(items) if path.depth() == 1 || items.iter().all(Value::is_table));
        if sides.iter().flatten().all(holds_rows) {
            return Some(self.rows(path, sides.map(|side| side.map_or(&[][..], Value::items))).into());
        }
        let show = |side: Option<&Value>| match side.map(Value::to_string) {
            Some(toml) if toml.len() <= 60 => toml,
            Some(_) => "changed".into(),
            None => "removed".into(),
        };
        self.clashes.push(format!("{path}: {} here, {} in the file", show(mine), show(theirs)));
        if self.keep == Keep::Mine { mine } else { theirs }.cloned()
    }

    fn rows(&mut self, path: &Path, [base, mine, theirs]: [&[Value]; 3]) -> Vec<Value> {
        let (my_pairs, their_pairs) = (align(base, mine), align(base, theirs));
        let (mut rows, mut my_next, mut their_next) = (Vec::new(), 0, 0);
        for index in 0..=base.len() {
            let (my_new, my_row) = up_to(index, mine, &my_pairs, &mut my_next);
            let (their_new, their_row) = up_to(index, theirs, &their_pairs, &mut their_next);
            rows.extend(
                their_new.iter().chain(my_new.iter().filter(|row| !their_new.contains(row))).cloned(),
            );
            let Some(row) = base.get(index) else { break };
            let path = if row.name().is_empty() { path.index(index) } else { path.key(row.name()) };
            rows.extend(self.value(&path, Some(row), my_row, their_row));
        }
        rows
    }
}

/// One side's new rows before the base's row at `index`, and its own form of that row. `next` counts the rows taken.
fn up_to<'a>(
    index: usize,
    rows: &'a [Value],
    pairs: &[(usize, usize)],
    next: &mut usize,
) -> (&'a [Value], Option<&'a Value>) {
    let (own, start) = (pairs.iter().find(|pair| pair.0 >= index), *next);
    let row = own.filter(|pair| pair.0 == index).map(|pair| &rows[pair.1]);
    let end = own.map_or(rows.len(), |pair| pair.1);
    *next = end + usize::from(row.is_some());
    (&rows[start..end], row)
}

/// Whether the two sides have different kinds under a key that takes one, such as `shape`.
fn is_kind_changed(path: &Path, [_, mine, theirs]: [Option<&Value>; 3]) -> bool {
    use emberlane_native::keys::{self, Form};
    let kind = |side: Option<&Value>| side?.entries().first().map(|entry| entry.0.clone());
    let takes_kinds = |form: &Form| match form {
        Form::Optional(form) => matches!(**form, Form::Kinds(_)),
        Form::Either(forms) => matches!(forms[0], Form::Kinds(_)),
        form => matches!(form, Form::Kinds(_)),
    };
    let name = path.steps().last().map(ToString::to_string).unwrap_or_default();
    kind(mine) != kind(theirs) && keys::all().iter().any(|key| key.name == name && takes_kinds(&key.form))
}
