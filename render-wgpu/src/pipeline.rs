//! Render pipelines, each made when it is first needed.

use std::collections::HashMap;

use emberlane::draw::Columns;
use emberlane::effect::{Blend, ColorSpace, Material};
use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
use wgpu::{BlendComponent, BlendOperation, BlendState, CompareFunction, PrimitiveTopology};

use crate::Viewpoint;
use crate::gpu::Gpu;
use crate::mesh::{QUADS_IN_A_GROUP, VERTEX_LAYOUT};

const SOURCE: &str = concat!(
    include_str!("shaders/records.wgsl"),
    include_str!("shaders/particle.wgsl"),
    include_str!("shaders/vertex.wgsl"),
    include_str!("shaders/sprite.wgsl"),
    include_str!("shaders/ribbon.wgsl"),
    include_str!("shaders/model.wgsl"),
    include_str!("shaders/cell.wgsl"),
    include_str!("shaders/fragment.wgsl"),
);

/// What the vertex shader makes of the particles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// In the order of the columns.
    Sprites,
    SortedSprites,
    Chain,
    Trails,
    Models,
}

/// The part of a pipeline that a pool decides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub kind: Kind,
    /// Whether its sprites show parts of their texture.
    pub shows_cells: bool,
    blend: BlendState,
    replaces: bool,
    premultiplies: bool,
    has_cutoff: bool,
    writes_depth: bool,
    is_soft: bool,
    is_one_sided: bool,
    is_linear: bool,
}

impl Style {
    pub fn new(kind: Kind, material: &Material, space: ColorSpace) -> Self {
        Self {
            kind,
            shows_cells: false,
            blend: blend_state(material.blend),
            replaces: matches!(material.blend, Blend::Opaque | Blend::Replace),
            premultiplies: material.blend != Blend::Opaque,
            has_cutoff: material.alpha_cutoff > 0.0,
            writes_depth: material.writes_depth,
            is_soft: material.soft_depth > 0.0 && material.blend != Blend::Opaque,
            is_one_sided: material.one_sided && kind != Kind::Models,
            is_linear: space == ColorSpace::Linear,
        }
    }
}

/// The formulas of [`Blend`], for a premultiplied source. The target's alpha counts what is covered.
fn blend_state(blend: Blend) -> BlendState {
    let sum =
        |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let keeping_alpha = |color| BlendState { color, alpha: sum(Zero, One) };
    match blend {
        Blend::Additive => keeping_alpha(sum(One, One)),
        Blend::Multiply => keeping_alpha(sum(Dst, OneMinusSrcAlpha)),
        Blend::Screen => keeping_alpha(sum(One, OneMinusSrc)),
        Blend::Subtract => {
            keeping_alpha(BlendComponent { operation: BlendOperation::ReverseSubtract, ..sum(One, One) })
        }
        Blend::Opaque | Blend::Replace => BlendState::REPLACE,
        _ => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    }
}

/// All that tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    style: Style,
    color: wgpu::TextureFormat,
    depth: Option<(wgpu::TextureFormat, CompareFunction)>,
    samples: u32,
    target_is_linear: bool,
    has_multisampled_depth: bool,
    overdraw: bool,
}

impl Key {
    fn new(mut style: Style, viewpoint: &Viewpoint<'_>) -> Self {
        let target = viewpoint.target;
        style.writes_depth &= target.depth.is_some() && !target.depth_read_only;
        style.is_one_sided &= viewpoint.culls_sprite_backs;
        let compare =
            if target.reversed_z { CompareFunction::GreaterEqual } else { CompareFunction::LessEqual };
        Self {
            style,
            color: target.color,
            depth: target.depth.map(|format| (format, compare)),
            samples: target.samples,
            target_is_linear: target.color_space == ColorSpace::Linear,
            has_multisampled_depth: viewpoint.has_multisampled_depth(),
            overdraw: viewpoint.overdraw,
        }
    }

    /// The values of the shaders' `override`s.
    fn constants(&self) -> [(&'static str, f64); 11] {
        let style = self.style;
        [
            ("IS_SORTED", style.kind == Kind::SortedSprites),
            ("IS_MODEL", style.kind == Kind::Models),
            ("SHOWS_CELLS", style.shows_cells),
            ("PREMULTIPLIES", style.premultiplies),
            ("CAN_FADE", !style.replaces && !style.has_cutoff),
            ("HAS_CUTOFF", style.has_cutoff),
            ("DISCARDS_CLEAR", style.writes_depth && !style.replaces),
            ("IS_SOFT", style.is_soft),
            ("DECODES", !style.is_linear && self.target_is_linear),
            ("ENCODES", style.is_linear && !self.target_is_linear),
            ("SHOWS_OVERDRAW", self.overdraw),
        ]
        .map(|(name, value)| (name, f64::from(value)))
    }
}

#[derive(Default)]
pub(crate) struct Pipelines {
    /// In the order of [`Gpu::view_layouts`].
    shaders: [Option<(wgpu::ShaderModule, wgpu::PipelineLayout)>; 2],
    made: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn get(&mut self, gpu: &mut Gpu, style: Style, viewpoint: &Viewpoint<'_>) -> &wgpu::RenderPipeline {
        let key = Key::new(style, viewpoint);
        self.made.entry(key).or_insert_with(|| {
            let (module, layout) =
                self.shaders[usize::from(key.has_multisampled_depth)].get_or_insert_with(|| {
                    gpu.stats.objects_created += 2;
                    shaders(gpu, key.has_multisampled_depth)
                });
            gpu.stats.objects_created += 1;
            pipeline(&gpu.device, module, layout, &key)
        })
    }
}

fn shaders(gpu: &Gpu, has_multisampled_depth: bool) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
    let depth = if has_multisampled_depth { "texture_multisampled_2d" } else { "texture_2d" };
    let source = format!(
        "{SOURCE}
        alias SceneDepth = {depth}<f32>;
        const QUADS_IN_A_GROUP = {QUADS_IN_A_GROUP}u;
        const LONGEST_RUN = {}u;",
        Columns::MAX_LEN
    );
    let (label, source) = (Some("emberlane"), wgpu::ShaderSource::Wgsl(source.into()));
    let view_layout = &gpu.view_layouts[usize::from(has_multisampled_depth)];
    let bind_group_layouts = &[view_layout, &gpu.particles_layout, &gpu.texture_layout].map(Some);
    (
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        }),
    )
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    key: &Key,
) -> wgpu::RenderPipeline {
    let (style, constants) = (key.style, key.constants());
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let (entry_point, topology, buffers) = match style.kind {
        Kind::Sprites | Kind::SortedSprites => ("sprite_vertex", PrimitiveTopology::TriangleList, &[][..]),
        Kind::Chain => ("chain_vertex", PrimitiveTopology::TriangleList, &[][..]),
        Kind::Trails => ("trail_vertex", PrimitiveTopology::TriangleStrip, &[][..]),
        Kind::Models => ("model_vertex", PrimitiveTopology::TriangleList, &[VERTEX_LAYOUT][..]),
    };
    let blend = if key.overdraw { blend_state(Blend::Additive) } else { style.blend };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry_point),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry_point),
            compilation_options: options.clone(),
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology,
            // From the front, a sprite's corners run clockwise, which is wgpu's back.
            cull_mode: style.is_one_sided.then_some(wgpu::Face::Front),
            ..Default::default()
        },
        depth_stencil: key.depth.map(|(format, compare)| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(style.writes_depth),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("shade"),
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState {
                format: key.color,
                blend: Some(blend).filter(|&blend| blend != BlendState::REPLACE),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
