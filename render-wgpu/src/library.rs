//! What the GPU needs of each program, made once.

use std::collections::{BTreeMap, HashMap};

use emberlane::draw::Item;
use emberlane::effect::{Draw, Facing, Geometry, Material, Mesh, Order, Trail};
use emberlane::{Effect, Program};

use crate::buffer::GrowingBuffer;
use crate::gpu::Gpu;
use crate::mesh::Shape;
use crate::pipeline::{Kind, Style};
use crate::records::PoolRecord;
use crate::texture::{Sampling, SharedTexture, Textures};
use crate::{Error, Image};

/// One way in which each particle of a pool is drawn. Equal passes can share a draw.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Pass {
    pub style: Style,
    pub texture: SharedTexture,
    pub shape: Shape,
}

pub(crate) struct Pool {
    /// The index of its [`PoolRecord`].
    pub record: u32,
    /// In the order of drawing.
    pub passes: Vec<Pass>,
    /// See [`is_sorted`].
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

/// Whether a pool asks for an order that can change the picture.
pub(crate) fn is_sorted(effect: &Effect, draw: &Draw) -> bool {
    let own = Some(draw.material).filter(|_| !matches!(draw.geometry, Geometry::Hidden));
    let materials = own.into_iter().chain(draw.trail.map(trail_material));
    let mut styles = materials.map(|material| Style::new(Kind::Sprites, &material, effect.color_space));
    draw.order != Order::Unsorted && styles.any(|style| !style.commutes_with(&style))
}

fn trail_material(trail: Trail) -> Material {
    let mut untextured = Material::default();
    untextured.blend = trail.blend;
    untextured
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
        let pools = effect
            .pools
            .iter()
            .map(|pool| Pool::new(effect, &pool.draw, &self.quads, &meshes, &mut texture_of));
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

    /// The tables of pools and of cells. This numbers the pools, so it comes before [`Self::pool_of`].
    pub fn tables(&mut self, gpu: &mut Gpu) -> Result<[wgpu::Buffer; 2], Error> {
        if let Some(tables) = &self.tables {
            return Ok(tables.clone());
        }
        let (mut records, mut cells) = (Vec::new(), Vec::new());
        for Entry { program, pools, diameters } in self.by_id.values_mut() {
            for (pool, described) in pools.iter_mut().zip(&program.effect().pools) {
                pool.record = records.len() as u32;
                records.push(PoolRecord::new(program.effect(), &described.draw, diameters, &mut cells));
            }
        }
        let tables = [self.pools.write(gpu, &[&records])?, self.cells.write(gpu, &[&cells])?];
        Ok(self.tables.insert(tables).clone())
    }

    pub fn pool_of(&self, item: &Item<'_>) -> Result<&Pool, Error> {
        let unknown = || Error::UnknownProgram { name: item.program().effect().name.clone() };
        Ok(&self.by_id.get(&item.program().id()).ok_or_else(unknown)?.pools[item.pool()])
    }
}

impl Pool {
    fn new(
        effect: &Effect,
        draw: &Draw,
        quads: &Shape,
        meshes: &[Vec<(Shape, Option<usize>)>],
        texture_of: &mut impl FnMut(&Material) -> SharedTexture,
    ) -> Self {
        let mut pass = |kind, material: &Material, shape| Pass {
            style: Style::new(kind, material, effect.color_space),
            texture: texture_of(material),
            shape,
        };
        let mut passes = Vec::new();
        match draw.geometry {
            Geometry::Sprite(sprite) => {
                let kind =
                    if matches!(sprite.facing, Facing::Chain { .. }) { Kind::Chain } else { Kind::Sprites };
                let mut sprites = pass(kind, &draw.material, quads.clone());
                let has_cells = sprite.columns > 1 || sprite.rows > 1 || !draw.cells.is_empty();
                sprites.style.shows_cells = has_cells && draw.material.texture.is_some();
                passes.push(sprites);
            }
            Geometry::Model(model) => passes.extend(meshes[model.mesh].iter().map(|(shape, texture)| {
                let mut material = draw.material;
                material.texture = texture.or(material.texture);
                pass(Kind::Models, &material, shape.clone())
            })),
            _ => {}
        }
        if let Some(trail) = draw.trail {
            // A particle covers its trail. Solid ones go first and leave that to the depth test.
            let place = if draw.material.writes_depth { passes.len() } else { 0 };
            passes.insert(place, pass(Kind::Trails, &trail_material(trail), Shape::ribbon(trail.points)));
        }

        let is_sorted = is_sorted(effect, draw);
        for pass in passes.iter_mut().filter(|pass| is_sorted && pass.style.kind == Kind::Sprites) {
            pass.style.kind = Kind::SortedSprites;
        }
        Self { record: 0, passes, is_sorted }
    }

    /// Whether its particles are drawn in an order that may jump between runs.
    pub fn mixes_runs(&self) -> bool {
        self.is_sorted || self.passes.iter().any(|pass| pass.style.kind == Kind::Chain)
    }
}
