//! A scene's particle systems to one [`Effect`].
//!
//! Each system becomes a pool and an emitter, and each of its modules some fields of those. Where Unity does something
//! that the kernel has no field for, it is an expression.

mod builder;
mod children;
mod collision;
mod curve;
mod draw;
mod emission;
mod frame;
mod life;
mod look;
mod min_max;
mod motion;
mod noise;
mod shape;
mod sheet;
mod tidy;
mod twins;

use std::collections::HashSet;

use emberlane::{
    Effect,
    effect::{Action, Cycle, Emitter, Geometry, Link, Pool, Term, Trigger},
    limits::MAX_ROWS,
};

use self::{
    builder::{Builder, CLOCK_LEAD, Role},
    children::{Child, Event, Parent},
    emission::Emission,
    tidy::rounded,
};
use crate::{Project, Scene, System};

/// How deep sub-emitters can be nested.
const MOST_GENERATIONS: usize = 8;
/// Lives of days are a way to say "for ever". So a prewarm stops once the cap is full, within these seconds.
const LONGEST_PREWARMS: [f32; 2] = [1000.0, 86_400.0];
/// How many particles a preview asks for, of an effect that makes none by itself.
const PREVIEW_BIRTHS: u32 = 30;

/// Fills in the nodes, pools, emitters, links and timeline of an effect. Returns the index of each pool's system.
pub(crate) fn lower(scene: &Scene, project: &mut Project<'_, '_>, effect: &mut Effect) -> Vec<usize> {
    let mut is_child = vec![false; scene.systems.len()];
    for (index, system) in scene.systems.iter().enumerate() {
        let children = Child::all_of(scene, system);
        children.iter().filter(|child| child.system != index).for_each(|child| is_child[child.system] = true);
    }
    let first_speed = scene.systems.first().map_or(1.0, speed_of);
    let is_one_speed = scene.systems.iter().all(|system| speed_of(system) == first_speed);
    effect.speed = if is_one_speed { first_speed } else { 1.0 };

    let mut lowering = Lowering { scene, effect, is_one_speed, rows: Vec::new(), ancestors: Vec::new() };
    for (index, is_child) in is_child.into_iter().enumerate() {
        if !is_child && lowering.effect.pools.len() <= MAX_ROWS {
            let nodes = lowering.effect.nodes.len();
            let built = lowering.build(index, (Role::Own, None), project);
            // Many a system only holds others together.
            if built.pool.draw.geometry != Geometry::Hidden || emits(&built.emitter) {
                lowering.add(index, built, project);
            } else {
                lowering.effect.nodes.truncate(nodes);
            }
        }
    }
    let rows = lowering.rows;
    share_timeline(effect, &rows);
    if !effect.emitters.is_empty()
        && !effect.emitters.iter().zip(&rows).any(|(it, row)| row.is_own && emits(it))
    {
        effect.properties.push(("preview_emit".to_owned(), PREVIEW_BIRTHS.to_string()));
    }
    tidy::tidy(effect);
    put_in_order(effect, &rows)
}

fn speed_of(system: &System) -> f32 {
    let fields = system.fields();
    fields.get("simulationSpeed").or(fields.get("speed")).number_or(1.0).max(0.0)
}

fn emits(emitter: &Emitter) -> bool {
    emitter.rate != 0.0 || emitter.rate_by_distance != 0.0 || !emitter.bursts.is_empty()
}

/// Has an emitter start at least `memory` seconds early, and its bursts start their cycle as the effect appears.
fn prewarm(emitter: &mut Emitter, memory: f32, fill_time: f32, duration: f32) {
    let [least, most] = LONGEST_PREWARMS;
    let seconds = rounded(memory.min(fill_time.clamp(least, most)));
    if emitter.bursts.is_empty() || duration > least {
        emitter.prewarm = seconds;
        emitter.bursts.iter_mut().for_each(|burst| burst.time = rounded(burst.time + seconds));
    } else {
        emitter.prewarm = (seconds / duration).ceil() * duration;
    }
}

/// What is known of a pool besides its fields. Each has one emitter, with the same index.
#[derive(Clone, Copy)]
struct Row {
    system: usize,
    /// Whether it runs on the effect's clock, and not from a link.
    is_own: bool,
    /// The row whose particles it only draws in another way.
    twin_of: Option<usize>,
    /// Of two pools in one layer and rank, the one with the lower queue is drawn first, or else that with the higher
    /// fudge.
    queue: i32,
    fudge: f32,
}

struct Lowering<'a> {
    scene: &'a Scene,
    effect: &'a mut Effect,
    /// Whether the effect's own speed is that of every system.
    is_one_speed: bool,
    rows: Vec<Row>,
    /// The systems whose sub-emitters are being added.
    ancestors: Vec<usize>,
}

