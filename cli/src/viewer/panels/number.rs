//! Fields for numbers, which are dragged or typed into.

use std::ops::RangeInclusive;

use egui::{DragValue, Rect, Ui, vec2};
use emberlane::glam::{EulerRot, Quat};
use emberlane_native::keys::Key;

use super::hints::first_sentence;
use super::widgets::{AXES, Slot};

/// The points that a field needs for its number, and for each letter of a unit.
const NUMBER_WIDTH: f32 = 46.0;
const LETTER_WIDTH: f32 = 8.0;

/// What kind of number a field holds.
#[derive(Clone)]
pub struct Measure {
    pub unit: String,
    /// What a drag or typing can reach.
    pub range: RangeInclusive<f64>,
    /// The size of a usual value, which sets the speed of a drag from 0.
    pub usual: f64,
    pub is_whole: bool,
}

impl Measure {
    pub const PLAIN: Self =
        Self { unit: String::new(), range: f64::MIN..=f64::MAX, usual: 1.0, is_whole: false };

    pub fn degrees() -> Self {
        Self { unit: "°".into(), usual: 60.0, ..Self::PLAIN }
    }

    /// That of a key, in an effect whose unit of `length` is "m" or "px". Angles are in degrees.
    pub fn of(key: &Key, is_angle: bool, length: &str) -> Self {
        let far = if length == "px" { 100.0 } else { 2.0 };
        let (unit, usual) = match key.unit.unwrap_or_default() {
            "radians a second" => ("°/s".into(), 100.0),
            _ if is_angle => return Self::degrees(),
            "units" => (format!(" {length}"), far),
            "units a second" => (format!(" {length}/s"), 2.0 * far),
            "units a second squared" => (format!(" {length}/s²"), 4.0 * far),
            "a second" | "frames a second" => (" /s".into(), 10.0),
            "seconds" => (" s".into(), 1.0),
            "pixels" => (" px".into(), 5.0),
            _ => (String::new(), 1.0),
        };
        Self { unit, range: range_of(key), usual, is_whole: false }
    }
}

/// The bounds that a key's meaning gives, as in "at least 1" or "from 0 to 1".
fn range_of(key: &Key) -> RangeInclusive<f64> {
    let sentence = first_sentence(key.meaning).to_lowercase();
    let words = Vec::from_iter(sentence.split([' ', ',', ';']).map(|word| word.trim_end_matches('.')));
    let stated = words.windows(4).find_map(|words| match words {
        ["from", least, "to", most] => Some(least.parse().ok()?..=most.parse().ok()?),
        _ => None,
    });
    let least = words.windows(3).find_map(|words| match words {
        ["at", "least", least] => least.parse().ok(),
        _ => None,
    });
    let is_duration = key.unit == Some("seconds") && !key.meaning.contains("negative");
    stated.unwrap_or(least.unwrap_or(if is_duration { 0.0 } else { f64::MIN })..=f64::MAX)
}

/// A number to four digits, without zeros at the end.
pub fn digits(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e10).contains(&value.abs()) {
        return format!("{value:.1e}").replace(".0e", "e");
    }
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 8.0) as usize;
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

/// Returns the value that the user has given it.
pub fn field(ui: &mut Ui, slot: &Slot, old: f64, measure: &Measure) -> Option<f64> {
    // A drag keeps at least the speed that it began with, or it would crawl through 0.
    let mut size = if old == 0.0 || measure.unit.starts_with('°') { measure.usual } else { old.abs() };
    let is_held = ui.input(|input| input.pointer.any_down());
    ui.data_mut(|data| {
        let first = data.get_temp_mut_or(slot.id, size);
        *first = if is_held { *first } else { size };
        size = size.max(*first);
    });
    let speed = match measure.range.end() - measure.range.start() {
        width if width <= 1.0 => 0.005,
        _ if measure.is_whole => (0.01 * size).max(0.1),
        _ => 0.01 * size,
    };
    let mut value = old;
    let has_unit = slot.rect.width() >= NUMBER_WIDTH + LETTER_WIDTH * measure.unit.chars().count() as f32
        || measure.unit == "°";
    let widget = DragValue::new(&mut value)
        .speed(speed)
        .range(measure.range.clone())
        .clamp_existing_to_range(false)
        .suffix(if has_unit { &*measure.unit } else { "" })
        .custom_formatter(|value, _| digits(value));
    let response = slot.label(slot.ui(ui).add(widget));
    super::typing::forget_when_idle(ui, response.id);
    let value = if measure.is_whole { value.round() } else { value };
    // A field that is entered and left gives back the rounded number that it showed.
    (value != old && (value as f32).is_finite() && digits(old).parse() != Ok(value)).then_some(value)
}

/// Marks a field as that of X, Y, Z or a fourth part.
pub fn mark_axis(ui: &Ui, rect: Rect, axis: usize) {
    let stripe = Rect::from_min_size(rect.min + vec2(0.0, 3.0), vec2(2.0, rect.height() - 6.0));
    ui.painter().rect_filled(stripe, 1, AXES[axis % AXES.len()]);
}

/// A field for each of `values`, side by side. Returns whether one has changed.
pub fn fields(ui: &mut Ui, slot: &Slot, values: &mut [f32], measure: &Measure) -> bool {
    let (count, mut has_changed) = (values.len(), false);
    for (axis, (value, letter)) in values.iter_mut().zip(["x", "y", "z", "w"]).enumerate() {
        let part = if count == 1 { slot.clone() } else { slot.at(slot.column(axis, count), letter) };
        if let Some(new) = field(ui, &part, f64::from(*value), measure) {
            (*value, has_changed) = (new as f32, true);
        }
        if count > 1 {
            mark_axis(ui, part.rect, axis);
        }
    }
    has_changed
}

/// Edits a quaternion as degrees about X, Y and Z. Returns whether it has changed.
pub fn rotation(ui: &mut Ui, slot: &Slot, parts: &mut [f32]) -> bool {
    let Ok(old) = <[f32; 4]>::try_from(&*parts) else { return false };
    // Many sets of angles give one rotation, so those that the user gave are kept while they still do.
    let kept = ui.data(|data| data.get_temp::<([f32; 4], [f32; 3])>(slot.id)).filter(|kept| kept.0 == old);
    let mut angles = kept.map(|kept| kept.1).unwrap_or_else(|| {
        let unit = emberlane::glam::Vec4::from(old).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        <[f32; 3]>::from(unit.to_euler(EulerRot::XYZ)).map(|angle| rounded(angle.to_degrees(), 1))
    });
    let has_changed = fields(ui, slot, &mut angles, &Measure::degrees());
    if has_changed {
        let [x, y, z] = angles.map(f32::to_radians);
        let new = Quat::from_euler(EulerRot::XYZ, x, y, z).to_array().map(|part| rounded(part, 4));
        parts.copy_from_slice(&new);
        ui.data_mut(|data| data.insert_temp(slot.id, (new, angles)));
    }
    has_changed
}

/// Keeps the numbers that the pointer gives short in the file.
pub fn rounded(value: f32, decimals: i32) -> f32 {
    let scale = 10f64.powi(decimals);
    // Adding 0 takes the sign off a zero.
    ((f64::from(value) * scale).round() / scale) as f32 + 0.0
}
