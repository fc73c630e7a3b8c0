//! A [`Document`] to an [`Effect`](emberlane::Effect).
//!
//! Nodes become nodes and animations become clips. A value that some animation changes becomes a
//! parameter, and any other is a constant. Every number is held to [`emberlane::limits`] here, where
//! its line is still known.

mod animations;
mod builder;
mod clips;
mod emitter;
mod exposed;
mod fields;
mod keys;
mod nodes;
mod tree;

use emberlane_common::{Context, Imported};

pub(crate) use self::builder::{Builder, Place};
use self::{animations::Animations, tree::Tree};
use crate::{document::Document, references::AssetCache};

/// Lowers a model, with the supermodels, chunks and textures that it names among `context`'s assets.
///
/// Returns `None` if there is an error in `context`'s diagnostics. Only a model that is over a limit adds one.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let mut cache = AssetCache::new(context);
    let supermodels = cache.supermodels(document, context);
    let mut builder = Builder::new(&document.name, context);

    let animations = Animations::gather(document, &supermodels, &mut builder)?;
    clips::add(&animations, &mut builder);
    let tree = Tree::add(document, &animations, &mut builder)?;
    let model = Model { document, animations, tree };
    emitter::add_all(&model, &mut cache, &mut builder)?;
    exposed::add(&model, &mut builder);

    let Builder { effect, context, .. } = builder;
    (!context.diagnostics.has_error()).then(|| Imported::new(effect, cache.images))
}

/// A document with its animations and with the rows that its nodes have in the effect.
struct Model<'a> {
    document: &'a Document,
    animations: Animations<'a>,
    tree: Tree,
}
