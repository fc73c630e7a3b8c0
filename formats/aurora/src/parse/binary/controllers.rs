//! A node's controllers, whose times and values lie in one array of floats.

use emberlane_common::Code;

use super::{
    ids::{self, Numbering},
    reader::Reader,
    record::Record,
    tree::NodeHeader,
};
use crate::{
    document::{Controller, Field, Interpolation, Key, Owner, Tracks},
    parse::{
        checks::Parsed,
        rotation,
        track_set::{KeyList, Section, TrackSet},
    },
};

const CONTROLLER_SIZE: usize = 12;
const FLOAT_SIZE: usize = 4;

/// The tracks of a node whose ids are those of `owner`.
pub(super) fn read(
    header: &NodeHeader<'_>,
    owner: Owner,
    section: Section,
    tracks: &mut TrackSet,
    reader: &mut Reader<'_>,
) -> Parsed<Tracks> {
    let records = reader.array(header.record, 84, CONTROLLER_SIZE, "a node's controllers")?;
    let floats = reader.array(header.record, 96, FLOAT_SIZE, "a node's controller data")?;
    let records = records.items(CONTROLLER_SIZE);
    let numbering = Numbering::detect(records.clone().map(|record| (*record.i32(0), columns(record).0)));
    for record in records {
        let (id, span) = (*record.i32(0), record.span());
        let (width, interpolation) = columns(record);
        match ids::controller(id, owner, numbering) {
            None => {
                let message = format_args!("this kind of node has no controller {id}; ignoring it");
                reader.checks.report.warn(Code::UNKNOWN_KEY, span, message);
            }
            // What a compiler makes of an editor's bare `detonate`.
            Some(Controller::Detonate) if section == Section::Geometry => {}
            Some(controller) if controller != Controller::Detonate && width != controller.width() => {
                let (name, expected) = (controller.name(), controller.width());
                let message = format_args!("`{name}` has a width of {expected}, not {width}; ignoring it");
                reader.checks.report.warn(Code::WRONG_TYPE, span, message);
            }
            Some(controller) => {
                let keys = keys(record, controller, floats, reader)?;
                tracks.insert_keys(
                    KeyList { controller, interpolation, keys, span },
                    section,
                    &mut reader.checks,
                );
            }
        }
    }
    tracks.take(header.name.span, &mut reader.checks)
}

/// The numbers in one value, and whether handles follow it.
fn columns(record: Record<'_>) -> (usize, Interpolation) {
    const TIMES_ONLY: u8 = 0xff;
    const BEZIER: u8 = 0x10;
    match record.bytes[10] {
        TIMES_ONLY => (0, Interpolation::Linear),
        columns if columns & BEZIER != 0 => (usize::from(columns & !BEZIER), Interpolation::Bezier),
        columns => (usize::from(columns), Interpolation::Linear),
    }
}

fn keys(
    record: Record<'_>,
    controller: Controller,
    floats: Record<'_>,
    reader: &mut Reader<'_>,
) -> Parsed<Vec<Key>> {
    let rows = record.u16(4).map_value(u16::cast_signed);
    let Ok(row_count) = usize::try_from(*rows) else {
        let message = format_args!("`{}` has {} rows", controller.name(), *rows);
        return Err(reader.checks.fail(Code::SYNTAX, rows.span, message));
    };
    let width = controller.width();
    let parts_in_row = if columns(record).1 == Interpolation::Bezier { 3 } else { 1 };
    let times = run(floats, record.u16(6), row_count, reader)?;
    let values = run(floats, record.u16(8), row_count * parts_in_row * width, reader)?;
    reader.checks.reserve::<Key>(row_count, record.span())?;

    let mut values = values.items(FLOAT_SIZE);
    let key = |time| {
        let mut key = Key { time: *reader.float(time, 0), ..Key::default() };
        let parts = [&mut key.value, &mut key.in_handle, &mut key.out_handle];
        let numbers = parts.into_iter().take(parts_in_row).flat_map(|part| &mut part[..width]);
        for (number, record) in numbers.zip(&mut values) {
            *number = *reader.float(record, 0);
        }
        if controller == Controller::Orientation {
            key.value = rotation::normalized(key.value);
        }
        key
    };
    Ok(times.items(FLOAT_SIZE).map(key).collect())
}

/// `count` of the node's floats, from index `first` on.
fn run<'a>(
    floats: Record<'a>,
    first: Field<u16>,
    count: usize,
    reader: &mut Reader<'_>,
) -> Parsed<Record<'a>> {
    // The index of an empty run may be garbage.
    let start = if count == 0 { 0 } else { usize::from(*first) };
    let Some(run) = floats.try_part(start * FLOAT_SIZE, count * FLOAT_SIZE) else {
        let available = floats.bytes.len() / FLOAT_SIZE;
        let message = format_args!(
            "a controller would take {count} numbers from index {start}, but its node has {available}"
        );
        return Err(reader.checks.fail(Code::SYNTAX, first.span, message));
    };
    reader.count_reads(run.bytes.len(), first.span)?;
    Ok(run)
}
