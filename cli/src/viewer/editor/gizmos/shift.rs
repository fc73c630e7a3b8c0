//! Moves a point that an expression gives, and keeps the rest of its text.

use emberlane_document::Value;
use glam::Vec3;

/// To this many decimals, and never −0.
pub fn round(number: f32, decimals: usize) -> f32 {
    let power = 10f32.powi(decimals as i32);
    (number * power).round() / power + 0.0
}

/// A whole key's expression, moved `by` a vector. A constant stays a plain list.
pub fn value(text: &str, by: Vec3) -> Value {
    constant(text).map_or_else(|| sum(text, by).into(), |vector| add(vector, by).into())
}

/// `text`, with the first argument of the `nth` call of `function` moved.
pub fn center(text: &str, function: &str, nth: usize, by: Vec3) -> Option<String> {
    let calls = text.match_indices(function).filter_map(|(at, _)| {
        let is_word = !text[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
        text[at + function.len()..].trim_start().strip_prefix('(').filter(|_| is_word)
    });
    let rest = calls.into_iter().nth(nth)?;
    let (argument, after) = rest.split_at(argument_length(rest)?);
    Some(format!("{}{}{after}", &text[..text.len() - rest.len()], sum(argument, by)))
}

/// Adds to a constant at the end of `text` if there is one, so that one drag after another leaves one term.
fn sum(text: &str, by: Vec3) -> String {
    let text = text.trim();
    if let Some(vector) = constant(text) {
        return print(add(vector, by));
    }
    if let Some(inner) = enclosed(text, "placed(") {
        return format!("placed({})", sum(inner, by));
    }
    // Only a choice binds less tightly than a sum.
    let is_term = |text: &str| !text.contains('?') || enclosed(text, "(").is_some();
    let last = text.rfind("+ vec(").map(|at| (text[..at].trim_end(), constant(&text[at + 1..])));
    match last {
        Some((head, Some(vector))) if is_term(head) && add(vector, by) == Vec3::ZERO => head.into(),
        Some((head, Some(vector))) if is_term(head) => format!("{head} + {}", print(add(vector, by))),
        _ if is_term(text) => format!("{text} + {}", print(by)),
        _ => format!("({text}) + {}", print(by)),
    }
}

/// What is between `opening` and the bracket that ends `text`, if that is one argument.
fn enclosed<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(opening)?;
    rest.strip_suffix(')').filter(|inner| argument_length(rest) == Some(inner.len()))
}

/// The bytes before the first comma or closing bracket that is not within brackets.
fn argument_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        depth < 0 || (depth == 0 && byte == b',')
    })
}

fn constant(text: &str) -> Option<Vec3> {
    let number = |text: &str| text.trim().parse::<f32>().ok().filter(|it| it.is_finite());
    let Some(parts) = text.trim().strip_prefix("vec(") else { return number(text).map(Vec3::splat) };
    let parts: Vec<f32> = parts.strip_suffix(')')?.split(',').map(number).collect::<Option<_>>()?;
    Some(Vec3::from_array(parts.try_into().ok()?))
}

/// Without the last digits that a sum of floats would show.
fn add(a: Vec3, b: Vec3) -> Vec3 {
    (a + b).map(|it| round(it, 5))
}

fn print(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(Value::from);
    format!("vec({x}, {y}, {z})")
}

#[cfg(test)]
mod tests {
    use super::*;

    const BY: Vec3 = Vec3::new(0.1, -2.0, 0.0);

    #[test]
    fn a_move_is_added_to_what_is_written() {
        for (before, after) in [
            ("shape.point", "shape.point + vec(0.1, -2, 0)"),
            ("shape.point * 2 + vec(0.2, 1, 3)", "shape.point * 2 + vec(0.3, -1, 3)"),
            ("shape.point + vec(-0.1, 2, 0)", "shape.point"),
            ("up + vec(1, 1, 1) * a", "up + vec(1, 1, 1) * a + vec(0.1, -2, 0)"),
            ("a > 0 ? up : up + vec(1, 1, 1)", "(a > 0 ? up : up + vec(1, 1, 1)) + vec(0.1, -2, 0)"),
            ("(a > 0 ? up : 0) + vec(1, 1, 1)", "(a > 0 ? up : 0) + vec(1.1, -1, 1)"),
            ("placed(0) - placed(up)", "placed(0) - placed(up) + vec(0.1, -2, 0)"),
        ] {
            assert_eq!(value(before, BY), after.into());
        }
        assert_eq!(value("vec(1, 2, 3)", BY), Vec3::new(1.1, 0.0, 3.0).into());
    }

    #[test]
    fn only_the_centre_of_the_chosen_call_moves() {
        let text = "my_attract(0) + attract(placed(0), 5) + attract (mix(a, b, 0.5), 1)";
        let moved = |nth| center(text, "attract", nth, BY);
        assert_eq!(moved(0), Some(text.replace("placed(0)", "placed(vec(0.1, -2, 0))")));
        assert_eq!(moved(1), Some(text.replace("0.5)", "0.5) + vec(0.1, -2, 0)")));
        assert_eq!(moved(2), None);
    }
}
