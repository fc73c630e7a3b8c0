//! What can go wrong.

use std::fmt;

use emberlane::Program;
use emberlane::draw::Item;

/// Why something cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// One of the device's limits is lower even than WebGL2's.
    #[non_exhaustive]
    UnsupportedDevice {
        /// The limit's name in [`wgpu::Limits`].
        name: &'static str,
        /// The least that will do.
        needed: u32,
        /// The device's limit.
        limit: u32,
    },
    /// The device cannot draw into this [`Target`](crate::Target), or read this depth or colour of the scene.
    #[non_exhaustive]
    UnsupportedTarget {
        /// The format at fault.
        format: wgpu::TextureFormat,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// There is not one image for each of the effect's textures.
    #[non_exhaustive]
    ImageCount {
        /// The effect's textures.
        expected: usize,
        /// The images.
        given: usize,
    },
    /// An image is empty, or does not have four bytes for each pixel.
    #[non_exhaustive]
    ImageSize {
        /// The texture's name.
        name: String,
        /// Pixels across and down.
        size: [u32; 2],
        /// The bytes that were given.
        bytes: usize,
    },
    /// An image has a side that is longer than the device allows.
    #[non_exhaustive]
    TextureTooLarge {
        /// The texture's name.
        name: String,
        /// Pixels across and down.
        size: [u32; 2],
        /// The longest side that is allowed.
        limit: u32,
    },
    /// Something that cannot be split does not fit in one buffer.
    #[non_exhaustive]
    TooLarge {
        /// What it is.
        what: &'static str,
        /// The bytes that it takes.
        bytes: u64,
        /// The most that it may take.
        limit: u64,
    },
    /// An item's program has not been [added](crate::Renderer::add_program).
    #[non_exhaustive]
    UnknownProgram {
        /// The name of its effect.
        name: String,
    },
    /// An item is [offloaded](emberlane::offload), but not to a simulator of this device.
    #[non_exhaustive]
    Offloaded {
        /// The name of its effect.
        name: String,
    },
    /// The host's [`Shader`](crate::Shader) cannot be used.
    #[non_exhaustive]
    Shader {
        /// What is wrong. A place in the WGSL has the line numbers of the host's own text.
        message: String,
    },
    /// The effect has no pool with this index.
    #[non_exhaustive]
    NoSuchPool {
        /// The name of the effect.
        name: String,
        /// The index that was given.
        pool: usize,
    },
    /// The device did not give particles back, since it is lost or out of memory, or since wasm cannot wait for it.
    ReadBack,
}

impl Error {
    pub(crate) fn unknown(program: &Program) -> Self {
        Self::UnknownProgram { name: program.effect().name.clone() }
    }

    pub(crate) fn offloaded(item: &Item<'_>) -> Self {
        Self::Offloaded { name: item.program().effect().name.clone() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedDevice { name, needed, limit } => {
                write!(f, "drawing needs a `{name}` of {needed}, and the device has {limit}")
            }
            Self::UnsupportedTarget { format, reason } => write!(f, "{format:?} {reason}"),
            Self::ImageCount { expected, given } => {
                write!(f, "the effect needs an image for each of its textures: {expected}, not {given}")
            }
            Self::ImageSize { name, size: [width, height], bytes } => {
                write!(f, "texture `{name}`: {bytes} bytes are not an RGBA image of {width} x {height}")
            }
            Self::TextureTooLarge { name, size: [width, height], limit } => {
                write!(f, "texture `{name}` is {width} x {height}, and the device allows {limit} a side")
            }
            Self::TooLarge { what, bytes, limit } => {
                write!(f, "{what} would take {bytes} bytes in one buffer, and the limit is {limit}")
            }
            Self::UnknownProgram { name } => {
                write!(f, "effect `{name}` was not given to `Renderer::add_program`")
            }
            Self::Offloaded { name } => {
                write!(f, "effect `{name}` is simulated somewhere other than on this device")
            }
            Self::Shader { message } => write!(f, "the shader cannot be used: {message}"),
            Self::NoSuchPool { name, pool } => write!(f, "effect `{name}` has no pool {pool}"),
            Self::ReadBack => f.write_str("the particles could not be read back from the device"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn check_fits(what: &'static str, bytes: u64, limit: u64) -> Result<(), Error> {
    if bytes <= limit { Ok(()) } else { Err(Error::TooLarge { what, bytes, limit }) }
}
