//! The `NAME.png.meta` beside an image, which says how to sample it and names its sprites.

use emberlane::effect::Filter;
use emberlane_common::{
    Code, Image, Report,
    json::{Json, Value},
};

/// What a sidecar's name adds to its file's.
pub(super) const SIDECAR_SUFFIX: &str = ".meta";

/// A sidecar's keys are in any letter case, and `null` is as good as missing.
fn get<'a>(object: &'a Json, key: &str) -> Option<&'a Json> {
    let Value::Object(members) = &object.value else { return None };
    let member = members.iter().rfind(|member| member.key.eq_ignore_ascii_case(key))?;
    Some(&member.value).filter(|json| !json.is_null())
}

/// The left, top, width and height of a part of an image, in pixels.
pub(super) type Rectangle = [f64; 4];

/// What an image's sidecar says under `settings`. Its faults are only warnings, and its other keys
/// say nothing about particles.
pub(super) struct Sidecar {
    pub filter: Filter,
    /// Whether the file's colours are already multiplied by its alpha.
    pub premultiplied: bool,
    pub slices: Vec<(String, Rectangle)>,
    grid: Option<Grid>,
}

impl Sidecar {
    /// `stem` is the image's name without its extension.
    pub fn read(sidecar: &Json, stem: &str, report: &mut Report<'_>) -> Self {
        const PREMULTIPLIED: &str = "premultipliedAlpha";
        let missing = Json::from(Value::Null);
        let settings = get(sidecar, "settings").unwrap_or(&missing);
        let has_sprites = is_second(settings, "spriteMode", ["single", "multiple"], report);
        let sprites = |key| get(settings, key).filter(|_| has_sprites);
        let is_nearest = is_second(settings, "filter", ["linear", "nearest"], report);
        Self {
            filter: if is_nearest { Filter::Nearest } else { Filter::Linear },
            premultiplied: get(settings, PREMULTIPLIED)
                .is_some_and(|json| json.flag_or(PREMULTIPLIED, false, report)),
            slices: sprites("slices").map(|list| slices(list, report)).unwrap_or_default(),
            grid: sprites("grid").map(|grid| Grid::read(grid, stem, report)),
        }
    }

    /// Whether the image is cut into sprites.
    pub fn is_atlas(&self) -> bool {
        !self.slices.is_empty() || self.grid.is_some()
    }

    /// The slice of this name, or else the cell.
    pub fn sprite(&self, name: &str, image: &Image) -> Option<Rectangle> {
        let slice = self.slices.iter().find(|(known, _)| known == name);
        slice.map(|slice| slice.1).or_else(|| self.grid.as_ref()?.cell(name, image))
    }
}

/// Whether `key` has the second of two words. The first is the default.
fn is_second(settings: &Json, key: &str, words: [&str; 2], report: &mut Report<'_>) -> bool {
    let Some(json) = get(settings, key) else { return false };
    let word = json.as_str().unwrap_or_default();
    if !words.iter().any(|known| known.eq_ignore_ascii_case(word)) {
        json.warn_unknown_word(key, &words, words[0], report);
    }
    word.eq_ignore_ascii_case(words[1])
}

fn pixels(json: &Json) -> Option<f64> {
    json.as_f64().filter(|number| number.is_finite())
}

fn slices(list: &Json, report: &mut Report<'_>) -> Vec<(String, Rectangle)> {
    let slice = |slice: &Json| {
        let rectangle = get(slice, "rect")?.items();
        let rectangle = rectangle.iter().map(pixels).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some((get(slice, "name")?.as_str()?.to_owned(), rectangle))
    };
    let items = if let Value::Array(items) = &list.value { items } else { std::slice::from_ref(list) };
    let read = items.iter().filter_map(|item| {
        let found = slice(item);
        get(item, "rect").into_iter().for_each(|rectangle| Json::check_commas(rectangle.span, report));
        if found.is_none() {
            let message = "a slice needs a `name`, and a `rect` of four numbers; skipping this one";
            report.warn(Code::REPAIRED, item.span, message);
        }
        found
    });
    read.collect()
}

/// Equal sprites in rows. Each array is across and down.
struct Grid {
    prefix: String,
    cell: [f64; 2],
    offset: [f64; 2],
    spacing: [f64; 2],
    /// The columns and rows. 0 is as many as fit.
    counts: [f64; 2],
}

impl Grid {
    fn read(grid: &Json, stem: &str, report: &mut Report<'_>) -> Self {
        let mut number = |key| {
            let json = get(grid, key)?;
            if pixels(json).is_none() {
                report.warn(Code::REPAIRED, json.span, format_args!("`{key}` is not a number; using 0"));
            }
            pixels(json)
        };
        let mut pair = |keys: [&'static str; 2]| keys.map(|key| number(key).unwrap_or(0.0));
        Self {
            prefix: get(grid, "namePrefix").and_then(Json::as_str).map_or(format!("{stem}_"), str::to_owned),
            cell: pair(["cellWidth", "cellHeight"]),
            offset: pair(["offsetX", "offsetY"]),
            spacing: pair(["spacingX", "spacingY"]),
            counts: pair(["columns", "rows"]),
        }
    }

    fn cell(&self, name: &str, image: &Image) -> Option<Rectangle> {
        let digits = name.strip_prefix(&self.prefix)?;
        let index = f64::from(digits.parse::<u32>().ok().filter(|index| index.to_string() == digits)?);
        let pitch = |axis: usize| self.cell[axis] + self.spacing[axis];
        let [columns, rows] = [(0, image.width), (1, image.height)].map(|(axis, side)| {
            let fitting = (f64::from(side) - self.offset[axis] + self.spacing[axis]) / pitch(axis);
            libm::floor(if self.counts[axis] > 0.0 { self.counts[axis] } else { fitting })
        });
        let row = libm::floor(index / columns);
        let [left, top] =
            [(0, index - row * columns), (1, row)].map(|(axis, n)| self.offset[axis] + n * pitch(axis));
        (columns >= 1.0 && row < rows).then_some([left, top, self.cell[0], self.cell[1]])
    }
}
