//! Text to [`Json`].

use std::{
    borrow::Cow,
    collections::{HashMap, hash_map::Entry},
    path::Path,
    sync::Arc,
};

use jsonc_parser::{
    CollectOptions, ParseOptions,
    ParseStringErrorKind::UnterminatedStringLiteral,
    ast,
    common::Ranged,
    errors::{ParseError, ParseErrorKind},
    parse_to_ast,
};

use super::{Json, Member, Value, prescan::prescan};
use crate::{BACKSLASH_HELP, Code, Diagnostics, Limits, Quoted, Report, SourceFile, Span};

/// Forgives only what has a single possible meaning.
const GRAMMAR: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses one JSON value, or reports an error and returns `None`.
///
/// Comments, trailing commas, numbers such as `+1` and `.5`, and repeated keys get a warning.
pub fn parse(text: &str, limits: &Limits, report: &mut Report<'_>) -> Option<Json> {
    parse_text(text, false, limits, report)
}

fn parse_text(text: &str, has_comments: bool, limits: &Limits, report: &mut Report<'_>) -> Option<Json> {
    prescan(text, has_comments, limits, report)?;
    match parse_to_ast(text, &CollectOptions::default(), &GRAMMAR).map(|parsed| parsed.value) {
        Ok(Some(root)) => return Some(convert(root, report)),
        Ok(None) => _ = report.error(Code::SYNTAX, Span::new(0, 0), "the file is empty"),
        Err(error) => explain(text, &error, report),
    }
    None
}

/// Decodes and parses an effect file, which has to hold an object. `None` comes with an error.
pub fn parse_file(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Arc<SourceFile>, Json)> {
    parse_object(path, bytes, false, limits, diagnostics)
}

/// Like [`parse_file`], for a format that allows comments and trailing commas.
pub fn parse_commented_file(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Arc<SourceFile>, Json)> {
    parse_object(path, bytes, true, limits, diagnostics)
}

fn parse_object(
    path: &Path,
    bytes: &[u8],
    has_comments: bool,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Arc<SourceFile>, Json)> {
    let file = limits.admit_text(path, bytes, diagnostics)?;
    let report = &mut diagnostics.about(&file);
    let json = parse_text(file.text()?, has_comments, limits, report)?;
    if !matches!(json.value, Value::Object(_)) {
        report.error(
            Code::WRONG_TYPE,
            json.span,
            format_args!("an effect is an object, not {}", json.kind()),
        );
        return None;
    }
    Some((file, json))
}

/// Parses a file whose faults must not fail the load.
pub fn parse_quietly(bytes: &[u8], limits: &Limits) -> Option<Json> {
    parse_file(Path::new(""), bytes, limits, &mut Diagnostics::new(limits)).map(|(_, json)| json)
}

fn explain(text: &str, error: &ParseError, report: &mut Report<'_>) {
    let span = Span::new(error.range().start, error.range().end);
    let (before, after) = text.as_bytes().split_at(span.start.min(text.len()));
    if matches!((before, after), ([.., b'0'..=b'9', b','], [b'0'..=b'9', ..])) {
        let comma = Span::new(span.start - 1, span.start);
        return report
            .error(Code::SYNTAX, comma, "a number has a decimal comma")
            .help("write a point: `1.5`");
    }
    if matches!(error.kind(), ParseErrorKind::UnterminatedObject | ParseErrorKind::UnterminatedArray) {
        let end = text.trim_end().len();
        return report
            .error(Code::SYNTAX, Span::new(end, end), "the file ends before its brackets are closed")
            .help(format_args!("it may be cut short; the open bracket is on line {}", error.line_display()));
    }
    if matches!(error.kind(), ParseErrorKind::UnexpectedToken | ParseErrorKind::UnexpectedWord) {
        let rest = text.get(span.start..).unwrap_or_default();
        let word = Quoted(rest.split(['\n', ' ', ',']).next().unwrap_or_default());
        report.error(Code::SYNTAX, span, format_args!("invalid JSON: {word} is not a value"));
        return;
    }
    let added = report.error(Code::SYNTAX, span, format_args!("invalid JSON: {}", error.kind()));
    if matches!(error.kind(), ParseErrorKind::String(kind) if *kind != UnterminatedStringLiteral) {
        added.help(BACKSLASH_HELP);
    }
}

fn span_of(node: &impl Ranged) -> Span {
    Span::new(node.start(), node.end())
}

fn convert(node: ast::Value<'_>, report: &mut Report<'_>) -> Json {
    let span = span_of(&node);
    let value = match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
        ast::Value::NumberLit(number) => Value::Number(strict_spelling(number.value).into_owned()),
        ast::Value::StringLit(string) => Value::String(string.value.into_owned()),
        ast::Value::Array(array) => {
            // Collecting would keep the parser's allocation, which has room for four items at least.
            let mut items = Vec::with_capacity(array.elements.len());
            items.extend(array.elements.into_iter().map(|item| convert(item, report)));
            Value::Array(items)
        }
        ast::Value::Object(object) => Value::Object(convert_members(object.properties, report)),
    };
    Json { value, span }
}

/// As in JavaScript, a repeated key keeps its first place and its last value.
fn convert_members(properties: Vec<ast::ObjectProp<'_>>, report: &mut Report<'_>) -> Vec<Member> {
    let mut members: Vec<Member> = Vec::with_capacity(properties.len());
    let mut index_of_key = HashMap::<String, usize>::with_capacity(properties.len());
    for property in properties {
        let key_span = span_of(&property.name);
        let member =
            Member { key: property.name.into_string(), key_span, value: convert(property.value, report) };
        match index_of_key.entry(member.key.clone()) {
            Entry::Vacant(slot) => {
                slot.insert(members.len());
                members.push(member);
            }
            Entry::Occupied(slot) => {
                std::mem::replace(&mut members[*slot.get()], member).warn_replaced(report);
            }
        }
    }
    members
}

/// Turns `+1`, `.5` and `5.` into `1`, `0.5` and `5.0`.
pub(super) fn strict_spelling(number: &str) -> Cow<'_, str> {
    let number = number.strip_prefix('+').unwrap_or(number);
    let Some((whole, fraction)) = number.split_once('.') else { return number.into() };
    let is_digit = |character: char| character.is_ascii_digit();
    match (whole.ends_with(is_digit), fraction.starts_with(is_digit)) {
        (false, _) => format!("{whole}0.{fraction}").into(),
        (_, false) => format!("{whole}.0{fraction}").into(),
        _ => number.into(),
    }
}
