//! Lists: a keyword with an optional count, rows, and an optional `endlist`.

use emberlane_common::{Code, Quoted};

use super::{
    lines::{starts_with_number, starts_with_word},
    values::Reader,
};
use crate::{
    document::{Field, Property},
    parse::checks::Parsed,
};

/// Lists whose rows start with a name, so that only the count says where they end.
const LISTS_OF_NAMES: [&str; 3] = ["texturenames", "weights", "multimaterial"];
/// These end a list of names whatever its count says, so that a wrong one cannot swallow the model.
const BLOCK_KEYWORDS: [&str; 7] =
    ["endlist", "endnode", "node", "endmodelgeom", "newanim", "doneanim", "donemodel"];

impl Reader<'_> {
    /// Reads a whole list of numbers, whose keyword has just been taken.
    pub fn list<T>(&mut self, read_row: impl FnMut(&mut Self) -> T) -> Parsed<Vec<T>> {
        let count = self.count();
        let rows = self.rows(read_row)?;
        self.check_count(count, rows.len());
        Ok(rows)
    }

    pub fn count(&mut self) -> Option<Field<i64>> {
        self.lines.word().map(|word| Field::bare(self.parse_integer(word), word.span()))
    }

    /// Reads lines for as long as they start with a number. The count is not trusted, even as a hint.
    pub fn rows<T>(&mut self, mut read_row: impl FnMut(&mut Self) -> T) -> Parsed<Vec<T>> {
        let mut rows = Vec::new();
        self.end_line();
        while starts_with_number(self.lines.peek_line()) {
            self.checks.reserve::<T>(1, self.lines.here())?;
            rows.push(read_row(self));
            self.end_line();
        }
        self.skip_endlist();
        Ok(rows)
    }

    pub fn check_count(&mut self, count: Option<Field<i64>>, rows: usize) {
        if let Some(count) = count.filter(|count| count.value != rows as i64) {
            let keyword = Quoted(self.keyword.text);
            let message = format_args!("{keyword} has a count of {}, but its list has {rows}", *count);
            self.checks.report.warn(Code::REPAIRED, count.span, message);
        }
    }

    /// Passes over the rest of the statement and any rows that follow it.
    pub fn skip_statement(&mut self, name: &str) {
        let mut names_left = self.count_of_names(name).map_or(0, |count| *count);
        while self.has_row(&mut names_left) {
            self.lines.word();
        }
        self.skip_endlist();
    }

    /// Keeps the rest of the statement and any rows as text.
    pub fn property(&mut self, name: &str) -> Parsed<Property> {
        let span = self.keyword.span();
        let count = self.count_of_names(name);
        let value = count.map_or_else(|| self.rest_of_line(), |count| count.to_string());
        self.checks.reserve::<Property>(1, span)?;
        let mut rows = Vec::new();
        let mut names_left = count.map_or(0, |count| *count);
        while self.has_row(&mut names_left) {
            // A short string costs its allocator about as much again as its handle.
            self.checks.reserve::<String>(2, self.lines.here())?;
            rows.push(self.rest_of_line());
        }
        self.skip_endlist();
        self.check_count(count, rows.len());
        Ok(Property { name: Field::bare(name.to_owned(), span), value, rows })
    }

    fn count_of_names(&mut self, list: &str) -> Option<Field<i64>> {
        LISTS_OF_NAMES.contains(&list).then(|| self.count()).flatten()
    }

    fn has_row(&mut self, names_left: &mut i64) -> bool {
        let line = self.lines.peek_line();
        if *names_left <= 0 {
            return starts_with_number(line);
        }
        *names_left -= 1;
        !line.is_empty() && !BLOCK_KEYWORDS.iter().any(|keyword| starts_with_word(line, keyword))
    }

    fn skip_endlist(&mut self) {
        if starts_with_word(self.lines.peek_line(), "endlist") {
            self.lines.word();
        }
    }
}
