use std::io::Write;
use std::sync::LazyLock;

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, Handle, Program, Spawn, World};
use emberlane_wgpu::{DrawList, Error, Image, Renderer, Stats, Target, Viewpoint};

use super::{Canvas, Picture, SIDE};

/// While this variable is set, [`Rig::new`] has WebGL2's limits.
pub const AS_WEBGL2: &str = "EMBERLANE_AS_WEBGL2";

/// Says that the test is skipped for lack of an adapter, or fails it if one is required.
pub fn skip() {
    assert!(std::env::var_os("EMBERLANE_REQUIRE_GPU").is_none(), "no suitable GPU adapter");
    // The test harness would swallow `eprintln!`.
    let test = std::thread::current();
    let line = format!("SKIPPED {}: no suitable GPU adapter\n", test.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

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
        let limits = std::env::var_os(AS_WEBGL2).map(|_| wgpu::Limits::downlevel_webgl2_defaults());
        Self::with(limits.unwrap_or_default(), wgpu::Features::empty())
    }

    pub fn with(limits: wgpu::Limits, features: wgpu::Features) -> Option<Self> {
        Self::device(limits, features).map(Self::on)
    }

    pub fn on((device, queue): (wgpu::Device, wgpu::Queue)) -> Self {
        let renderer = Renderer::new(&device, &queue).unwrap();
        let (list, world, stats) = (DrawList::new(), World::new(), Stats::default());
        Self { device, queue, renderer, list, world, side: SIDE, background: Vec3::ZERO, stats }
    }

    /// Each is of a new instance.
    pub fn adapter() -> Option<wgpu::Adapter> {
        let (backends, rest) =
            (wgpu::Backends::PRIMARY, wgpu::InstanceDescriptor::new_without_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..rest }.with_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
        if let Ok(version) = std::env::var("MESA_GLES_VERSION_OVERRIDE") {
            let info = adapter.get_info();
            assert!(info.driver_info.contains(&format!("OpenGL ES {version}")), "{info:?}");
        }
        Some(adapter)
    }

    pub fn device(
        required_limits: wgpu::Limits,
        required_features: wgpu::Features,
    ) -> Option<(wgpu::Device, wgpu::Queue)> {
        static SHARED: LazyLock<Option<wgpu::Adapter>> = LazyLock::new(Rig::adapter);
        // The devices of one OpenGL adapter would share their state.
        let adapter = if std::env::var("WGPU_BACKEND").is_ok_and(|name| name == "gl") {
            Self::adapter()
        } else {
            SHARED.clone()
        };
        let Some(adapter) = adapter.filter(|adapter| adapter.features().contains(required_features)) else {
            skip();
            return None;
        };
        let descriptor = wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        Some(pollster::block_on(adapter.request_device(&descriptor)).unwrap())
    }

    /// False within WebGL2's limits, where all geometry goes up finished.
    pub fn reads_columns(&self) -> bool {
        self.device.limits().max_storage_buffers_per_shader_stage > 0
    }

    /// That back end cannot read a pass's own depth, nor, in OpenGL ES 3.0, one with several samples.
    pub fn is_on_opengl(&self) -> bool {
        self.device.adapter_info().backend == wgpu::Backend::Gl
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
