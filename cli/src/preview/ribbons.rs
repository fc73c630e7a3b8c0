//! The triangles of ribbons, as the kernel's [`Writer`] makes them for any renderer.

use emberlane::draw::{
    Buffers, Camera, Counts, DrawPass, Item, Primitive, Vertex, VertexShading, View, Writer,
};
use glam::Vec4;

use super::pass::is_written;

/// The most memory that the ribbons of one pool may take, in bytes.
pub const MOST_RIBBON_BYTES: usize = 1 << 29;

/// One pass's triangles, in the order of drawing.
#[derive(Default)]
pub struct Ribbons {
    pub vertices: Vec<Vertex>,
    /// One for each vertex if the pass is shaded, and otherwise none.
    pub shading: Vec<VertexShading>,
    pub triangles: Vec<[u32; 3]>,
}

impl Ribbons {
    /// There are no triangles if they [would not fit](Self::all_fit).
    pub fn new(item: &Item<'_>, pass: &DrawPass, camera: &Camera) -> Self {
        Self::write(item, pass, camera, Counts::of_pass(item, pass))
    }

    /// Like [`Self::new`], without the shading, which is most of the work.
    pub fn unshaded(item: &Item<'_>, pass: &DrawPass, camera: &Camera) -> Self {
        let mut count = Counts::of_pass(item, pass);
        count.shading = 0;
        Self::write(item, pass, camera, count)
    }

    fn write(item: &Item<'_>, pass: &DrawPass, camera: &Camera, count: Counts) -> Self {
        if !fits(count) {
            return Self::default();
        }
        let mut vertices = vec![Vertex::default(); count.vertices];
        let mut shading = vec![VertexShading::default(); count.shading];
        let mut triangles = vec![[0; 3]; count.indices / 3];
        let indices = triangles.as_flattened_mut();
        let buffers =
            Buffers { vertices: &mut vertices, indices, shading: &mut shading, ..Default::default() };
        Writer::new().write_pass(item, pass, camera, 0, buffers);
        Self { vertices, shading, triangles }
    }

    /// The vertices of an item's ribbons, without writing them. It is 0 for any other geometry.
    pub fn vertex_count(item: &Item<'_>) -> usize {
        let ribbons = item.passes().iter().filter(|pass| pass.primitive == Primitive::Ribbons);
        ribbons.map(|pass| Counts::of_pass(item, pass).vertices).sum()
    }

    /// Whether each pool's ribbons are within [`MOST_RIBBON_BYTES`].
    pub fn all_fit(view: View<'_>) -> bool {
        view.items().all(|item| {
            item.passes().iter().all(|pass| !is_written(pass) || fits(Counts::of_pass(&item, pass)))
        })
    }

    /// A vertex's colour, with straight alpha.
    pub fn color(vertex: &Vertex) -> Vec4 {
        vertex.color.map(|bits| half::f16::from_bits(bits).to_f32()).into()
    }
}

fn fits(count: Counts) -> bool {
    let sizes = [
        (count.vertices, size_of::<Vertex>()),
        (count.shading, size_of::<VertexShading>()),
        (count.indices, 4),
    ];
    sizes.iter().map(|&(count, size)| count as u128 * size as u128).sum::<u128>() <= MOST_RIBBON_BYTES as u128
}
