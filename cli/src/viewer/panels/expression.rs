//! The field for an expression, which offers the names that it can use.

use egui::{Area, Frame, Id, Key, KeyboardShortcut, Modifiers, Order, Rect, Sense, TextBuffer, TextEdit, Ui};
use emberlane::effect::{Function, Variable};
use emberlane_document::{Field, Path};
use emberlane_native::keys::spelt;

use super::typing::{self, Purpose};
use super::widgets::{self, Slot};
use super::{Editor, hints, pool_of, syntax};

const MOST_OFFERS: usize = 6;
/// The names that are part of the language's grammar, and so are no [`Function`] or [`Variable`].
const GRAMMAR: [(&str, &str); 4] = [
    ("rand(a, b)", "A random draw between `a` and `b`, which a particle keeps for life."),
    ("rand_direction()", "A random unit vector, which a particle keeps for life."),
    ("pi", "Half a turn, in radians."),
    ("tau", "A whole turn, in radians."),
];

/// A name that an expression can use.
struct Offer {
    /// With its arguments, if it is called.
    name: String,
    meaning: &'static str,
}

impl Offer {
    /// What is typed for it.
    fn text(&self) -> &str {
        if self.name.ends_with("()") {
            &self.name
        } else {
            self.name.split_inclusive('(').next().unwrap_or_default()
        }
    }
}

impl Editor<'_> {
    /// Returns the field's rectangle, which grows downward from the slot.
    pub(super) fn expression(&mut self, ui: &mut Ui, slot: &Slot, field: &Field, present: &str) -> Rect {
        let (path, id) = (&field.path, typing::field_id(&field.path, Purpose::Expression));
        let here = self.problems.iter().filter(|problem| problem.path == *path);
        let faults =
            Vec::from_iter(here.filter_map(|it| Some((it.within.clone()?, widgets::problem_color(it)))));

        let typed = self.panels.typing(path, Purpose::Expression).filter(|it| it.text != it.original);
        let word = typed.and_then(|typing| word_before_cursor(ui, id, &typing.text));
        let offers = word.as_ref().map_or_else(Vec::new, |(_, word)| self.offers(field, word));
        let takes_first = !offers.is_empty() && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Tab));

        let response = self.text_field(ui, (path, Purpose::Expression), present, |ui, id, text| {
            let mut layouter =
                |ui: &Ui, text: &dyn TextBuffer, width| syntax::highlight(ui, text.as_str(), &faults, width);
            let editor = TextEdit::multiline(text)
                .id(id)
                .font(syntax::font())
                .desired_rows(1)
                .desired_width(f32::INFINITY)
                .margin(egui::Margin::symmetric(4, 3))
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
                .lock_focus(!offers.is_empty() && !takes_first)
                .layouter(&mut layouter);
            slot.label(slot.ui(ui).add(editor))
        });
        if ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift) {
            response.surrender_focus();
        }

        let (list, clicked) = offer_list(ui, id, response.rect, &offers);
        let Some(typing) = self.panels.typing(path, Purpose::Expression) else { return response.rect };
        typing.area = typing.area.union(list);
        let chosen = clicked.or(takes_first.then_some(0)).map(|index| offers[index].text());
        if let Some((name, (start, word))) = chosen.zip(word) {
            typing.text.delete_char_range(start..start + word.chars().count());
            let end = start + typing.text.insert_text(name, start);
            typing::select(ui, id, end, end);
            response.request_focus();
        }
        if response.changed() || chosen.is_some() {
            let text = typing.text.clone();
            self.set(path, text);
        }
        response.rect
    }

    /// The names that start with `word`, and that the expression of `field` can use.
    fn offers(&self, field: &Field, word: &str) -> Vec<Offer> {
        let named = |table: Path| self.document.field(&table).into_iter().flat_map(|table| table.children());
        let names = |table: Path| named(table).filter(Field::is_named).map(|it| spelt(&it.name));
        let rows = |table| self.document.rows(table).into_iter().map(|row| spelt(&row.name));
        let offer = |meaning| move |name| Offer { name, meaning };

        let births = pool_of(self.document, &field.path).map(|pool| Path::row("pools", pool).key("birth"));
        let attributes = births.into_iter().flat_map(names).map(offer("An attribute of the particle."));
        let parameters = rows("parameters").map(offer("A parameter of the effect."));
        let curves =
            names(Path::from("curves")).map(|name| format!("{name}(x)")).map(offer("A curve of the effect."));
        let nodes = rows("nodes").map(|name| format!("node.{name}")).map(offer("The position of a node."));
        let variables =
            Variable::ALL.iter().filter(|it| field.key.stage.is_none_or(|stage| it.is_known(stage)));
        let variables = variables.map(|it| offer(it.meaning())(it.name().to_owned()));
        let grammar = GRAMMAR.map(|(name, meaning)| offer(meaning)(name.to_owned()));
        let functions = Function::ALL
            .iter()
            .map(|it| offer(it.meaning())(format!("{}({})", it.name(), it.arguments().join(", "))));

        let all = attributes
            .chain(parameters)
            .chain(curves)
            .chain(variables)
            .chain(grammar)
            .chain(functions)
            .chain(nodes);
        let offers = Vec::from_iter(all.filter(|offer| offer.name.starts_with(word)));
        let is_whole = offers.iter().any(|offer| offer.name == word);
        offers.into_iter().take(if is_whole { 0 } else { MOST_OFFERS }).collect()
    }
}

