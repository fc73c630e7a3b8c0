//! The description as a JSON Schema.

use emberlane::effect::Type;
use serde_json::{Map, Value, json};

use super::{ANY_NAME, Form, Key, Table, all, file, parse};
use crate::text::{Item, Kind};

/// A JSON Schema, in draft-07, for an `.ember` file of this version.
///
/// It accepts every short form, and refuses unknown keys. It does not look into expressions or names.
pub fn json_schema() -> String {
    let curve = all().into_iter().find(|key| key.path == "curves.NAME").map(|key| of_form(&key.form));
    let [number, vector] = [Type::Number, Type::Vector].map(|result| expression(Some(result)));
    let scalar = of_form(&Form::Number);
    let mut schema = of_form(file());
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("An emberlane effect");
    schema["definitions"] = json!({
        "curve": curve,
        "number": { "anyOf": [scalar, list(&scalar, 2), defined("curve")] },
        "vector": { "anyOf": [number, list(&number, 3), list(&list(&number, 3), 2)] },
        "any": { "anyOf": [{ "type": "boolean" }, vector, list(&number, 4)] },
    });
    format!("{schema:#}")
}

fn of_form(form: &Form) -> Value {
    let text = json!({ "type": "string" });
    match form {
        Form::Flag => json!({ "anyOf": [{ "type": "boolean" }, { "enum": [0, 1] }] }),
        Form::Number => json!({ "type": ["number", "string"] }),
        Form::Whole | Form::Row(_) => json!({ "type": ["integer", "string"] }),
        Form::Vector(length) => json!({ "anyOf": [list(&of_form(&Form::Number), *length), text] }),
        Form::Text => text,
        Form::Dotted => json!({ "type": "object" }),
        Form::Word(word) => json!({ "const": word }),
        Form::Expression(result) => json!({ "allOf": [expression(*result)] }),
        Form::List(form) => json!({ "type": "array", "items": of_form(form) }),
        Form::Tuple(forms) => list(&forms.iter().map(of_form).collect(), forms.len()),
        Form::Optional(form) => json!({ "anyOf": [of_form(form), { "const": false }] }),
        Form::Either(forms) => json!({ "anyOf": Value::from_iter(forms.iter().map(of_form)) }),
        Form::Table(table) => of_table(table),
        Form::Kinds(kinds) => {
            let words = kinds.keys.iter().filter(|kind| kind.form.can_be_left_out());
            let words = words.map(|kind| json!({ "const": kind.name, "description": kind.meaning }));
            let mut table = of_table(kinds);
            (table["minProperties"], table["maxProperties"]) = (json!(1), json!(1));
            json!({ "anyOf": Value::from_iter(words.chain([table])) })
        }
    }
}

fn of_table(table: &Table) -> Value {
    let mut keys = Map::from_iter(table.keys.iter().map(|key| (key.name.into(), of_key(key))));
    let others = keys.remove(ANY_NAME).unwrap_or(json!(false));
    let mut schema = json!({ "type": "object", "properties": keys, "additionalProperties": others });
    if table.keys.iter().any(|key| key.is_required) {
        schema["required"] = table.keys.iter().filter(|key| key.is_required).map(|key| key.name).collect();
    }
    schema
}

fn of_key(key: &Key) -> Value {
    let mut schema = of_form(&key.form);
    let stage = key
        .stage
        .map(|stage| format!("\n\nIt can be an expression, which is worked out {}.", stage.describe()));
    schema["description"] = json!(key.meaning.to_owned() + &stage.unwrap_or_default());
    schema["examples"] = parse(&format!("example = {}", key.example)).children().map(value).collect();
    if let Some(default) = key.default {
        schema["default"] = value(default);
    }
    schema
}

fn expression(result: Option<Type>) -> Value {
    match result {
        Some(Type::Flag) => json!({ "type": ["boolean", "string"] }),
        Some(Type::Number) => defined("number"),
        Some(Type::Vector | Type::Color) => defined("vector"),
        None => defined("any"),
    }
}

/// Draft-07 ignores whatever stands beside this, such as a description.
fn defined(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn list(items: &Value, length: usize) -> Value {
    json!({ "type": "array", "items": items, "minItems": length, "maxItems": length })
}

fn value(item: &Item) -> Value {
    match &item.kind {
        Kind::Flag(flag) => json!(flag),
        Kind::Number(digits) => digits.parse().unwrap_or_default(),
        Kind::Text(text) => json!(text),
        Kind::List(items) => items.iter().map(value).collect(),
        Kind::Table(entries) => entries.iter().map(|entry| (&entry.key, value(&entry.item))).collect(),
    }
}
