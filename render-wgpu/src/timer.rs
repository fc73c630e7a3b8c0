//! The GPU's time for a render pass.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use wgpu::{BufferAsyncError, BufferUsages};

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// Times one render pass in each frame, without ever waiting for the GPU.
#[derive(Debug)]
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    nanoseconds_a_tick: f64,
    /// Tells when `readable` has been mapped, while a reading is on its way.
    pending: Option<Receiver<Result<(), BufferAsyncError>>>,
    latest: Option<Duration>,
}

impl Timer {
    /// `None` if the device lacks [`wgpu::Features::TIMESTAMP_QUERY`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        let label = Some("emberlane timer");
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            nanoseconds_a_tick: queue.get_timestamp_period().into(),
            pending: None,
            latest: None,
        })
    }

    /// The `timestamp_writes` of the pass to time.
    pub fn pass_writes(&self) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// Call it when that pass has ended. It skips the frame if an earlier reading is still on its way.
    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.collect();
        if self.pending.is_none() {
            let (sender, receiver) = channel();
            encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
            // Sending fails only if the timer has been dropped.
            encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |mapped| {
                _ = sender.send(mapped)
            });
            self.pending = Some(receiver);
        }
    }

    /// The newest reading that has arrived. They arrive when the host submits or polls, a few frames late.
    pub fn latest(&mut self) -> Option<Duration> {
        self.collect();
        self.latest
    }

    fn collect(&mut self) {
        match self.pending.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(Ok(Ok(()))) => {
                let [start, end]: [u64; 2] =
                    bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..));
                self.readable.unmap();
                let nanoseconds = end.saturating_sub(start) as f64 * self.nanoseconds_a_tick;
                self.latest = Some(Duration::from_nanos(nanoseconds as u64));
            }
            // The encoder was never submitted, or the device is lost.
            Some(_) => {}
        }
        self.pending = None;
    }
}
