//! A window with a scene of its own, and particles that are hidden by it and fade into it.
//!
//! `cargo run --release -p emberlane-wgpu --example campfire`

mod effect;
mod scene;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use emberlane::draw::Camera;
use emberlane::glam::{self, Vec3};
use emberlane::{Program, Spawn, World};
use emberlane_wgpu::{DrawList, Image, Renderer, Target, Viewpoint};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use scene::Scene;

const FIELD_OF_VIEW: f32 = 0.7;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let mut app = App { game: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    scene: Scene,
    world: World,
    renderer: Renderer,
    list: DrawList,
    last_frame: Instant,
    yaw: f32,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Outcome<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("campfire"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw to this window")?;
        config.format = config.format.add_srgb_suffix();

        // Once for each effect: compile it, and give the renderer its images.
        let program = Program::compile(&effect::campfire())?;
        let mut renderer = Renderer::new(&device, &queue)?;
        let (side, pixels) = (effect::PUFF_SIDE, effect::puff());
        renderer.add_program(&program, &[Image::new(side, side, &pixels)])?;
        let mut world = World::new();
        world.spawn(&program, Spawn::at(Vec3::ZERO))?;

        let (scene, list, last_frame) = (Scene::new(&device, config.format), DrawList::new(), Instant::now());
        let mut game = Self {
            window,
            surface,
            config,
            device,
            queue,
            scene,
            world,
            renderer,
            list,
            last_frame,
            yaw: 0.0,
        };
        game.fit_window();
        Ok(game)
    }

    fn fit_window(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
        self.scene.resize(&self.device, self.config.width, self.config.height);
    }

    fn frame(&mut self) -> Outcome {
        self.window.request_redraw();
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        self.world.step(seconds);
        self.yaw += 0.15 * seconds;

        use wgpu::CurrentSurfaceTexture::{Lost, Outdated, Suboptimal, Success};
        let frame = match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => frame,
            Outdated => {
                self.fit_window();
                return Ok(());
            }
            Lost => return Err("the window's surface is lost".into()),
            _ => return Ok(()),
        };
        let color = frame.texture.create_view(&Default::default());

        // The game's own camera.
        let (eye, middle) = (Vec3::new(6.5 * self.yaw.sin(), 2.4, 6.5 * self.yaw.cos()), Vec3::Y * 1.2);
        let aspect = self.config.width as f32 / self.config.height as f32;
        let view_projection = glam::camera::rh::proj::directx::perspective(FIELD_OF_VIEW, aspect, 0.1, 100.0)
            * glam::camera::rh::view::look_at_mat4(eye, middle, Vec3::Y);

        // Soft particles read the depth attachment, so their pass must not write it.
        let mut target = Target::new(self.config.format);
        (target.depth, target.depth_read_only) = (Some(scene::DEPTH_FORMAT), true);
        let camera = Camera::perspective(eye, middle - eye, Vec3::Y, FIELD_OF_VIEW, self.config.height);
        let mut viewpoint = Viewpoint::new(camera, view_projection, target);
        viewpoint.scene_depth = Some(&self.scene.depth);
        self.renderer.prepare(self.world.view().items(), &mut [(&mut self.list, &viewpoint)])?;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.scene.draw(&self.queue, &mut encoder, &color, view_projection);
        self.list.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.scene.depth,
                depth_ops: None,
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
        frame.present();
        Ok(())
    }
}

struct App {
    game: Option<Game>,
    outcome: Outcome,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Box<dyn Error>) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Game::new(event_loop) {
            Ok(game) => self.game = Some(game),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => game.fit_window(),
            WindowEvent::RedrawRequested => game.frame().unwrap_or_else(|error| self.fail(event_loop, error)),
            _ => {}
        }
    }
}
