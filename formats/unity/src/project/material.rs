//! From a `.mat` file, or one of Unity's own materials, to ours.

use std::{collections::HashMap, rc::Rc};

use emberlane::effect::{self, Blend};
use emberlane::glam::{Vec2, Vec3, Vec4};
use emberlane_common::{AssetError, Quoted};

use super::shader::{Family, Shader};
use super::{Kind, Project, damaged, decode_srgb};
use crate::yaml::{Guid, Node, Reference, Value};
use crate::{LOST, scene::class};

/// URP's `ParticlesUnlit`.
const URP_PARTICLES: u128 = 0xe823cd5b5d27c0f4b8256e7c12ee3e6d;
const URP_SPRITES: [u128; 2] = [0x9dfc825aed78fcd4ba02077103263b40, 0xa97c105638bdf8b4a8650670310a4cd3];
/// The metres from a new camera's near plane to its far one, of which our softness is a share.
const CAMERA_DEPTH: f32 = 1000.0;
/// A variant of a variant goes no further.
const MOST_PARENTS: usize = 16;

/// How a system's particles or trails are shaded.
#[derive(Clone)]
pub(crate) struct Material {
    pub shading: effect::Material,
    /// Multiplies the particle's colour and alpha. It is in the effect's colour space, and may be above 1.
    pub tint: Vec4,
    /// Is added to the tinted colour.
    pub glow: Vec3,
    /// Whether the shader reads the particle's colour at all.
    pub takes_color: bool,
    /// Unity's render queue. Higher ones draw later.
    pub queue: i32,
    /// What the texture's coordinates are multiplied by, and what is then added, with V down.
    pub tiling: Vec2,
    pub offset: Vec2,
}

impl Material {
    fn new(blend: Blend, texture: Option<usize>) -> Self {
        let mut shading = effect::Material::default();
        (shading.blend, shading.texture, shading.writes_depth) = (blend, texture, blend == Blend::Opaque);
        Self {
            shading,
            tint: Vec4::ONE,
            glow: Vec3::ZERO,
            takes_color: true,
            queue: if blend == Blend::Opaque { 2000 } else { 3000 },
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
        }
    }
}

#[derive(Default)]
pub(super) struct Cache {
    read: HashMap<Reference, Result<Rc<Properties>, Rc<AssetError>>>,
    lowered: HashMap<(Reference, [u32; 2]), Material>,
    pub shaders: HashMap<Guid, Rc<Shader>>,
}

/// What a `.mat` file holds. It keeps the properties of every shader that it has ever had.
pub(super) struct Properties {
    pub fields: Node,
    /// Each table's names and values, with those of a variant before its parent's.
    textures: Vec<(String, Node)>,
    numbers: Vec<(String, Node)>,
    colors: Vec<(String, Node)>,
}

impl Properties {
    /// Adds the properties of one material, in any of the three forms that Unity has written.
    fn add(&mut self, fields: Value<'_>) {
        let tables = [
            ("m_TexEnvs", &mut self.textures),
            ("m_Floats", &mut self.numbers),
            ("m_Colors", &mut self.colors),
        ];
        for (key, table) in tables {
            let list = fields.get("m_SavedProperties").get(key);
            let entries = if list.is_map() { Vec::from_iter(list.members()) } else { list.items().collect() };
            table.extend(entries.into_iter().filter_map(|entry| {
                let (name, value) = match entry.get("second") {
                    value if value.exists() => (entry.get("first").get("name").text(), value),
                    _ => entry.members().next().map(|value| (value.key(), value))?,
                };
                Some((name.chars().take(64).collect(), value.to_node()?))
            }));
        }
    }

    fn first<'a>(&'a self, table: &'a [(String, Node)], name: &str) -> Value<'a> {
        table
            .iter()
            .find(|(known, _)| known == name)
            .map_or(self.fields.value().absent(), |(_, it)| it.value())
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        self.first(&self.numbers, name).number()
    }

    /// A number that stands for one of several choices.
    pub fn choice(&self, name: &str) -> Option<i32> {
        self.number(name).map(|number| number as i32)
    }

    fn is_on(&self, name: &str) -> bool {
        self.number(name).is_some_and(|number| number != 0.0)
    }

    fn color(&self, name: &str) -> Option<Vec4> {
        Some(self.first(&self.colors, name)).filter(|it| it.exists()).map(|it| it.color_or(Vec4::ONE))
    }

