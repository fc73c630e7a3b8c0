//! Render pipelines, each made when it is first needed.

use std::collections::HashMap;

use emberlane::draw::{Columns, Light};
use emberlane::effect::{Blend, ColorSpace};
use wgpu::{BlendState, CompareFunction, PrimitiveTopology};

use crate::gpu::Gpu;
use crate::library::Pass;
use crate::mesh::{QUADS_IN_A_GROUP, VERTEX_LAYOUT};
use crate::style::{GAIN, Kind, Style, blend_state};
use crate::target::is_float;
use crate::{Viewpoint, finished};

/// What every module has.
const COMMON: &str = concat!(
    include_str!("shaders/switches.wgsl"),
    include_str!("shaders/records.wgsl"),
    include_str!("shaders/particle.wgsl"),
    include_str!("shaders/vertex.wgsl"),
    include_str!("shaders/turn.wgsl"),
    include_str!("shaders/sprite.wgsl"),
    include_str!("shaders/ribbon.wgsl"),
    include_str!("shaders/model.wgsl"),
    include_str!("shaders/finished.wgsl"),
    include_str!("shaders/cell.wgsl"),
    include_str!("shaders/scene.wgsl"),
    include_str!("shaders/convert.wgsl"),
);
const PLAIN: &str = include_str!("shaders/plain.wgsl");
const RICH: &str = concat!(include_str!("shaders/rich.wgsl"), include_str!("shaders/light.wgsl"));
/// Stands in for a function of the host's.
const UNCHANGED: &str = "fn shade(in: Fragment) -> vec4f { return in.color; }";

/// How the scene's depth is read, with one sample and with several. The first takes a sampler, without which
/// OpenGL ES holds a depth texture to be incomplete, and gives 0.
const SCENE_DEPTHS: [&str; 2] = [
    "alias SceneDepth = texture_2d<f32>;
    fn stored_depth(pixel: vec2f) -> f32 {
        return textureSampleLevel(scene_depth, nearest_texel, pixel / vec2f(textureDimensions(scene_depth)), 0.0).r;
    }",
    "alias SceneDepth = texture_multisampled_2d<f32>;
    fn stored_depth(pixel: vec2f) -> f32 { return textureLoad(scene_depth, vec2u(pixel), 0).r; }",
];

/// All that tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    style: Style,
    color: wgpu::TextureFormat,
    depth: Option<(wgpu::TextureFormat, CompareFunction)>,
    samples: u32,
    target_is_linear: bool,
    has_multisampled_depth: bool,
    overdraw: bool,
    /// Whether it is the second of a [pair](Self::is_paired).
    is_gain: bool,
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
            is_gain: false,
        }
    }

    /// Any key for a target and a geometry that every device has.
    pub fn for_trial(has_multisampled_depth: bool) -> Self {
        Self {
            style: Style { is_finished: true, ..Style::default() },
            color: wgpu::TextureFormat::Rgba8Unorm,
            depth: None,
            samples: 1,
            target_is_linear: false,
            has_multisampled_depth,
            overdraw: false,
            is_gain: false,
        }
    }

    /// Whether it takes two draws to add encoded colours to light: one that adds a little, and one that multiplies. The
    /// product grows without bound, so only a target that stops at 1 can take it.
    fn is_paired(&self) -> bool {
        let Style { blend, is_linear, writes_depth, refracts, .. } = self.style;
        let adds_encoded = blend == Blend::Additive && !is_linear && self.target_is_linear;
        adds_encoded && !(is_float(self.color) || writes_depth || refracts || self.overdraw)
    }

    /// The values of the `override`s in `switches.wgsl`.
    fn constants(&self) -> [(&'static str, f64); 28] {
        let (style, replaces) = (self.style, self.style.replaces());
        [
            ("IS_SORTED", style.kind == Kind::SortedSprites),
            ("IS_MODEL", style.kind == Kind::Models),
            ("HIDES_BACKS", style.hides_backs),
            ("SHOWS_CELLS", style.shows_cells),
            ("HAS_MIPMAPS", style.has_mipmaps[0]),
            ("NORMALS_HAVE_MIPMAPS", style.has_mipmaps[1]),
            ("PREMULTIPLIES", style.blend != Blend::Opaque),
            ("CAN_GLOW", style.blend == Blend::Premultiplied),
            ("CAN_FADE", style.can_fade()),
            ("HAS_CUTOFF", style.has_cutoff),
            ("DISCARDS_CLEAR", style.writes_depth && !replaces),
            ("IS_SOFT", style.is_soft),
            ("HAS_DETAIL", style.has_detail),
            ("BLENDS_FRAMES", style.blends_frames),
            ("HAS_NORMAL_MAP", style.has_normal_map),
            ("IS_LIT", style.is_lit),
            ("ERODES", style.erodes),
            ("HAS_RIM", style.has_rim),
            ("REFRACTS", style.refracts),
            ("COVERS", matches!(style.blend, Blend::Alpha | Blend::Premultiplied)),
            ("REPLACES", replaces),
            ("MULTIPLIES", style.blend == Blend::Multiply),
            ("SCREENS", style.blend == Blend::Screen),
            ("IS_PAIRED", self.is_paired()),
            ("IS_GAIN", self.is_gain),
            ("DECODES", !style.is_linear && self.target_is_linear),
            ("ENCODES", style.is_linear && !self.target_is_linear),
            ("SHOWS_OVERDRAW", self.overdraw),
        ]
        .map(|(name, value)| (name, f64::from(value)))
    }
}