impl<'a> Lowering<'a> {
    fn build(
        &mut self,
        index: usize,
        role: (Role, Option<Parent>),
        project: &mut Project<'_, '_>,
    ) -> Builder<'a> {
        let system = &self.scene.systems[index];
        let mut built = Builder::build((self.scene, system), role, &mut self.effect.nodes, project);
        if !self.is_one_speed {
            built.emitter.time_scale = speed_of(system).clamp(1e-3, 1e3);
        }
        built
    }

    /// Adds a system's rows and those of its sub-emitters. Returns the seconds for which one of its births can matter.
    fn add(&mut self, index: usize, mut built: Builder<'a>, project: &mut Project<'_, '_>) -> f32 {
        let fudge = built.system.renderer().get("m_SortingFudge").number_or(0.0);
        let row =
            Row { system: index, is_own: built.role == Role::Own, twin_of: None, queue: built.queue, fudge };
        let own = self.push(row, Pool::default(), Emitter::new(0));
        for twin in std::mem::take(&mut built.twins) {
            let mut emitter = Emitter::new(0);
            (emitter.node, emitter.time_scale) = (twin.pool.node, built.emitter.time_scale);
            let emitter = self.push(
                Row { is_own: false, twin_of: Some(own), queue: twin.queue, ..row },
                twin.pool,
                emitter,
            );
            let mut link = Link::new(own, Trigger::Birth, Action::emit(emitter, 1, 1.0));
            (link.probability, link.condition) = (twin.probability, twin.condition & built.is_real());
            self.effect.links.push(link);
        }

        self.ancestors.push(index);
        let children = Child::all_of(self.scene, built.system);
        let after =
            children.iter().map(|child| self.add_child(child, own, &mut built, project)).fold(0.0, f32::max);
        self.ancestors.pop();

        let memory = built.lives[0] + after;
        if built.prewarms() && emits(&built.emitter) {
            prewarm(&mut built.emitter, memory, built.fill_time, built.cycle.duration);
        }
        if built.bursts_need_lead() {
            built.emitter.prewarm += CLOCK_LEAD;
        }
        built.emitter.cycle = emits(&built.emitter).then_some(built.cycle);
        built.emitter.pool = own;
        (self.effect.pools[own], self.effect.emitters[own]) = (built.pool, built.emitter);
        memory
    }

    /// Returns the seconds for which it can outlast its parent's particle.
    fn add_child(
        &mut self,
        child: &Child<'_>,
        pool: usize,
        parent: &mut Builder<'a>,
        project: &mut Project<'_, '_>,
    ) -> f32 {
        let emission = Emission::of(&self.scene.systems[child.system]);
        if self.ancestors.contains(&child.system) || self.ancestors.len() > MOST_GENERATIONS {
            parent.lose(
                project,
                child.reference,
                "a sub-emitter is left out, as it leads back to itself or lies too deep",
            );
            return 0.0;
        }
        if child.event == Event::Other {
            parent.lose(
                project,
                child.reference,
                "a sub-emitter waits for the host, in place of a trigger or a script",
            );
        }
        // Past the limit the effect is refused, so there is no need to go on.
        if !parent.can_fire(child, &emission) || self.effect.pools.len() > MAX_ROWS {
            return 0.0;
        }
        let memories = child.roles(&emission).into_iter().map(|role| {
            let (mut built, row) =
                (self.build(child.system, (role, parent.as_parent(child)), project), self.rows.len());
            self.effect.links.extend(parent.link(child, &mut built, [pool, row]));
            let memory = self.add(child.system, built, project);
            let mut rows = Effect::default();
            (rows.pools, rows.emitters) =
                (vec![self.effect.pools[row].clone()], vec![self.effect.emitters[row].clone()]);
            rows.visit_formulas(|_, formula| {
                for term in &formula.0 {
                    if let Term::Parent(name) = term {
                        parent.export(name);
                    }
                }
            });
            memory
        });
        memories.fold(0.0, f32::max)
    }

    fn push(&mut self, row: Row, pool: Pool, mut emitter: Emitter) -> usize {
        emitter.pool = self.rows.len();
        self.effect.pools.push(pool);
        self.effect.emitters.push(emitter);
        self.rows.push(row);
        self.rows.len() - 1
    }
}

/// Gives the effect the longest cycle that loops, or else the longest. An emitter with the same needs none of its own.
fn share_timeline(effect: &mut Effect, rows: &[Row]) {
    let cycles = effect.emitters.iter().zip(rows).filter_map(|(it, row)| it.cycle.filter(|_| row.is_own));
    let longest = cycles.max_by(|a, b| a.looping.cmp(&b.looping).then(a.duration.total_cmp(&b.duration)));
    (effect.duration, effect.looping) =
        longest.map_or((effect.duration, false), |it| (it.duration, it.looping));
    for emitter in &mut effect.emitters {
        emitter.cycle.take_if(|cycle| *cycle == Cycle::new(effect.duration, effect.looping));
    }
}

/// Sorts the pools as Unity draws them, and gives each a name of its own. Returns the index of each one's system.
fn put_in_order(effect: &mut Effect, rows: &[Row]) -> Vec<usize> {
    let mut names = HashSet::new();
    for pool in &mut effect.pools {
        let numbered = (2..).map(|number| format!("{} {number}", pool.name));
        let name = [pool.name.clone()].into_iter().chain(numbered).find(|name| !names.contains(name));
        pool.name = name.unwrap_or_default();
        names.insert(pool.name.clone());
    }
    for (pool, row) in effect.pools.iter().zip(rows) {
        let repeats = |own: usize| (format!("{}.repeats", pool.name), effect.pools[own].name.clone());
        effect.properties.extend(row.twin_of.map(repeats));
    }
    let mut pools = Vec::from_iter(std::mem::take(&mut effect.pools).into_iter().zip(rows).enumerate());
    pools.sort_by(|(_, (_, a)), (_, (_, b))| a.queue.cmp(&b.queue).then(b.fudge.total_cmp(&a.fudge)));
    for (place, &(old, _)) in pools.iter().enumerate() {
        effect.emitters[old].pool = place;
    }
    effect.links.iter_mut().for_each(|link| link.pool = effect.emitters[link.pool].pool);
    let systems;
    (effect.pools, systems) = pools.into_iter().map(|(_, (pool, row))| (pool, row.system)).unzip();
    systems
}