    /// A slot that has a texture in it.
    fn slot(&self, name: &str) -> Option<Value<'_>> {
        Some(self.first(&self.textures, name)).filter(|slot| slot.get("m_Texture").is_set())
    }

    fn has_keyword(&self, keyword: &str) -> bool {
        let fields = self.fields.value();
        let old = fields.get("m_ShaderKeywords");
        let lists = [fields.get("m_ValidKeywords"), if old.text().is_empty() { old } else { old.absent() }];
        let listed = lists.into_iter().flat_map(Value::items).map(Value::text);
        old.text().split_ascii_whitespace().chain(listed).any(|known| known == keyword)
    }

    pub fn name(&self) -> &str {
        self.fields.value().get("m_Name").text()
    }
}

impl Project<'_, '_> {
    /// The material that `reference` names, or Unity's default for particles. If its texture is missing, the stand-in has
    /// a disc in each cell of `grid`.
    pub fn material(&mut self, reference: Value<'_>, grid: [u32; 2]) -> Material {
        let Some(key) = reference.reference() else { return self.stock_dot(reference, [1, 1]) };
        if let Some(known) = self.materials.lowered.get(&(key, grid)) {
            return known.clone();
        }
        let material = match key.guid {
            Some(guid) if guid.is_built_in() => self.built_in(key.id, reference),
            Some(guid) if guid.bits() == URP_PARTICLES => self.stock_dot(reference, [1, 1]),
            Some(guid) if URP_SPRITES.contains(&guid.bits()) => Material::new(Blend::Alpha, None),
            _ => match self.properties(reference, key) {
                Ok(properties) => self.lower(&properties, grid),
                Err(error) => {
                    let name = key.guid.map_or_else(|| key.id.to_string(), |guid| self.name_of(guid));
                    let message =
                        format_args!("drawing soft dots for the material {}: {error}", Quoted(&name));
                    self.warn(reference, error.code, message);
                    self.stock_dot(reference, grid)
                }
            },
        };
        // An id alone means something else in each file.
        if key.guid.is_some() {
            self.materials.lowered.insert((key, grid), material.clone());
        }
        material
    }

    /// Whether a material belongs to the Universal Render Pipeline.
    pub(super) fn is_urp(&mut self, reference: Value<'_>) -> bool {
        let Some(key @ Reference { guid: Some(guid), .. }) = reference.reference() else { return false };
        let is_stock = guid.bits() == URP_PARTICLES || URP_SPRITES.contains(&guid.bits());
        let has_shader = |it: Rc<Properties>| Shader::is_urp(it.fields.value().get("m_Shader"));
        is_stock || (!guid.is_built_in() && self.properties(reference, key).is_ok_and(has_shader))
    }

    fn stock_dot(&mut self, at: Value<'_>, grid: [u32; 2]) -> Material {
        Material::new(Blend::Alpha, self.soft_dot(at, grid))
    }

    fn built_in(&mut self, id: i64, at: Value<'_>) -> Material {
        match id {
            // Default-Particle and Default-ParticleSystem.
            10301 | 10308 => self.stock_dot(at, [1, 1]),
            // Default-Line and Sprites-Default.
            10306 | 10754 => Material::new(Blend::Alpha, None),
            // Default-Diffuse and Default-Material.
            10302 | 10303 => {
                let mut material = Material::new(Blend::Opaque, None);
                (material.takes_color, material.shading.lit, material.shading.one_sided) =
                    (false, true, true);
                material
            }
            _ => {
                self.warn(at, LOST, format_args!("drawing soft dots for Unity's built-in material {id}"));
                self.stock_dot(at, [1, 1])
            }
        }
    }

    fn properties(&mut self, reference: Value<'_>, key: Reference) -> Result<Rc<Properties>, Rc<AssetError>> {
        if let Some(known) = self.materials.read.get(&key) {
            return known.clone();
        }
        let properties = self.material_fields(reference, key).map_err(Rc::new).map(|fields| {
            let (textures, numbers, colors) = Default::default();
            let (mut properties, mut next) =
                (Properties { fields: fields.clone(), textures, numbers, colors }, fields);
            for _ in 0..MOST_PARENTS {
                properties.add(next.value());
                let parent = next.value().get("m_Parent");
                match parent.reference().map(|key| self.material_fields(parent, key)) {
                    Some(Ok(fields)) => next = fields,
                    Some(Err(error)) => {
                        self.warn(
                            parent,
                            error.code,
                            format_args!("drawing without the material's parent: {error}"),
                        );
                        break;
                    }
                    None => break,
                }
            }
            Rc::new(properties)
        });
        if key.guid.is_some() {
            self.materials.read.insert(key, properties.clone());
        }
        properties
    }

