//! What a shader does with a material's properties.

use std::{collections::HashSet, rc::Rc};

use emberlane::effect::Blend;

use super::{Kind, Project, material::Properties};
use crate::yaml::{Reference, Value};

const URP_UNLIT: u128 = 0x0406db5a14f94604a8c57ccfbc9f3b46;
/// URP's lit and simple lit particles.
const URP_LIT: [u128; 2] = [0xb7839dad95683814aa64166edc107ae2, 0x8516d7a69675844a7a0b7095af7c46af];

/// Shaders that read the same properties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// The legacy particle shaders that multiply by twice `_TintColor`.
    Tinted,
    /// Those that have no colour of their own.
    Plain,
    Sprite,
    /// The standard particle shaders.
    Standard,
    Urp,
    /// Unity's other shaders, which ignore the particle's colour.
    Surface,
    Custom,
}

pub(super) struct Shader {
    pub family: Family,
    /// For messages.
    pub name: String,
    pub is_lit: bool,
    /// The blend mode, if no material can change it.
    fixed_blend: Option<Blend>,
    /// The properties that its source declares, if that was found.
    properties: Option<HashSet<String>>,
}

impl Shader {
    fn new(family: Family, name: String, fixed_blend: Option<Blend>) -> Self {
        Self { family, name, is_lit: false, fixed_blend, properties: None }
    }

    fn built_in(id: i64) -> Self {
        let (family, blend) = match id {
            200 | 201 => (Family::Tinted, Some(Blend::Additive)),
            203 | 209 => (Family::Tinted, Some(Blend::Alpha)),
            202 => (Family::Plain, Some(Blend::Screen)),
            205 | 206 | 10723 => (Family::Plain, Some(Blend::Multiply)),
            10720 => (Family::Plain, Some(Blend::Additive)),
            207 | 208 | 10721 | 10722 => (Family::Plain, Some(Blend::Alpha)),
            // Sprites/Default, UI/Default and Sprites/Diffuse.
            10753 | 10770 | 10800 => (Family::Sprite, Some(Blend::Alpha)),
            210 | 211 => (Family::Standard, None),
            // Transparent/Diffuse and Unlit/Transparent.
            30 | 10750 => (Family::Surface, Some(Blend::Alpha)),
            _ => (Family::Surface, None),
        };
        let name = if id == 46 { "Standard".into() } else { format!("built-in {id}") };
        Self { is_lit: matches!(id, 45 | 46 | 208 | 210 | 10722), ..Self::new(family, name, blend) }
    }

    /// Takes what it can from the text of a `.shader` file.
    fn read_source(&mut self, source: &str) {
        /// The largest real shaders have about a thousand.
        const MOST_PROPERTIES: usize = 4096;
        let lines = || source.lines().map(|line| line.split("//").next().unwrap_or_default());
        let words = |line| str::split(line, |it: char| !it.is_ascii_alphanumeric() && !"_[]".contains(it));
        self.fixed_blend = lines().find_map(|line| {
            let mut words = words(line).filter(|word| !word.is_empty());
            words.find(|word| word.eq_ignore_ascii_case("Blend"))?;
            let mut factors = words.skip_while(|word| word.parse::<u8>().is_ok()).map(factor);
            blend_of(factors.next()??, factors.next()??)
        });
        // A property is declared as `_Name ("Label", Type) = default`.
        let declared = lines().flat_map(|line| {
            let labels =
                line.match_indices('(').filter(|(at, _)| line[at + 1..].trim_start().starts_with('"'));
            labels.filter_map(|(at, _)| {
                line[..at].trim_end().rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_').next()
            })
        });
        self.properties = Some(declared.take(MOST_PROPERTIES).map(String::from).collect());
    }

    pub fn is_urp(reference: Value<'_>) -> bool {
        let guid = reference.reference().and_then(|it| it.guid);
        guid.is_some_and(|guid| guid.bits() == URP_UNLIT || URP_LIT.contains(&guid.bits()))
    }

    /// False if the shader's source shows that a property is left from another shader.
    pub fn may_read(&self, property: &str) -> bool {
        self.properties.as_ref().is_none_or(|names| names.contains(property))
    }

    /// Whether its source shows it to be made from one of the legacy shaders that double their tint.
    pub fn is_like_legacy(&self) -> bool {
        ["_TintColor", "_BaseColor", "_Color"].map(|name| self.may_read(name)) == [true, false, false]
    }

