//! Pictures that are drawn on a GPU and read back.

use emberlane::{draw::View, effect::ColorSpace};
use emberlane_wgpu::Renderer;
use image::RgbImage;

use super::{Canvas, Gpu};
use crate::preview::{Lens, Staging};

/// Draws the pictures that [`Preview`](crate::preview::Preview) does.
pub struct GpuPreview {
    pub gpu: Gpu,
    /// The renderer, to which an effect has to be [added](super::add_effect) before it is drawn.
    pub renderer: Renderer,
    canvas: Canvas,
}

impl GpuPreview {
    pub fn new(gpu: Gpu) -> Result<Self, String> {
        let renderer = Renderer::new(&gpu.device, &gpu.queue).map_err(|error| error.to_string())?;
        Ok(Self { renderer, canvas: Canvas::new(&gpu), gpu })
    }

    /// The picture of `view`, blended in `space` and staged, or over a bare sRGB background.
    pub fn draw(
        &mut self,
        view: View<'_>,
        lens: &Lens,
        space: ColorSpace,
        staging: impl Into<Staging>,
    ) -> Result<RgbImage, String> {
        let (viewpoint, staging) = (self.canvas.fit(lens, space)?, &staging.into());
        self.canvas.prepare(&mut self.renderer, &Vec::from_iter(view.items()), &viewpoint, staging)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.canvas.clear(&mut encoder, staging, space);
        self.canvas.draw(&mut encoder, &viewpoint, lens, staging, None);
        self.canvas.resolve(&mut encoder, staging, space);
        read_back(&self.gpu, encoder, self.canvas.picture().texture())
    }
}

/// Submits the encoder's work, and waits for the RGBA8 texture that it leaves.
fn read_back(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> Result<RgbImage, String> {
    let (width, height) = (texture.width(), texture.height());
    let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("read back"),
        size: u64::from(stride) * u64::from(height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);
    gpu.check()?;

    let (sender, mapping) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
    gpu.check()?;
    mapping.recv().map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;

    let (bytes, mut picture) = (buffer.get_mapped_range(..), RgbImage::new(width, height));
    for (pixels, row) in picture.rows_mut().zip(bytes.chunks(stride as usize)) {
        pixels.zip(row.as_chunks().0).for_each(|(pixel, &[r, g, b, _])| pixel.0 = [r, g, b]);
    }
    Ok(picture)
}
