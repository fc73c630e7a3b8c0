//! Where a scene's entities are.

use std::collections::HashMap;

use emberlane::glam::Vec2;
use emberlane_common::{
    Code, Quoted,
    json::{Json, Value},
};

use super::check::Check;
use crate::document::{ComponentData, Entity, Guid};

/// An entity is its own ancestor.
const PARENT_CYCLE: Code = Code::new("parent-cycle");

#[derive(Clone, Copy)]
enum Place {
    Unknown,
    /// It waits for its parent's, so meeting it again means a cycle.
    Pending,
    At(Vec2),
}

/// Sums positions up the parents, visiting each entity once.
pub(super) struct Hierarchy<'a> {
    entities: &'a [Entity],
    index_of_id: HashMap<String, usize>,
    places: Vec<Place>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(entities: &'a [Entity]) -> Self {
        let ids = entities.iter().enumerate().rev();
        let index_of_id =
            ids.filter_map(|(index, entity)| Some((spelling(entity.id.as_ref()?), index))).collect();
        Self { entities, index_of_id, places: vec![Place::Unknown; entities.len()] }
    }

    /// `None` comes with an error.
    pub fn position(&mut self, entity: usize, check: &mut Check<'_>) -> Option<Vec2> {
        let (mut chain, mut next, mut position) = (Vec::new(), Some(entity), Vec2::ZERO);
        while let Some(index) = next {
            match self.places[index] {
                Place::Unknown => {
                    self.places[index] = Place::Pending;
                    chain.push(index);
                    next = self.parent(index, check);
                }
                Place::Pending => {
                    let span = self.entities[index].parent.span;
                    check.report.error(PARENT_CYCLE, span, "this entity is its own ancestor");
                    return None;
                }
                Place::At(known) => (position, next) = (known, None),
            }
        }
        for index in chain.into_iter().rev() {
            position = moved(position, &self.entities[index], check);
            self.places[index] = Place::At(position);
        }
        Some(position)
    }

    fn parent(&self, index: usize, check: &mut Check<'_>) -> Option<usize> {
        let field = &self.entities[index].parent;
        let id = field.as_deref().filter(|id| !id.is_empty() && Guid::parse(id) != Some(Guid(0)))?;
        let parent = self.index_of_id.get(&spelling(id)).copied();
        if parent.is_none() {
            check.report.repaired(
                field,
                format_args!("is {}, which no entity has as its `id`; using none", Quoted(id)),
            );
        }
        parent
    }
}

/// One spelling for all the forms of a GUID.
fn spelling(id: &str) -> String {
    Guid::parse(id).map_or_else(|| id.to_owned(), |guid| guid.to_string())
}

/// An entity's position, given its parent's.
fn moved(parent: Vec2, entity: &Entity, check: &mut Check<'_>) -> Vec2 {
    let transform = entity.components.iter().find_map(|component| match &*component.data {
        ComponentData::Transform(transform) => Some(transform),
        _ => None,
    });
    let Some(transform) = transform else { return parent };
    for (field, neutral) in [(&transform.rotation, 0.0), (&transform.scale, 1.0)] {
        if field.as_ref().is_some_and(|json| !is_all(json, neutral)) {
            let message = format_args!("`{}` has no effect: an emitter takes only its position", field.key);
            check.report.warn(Code::NO_EFFECT, field.span, message);
        }
    }
    let own = &transform.position;
    Vec2::from([parent.x + own.x, parent.y + own.y].map(|sum| check.number(&own.with(sum))))
}

fn is_all(json: &Json, number: f64) -> bool {
    match &json.value {
        Value::Array(items) => items.iter().all(|item| is_all(item, number)),
        Value::Object(members) => members.iter().all(|member| is_all(&member.value, number)),
        _ => json.as_f64() == Some(number),
    }
}