    /// A scene may hold materials of its own, and an asset other objects beside its material.
    fn material_fields(&mut self, reference: Value<'_>, key: Reference) -> Result<Node, AssetError> {
        let file = match key.guid.map(|guid| self.find(guid, Kind::Material)).transpose()? {
            Some(path) if Kind::Model.has(&path) => {
                return Err(AssetError::new(
                    LOST,
                    std::io::Error::other("it is inside a model; extract it in Unity"),
                ));
            }
            Some(path) => self.read_objects(&path)?,
            None => reference.file().clone(),
        };
        reference.spend(file.text().len() / 4096);
        let mut materials =
            Vec::from_iter(file.documents().into_iter().filter(|it| it.class == class::MATERIAL));
        let index = materials.iter().position(|it| it.id == key.id);
        match index.or((key.guid.is_some() && !materials.is_empty()).then_some(0)) {
            Some(index) => Ok(materials.swap_remove(index).fields),
            None => Err(damaged("the file has no such material")),
        }
    }

    fn lower(&mut self, properties: &Properties, grid: [u32; 2]) -> Material {
        let fields = properties.fields.value();
        let shader = self.shader(fields.get("m_Shader"));
        let blend = shader.blend(properties);
        let slot = match shader.family {
            Family::Urp => properties.slot("_BaseMap"),
            Family::Custom => guess_slot(properties, &shader),
            _ => properties.slot("_MainTex"),
        };
        let texture = slot.and_then(|slot| self.texture(slot.get("m_Texture"), grid));
        // A shader that blends so may premultiply by itself. If the image were taken as it is, it would be a square.
        let has_bright_margin = texture.is_some_and(|row| self.textures.has_bright_margin(row));
        let blend = if blend == Blend::Premultiplied && has_bright_margin { Blend::Alpha } else { blend };
        let mut material = Material::new(blend, texture);
        // A stand-in is a whole disc.
        if let Some(slot) = slot.filter(|_| texture.is_some_and(|row| !self.textures.rows[row].1.is_stand_in))
        {
            let (tiling, offset) =
                (slot.get("m_Scale").vec2_or(Vec2::ONE), slot.get("m_Offset").vec2_or(Vec2::ZERO));
            (material.tiling, material.offset) = (tiling, Vec2::new(offset.x, 1.0 - tiling.y - offset.y));
        }
        let color = |names: &[&str]| {
            names.iter().filter(|it| shader.may_read(it)).find_map(|it| properties.color(it))
        };
        let tint =
            |names: &[&str], default| self.material_color(color(names).unwrap_or(Vec4::splat(default)));
        material.tint = match if shader.is_like_legacy() { Family::Tinted } else { shader.family } {
            Family::Tinted => 2.0 * tint(&["_TintColor"], 0.5),
            Family::Plain => Vec4::ONE,
            Family::Urp => tint(&["_BaseColor"], 1.0),
            Family::Custom => visible(tint(&["_BaseColor", "_Color"], 1.0), blend),
            _ => tint(&["_Color"], 1.0),
        };
        (material.shading.lit, material.takes_color) = (shader.is_lit, shader.family != Family::Surface);
        material.shading.one_sided = match shader.family {
            Family::Standard | Family::Urp | Family::Custom => {
                properties.choice("_Cull") == Some(2) && shader.may_read("_Cull")
            }
            family => family == Family::Surface,
        };
        let is_cut = match shader.family {
            Family::Standard | Family::Surface => properties.choice("_Mode") == Some(1),
            Family::Urp | Family::Custom => properties.is_on("_AlphaClip") && shader.may_read("_Cutoff"),
            _ => false,
        };
        if is_cut {
            material.shading.alpha_cutoff = properties.number("_Cutoff").unwrap_or(0.5).clamp(0.0, 1.0);
            material.queue = material.queue.max(2450);
        }
        if let Some(queue @ 0..=5000) = fields.get("m_CustomRenderQueue").integer() {
            material.queue = queue as i32;
        }
        match shader.family {
            Family::Standard | Family::Urp => self.add_extras(&mut material, properties, slot),
            Family::Custom | Family::Surface => self.warn_of_guess(properties, &shader, blend, slot),
            _ => {}
        }
        material
    }

