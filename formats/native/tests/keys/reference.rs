//! Writes the authors' reference page from the description of the keys, into the frame of `reference.md`.

use std::collections::HashMap;

use emberlane::effect::{Function, Stage, Type, Variable};
use emberlane_native::keys::{self, Form, Key, Table};

/// Each stage, with the page's word for it.
const STAGES: [(Stage, &str); 11] = [
    (Stage::Instance, "instance"),
    (Stage::Shape, "shape"),
    (Stage::Launch, "launch"),
    (Stage::Life, "life"),
    (Stage::Birth, "birth"),
    (Stage::Move, "move"),
    (Stage::Moved, "moved"),
    (Stage::Offset, "offset"),
    (Stage::Look, "look"),
    (Stage::Link, "link"),
    (Stage::Ribbon, "ribbon"),
];

/// The tables that an author meets first. The others follow in the order of their keys.
const FIRST: [&str; 5] = ["emitters", "pools", "links", "parameters", "curves"];

pub fn text() -> String {
    let mut page = Page::default();
    page.section("", keys::file(), "");
    let stages = STAGES.map(|(stage, word)| format!("| {word} | {} |\n", stage_meaning(stage))).concat();
    let parts = [
        ("KEYS\n", page.text),
        ("STAGES\n", stages),
        ("VARIABLES\n", Variable::ALL.iter().map(|&it| variable(it)).collect()),
        (
            "OPERATORS\n",
            Function::ALL.iter().filter(|&it| !is_named(it) || *it == Function::Pow).map(function).collect(),
        ),
        ("FUNCTIONS\n", Function::ALL.iter().filter(|it| is_named(it)).map(function).collect()),
    ];
    parts
        .iter()
        .fold(include_str!("reference.md").into(), |text: String, (mark, part)| text.replace(mark, part))
}

#[derive(Default)]
struct Page {
    text: String,
    /// The path at which each table has its section.
    homes: HashMap<&'static str, &'static str>,
}

impl Page {
    /// A section for the table of `form`, and then one for each table within it that has none yet.
    /// Its keys are written without `row`.
    fn section(&mut self, path: &str, form: &'static Form, row: &str) {
        let (table, mut inner) = (form.table().unwrap(), Vec::new());
        let rows = self.rows(form, row, &mut inner);
        let heading = match path {
            "" => "## The effect".into(),
            _ => format!("{} `{path}`", if path.contains('.') { "###" } else { "##" }),
        };
        // What follows a heading in a type's docs is detail.
        let (summary, detail) =
            table.meaning.split_at(table.meaning.find("\n\n#").unwrap_or(table.meaning.len()));
        self.text += &format!(
            "{heading}\n\n{summary}\n\n| Key | Value | Meaning | Default | Example |\n|---|---|---|---|---|\n{}",
            rows.trim_end()
        );
        self.text += &(detail.replace("\n# ", "\n#### ") + "\n\n");
        inner.sort_by_key(|key| FIRST.iter().position(|&first| first == key.path).unwrap_or(FIRST.len()));
        for key in inner {
            let is_list = matches!(key.form, Form::List(_) | Form::Tuple(_)) || key.path == "curves";
            let row = if is_list { format!("{}.", key.path) } else { row.into() };
            self.section(&key.path, &key.form, &row);
        }
    }

    /// A line for each key, and for each key of a kind. `inner` gets the keys whose tables need a section.
    fn rows(&mut self, form: &'static Form, row: &str, inner: &mut Vec<&'static Key>) -> String {
        let (mut text, is_kind) = (String::new(), has_kinds(form));
        for key in &form.table().unwrap().keys {
            let mut value = describe(&key.form);
            match key.form.table().filter(|table| !matches!(table.name, "Span" | "Assignment")) {
                Some(kinds) if is_words(kinds) => {
                    let words =
                        kinds.keys.iter().map(|kind| format!("<br>`\"{}\"`: {}", kind.name, kind.meaning));
                    let note =
                        Some(kinds.meaning).filter(|note| note.contains('`')).map(|note| format!(" {note}"));
                    text += &line(key, row, &value, &(note.unwrap_or_default() + &String::from_iter(words)));
                    continue;
                }
                Some(fields) if is_kind && matches!(key.form, Form::Table(_)) => {
                    text += &kind(key, fields, &key.path[row.len()..]);
                    text += &self.rows(&key.form, row, inner);
                    continue;
                }
                Some(table) => {
                    let home = *self.homes.entry(table.name).or_insert_with(|| {
                        inner.push(key);
                        &key.path
                    });
                    value = format!("[{value}](#{})", home.replace('.', "").to_lowercase());
                }
                None => {}
            }
            let line = line(key, row, &value, "");
            text +=
                &if is_kind { line.replacen("| `", "| **`", 1).replacen("` |", "`** |", 1) } else { line };
        }
        text
    }
}

fn has_kinds(form: &Form) -> bool {
    match form {
        Form::List(form) | Form::Optional(form) => has_kinds(form),
        Form::Either(forms) => has_kinds(&forms[0]),
        _ => matches!(form, Form::Kinds(_)),
    }
}

