//! The particle systems that a prefab or a scene plays, and where they are.

mod prefab;

use std::collections::{HashMap, HashSet};
use std::{cell::RefCell, rc::Rc};

use emberlane::glam::{Mat3, Quat, Vec3};
use emberlane::limits::{MAX_MAGNITUDE, MAX_ROWS};
use emberlane_common::{Code, Quoted};

use crate::Project;
use crate::yaml::{File, Node, Value};
use prefab::Object;
pub(crate) use prefab::{Prefab, Source};

/// Unity's numbers for its classes.
pub(crate) mod class {
    pub const GAME_OBJECT: u32 = 1;
    pub const TRANSFORM: u32 = 4;
    pub const MATERIAL: u32 = 21;
    pub const MESH_RENDERER: u32 = 23;
    pub const MESH_FILTER: u32 = 33;
    pub const LIGHT: u32 = 108;
    pub const SKINNED_MESH_RENDERER: u32 = 137;
    pub const SYSTEM: u32 = 198;
    pub const RENDERER: u32 = 199;
    pub const SPRITE_RENDERER: u32 = 212;
    pub const RECT_TRANSFORM: u32 = 224;
    pub const INSTANCE: u32 = 1001;

    /// What a system is part of, or may refer to.
    pub const USED: [u32; 10] = [
        GAME_OBJECT,
        TRANSFORM,
        MESH_RENDERER,
        MESH_FILTER,
        LIGHT,
        SKINNED_MESH_RENDERER,
        SYSTEM,
        RENDERER,
        SPRITE_RENDERER,
        RECT_TRANSFORM,
    ];
}

/// No real hierarchy is deeper.
const MOST_ANCESTORS: usize = 1024;
const LONGEST_NAME: usize = 100;

/// A file with its nested prefabs expanded.
pub(crate) struct Scene {
    /// Those that play. Parents come first.
    pub systems: Vec<System>,
    objects: Vec<Object>,
    index_of_id: HashMap<i64, usize>,
    /// Indices of objects, by their GameObject's id and their class.
    components: HashMap<(i64, u32), usize>,
    system_of_id: HashMap<i64, usize>,
    modified: RefCell<HashMap<usize, Option<Node>>>,
    /// A prefab's root is wherever its author last saw it, which is no part of the effect.
    keeps_root_position: bool,
}

/// A ParticleSystem and its renderer.
pub(crate) struct System {
    /// Its GameObject's name, with a number if another system has that too.
    pub name: String,
    pub placement: Placement,
    is_active: bool,
    object: Object,
    fields: Node,
    renderer: Option<Node>,
    depth: usize,
}

/// Where a Transform is in the effect.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
    /// The product of its own scale and its ancestors'.
    pub scale: Vec3,
    pub local_scale: Vec3,
    /// Its axes with their scale, and any skew that its ancestors give them.
    axes: Mat3,
}

/// A component that a system refers to.
pub(crate) struct Component(Node);

impl Component {
    pub fn fields(&self) -> Value<'_> {
        self.0.value()
    }
}

impl System {
    pub fn fields(&self) -> Value<'_> {
        self.fields.value()
    }

    /// The module of this name, if it is on.
    pub fn module(&self, name: &str) -> Option<Value<'_>> {
        Some(self.fields().get(name)).filter(|module| module.get("enabled").flag())
    }

    /// The fields of its renderer, which may be absent.
    pub fn renderer(&self) -> Value<'_> {
        self.renderer.as_ref().map_or(self.fields().absent(), Node::value)
    }
}

impl Scene {
    /// Reads the effect's own file. It has no systems if there are none, or after an error.
    pub fn read(file: &Rc<File>, keeps_root_position: bool, project: &mut Project<'_, '_>) -> Self {
        let Prefab { objects, .. } = Prefab::expand(file, 0, project);
        let mut scene = Self {
            systems: Vec::new(),
            objects,
            index_of_id: HashMap::new(),
            components: HashMap::new(),
            system_of_id: HashMap::new(),
            modified: RefCell::default(),
            keeps_root_position,
        };
        let systems =
            Vec::from_iter(scene.objects.iter().filter(|it| it.class == class::SYSTEM).take(MAX_ROWS + 1));
        if systems.is_empty() || project.reader.is_spent() {
            return scene;
        }
        if let Some(excess) = systems.get(MAX_ROWS) {
            let message = format_args!("there are more than the limit of {MAX_ROWS} particle systems");
            project.error(excess.original.value(), Code::OVER_LIMIT, message);
            return scene;
        }
        scene.index();
        let systems = (0..scene.objects.len()).filter_map(|index| scene.system_at(index, project)).collect();
        scene.systems = playing(systems, project);
        scene.system_of_id =
            scene.systems.iter().enumerate().map(|(index, it)| (it.object.id, index)).collect();
        scene
    }