/// The name that ends at the cursor, and the index of its first character.
fn word_before_cursor(ui: &Ui, id: Id, text: &str) -> Option<(usize, String)> {
    let cursor = TextEdit::load_state(ui, id)?.cursor.char_range()?.single()?.index;
    let before = String::from_iter(text.chars().take(cursor));
    let word = &before[before.trim_end_matches(syntax::is_in_word).len()..];
    let is_at_end = !text[before.len()..].starts_with(syntax::is_in_word);
    (is_at_end && word.starts_with(char::is_alphabetic))
        .then(|| (before.chars().count() - word.chars().count(), word.to_owned()))
}

/// Floats above the field, so that an error stays in view below. Returns its place and the offer that is clicked.
fn offer_list(ui: &Ui, id: Id, field: Rect, offers: &[Offer]) -> (Rect, Option<usize>) {
    let Some(first) = offers.first() else { return (Rect::NOTHING, None) };
    let area = Area::new(id.with("offers")).order(Order::Foreground).pivot(egui::Align2::LEFT_BOTTOM);
    let shown = area.fixed_pos(field.left_top() - egui::vec2(0.0, 3.0)).show(ui, |ui| {
        let list = Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(field.width().max(220.0));
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut clicked = None;
            for (index, offer) in offers.iter().enumerate() {
                let mut line = Slot::line(ui, id.with(index), &offer.name);
                let response = line.sense(ui, Sense::CLICK);
                if index == 0 || response.hovered() {
                    ui.painter().rect_filled(line.rect, 3, ui.visuals().widgets.inactive.weak_bg_fill);
                }
                let galley = syntax::highlight(ui, &offer.name, &[], f32::INFINITY);
                ui.painter_at(line.rect).galley(
                    line.rect.min + egui::vec2(4.0, 3.0),
                    galley,
                    widgets::ACCENT,
                );
                if index == 0 {
                    line.right(28.0, "key").glyph(ui, "Tab", ui.visuals().weak_text_color());
                }
                clicked = clicked
                    .or(response.on_hover_text(offer.meaning.replace('`', "")).clicked().then_some(index));
            }
            ui.add_space(4.0);
            widgets::prose(ui, hints::first_sentence(first.meaning), ui.visuals().text_color());
            clicked
        });
        list.inner
    });
    (shown.response.rect, shown.inner)
}
