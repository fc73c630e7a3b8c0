//! What the player hears and sees, which no rollback can take back.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use emberlane::draw::{Camera, Frame};
use emberlane::glam::Vec3;
use emberlane::{EventKind, World, WorldError};

use crate::game::TICK;

/// More sounds than one rollback can reach back over.
const REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Speaker {
    recent: VecDeque<u64>,
    pub played: usize,
    pub skipped: usize,
}

impl Speaker {
    /// Plays the signals of the last step, except those that an earlier run of it has played.
    pub fn listen(&mut self, world: &World) -> Result<(), WorldError> {
        for event in world.events() {
            let EventKind::Signal { signal, .. } = event.kind else { continue };
            let sound = &world.program(event.instance)?.effect().signals[signal];
            if self.recent.contains(&event.id) {
                println!("{:.2} s: `{sound}` again, at {:.1}, is skipped", world.time(), event.position);
                self.skipped += 1;
            } else {
                println!("{:.2} s: `{sound}` plays at {:.1}", world.time(), event.position);
                self.played += 1;
                self.recent.truncate(REMEMBERED - 1);
                self.recent.push_front(event.id);
            }
        }
        Ok(())
    }
}

/// A render thread. Two frames go to it and come back in turn, so the game steps while it draws.
pub struct Screen {
    full: Sender<Frame>,
    empty: Receiver<Frame>,
    thread: JoinHandle<usize>,
}

impl Screen {
    pub fn open() -> Self {
        let ((full, to_draw), (drawn, empty)) = (channel::<Frame>(), channel());
        let thread = thread::spawn(move || {
            (0..2).for_each(|_| _ = drawn.send(Frame::new()));
            let mut quads = 0;
            for frame in to_draw {
                quads += draw(&frame);
                _ = drawn.send(frame);
            }
            quads
        });
        Self { full, empty, thread }
    }

    pub fn show(&self, world: &World) {
        let mut frame = self.empty.recv().expect("the render thread is running");
        frame.copy_from(world.view());
        self.full.send(frame).expect("the render thread is running");
    }

    /// Returns the number of quads that it has drawn.
    pub fn close(self) -> usize {
        drop(self.full);
        self.thread.join().expect("drawing does not panic")
    }
}

/// Stands in for a display at twice the tick rate, and counts the quads that it would get.
fn draw(frame: &Frame) -> usize {
    let camera = Camera::perspective(Vec3::new(24.0, 8.0, 70.0), Vec3::NEG_Z, Vec3::Y, 1.0, 1080);
    let items = [0.0, TICK / 2.0].into_iter().flat_map(|lead| frame.view().advanced(lead).items());
    items.map(|item| item.particles().filter_map(|particle| item.quad(&particle, &camera)).count()).sum()
}
