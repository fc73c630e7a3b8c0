//! The terms of a pool's `step.force`, as a list of forces that can be added, tuned and removed.

use std::ops::Range;

use egui::{Id, Popup, Ui};
use emberlane_document::{Control, Field, Mode};

use super::row::{Columns, Nesting, unset_color};
use super::widgets::Slot;
use super::{Editor, number};

/// The key whose expression is a sum of forces.
pub const KEY: &str = "pools.step.force";

/// A force that can be added.
struct Force {
    title: &'static str,
    meaning: &'static str,
    /// Whether a term is one.
    is: fn(&str) -> bool,
    /// Its term in an effect of metres, and in one of pixels.
    terms: [&'static str; 2],
}

const FORCES: [Force; 4] = [
    Force {
        title: "Turbulence",
        meaning: "Swirls that change over time",
        is: |term| term.contains("curl("),
        terms: [
            "3 * curl(1.5 * (position - placed(0)), time)",
            "300 * curl(0.015 * (position - placed(0)), time)",
        ],
    },
    Force {
        title: "Vortex",
        meaning: "Takes particles round an axis",
        is: |term| term.contains("vortex("),
        terms: ["vortex(placed(0), up, 4)", "vortex(placed(0), vec(0, 0, 1), 400)"],
    },
    Force {
        title: "Attractor",
        meaning: "Pulls particles toward a point, or with a negative strength pushes them away",
        is: |term| term.contains("attract("),
        terms: ["attract(placed(0), 4)", "attract(placed(0), 400)"],
    },
    Force {
        title: "Push",
        meaning: "One direction everywhere",
        is: |term| term.contains("vec(") && !term.contains("position") && !term.contains("velocity"),
        terms: ["2 * vec(1, 0, 0)", "200 * vec(1, 0, 0)"],
    },
];

/// The offset and the letter of each byte that is outside all brackets and quotes.
fn outermost(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut depth, mut is_quoted) = (0, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        is_quoted ^= matches!(byte, b'`' | b'\'');
        depth += if is_quoted { 0 } else { i32::from(byte == b'(') - i32::from(byte == b')') };
        depth == 0 && !is_quoted
    })
}

/// The bytes of each term of a sum. An expression that chooses with `?` is one term.
fn terms(text: &str) -> Vec<Range<usize>> {
    let is_exponent = |at: usize| matches!(text.as_bytes()[..at], [.., b'0'..=b'9', b'e' | b'E']);
    let is_sum = !is_choice(text);
    let signs = outermost(text).filter(|&(at, byte)| is_sum && byte == b'+' && !is_exponent(at));
    let mut start = 0;
    let term = |end: usize| trimmed(text, std::mem::replace(&mut start, end + 1)..end);
    signs.map(|sign| sign.0).chain([text.len()]).map(term).filter(|term| !term.is_empty()).collect()
}

fn is_choice(text: &str) -> bool {
    outermost(text).any(|(_, byte)| byte == b'?')
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

/// The plain number that scales a term: its first factor, or the last argument of a vortex or an attractor.
fn strength(text: &str, term: Range<usize>) -> Option<(Range<usize>, f64)> {
    let own = &text[term.clone()];
    let is_call = ["vortex(", "attract("].iter().any(|name| own.starts_with(name));
    let within =
        if is_call && own.ends_with(')') { own.rfind(',')? + 1..own.len() - 1 } else { 0..own.find('*')? };
    let place = trimmed(text, term.start + within.start..term.start + within.end);
    Some((place.clone(), text[place].parse().ok()?))
}

impl Editor<'_> {
    pub(super) fn forces(&mut self, ui: &mut Ui, field: &Field, control: &Control, nesting: Nesting) {
        let text = if let Control::Expression(text) = control { text.as_str() } else { "" };
        let (id, all) = (Id::new((&field.path, "forces")), terms(text));
        for (index, term) in all.iter().enumerate() {
            let force = FORCES.iter().find(|force| (force.is)(&text[term.clone()]));
            let line = Slot::line(ui, id.with(index), format!("force {}", index + 1));
            let Columns { mut label, value, end, .. } = Columns::of(line, nesting);
            label.left(14.0, "margin");
            label.text(ui, force.map_or("Other", |force| force.title), ui.visuals().strong_text_color());
            let mut new = text.to_owned();
            if let Some((place, old)) = strength(text, term.clone()) {
                let dragged = number::field(ui, &value, old, &self.measure(field));
                dragged.into_iter().for_each(|it| new.replace_range(place.clone(), &number::digits(it)));
            } else {
                value.text(ui, &text[term.clone()].replace('\n', " "), unset_color(ui));
            }
            if end.named("remove").icon_button(ui, "🗑", "Remove this force").clicked() {
                // With the sign before it, or for the first, the one after.
                let before = index.checked_sub(1).map(|before| all[before].end..term.end);
                let after = all.get(index + 1).map(|after| term.start..after.start);
                new.replace_range(before.or(after).unwrap_or(0..text.len()), "");
            }
            if new.is_empty() {
                self.edit(|document| document.reset(&field.path));
            } else if new != text {
                self.set(&field.path, new);
            }
        }
        let mut line = Slot::line(ui, id, "force");
        line.rect.min.x += nesting.indent() + 13.0;
        Popup::menu(&line.left(64.0, "add").link(ui, "+ Force")).show(|ui| {
            for force in &FORCES {
                if ui.button(force.title).on_hover_text(force.meaning).clicked() {
                    self.add_force(field, force.terms[usize::from(self.is_in_pixels())]);
                }
            }
        });
    }

    fn add_force(&mut self, field: &Field, term: &str) {
        self.edit(|document| {
            if field.written.is_none() {
                return document.set(&field.path, term);
            }
            document.set_mode(&field.path, Mode::Expression)?;
            let old = document.field(&field.path).and_then(|field| field.expression()).unwrap_or_default();
            let old = if is_choice(&old) { format!("({})", old.trim()) } else { old.trim_end().to_owned() };
            document.set(&field.path, format!("{old} + {term}"))
        });
    }
}
