//! Rest values and lists of keys.

use super::values::Reader;
use crate::{
    document::{Controller, Interpolation, Key, Track, Value},
    parse::{checks::Parsed, rotation, track_set::KeyList},
};

/// Splits a keyword such as `masskey` into its field and, for a list of keys, their kind.
pub(super) fn split_key_suffix(keyword: &str) -> (&str, Option<Interpolation>) {
    let Some(field) = keyword.strip_suffix("key") else { return (keyword, None) };
    match field.strip_suffix("bezier") {
        Some(field) => (field, Some(Interpolation::Bezier)),
        None => (field, Some(Interpolation::Linear)),
    }
}

impl Reader<'_> {
    pub fn constant(&mut self, controller: Controller) -> Track {
        let mut value = Value::default();
        self.floats_into(&mut value[..controller.width()]);
        Track::constant(controller, converted(controller, value), self.keyword.span())
    }

    pub fn key_list(&mut self, controller: Controller, interpolation: Interpolation) -> Parsed<KeyList> {
        let count = self.count();
        let mut keys = self.rows(|reader| reader.key(controller, interpolation))?;
        // Decompilers write the row of a detonation at time 0 as an empty line.
        if controller == Controller::Detonate && keys.is_empty() && count.is_some_and(|count| *count > 0) {
            keys.push(Key::default());
        }
        self.check_count(count, keys.len());
        Ok(KeyList { controller, interpolation, keys, span: self.keyword.span() })
    }

    fn key(&mut self, controller: Controller, interpolation: Interpolation) -> Key {
        let width = controller.width();
        let mut key = Key { time: *self.float(), ..Key::default() };
        match interpolation {
            Interpolation::Linear => self.floats_into(&mut key.value[..width]),
            Interpolation::Bezier => {
                let parts = [&mut key.value, &mut key.in_handle, &mut key.out_handle];
                self.floats_into(parts.into_iter().flat_map(|part| &mut part[..width]));
            }
        }
        // Some exporters give a detonation a value.
        self.skip_words((controller == Controller::Detonate).into());
        Key { value: converted(controller, key.value), ..key }
    }
}

fn converted(controller: Controller, written: Value) -> Value {
    if controller == Controller::Orientation { rotation::from_axis_angle(written) } else { written }
}
