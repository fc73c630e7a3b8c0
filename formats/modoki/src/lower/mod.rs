//! A [`Document`] to an [`Effect`].
//!
//! Row 0 of the pools and the emitters is the document itself, and each sub-emitter adds a row to
//! both. Every number is checked against [`emberlane::limits`] here, where its line is still known.

mod check;
mod collider;
mod draw;
mod look;
mod mesh;
mod motion;
mod ramp;
mod shape;
mod sprite;
mod sub_emitters;
mod timeline;

use emberlane::{
    Effect,
    effect::{Axes, ColorSpace, Emitter, Expr, Pool, Space},
};
use emberlane_common::{AssetPath, Budget, Context, Dimensions, Imported, Span, draw_at_least};

use self::check::{Check, items};
use crate::{
    document::{Document, ForceType, MeshPrimitive, Range},
    references::{Finder, Textures},
};

/// The shortest life that Modoki gives a particle, in seconds.
const SHORTEST_LIFE: f64 = 0.01;
/// Most characters of a name that label a pool. Sub-emitters copy it thousands of times at worst.
const LONGEST_POOL_NAME: usize = 256;

/// Lowers a document, with the textures and effects that it refers to among `context`'s assets.
///
/// Returns `None` if there is an error in `context`'s diagnostics.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let mut lowering = Lowering::new(document, context);
    let own = lowering.particles(document, &lowering.own_folder())?;
    let Lowering { context, effect, .. } = &mut lowering;
    effect.pools.push(own.0.clone());
    effect.emitters.push(own.1.clone());

    let mut check = Check { report: context.diagnostics.about(&document.origin.0) };
    timeline::lower(document, effect, &mut check);
    let mut budget = Budget::default();
    budget.add_values(&own, &context.limits, document.max_particles.span, &mut check.report)?;
    lowering.add_sub_emitters(document, own, budget)?;
    lowering.finish(document)
}

/// An effect under construction.
struct Lowering<'a, 'c> {
    context: &'a mut Context<'c>,
    effect: Effect,
    /// The outermost document's dimensions, which all its sub-emitters share.
    space: Space,
    finder: Finder,
    textures: Textures,
    /// What each of the effect's meshes is.
    primitives: Vec<MeshPrimitive>,
    /// For each pool, where the outermost document is blamed if there is no room for it.
    places: Vec<Span>,
}

impl<'a, 'c> Lowering<'a, 'c> {
    fn new(document: &Document, context: &'a mut Context<'c>) -> Self {
        let dimensions = context.choices.dimensions.unwrap_or(*document.space);
        let mut effect = Effect::default();
        effect.name.clone_from(&document.name);
        // Modoki's paths depend on its step, and are taken as they are at 60 Hz.
        (effect.engine_step, effect.pinned) = (Some(1.0 / 60.0), *document.world_space);
        if dimensions == Dimensions::Two {
            (effect.axes, effect.color_space) = (Axes::SCREEN, ColorSpace::Srgb);
        }
        Self {
            effect,
            space: if *document.world_space { Space::World } else { Space::Local },
            finder: Finder::new(context.location.as_ref(), context.limits),
            textures: Textures::new(dimensions),
            primitives: Vec::new(),
            places: vec![document.max_particles.span],
            context,
        }
    }

    fn finish(mut self, document: &Document) -> Option<Imported> {
        self.effect.meshes = self.primitives.iter().map(mesh::generate).collect();
        let images;
        (self.effect.textures, images) = self.textures.into_tables();
        let place = |row: usize| (document.file(), self.places[row]);
        let (diagnostics, remedy) =
            (&mut self.context.diagnostics, "lower `maxParticles` or `trail.segments`");
        (!diagnostics.has_error() && diagnostics.compiles(&self.effect, remedy, place))
            .then(|| Imported::new(self.effect, images))
    }

    /// The folder of the outermost document, or the root if it lies outside.
    fn own_folder(&self) -> AssetPath {
        self.context.location.as_ref().map(AssetPath::parent).unwrap_or_default()
    }

    fn check<'s>(&'s mut self, document: &'s Document) -> Check<'s> {
        Check { report: self.context.diagnostics.about(&document.origin.0) }
    }

    /// All that a document means as a parent or as a child: a pool, and an idle emitter for it.
    fn particles(&mut self, document: &Document, folder: &AssetPath) -> Option<(Pool, Emitter)> {
        let (mut pool, mut emitter) = (Pool::default(), Emitter::new(0));
        pool.name = document.name.chars().take(LONGEST_POOL_NAME).collect();
        pool.capacity = Some(*document.max_particles);
        pool.space = self.space;

        let flat = self.effect.axes.flat;
        let check = &mut self.check(document);
        (emitter.shape, emitter.direction) = shape::lower(&document.shape, check);
        emitter.speed = check.interval(&document.start_speed).into();
        pool.life = Some(life(&document.start_lifetime, check));
        motion::lower(document, &mut pool, check);
        warn_of_idle_forces(document, check);
        pool.colliders
            .extend(document.collision.as_ref().and_then(|collision| collider::lower(collision, check)));
        pool.look = look::lower(document, check);
        pool.draw = draw::lower(document, flat, check);

        let render = &document.render;
        if let Some(primitive) = draw::primitive(render, flat, check) {
            let mesh = self.mesh_index(primitive);
            draw::set_model(render, mesh, &mut pool.draw, &mut self.check(document));
        } else {
            let grid = sprite::grid(render, check);
            pool.look.flipbook = sprite::flipbook(render, grid, check);
            let sheet = self.textures.sheet(document, folder, grid, &mut self.finder, self.context)?;
            sprite::set_sprite(render, sheet, flat, &mut pool.draw, &mut self.check(document));
        }
        Some((pool, emitter))
    }

    fn mesh_index(&mut self, primitive: MeshPrimitive) -> usize {
        self.primitives.iter().position(|known| *known == primitive).unwrap_or_else(|| {
            self.primitives.push(primitive);
            self.primitives.len() - 1
        })
    }
}

fn warn_of_idle_forces(document: &Document, check: &mut Check<'_>) {
    for force in items(&document.forces).iter().filter(|force| *force.kind == ForceType::Directional) {
        if [force.x, force.y, force.z].iter().all(|part| **part == 0.0) && *force.strength != 0.0 {
            check.no_effect(&force.strength, "without a direction; set `x`, `y` or `z`");
        }
    }
    if let Some(noise) =
        document.noise.as_ref().filter(|it| it.strength.or(it.frequency).or(it.scroll_speed).is_none())
    {
        check.no_effect(noise, "without `strength`");
    }
}

fn life(range: &Range, check: &mut Check<'_>) -> Expr {
    // If `max` is too short then so is `min`, and one warning is enough.
    if *range.min < SHORTEST_LIFE {
        check
            .report
            .repaired(&range.min, format_args!("is below {SHORTEST_LIFE}; shorter lives are raised to that"));
    }
    draw_at_least(check.interval(range), SHORTEST_LIFE as f32)
}
