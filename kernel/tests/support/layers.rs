//! Checks that a crate's top-level modules are layers, of which none uses a later one.
//!
//! A file's module is taken from its place under `src`, so `#[path]` attributes are not followed.

use std::fs;
use std::path::{Path, PathBuf};

/// One message for each breach of `layers`, which are the top-level modules under `src`, lowest first.
///
/// A breach is a path to a later layer, a path to an item of the crate root (where a re-export would hide
/// the layer), a module that is not listed, or a listed one that does not exist.
pub fn violations(src: &Path, layers: &[&str]) -> Vec<String> {
    let files = rust_files(src);
    let files = Vec::from_iter(files.iter().map(|file| (file, module_path(file.strip_prefix(src).unwrap()))));
    let mut modules = Vec::from_iter(files.iter().filter_map(|(_, module)| module.first().copied()));
    modules.sort_unstable();
    modules.dedup();

    let unlisted = modules.iter().filter(|module| !layers.contains(module));
    let missing = layers.iter().filter(|layer| !modules.contains(layer));
    let mut found = Vec::from_iter(unlisted.map(|module| format!("`{module}` is not listed as a layer")));
    found.extend(missing.map(|layer| format!("the layer `{layer}` does not exist")));

    let rank = |name: &str| layers.iter().position(|&layer| layer == name);
    for (file, module) in &files {
        let Some(own) = module.first().and_then(|name| rank(name)) else { continue };
        let text = fs::read_to_string(file).unwrap();
        for name in root_names(&tokens(&text), module.len()) {
            let fault = match rank(name) {
                Some(used) if used > own => "is a later layer",
                None if !modules.contains(&name) => "goes through the crate root",
                _ => continue,
            };
            // Each token is a slice of `text`, so its address gives its line.
            let line = 1 + text[..name.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count();
            let file = file.strip_prefix(src).unwrap().to_string_lossy().replace('\\', "/");
            found.push(format!("{file}:{line}: `crate::{name}` {fault}"));
        }
    }
    found
}

/// The `.rs` files under `folder`, sorted.
pub fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The segments of the module in a file, given by its path from `src`. The crate root has none.
fn module_path(file: &Path) -> Vec<&str> {
    let mut segments = Vec::from_iter(file.iter().map(|part| part.to_str().unwrap().trim_end_matches(".rs")));
    if matches!(segments[..], [.., "mod"] | ["lib" | "main"]) {
        segments.pop();
    }
    segments
}

/// The first name below the crate root in each path that reaches it, from a module `depth` levels down.
fn root_names<'a>(tokens: &[&'a str], depth: usize) -> Vec<&'a str> {
    // For each open brace, whether it is that of an inline module.
    let mut braces = Vec::new();
    let (mut names, mut rest) = (Vec::new(), tokens);
    loop {
        match rest {
            [] => return names,
            ["crate" | "super", "::", ..] => {
                let inline = braces.iter().filter(|&&is_module| is_module).count();
                rest = follow_path(rest, depth + inline, &mut names);
                continue;
            }
            ["mod", _, "{", ..] => {
                braces.push(true);
                rest = &rest[2..];
            }
            ["{", ..] => braces.push(false),
            ["}", ..] => _ = braces.pop(),
            _ => {}
        }
        rest = &rest[1..];
    }
}

/// Follows one path or `use` tree from a module at `depth`, adds the root's `names` that it uses, and
/// returns the tokens after it.
fn follow_path<'a, 't>(tokens: &'t [&'a str], depth: usize, names: &mut Vec<&'a str>) -> &'t [&'a str] {
    match tokens {
        ["crate", "::", rest @ ..] => follow_path(rest, 0, names),
        ["super", "::", rest @ ..] => follow_path(rest, depth.saturating_sub(1), names),
        ["{", rest @ ..] => {
            let mut rest = rest;
            loop {
                rest = match rest {
                    [] => return rest,
                    ["}", after @ ..] => return after,
                    [",", after @ ..] | ["as", _, after @ ..] => after,
                    _ => follow_path(rest, depth, names),
                };
            }
        }
        [name, rest @ ..] => {
            names.extend((depth == 0).then_some(name));
            if let ["::", rest @ ..] = rest { follow_path(rest, depth + 1, names) } else { rest }
        }
        [] => tokens,
    }
}

/// The words, `::` and other single marks of Rust source, without its comments and literals.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some(rest) = after_comment(text).or_else(|| after_literal(text)) {
            text = rest;
            continue;
        }
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let (token, rest) =
            text.split_at(if text.starts_with("::") { 2 } else { word.max(first.len_utf8()) });
        tokens.extend((!first.is_whitespace()).then_some(token));
        text = rest;
    }
    tokens
}

/// What follows the comment that `text` starts with, if it starts with one.
fn after_comment(text: &str) -> Option<&str> {
    if text.starts_with("//") {
        return Some(text.split_once('\n').map_or("", |(_, rest)| rest));
    }
    let mut rest = text.strip_prefix("/*")?;
    while !rest.starts_with("*/") {
        let next = rest.chars().next()?.len_utf8();
        rest = if rest.starts_with("/*") { after_comment(rest)? } else { &rest[next..] };
    }
    Some(&rest[2..])
}

/// What follows the string or character literal that `text` starts with, if it starts with one.
fn after_literal(text: &str) -> Option<&str> {
    if let Some(raw) = ["r", "br", "cr"].iter().find_map(|prefix| text.strip_prefix(prefix)) {
        let (hashes, body) = raw.split_at(raw.find(|c| c != '#')?);
        return Some(body.strip_prefix('"')?.split_once(&format!("\"{hashes}"))?.1);
    }
    let mut rest = text.chars();
    let quote = rest.next().filter(|quote| matches!(quote, '"' | '\''))?;
    let is_lifetime = quote == '\'' && !text.starts_with("'\\") && text.chars().nth(2) != Some('\'');
    if is_lifetime {
        return None;
    }
    loop {
        match rest.next()? {
            '\\' => _ = rest.next(),
            next if next == quote => return Some(rest.as_str()),
            _ => {}
        }
    }
}
