//! A mesh's fields.

use super::values::Reader;
use crate::{
    document::{Face, Mesh},
    parse::checks::Parsed,
};

/// Reads a field of a mesh, if `keyword` names one.
pub(super) fn read_field(keyword: &str, mesh: &mut Mesh, reader: &mut Reader<'_>) -> Parsed<bool> {
    match keyword {
        "verts" => mesh.positions = reader.list(Reader::floats)?,
        "tverts" => mesh.uvs = reader.list(uv)?,
        "faces" => mesh.faces = reader.list(face)?,
        "bitmap" | "texture0" => mesh.bitmap = reader.file_name(),
        "diffuse" => mesh.diffuse = reader.floats(),
        "render" => mesh.render = *reader.flag(),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Whether `keyword` starts a list with a row for each vertex or face. Those that we have no use for
/// are too large to keep as text.
pub(super) fn is_bulk_list(keyword: &str) -> bool {
    matches!(
        keyword,
        "verts" | "tverts" | "faces" | "normals" | "tangents" | "colors" | "weights" | "constraints" | "aabb"
    ) || matches!(keyword, "animverts" | "animtverts" | "tverts1" | "tverts2" | "tverts3")
}

/// The third column is always 0.
fn uv(reader: &mut Reader<'_>) -> [f32; 2] {
    let uv = reader.floats();
    reader.skip_words(1);
    uv
}

/// The last column, a material, only matters to walk meshes.
fn face(reader: &mut Reader<'_>) -> Face {
    let mut columns = [0; 7];
    for column in &mut columns {
        let Some(word) = reader.required_word("a number") else { break };
        *column = reader.parse_integer(word);
    }
    reader.skip_words(1);
    let [a, b, c, smoothing_groups, uv_a, uv_b, uv_c] = columns;
    let index = |number| u32::try_from(number).unwrap_or(u32::MAX);
    Face {
        vertices: [a, b, c].map(index),
        uvs: [uv_a, uv_b, uv_c].map(index),
        // A mask with its top bit set may be written as a negative number.
        smoothing_groups: smoothing_groups as u32,
    }
}
