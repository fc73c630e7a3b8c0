//! The assets that an effect refers to, and the settings of its project.

mod index;
mod material;
mod mesh;
mod psd;
mod shader;
mod sprites;
mod texture;

use std::collections::{HashMap, HashSet};
use std::{fmt::Display, io, rc::Rc, sync::Arc};

use emberlane::effect::{Geometry, Shape};
use emberlane::{Effect, glam::Vec4};
use emberlane_common::{AssetError, AssetPath, Code, Context, Image, Limits, SourceFile, Span, decode_text};

use crate::scene::{Scene, Source};
use crate::yaml::{Fault, File, Guid, NotText, Reader, Value};
pub(crate) use index::Kind;
pub(crate) use material::Material;

/// One load's view of a Unity project. It gathers the effect's textures and meshes, and reads each file once.
pub(crate) struct Project<'c, 'a> {
    context: &'c mut Context<'a>,
    pub reader: Rc<Reader>,
    /// Where GUIDs are sought.
    folders: Vec<AssetPath>,
    paths: HashMap<Guid, AssetPath>,
    is_linear: bool,
    /// So that a prefab with many instances is warned of once.
    said: HashSet<(*const SourceFile, Span, String)>,
    pub prefabs: HashMap<Guid, Source>,
    materials: material::Cache,
    textures: texture::Table,
    meshes: mesh::Table,
}

impl<'c, 'a> Project<'c, 'a> {
    pub fn new(context: &'c mut Context<'a>) -> Self {
        // What a guessed root shows of its own listing depends on the file, so only a search below it can be shared.
        let top = context.location.as_ref().and_then(|location| location.names().next());
        let is_project = |top: &&str| !context.root_is_given && (is_assets(top) || *top == "Packages");
        let folders = match top.filter(is_project) {
            Some(top) => vec![if is_assets(top) { top } else { "Assets" }, "Packages"],
            None => vec![""],
        };
        Self {
            folders: folders.into_iter().filter_map(AssetPath::new).collect(),
            reader: Reader::new(context.limits),
            context,
            paths: HashMap::new(),
            is_linear: false,
            said: HashSet::new(),
            prefabs: HashMap::new(),
            materials: material::Cache::default(),
            textures: texture::Table::default(),
            meshes: mesh::Table::default(),
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.context.limits
    }

    /// Whether the project blends linear colours. If not, it blends them as they are stored.
    pub fn is_linear(&self) -> bool {
        self.is_linear
    }

    /// A particle's colour in the effect's space.
    pub fn particle_color(&self, renderer: Value<'_>, stored: Vec4) -> Vec4 {
        if self.is_linear && renderer.get("m_ApplyActiveColorSpace").flag() {
            decode_srgb(stored)
        } else {
            stored
        }
    }

    /// Reads the project's colour space. Without its settings, a material of URP's is the sign of a linear one.
    pub fn settle_color_space(&mut self, scene: &Scene) {
        self.is_linear = self.linear_setting().unwrap_or_else(|| {
            let mut materials = scene.systems.iter().flat_map(|it| it.renderer().get("m_Materials").items());
            materials.any(|material| self.is_urp(material))
        });
    }

    fn linear_setting(&self) -> Option<bool> {
        let Context { assets, location, limits, .. } = &*self.context;
        let read = |folder: &AssetPath| {
            let path = folder.join("ProjectSettings/ProjectSettings.asset")?;
            let text = decode_text(&assets.source().read(&path, limits.text_bytes / 2).ok()?);
            let setting = text.lines().find_map(|line| line.trim().strip_prefix("m_ActiveColorSpace:"))?;
            Some(setting.trim() == "1")
        };
        // The root may hold several projects.
        let mut folder = location.clone().unwrap_or_default();
        loop {
            let is_top = folder.names().last().is_some_and(|name| is_assets(name) || name == "Packages");
            folder = folder.parent();
            let is_root = folder.as_str().is_empty();
            let setting = (is_top || is_root).then(|| read(&folder)).flatten();
            if setting.is_some() || is_root {
                return setting;
            }
        }
    }

    pub fn warn(&mut self, at: Value<'_>, code: Code, message: impl Display) {
        if let Some((file, span, message)) = self.unsaid(at, message) {
            self.context.diagnostics.about(file).warn(code, span, message);
        }
    }

    pub fn error(&mut self, at: Value<'_>, code: Code, message: impl Display) {
        if let Some((file, span, message)) = self.unsaid(at, message) {
            self.context.diagnostics.about(file).error(code, span, message);
        }
    }

    fn unsaid<'v>(
        &mut self,
        at: Value<'v>,
        message: impl Display,
    ) -> Option<(&'v Arc<SourceFile>, Span, String)> {
        let ((file, span), message) = (at.place(), message.to_string());
        self.said.insert((Arc::as_ptr(file), span, message.clone())).then_some((file, span, message))
    }

