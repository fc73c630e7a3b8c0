//! The prefabs that a scene uses, directly or through others.

use std::collections::{HashMap, VecDeque, hash_map::Entry};

use emberlane_common::{Code, Context, Field, Origin};

use crate::{
    document::{Content, Document, Guid, Scene},
    references::{Finder, Kind, Quota, read_document},
};

/// The prefabs by GUID, each read once. One that is missing is `None`.
pub(in crate::lower) struct Prefabs(HashMap<Guid, Option<Document>>);

impl Prefabs {
    /// A prefab that is not found is a warning. `None` comes with an error.
    pub fn of(
        document: &Document,
        quota: &mut Quota,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<Self> {
        let (mut prefabs, mut wanted) = (HashMap::new(), VecDeque::from_iter(references(document)));
        while let Some((guid, owner)) = wanted.pop_front() {
            let Entry::Vacant(slot) = prefabs.entry(*guid) else { continue };
            let prefab = read_document(Kind::Prefab, (guid, &owner), quota, finder, context)?;
            match &prefab {
                Ok(prefab) => wanted.extend(references(prefab)),
                Err(cause) => {
                    let message = format_args!("skipping the prefab `{}`: {cause}", *guid);
                    let code = Code::MISSING_ASSET.or_over_limit(cause);
                    context.diagnostics.about(&owner.0).warn(code, guid.span, message);
                }
            }
            slot.insert(prefab.ok());
        }
        Some(Self(prefabs))
    }

    pub(super) fn get(&self, guid: Guid) -> Option<&Document> {
        self.0.get(&guid)?.as_ref()
    }
}

/// The scene in a document, or `None` for a preset.
pub(super) fn scene_of(document: &Document) -> Option<&Scene> {
    if let Content::Scene(scene) = &document.content { Some(scene) } else { None }
}

fn references(document: &Document) -> impl Iterator<Item = (Field<Guid>, Origin)> {
    let entities = scene_of(document).into_iter().flat_map(|scene| scene.entities.iter());
    let assets = entities.filter_map(|entity| Some(entity.prefab.as_ref()?.asset));
    assets.filter_map(|asset| Some((asset.with((*asset)?), document.origin.clone())))
}
