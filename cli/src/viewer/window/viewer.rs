//! One frame: input, then the simulation, then the viewport, and the controls over that.

use std::time::{Duration, Instant};

use egui::ViewportId;
use glam::UVec2;
use winit::{dpi::LogicalSize, event::WindowEvent, event_loop::ActiveEventLoop, window::Window};

use super::{screen::Screen, viewport::Viewport, widgets::WidgetLog};
use crate::console::{diagnostics, plain};
use crate::gpu::{Gpu, attachment};
use crate::viewer::{Mode, session::Session, ui::Controls};

/// The most of a frame that is spent on simulating, beyond the step in hand.
const SIMULATION_BUDGET: Duration = Duration::from_millis(14);
/// A longer wait for a frame was a stall, and the effect does not make up for it.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// The wait before a frame that was skipped is tried again.
const RETRY: Duration = Duration::from_millis(50);

pub struct Viewer {
    viewport: Viewport,
    controls: Controls,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    title: String,
    widget_log: Option<WidgetLog>,
    /// When the last frame began, if the effect was playing then.
    last_frame: Option<Instant>,
    screen: Screen,
}

impl Viewer {
    pub fn open(events: &ActiveEventLoop, size: UVec2) -> Result<Self, String> {
        let attributes = Window::default_attributes()
            .with_title("emberlane")
            .with_inner_size(LogicalSize::new(size.x, size.y));
        let window =
            events.create_window(attributes).map_err(|error| format!("cannot open a window: {error}"))?;
        let screen = Screen::new(window)?;
        let (gpu, context) = (&screen.gpu, egui::Context::default());
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(&gpu.device, screen.format(), options);
        let viewport = Viewport::new(gpu, &mut painter)?;
        let controls = Controls::new(&context, viewport.picture(), gpu.name());
        let scale = Some(screen.window.scale_factor() as f32);
        let largest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let widget_log = WidgetLog::if_asked_for(&context);
        let input = egui_winit::State::new(context, ViewportId::ROOT, &screen.window, scale, None, largest);
        Ok(Self {
            viewport,
            controls,
            input,
            painter,
            title: String::new(),
            widget_log,
            last_frame: None,
            screen,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.screen.gpu
    }

    /// Hands an event to the controls, and says whether it calls for a frame.
    pub fn take(&mut self, event: &WindowEvent) -> bool {
        self.input.on_window_event(&self.screen.window, event).repaint
    }

    pub fn request_frame(&self) {
        self.screen.window.request_redraw();
    }

    pub fn wants_to_quit(&self) -> bool {
        self.controls.quits
    }

    /// Draws, and says how long the next frame can wait.
    pub fn frame(&mut self, session: &mut Session, mode: &mut Mode) -> Result<Duration, String> {
        let Some(target) = self.screen.acquire()? else { return Ok(RETRY) };
        let (window, context) = (self.screen.window.clone(), self.input.egui_ctx().clone());
        let input = self.input.take_egui_input(&window);
        let mut output = context.run_ui(input, |ui| match mode {
            Mode::Play(library) => self.controls.show(ui, session, library),
            Mode::Edit(editor) => editor.show(ui, &mut self.controls, session),
        });
        let widgets = output.platform_output.accesskit_update.take();
        self.input.handle_platform_output(&window, std::mem::take(&mut output.platform_output));

        // The controls show what this changes one frame later.
        let was_busy = session.is_busy();
        session.load(&mut |input| self.viewport.upload(input));
        self.simulate(session);
        // The editor's half-typed expressions would flood the terminal.
        if let Mode::Play(_) = mode {
            diagnostics::print(session.take_new_diagnostics());
        }
        self.set_title(session, matches!(mode, Mode::Edit(editor) if editor.is_modified()));
        let wait = output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |it| it.repaint_delay);

        let mut encoder = self.screen.gpu.device.create_command_encoder(&Default::default());
        let display = self.controls.display;
        if let Some(drawn) = self.viewport.draw(&mut encoder, &mut self.painter, session, display) {
            self.controls.meters.drawn(drawn);
        }
        self.paint(encoder, &context, output, &target.texture);
        window.pre_present_notify();
        target.present();
        self.screen.gpu.check()?;
        if let Some((log, widgets)) = self.widget_log.as_mut().zip(widgets) {
            log.write(&context, &widgets, !wait.is_zero() && !was_busy)?;
        }
        Ok(if was_busy { Duration::ZERO } else { wait })
    }

    fn simulate(&mut self, session: &mut Session) {
        let now = Instant::now();
        let elapsed = self.last_frame.map(|then| now - then);
        self.last_frame = (!session.is_paused).then_some(now);
        let steps =
            |session: &Session| session.scene.as_ref().map_or(0, |it| it.timeline.simulation().steps());
        let before = steps(session);
        let seconds = elapsed.unwrap_or_default().min(LONGEST_FRAME).as_secs_f64();
        session.advance(seconds, || now.elapsed() > SIMULATION_BUDGET);
        self.controls
            .meters
            .simulated(elapsed, now.elapsed().checked_div(steps(session).saturating_sub(before)));
    }

    fn set_title(&mut self, session: &Session, is_modified: bool) {
        let name = session.file().file_name().unwrap_or_default().to_string_lossy();
        let state = match (session.has_errors(), &session.scene) {
            (true, _) => " (error)",
            (false, None) => " (loading)",
            (false, Some(_)) => "",
        };
        let title = format!("{}{}{state} - emberlane", plain(&name), if is_modified { "*" } else { "" });
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
    }

    /// Adds the controls to the encoder's work, and submits it.
    fn paint(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        context: &egui::Context,
        output: egui::FullOutput,
        target: &wgpu::Texture,
    ) {
        let (device, queue) = (&self.screen.gpu.device, &self.screen.gpu.queue);
        for (id, change) in &output.textures_delta.set {
            self.painter.update_texture(device, queue, *id, change);
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let size_in_pixels = [target.width(), target.height()];
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let view = target.create_view(&Default::default());
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("controls"),
            color_attachments: &[attachment(&view, wgpu::LoadOp::Clear(wgpu::Color::BLACK))],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.iter().for_each(|id| self.painter.free_texture(id));
    }
}
