//! A whole file around each key, from which the reader also tells the key's stage.

use std::path::Path;

use emberlane::effect::{Site, Term};
use emberlane_common::{Diagnostics, Limits};

use super::{Form, Key, example};

/// The name of the first row of each table, which examples can name.
const ROWS: [(&str, &str); 8] = [
    ("pools", "sparks"),
    ("emitters", "splash"),
    ("nodes", "target"),
    ("parameters", "intensity"),
    ("clips", "ignite"),
    ("textures", "glow.png"),
    ("meshes", "rock"),
    ("signals", "bang"),
];

/// Puts a value where it belongs in a whole file.
type Wrap<'a> = &'a dyn Fn(&str) -> String;

pub(super) fn row_name(table: &str) -> &'static str {
    ROWS.into_iter().find(|row| row.0 == table).map_or("", |row| row.1)
}

pub(super) fn add_to(file: &mut Form) {
    let Form::Table(table) = file else { return };
    for key in &mut table.keys {
        let name = key.name;
        of_key(key, &|value| document(name, value));
    }
}

/// A file with `value` under one of the effect's own keys.
fn document(key: &str, value: &str) -> String {
    let mut text = if key == "version" { String::new() } else { format!("version = {}\n", crate::VERSION) };
    for (table, name) in ROWS {
        let row = if table == "signals" { format!("{name:?}") } else { format!("{{ name = {name:?} }}") };
        let more =
            value.strip_prefix('[').filter(|_| table == key).map_or("]".into(), |rest| format!(", {rest}"));
        text += &format!("{table} = [{row}{more}\n");
    }
    if row_name(key).is_empty() { format!("{text}{key} = {value}\n") } else { text }
}

fn of_key(key: &mut Key, wrap: Wrap<'_>) {
    key.sample = wrap(&key.example);
    if let Some(site) = key.form.takes_expression().then(|| site(wrap)).flatten() {
        (key.stage, key.field) = (Some(site.stage), site.field);
    }
    within(&mut key.form, wrap);
}

fn within(form: &mut Form, wrap: Wrap<'_>) {
    match form {
        Form::Optional(form) => within(form, wrap),
        Form::List(form) => within(form, &|value| wrap(&format!("[{value}]"))),
        Form::Either(forms) => forms.iter_mut().for_each(|form| within(form, wrap)),
        Form::Tuple(forms) => {
            let values = Vec::from_iter(forms.iter().map(|form| example::derived(form, None, None)));
            for (index, form) in forms.iter_mut().enumerate() {
                let (before, after) = (&values[..index], &values[index + 1..]);
                within(form, &|value| {
                    wrap(&format!("[{}]", [before, &[value.into()], after].concat().join(", ")))
                });
            }
        }
        Form::Table(table) | Form::Kinds(table) => {
            for index in 0..table.keys.len() {
                let name = table.keys[index].name;
                let mut others = example::required(&table.keys, name);
                // A step can set only an attribute that has been declared.
                others.extend((name == "step").then(|| "birth.NAME = 0".into()));
                let others = String::from_iter(others.iter().map(|pair| format!("{pair}, ")));
                of_key(&mut table.keys[index], &|value| wrap(&format!("{{ {others}{name} = {value} }}")));
            }
        }
        _ => {}
    }
}

/// Where the reader puts an expression that nothing else in the file has.
fn site(wrap: Wrap<'_>) -> Option<Site> {
    const MARK: f32 = 12345.0;
    let (text, limits) = (wrap(&format!("\"{MARK}\"")), Limits::default());
    let mut effect = crate::parse(Path::new(""), text.as_bytes(), &limits, &mut Diagnostics::new(&limits))?;
    let mut found = None;
    effect.visit_formulas(|site, formula| {
        found = found.or((formula.0 == [Term::Number(MARK)]).then_some(site))
    });
    found
}