/// The pipelines of the renderer's own shaders.
pub(crate) struct Pipelines {
    plain: Family,
    rich: Family,
}

impl Pipelines {
    pub fn new() -> Self {
        Self { plain: Family { is_rich: false, ..Family::new("", None) }, rich: Family::new(UNCHANGED, None) }
    }

    /// The pipeline of a pass, and that of its second draw if it has one.
    pub fn get(
        &mut self,
        gpu: &mut Gpu,
        pass: &Pass,
        viewpoint: &Viewpoint<'_>,
    ) -> [Option<wgpu::RenderPipeline>; 2] {
        let key = Key::new(pass.style, viewpoint);
        let mut get = |key| match &pass.shader {
            Some(shader) => shader.family().get(gpu, key),
            None if pass.style.is_rich => self.rich.get(gpu, key),
            None => self.plain.get(gpu, key),
        };
        [Some(get(key)), key.is_paired().then(|| get(Key { is_gain: true, ..key }))]
    }
}

/// The pipelines that are made of one text.
pub(crate) struct Family {
    is_rich: bool,
    /// The WGSL that has the function `shade`, and the layout of the group that it reads.
    host: (String, Option<wgpu::BindGroupLayout>),
    /// In the order of [`Gpu::view_layouts`].
    modules: [Option<Module>; 2],
    made: HashMap<Key, wgpu::RenderPipeline>,
}

impl Family {
    /// The rich shaders, which end in the function `shade` of `wgsl`.
    pub fn new(wgsl: &str, layout: Option<&wgpu::BindGroupLayout>) -> Self {
        let host = (wgsl.into(), layout.cloned());
        Self { is_rich: true, host, modules: [None, None], made: HashMap::new() }
    }

    pub fn get(&mut self, gpu: &mut Gpu, key: Key) -> wgpu::RenderPipeline {
        let make = || {
            let module = self.modules[usize::from(key.has_multisampled_depth)].get_or_insert_with(|| {
                gpu.stats.objects_created += 2;
                Module::new(gpu, self.is_rich, &self.host, key.has_multisampled_depth)
            });
            gpu.stats.objects_created += 1;
            pipeline(&gpu.device, module, &key)
        };
        self.made.entry(key).or_insert_with(make).clone()
    }
}

/// A compiled text, and the layouts of its pipelines.
struct Module {
    shader: wgpu::ShaderModule,
    for_finished: wgpu::PipelineLayout,
    for_columns: Option<wgpu::PipelineLayout>,
}

impl Module {
    fn new(
        gpu: &Gpu,
        is_rich: bool,
        (host, host_layout): &(String, Option<wgpu::BindGroupLayout>),
        has_multisampled_depth: bool,
    ) -> Self {
        // The host's text comes first, so that errors have its own line numbers.
        let source = format!(
            "{host}
            {}
            const QUADS_IN_A_GROUP = {QUADS_IN_A_GROUP}u;
            const LONGEST_RUN = {}u;
            const MOST_LIGHTS = {}u;
            {COMMON}{}",
            SCENE_DEPTHS[usize::from(has_multisampled_depth)],
            Columns::MAX_LEN,
            Light::MOST_SHADING,
            if is_rich { RICH } else { PLAIN },
        );
        let (label, source) = (Some("emberlane"), wgpu::ShaderSource::Wgsl(source.into()));
        let layout = |particles| {
            let view = &gpu.view_layouts[usize::from(has_multisampled_depth)];
            let own = [view, particles, &gpu.texture_layouts[usize::from(is_rich)]];
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &Vec::from_iter(own.into_iter().chain(host_layout).map(Some)),
                immediate_size: 0,
            })
        };
        Self {
            shader: gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            for_finished: layout(&gpu.material_layout),
            for_columns: gpu.particles_layout.as_ref().map(layout),
        }
    }
}

fn pipeline(device: &wgpu::Device, module: &Module, key: &Key) -> wgpu::RenderPipeline {
    let (Module { shader: module, for_finished, for_columns }, style, constants) =
        (module, key.style, key.constants());
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let (entry_point, buffers) = &match style.kind {
        _ if style.is_finished => finished::vertex_stage(style),
        Kind::Chain => ("chain_vertex".into(), vec![]),
        Kind::Trails => ("trail_vertex".into(), vec![]),
        Kind::Models => ("model_vertex".into(), vec![VERTEX_LAYOUT]),
        _ => ("sprite_vertex".into(), vec![]),
    };
    let is_strip = style.kind == Kind::Trails && !style.is_finished;
    let topology = if is_strip { PrimitiveTopology::TriangleStrip } else { PrimitiveTopology::TriangleList };
    let blend = if key.is_gain {
        GAIN
    } else {
        blend_state(if key.overdraw { Blend::Additive } else { style.blend })
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry_point),
        layout: if style.is_finished { Some(for_finished) } else { for_columns.as_ref() },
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
            entry_point: Some("fragment_main"),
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
