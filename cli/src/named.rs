//! An effect's parameters and attributes as its author named them: a vector or a colour is one name for several numbers.

use std::ops::Range;

use emberlane::Effect;
use emberlane::effect::Type;

/// What follows a name in each part of a value of this type.
pub fn suffixes(kind: Type) -> &'static [&'static str] {
    match kind {
        Type::Flag | Type::Number => &[""],
        Type::Vector => &[".x", ".y", ".z"],
        Type::Color => &[".r", ".g", ".b", ".a"],
    }
}

/// The word for a type in a list or a report.
pub fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Flag => "flag",
        Type::Number => "number",
        Type::Vector => "vector",
        Type::Color => "color",
    }
}

/// The name of each number, vector and colour, with its rows among the effect's parameters.
pub fn parameters(effect: &Effect) -> Vec<(&str, Range<usize>)> {
    let (mut all, mut first, color) = (Vec::new(), 0, suffixes(Type::Color));
    while let rest @ [head, ..] = &effect.parameters[first..] {
        let whole = [color, &color[..3], suffixes(Type::Vector)].into_iter().find_map(|suffixes| {
            let name = head.name.strip_suffix(suffixes[0])?;
            let mut parts = rest.get(..suffixes.len())?.iter().zip(suffixes);
            parts
                .all(|(part, suffix)| part.name.strip_suffix(suffix) == Some(name))
                .then_some((name, suffixes.len()))
        });
        let (name, width) = whole.unwrap_or((&head.name, 1));
        all.push((name, first..first + width));
        first += width;
    }
    all
}

#[cfg(test)]
mod tests {
    use emberlane::effect::Parameter;

    use super::*;

    #[test]
    fn only_whole_vectors_and_colours_are_gathered() {
        let mut effect = Effect::default();
        let names = "a.x a.y b.x b.y b.z c.r c.g c.b d.r d.g d.b d.a e f.x g.y f.z";
        effect.parameters.extend(names.split(' ').map(|name| Parameter::new(name, 0.0)));
        let found =
            Vec::from_iter(parameters(&effect).into_iter().map(|(name, rows)| format!("{name}:{rows:?}")));
        assert_eq!(
            found.join(" "),
            "a.x:0..1 a.y:1..2 b:2..5 c:5..8 d:8..12 e:12..13 f.x:13..14 g.y:14..15 f.z:15..16"
        );
    }
}
