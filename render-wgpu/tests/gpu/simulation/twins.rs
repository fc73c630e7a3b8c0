//! One effect in two worlds, of which one simulates on the GPU.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use emberlane::draw::{Frame, Item, Particle, View};
use emberlane::glam::Vec3;
use emberlane::{Effect, Handle, Program, Spawn, World, WorldError};
use emberlane_wgpu::{Image, Simulator, Viewpoint};

use crate::support::{Picture, Rig};

pub const DT: f32 = 1.0 / 60.0;

pub struct Twins {
    /// Its world is the one that uses the GPU.
    pub rig: Rig,
    pub simulator: Simulator,
    pub on_cpu: World,
    pub program: Option<Program>,
    /// The same in both worlds.
    handle: Option<Handle>,
}

impl Twins {
    pub fn new() -> Option<Self> {
        Rig::new().map(Self::on)
    }

    pub fn on(rig: Rig) -> Self {
        let simulator = Simulator::new(&rig.device, &rig.queue);
        Self { rig, simulator, on_cpu: World::new(), program: None, handle: None }
    }

    pub fn handle(&self) -> Handle {
        self.handle.unwrap()
    }

    /// Starts both worlds anew.
    pub fn start(&mut self, effect: &Effect) -> &mut Self {
        self.start_with(effect, &[])
    }

    pub fn start_with(&mut self, effect: &Effect, images: &[Image<'_>]) -> &mut Self {
        let program = self.rig.load(effect, images);
        self.start_program(program, Spawn::default())
    }

    pub fn start_program(&mut self, program: Program, spawn: Spawn<'_>) -> &mut Self {
        let spawn = spawn.seeded(7);
        (self.rig.world, self.on_cpu) = (World::new(), World::new());
        self.handle = Some(self.simulator.spawn(&mut self.rig.world, &program, spawn).unwrap());
        assert_eq!(self.on_cpu.spawn(&program, spawn).ok(), self.handle);
        self.program = Some(program);
        self
    }

    pub fn both(&mut self, act: impl Fn(&mut World, Handle) -> Result<(), WorldError>) -> &mut Self {
        let handle = self.handle();
        [&mut self.rig.world, &mut self.on_cpu].into_iter().for_each(|world| act(world, handle).unwrap());
        self
    }

    pub fn step(&mut self, steps: u32) -> &mut Self {
        self.step_by(steps, DT)
    }

    pub fn step_by(&mut self, steps: u32, dt: f32) -> &mut Self {
        self.both(|world, _| {
            (0..steps).for_each(|_| world.step(dt));
            Ok(())
        })
    }

    /// 60 steps, with `act` and the time before each.
    pub fn steer(&mut self, act: impl Fn(&mut World, Handle, f32) -> Result<(), WorldError>) -> &mut Self {
        (0..60).fold(self, |twins, step| {
            twins.both(|world, handle| act(world, handle, step as f32 * DT)).step(1)
        })
    }

    pub fn is_offloaded(&self) -> bool {
        self.rig.world.view().items().any(|item| item.is_offloaded())
    }

    pub fn read_back(&self, view: View<'_>) -> Vec<Particle> {
        let mut frame = Frame::new();
        self.simulator.read_back(view, &mut frame).unwrap();
        particles(frame.view())
    }

    /// The particles that have a twin within a thousandth of the effect's extent which looks the same and has the
    /// same attributes, and all of them.
    pub fn compare(&self, what: &str) -> (usize, usize) {
        let mut frame = Frame::new();
        self.simulator.read_back(self.rig.world.view(), &mut frame).unwrap();
        let [ours, theirs] = [frame.view(), self.on_cpu.view()].map(|view| {
            Vec::from_iter(view.items().flat_map(|item| {
                item.particles().map(move |it| ((item.pool(), it.id), (it, attributes(&item, &it))))
            }))
        });
        let corner =
            |pick| theirs.iter().map(|(_, (particle, _))| particle.position).reduce(pick).unwrap_or_default();
        let extent = (corner(Vec3::max as fn(_, _) -> _) - corner(Vec3::min)).max_element().max(1e-3);
        let by_id: HashMap<_, _> = ours.iter().map(|(id, twin)| (id, twin)).collect();
        let pairs = theirs.iter().filter_map(|(id, twin)| Some((by_id.get(id)?, twin)));
        let mut errors: Vec<_> = pairs
            .filter(|(a, b)| look_alike(&a.0, &b.0) && a.1.iter().zip(&b.1).all(|(&a, &b)| near(a, b)))
            .map(|(a, b)| a.0.position.distance(b.0.position) / extent)
            .collect();
        errors.sort_by(f32::total_cmp);
        let (close, count) = (errors.partition_point(|&error| error <= 1e-3), ours.len().max(theirs.len()));
        println!("{what}: {close} of {count} are close, and the worst error is {:?}", errors.last());
        (close, count)
    }

    /// At least 99.9% of the particles are [close](Twins::compare). And the bounds that the world gives for the GPU's take in those of the CPU's.
    #[track_caller]
    pub fn expect_alike(&mut self, what: &str) -> &mut Self {
        assert!(self.is_offloaded() && self.rig.world.live() == 0, "{what} is not on the GPU");
        let (close, count) = self.compare(what);
        assert!(count >= 100 && close * 1000 >= count * 999, "{what}: only {close} of {count} are close");
        let [loose, tight] =
            [&self.rig.world, &self.on_cpu].map(|world| world.bounds(self.handle()).unwrap().unwrap());
        assert!(
            loose.contains(tight.min) && loose.contains(tight.max),
            "{what}: {loose:?} lacks some of {tight:?}"
        );
        self
    }

    /// The GPU's world, then the CPU's, both moved on by `lead` seconds.
    pub fn pictures(&mut self, viewpoint: &Viewpoint<'_>, lead: f32) -> [Picture; 2] {
        [true, false].map(|on_gpu| {
            let Rig { renderer, list, world, .. } = &mut self.rig;
            let view = if on_gpu { world.view() } else { self.on_cpu.view() }.advanced(lead);
            renderer.prepare(view.items(), &mut [(list, viewpoint)]).unwrap();
            self.rig.paint(viewpoint.target, |pass| self.rig.list.draw(pass))
        })
    }
}

pub fn particles(view: View<'_>) -> Vec<Particle> {
    view.items().flat_map(|item: Item<'_>| item.particles()).collect()
}

/// Each part of each of a particle's attributes.
pub fn attributes(item: &Item<'_>, particle: &Particle) -> Vec<f32> {
    let (run, lane) = (item.runs().nth(particle.index.run as usize).unwrap(), particle.index.lane as usize);
    let all = item.program().attributes(item.pool()).enumerate();
    all.flat_map(|(index, (_, kind))| (0..kind.width()).map(move |part| run.attribute(index, part)[lane]))
        .collect()
}

fn near(a: f32, b: f32) -> bool {
    a == b || (a - b).abs() <= 1e-3 * b.abs().max(1.0)
}

fn look_alike(a: &Particle, b: &Particle) -> bool {
    let turn = (a.angle - b.angle + PI).rem_euclid(TAU) - PI;
    [
        (a.age, b.age),
        (a.life, b.life),
        (a.size, b.size),
        (a.height, b.height),
        (a.depth, b.depth),
        (turn, 0.0),
    ]
    .into_iter()
    .all(|(a, b)| near(a, b))
        && a.velocity.distance(b.velocity) <= 1e-2 * b.velocity.length().max(1.0)
        && a.color.abs_diff_eq(b.color, 1.5 / 255.0)
        && a.rotation.abs_diff_eq(b.rotation, 1e-3)
        && a.frame == b.frame
}