    /// The index of the system that one of `from`'s fields refers to.
    pub fn system(&self, from: &System, reference: Value<'_>) -> Option<usize> {
        self.system_of_id.get(&from.object.resolve(reference)?).copied()
    }

    /// The place of the component that one of `from`'s fields refers to.
    pub fn placement(&self, from: &System, reference: Value<'_>) -> Option<Placement> {
        let &index = self.index_of_id.get(&from.object.resolve(reference)?)?;
        Some(self.locate(self.sibling(index, class::TRANSFORM)?)?.0)
    }

    /// The component that one of `from`'s fields refers to, here or in another prefab. A MeshRenderer gives its MeshFilter.
    pub fn component(
        &self,
        from: &System,
        reference: Value<'_>,
        project: &mut Project<'_, '_>,
    ) -> Option<Component> {
        let Some(id) = from.object.resolve(reference) else {
            let (id, prefab) = (reference.reference()?.id, Prefab::named(reference, 0, project)?);
            reference.spend(prefab.objects.len() / 64).then_some(())?;
            return prefab.objects.iter().find(|object| object.id == id)?.fields().map(Component);
        };
        let &index = self.index_of_id.get(&id)?;
        let is_renderer = self.objects[index].class == class::MESH_RENDERER;
        self.fields(if is_renderer { self.sibling(index, class::MESH_FILTER)? } else { index }).map(Component)
    }

    fn index(&mut self) {
        for (index, object) in self.objects.iter().enumerate() {
            self.index_of_id.entry(object.id).or_insert(index);
            let class = if object.class == class::RECT_TRANSFORM { class::TRANSFORM } else { object.class };
            // An instance may remove a renderer and add another.
            if [class::TRANSFORM, class::RENDERER, class::MESH_FILTER].contains(&class)
                && let Some(owner) = owner(object)
                && (class != class::RENDERER || self.fields(index).is_some())
            {
                self.components.entry((owner, class)).or_insert(index);
            }
        }
    }

    fn fields(&self, index: usize) -> Option<Node> {
        self.modified.borrow_mut().entry(index).or_insert_with(|| self.objects[index].fields()).clone()
    }

    /// The component of this class on the same GameObject.
    fn sibling(&self, index: usize, class: u32) -> Option<usize> {
        self.components.get(&(owner(&self.objects[index])?, class)).copied()
    }

    /// The index of a component's GameObject.
    fn game_object(&self, index: usize) -> Option<usize> {
        self.index_of_id.get(&owner(&self.objects[index])?).copied()
    }

    /// `None` if the object is no system, or has been removed.
    fn system_at(&self, index: usize, project: &mut Project<'_, '_>) -> Option<System> {
        let object = Some(&self.objects[index]).filter(|object| object.class == class::SYSTEM)?;
        let fields = self.fields(index)?;
        let (transform, renderer) =
            (self.sibling(index, class::TRANSFORM), self.sibling(index, class::RENDERER));
        let (placement, is_active, depth) = match transform {
            Some(transform) => self.locate(transform)?,
            None => (Placement::ORIGIN, true, 0),
        };
        let game_object = self.game_object(index).and_then(|index| self.fields(index));
        let name = game_object.as_ref().map_or("", |it| it.value().get("m_Name").text());
        let name = String::from_iter(name.chars().take(LONGEST_NAME).filter(|it| !it.is_control()));
        let name = if name.trim().is_empty() { "Particle System".into() } else { name.trim().to_owned() };
        let parts = [("GameObject", game_object.is_some()), ("Transform", transform.is_some())];
        let lacks_renderer =
            renderer.is_none() && self.game_object(index).is_some_and(|it| self.lists_lost_component(it));
        let lost = parts.into_iter().find(|(_, is_there)| !is_there).map(|(part, _)| part);
        if let Some(part) = lost.or(lacks_renderer.then_some("renderer")) {
            let message = format_args!("{} has no {part}; the file may have been cut short", Quoted(&name));
            project.warn(fields.value(), Code::MISSING_KEY, message);
        }
        let renderer = renderer.and_then(|index| self.fields(index));
        Some(System { name, placement, is_active, object: object.clone(), fields, renderer, depth })
    }

