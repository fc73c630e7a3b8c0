//! What the GPU needs of each program, made once.

use std::collections::{BTreeMap, HashMap};

use bytemuck::bytes_of;
use emberlane::Program;
use emberlane::draw::{DrawPass, Item, Primitive};
use emberlane::effect::{Geometry, Mesh, Wrap};

use crate::buffer::GrowingBuffer;
use crate::gpu::Gpu;
use crate::mesh::Shape;
use crate::records::PoolRecord;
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
    /// Ribbons have none of their own, and do not use this.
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
                .map(|pool| Pool::new(program, pool, &self.quads, &meshes, &mut texture_of)),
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
            for (index, pool) in pools.iter_mut().enumerate() {
                let record = PoolRecord::new(program, index, diameters, &mut cells);
                for Pass { key, style, shader, textures, shape, .. } in &mut pool.passes {
                    // A ribbon's vertices name no pool, so one record has to serve the whole draw.
                    let material = (style.kind == Kind::Ribbons).then(|| bytes_of(&record.material).to_vec());
                    let (next, shader) = (keys.len() as u64, shader.as_ref().map(Shader::identity));
                    *key = *keys
                        .entry((*style, shader, textures.clone(), shape.clone(), material))
                        .or_insert(next);
                }
                pool.record = records.len() as u32;
                records.push(record);
            }
        }
        let tables = [self.pools.write(gpu, &records)?, self.cells.write(gpu, &cells)?];
        Ok(self.tables.insert(tables).clone())
    }

    /// The pools of an item's program.
    pub fn pools_of(&self, item: &Item<'_>) -> Result<&[Pool], Error> {
        Ok(&self.by_id.get(&item.program().id()).ok_or_else(|| Error::unknown(item.program()))?.pools)
    }
}

impl Pool {
    fn new(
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
        let pass = |pass @ DrawPass { primitive, material, is_sorted, wrap, .. }: &DrawPass| {
            let (kind, shape) = match *primitive {
                Primitive::Sprites => {
                    (if *is_sorted { Kind::SortedSprites } else { Kind::Sprites }, quads.clone())
                }
                Primitive::Chain => (Kind::Chain, quads.clone()),
                Primitive::Trails { points, .. } => (Kind::Trails, Shape::trail(points)),
                Primitive::Ribbons => (Kind::Ribbons, quads.clone()),
                _ => (Kind::Models, parts.next().unwrap_or(quads).clone()),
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
            let style = Style::new(kind, pass, is_sheet, effect.color_space);
            Pass { key: 0, style, shader: None, group: textures[0].group.clone(), textures, shape }
        };
        let passes = program.passes(index);
        Self {
            record: 0,
            passes: passes.iter().map(pass).collect(),
            is_sorted: passes.iter().any(|pass| pass.is_sorted),
        }
    }

    /// Whether it goes up as vertices, and not as columns.
    pub fn is_ribbons(&self) -> bool {
        self.passes.first().is_some_and(|pass| pass.style.kind == Kind::Ribbons)
    }

    /// Whether its particles are drawn in an order that may jump between runs.
    pub fn mixes_runs(&self) -> bool {
        self.is_sorted || self.passes.iter().any(|pass| pass.style.kind == Kind::Chain)
    }
}
