//! A file's objects, with a copy of each nested prefab's.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::{fmt::Write, rc::Rc};

use emberlane_common::{Code, Quoted, SourceFile};

use super::class;
use crate::project::{Kind, Project};
use crate::yaml::{Document, File, Guid, Node, Value};

/// The objects of a prefab or a scene that bear on its particles.
pub(crate) struct Prefab {
    pub objects: Vec<Object>,
    pub has_systems: bool,
}

/// What is known of a nested prefab.
#[derive(Clone)]
pub(crate) enum Source {
    /// Its expansion has begun and not ended.
    Open,
    Prefab(Rc<Prefab>),
    /// It is a model, or cannot be read.
    Opaque,
}

#[derive(Clone)]
pub(crate) struct Object {
    pub class: u32,
    pub id: i64,
    /// The fields as their own file has them. Modifications are applied only to the few objects that are used.
    pub original: Node,
    copy: Option<Rc<Copy>>,
}

/// How an object came into a file: `instance` has copied it from a prefab, in which it was `source`.
struct Copy {
    instance: Rc<Instance>,
    source: Object,
}

/// A use of one prefab in another, or in a scene.
struct Instance {
    id: i64,
    guid: Guid,
    /// Its `m_Modification`.
    changes: Node,
    /// The ids of its stripped objects, by those that they have in the source.
    stand_ins: HashMap<i64, i64>,
    sorted: OnceCell<Changes>,
}

/// By the ids of the source.
struct Changes {
    modifications: HashMap<i64, Vec<Node>>,
    removed: HashSet<i64>,
}

impl Instance {
    /// The id of the copy of an object.
    fn id_of(&self, source_id: i64) -> i64 {
        self.stand_ins.get(&source_id).copied().unwrap_or((source_id ^ self.id) & i64::MAX)
    }

    fn changes(&self) -> &Changes {
        self.sorted.get_or_init(|| {
            let changes = self.changes.value();
            // A target in another asset is left from before the instance was given this source.
            let target = |value: Value<'_>| {
                value.reference().filter(|it| it.guid.is_none_or(|guid| guid == self.guid)).map(|it| it.id)
            };
            let mut modifications = HashMap::<_, Vec<_>>::new();
            for modification in changes.get("m_Modifications").items() {
                if let Some(id) = target(modification.get("target")) {
                    modifications.entry(id).or_default().extend(modification.to_node());
                }
            }
            let lists = ["m_RemovedComponents", "m_RemovedGameObjects"].map(|key| changes.get(key).items());
            Changes { modifications, removed: lists.into_iter().flatten().filter_map(target).collect() }
        })
    }
}

impl Object {
    /// The fields with the modifications of each instance, from the innermost out. `None` if one has removed the object.
    pub fn fields(&self) -> Option<Node> {
        let Some(Copy { instance, source }) = self.copy.as_deref() else {
            return Some(self.original.clone());
        };
        let (fields, changes) = (source.fields()?, instance.changes());
        let modifications = changes.modifications.get(&source.id).map_or(&[][..], Vec::as_slice);
        (!changes.removed.contains(&source.id)).then(|| fields.modified(modifications))
    }

    /// The id that a reference among its fields means, if that is to no other asset.
    pub fn resolve(&self, reference: Value<'_>) -> Option<i64> {
        let id = reference.reference().filter(|it| it.guid.is_none())?.id;
        Some(self.lift(reference.file(), id))
    }

    /// From an id in `file`, which is the object's own or one that modifies it, to the id in the outermost file.
    fn lift(&self, file: &Rc<File>, id: i64) -> i64 {
        match self.copy.as_deref() {
            Some(Copy { instance, source }) if !Rc::ptr_eq(instance.changes.value().file(), file) => {
                instance.id_of(source.lift(file, id))
            }
            _ => id,
        }
    }

    /// The id of a Transform's parent. The root of a nested prefab has that of its instance.
    pub fn father(&self) -> Option<i64> {
        match self.copy.as_deref() {
            Some(Copy { instance, source }) => source
                .father()
                .map(|id| instance.id_of(id))
                .or_else(|| Some(instance.changes.value().get("m_TransformParent").reference()?.id)),
            None => self.resolve(self.original.value().get("m_Father")),
        }
    }
}

impl Prefab {
    /// Reads a file and the prefabs that it nests. `depth` is how many others nest it.
    pub fn expand(file: &Rc<File>, depth: usize, project: &mut Project<'_, '_>) -> Self {
        let documents = file.documents();
        let mut stripped = HashMap::<i64, Vec<(i64, &Document)>>::new();
        // Before Unity 5, a scene held each instance's objects in full.
        let mut written_out = HashSet::new();
        let mut objects = Vec::new();
        for document @ &Document { class, id, is_stripped, ref fields } in &documents {
            let reference =
                |new, old| Some(fields.value().get(new).or(fields.value().get(old)).reference()?.id);
            let instance = || reference("m_PrefabInstance", "m_PrefabInternal");
            if is_stripped {
                let source = reference("m_CorrespondingSourceObject", "m_PrefabParentObject");
                if let Some((instance, source)) = instance().zip(source) {
                    stripped.entry(instance).or_default().push((source, document));
                }
            } else if class::USED.contains(&class) {
                if class == class::SYSTEM
                    && reference("m_CorrespondingSourceObject", "m_PrefabParentObject").is_some()
                {
                    written_out.extend(instance());
                }
                objects.push(Object { class, id, original: fields.clone(), copy: None });
            }
        }
        let is_instance =
            |it: &&Document| it.class == class::INSTANCE && !it.is_stripped && !written_out.contains(&it.id);
        let instances = documents.iter().filter(is_instance);
        let instances = Vec::from_iter(instances.map(|it| (it, Self::named(source_of(it), depth, project))));
        let has_systems = objects.iter().any(|object| object.class == class::SYSTEM)
            || instances.iter().any(|(_, source)| source.as_ref().is_some_and(|it| it.has_systems));
        for (document, source) in instances {
            let stripped = stripped.remove(&document.id).unwrap_or_default();
            // Scenery counts only if a system may be attached to it.
            let may_hold = !stripped.is_empty() && (has_systems || depth > 0);
            if may_hold || source.as_ref().is_some_and(|source| source.has_systems) {
                instantiate(document, source, &stripped, project, &mut objects);
            }
        }
        Self { objects, has_systems }
    }

