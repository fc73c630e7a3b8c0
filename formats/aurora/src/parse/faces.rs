//! Keeping a mesh's indices in range.

use emberlane_common::{Code, Report, Span};

use crate::document::Mesh;

/// Drops the faces that name a missing vertex, and points missing texture coordinates at the first.
pub(super) fn repair(mesh: &mut Mesh, span: Span, report: &mut Report<'_>) {
    let (vertex_count, uv_count, face_count) = (mesh.positions.len(), mesh.uvs.len(), mesh.faces.len());
    mesh.faces.retain(|face| face.vertices.iter().all(|&index| (index as usize) < vertex_count));
    let dropped = face_count - mesh.faces.len();
    if dropped > 0 {
        let message = format_args!(
            "dropping faces that name a vertex outside the mesh's {vertex_count}: {dropped} in all"
        );
        report.warn(Code::REPAIRED, span, message);
    }

    let mut replaced = 0;
    for index in mesh.faces.iter_mut().flat_map(|face| &mut face.uvs) {
        if *index as usize >= uv_count {
            *index = 0;
            replaced += 1;
        }
    }
    // Exporters fill in the indices even for a mesh without texture coordinates.
    if replaced > 0 && uv_count > 0 {
        let message = format_args!(
            "using the first texture vertex for corners that name one outside the mesh's {uv_count}: \
             {replaced} in all"
        );
        report.warn(Code::REPAIRED, span, message);
    }
}
