//! Copying prefabs into the entities that name them.

use std::{borrow::Cow, collections::HashMap, rc::Rc};

use emberlane_common::{Code, Context, Diagnostics, Field, Origin, Quoted, Span, json::Json};

use super::{
    FileComponent, Node, Prefabs, SceneGraph,
    hierarchy::{is_blank, parent_id},
    overrides::{overridden, target, written},
    prefabs::scene_of,
};
use crate::{
    document::{ComponentData, Document, Entity, Guid, PrefabInstance},
    references::{Quota, value_count},
    serial::{PARTICLE_EMITTER, TRANSFORM, known_type},
};

/// A prefab holds a copy of itself.
const PREFAB_CYCLE: Code = Code::new("prefab-cycle");
/// However high the limit on nesting is set, the stack has to hold this many prefabs, or keys of a path.
const DEEPEST: usize = 128;
/// What a copy of an entity counts as, besides its components and ids.
const ENTITY_VALUES: usize = 2;

/// The entities of `document`, of which a preset has none. `None` comes with an error.
pub(in crate::lower) fn expand<'a>(
    document: &'a Document,
    prefabs: &'a Prefabs,
    quota: &mut Quota,
    context: &mut Context<'_>,
) -> Option<SceneGraph<'a>> {
    let mut expansion = Expansion {
        prefabs,
        quota,
        diagnostics: &mut context.diagnostics,
        deepest: context.limits.nesting.min(DEEPEST),
        components: Vec::new(),
        number_of_id: HashMap::new(),
        trees: HashMap::new(),
        open: Vec::new(),
    };
    let nodes = expansion.tree(document)?.nodes;
    Some(SceneGraph { nodes, components: expansion.components })
}

/// One file's entities, with those of its prefabs.
#[derive(Default)]
struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    /// Each entity by the number of its id. The file's own ids hide those in its prefabs, and an earlier
    /// copy's a later one's.
    node_of_id: HashMap<usize, usize>,
    /// The first entity with no parent, which a copy stands in for.
    root: Option<usize>,
}

struct Expansion<'a, 'e> {
    prefabs: &'a Prefabs,
    quota: &'e mut Quota,
    diagnostics: &'e mut Diagnostics,
    deepest: usize,
    components: Vec<FileComponent<'a>>,
    /// Ids are numbered so that a copy's cost does not depend on their length.
    number_of_id: HashMap<String, usize>,
    trees: HashMap<Guid, Rc<Tree<'a>>>,
    /// The prefabs that are being expanded, from the outermost.
    open: Vec<Guid>,
}

