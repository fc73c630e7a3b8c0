//! A file's values, with their places.

use emberlane_common::{Quoted, Span};

/// A value. Its place does not count when two are compared.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub kind: Kind,
    /// `None` if it does not come from the file.
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Flag(bool),
    /// Decimal digits, so that it is rounded only once, to the type of its field.
    Number(String),
    Text(String),
    List(Vec<Item>),
    /// A table's entries, in the order of the file.
    Table(Vec<Entry>),
}

/// A key of a table and its value.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Option<Span>,
    pub item: Item,
}

impl Entry {
    pub fn new(key: &str, item: Item) -> Self {
        Self { key: key.to_owned(), key_span: None, item }
    }
}

impl Item {
    pub const fn new(kind: Kind) -> Self {
        Self { kind, span: None }
    }

    pub fn number(number: impl ToString) -> Self {
        Self::new(Kind::Number(number.to_string()))
    }

    pub fn text(text: impl ToString) -> Self {
        Self::new(Kind::Text(text.to_string()))
    }

    pub fn list(items: impl Into<Vec<Self>>) -> Self {
        Self::new(Kind::List(items.into()))
    }

    pub fn table(entries: impl Into<Vec<Entry>>) -> Self {
        Self::new(Kind::Table(entries.into()))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// A whole number that fits `T`, however it is spelt: `1000`, `1000.0` or `1e3`.
    pub fn as_whole<T: TryFrom<i128>>(&self) -> Option<T> {
        /// Past this, reading the digits as a float may have rounded them.
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let Kind::Number(digits) = &self.kind else { return None };
        let exact = |float: f64| (float.fract() == 0.0 && float.abs() < EXACT).then_some(float as i128);
        digits.parse().ok().or_else(|| exact(digits.parse().ok()?))?.try_into().ok()
    }

    /// A number that is written as one, and not as degrees.
    pub fn as_float(&self) -> Option<f32> {
        if let Kind::Number(digits) = &self.kind { digits.parse().ok() } else { None }
    }

    /// The values of a list or a table.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.item))
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (items, entries) = match &mut self.kind {
            Kind::List(items) => (&mut items[..], &mut [][..]),
            Kind::Table(entries) => (&mut [][..], &mut entries[..]),
            _ => (&mut [][..], &mut [][..]),
        };
        items.iter_mut().chain(entries.iter_mut().map(|entry| &mut entry.item))
    }

    /// The first value that `is_wanted`, of this one and all within it.
    pub fn find(&self, is_wanted: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if is_wanted(self) { Some(self) } else { self.children().find_map(|child| child.find(is_wanted)) }
    }

    /// The items of a list, or none for another kind of value.
    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// The entries of a table, or none for another kind of value.
    pub fn entries(&self) -> &[Entry] {
        if let Kind::Table(entries) = &self.kind { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.item)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Kind::Table(entries) = &mut self.kind else { return None };
        entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.item)
    }

    /// What it is, for a message.
    pub fn describe(&self) -> String {
        match &self.kind {
            Kind::Flag(flag) => format!("`{flag}`"),
            Kind::Number(digits) => Quoted(digits).to_string(),
            Kind::Text(text) => format!("the text {}", Quoted(text)),
            Kind::List(items) => format!("a list of {}", items.len()),
            Kind::Table(_) => "a table".to_owned(),
        }
    }

    /// The place of a field as the kernel names it, such as `look.size` in row 2 of `pools`. If the file
    /// leaves it to a default, this is the place of the nearest thing around it.
    pub fn locate(&self, row: Option<(&str, usize)>, field: &str) -> Option<Span> {
        let row = row.map_or(Some(self), |(table, index)| self.get(table)?.items().get(index))?;
        field.split('.').fold(row, |item, key| item.only_descendant(key).unwrap_or(item)).span
    }

    /// The kernel's names skip variants and places in lists, so `key` may lie deeper. If several
    /// values have it, none is blamed.
    fn only_descendant(&self, key: &str) -> Option<&Self> {
        self.get(key).or_else(|| {
            let mut found = self.children().filter_map(|child| child.only_descendant(key));
            found.next().filter(|_| found.next().is_none())
        })
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.item == other.item
    }
}
