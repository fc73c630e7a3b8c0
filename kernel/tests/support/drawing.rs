//! Listing a view, and writing it into plain vectors.

use emberlane::SimdLevel;
use emberlane::draw::{Buffers, DrawList, Item, ModelRecord, SpriteRecord, Vertex, ViewOptions, Writer};

#[derive(Debug)]
pub struct Written {
    pub list: DrawList,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub sprites: Vec<SpriteRecord>,
    pub models: Vec<ModelRecord>,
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
    /// Runs so many `jobs`, last first, and checks that between them they write every index.
    pub fn new(items: &[Item<'_>], options: &ViewOptions<'_>, level: SimdLevel, jobs: usize) -> Self {
        let (list, mut writer) = (listed(items, options), Writer::with_simd(level).unwrap());
        let total = list.total();
        let (mut vertices, mut indices) =
            (vec![Vertex::default(); total.vertices], vec![u32::MAX; total.indices]);
        let (mut sprites, mut models) =
            (vec![SpriteRecord::default(); total.sprites], vec![ModelRecord::default(); total.models]);
        let mut rest = Buffers {
            shading: &mut [],
            vertices: &mut vertices,
            indices: &mut indices,
            sprites: &mut sprites,
            models: &mut models,
        };
        let left =
            |it: &Buffers<'_>| [it.vertices.len(), it.indices.len(), it.sprites.len(), it.models.len()];
        let shares = (0..jobs).map(|index| list.job(items, index, jobs)).map(|job| {
            assert_eq!(job.first.indices, total.indices - rest.indices.len());
            (rest.split_off(job.count), job)
        });
        for (part, job) in Vec::from_iter(shares).into_iter().rev() {
            writer.write(&list, items, &job, part);
        }
        assert_eq!(left(&rest), [0; 4]);
        assert!(indices.iter().all(|&index| (index as usize) < vertices.len()));
        Self { list, vertices, indices, sprites, models }
    }

    pub fn bytes(&self) -> [&[u8]; 4] {
        let Self { vertices, indices, sprites, models, .. } = self;
        [
            bytemuck::cast_slice(vertices),
            bytemuck::cast_slice(indices),
            bytemuck::cast_slice(sprites),
            bytemuck::cast_slice(models),
        ]
    }
}
