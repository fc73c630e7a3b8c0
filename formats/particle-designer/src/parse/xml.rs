//! The two XML syntaxes: a property list, and a `.pex`.

use std::ops::Range;

use emberlane_common::{Code, Limits, Quoted, Span};
use roxmltree::{Error, Node, ParsingOptions, TextPos};

use super::entries::{Entries, Entry, Fault, Value};
use crate::document::Engine;

/// The parser compares an element's attributes with each other. A real file has about 60 in all.
const MOST_ATTRIBUTES: usize = 4096;
/// An element's name is copied into the key of each of its attributes, up to this many characters.
const LONGEST_NAME: usize = 128;

pub(super) fn read(whole: &str, limits: &Limits) -> Result<Entries, Fault> {
    check_cost(whole, limits)?;
    // XML forbids white space and comments before its declaration, but people put a licence there.
    let mut text = whole.trim_start();
    while let Some((_, rest)) = text.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        text = rest.trim_start();
    }
    let xml = Xml { text, start: whole.len() - text.len() };
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let tree = roxmltree::Document::parse_with_options(text, options).map_err(|error| xml.fault(&error))?;
    let root = tree.root_element();
    let (engine, list) = match root.tag_name().name() {
        name if name.eq_ignore_ascii_case("particleEmitterConfig") => (Engine::Starling, xml.pex(root)),
        "plist" => {
            let dict = root.first_element_child().filter(|child| child.has_tag_name("dict"));
            (Engine::Cocos, dict.map_or(Ok(Vec::new()), |dict| xml.dict(dict))?)
        }
        name => {
            let message = format!("the root is {}, and not `plist` or `particleEmitterConfig`", Quoted(name));
            return Err(Fault::new(Code::UNKNOWN_FORMAT, xml.name(root), message));
        }
    };
    Ok(Entries { engine, root: xml.name(root), list })
}

/// Refuses what would cost the parser far more time or memory than the text's length.
fn check_cost(text: &str, limits: &Limits) -> Result<(), Fault> {
    const ENTITY: &str = "<!ENTITY";
    if let Some(at) = text.find(ENTITY) {
        let message =
            "the file declares an entity, which could expand without bound; write its text in place";
        return Err(Fault::new(Code::OVER_LIMIT, Span::new(at, at + ENTITY.len()), message));
    }
    for (mark, most, what) in [('<', limits.values, "tags"), ('=', MOST_ATTRIBUTES, "attributes")] {
        if let Some((at, _)) = text.match_indices(mark).nth(most) {
            let message = format!("the file has more than the limit of {most} {what}");
            return Err(Fault::new(Code::OVER_LIMIT, Span::new(at, at + 1), message));
        }
    }
    Ok(())
}

/// The text that is parsed, and where it starts in the file's.
struct Xml<'a> {
    text: &'a str,
    start: usize,
}

impl Xml<'_> {
    fn dict(&self, dict: Node<'_, '_>) -> Result<Vec<Entry>, Fault> {
        let (mut elements, mut entries) = (dict.children().filter(Node::is_element), Vec::new());
        while let Some(key) = elements.next() {
            if !key.has_tag_name("key") {
                return Err(Fault::new(Code::SYNTAX, self.name(key), "this value has no `key` before it"));
            }
            let (name, key_span) = self.content(key);
            let Some(element) = elements.next().filter(|element| !element.has_tag_name("key")) else {
                let message = format!("the key {} has no value after it", Quoted(&name));
                return Err(Fault::new(Code::SYNTAX, key_span, message));
            };
            let (text, span) = self.content(element);
            let value = match element.tag_name().name() {
                "true" => Value::Number(1.0),
                "false" => Value::Number(0.0),
                "dict" | "array" => Value::Other,
                _ => Value::Text(text),
            };
            entries.push(Entry { key: name, key_span, value, span });
        }
        Ok(entries)
    }

    /// Each attribute is an entry, under the key that a property list has for it.
    fn pex(&self, root: Node<'_, '_>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for element in root.children().filter(Node::is_element) {
            let name = String::from_iter(element.tag_name().name().chars().take(LONGEST_NAME));
            let (key_span, is_texture) = (self.name(element), name.eq_ignore_ascii_case("texture"));
            entries.extend(element.attributes().map(|attribute| {
                let suffix = match &*attribute.name().to_ascii_lowercase() {
                    "value" => "",
                    "name" if is_texture => "FileName",
                    "data" if is_texture => "ImageData",
                    _ => attribute.name(),
                };
                let (value, span) =
                    (Value::Text(attribute.value().into()), self.span(attribute.range_value()));
                Entry { key: [&name, suffix].concat(), key_span, value, span }
            }));
            if element.attributes().len() == 0 && !is_texture {
                entries.push(Entry { key: name, key_span, value: Value::Other, span: key_span });
            }
        }
        entries
    }

    /// An element's text, and its place or else that of the element's name.
    fn content(&self, element: Node<'_, '_>) -> (String, Span) {
        let texts = || element.children().filter(Node::is_text);
        let span = texts().next().map_or_else(|| self.name(element), |text| self.span(text.range()));
        (String::from_iter(texts().filter_map(|text| text.text())).trim().into(), span)
    }

    fn name(&self, element: Node<'_, '_>) -> Span {
        let start = element.range().start + 1;
        let length = self.text[start..].find([' ', '\t', '\n', '/', '>']).unwrap_or(0);
        self.span(start..start + length)
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.start + range.start, self.start + range.end)
    }

    fn fault(&self, error: &Error) -> Fault {
        let TextPos { row, col } = error.pos();
        let at = match error {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => self.text.trim_end().len(),
            _ => {
                let line: usize = self.text.split_inclusive('\n').take(row as usize - 1).map(str::len).sum();
                let column = self.text[line..].char_indices().nth(col as usize - 1);
                column.map_or(self.text.len(), |(at, _)| line + at)
            }
        };
        // The parser's message has its own count of lines, and may hold a name of any length.
        let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
        let cause = String::from_iter(cause.chars().take(2 * LONGEST_NAME));
        Fault::new(Code::SYNTAX, self.span(at..at), format!("this is not well-formed XML: {cause}"))
    }
}