    /// Whether a GameObject lists a component that its file does not have.
    fn lists_lost_component(&self, game_object: usize) -> bool {
        let listed = self.objects[game_object].original.value().get("m_Component").items();
        listed.flat_map(Value::members).filter(|it| it.is_map()).any(|component| {
            let text = component.file().text();
            let has = |id| memchr::memmem::find(text.as_bytes(), format!(" &{id}").as_bytes()).is_some();
            component.spend(text.len() / 4096) && component.reference().is_some_and(|it| !has(it.id))
        })
    }

    /// A Transform's place, whether it is active, and its depth. `None` if it or an ancestor has been removed.
    fn locate(&self, transform: usize) -> Option<(Placement, bool, usize)> {
        let (mut chain, mut is_active, mut next) = (Vec::new(), true, Some(transform));
        while let Some(index) = next {
            let fields = self.fields(index)?;
            if chain.len() == MOST_ANCESTORS {
                let message =
                    format_args!("the Transform is its own ancestor, or has more than {MOST_ANCESTORS}");
                fields.value().get("m_Father").fault(crate::CYCLE, message);
                return None;
            }
            fields.value().spend(1).then_some(())?;
            if let Some(game_object) = self.game_object(index) {
                is_active &= self.fields(game_object)?.value().get("m_IsActive").flag_or(true);
            }
            chain.push(fields);
            next = self.objects[index].father().and_then(|id| self.index_of_id.get(&id).copied());
        }
        let placement = chain.iter().rev().enumerate().fold(Placement::ORIGIN, |parent, (depth, fields)| {
            parent.child(fields.value(), depth > 0 || self.keeps_root_position)
        });
        Some((placement, is_active, chain.len()))
    }
}

/// The id of a component's GameObject.
fn owner(component: &Object) -> Option<i64> {
    component.resolve(component.original.value().get("m_GameObject"))
}

/// Picks the systems that play, and puts them in order under names that differ.
fn playing(mut systems: Vec<System>, project: &mut Project<'_, '_>) -> Vec<System> {
    if let Some(first) = systems.first().filter(|_| !systems.iter().any(|system| system.is_active)) {
        project.warn(first.fields(), Code::REPAIRED, "no particle system is active, so all are played");
    } else {
        systems.retain(|system| system.is_active);
    }
    systems.sort_by_key(|system| system.depth);
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    for System { name, .. } in &mut systems {
        let (stem, count) = (name.clone(), counts.entry(name.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *count += 1;
            *name = format!("{stem} {count}");
        }
    }
    systems
}

impl Placement {
    const ORIGIN: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        local_scale: Vec3::ONE,
        axes: Mat3::IDENTITY,
    };

    /// The place of a Transform under this one. It is worked out in scalars, whose bits are the same everywhere.
    fn child(&self, fields: Value<'_>, is_moved: bool) -> Self {
        let bounded = |vector: Vec3| vector.clamp(Vec3::splat(-MAX_MAGNITUDE), Vec3::splat(MAX_MAGNITUDE));
        let offset = if is_moved { fields.get("m_LocalPosition").vec3_or(Vec3::ZERO) } else { Vec3::ZERO };
        let local_scale = fields.get("m_LocalScale").vec3_or(Vec3::ONE);
        let turn = unit(fields.get("m_LocalRotation").numbers(["x", "y", "z", "w"], [0.0, 0.0, 0.0, 1.0]));
        let (axes, local) = (self.axes, Mat3::from_quat(turn));
        let position = bounded(self.position + axes * offset);
        let [x, y, z] = [0, 1, 2].map(|axis| bounded(axes * (local.col(axis) * local_scale[axis])));
        let (u, v, s, t) = (self.rotation.xyz(), turn.xyz(), self.rotation.w, turn.w);
        let vector = v * s + u * t + u.cross(v);
        Self {
            position,
            rotation: unit([vector.x, vector.y, vector.z, s * t - u.dot(v)]),
            scale: bounded(self.scale * local_scale),
            local_scale,
            axes: Mat3::from_cols(x, y, z),
        }
    }
}

fn unit(parts: [f32; 4]) -> Quat {
    let length = libm::sqrtf(parts.iter().map(|part| part * part).sum());
    if length > 1e-6 { Quat::from_array(parts.map(|part| part / length)) } else { Quat::IDENTITY }
}
