//! What follows a node's header, for each kind of node.

use emberlane_common::Code;

use super::{reader::Reader, record::Record, tree::NodeHeader};
use crate::{
    document::{Emitter, Face, Field, Mesh, MeshKind, Mode, NodeKind, Owner, PointToPoint, Reference, Spawn},
    parse::{checks::Parsed, faces},
};

const KIND_OFFSET: usize = 108;
const NODE: u32 = 0x1;
const LIGHT: u32 = 0x2;
const EMITTER: u32 = 0x4;
const REFERENCE: u32 = 0x10;
const MESH: u32 = 0x20;
const MESH_KINDS: [(u32, MeshKind); 4] =
    [(0x40, MeshKind::Skin), (0x80, MeshKind::Animated), (0x100, MeshKind::Dangly), (0x200, MeshKind::Walk)];

const EMITTER_SIZE: usize = 328;
const REFERENCE_SIZE: usize = 180;
const MESH_SIZE: usize = 624;
const FACE_SIZE: usize = 32;

/// Whose controllers the node says that it has.
pub(super) fn owner(header: &NodeHeader<'_>) -> Owner {
    match *header.record.u32(KIND_OFFSET) {
        bits if bits & EMITTER != 0 => Owner::Emitter,
        bits if bits & MESH != 0 => Owner::Mesh,
        bits if bits & LIGHT != 0 => Owner::Light,
        _ => Owner::Any,
    }
}

pub(super) fn read(header: &NodeHeader<'_>, reader: &mut Reader<'_>) -> Parsed<NodeKind> {
    let bits = header.record.u32(KIND_OFFSET);
    Ok(match owner(header) {
        Owner::Emitter => NodeKind::Emitter(Box::new(emitter(header, reader)?)),
        Owner::Mesh => NodeKind::Mesh(Box::new(mesh(header, *bits, reader)?)),
        Owner::Light => NodeKind::Light,
        Owner::Any if *bits & REFERENCE != 0 => {
            let record = reader.record(header.pointer, REFERENCE_SIZE, "a reference node")?;
            let (model, reattachable) = (record.optional_name(112, 64), *record.u32(176) != 0);
            NodeKind::Reference(Reference { model, reattachable })
        }
        Owner::Any if *bits & !NODE == 0 => NodeKind::Dummy,
        Owner::Any => {
            let name = format!("{:#x}", *bits);
            let message = format_args!("there is no node kind {name}; treating it as a dummy");
            reader.checks.report.warn(Code::UNKNOWN_VALUE, bits.span, message);
            NodeKind::Other(name)
        }
    })
}

fn emitter(header: &NodeHeader<'_>, reader: &mut Reader<'_>) -> Parsed<Emitter> {
    let record = reader.record(header.pointer, EMITTER_SIZE, "an emitter node")?;
    reader.checks.reserve::<Emitter>(1, header.name.span)?;
    let flag = |bit: u32| record.u32(324).map_value(|flags| flags & bit != 0);
    let mut emitter = Emitter {
        dead_space: reader.float(record, 112),
        opacity: Field::bare(0.0, header.name.span),
        blast_radius: reader.float(record, 116),
        blast_length: reader.float(record, 120),
        x_grid: record.i32(124),
        y_grid: record.i32(128),
        spawn: record.i32(132).map_value(Spawn::of_type),
        update: mode("update", record, 136, reader),
        render: mode("render", record, 168, reader),
        blend: mode("blend", record, 200, reader),
        texture: record.optional_name(232, 64),
        chunk: record.optional_name(296, 16),
        two_sided: record.u32(312).map_value(|number| number != 0),
        looping: record.u32(316).map_value(|number| number != 0),
        render_order: record.u16(320).map_value(i32::from),
        p2p: flag(0x1),
        p2p_kind: flag(0x2)
            .map_value(|is_set| if is_set { PointToPoint::Bezier } else { PointToPoint::Gravity }),
        affected_by_wind: flag(0x4),
        tinted: flag(0x8),
        bounce: flag(0x10),
        random_frame: flag(0x20),
        inherit: flag(0x40),
        inherit_velocity: flag(0x80),
        inherit_local: flag(0x100),
        splat: flag(0x200),
        inherit_part: flag(0x400),
    };
    emitter.name_fields();
    Ok(emitter)
}

/// A compiler leaves the text empty if its source had no such field.
fn mode<T: Mode>(key: &str, record: Record<'_>, offset: usize, reader: &mut Reader<'_>) -> Field<T> {
    let word = record.text(offset, 32);
    if word.is_empty() { word.map_value(|_| T::default()) } else { reader.checks.mode(key, &word, word.span) }
}

fn mesh(header: &NodeHeader<'_>, bits: u32, reader: &mut Reader<'_>) -> Parsed<Mesh> {
    let span = header.name.span;
    let record = reader.record(header.pointer, MESH_SIZE, "a mesh node")?;
    let face_records = reader.array(record, 120, FACE_SIZE, "a mesh's faces")?.items(FACE_SIZE);
    reader.checks.reserve::<Mesh>(1, span)?;
    reader.checks.reserve::<Face>(face_records.len(), span)?;
    let face = |face: Record<'_>| {
        let vertices = [26, 28, 30].map(|offset| u32::from(*face.u16(offset)));
        Face { vertices, uvs: vertices, smoothing_groups: 0 }
    };
    let vertex_count = *record.u16(560);
    let mut mesh = Mesh {
        kind: MESH_KINDS.iter().find(|(bit, _)| bits & bit != 0).map_or(MeshKind::Rigid, |&(_, kind)| kind),
        positions: vectors(record.u32(556), vertex_count, "a mesh's positions", reader)?,
        uvs: vectors(record.u32(564), vertex_count, "a mesh's texture coordinates", reader)?,
        normals: vectors(record.u32(580), vertex_count, "a mesh's normals", reader)?,
        faces: face_records.map(face).collect(),
        bitmap: record.optional_name(232, 64),
        diffuse: reader.floats(record, 172),
        render: *record.u32(220) != 0,
    };
    if mesh.positions.is_empty() || mesh.normals.iter().all(|&normal| normal == [0.0; 3]) {
        mesh.normals = Vec::new();
    }
    faces::repair(&mut mesh, span, &mut reader.checks.report);
    Ok(mesh)
}

fn vectors<const N: usize>(
    pointer: Field<u32>,
    count: u16,
    what: &str,
    reader: &mut Reader<'_>,
) -> Parsed<Vec<[f32; N]>> {
    let size = size_of::<[f32; N]>();
    let records = reader.raw_array(pointer, count, size, what)?.items(size);
    reader.checks.reserve::<[f32; N]>(records.len(), pointer.span)?;
    Ok(records.map(|record| reader.floats(record, 0)).collect())
}