    /// The prefab that `reference` names an object of. Each is read once.
    pub fn named(reference: Value<'_>, depth: usize, project: &mut Project<'_, '_>) -> Option<Rc<Self>> {
        let (guid, limit) = (reference.reference()?.guid?, project.limits().nesting);
        match project.prefabs.get(&guid) {
            Some(Source::Prefab(prefab)) => return Some(prefab.clone()),
            Some(Source::Opaque) => return None,
            Some(Source::Open) => {
                project.error(
                    reference,
                    crate::CYCLE,
                    "this prefab contains itself, through the prefabs that it nests",
                );
                return None;
            }
            None if depth >= limit => {
                project.error(
                    reference,
                    Code::OVER_LIMIT,
                    format_args!("prefabs are nested more than {limit} deep"),
                );
                return None;
            }
            None => project.prefabs.insert(guid, Source::Open),
        };
        let file = project.find(guid, Kind::Prefab).and_then(|path| match Kind::Model.has(&path) {
            true => Ok(None),
            false => project.read_objects(&path).map(Some),
        });
        let file = file.unwrap_or_else(|error| {
            let name = project.name_of(guid);
            let message = format_args!("leaving out the nested prefab or model {}: {error}", Quoted(&name));
            project.warn(reference, error.code, message);
            None
        });
        let prefab = file.map(|file| Rc::new(Self::expand(&file, depth + 1, project)));
        project.prefabs.insert(guid, prefab.clone().map_or(Source::Opaque, Source::Prefab));
        prefab
    }
}

/// The reference from an instance to what it copies.
fn source_of(instance: &Document) -> Value<'_> {
    let fields = instance.fields.value();
    fields.get("m_SourcePrefab").or(fields.get("m_ParentPrefab"))
}

/// Adds the copies that one instance makes. `stripped` has its stand-ins, with their ids in the source.
fn instantiate(
    document: &Document,
    source: Option<Rc<Prefab>>,
    stripped: &[(i64, &Document)],
    project: &mut Project<'_, '_>,
    objects: &mut Vec<Object>,
) -> Option<()> {
    let (fields, reference) = (document.fields.value(), source_of(document));
    let instance = Rc::new(Instance {
        id: document.id,
        guid: reference.reference()?.guid?,
        changes: fields.get("m_Modification").or(fields).to_node()?,
        stand_ins: stripped.iter().map(|(source, stand_in)| (*source, stand_in.id)).collect(),
        sorted: OnceCell::new(),
    });
    let source = source.unwrap_or_else(|| Rc::new(bare(&instance, stripped, project)));
    reference.spend(source.objects.len()).then_some(())?;
    objects.extend(source.objects.iter().map(|source| Object {
        id: instance.id_of(source.id),
        copy: Some(Rc::new(Copy { instance: instance.clone(), source: source.clone() })),
        ..source.clone()
    }));
    Some(())
}

/// What stands in for a model: its root, and under that whatever the instance has stand-ins for.
fn bare(instance: &Instance, stripped: &[(i64, &Document)], project: &mut Project<'_, '_>) -> Prefab {
    /// The ids of a model's root since Unity 2019.
    const ROOT: [i64; 2] = [919132149155446097, -8679921383154817045];
    let modifications = &instance.changes().modifications;
    let target_of = |path: &str| {
        let sets = |list: &[Node]| list.iter().any(|it| it.value().get("propertyPath").text() == path);
        modifications.iter().filter(|(_, list)| sets(list)).map(|(&id, _)| id).min()
    };
    let is_recent = modifications.contains_key(&ROOT[1]);
    let guess = |paths: &[&str], usual| {
        paths.iter().find_map(|path| target_of(path).filter(|_| !is_recent)).unwrap_or(usual)
    };
    let (owner, root) = (guess(&["m_Name"], ROOT[0]), guess(&["m_RootOrder", "m_LocalPosition.x"], ROOT[1]));
    let mut parts = vec![(owner, root)];
    parts.extend(stripped.iter().filter_map(|&(id, document)| match document.class {
        class::GAME_OBJECT if id != owner => Some((id, !id)),
        class::TRANSFORM | class::RECT_TRANSFORM if id != root => Some((!id, id)),
        _ => None,
    }));
    let mut text = String::new();
    for (owner, id) in parts.into_iter().take_while(|_| instance.changes.value().spend(8)) {
        let father = if id == root { 0 } else { root };
        _ = write!(
            text,
            "--- !u!1 &{owner}\nGameObject:\n  m_Name: Model\n  m_IsActive: 1\n--- !u!4 &{id}\nTransform:\n  \
             m_GameObject: {{fileID: {owner}}}\n  m_Father: {{fileID: {father}}}\n  m_LocalPosition: {{x: 0, y: 0, z: 0}}\n  \
             m_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}\n  m_LocalScale: {{x: 1, y: 1, z: 1}}\n"
        );
    }
    let file = File::new(SourceFile::with_text(project.name_of(instance.guid), text), &project.reader);
    Prefab::expand(&file, 0, project)
}