/// The line of a kind that has these `fields`, and is written as `path`.
fn kind(key: &Key, fields: &Table, path: &str) -> String {
    let (value, example) = match path.rsplit_once('.').filter(|_| key.form.can_be_left_out()) {
        Some((outer, word)) => {
            (if fields.keys.is_empty() { "word" } else { "word or table" }, format!("{outer} = {word:?}"))
        }
        None => ("table", key.example.clone()),
    };
    let note = Some(fields.meaning).filter(|&note| note != key.meaning).unwrap_or_default();
    cells([
        format!("**`{path}`**"),
        value.into(),
        format!("{} {note}", key.meaning),
        String::new(),
        code(Some(example)),
    ])
}

/// Whether these are kinds that hold nothing.
fn is_words(table: &Table) -> bool {
    !table.keys.is_empty()
        && table.keys.iter().all(|key| key.form.table().is_some_and(|it| it.keys.is_empty()))
}

fn line(key: &Key, row: &str, value: &str, more: &str) -> String {
    let stage = key.stage.map(|stage| format!(", ƒ&nbsp;{}", word(stage))).unwrap_or_default();
    let default = if key.is_required { "required".into() } else { code(key.default()) };
    let meaning = key.meaning.to_owned() + more;
    cells([
        format!("`{}`", &key.path[row.len()..]),
        format!("{value}{stage}"),
        meaning,
        default,
        code(Some(key.example.clone())),
    ])
}

fn cells<const N: usize>(cells: [String; N]) -> String {
    format!("| {} |\n", cells.map(|cell| cell.trim().replace('|', "\\|").replace("\n\n", " ")).join(" | "))
}

fn code(text: Option<String>) -> String {
    text.map(|text| format!("`{text}`")).unwrap_or_default()
}

fn describe(form: &Form) -> String {
    let each = |forms: &[Form], between| Vec::from_iter(forms.iter().map(describe)).join(between);
    match form {
        Form::Flag => "flag".into(),
        Form::Number => "number".into(),
        Form::Whole => "whole number".into(),
        Form::Vector(3) => "vector".into(),
        Form::Vector(length) => format!("{length} numbers"),
        Form::Text => "text".into(),
        Form::Word(word) => format!("`\"{word}\"`"),
        Form::Row(table) => format!("one of `{table}`"),
        Form::Expression(result) => result.map_or("any type".into(), type_name),
        Form::List(form) => format!("list ({})", describe(form)),
        Form::Tuple(forms) => format!("\\[{}\\]", each(forms, ", ")),
        Form::Optional(form) => format!("{} or `false`", describe(form)),
        Form::Either(forms) => match form.table().map(|table| table.name) {
            Some("Span") => "number or `[min, max]`".into(),
            Some("Key") => "point".into(),
            Some("Curve") => "curve".into(),
            Some("Birth") => "table".into(),
            _ if matches!(forms[1], Form::Dotted) => describe(&forms[0]),
            _ => each(forms, " or "),
        },
        Form::Kinds(kinds) => if is_words(kinds) { "word" } else { "kind" }.into(),
        _ => "table".into(),
    }
}

fn type_name(of_type: Type) -> String {
    of_type.to_string().replacen("a ", "", 1)
}

fn word(stage: Stage) -> &'static str {
    STAGES.iter().find(|known| known.0 == stage).expect("a new stage needs a word").1
}

/// The doc comment of a stage.
fn stage_meaning(stage: Stage) -> String {
    let lines =
        Vec::from_iter(include_str!("../../../../kernel/src/effect/expr/names.rs").lines().map(str::trim));
    let pair = lines.windows(2).find(|pair| pair[1] == format!("{stage:?},")).unwrap();
    pair[0].trim_start_matches("/// ").into()
}

fn variable(variable: Variable) -> String {
    let stages = |is_known| {
        Vec::from_iter(STAGES.iter().filter(|it| variable.is_known(it.0) == is_known).map(|it| it.1))
    };
    let known = match stages(false) {
        unknown if unknown.is_empty() => "all".into(),
        unknown if unknown.len() < 5 => format!("all but {}", unknown.join(", ")),
        _ => stages(true).join(", "),
    };
    cells([format!("`{}`", variable.name()), type_name(variable.result()), variable.meaning().into(), known])
}

fn is_named(function: &Function) -> bool {
    function.name().starts_with(char::is_alphabetic)
}

fn function(function: &Function) -> String {
    let name = function.name();
    let call = match function.arguments() {
        arguments if is_named(function) => format!("{name}({})", arguments.join(", ")),
        [only] if name.starts_with('.') => format!("{only}{name}"),
        [only] => format!("{name}{only}"),
        [condition, a, b] => format!("{condition} ? {a} : {b}"),
        arguments => arguments.join(&format!(" {name} ")),
    };
    cells([format!("`{call}`"), function.meaning().into()])
}
