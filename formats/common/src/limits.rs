//! Bounds on the time and memory that a file can cost.

/// What one load may take. Each is checked before the memory is allocated, and each default is far
/// above real files. The kernel's own limits on an effect are in [`emberlane::limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one file. Default: 64 MiB.
    pub file_bytes: u64,
    /// Bytes in all the files that an effect refers to and in their decoded images. Default: 384 MiB.
    pub asset_bytes: u64,
    /// Levels of brackets in a file. Default: 64.
    pub nesting: usize,
    /// Values in one file, and curve keys and points in one whole effect. Default: 500,000.
    pub values: usize,
    /// Bytes in the nodes, keys and meshes of one parsed model. Default: 128 MiB.
    pub model_bytes: u64,
    /// Pixels in one image. Default: 8192 × 4096.
    pub image_pixels: u64,
    /// Folder entries that one stage of a search looks at. Default: 50,000.
    pub walk_entries: usize,
    /// Bytes that one stage of a search reads to learn files' ids. Default: 16 MiB.
    pub walk_bytes: u64,
    /// Diagnostics kept for one file. The rest are counted. Default: 100.
    pub diagnostics: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 64 << 20,
            asset_bytes: 384 << 20,
            nesting: 64,
            values: 500_000,
            model_bytes: 128 << 20,
            image_pixels: 8192 * 4096,
            walk_entries: 50_000,
            walk_bytes: 16 << 20,
            diagnostics: 100,
        }
    }
}
