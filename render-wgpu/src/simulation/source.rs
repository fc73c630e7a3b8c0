//! A recipe's shader: the kernel's WGSL for its operations, within `lane.wgsl`.
//!
//! An effect's numbers stay in a uniform buffer, so effects that differ only in those mostly share a shader.

use emberlane::offload::Recipe;

use super::backlog::{FLAGS, birth_slots};
use super::{WORKGROUP_SIZE, plan::RUN};
use crate::records::NONE;

pub(super) fn shader(recipe: &Recipe) -> String {
    let count = recipe.column_count() as u32;
    let sizes = [
        ("LONGEST_RUN", RUN),
        ("WORKGROUP_SIZE", WORKGROUP_SIZE),
        ("COLUMN_COUNT", count),
        ("VALUE_ROWS", recipe.value_count().div_ceil(4) as u32),
        ("MOST_BIRTHS", birth_slots(recipe) as u32),
    ];
    let index = |name| column(recipe, name);
    // With a statement for each column, a driver is sure to keep them all in registers.
    let read = |column| format!("r[{column}] = words[word_in({column}u)];\n");
    let write = |column| format!("words[word_in({column}u)] = r[{column}];\n");
    let shift = |(first, axis): (u32, u32)| {
        format!("r[{0}] = bitcast<u32>(bitcast<f32>(r[{0}]) + substep.shift[{axis}]);\n", first + axis)
    };
    let places = ["POSITION", "BIRTHPLACE", "TAIL"].map(index).into_iter().filter(|&first| first != NONE);
    let functions = [
        ("read_state", String::from_iter((0..index("SIZE")).map(read))),
        (
            "write_motion",
            (0..index("SIZE")).filter(|it| ![index("LIFE"), index("ID")].contains(it)).map(write).collect(),
        ),
        ("write_look", (index("SIZE")..count).map(write).collect()),
        (
            "shift_positions",
            places.flat_map(|first| [0, 1, 2].map(|axis| (first, axis))).map(shift).collect(),
        ),
    ];
    let mut source = constants(sizes.into_iter().chain(FLAGS).chain(columns(recipe)));
    source.extend(functions.map(|(name, body)| format!("fn {name}() {{\n{body}}}\n")));
    let number =
        Some(index("NUMBER")).filter(|&column| column != NONE).map(|column| format!("r[{column}] = number;"));
    source += &format!("fn set_number(number: u32) {{ {} }}\n", number.unwrap_or_default());
    source + include_str!("shaders/lane.wgsl") + recipe.wgsl()
}

/// The index of the column with this name, or [`NONE`].
pub(super) fn column(recipe: &Recipe, name: &str) -> u32 {
    columns(recipe).find(|&(known, _)| known == name).map_or(NONE, |(_, index)| index)
}

/// The index of each column, or [`NONE`].
pub(super) fn columns(recipe: &Recipe) -> impl Iterator<Item = (&'static str, u32)> + use<> {
    recipe.columns().map(|(name, column)| (name, column.map_or(NONE, |column| column as u32)))
}

pub(super) fn constants(named: impl Iterator<Item = (&'static str, u32)>) -> String {
    named.map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}
