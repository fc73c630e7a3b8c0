//! The attachments of the host's render pass.

use emberlane::effect::ColorSpace;
use wgpu::{Features, TextureFormat, TextureFormatFeatureFlags, TextureSampleType, TextureUsages};

use crate::Error;

/// Describes the render pass that particles are drawn in. It has one colour attachment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The format of the colour attachment's view.
    pub color: TextureFormat,
    /// The space in which the attachment is written and blended. The fragments of an effect in the
    /// other space are converted.
    pub color_space: ColorSpace,
    /// The format of the depth attachment, if there is one.
    pub depth: Option<TextureFormat>,
    /// Whether depth is 1 at the near plane and 0 at the far one.
    pub reversed_z: bool,
    /// Whether the pass may not write depth, as when its attachment is also the
    /// [scene depth](crate::Viewpoint::scene_depth).
    pub depth_read_only: bool,
    /// Samples in a pixel.
    pub samples: u32,
}

impl Target {
    /// One sample and no depth. An `…Srgb` or float format is taken to be written in linear values,
    /// and any other in sRGB-encoded ones.
    pub fn new(color: TextureFormat) -> Self {
        let color_space =
            if color.is_srgb() || is_float(color) { ColorSpace::Linear } else { ColorSpace::Srgb };
        Self { color, color_space, depth: None, reversed_z: false, depth_read_only: false, samples: 1 }
    }

    /// Refuses what would make wgpu refuse a pipeline, as far as a device can tell.
    pub(crate) fn check(&self, features: Features) -> Result<(), Error> {
        let require = |holds, format, reason| {
            if holds { Ok(()) } else { Err(Error::UnsupportedTarget { format, reason }) }
        };
        // With this feature a format can do more than is guaranteed, and only the adapter knows what.
        let may_do_more = features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

        for format in [self.color].into_iter().chain(self.depth) {
            require(
                features.contains(format.required_features()),
                format,
                "needs a feature that the device lacks",
            )?;
            let guaranteed = format.guaranteed_format_features(features);
            let is_attachment = guaranteed.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT);
            require(is_attachment || may_do_more && !format.is_compressed(), format, "cannot be drawn into")?;
            let has_samples = guaranteed.flags.sample_count_supported(self.samples)
                || may_do_more && matches!(self.samples, 2 | 4 | 8 | 16);
            require(has_samples, format, "cannot have that many samples")?;
        }
        let is_float = matches!(self.color.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        let flags = self.color.guaranteed_format_features(features).flags;
        let blends = flags.contains(TextureFormatFeatureFlags::BLENDABLE) || may_do_more && is_float;
        require(blends && self.color.has_color_aspect(), self.color, "cannot be blended")?;
        self.depth.map_or(Ok(()), |depth| require(depth.has_depth_aspect(), depth, "is not a depth format"))
    }
}

/// Whether a format of red, green and blue holds values above 1.
pub(crate) fn is_float(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    matches!(format, Rg11b10Ufloat | Rgba16Float | Rgba32Float)
}
