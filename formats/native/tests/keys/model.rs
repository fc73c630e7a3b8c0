//! Writes `src/keys/model.toml` from the kernel's types and their docs, which no program can ask for at run time.

use std::{fs, path::Path};

use heck::ToSnakeCase;
use serde_json::{Value, json};
use syn::{Attribute, Expr, Fields, GenericArgument, Item, Lit, Meta, PathArguments, Type};

const HEADER: &str = "\
# Generated from the types in `kernel/src/effect` by `tests/keys/model.rs`. Change those, and not this.
#
# Each field or kind has its type and its meaning, and `_` is the whole. A type with arguments is a list.
";

pub fn text() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../kernel/src/effect");
    let mut files = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    let mut text = HEADER.to_owned();
    for file in files.iter().filter(|file| file.is_file()) {
        for item in syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items {
            match item {
                Item::Struct(it) if is_stored(&it.attrs) => {
                    text += &table(&it.ident.to_string(), &it.attrs, &it.fields)
                }
                Item::Enum(it) if is_stored(&it.attrs) => text += &kinds(&it),
                _ => {}
            }
        }
    }
    text
}

fn table(name: &str, attributes: &[Attribute], fields: &Fields) -> String {
    let mut text = format!("\n[{name:?}]\n") + &line("_", json!("struct"), attributes);
    for field in fields {
        let renamed =
            settings(&field.attrs).split_once("rename=\"").map(|(_, rest)| rest.split('"').take(1).collect());
        let key = renamed.unwrap_or_else(|| field.ident.as_ref().unwrap().to_string());
        text += &line(&key, type_of(&field.ty), &field.attrs);
    }
    text
}

fn kinds(item: &syn::ItemEnum) -> String {
    let mut text = format!("\n[\"{}\"]\n", item.ident) + &line("_", json!("enum"), &item.attrs);
    let mut tables = String::new();
    for variant in &item.variants {
        let key = variant.ident.to_string().to_snake_case();
        let content = match &variant.fields {
            Fields::Named(_) => {
                let name = format!("{}.{key}", item.ident);
                tables += &table(&name, &[], &variant.fields);
                json!(name)
            }
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => type_of(&fields.unnamed[0].ty),
            fields => generic("Tuple", fields.iter().map(|field| &field.ty)),
        };
        text += &line(&key, content, &variant.attrs);
    }
    text + &tables
}

/// JSON's texts and lists are TOML's too.
fn line(key: &str, of_type: Value, attributes: &[Attribute]) -> String {
    format!("{key} = [{of_type}, {}]\n", json!(meaning(attributes)))
}

fn type_of(of_type: &Type) -> Value {
    match of_type {
        Type::Tuple(tuple) => generic("Tuple", &tuple.elems),
        Type::Array(array) => {
            let Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }) = &array.len else {
                panic!("a length is no number")
            };
            generic("Tuple", vec![&*array.elem; length.base10_parse().unwrap()])
        }
        Type::Path(path) => {
            let last = path.path.segments.last().unwrap();
            let PathArguments::AngleBracketed(list) = &last.arguments else {
                return json!(last.ident.to_string());
            };
            let types = list
                .args
                .iter()
                .filter_map(|it| if let GenericArgument::Type(it) = it { Some(it) } else { None });
            generic(&last.ident.to_string(), types)
        }
        _ => panic!("a field has a type that text cannot hold"),
    }
}

fn generic<'a>(name: &str, arguments: impl IntoIterator<Item = &'a Type>) -> Value {
    [json!(name)].into_iter().chain(arguments.into_iter().map(type_of)).collect()
}

/// What the attributes have in their brackets, without spaces.
fn settings(attributes: &[Attribute]) -> String {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.map(|list| list.tokens.to_string().replace(' ', "")).collect()
}

fn is_stored(attributes: &[Attribute]) -> bool {
    settings(attributes).contains("Deserialize")
}

/// A doc comment as Markdown for authors, with each paragraph on one line.
fn meaning(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(syn::MetaNameValue {
            value: Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }),
            ..
        }) => Some(line.value().trim().to_owned()),
        _ => None,
    });
    let text = without_links(&Vec::from_iter(lines).join("\n"));
    let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.starts_with("`T`"));
    let paragraphs = paragraphs.map(|it| if it.starts_with('|') { it.into() } else { it.replace('\n', " ") });
    // A text calls a row by name, and writes `false` for nothing.
    let words = [
        ("Index of the", "The"),
        ("Index of a", "A"),
        ("Indices of the", "The"),
        ("with this index", "that it names"),
        ("`None`", "`false`"),
    ];
    words.iter().fold(Vec::from_iter(paragraphs).join("\n\n"), |text, (rust, toml)| text.replace(rust, toml))
}

/// Leaves the words of each link. A type becomes a plain word, and a field or a variant its key.
fn without_links(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, link)) = rest.split_once('[') {
        let (words, after) = link.split_once(']').unwrap();
        rest = after.strip_prefix('(').map_or(after, |target| target.split_once(')').unwrap().1);
        text += before;
        text += &match words.trim_matches('`').rsplit_once("::") {
            Some((_, member)) => format!("`{}`", member.to_snake_case()),
            None if words.starts_with('`') && words.contains(char::is_uppercase) => {
                words.to_snake_case().replace('_', " ")
            }
            None => words.into(),
        };
    }
    text + rest
}
