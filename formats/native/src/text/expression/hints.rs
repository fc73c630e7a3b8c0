//! What is said about an expression that cannot be read, with the cure for habits from other languages.

use emberlane::effect::Term;
use emberlane_common::{Code, DECIMAL_COMMA_HELP, Quoted};

use super::lex::{Class, Token};
use super::scope::{Scope, functions};
use crate::text::Error;

/// What to write, with the names that other languages have for it, in lower case and with no underscores.
const FUNCTIONS: &[(&str, &[&str])] = &[
    ("mix(a, b, share)", &["lerp"]),
    ("rand()` or `rand(a, b)", &["random", "randomrange", "randf", "uniform", "range"]),
    ("vec(x, y, z)", &["vec2", "vec3", "float3", "vector", "vector3", "rgb", "color"]),
    ("rgba(r, g, b, a)", &["vec4", "float4"]),
    ("fract(x)", &["frac"]),
    ("a % b", &["mod", "fmod"]),
    ("clamp(x, 0, 1)", &["saturate", "clamp01"]),
    ("length(v)", &["magnitude", "len", "norm"]),
    ("-floor(-x)", &["ceil"]),
    ("floor(x + 0.5)", &["round"]),
    ("sin(x) / cos(x)", &["tan"]),
    ("atan2(y, x)", &["atan"]),
    ("log(x)", &["ln"]),
    ("x deg", &["radians", "deg"]),
    ("condition ? a : b", &["if", "select", "step"]),
    ("!condition", &["not"]),
    ("noise(p, time)", &["perlin", "simplex", "snoise"]),
    ("curl(p, time)", &["curlnoise", "turbulence"]),
];

/// The same for values.
const VALUES: &[(&str, &[&str])] = &[
    ("life", &["lifetime", "lifespan"]),
    ("t", &["normalizedage", "progress"]),
    ("dt", &["deltatime", "delta"]),
    ("position", &["pos", "p"]),
    ("position.x", &["x"]),
    ("position.y", &["y", "height"]),
    ("position.z", &["z"]),
    ("velocity", &["vel", "v"]),
    ("index", &["id", "i"]),
    ("shape.normal` or `hit.normal", &["normal"]),
    ("rand()", &["random"]),
    ("!", &["not"]),
    ("condition ? a : b", &["if"]),
];

fn instead(word: &str, table: &[(&str, &[&str])]) -> Option<String> {
    let folded = word.to_lowercase().replace('_', "");
    table.iter().find(|(_, theirs)| theirs.contains(&&*folded)).map(|(ours, _)| format!("write `{ours}`"))
}

pub(super) fn unknown_value(name: &str, scope: &Scope<'_>) -> Error {
    let error = Error::new(Code::UNKNOWN_VALUE, format_args!("unknown name {}", Quoted(name)));
    let help = match name {
        _ if scope.curves.contains_key(name) => Some(format!("it is a curve: write `{name}(t)`")),
        _ if functions().any(|known| known == name) => Some(format!("it is a function: write `{name}(...)`")),
        "size" | "color" | "alpha" | "angle" => {
            Some(format!("nothing can read the look; set `birth.{name}`, and use `{name}` in both places"))
        }
        _ => instead(name, VALUES),
    };
    let error = error.suggest(name, &scope.values());
    help.into_iter()
        .fold(error, Error::help)
        .otherwise("declare it in `parameters`, or in the pool's `birth`")
}

pub(super) fn unknown_function(name: &str, scope: &Scope<'_>) -> Error {
    let error = Error::new(Code::UNKNOWN_VALUE, format_args!("unknown function {}", Quoted(name)));
    let known = Vec::from_iter(functions().chain(scope.curves.keys().map(String::as_str)));
    let help = match scope.value(name) {
        Ok(None) => instead(name, FUNCTIONS),
        _ => Some("it is a value: leave out the brackets, or write `*` before them".to_owned()),
    };
    help.into_iter().fold(error.suggest(name, &known), Error::help).otherwise("a curve goes in `[curves]`")
}

/// `call` is the text of a call that gives `term` this many arguments.
pub(super) fn wrong_count(name: &str, term: &Term, given: usize, call: &str) -> Error {
    let (count, usage) = match term {
        Term::Call(function) => (term.arity().to_string(), function.arguments().join(", ")),
        Term::Between(_) => ("0 or 2".to_owned(), "a, b".to_owned()),
        _ => (term.arity().to_string(), "x".repeat(term.arity())),
    };
    let plural = if count == "1" { "" } else { "s" };
    let message = format_args!("{} takes {count} argument{plural}, not {given}", Quoted(name));
    let error = Error::new(Code::WRONG_TYPE, message);
    // Where every comma is tight, that is just the author's style.
    let has_decimal_comma = call.contains(", ") && (1..call.len()).any(|at| is_decimal_comma(call, at));
    match name {
        _ if given > term.arity() && has_decimal_comma => error.help(DECIMAL_COMMA_HELP),
        "vec" if given == 4 => error.help("a colour with an alpha is `rgba(r, g, b, a)`"),
        _ => error.help(format_args!("write `{name}({usage})`")),
    }
}

fn is_decimal_comma(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().split_at(at), ([.., b'0'..=b'9'], [b',', b'0'..=b'9', ..]))
}

/// `found` stands in `text` in the place of what is `wanted`.
pub(super) fn unexpected(text: &str, found: Token<'_>, wanted: &str) -> Error {
    let error = match found.class {
        Class::End => Error::new(Code::SYNTAX, format_args!("the expression ends where {wanted} is wanted")),
        Class::Unclosed => Error::new(Code::SYNTAX, "nothing closes this quote"),
        _ => Error::new(Code::SYNTAX, format_args!("{} stands where {wanted} is wanted", Quoted(found.text))),
    };
    let follows_value = matches!(wanted, "an operator" | "`)`" | "`:`");
    let help = match (found.text, found.class) {
        (",", _) if is_decimal_comma(text, found.start) => "write a decimal point: `1.5`",
        ("," | "[", _) => "a vector is `vec(x, y, z)`, and a range is `rand(a, b)`",
        ("=", _) => "compare with `==`, `<=` or `>=`",
        ("and" | "&", _) => "write `&&`",
        ("or" | "|", _) => "write `||`",
        ("**", _) => "a power is `a ^ b`",
        ("if" | "then" | "else", _) => "a choice is `condition ? a : b`",
        ("degrees" | "degs" | "º", _) => "write `deg`",
        ("rad" | "radians" | "s" | "m" | "f", _) if follows_value => "a number has no unit, but for `deg`",
        (_, Class::Label) => "only the name of a draw goes in quotes; any other odd name goes in backticks",
        (_, Class::End) if wanted == "`:`" => "a choice is `condition ? a : b`",
        (_, Class::End) if wanted == "`)`" => "close each bracket",
        ("(", _) | (_, Class::Word | Class::Name | Class::Number) if follows_value => "a product is `a * b`",
        _ => return error,
    };
    error.help(help)
}
