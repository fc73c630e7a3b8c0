//! Listing a view, and writing it into plain vectors.

use emberlane::SimdLevel;
use emberlane::draw::{
    Buffers, Camera, DrawList, Item, ModelRecord, Particle, Sorter, SpriteRecord, Vertex, VertexShading,
    ViewOptions, Writer,
};
use emberlane::effect::ColorSpace;
use emberlane::glam::{Vec3, Vec4};

#[derive(Debug)]
pub struct Written {
    pub list: DrawList,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub sprites: Vec<SpriteRecord>,
    pub models: Vec<ModelRecord>,
    pub shading: Vec<VertexShading>,
}

/// Textures are told apart by their index.
pub fn listed(items: &[Item<'_>], options: &ViewOptions<'_>) -> DrawList {
    let mut list = DrawList::new();
    list.fill(items, options, |item, entry| {
        item.batch_key(&item.passes()[entry.pass], |texture| texture as u64)
    });
    list
}

impl Written {
    /// Runs so many `jobs`, last first, and checks that between them they write every index and all the shading.
    pub fn new(items: &[Item<'_>], options: &ViewOptions<'_>, level: SimdLevel, jobs: usize) -> Self {
        let (list, mut writer) = (listed(items, options), Writer::with_simd(level).unwrap());
        let total = list.total();
        let (mut vertices, mut indices) =
            (vec![Vertex::default(); total.vertices], vec![u32::MAX; total.indices]);
        let (mut sprites, mut models) =
            (vec![SpriteRecord::default(); total.sprites], vec![ModelRecord::default(); total.models]);
        let mut shading = vec![VertexShading { along: f32::NAN, ..VertexShading::default() }; total.shading];
        let mut rest = Buffers {
            shading: &mut shading,
            vertices: &mut vertices,
            indices: &mut indices,
            sprites: &mut sprites,
            models: &mut models,
        };
        let left = |it: &Buffers<'_>| {
            [it.vertices.len(), it.indices.len(), it.sprites.len(), it.models.len(), it.shading.len()]
        };
        let shares = (0..jobs).map(|index| list.job(items, index, jobs)).map(|job| {
            assert_eq!(job.first.indices, total.indices - rest.indices.len());
            (rest.split_off(job.count), job)
        });
        for (part, job) in Vec::from_iter(shares).into_iter().rev() {
            writer.write(&list, items, &job, part);
        }
        assert_eq!(left(&rest), [0; 5]);
        assert!(shading.iter().all(|record| !record.along.is_nan()));
        assert!(indices.iter().all(|&index| (index as usize) < vertices.len()));
        Self { list, vertices, indices, sprites, models, shading }
    }

    pub fn bytes(&self) -> [&[u8]; 5] {
        let Self { vertices, indices, sprites, models, shading, .. } = self;
        [
            bytemuck::cast_slice(vertices),
            bytemuck::cast_slice(indices),
            bytemuck::cast_slice(sprites),
            bytemuck::cast_slice(models),
            bytemuck::cast_slice(shading),
        ]
    }
}

/// The colour of a vertex or a sprite record.
pub fn from_halves(color: [u16; 4]) -> Vec4 {
    color
        .map(|bits| if bits == 0 { 0.0 } else { f32::from_bits((u32::from(bits) << 13) + (112 << 23)) })
        .into()
}

/// `color` within what the item's colour space holds.
pub fn held(item: &Item<'_>, color: Vec4) -> Vec4 {
    let most = if item.program().effect().color_space == ColorSpace::Srgb { 1.0 } else { f32::MAX };
    color.clamp(Vec4::ZERO, Vec3::splat(most).extend(1.0))
}

/// The item's particles in the order of drawing.
pub fn in_order(item: &Item<'_>, camera: &Camera) -> Vec<Particle> {
    if !item.passes()[0].is_sorted {
        return item.particles().collect();
    }
    Sorter::new().sort(item, camera).map(|at| item.particle(at).unwrap()).collect()
}
