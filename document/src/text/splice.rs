//! One change to a text's bytes. Each works from the end of the text to its start, so the layout holds meanwhile.

use std::{cmp::Reverse, ops::Range};

use toml_writer::ToTomlKey;

use super::layout::{Kind, Layout, Part};
use super::print::{dotted, lines, section, sections, wrapped};
use crate::{Path, Step, Value, value::pair};

const SPACES: [char; 2] = [' ', '\t'];

/// A text that is being changed. Its methods give `None` if the text has no such place.
pub(super) struct Splice<'a> {
    /// It ends with a line end, which the original may not.
    text: String,
    is_unended: bool,
    layout: &'a Layout,
}

impl<'a> Splice<'a> {
    pub fn new(source: &str, layout: &'a Layout) -> Self {
        let is_unended = !source.is_empty() && !source.ends_with('\n');
        Self { text: [source, if is_unended { "\n" } else { "" }].concat(), is_unended, layout }
    }

    pub fn finish(mut self) -> String {
        if self.is_unended && self.text.ends_with('\n') {
            self.text.pop();
        }
        self.text
    }

    /// Writes values over those that have places of their own.
    pub fn overwrite(&mut self, values: &[(Path, &Value)]) -> Option<()> {
        let place = |(path, value): &(Path, &Value)| {
            let part = self.layout.part(path)?;
            let column = part.value.start - part.start;
            let new = if part.kind == Kind::Line { wrapped(value, column) } else { value.to_string() };
            Some((part.value.clone(), new))
        };
        let mut places = values.iter().map(place).collect::<Option<Vec<_>>>()?;
        places.sort_by_key(|(place, _)| Reverse(place.start));
        places.into_iter().for_each(|(place, new)| self.text.replace_range(place, &new));
        Some(())
    }

    /// Writes a key anew, where the first of its lines was.
    pub fn replace(&mut self, path: &Path, value: &Value) -> Option<()> {
        let parts = self.layout.under(path);
        let first =
            parts.first().filter(|first| !first.is_header() && self.as_sections(path, value).is_none());
        let Some(first) = first else {
            self.remove(path)?;
            // The key may have to go anywhere, so the layout has to be new.
            let layout = Layout::of(&self.text);
            let mut rest = Splice::new(&self.text, &layout);
            rest.insert(path, value, &Value::EMPTY)?;
            self.text = rest.finish();
            return Some(());
        };
        parts[1..].iter().rev().for_each(|part| self.remove_part(part));
        let key = dotted(&path.steps()[first.table_depth()..]);
        match first.kind {
            _ if first.path == *path && !value.is_table() => return self.overwrite(&[(path.clone(), value)]),
            Kind::Line => self.text.replace_range(first.start..first.value.end, &lines(&key, value)),
            _ => self.text.replace_range(first.start..first.value.end, &pair(&key, value)),
        }
        Some(())
    }

    /// Adds a key or an item, at the place among its neighbours that it has in `parent`.
    pub fn insert(&mut self, path: &Path, value: &Value, parent: &Value) -> Option<()> {
        match path.split()? {
            (list, &Step::Index(index)) if self.layout.part(&list).is_some() => {
                self.insert_item(&list, index, &value.to_string())
            }
            (list, &Step::Index(index)) => {
                self.insert_section(&list, index, &section(format!("[[{}]]", dotted(list.steps())), value))
            }
            (_, Step::Key(_)) => match self.as_sections(path, value) {
                Some(text) => self.insert_sections(path, &text, parent),
                None => self.insert_pair(path, value, parent),
            },
        }
    }

    pub fn remove(&mut self, path: &Path) -> Option<()> {
        let parts = self.layout.under(path);
        parts.iter().rev().for_each(|part| self.remove_part(part));
        parts.first().map(drop)
    }

