//! A window and its surface, through resizes and losses.

use std::sync::Arc;

use wgpu::{CurrentSurfaceTexture, SurfaceConfiguration, SurfaceTexture};
use winit::window::Window;

use crate::gpu::{self, Gpu};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    /// The window's surface, or `None` once it has been lost.
    surface: Option<wgpu::Surface<'static>>,
    config: SurfaceConfiguration,
    is_configured: bool,
}

impl Screen {
    pub fn new(window: Window) -> Result<Self, String> {
        let (window, instance) = (Arc::new(window), gpu::instance());
        let none = || "there is no GPU, and no software one, that can draw to a window".to_owned();
        let surface = instance.create_surface(window.clone()).map_err(|_| none())?;
        let adapter = gpu::find_adapter(&instance, Some(&surface)).ok_or_else(none)?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or_else(none)?;
        config.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&adapter).formats)
            .map_err(|error| error.to_string())?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self {
            window,
            gpu: Gpu::open(adapter)?,
            instance,
            surface: Some(surface),
            config,
            is_configured: false,
        })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// The texture to draw this frame in, or `None` if it has to be skipped.
    pub fn acquire(&mut self) -> Result<Option<SurfaceTexture>, String> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(most));
        if width == 0 || height == 0 {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(
                self.instance.create_surface(self.window.clone()).map_err(|error| error.to_string())?,
            ),
        };
        if !self.is_configured || (self.config.width, self.config.height) != (width, height) {
            (self.config.width, self.config.height) = (width, height);
            surface.configure(&self.gpu.device, &self.config);
            self.gpu.check()?;
        }
        let (texture, health) = diagnose(surface.get_current_texture());
        self.is_configured = health == Health::Good;
        if health == Health::Lost {
            self.surface = None;
        }
        self.gpu.check().map(|()| texture)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Health {
    Good,
    /// The surface has to be configured again.
    Outdated,
    /// The surface has to be created again.
    Lost,
}

fn diagnose(answer: CurrentSurfaceTexture) -> (Option<SurfaceTexture>, Health) {
    match answer {
        CurrentSurfaceTexture::Success(texture) => (Some(texture), Health::Good),
        CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), Health::Outdated),
        CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, Health::Good),
        CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, Health::Outdated),
        CurrentSurfaceTexture::Lost => (None, Health::Lost),
    }
}
