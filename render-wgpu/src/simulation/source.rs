//! A recipe's shader.
//!
//! The operations are functions in `shaders/`, and a recipe becomes calls to them. Its numbers
//! stay in a uniform buffer, so the driver drops all that a pool does not use, and still effects that
//! differ only in their numbers share one pipeline.

use std::ops::Range;

use emberlane::limits::MAX_STATE;
use emberlane::offload::{Operation, Recipe};

use super::backlog::FLAGS;
use super::{WORKGROUP_SIZE, plan::RUN};
use crate::records::NONE;

const FRAMEWORK: &str = concat!(include_str!("shaders/lane.wgsl"), include_str!("shaders/math.wgsl"));

const OPERATIONS: &str = concat!(
    include_str!("shaders/birth.wgsl"),
    include_str!("shaders/flight.wgsl"),
    include_str!("shaders/collide.wgsl"),
    include_str!("shaders/rebound.wgsl"),
    include_str!("shaders/look.wgsl"),
);

pub(super) fn unknown_operation(recipe: &Recipe) -> Option<&'static str> {
    let mut names = lists(recipe).into_iter().flat_map(|(_, list)| list).map(|operation| operation.name);
    names.find(|name| !OPERATIONS.contains(&format!("fn {name}(")))
}

pub(super) fn shader(recipe: &Recipe) -> String {
    let sizes = [
        ("NONE", NONE),
        ("LONGEST_RUN", RUN),
        ("WORKGROUP_SIZE", WORKGROUP_SIZE),
        ("COLUMN_COUNT", recipe.column_count() as u32),
        ("VALUE_ROWS", recipe.value_count().div_ceil(4) as u32),
    ];
    let constants =
        constants(sizes.into_iter().chain(FLAGS).chain(columns(recipe)).chain(Recipe::hash_constants()));
    let functions = lists(recipe)
        .map(|(name, list)| format!("fn {name}() {{\n{}}}\n", String::from_iter(list.iter().map(call))));
    format!("{FRAMEWORK}{OPERATIONS}{constants}const MAX_STATE = {MAX_STATE:e};\n{}", functions.concat())
}

/// The index of each column, or [`NONE`].
pub(super) fn columns(recipe: &Recipe) -> impl Iterator<Item = (&'static str, u32)> + use<> {
    recipe.columns().map(|(name, column)| (name, column.map_or(NONE, |column| column as u32)))
}

pub(super) fn constants(named: impl Iterator<Item = (&'static str, u32)>) -> String {
    named.map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

fn lists(recipe: &Recipe) -> [(&'static str, &[Operation]); 3] {
    [("birth", recipe.birth()), ("flight", recipe.flight()), ("look", recipe.look())]
}

fn call(operation: &Operation) -> String {
    let operands: Vec<_> = operation.operands.iter().map(operand).collect();
    let call = format!("{}({})", operation.name, operands.join(", "));
    match operation.name {
        "while_in_contact" => format!("    while {call} {{\n"),
        "end_while" => format!("    {call};\n    }}\n"),
        _ => format!("    {call};\n"),
    }
}

fn operand(values: &Range<usize>) -> String {
    let parts: Vec<_> = values.clone().map(|at| format!("substep.values[{}][{}]", at / 4, at % 4)).collect();
    if parts.len() == 1 { parts.concat() } else { format!("vec{}({})", parts.len(), parts.join(", ")) }
}