    pub fn copy(&mut self, item: &Path) -> Option<()> {
        let (list, &Step::Index(index)) = item.split()? else { return None };
        let parts = self.layout.under(item);
        if parts.first()?.kind == Kind::Item {
            let copy = self.text[parts[0].value.clone()].to_owned();
            return self.insert_item(&list, index + 1, &copy);
        }
        let sections = parts.iter().map(|part| &self.text[part.start..self.line_end(part.value.end) - 1]);
        self.insert_section(&list, index + 1, &Vec::from_iter(sections).join("\n\n"))
    }

    pub fn rename(&mut self, path: &Path, name: &str) -> Option<()> {
        let keys =
            self.layout.parts.iter().filter(|part| part.path.starts_with(path)).flat_map(|part| &part.keys);
        for (_, key) in keys.filter(|(depth, _)| depth + 1 == path.depth()).rev() {
            self.text.replace_range(key.clone(), &name.to_toml_key());
        }
        Some(())
    }

    /// Only a file's own keys become sections. One that has had items in brackets keeps the brackets.
    fn as_sections(&self, path: &Path, value: &Value) -> Option<String> {
        let [Step::Key(key)] = path.steps() else { return None };
        sections(key, value).filter(|_| self.layout.part(&path.index(0)).is_none_or(Part::is_header))
    }

    /// Puts sections before those of the next key in `root` that has any, or else at the end.
    fn insert_sections(&mut self, path: &Path, text: &str, root: &Value) -> Option<()> {
        let later =
            root.entries().iter().map(|(key, _)| Path::default().key(key)).skip_while(|key| key != path);
        let next = later.filter_map(|key| self.layout.under(&key).into_iter().find(|part| part.is_header()));
        match next.map(|part| part.start).min() {
            Some(next) => self.text.insert_str(self.above_comments(next), &format!("{text}\n\n")),
            None if self.text.ends_with("\n\n") => self.text += &format!("{text}\n"),
            None => self.text += &format!("\n{text}\n"),
        }
        Some(())
    }

    fn insert_section(&mut self, list: &Path, index: usize, text: &str) -> Option<()> {
        if let Some(before) = index.checked_sub(1) {
            let end = self.line_end(self.layout.under(&list.index(before)).last()?.value.end);
            self.text.insert_str(end, &format!("\n{text}\n"));
        } else {
            let start = self.above_comments(self.layout.part(&list.index(0))?.start);
            self.text.insert_str(start, &format!("{text}\n\n"));
        }
        Some(())
    }

    fn insert_item(&mut self, list: &Path, index: usize, text: &str) -> Option<()> {
        let neighbour = self.layout.part(&list.index(index.saturating_sub(1)))?;
        self.insert_beside(neighbour, index > 0, text);
        Some(())
    }

    fn insert_pair(&mut self, path: &Path, value: &Value, parent: &Value) -> Option<()> {
        let (layout, (above, name)) = (self.layout, path.split()?);
        let table = layout.parts.iter().filter(|part| above.starts_with(&part.path));
        let table = table.max_by_key(|part| part.path.depth());
        let depth = table.map_or(0, |table| table.path.depth());
        let pairs = |under: &Path| {
            let is_pair = |part: &&Part| matches!(part.kind, Kind::Line | Kind::Inline);
            let parts = layout.parts.iter().filter(is_pair).filter(|part| part.table_depth() == depth);
            Vec::from_iter(parts.filter(|part| part.path.starts_with(under)))
        };
        let names = Vec::from_iter(parent.entries().iter().map(|(key, _)| Step::Key(key.clone())));
        let (earlier, later) = names.split_at(names.iter().position(|key| key == name).unwrap_or(0));
        let before = earlier.iter().rev().find_map(|key| pairs(&above.with(key.clone())).pop());
        let after = later.iter().find_map(|key| pairs(&above.with(key.clone())).first().copied());
        let last =
            (depth..=above.depth()).rev().find_map(|depth| pairs(&above.steps()[..depth].into()).pop());

        let key = dotted(&path.steps()[depth..]);
        let is_inline = table.is_some_and(|table| !table.is_header());
        let text = if is_inline { pair(&key, value) } else { lines(&key, value) };
        match (
            before.map(|it| (it, true)).or(after.map(|it| (it, false))).or(last.map(|it| (it, true))),
            table,
        ) {
            (Some((neighbour, follows)), _) => self.insert_beside(neighbour, follows, &text),
            (None, Some(braces)) if is_inline => {
                self.text.insert_str(braces.value.start + 1, &format!(" {text} "))
            }
            (None, Some(header)) => self.text.insert_str(self.line_end(header.start), &(text + "\n")),
            (None, None) => {
                let first =
                    layout.parts.first().map_or(self.text.len(), |first| self.above_comments(first.start));
                self.text.insert_str(first, &(text + "\n"));
            }
        }
        Some(())
    }

