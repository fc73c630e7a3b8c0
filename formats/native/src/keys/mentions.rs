//! The names in the text of an expression, for a tool that renames what they stand for.

use std::ops::Range;

use crate::text::expression::lex::{Class, Token, is_word, quoted};
use crate::text::expression::scope::{built_in, functions, is_prefix, literal};

/// A name in an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// The bytes of the name, with any backticks, and without a prefix such as `node.`.
    pub range: Range<usize>,
    /// The name itself. For a row that is called by its index, as in `node(3)`, it is the digits.
    pub name: String,
    /// What it can stand for.
    pub role: Role,
}

/// What a name can stand for, given where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An attribute, or else a parameter, or else a built-in value.
    Value,
    /// A curve, or else a function.
    Call,
    /// A node.
    Node,
    /// An attribute of the particle's parent.
    Parent,
    /// The row of the table with this name that has this index.
    Index(&'static str),
}

/// The names in `text`, in order. Two words with a dot between them are one name if `is_parameter` says so.
pub fn mentions(text: &str, is_parameter: impl Fn(&str) -> bool) -> Vec<Mention> {
    if is_parameter(text) {
        return vec![Mention { range: 0..text.len(), name: text.into(), role: Role::Value }];
    }
    let all = std::iter::successors(Some(Token::at(text, 0)), |last| Some(Token::at(text, last.range().end)));
    let tokens = Vec::from_iter(all.take_while(|token| token.class != Class::End));
    let is_name = |token: &Token<'_>| matches!(token.class, Class::Word | Class::Name);
    let mention =
        |token: &Token<'_>, role| Some(Mention { range: token.range(), name: token.content(), role });
    let (mut rest, mut found, mut follows_value) = (&tokens[..], Vec::new(), false);
    while let [first, after @ ..] = rest {
        let (next, length) = match after {
            // After a value, a word is `deg`, and after a dot it is a part such as `x`.
            _ if follows_value || !is_name(first) || literal(first.text).is_some() => (None, 1),
            [Token { text: ".", .. }, second, ..] if is_name(second) => {
                let long = format!("{}.{}", first.text, second.text);
                let range = first.start..second.range().end;
                match first.text {
                    "node" => (mention(second, Role::Node), 3),
                    "this" => (None, 3),
                    "parent" => (mention(second, Role::Parent).filter(|_| built_in(&long).is_none()), 3),
                    _ if is_parameter(&long) || built_in(&long).is_some() => {
                        (Some(Mention { range, name: long, role: Role::Value }), 3)
                    }
                    _ => (mention(first, Role::Value), 3),
                }
            }
            [Token { text: "(", .. }, index, ..] if matches!(first.text, "node" | "parameter") => {
                (mention(index, Role::Index(if first.text == "node" { "nodes" } else { "parameters" })), 3)
            }
            [Token { text: "(", .. }, ..] => (mention(first, Role::Call), 1),
            _ => (mention(first, Role::Value), 1),
        };
        let last = rest[length - 1];
        follows_value = last.class != Class::Sign || matches!(last.text, ")" | "." | "°");
        found.extend(next);
        rest = &rest[length..];
    }
    found
}

/// `name` as an expression has to write it: bare, or else in backticks.
pub fn spelt(name: &str) -> String {
    if is_word(name) && !is_prefix(name) && literal(name).is_none() { name.into() } else { quoted(name, "`") }
}

/// Whether something of this name would hide a built-in value or function, in this role.
pub fn is_built_in(name: &str, role: Role) -> bool {
    match role {
        Role::Value => built_in(name).is_some(),
        Role::Call => functions().any(|known| known == name),
        Role::Parent => built_in(&format!("parent.{name}")).is_some(),
        Role::Node | Role::Index(_) => false,
    }
}
