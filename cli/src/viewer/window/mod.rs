//! The event loop, which draws only while there is something new to see.

mod grid;
mod screen;
mod viewer;
mod viewport;
mod widgets;

use std::time::{Duration, Instant};

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::{Mode, session::Session};
use crate::{console::Failure, simulation::Accelerator};
use viewer::Viewer;
pub use viewport::DrawStats;

/// The time between polls of the watched files.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// The least time between frames, where no display's refresh sets the pace.
const FRAME_INTERVAL: Duration = Duration::from_millis(4);

struct App {
    session: Session,
    mode: Mode,
    /// The window's first size, in logical pixels.
    size: UVec2,
    viewer: Option<Viewer>,
    next_watch: Instant,
    next_frame: Option<Instant>,
    result: Result<(), Failure>,
}

pub fn run(session: Session, mode: Mode, size: UVec2) -> Result<(), Failure> {
    let events = EventLoop::new().map_err(|_| unavailable("there is no display to open a window on"))?;
    let mut app = App {
        session,
        mode,
        size,
        viewer: None,
        next_watch: Instant::now(),
        next_frame: None,
        result: Ok(()),
    };
    events.run_app(&mut app).map_err(|error| Failure::Error(format!("the window was lost: {error}")))?;
    app.result
}

fn unavailable(why: &str) -> Failure {
    Failure::Error(format!("{why}; `emberlane render FILE -o OUT.gif` needs no display and no GPU"))
}

impl App {
    fn end(&mut self, events: &ActiveEventLoop, result: Result<(), Failure>) {
        (self.viewer, self.result) = (None, result);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.viewer.is_none() {
            match Viewer::open(events, self.size) {
                Ok(viewer) => {
                    self.session.accelerator = Accelerator::on(self.session.shared.simulate, viewer.gpu());
                    self.viewer = Some(viewer);
                }
                Err(why) => self.end(events, Err(unavailable(&why))),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        let now = Instant::now();
        match event {
            WindowEvent::CloseRequested => match &mut self.mode {
                Mode::Play(_) => self.end(events, Ok(())),
                Mode::Edit(editor) => {
                    editor.ask_to_quit();
                    self.next_frame = Some(now);
                }
            },
            WindowEvent::Destroyed => self.end(events, Ok(())),
            WindowEvent::RedrawRequested => match viewer.frame(&mut self.session, &mut self.mode) {
                Ok(_) if viewer.wants_to_quit() => self.end(events, Ok(())),
                Ok(wait) => self.next_frame = now.checked_add(wait.max(FRAME_INTERVAL)),
                Err(why) => self.end(events, Err(Failure::Error(format!("cannot draw: {why}")))),
            },
            _ if viewer.take(&event) => self.next_frame = Some(now),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(viewer) = &self.viewer else { return };
        let now = Instant::now();
        if now >= self.next_watch {
            self.next_watch = now + WATCH_INTERVAL;
            self.session.watch();
            let has_news = match &mut self.mode {
                Mode::Play(library) => library.update(),
                Mode::Edit(editor) => editor.watch(),
            };
            if has_news || self.session.is_loading() {
                self.next_frame = Some(now);
            }
        }
        if self.next_frame.take_if(|at| *at <= now).is_some() {
            viewer.request_frame();
        }
        let wake = self.next_frame.map_or(self.next_watch, |at| at.min(self.next_watch));
        events.set_control_flow(ControlFlow::WaitUntil(wake));
    }
}
