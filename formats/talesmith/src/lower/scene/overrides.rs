//! Setting values in a component by their paths.

use emberlane_common::{
    Code, Field, Quoted, Report, Span,
    json::{FromJson, Json, Member, ToJson, Value},
};

use crate::document::{Component, ComponentData, Override};

/// The type of the component that `change` is about. `None` comes with a warning.
pub(super) fn target<'c>(change: &'c Override, report: &mut Report<'_>) -> Option<Field<&'c str>> {
    let kind = change.component.as_deref().filter(|_| change.path.is_some());
    if kind.is_none() {
        let message = "an override needs a `component` and a `path`; skipping this one";
        report.warn(Code::REPAIRED, change.component.span, message);
    }
    kind.map(|kind| change.component.with(kind))
}

/// `component` as JSON. Absent settings are spelt out if one of `changes` is within them.
pub(super) fn written<'c>(component: &Component, mut changes: impl Iterator<Item = &'c Override>) -> Json {
    let is_within =
        |change: &Override| change.path.as_ref().is_some_and(|path| path.starts_with("settings."));
    let mut component = component.clone();
    if let ComponentData::ParticleEmitter(emitter) = &mut component.data.value
        && changes.any(is_within)
    {
        emitter.settings.value.get_or_insert_default();
    }
    component.to_json()
}

/// Reads a written `component` again after `changes`, whose paths have at most `deepest` keys. All its
/// spans then point into their file: at a value, or else at the first path. `None` comes with an error.
pub(super) fn overridden<'c>(
    mut component: Json,
    changes: impl Iterator<Item = &'c Override>,
    deepest: usize,
    report: &mut Report<'_>,
) -> Option<Component> {
    let mut changes = changes.peekable();
    respan(&mut component, changes.peek()?.path.span);
    for Override { path, value, .. } in changes {
        let text = path.as_deref().unwrap_or_default();
        let mut keys = ["data"].into_iter().chain(text.split('.'));
        let place =
            keys.by_ref().take(deepest).try_fold(&mut component, |json, key| enter(json, key, path.span));
        match place.filter(|_| keys.next().is_none()) {
            Some(place) => place.clone_from(value),
            None => {
                let message =
                    format_args!("this override has no effect: the component has no {}", Quoted(text));
                let help = "join keys and indices with dots, as in `settings.emission.bursts.0.count`";
                report.warn(Code::NO_EFFECT, path.span, message).help(help);
            }
        }
    }
    Component::from_json(component, "overrides", report).filter(|_| !report.has_error())
}

/// The value under `key`. An object gains a key that it lacks, which reading then warns of if it is unknown.
fn enter<'j>(json: &'j mut Json, key: &str, span: Span) -> Option<&'j mut Json> {
    /// Settings have far fewer keys in an object, and a search through more would be slow.
    const MOST_KEYS: usize = 256;
    match &mut json.value {
        Value::Object(members) => {
            let index = members.iter().take(MOST_KEYS).position(|member| member.key == key).or_else(|| {
                (members.len() < MOST_KEYS).then_some(())?;
                let value = Json { value: Value::Null, span };
                members.push(Member { key: key.to_owned(), key_span: span, value });
                Some(members.len() - 1)
            });
            Some(&mut members[index?].value)
        }
        Value::Array(items) => {
            let axis = ["x", "y"].iter().position(|axis| axis.eq_ignore_ascii_case(key));
            items.get_mut(axis.or(key.parse().ok())?)
        }
        _ => None,
    }
}

fn respan(json: &mut Json, span: Span) {
    json.span = span;
    match &mut json.value {
        Value::Array(items) => items.iter_mut().for_each(|item| respan(item, span)),
        Value::Object(members) => members.iter_mut().for_each(|member| {
            member.key_span = span;
            respan(&mut member.value, span);
        }),
        _ => {}
    }
}
