//! A glTF model that stands in the scene, for scale. It is an effect of its own, with one particle.

use std::path::Path;

use emberlane::effect::{Axes, Units};
use emberlane::{Effect, Handle, Program, Spawn, World, draw::View};
use emberlane_document::Value;
use emberlane_formats::{Image, load_unsaved};
use glam::{Affine3A, Vec3};

/// The pixels that a metre of the model takes in an effect of pixels.
const PIXELS_IN_A_METRE: f32 = 100.0;
const EFFECT: &str = r#"
emitters = [{ keep = 1 }]

[[pools]]
space = "local"
life = false
look.size = 1
draw.geometry.model = { mesh = 0, two_sided = true }
draw.material = { blend = "opaque", lit = true, writes_depth = true }
draw.layer = -100
"#;

pub struct Prop {
    pub program: Program,
    pub images: Vec<Image>,
    /// In glTF's own axes and metres.
    effect: Effect,
    /// The axes that it is converted to, and their units in a metre.
    fitted: (Axes, f32),
    world: World,
    handle: Handle,
}

impl Prop {
    pub fn load(file: &Path) -> Result<Self, String> {
        let refusal = |why: &str| format!("cannot show {}: {why}", file.display());
        let name = Value::from(&*file.file_name().unwrap_or_default().to_string_lossy());
        let text = format!("version = 2\nmeshes = [{name}]{EFFECT}");
        let beside = file.with_extension("ember");
        let loaded = load_unsaved(&beside, text.as_bytes(), &[], &Default::default(), &|_| {})
            .map_err(|error| refusal(&error.to_string()))?;
        // An effect makes do with a stand-in, which would give the wrong scale.
        let mut warnings = loaded.diagnostics.iter().map(|found| &found.message);
        if let Some(fault) = warnings.find(|message| message.starts_with("using an octahedron")) {
            return Err(refusal(fault.split_once(": ").map_or(fault, |(_, cause)| cause)));
        }
        Self::new(loaded.effect, loaded.images, (Axes::Y_UP, 1.0)).map_err(|why| refusal(&why))
    }

    fn new(effect: Effect, images: Vec<Image>, fitted: (Axes, f32)) -> Result<Self, String> {
        let mut converted = effect.clone();
        converted.convert(fitted.0, fitted.1);
        let (program, mut world) = (Program::compile(&converted).map_err(|it| it.to_string())?, World::new());
        let handle = world.spawn(&program, Spawn::at(Vec3::ZERO)).map_err(|it| it.to_string())?;
        world.step(1.0 / 60.0);
        Ok(Self { program, images, effect, fitted, world, handle })
    }

    /// Stands it upright in the world of `effect`, at its true size.
    pub fn fit(&mut self, effect: &Effect) {
        let units = if effect.authored_axes().units == Units::Pixels { PIXELS_IN_A_METRE } else { 1.0 };
        let fitted = (effect.axes, units * effect.authored_scale());
        if fitted != self.fitted {
            match Self::new(self.effect.clone(), self.images.clone(), fitted) {
                Ok(prop) => *self = prop,
                Err(_) => self.fitted = fitted,
            }
        }
    }

    pub fn transform(&self) -> Affine3A {
        self.world.transform(self.handle).unwrap_or_default()
    }

    /// The point above its origin that is as high as it is.
    pub fn top(&self) -> Vec3 {
        let height = self.effect.meshes[0].positions.iter().map(|at| at.y).fold(0.0, f32::max);
        self.transform().transform_point3(self.program.effect().basis() * Vec3::Y * height)
    }

    /// A place that is out of the world's range leaves it where it is.
    pub fn set_transform(&mut self, transform: Affine3A) {
        if self.world.teleport(self.handle, transform).is_ok() {
            self.world.step(1.0 / 60.0);
        }
    }

    pub fn view(&self) -> View<'_> {
        self.world.view()
    }
}
