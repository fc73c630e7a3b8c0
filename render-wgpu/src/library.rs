//! What the GPU needs of each program, made once.

use std::collections::{BTreeMap, HashMap};

use bytemuck::bytes_of;
use emberlane::Program;
use emberlane::draw::{DrawPass, Item, Primitive};
use emberlane::effect::{Geometry, Mesh, Wrap};
use wgpu::BufferUsages;

use crate::buffer::GrowingBuffer;
use crate::gpu::{Gpu, bind_group, window};
use crate::mesh::Shape;
use crate::records::{MaterialRecord, PoolRecord};
use crate::style::{Kind, Style};
use crate::texture::{Sampling, SharedTexture, Textures, bind_all};
use crate::{Error, Image, Shader};

/// What the device needs for one of a pool's [`DrawPass`]es.
pub(crate) struct Pass {
    /// Equal for passes that can share a draw.
    pub key: u64,
    pub style: Style,
    pub shader: Option<Shader>,
    /// The first texture, the detail and the normal map. Those that it lacks are white.
    textures: [SharedTexture; 3],
    /// Binds as many of those as its shaders declare.
    pub group: wgpu::BindGroup,
    /// Finished ribbons and trails have indices of their own, and do not use this.
    pub shape: Shape,
}

impl Pass {
    /// Whether it takes the shaders that have every step, and not the plain ones.
    pub fn is_rich(&self) -> bool {
        self.style.is_rich || self.shader.is_some()
    }

