//! Lights and references, which only the host acts on.

use std::iter;

use super::{Builder, Model, Place, fields::Fields};
use crate::document::{NodeKind, Owner, Property};

/// The `refModel` of a reference that only marks a place.
const MARKER: &str = "fx_ref";

pub(super) fn add(model: &Model<'_>, builder: &mut Builder<'_, '_>) {
    for (index, node) in model.document.nodes.iter().enumerate() {
        let place = Place::new(model.document, node.span());
        match &node.kind {
            NodeKind::Light => {
                builder.expose(&node.name, "light", model.tree.rows[index], place);
                Fields::new(model, index, builder).expose_unread(Owner::Light);
                for Property { name, value, rows } in &node.properties {
                    let lines: Vec<_> = iter::once(value).chain(rows).map(String::as_str).collect();
                    builder.expose(&node.name, name, lines.join("\n"), place);
                }
            }
            NodeKind::Reference(reference) => {
                if let Some(name) = reference.model.as_ref().filter(|name| name.value != MARKER) {
                    builder.expose(&node.name, "refmodel", &name.value, place);
                }
                if reference.reattachable {
                    builder.expose(&node.name, "reattachable", 1, place);
                }
            }
            _ => {}
        }
    }
}