    /// Puts `text` after or before a pair or an item. It gets a line of its own if that has one.
    fn insert_beside(&mut self, neighbour: &Part, follows: bool, text: &str) {
        let (start, end, comma) =
            (neighbour.start, neighbour.value.end, self.comma_after(neighbour.value.end));
        let is_alone = self.starts_line(start)
            && self.ends_line(comma.unwrap_or(end))
            && comma < Some(self.line_end(end));
        if !is_alone {
            let (at, text) = if follows { (end, format!(", {text}")) } else { (start, format!("{text}, ")) };
            return self.text.insert_str(at, &text);
        }
        let has_commas = neighbour.kind != Kind::Line;
        let ending = if has_commas && (comma.is_some() || !follows) { ",\n" } else { "\n" };
        let line = [&self.text[self.line_start(start)..start], text, ending].concat();
        self.text.insert_str(if follows { self.line_end(end) } else { self.above_comments(start) }, &line);
        if has_commas && follows && comma.is_none() {
            self.text.insert(end, ',');
        }
    }

    /// A section takes the comments above it along. Those above a key stay, as they may be about the next lines too.
    fn remove_part(&mut self, part: &Part) {
        let (start, end, mut comma) = (part.start, part.value.end, self.comma_after(part.value.end));
        let later = comma.take_if(|comma| *comma > self.line_end(end));
        later.inspect(|comma| _ = self.text.remove(comma - 1));
        let before = self.text[..start].trim_end_matches(SPACES);
        let extent = match comma {
            _ if part.is_header() => self.with_a_gap(self.above_comments(start)..self.line_end(end)),
            _ if self.starts_line(start) && self.ends_line(comma.unwrap_or(end)) => {
                self.line_start(start)..self.line_end(end)
            }
            Some(comma) if self.ends_line(comma) => before.len()..comma,
            Some(comma) => start..self.after_spaces(comma),
            None if before.ends_with(',') && later.is_none() => before.len() - 1..end,
            None => start..end,
        };
        self.text.replace_range(extent, "");
    }

    /// Whole lines with the blank one above them, if that would leave two in a row, or one at the end.
    fn with_a_gap(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let is_followed = end == self.text.len() || self.text[end..].starts_with('\n');
        start - usize::from(is_followed && self.text[..start].ends_with("\n\n"))..end
    }

    /// The start of the line that has `offset`, or of the comments that stand just above that.
    fn above_comments(&self, offset: usize) -> usize {
        let mut start = self.line_start(offset);
        for comment in self.layout.comments.iter().rev().skip_while(|comment| comment.start > offset) {
            if comment.end + 1 != start || !self.starts_line(comment.start) {
                break;
            }
            start = self.line_start(comment.start);
        }
        start
    }

    /// Just past the comma that follows a value, which may be on a later line.
    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = self.text[end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n')?.1.trim_start();
        }
        Some(self.text.len() - rest.strip_prefix(',')?.len())
    }

    fn after_spaces(&self, offset: usize) -> usize {
        self.text.len() - self.text[offset..].trim_start_matches(SPACES).len()
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.after_spaces(self.line_start(offset)) == offset
    }

    fn ends_line(&self, offset: usize) -> bool {
        self.text[self.after_spaces(offset)..].starts_with(['\n', '#'])
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Just past the line end.
    fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |end| offset + end + 1)
    }
}