    /// Reports the faults that reading has met, and says whether there is no error. Damage in a file other than `own` is
    /// a warning, as it is for any asset.
    pub fn report_faults(&mut self, own: &Arc<SourceFile>) -> bool {
        for Fault { source, span, code, message } in self.reader.take_faults() {
            let is_fatal = Arc::ptr_eq(&source, own) || [Code::OVER_LIMIT, crate::CYCLE].contains(&code);
            let mut report = self.context.diagnostics.about(&source);
            match is_fatal && code != Code::LOOSE_SYNTAX {
                true => report.error(code, span, message),
                false => report.warn(code, span, message),
            };
        }
        !self.context.diagnostics.has_error()
    }

    /// Gives the effect those textures and meshes that it uses. Returns the images.
    pub fn fill_tables(self, effect: &mut Effect) -> Vec<Image> {
        let mut rows = Vec::from_iter(self.textures.rows.into_iter().map(Some));
        let (mut images, mut new_rows) = (Vec::new(), HashMap::new());
        for row in effect.pools.iter_mut().filter_map(|pool| pool.draw.material.texture.as_mut()) {
            if let Some((texture, image)) = rows[*row].take() {
                new_rows.insert(*row, images.len());
                effect.textures.push(texture);
                images.push(image);
            }
            *row = new_rows[row];
        }
        let shapes = effect.emitters.iter_mut().filter_map(|emitter| match &mut emitter.shape {
            Shape::Mesh(row) => Some(row),
            _ => None,
        });
        let models = effect.pools.iter_mut().filter_map(|pool| match &mut pool.draw.geometry {
            Geometry::Model(model) => Some(&mut model.mesh),
            _ => None,
        });
        new_rows.clear();
        for row in shapes.chain(models) {
            *row = *new_rows.entry(*row).or_insert_with(|| {
                effect.meshes.push(self.meshes.rows[*row].clone());
                effect.meshes.len() - 1
            });
        }
        images
    }

    pub fn find(&mut self, guid: Guid, kind: Kind) -> Result<AssetPath, AssetError> {
        let path = index::find(guid, kind, &self.folders, self.context).map_err(AssetError::missing)?;
        self.paths.insert(guid, path.clone());
        Ok(path)
    }

    /// The path of an asset that has been found, or else its GUID.
    pub fn name_of(&self, guid: Guid) -> String {
        self.paths.get(&guid).map_or_else(|| guid.to_string(), AssetPath::to_string)
    }

    /// Reads a prefab or a material.
    pub fn read_objects(&mut self, path: &AssetPath) -> Result<Rc<File>, AssetError> {
        let file = self.read_text(path)?;
        match crate::format::has_objects(file.text()) {
            true => Ok(file),
            false => Err(damaged(crate::format::NOT_UNITY)),
        }
    }

    fn read_text(&mut self, path: &AssetPath) -> Result<Rc<File>, AssetError> {
        let assets = &mut self.context.assets;
        let file = assets.read(path).map_err(AssetError::missing)?;
        if let Some(form) = NotText::of(&file.bytes) {
            return Err(damaged(form.message()));
        }
        let file = assets.admit_text(file).map_err(AssetError::damaged)?;
        let source =
            SourceFile::with_text(assets.source().display_path(&file.path), decode_text(&file.bytes));
        Ok(File::new(source, &self.reader))
    }
}

fn is_assets(name: &str) -> bool {
    name.eq_ignore_ascii_case("assets")
}

fn damaged(cause: &str) -> AssetError {
    AssetError::damaged(io::Error::other(cause))
}

/// A colour with its red, green and blue made linear. One that is brighter than white is an HDR colour, which is so already.
pub(crate) fn decode_srgb(color: Vec4) -> Vec4 {
    let decode = |value: f32| match value {
        ..=0.04045 => value / 12.92,
        1.0 => 1.0,
        _ => libm::powf((value + 0.055) / 1.055, 2.4),
    };
    let [r, g, b, a] = color.to_array();
    if r.max(g).max(b) > 1.0 { color } else { Vec4::new(decode(r), decode(g), decode(b), a) }
}
