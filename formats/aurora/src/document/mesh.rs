//! Triangle meshes.

use super::Field;

/// Triangles in their node's frame. Opacity is the node's [`Alpha`](super::Controller::Alpha).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// How the game deforms or uses the mesh. Only its rest shape is read.
    pub kind: MeshKind,
    /// Vertices, in metres.
    pub positions: Vec<[f32; 3]>,
    /// A normal for each position, or none. Only binary models have them, and single ones may be zero.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates, with V = 0 at the bottom of the picture. There may be none.
    pub uvs: Vec<[f32; 2]>,
    /// The triangles.
    pub faces: Vec<Face>,
    /// The texture's name, without an extension.
    pub bitmap: Option<Field<String>>,
    /// Red, green and blue that multiply the lighting. Default: white.
    pub diffuse: [f32; 3],
    /// Whether the mesh is drawn. Default: true.
    pub render: bool,
}

impl Mesh {
    pub(crate) fn new(kind: MeshKind) -> Self {
        Self {
            kind,
            positions: Vec::new(),
            normals: Vec::new(),
            uvs: Vec::new(),
            faces: Vec::new(),
            bitmap: None,
            diffuse: [1.0; 3],
            render: true,
        }
    }
}

/// A triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Face {
    /// Indices into [`Mesh::positions`], all in range.
    pub vertices: [u32; 3],
    /// Indices into [`Mesh::uvs`], all in range. They are 0 if the mesh has none.
    pub uvs: [u32; 3],
    /// A bit mask: neighbours that share a bit are shaded as one surface. It is 0 in a binary model.
    pub smoothing_groups: u32,
}

/// The node types that hold a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshKind {
    /// `trimesh`: rigid.
    Rigid,
    /// `danglymesh`: sways in the wind.
    Dangly,
    /// `skin`: follows bones.
    Skin,
    /// `animmesh`: has keyed vertices.
    Animated,
    /// `aabb`: the ground that creatures walk on.
    Walk,
}
