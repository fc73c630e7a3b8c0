//! Textures and meshes, for the host to upload.

use alloc::vec::Vec;

use emberlane::effect::{ColorSpace, Filter, Wrap};
use emberlane::glam::{Vec2, Vec3};

use super::names::{EmberList, nth};
use super::{EmberProgram, PROGRAMS};
use crate::boundary::{EmberStatus, Sized, guard};
use crate::index_or_none;
use crate::math::{EmberColor, EmberVec2, EmberVec3};

/// What lies beyond a texture's edge.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberWrap {
    Clamp = 0,
    Repeat = 1,
    Mirror = 2,
}

impl From<Wrap> for EmberWrap {
    fn from(wrap: Wrap) -> Self {
        match wrap {
            Wrap::Repeat => Self::Repeat,
            Wrap::Mirror => Self::Mirror,
            _ => Self::Clamp,
        }
    }
}

/// An image, and how to sample it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberTexture {
    /// The name by which the host can find the image itself.
    pub name: *const core::ffi::c_char,
    /// RGBA8 with straight alpha, row by row from the top left: a placeholder if the file was missing, and null
    /// after `ember_program_load_baked` or `ember_program_free_pixels`.
    pub pixels: *const u8,
    /// Pixels across, or 0 if the library has never had them.
    pub width: u32,
    /// Pixels down, likewise.
    pub height: u32,
    /// Across and down.
    pub wrap: [EmberWrap; 2],
    /// Whether its colours are sRGB-encoded, and not linear.
    pub srgb: bool,
    /// Whether texels are left unmixed.
    pub nearest: bool,
    /// Whether smaller copies are used when it is drawn small.
    pub mipmaps: bool,
}

/// Describes the texture at an index of `EMBER_LIST_TEXTURES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_texture(
    program: EmberProgram,
    index: u32,
    out: *mut EmberTexture,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let out = unsafe { Sized::new(out, size) }?;
        PROGRAMS.read(program.id, |loaded| {
            let texture = nth(&loaded.program.effect().textures, index, "texture")?;
            let images = loaded.images.read();
            let image = images.get(index as usize);
            let (width, height, pixels) = image.map_or((0, 0, core::ptr::null()), |image| {
                (image.width, image.height, start_or_null(&image.rgba))
            });
            out.write(EmberTexture {
                name: loaded.names.list(EmberList::Textures as u32)?[index as usize].as_ptr(),
                pixels,
                width,
                height,
                wrap: texture.wrap.map(Into::into),
                srgb: texture.color_space == ColorSpace::Srgb,
                nearest: texture.filter == Filter::Nearest,
                mipmaps: texture.mipmaps,
            })
        })
    })
}

/// Frees the pixels of all a program's textures, once every renderer has uploaded them. That ends the pointers to them.
/// The textures keep their sizes, and batches merge as before.
#[unsafe(no_mangle)]
pub extern "C" fn ember_program_free_pixels(program: EmberProgram) -> EmberStatus {
    guard(|| {
        PROGRAMS.read(program.id, |loaded| {
            loaded.images.write().iter_mut().for_each(|image| image.rgba = Vec::new());
            Ok(())
        })
    })
}

/// Indexed triangles, anticlockwise when seen from outside.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberMesh {
    /// The vertices at a size of 1.
    pub positions: *const EmberVec3,
    /// A unit normal for each.
    pub normals: *const EmberVec3,
    /// Texture coordinates for each, with (0, 0) at the top left, or null.
    pub uvs: *const EmberVec2,
    /// Three for each triangle.
    pub indices: *const u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    /// Runs of the triangles, one after another. With none, all have the material's texture.
    pub part_count: u32,
}

// The vertices are lent as they are.
const _: () =
    assert!(size_of::<Vec3>() == size_of::<EmberVec3>() && size_of::<Vec2>() == size_of::<EmberVec2>());

fn start_or_null<T, U>(items: &[T]) -> *const U {
    if items.is_empty() { core::ptr::null() } else { items.as_ptr().cast() }
}

/// Describes the mesh at an index of `EMBER_LIST_MESHES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_mesh(
    program: EmberProgram,
    index: u32,
    out: *mut EmberMesh,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let (out, program) = (unsafe { Sized::new(out, size) }?, program.get()?);
        let mesh = nth(&program.effect().meshes, index, "mesh")?;
        out.write(EmberMesh {
            positions: start_or_null(&mesh.positions),
            normals: start_or_null(&mesh.normals),
            uvs: start_or_null(&mesh.uvs),
            indices: start_or_null(&mesh.triangles),
            vertex_count: mesh.positions.len() as u32,
            triangle_count: mesh.triangles.len() as u32,
            part_count: mesh.parts.len() as u32,
        })
    })
}

/// Some triangles of a mesh that look alike.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberMeshPart {
    pub triangle_count: u32,
    /// The texture that takes the place of the material's, or `EMBER_NONE`.
    pub texture: u32,
    /// Multiplies the particle's.
    pub color: EmberColor,
}

/// Describes one part of a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_mesh_part(
    program: EmberProgram,
    mesh: u32,
    part: u32,
    out: *mut EmberMeshPart,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let (out, program) = (unsafe { Sized::new(out, size) }?, program.get()?);
        let part = nth(&nth(&program.effect().meshes, mesh, "mesh")?.parts, part, "part")?;
        let (triangle_count, texture) = (part.triangles as u32, index_or_none(part.texture));
        out.write(EmberMeshPart { triangle_count, texture, color: part.color.into() })
    })
}
