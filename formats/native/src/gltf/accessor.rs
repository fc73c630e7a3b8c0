//! The numbers of an accessor.

use emberlane_common::Assets;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::{self, validation::Checked::Valid};

use super::document::{Document, size};
use super::{Budget, Result, damaged, row};

/// The elements of the accessor at `index`, which have to be `N` finite numbers each. The memory for them is taken
/// from `budget` first.
pub(super) fn read<const N: usize>(
    document: &Document,
    index: json::Index<json::Accessor>,
    budget: &mut Budget,
    assets: &mut Assets<'_>,
) -> Result<Vec<[f64; N]>> {
    let accessor = row(&document.root.accessors, "accessors", index.value())?;
    let fault = |what: &str| damaged(format_args!("`accessors[{index}]` {what}"));
    let component = match (accessor.component_type, accessor.type_) {
        (Valid(GenericComponentType(component)), Valid(kind)) if kind.multiplicity() == N => component,
        _ => return Err(fault("is of the wrong type")),
    };
    let layout = |offset, count| Layout { component, normalized: accessor.normalized, offset, count };
    let (count, too_short) = (size(accessor.count), || fault("does not fit its buffer view"));

    let dense = match accessor.buffer_view {
        Some(view) => {
            let (bytes, stride) = document.view(view.value(), assets)?;
            Some(
                layout(accessor.byte_offset.map_or(0, size), count)
                    .elements(bytes, stride)
                    .ok_or_else(too_short)?,
            )
        }
        None if accessor.sparse.is_none() => return Err(fault("has no data")),
        None => None,
    };
    budget.take(count, size_of::<[f64; N]>() as u64)?;
    let mut elements = dense.map_or_else(|| vec![[0.0; N]; count], Vec::from_iter);

    if let Some(sparse) = &accessor.sparse {
        let changed = size(sparse.count);
        let (Valid(IndexComponentType(component)), true) = (sparse.indices.component_type, changed <= count)
        else {
            return Err(fault("has a damaged `sparse`"));
        };
        let places =
            Layout { component, normalized: false, offset: size(sparse.indices.byte_offset), count: changed };
        let places = places.elements(document.view(sparse.indices.buffer_view.value(), assets)?.0, None);
        let values = document.view(sparse.values.buffer_view.value(), assets)?.0;
        let values = layout(size(sparse.values.byte_offset), changed).elements(values, None);
        for ([place], value) in places.ok_or_else(too_short)?.zip(values.ok_or_else(too_short)?) {
            *elements.get_mut(place as usize).ok_or_else(|| fault("has a sparse index past its end"))? =
                value;
        }
    }
    if !elements.as_flattened().iter().all(|number| number.is_finite()) {
        return Err(fault("holds a number that is not finite"));
    }
    Ok(elements)
}

/// How elements lie in a buffer view.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    normalized: bool,
    offset: usize,
    count: usize,
}

impl Layout {
    /// `None` if they overlap, or run past the end of `bytes`.
    fn elements<const N: usize>(
        self,
        bytes: &[u8],
        stride: Option<usize>,
    ) -> Option<impl Iterator<Item = [f64; N]>> {
        let width = self.component.size();
        // Some exporters write a stride of 0 for none.
        let stride = Some(stride.filter(|&it| it > 0).unwrap_or(N * width)).filter(|&it| it >= N * width)?;
        let length = self
            .count
            .checked_sub(1)
            .map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(N * width));
        let bytes = bytes.get(self.offset..)?.get(..length?)?;
        Some(
            bytes
                .chunks(stride)
                .map(move |element| std::array::from_fn(|at| self.number(&element[at * width..]))),
        )
    }

    /// The number that `bytes` start with.
    fn number(self, bytes: &[u8]) -> f64 {
        let (pair, word) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
        let (number, full): (f64, f64) = match self.component {
            ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes(pair()).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes(pair()).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_le_bytes(word()).into(), u32::MAX.into()),
            ComponentType::F32 => return f32::from_le_bytes(word()).into(),
        };
        if self.normalized { (number / full).max(-1.0) } else { number }
    }
}