    pub fn blend(&self, properties: &Properties) -> Blend {
        let by_factors = || {
            const NAMES: [[&str; 2]; 3] = [
                ["_BlendSrc", "_BlendDst"],
                ["_SrcBlend", "_DstBlend"],
                ["_BUILTIN_SrcBlend", "_BUILTIN_DstBlend"],
            ];
            let names = NAMES.iter().skip(usize::from(self.family != Family::Custom));
            let blend = names.filter(|[source, _]| self.may_read(source)).find_map(|[source, target]| {
                blend_of(properties.choice(source)?, properties.choice(target)?)
            })?;
            let subtracts = properties.choice("_BlendOp") == Some(2) && self.may_read("_BlendOp");
            Some(if subtracts && blend != Blend::Opaque { Blend::Subtract } else { blend })
        };
        let pick =
            |name, modes: &[Blend]| modes.get(usize::try_from(properties.choice(name)?).ok()?).copied();
        use Blend::{Additive, Alpha, Multiply, Opaque, Premultiplied, Subtract};
        self.fixed_blend.unwrap_or_else(|| match self.family {
            Family::Standard => {
                pick("_Mode", &[Opaque, Opaque, Alpha, Premultiplied, Additive, Subtract, Multiply])
                    .or_else(by_factors)
                    .unwrap_or(Opaque)
            }
            Family::Urp => by_factors().unwrap_or_else(|| match properties.choice("_Surface") {
                Some(1) => pick("_Blend", &[Alpha, Premultiplied, Additive, Multiply]).unwrap_or(Alpha),
                _ => Opaque,
            }),
            // Every new material starts with the factors of an opaque one, and keeps them under a shader that has none.
            Family::Custom => {
                let is_meant = |blend: &Blend| *blend != Opaque || self.properties.is_some();
                let says_add = properties.name().to_lowercase().contains("add");
                by_factors().filter(is_meant).unwrap_or(if says_add { Additive } else { Alpha })
            }
            _ => by_factors().unwrap_or(Opaque),
        })
    }
}

/// The number of one of Unity's blend factors.
fn factor(name: &str) -> Option<i32> {
    const NAMES: [&str; 11] = [
        "Zero",
        "One",
        "DstColor",
        "SrcColor",
        "OneMinusDstColor",
        "SrcAlpha",
        "OneMinusSrcColor",
        "DstAlpha",
        "OneMinusDstAlpha",
        "SrcAlphaSaturate",
        "OneMinusSrcAlpha",
    ];
    NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|number| number as i32)
}

fn blend_of(source: i32, target: i32) -> Option<Blend> {
    match (source, target) {
        (2, _) | (0, 3) => Some(Blend::Multiply),
        (4, 1) | (1, 6) => Some(Blend::Screen),
        (_, 1) => Some(Blend::Additive),
        (1, 10) => Some(Blend::Premultiplied),
        (_, 10) => Some(Blend::Alpha),
        (1, 0) => Some(Blend::Opaque),
        _ => None,
    }
}

impl Project<'_, '_> {
    pub(super) fn shader(&mut self, reference: Value<'_>) -> Rc<Shader> {
        let Some(Reference { id, guid: Some(guid) }) = reference.reference() else {
            return Rc::new(Shader::new(Family::Custom, "none".into(), None));
        };
        if guid.is_built_in() {
            return Rc::new(Shader::built_in(id));
        }
        if Shader::is_urp(reference) {
            let is_lit = guid.bits() != URP_UNLIT;
            return Rc::new(Shader { is_lit, ..Shader::new(Family::Urp, guid.to_string(), None) });
        }
        if let Some(known) = self.materials.shaders.get(&guid) {
            return known.clone();
        }
        // It is only a hint, so one that is missing gets no warning of its own.
        let path =
            self.find(guid, Kind::Shader).ok().filter(|it| it.as_str().to_lowercase().ends_with(".shader"));
        let mut shader = Shader::new(Family::Custom, self.name_of(guid), None);
        if let Some(file) = path.and_then(|path| self.read_text(&path).ok()) {
            shader.read_source(file.text());
        }
        self.materials.shaders.entry(guid).or_insert(Rc::new(shader)).clone()
    }
}
