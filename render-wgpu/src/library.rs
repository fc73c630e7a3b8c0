//! What the GPU needs of each program, made once.

use std::collections::{BTreeMap, HashMap};

use emberlane::Program;
use emberlane::draw::{DrawPass, Item, Primitive};
use emberlane::effect::{Geometry, Material, Mesh};

use crate::buffer::GrowingBuffer;
use crate::gpu::Gpu;
use crate::mesh::Shape;
use crate::pipeline::{Kind, Style};
use crate::records::PoolRecord;
use crate::texture::{Sampling, SharedTexture, Textures};
use crate::{Error, Image};

/// What the device needs for one of a pool's [`DrawPass`]es.
pub(crate) struct Pass {
    /// Equal for passes that can share a draw.
    pub key: u64,
    pub style: Style,
    pub texture: SharedTexture,
    pub shape: Shape,
}

pub(crate) struct Pool {
    /// The index of its [`PoolRecord`].
    pub record: u32,
    /// In the order of drawing.
    pub passes: Vec<Pass>,
    /// See [`DrawPass::is_sorted`].
    pub is_sorted: bool,
}

struct Entry {
    /// Holding it keeps its id from being used again.
    program: Program,
    pools: Vec<Pool>,
    /// Of each mesh, at a size of 1.
    diameters: Vec<f32>,
}

pub(crate) struct Library {
    by_id: BTreeMap<usize, Entry>,
    textures: Textures,
    quads: Shape,
    pools: GrowingBuffer,
    cells: GrowingBuffer,
    /// Those two buffers, unless a program has come or gone since they were written.
    tables: Option<[wgpu::Buffer; 2]>,
}

impl Library {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        Ok(Self {
            by_id: BTreeMap::new(),
            textures: Textures::default(),
            quads: Shape::quads(gpu)?,
            pools: GrowingBuffer::storage("the table of pools"),
            cells: GrowingBuffer::storage("the table of cells"),
            tables: None,
        })
    }

    pub fn add(&mut self, gpu: &Gpu, program: &Program, images: &[Image<'_>]) -> Result<(), Error> {
        let effect = program.effect();
        if images.len() != effect.textures.len() {
            return Err(Error::ImageCount { expected: effect.textures.len(), given: images.len() });
        }
        for (image, texture) in images.iter().zip(&effect.textures) {
            image.check(texture, gpu.limits.max_texture_dimension_2d)?;
        }
        let meshes =
            effect.meshes.iter().map(|mesh| Shape::parts(gpu, mesh)).collect::<Result<Vec<_>, _>>()?;

        // Finding a texture hashes its pixels, which is not worth doing for each pool that shows it.
        let mut found = HashMap::new();
        let mut texture_of = |material: &Material| match material.texture {
            Some(index) => {
                let sampling = Sampling::new(&effect.textures[index], effect.color_space, material.blend);
                let find = || self.textures.get(gpu, &images[index], sampling);
                found.entry((index, sampling)).or_insert_with(find).clone()
            }
            None => self.textures.white(gpu),
        };
        let pools = (0..effect.pools.len())
            .map(|pool| Pool::new(program, pool, &self.quads, &meshes, &mut texture_of));
        let diameter = |mesh: &Mesh| 2.0 * mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
        let diameters = effect.meshes.iter().map(diameter).collect();
        self.by_id
            .insert(program.id(), Entry { program: program.clone(), pools: pools.collect(), diameters });
        self.tidy();
        Ok(())
    }

    pub fn remove(&mut self, program: &Program) {
        self.by_id.remove(&program.id());
        self.tidy();
    }

    fn tidy(&mut self) {
        self.textures.drop_unused();
        self.tables = None;
    }

    /// The tables of pools and of cells. This numbers the pools and their passes, so it comes before
    /// [`Self::pools_of`].
    pub fn tables(&mut self, gpu: &mut Gpu) -> Result<[wgpu::Buffer; 2], Error> {
        if let Some(tables) = &self.tables {
            return Ok(tables.clone());
        }
        let (mut records, mut cells) = (Vec::new(), Vec::new());
        #[expect(clippy::mutable_key_type, reason = "wgpu hashes its objects by identity")]
        let mut keys = HashMap::new();
        for Entry { program, pools, diameters } in self.by_id.values_mut() {
            for (pool, described) in pools.iter_mut().zip(&program.effect().pools) {
                pool.record = records.len() as u32;
                for Pass { key, style, texture, shape } in &mut pool.passes {
                    let next = keys.len() as u64;
                    *key = *keys.entry((*style, texture.clone(), shape.clone())).or_insert(next);
                }
                records.push(PoolRecord::new(program.effect(), &described.draw, diameters, &mut cells));
            }
        }
        let tables = [self.pools.write(gpu, &records)?, self.cells.write(gpu, &cells)?];
        Ok(self.tables.insert(tables).clone())
    }

    /// The pools of an item's program.
    pub fn pools_of(&self, item: &Item<'_>) -> Result<&[Pool], Error> {
        let unknown = || Error::UnknownProgram { name: item.program().effect().name.clone() };
        Ok(&self.by_id.get(&item.program().id()).ok_or_else(unknown)?.pools)
    }
}

impl Pool {
    fn new(
        program: &Program,
        index: usize,
        quads: &Shape,
        meshes: &[Vec<Shape>],
        texture_of: &mut impl FnMut(&Material) -> SharedTexture,
    ) -> Self {
        let (effect, draw) = (program.effect(), &program.effect().pools[index].draw);
        let (is_sheet, parts) = match draw.geometry {
            Geometry::Sprite(sprite) => {
                (sprite.columns > 1 || sprite.rows > 1 || !draw.cells.is_empty(), &[][..])
            }
            Geometry::Model(model) => (false, &meshes[model.mesh][..]),
            _ => (false, &[][..]),
        };
        let mut parts = parts.iter();
        let pass = |DrawPass { primitive, material, is_sorted, .. }: &DrawPass| {
            let (kind, shape) = match *primitive {
                Primitive::Sprites => {
                    (if *is_sorted { Kind::SortedSprites } else { Kind::Sprites }, quads.clone())
                }
                Primitive::Chain => (Kind::Chain, quads.clone()),
                Primitive::Trails { points, .. } => (Kind::Trails, Shape::ribbon(points)),
                _ => (Kind::Models, parts.next().unwrap_or(quads).clone()),
            };
            let mut style = Style::new(kind, material, effect.color_space);
            style.shows_cells = is_sheet && material.texture.is_some();
            Pass { key: 0, style, texture: texture_of(material), shape }
        };
        let passes = program.passes(index);
        Self {
            record: 0,
            passes: passes.iter().map(pass).collect(),
            is_sorted: passes.iter().any(|pass| pass.is_sorted),
        }
    }

    /// Whether its particles are drawn in an order that may jump between runs.
    pub fn mixes_runs(&self) -> bool {
        self.is_sorted || self.passes.iter().any(|pass| pass.style.kind == Kind::Chain)
    }
}
