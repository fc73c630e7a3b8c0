//! Binary models: a little-endian dump of the game's own structures, with offsets for pointers.
//!
//! A bare number that is passed to a [`Record`](record::Record) is a field's offset in its structure.

mod controllers;
mod ids;
mod kinds;
mod reader;
mod record;
mod tree;

use std::sync::Arc;

use emberlane_common::{SourceFile, Span};

use self::reader::Reader;
use super::{
    checks::{Checks, Parsed},
    track_set::{Section, TrackSet},
};
use crate::document::{AnimatedNode, Animation, Binder, Classification, Document, Event, Field, Node, Owner};

const MODEL_SIZE: usize = 232;
const ANIMATION_SIZE: usize = 196;
const EVENT_SIZE: usize = 36;

/// Whether the file starts with four zeros, or with as many as it has room for.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().take(4).all(|&byte| byte == 0)
}

pub(super) fn parse<'a>(bytes: &'a [u8], file: &Arc<SourceFile>, checks: Checks<'a>) -> Parsed<Document> {
    let reader = &mut Reader::new(bytes, checks)?;
    let tracks = &mut TrackSet::new();
    // No pointer leads to the model, so the size of the model data takes the blame if it does not fit.
    let model = reader.record(Field::bare(0, Span::new(4, 8)), MODEL_SIZE, "the model's header")?;
    let mut document = Document::new(model.name(8, 64), file);
    document.classification = classification(model.bytes[114]);
    document.animation_scale = reader.float(model, 164);
    document.supermodel = model.optional_name(168, 64);

    for header in tree::walk(model.u32(72), reader)? {
        let kind = kinds::read(&header, reader)?;
        let tracks = controllers::read(&header, kind.owner(), Section::Geometry, tracks, reader)?;
        document.nodes.push(Node {
            name: header.name,
            parent: header.parent,
            kind,
            tracks,
            properties: Vec::new(),
        });
    }

    let binder = Binder::new(&document.nodes);
    for pointer in reader.array(model, 120, 4, "the list of animations")?.items(4) {
        document.animations.push(animation(pointer.u32(0), &document.nodes, &binder, tracks, reader)?);
    }
    Ok(document)
}

fn animation(
    pointer: Field<u32>,
    geometry: &[Node],
    binder: &Binder<'_>,
    tracks: &mut TrackSet,
    reader: &mut Reader<'_>,
) -> Parsed<Animation> {
    let record = reader.record(pointer, ANIMATION_SIZE, "an animation")?;
    reader.checks.reserve::<Animation>(1, pointer.span)?;
    let mut animation = Animation::new(record.name(8, 64));
    animation.length = reader.float(record, 112).under("length");
    animation.transition_time = reader.float(record, 116).under("transtime");
    animation.root = record.optional_name(120, 64);

    let events = reader.array(record, 184, EVENT_SIZE, "an animation's events")?.items(EVENT_SIZE);
    reader.checks.reserve::<Event>(events.len(), pointer.span)?;
    animation.events =
        events.map(|event| Event { time: *reader.float(event, 0), name: event.name(4, 32) }).collect();
    animation.sort_events();

    let root = record.u32(72);
    let headers = if *root == 0 { Vec::new() } else { tree::walk(root, reader)? };
    let targets = binder.bind_names(headers.iter().map(|header| header.name.as_str()));
    for (header, target) in headers.into_iter().zip(targets) {
        // An id means what it does on the node that is driven. The animation's own word for the kind
        // is the last resort, for keys that are meant for the models that borrow them.
        let owner = target.map(|index| geometry[index].kind.owner()).filter(|&owner| owner != Owner::Any);
        let owner = owner.unwrap_or_else(|| kinds::owner(&header));
        let tracks = controllers::read(&header, owner, Section::Animation, tracks, reader)?;
        animation.nodes.push(AnimatedNode { name: header.name, tracks, properties: Vec::new() });
    }
    Ok(animation)
}

fn classification(code: u8) -> Classification {
    match code {
        1 => Classification::Effect,
        2 => Classification::Tile,
        4 => Classification::Character,
        8 => Classification::Door,
        _ => Classification::Other,
    }
}
