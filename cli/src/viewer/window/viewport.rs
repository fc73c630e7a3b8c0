//! The picture of the scene, which the controls show as an image.

use std::time::{Duration, Instant};

use emberlane::draw::{Camera, Item};
use emberlane::{Program, effect::ColorSpace};
use emberlane_wgpu::{Renderer, Stats, Timer};
use glam::{Affine3A, UVec2};
use wgpu::{CommandEncoder, FilterMode};

use super::grid::Grid;
use crate::gpu::{Canvas, Gpu, add_effect};
use crate::viewer::{prop::Prop, scene::Scene, session::Session, ui::DisplayOptions};
use crate::{input::Input, preview::Lens, preview::Staging};

pub struct Viewport {
    gpu: Gpu,
    renderer: Renderer,
    canvas: Canvas,
    grid: Grid,
    timer: Option<Timer>,
    /// The program whose textures and meshes the renderer holds.
    program: Option<Program>,
    /// Likewise for the model that stands in the scene.
    prop: Option<Program>,
    picture: egui::TextureId,
    /// The setting of the picture that the canvas holds.
    shown: Option<Setting>,
}

/// All that a picture depends on, besides the particles.
#[derive(PartialEq)]
struct Setting {
    camera: Camera,
    size: UVec2,
    staging: Staging,
    grid: bool,
    overdraw: bool,
    prop: Option<(usize, Affine3A)>,
}

/// What one picture took.
pub struct DrawStats {
    pub stats: Stats,
    /// The time spent culling, sorting and uploading.
    pub preparing: Duration,
    /// The GPU time of a recent picture's floor and particles, if the device can tell.
    pub on_gpu: Option<Duration>,
}

impl Viewport {
    pub fn new(gpu: &Gpu, painter: &mut egui_wgpu::Renderer) -> Result<Self, String> {
        let canvas = Canvas::new(gpu);
        Ok(Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(&gpu.device, &gpu.queue).map_err(|error| error.to_string())?,
            grid: Grid::default(),
            timer: Timer::new(&gpu.device, &gpu.queue),
            program: None,
            prop: None,
            shown: None,
            picture: painter.register_native_texture(&gpu.device, canvas.picture(), FilterMode::Nearest),
            canvas,
        })
    }

    pub fn picture(&self) -> egui::TextureId {
        self.picture
    }

    /// Replaces the effect that the renderer holds. If that fails, the old one stays.
    pub fn upload(&mut self, input: &Input) -> Result<(), String> {
        add_effect(&mut self.renderer, &input.program, &input.images)?;
        if let Some(old) = self.program.replace(input.program.clone()) {
            self.renderer.remove_program(&old);
        }
        Ok(())
    }

    fn upload_prop(&mut self, prop: Option<&Prop>) -> Result<(), String> {
        if self.prop.as_ref().map(Program::id) != prop.map(|prop| prop.program.id()) {
            self.prop.take().inspect(|old| self.renderer.remove_program(old));
            prop.iter().try_for_each(|prop| add_effect(&mut self.renderer, &prop.program, &prop.images))?;
            self.prop = prop.map(|prop| prop.program.clone());
        }
        Ok(())
    }

    /// Makes a new picture, unless there is no scene, it is seeking, or nothing has changed. The old one then stays.
    pub fn draw(
        &mut self,
        encoder: &mut CommandEncoder,
        painter: &mut egui_wgpu::Renderer,
        session: &Session,
        display: DisplayOptions,
    ) -> Option<Result<DrawStats, String>> {
        let scene = session.scene.as_ref()?;
        let mut items = Vec::from_iter(scene.timeline.view()?.items());
        let prop = session.prop.as_ref().filter(|_| !display.overdraw);
        items.extend(prop.iter().flat_map(|prop| prop.view().items()));
        let lens = scene.orbit.lens(session.size);
        let setting = Some(Setting {
            camera: lens.camera,
            size: lens.size,
            staging: scene.staging(&display),
            grid: display.grid,
            overdraw: display.overdraw,
            prop: prop.map(|prop| (prop.program.id(), prop.transform())),
        });
        if !scene.timeline.take_change() && setting == self.shown {
            return None;
        }
        self.shown = setting;
        let drawn =
            self.upload_prop(prop).and_then(|()| self.draw_items(encoder, scene, &items, &lens, display));
        let (device, picture) = (&self.gpu.device, self.canvas.picture());
        painter.update_egui_texture_from_wgpu_texture(device, picture, FilterMode::Nearest, self.picture);
        Some(drawn)
    }

    fn draw_items(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: &Scene,
        items: &[Item<'_>],
        lens: &Lens,
        display: DisplayOptions,
    ) -> Result<DrawStats, String> {
        let space = scene.effect().color_space;
        let mut viewpoint = self.canvas.fit(lens, space)?;
        viewpoint.overdraw = display.overdraw;
        let staging = &if display.overdraw { [0; 3].into() } else { scene.staging(&display) };
        let began = Instant::now();
        let stats = self.canvas.prepare(&mut self.renderer, items, &viewpoint, staging);
        let preparing = began.elapsed();

        let mut backdrop = self.canvas.clear(encoder, staging, space);
        if display.grid && !display.overdraw && staging.floor.is_none() {
            self.grid.draw(&self.gpu, &mut backdrop, viewpoint.target.color, scene, lens, staging.background);
        }
        drop(backdrop);
        self.canvas.draw(encoder, &viewpoint, lens, staging, self.timer.as_ref().map(Timer::pass_writes));
        let on_gpu = self.timer.as_mut().and_then(|timer| {
            timer.resolve(encoder);
            timer.latest()
        });
        // The heat map's steps are even if they are shown as they are.
        self.canvas.resolve(encoder, staging, if display.overdraw { ColorSpace::Srgb } else { space });
        Ok(DrawStats { stats: stats?, preparing, on_gpu })
    }
}
