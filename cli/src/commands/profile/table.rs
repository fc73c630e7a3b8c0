//! Columns of text.

/// The most characters of a name.
pub const LONGEST_NAME: usize = 40;

/// Lays out rows as aligned text: a name on the left, and then right-aligned cells.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut rows = Vec::from_iter(rows);
    rows.iter_mut().for_each(|row| row[0] = shortened(&row[0], LONGEST_NAME));
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(widest));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).skip(1).map(|(cell, &width)| format!("  {cell:>width$}"));
        format!("{:1$}{2}", row[0], widths[0], String::from_iter(cells)).trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// `name` cut to `most` characters. It keeps the end, where paths differ.
pub fn shortened(name: &str, most: usize) -> String {
    match name.chars().count().saturating_sub(most) {
        0 => name.into(),
        excess => std::iter::once('…').chain(name.chars().skip(excess + 1)).collect(),
    }
}
