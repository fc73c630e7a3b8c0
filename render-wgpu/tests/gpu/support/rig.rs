use std::io::Write;
use std::sync::LazyLock;

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, Handle, Program, Spawn, World};
use emberlane_wgpu::{DrawList, Error, Image, Renderer, Stats, Target, Viewpoint};

use super::{Canvas, Picture, SIDE};

static ADAPTER: LazyLock<Option<wgpu::Adapter>> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default())).ok()
});

/// A world, and all that it takes to draw it.
pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
    pub list: DrawList,
    pub world: World,
    pub side: u32,
    pub background: Vec3,
    /// Of the last picture.
    pub stats: Stats,
}

impl Rig {
    pub fn new() -> Option<Self> {
        Self::with(wgpu::Limits::default(), wgpu::Features::empty())
    }

    pub fn with(limits: wgpu::Limits, features: wgpu::Features) -> Option<Self> {
        let (device, queue) = Self::device(limits, features)?;
        let renderer = Renderer::new(&device, &queue).unwrap();
        let (list, world, stats) = (DrawList::new(), World::new(), Stats::default());
        Some(Self { device, queue, renderer, list, world, side: SIDE, background: Vec3::ZERO, stats })
    }

    pub fn device(
        required_limits: wgpu::Limits,
        required_features: wgpu::Features,
    ) -> Option<(wgpu::Device, wgpu::Queue)> {
        let Some(adapter) = ADAPTER.as_ref().filter(|adapter| adapter.features().contains(required_features))
        else {
            assert!(std::env::var_os("EMBERLANE_REQUIRE_GPU").is_none(), "no suitable GPU adapter");
            // The test harness would swallow `eprintln!`.
            let test = std::thread::current();
            let line = format!("SKIPPED {}: no suitable GPU adapter\n", test.name().unwrap_or("a test"));
            std::io::stderr().write_all(line.as_bytes()).unwrap();
            return None;
        };
        let descriptor = wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        Some(pollster::block_on(adapter.request_device(&descriptor)).unwrap())
    }

    pub fn load(&mut self, effect: &Effect, images: &[Image<'_>]) -> Program {
        let program = Program::compile(effect).unwrap();
        self.renderer.add_program(&program, images).unwrap();
        program
    }

    pub fn place(&mut self, program: &Program, transform: Affine3A) -> Handle {
        self.world.spawn(program, Spawn::with_transform(transform).seeded(7)).unwrap()
    }

    /// Adds an instance, and steps once so that its first particles are there.
    pub fn add(&mut self, effect: &Effect, images: &[Image<'_>], at: Vec3) -> &mut Self {
        let program = self.load(effect, images);
        self.place(&program, Affine3A::from_translation(at));
        self.step(1.0 / 64.0)
    }

    /// The same in an empty world, at the origin.
    pub fn only(&mut self, effect: &Effect, images: &[Image<'_>]) -> &mut Self {
        self.world = World::new();
        self.add(effect, images, Vec3::ZERO)
    }

    pub fn step(&mut self, seconds: f32) -> &mut Self {
        self.world.step(seconds);
        self
    }

    pub fn prepare(&mut self, viewpoint: &Viewpoint<'_>) -> Result<Stats, Error> {
        self.stats = self.renderer.prepare(self.world.view().items(), &mut [(&mut self.list, viewpoint)])?;
        Ok(self.stats)
    }

    pub fn picture(&mut self, viewpoint: &Viewpoint<'_>) -> Picture {
        self.prepare(viewpoint).unwrap();
        self.paint(viewpoint.target, |pass| self.list.draw(pass))
    }

    /// What `draw` leaves on a fresh canvas.
    pub fn paint(&self, target: Target, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Picture {
        let canvas = Canvas::new(self, target);
        canvas.pass(true, draw);
        canvas.read()
    }
}
