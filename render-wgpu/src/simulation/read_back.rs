//! Fetches particles from the GPU, for tools and tests.

use std::sync::mpsc::channel;

use emberlane::draw::{Frame, View};
use emberlane::offload::copy_view;
use wgpu::BufferUsages as Usage;

use super::{Resident, Simulator, buffer};
use crate::Error;

impl Simulator {
    /// Like [`Frame::copy_from`], but the pools on the GPU get their particles too.
    ///
    /// It waits for the device, so it is not for a game's frame.
    ///
    /// # Errors
    /// If a pool is simulated on another device, or this one is lost. On wasm, which cannot wait,
    /// any pool on the GPU is an error.
    pub fn read_back(&self, view: View<'_>, frame: &mut Frame) -> Result<(), Error> {
        copy_view(view, frame, |item| {
            let own = Resident::of(item).filter(|(resident, _)| resident.is_on(&self.0.device));
            let (resident, mark) = own.ok_or_else(|| Error::offloaded(item))?;
            if cfg!(target_family = "wasm") {
                return Err(Error::ReadBack);
            }
            resident.catch_up(mark);
            let mut words = Vec::new();
            for chunk in &resident.chunks {
                self.fetch(&chunk.words, &mut words).ok_or(Error::ReadBack)?;
            }
            Ok(words)
        })
    }

    fn fetch(&self, source: &wgpu::Buffer, words: &mut Vec<u32>) -> Option<()> {
        let readable =
            buffer(&self.0.device, "emberlane read back", source.size(), Usage::MAP_READ | Usage::COPY_DST);
        let (mut encoder, (sender, receiver)) =
            (self.0.device.create_command_encoder(&Default::default()), channel());
        encoder.copy_buffer_to_buffer(source, 0, &readable, 0, None);
        encoder
            .map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |mapped| _ = sender.send(mapped));
        self.0.queue.submit([encoder.finish()]);
        self.0.device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        receiver.recv().ok()?.ok()?;
        words.extend_from_slice(bytemuck::cast_slice(&readable.get_mapped_range(..)));
        Some(())
    }
}
