//! Draws particles into a wgpu render pass.