    fn set_shader(&mut self, gpu: &Gpu, shader: Option<&Shader>) {
        self.shader = shader.cloned();
        self.group =
            if self.is_rich() { bind_all(gpu, &self.textures) } else { self.textures[0].group.clone() };
    }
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

/// What the shaders read of all pools.
#[derive(Clone)]
pub(crate) struct Tables {
    /// Binds one pool's material, for finished geometry. Its offset is that of the pool's record.
    pub materials: wgpu::BindGroup,
    /// The records of the pools and of their cells, if vertex shaders can read them.
    pub storage: Option<[wgpu::Buffer; 2]>,
}

pub(crate) struct Library {
    by_id: BTreeMap<usize, Entry>,
    textures: Textures,
    quads: Shape,
    pools: GrowingBuffer,
    cells: GrowingBuffer,
    /// `None` if a program has come or gone since they were written.
    tables: Option<Tables>,
}

impl Library {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let storage = if gpu.has_storage() { BufferUsages::STORAGE } else { BufferUsages::empty() };
        Ok(Self {
            by_id: BTreeMap::new(),
            textures: Textures::default(),
            quads: Shape::quads(gpu)?,
            pools: GrowingBuffer::new("the table of pools", BufferUsages::UNIFORM | storage),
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
        let white = self.textures.white(gpu);
        let mut texture_of = |wanted: Option<(usize, Sampling)>| match wanted {
            Some((index, sampling)) => {
                let find = || self.textures.get(gpu, &images[index], sampling);
                found.entry((index, sampling)).or_insert_with(find).clone()
            }
            None => white.clone(),
        };
        let mut pools = Vec::from_iter(
            (0..effect.pools.len())
                .map(|pool| Pool::new(gpu, program, pool, &self.quads, &meshes, &mut texture_of)),
        );
        let mut earlier =
            self.by_id.get(&program.id()).into_iter().flat_map(|it| &it.pools).flat_map(|it| &it.passes);
        for pass in pools.iter_mut().flat_map(|pool| &mut pool.passes) {
            pass.set_shader(gpu, earlier.next().and_then(|pass| pass.shader.as_ref()));
        }
        let diameter = |mesh: &Mesh| 2.0 * mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
        let diameters = effect.meshes.iter().map(diameter).collect();
        self.by_id.insert(program.id(), Entry { program: program.clone(), pools, diameters });
        self.tidy();
        Ok(())
    }

    pub fn set_shader(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        pool: usize,
        shader: Option<&Shader>,
    ) -> Result<(), Error> {
        let entry = self.by_id.get_mut(&program.id()).ok_or_else(|| Error::unknown(program))?;
        let missing = || Error::NoSuchPool { name: program.effect().name.clone(), pool };
        let passes = &mut entry.pools.get_mut(pool).ok_or_else(missing)?.passes;
        // A trail's line does not have the pool's material.
        passes
            .iter_mut()
            .filter(|pass| pass.style.kind != Kind::Trails)
            .for_each(|pass| pass.set_shader(gpu, shader));
        self.tables = None;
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

    /// This numbers the pools and their passes, so it comes before [`Self::pools_of`].
    pub fn tables(&mut self, gpu: &mut Gpu) -> Result<Tables, Error> {
        if let Some(tables) = &self.tables {
            return Ok(tables.clone());
        }
        let (mut records, mut cells) = (Vec::new(), Vec::new());
        #[expect(clippy::mutable_key_type, reason = "wgpu hashes its objects by identity")]
        let mut keys = HashMap::new();
        for Entry { program, pools, diameters } in self.by_id.values_mut() {
            for (index, pool) in pools.iter_mut().enumerate() {
                let record = PoolRecord::new(program, index, diameters, &mut cells);
                for Pass { key, style, shader, textures, shape, .. } in &mut pool.passes {
                    // Finished geometry names no pool, so one record has to serve the whole draw.
                    let material = style.is_finished.then(|| bytes_of(&record.material).to_vec());
                    let (next, shader) = (keys.len() as u64, shader.as_ref().map(Shader::identity));
                    *key = *keys
                        .entry((*style, shader, textures.clone(), shape.clone(), material))
                        .or_insert(next);
                }
                pool.record = records.len() as u32;
                records.push(record);
            }
        }
        let pools = self.pools.write(gpu, &records)?;
        let materials =
            bind_group(&gpu.device, &gpu.material_layout, [window(&pools, size_of::<MaterialRecord>())]);
        gpu.stats.objects_created += 1;
        let storage = if gpu.has_storage() { Some([pools, self.cells.write(gpu, &cells)?]) } else { None };
        Ok(self.tables.insert(Tables { materials, storage }).clone())
    }

    /// The pools of an item's program.
    pub fn pools_of(&self, item: &Item<'_>) -> Result<&[Pool], Error> {
        Ok(&self.by_id.get(&item.program().id()).ok_or_else(|| Error::unknown(item.program()))?.pools)
    }
}

impl Pool {
    fn new(
        gpu: &Gpu,
        program: &Program,
        index: usize,
        quads: &Shape,
        meshes: &[Vec<Shape>],
        texture_of: &mut impl FnMut(Option<(usize, Sampling)>) -> SharedTexture,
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
        let is_tiled = matches!(&draw.geometry, Geometry::Ribbon(ribbon) if ribbon.tile.is_some());
        let pass = |pass @ DrawPass { primitive, material, wrap, .. }: &DrawPass| {
            let shape = match *primitive {
                Primitive::Trails { points, .. } => Shape::trail(points),
                Primitive::Models { .. } => parts.next().unwrap_or(quads).clone(),
                _ => quads.clone(),
            };
            let [first, detail, normals] =
                material.textures().map(|it| it.map(|index| (index, &effect.textures[index])));
            let textures = [
                first.map(|(index, it)| {
                    (index, Sampling::of_colors(it, *wrap, effect.color_space, material.blend))
                }),
                detail.map(|(index, it)| (index, Sampling::of_data(it, [Wrap::Repeat; 2]))),
                normals.map(|(index, it)| {
                    let along = if is_tiled && it.wrap[0] == Wrap::Clamp { Wrap::Repeat } else { it.wrap[0] };
                    (index, Sampling::of_data(it, [along, it.wrap[1]]))
                }),
            ]
            .map(&mut *texture_of);
            let style = Style::new(effect, pass, is_sheet, gpu.has_storage());
            Pass { key: 0, style, shader: None, group: textures[0].group.clone(), textures, shape }
        };
        let passes = program.passes(index);
        Self {
            record: 0,
            passes: passes.iter().map(pass).collect(),
            is_sorted: passes.iter().any(|pass| pass.is_sorted),
        }
    }

    /// Whether its columns have to go up.
    pub fn reads_columns(&self) -> bool {
        self.passes.iter().any(|pass| !pass.style.is_finished)
    }

    /// Whether its particles are drawn in an order that may jump between runs.
    pub fn mixes_runs(&self) -> bool {
        self.is_sorted || self.passes.iter().any(|pass| pass.style.kind == Kind::Chain)
    }
}
