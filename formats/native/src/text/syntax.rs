//! From TOML to a tree.

use std::ops::Range;

use emberlane_common::{Code, Limits, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::{Source, lexer::TokenKind};

use super::{Entry, Error, Item, Kind, hints};

pub(crate) fn parse(text: &str, limits: &Limits) -> Result<Item, Error> {
    check_limits(text, limits)?;
    let root = DeTable::parse(text).map_err(|error| {
        let at = error.span().map(|at| text.floor_char_boundary(at.start)..text.ceil_char_boundary(at.end));
        let error = match error.message() {
            message if message.starts_with("duplicate key") => Error::new(Code::DUPLICATE_KEY, message),
            message if message.starts_with("cannot extend value of type inline table") => {
                let help = "put the key between the braces too, or give the table a header such as `[pools.draw.material]`";
                Error::new(Code::SYNTAX, "a table in braces cannot be added to on a later line").help(help)
            }
            message => (at.clone().and_then(|at| hints::explain(text, at)))
                .unwrap_or_else(|| Error::new(Code::SYNTAX, message)),
        };
        error.at(at.and_then(span))
    })?;
    Ok(Item::table(entries(root.into_inner())?))
}

/// Holds a text to the limits before the parser allocates for it.
fn check_limits(text: &str, limits: &Limits) -> Result<(), Error> {
    /// Spaces and comments cost memory too. No value needs more tokens than this.
    const TOKENS_PER_VALUE: usize = 8;
    /// What a table costs, in values. Each dot of a key opens one.
    const TABLE: usize = 3;
    // Each part of a dotted key nests like a bracket. `outer` has the depth outside each open bracket.
    let (mut values, mut depth, mut outer, mut dots, mut key_dots) = (0, 0, Vec::new(), 0, 0);
    for (index, token) in Source::new(text).lex().enumerate() {
        match token.kind() {
            TokenKind::Dot => {
                // The first may be a decimal point, so it is counted at the `=`.
                values += if dots > 0 { TABLE } else { 0 };
                dots += 1;
            }
            TokenKind::Equals => (values, key_dots, dots) = (values + 1 + dots.min(1) * TABLE, dots, 0),
            TokenKind::Comma => (values, key_dots, dots) = (values + 1, 0, 0),
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                values += match token.kind() {
                    TokenKind::LeftCurlyBracket => TABLE,
                    // It may be a header, such as `[a.b]`.
                    _ if outer.is_empty() => 2 * TABLE,
                    _ => 1,
                };
                outer.push(depth);
                (depth, key_dots, dots) = (depth + key_dots + 1, 0, 0);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                (depth, dots) = (outer.pop().unwrap_or(0), 0);
            }
            TokenKind::Newline => (key_dots, dots) = (0, 0),
            _ => {}
        }
        let message = if depth + dots > limits.nesting {
            format!("values are nested more than {} deep", limits.nesting)
        } else if values.max(index / TOKENS_PER_VALUE) > limits.values {
            format!("the file has more than {} values", limits.values)
        } else {
            continue;
        };
        return Err(Error::new(Code::OVER_LIMIT, message).at(span(token.span().start()..token.span().end())));
    }
    Ok(())
}

fn entries(table: DeTable<'_>) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::with_capacity(table.len());
    for (key, value) in table {
        entries.push(Entry {
            key_span: span(key.span()),
            key: key.into_inner().into_owned(),
            item: item(value)?,
        });
    }
    entries.sort_by_key(|entry| entry.key_span.map(|span| span.start));
    Ok(entries)
}

fn item(value: Spanned<DeValue<'_>>) -> Result<Item, Error> {
    let span = span(value.span());
    let kind = match value.into_inner() {
        DeValue::Boolean(flag) => Kind::Flag(flag),
        DeValue::Float(float) => Kind::Number(float.as_str().to_owned()),
        DeValue::Integer(integer) if integer.radix() == 10 => Kind::Number(integer.as_str().to_owned()),
        DeValue::Integer(integer) => match u64::from_str_radix(integer.as_str(), integer.radix()) {
            Ok(number) => Kind::Number(number.to_string()),
            Err(_) => {
                return Err(Error::new(Code::OUT_OF_RANGE, "this is not a number of up to 64 bits").at(span));
            }
        },
        DeValue::String(text) => Kind::Text(text.into_owned()),
        DeValue::Array(items) => Kind::List(items.into_iter().map(item).collect::<Result<_, _>>()?),
        DeValue::Table(table) => Kind::Table(entries(table)?),
        DeValue::Datetime(_) => {
            return Err(Error::new(Code::WRONG_TYPE, "no key takes a date or a time").at(span));
        }
    };
    Ok(Item { kind, span })
}

fn span(range: Range<usize>) -> Option<Span> {
    Some(Span::new(range.start, range.end))
}