    fn material_color(&self, stored: Vec4) -> Vec4 {
        if self.is_linear { decode_srgb(stored) } else { stored }
    }

    /// The options of the standard and the URP particle shaders.
    fn add_extras(&mut self, material: &mut Material, properties: &Properties, slot: Option<Value<'_>>) {
        let (shading, mut lost) = (&mut material.shading, Vec::new());
        let distance = |flag, name| {
            let is_on = properties.is_on(flag) && shading.blend != Blend::Opaque;
            properties.number(name).filter(|_| is_on).unwrap_or(0.0).max(0.0)
        };
        let soft = distance("_SoftParticlesEnabled", "_SoftParticlesFarFadeDistance");
        let near = distance("_CameraFadingEnabled", "_CameraFarFadeDistance");
        (shading.soft_depth, shading.near_fade) = ((soft / CAMERA_DEPTH).min(1.0), near);
        shading.blends_frames =
            properties.number("_FlipbookBlending").or(properties.number("_FlipbookMode")) == Some(1.0);
        if properties.has_keyword("_EMISSION") {
            let glow =
                self.material_color(properties.color("_EmissionColor").unwrap_or(Vec4::ZERO)).truncate();
            let texture = |slot: Value<'_>| slot.get("m_Texture").reference();
            match properties.slot("_EmissionMap").map(texture) {
                Some(map) if Some(map) != slot.map(texture) && glow != Vec3::ZERO => {
                    lost.push("emission map")
                }
                _ => material.glow = glow,
            }
        }
        // Additive, Subtractive and Difference join the particle's colour to the tinted texel. On white, so does this.
        let mode = properties.choice("_ColorMode").unwrap_or(0);
        if matches!(mode, 1 | 2 | 5) {
            material.glow += material.tint.truncate();
            material.tint = Vec3::splat(if mode == 1 { 1.0 } else { -1.0 }).extend(material.tint.w);
        }
        let is_white = shading.texture.is_none_or(|row| self.textures.is_white(row));
        lost.extend((mode != 0 && !(is_white && matches!(mode, 1 | 2))).then_some("colour mode"));
        lost.extend(properties.is_on("_DistortionEnabled").then_some("distortion"));
        if !lost.is_empty() {
            let message = format_args!(
                "the material {} is drawn without its true {}",
                Quoted(properties.name()),
                lost.join(" and ")
            );
            self.warn(properties.fields.value().get("m_Shader"), LOST, message);
        }
    }

    fn warn_of_guess(
        &mut self,
        properties: &Properties,
        shader: &Shader,
        blend: Blend,
        slot: Option<Value<'_>>,
    ) {
        let blend = format!("{blend:?}").to_lowercase();
        let shown = if slot.is_some() { "its main texture" } else { "no texture" };
        let (material, name) = (Quoted(properties.name()), Quoted(&shader.name));
        let message = format_args!(
            "the shader {name} cannot be run, so {material} is drawn with {shown} and {blend} blending"
        );
        self.warn(properties.fields.value().get("m_Shader"), LOST, message);
    }
}

/// A guessed tint, less what would hide everything. The shader cannot be using that part of it so.
fn visible(tint: Vec4, blend: Blend) -> Vec4 {
    let is_dark = blend == Blend::Additive && tint.truncate().max_element() <= 0.0;
    if is_dark { Vec3::ONE } else { tint.truncate() }.extend(if tint.w > 0.0 { tint.w } else { 1.0 })
}

/// The slot that most likely holds a custom shader's picture.
fn guess_slot<'a>(properties: &'a Properties, shader: &Shader) -> Option<Value<'a>> {
    const NO_PICTURES: [&str; 8] =
        ["bump", "normal", "noise", "distort", "flow", "dissolve", "metallic", "lightmap"];
    let names = || properties.textures.iter().map(|(name, _)| name.as_str()).take(256);
    let is_picture = |name: &&str| !NO_PICTURES.iter().any(|word| name.to_lowercase().contains(word));
    let candidates = ["_BaseMap", "_MainTex"].into_iter().chain(names().filter(is_picture)).chain(names());
    candidates.filter(|name| shader.may_read(name)).find_map(|name| properties.slot(name))
}