impl<'a> Expansion<'a, '_> {
    fn tree(&mut self, document: &'a Document) -> Option<Tree<'a>> {
        let entities = scene_of(document).map_or(&[][..], |scene| &scene.entities);
        let mut tree = Tree::default();
        let own = entities.iter().map(|entity| self.add_entity(entity, &document.origin, &mut tree));
        let own: Vec<usize> = own.collect::<Option<_>>()?;
        for (entity, &node) in entities.iter().zip(&own).rev() {
            tree.node_of_id.extend(entity.id.as_deref().map(|id| (self.number(id), node)));
        }
        for (entity, &node) in entities.iter().zip(&own) {
            match parent_id(&entity.parent) {
                Some(id) => tree.nodes[node].parent = tree.node_of_id.get(&self.number(id)).copied(),
                None => tree.root = tree.root.or(Some(node)),
            }
        }
        Some(tree)
    }

    /// One number for all the forms of a GUID.
    fn number(&mut self, id: &str) -> usize {
        let next = self.number_of_id.len();
        let spelling = Guid::parse(id).map_or_else(|| id.to_owned(), |guid| guid.to_string());
        *self.number_of_id.entry(spelling).or_insert(next)
    }

    /// Adds an entity, or the copy of the prefab that it names, and returns its index in `tree`.
    fn add_entity(&mut self, entity: &'a Entity, origin: &'a Origin, tree: &mut Tree<'a>) -> Option<usize> {
        let ours = entity.components.iter().filter(|component| *component.data != ComponentData::Other);
        let first = self.components.len();
        self.components
            .extend(ours.map(|component| FileComponent { component: Cow::Borrowed(component), origin }));
        let node = Node {
            name: entity.name.as_deref().unwrap_or_default(),
            is_active: *entity.active,
            parent: None,
            stated_parent: (&entity.parent, origin),
            components: (first..self.components.len()).collect(),
            copied_at: None,
        };
        if let Some(instance) = entity.prefab.as_ref()
            && let prefab = self.prefab(instance.asset, origin)?
            && let Some(root) = prefab.root
        {
            let first = tree.nodes.len();
            let mut copy = self.copy(&prefab, instance, node, origin)?;
            for (index, node) in copy.iter_mut().enumerate() {
                node.parent = (index != root).then(|| first + node.parent.unwrap_or(root));
                node.copied_at = Some(instance.asset.span);
            }
            tree.nodes.append(&mut copy);
            for (&id, &node) in &prefab.node_of_id {
                tree.node_of_id.entry(id).or_insert(first + node);
            }
            return Some(first + root);
        }
        tree.nodes.push(node);
        Some(tree.nodes.len() - 1)
    }

    /// The expanded entities of a prefab. A missing prefab has none.
    fn prefab(&mut self, asset: Field<Option<Guid>>, owner: &Origin) -> Option<Rc<Tree<'a>>> {
        let report = &mut self.diagnostics.about(&owner.0);
        let Some(guid) = *asset else {
            let warning =
                report.warn(Code::NO_EFFECT, asset.span, "`prefab` has no effect without an `asset`");
            warning.help("give it the `guid` in the prefab's `.meta`");
            return Some(Rc::default());
        };
        let Some(document) = self.prefabs.get(guid) else { return Some(Rc::default()) };
        if let Some(tree) = self.trees.get(&guid) {
            return Some(tree.clone());
        }
        if self.open.contains(&guid) {
            report.error(
                PREFAB_CYCLE,
                asset.span,
                format_args!("the prefab `{guid}` holds a copy of itself"),
            );
            return None;
        }
        if self.open.len() >= self.deepest {
            let message = format_args!("prefabs nest deeper than the limit of {}", self.deepest);
            report.error(Code::OVER_LIMIT, asset.span, message);
            return None;
        }
        self.open.push(guid);
        let tree = Rc::new(self.tree(document)?);
        self.open.pop();
        self.trees.insert(guid, tree.clone());
        Some(tree)
    }

    /// The prefab's nodes, with `own` merged into its root, and the instance's changes.
    fn copy(
        &mut self,
        prefab: &Tree<'a>,
        instance: &PrefabInstance,
        mut own: Node<'a>,
        origin: &'a Origin,
    ) -> Option<Vec<Node<'a>>> {
        let entities: usize = prefab.nodes.iter().map(|node| ENTITY_VALUES + node.components.len()).sum();
        self.spend(entities + prefab.node_of_id.len(), instance.asset.span, origin)?;
        let mut nodes = prefab.nodes.clone();

        for removed in instance.removed_components.iter() {
            let text = |key| removed.get(key).and_then(Json::as_str);
            let Some(kind) = removed.as_str().or(text("component")) else {
                let message = "a removed component needs `component`, its type; skipping this one";
                self.diagnostics.about(&origin.0).warn(Code::REPAIRED, removed.span, message);
                continue;
            };
            if let Some(node) = self.node(prefab, text("entity"), Field::bare(kind, removed.span), origin) {
                self.spend(nodes[node].components.len(), removed.span, origin)?;
                nodes[node].components.retain(|&component| self.kind(component) != kind);
            }
        }

        let root = &mut nodes[prefab.root?];
        for kind in [TRANSFORM, PARTICLE_EMITTER] {
            if own.components.iter().all(|&component| self.kind(component) != kind) {
                own.components
                    .extend(root.components.iter().filter(|&&component| self.kind(component) == kind));
            }
        }
        let name = if own.name.is_empty() { root.name } else { own.name };
        *root = Node { name, is_active: own.is_active && root.is_active, ..own };

        // A component is rewritten once, whatever the number of its overrides.
        let mut changes = Vec::new();
        for change in instance.overrides.iter() {
            let Some(kind) = target(change, &mut self.diagnostics.about(&origin.0)) else { continue };
            let node = self.node(prefab, change.entity.as_deref(), kind, origin);
            changes.extend(node.map(|node| ((node, *kind), change)));
        }
        changes.sort_by_key(|(target, _)| *target);
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let ((node, kind), span) = (changes[0].0, changes[0].1.component.span);
            let Some(slot) = nodes[node].components.iter_mut().find(|slot| self.kind(**slot) == kind) else {
                let message = format_args!("this override has no effect: the entity has no `{kind}`");
                let report = &mut self.diagnostics.about(&origin.0);
                report
                    .warn(Code::NO_EFFECT, span, message)
                    .help("add that component, or remove the override");
                continue;
            };
            let changes = changes.iter().map(|(_, change)| *change);
            let json = written(&self.components[*slot].component, changes.clone());
            self.spend(value_count(&json), span, origin)?;
            let component = overridden(json, changes, self.deepest, &mut self.diagnostics.about(&origin.0))?;
            *slot = self.components.len();
            self.components.push(FileComponent { component: Cow::Owned(component), origin });
        }
        Some(nodes)
    }

    /// The entity whose component of this `kind` is to change, unless that does not bear on particles.
    fn node(
        &mut self,
        prefab: &Tree<'a>,
        id: Option<&str>,
        kind: Field<&str>,
        origin: &Origin,
    ) -> Option<usize> {
        if ![TRANSFORM, PARTICLE_EMITTER].contains(&kind) {
            known_type(
                &Json { span: kind.span, ..Json::from(*kind) },
                &mut self.diagnostics.about(&origin.0),
            );
            return None;
        }
        let Some(id) = id.filter(|id| !is_blank(id)) else { return prefab.root };
        let node = prefab.node_of_id.get(&self.number(id)).copied();
        if node.is_none() {
            let message = format_args!("this change has no effect: the prefab has no entity {}", Quoted(id));
            let report = &mut self.diagnostics.about(&origin.0);
            report.warn(Code::NO_EFFECT, kind.span, message).help("set `entity` to an `id` in the prefab");
        }
        node
    }

    fn kind(&self, component: usize) -> &'static str {
        self.components[component].component.data.key
    }

    fn spend(&mut self, values: usize, span: Span, origin: &Origin) -> Option<()> {
        self.quota.spend(values, span, &mut self.diagnostics.about(&origin.0))
    }
}
