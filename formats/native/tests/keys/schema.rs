//! The JSON Schema accepts what the reader does, and refuses unknown keys.

use std::{fs, path::Path, sync::LazyLock};

use emberlane::Effect;
use emberlane_common::{Diagnostics, Limits};
use emberlane_native::{keys, parse, write};
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| keys::json_schema().parse().unwrap());

/// Validates by the few keywords that the schema has. A whole validator would bring dozens of crates.
fn fits(value: &Value, schema: &Value) -> bool {
    let Value::Object(keywords) = schema else { return *schema == true };
    let each = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let (items, entries) = (value.as_array(), value.as_object());
    let length = items.map(Vec::len).or(entries.map(|entries| entries.len())).map(|length| length as u64);
    keywords.iter().all(|(keyword, rule)| match keyword.as_str() {
        "$ref" => fits(value, SCHEMA.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
        "anyOf" => rule.as_array().unwrap().iter().any(|one| fits(value, one)),
        "allOf" => rule.as_array().unwrap().iter().all(|one| fits(value, one)),
        "const" | "enum" => {
            each(rule).iter().any(|one| one == value || one.as_f64().is_some_and(|it| *value == it))
        }
        "type" => each(rule).iter().any(|name| match value {
            Value::Number(number) => {
                name == "number" || (name == "integer" && number.as_f64().unwrap().fract() == 0.0)
            }
            Value::Bool(_) => name == "boolean",
            Value::String(_) => name == "string",
            Value::Array(_) => name == "array",
            _ => name == "object",
        }),
        "items" => items
            .into_iter()
            .flatten()
            .enumerate()
            .all(|(index, item)| fits(item, rule.get(index).unwrap_or(rule))),
        "properties" => entries
            .into_iter()
            .flatten()
            .all(|(key, item)| fits(item, rule.get(key).unwrap_or(&schema["additionalProperties"]))),
        "required" => each(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "minItems" | "minProperties" => length >= rule.as_u64(),
        "maxItems" | "maxProperties" => length <= rule.as_u64(),
        "$schema"
        | "title"
        | "description"
        | "default"
        | "examples"
        | "definitions"
        | "additionalProperties" => true,
        _ => panic!("the keyword {keyword} is new"),
    })
}

fn read(text: &str) -> Option<Effect> {
    let limits = Limits::default();
    parse(Path::new("a.ember"), text.as_bytes(), &limits, &mut Diagnostics::new(&limits))
}

fn is_accepted(text: &str) -> bool {
    fn to_json(value: &DeValue<'_>) -> Value {
        match value {
            DeValue::Boolean(flag) => json!(flag),
            DeValue::Integer(number) => json!(i64::from_str_radix(number.as_str(), number.radix()).unwrap()),
            DeValue::Float(number) => json!(number.as_str().parse::<f64>().unwrap()),
            DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
            DeValue::Table(table) => {
                table.iter().map(|(key, item)| (key.to_string(), to_json(item.get_ref()))).collect()
            }
            _ => json!(value.as_str()),
        }
    }
    fits(&to_json(&DeValue::Table(DeTable::parse(text).unwrap().into_inner())), &SCHEMA)
}

#[test]
fn every_example_and_every_effect_of_the_gallery_is_accepted() {
    keys::all().iter().for_each(|key| assert!(is_accepted(&key.sample), "{}", key.sample));
    let gallery = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../effects/native")).unwrap();
    for file in
        gallery.map(|entry| entry.unwrap().path()).filter(|file| file.extension() == Some("ember".as_ref()))
    {
        let text = fs::read_to_string(&file).unwrap();
        assert!(is_accepted(&text), "{file:?}");
    }
}

#[test]
fn the_sample_and_what_is_written_are_accepted() {
    assert!(is_accepted(include_str!("../samples/v2-expressions.ember")));
    assert!(is_accepted(&write(&read(include_str!("../samples/v1.ember")).unwrap())));
}

#[test]
fn the_schema_and_the_reader_agree_on_short_forms_and_mistakes() {
    let good = [
        "axes = 'z_up'",
        "looping = 0",
        "seed = '18446744073709551615'",
        "parameters = ['a', { name = 'b', initial = [1, 1, 1, 1] }]",
        "curves.a = { keys = [[0, 1, 'hold'], { time = 1, value = 0, segment.cubic = [0, 1] }], repeat = 'loop' }",
        "emitters = [{ direction = [0, 1, 0], shape.sphere.radius = 'pi', velocity = [[0, 1], 2, 'time'] }]",
        "emitters = [{ direction = 'outward', shape.point = {}, velocity = [[0, 0, 0], [1, 1, 1]] }]",
        "emitters = [{ direction = 'up', shape.arc.angle = { min = 0, max = '90 deg' } }]",
        "pools = [{ life = false, capacity = 1e3, wrap = 'vec(1, 2, 3)', look.size = [1, 2] }]",
        "pools = [{ birth = { a = true, b = [1, 1, 1, 1] }, step.a = 'age > 1', look.alpha.keys = [[0, 1]] }]",
        "pools = [{ birth = [{ name = 'a', value = 1 }], step.attributes = [{ name = 'a', value = 2 }] }]",
    ];
    let bad = [
        "colour_space = 'srgb'",
        "axes = 'x_up'",
        "emitters = [{ life = 1 }]",
        "emitters = [{ shape = 'ball' }]",
        "emitters = [{ shape = 'mesh' }]",
        "emitters = [{ shape = { sphere = {}, box = {} } }]",
        "emitters = [{ shape.sphere.radios = 1 }]",
        "pools = [{ look.color = [1, 1, 1, 1] }]",
        "pools = [{ drag = [1, 2, 3] }]",
        "pools = [{ sink = {} }]",
        "pools = [{ capacity = 1.5 }]",
    ];
    for (line, is_good) in good.map(|line| (line, true)).into_iter().chain(bad.map(|line| (line, false))) {
        let text = format!("version = 2\n{line}");
        assert_eq!((is_accepted(&text), read(&text).is_some()), (is_good, is_good), "{line}");
    }
}

#[test]
fn a_key_has_its_meaning_and_default() {
    let life = &SCHEMA["properties"]["pools"]["items"]["properties"]["life"];
    assert!(life["description"].as_str().unwrap().starts_with("Seconds from birth to death"));
    assert_eq!(life["default"], 1);
}
