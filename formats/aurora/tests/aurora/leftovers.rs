//! Words that are left over on a line.

use emberlane_common::Code;

use crate::playing::text::{emitter, nodes, triangle};

#[test]
fn a_second_number_or_field_on_a_line_warns_and_is_ignored() {
    let model = emitter("birthrate 1 200;velocity 3.5 randvel 3;blend Normal x y;bounce 0 1 # 2;xsize 1 # 2");
    let marked = ["200", "randvel", "x", "1"].map(|word| (Code::NO_EFFECT, word));
    assert_eq!(
        model.warned(&marked).effect,
        emitter("birthrate 1;velocity 3.5;blend Normal;xsize 1").effect()
    );
}

#[test]
fn so_does_a_word_after_any_other_statement() {
    let cases = [
        (emitter("texture NULL mass 1"), "mass"),
        (emitter("wirecolor 1 1 1 Birthrate 5"), "wirecolor"),
        (emitter("").keyed("masskey 1 0 5;0 1"), "0"),
        (emitter("").keyed("masskey;0 1 2 3;endlist"), "2"),
        (emitter("").keyed("masskey;0 1;endlist grav 1"), "grav"),
        (emitter("").keyed("parent NULL mass 1"), "mass"),
        (emitter("").animation("a", "length 1 event 0 detonate"), "event"),
        (emitter("").animation("a", "event 0 big bang"), "bang"),
        (emitter("").header("setanimationscale 1 5"), "5"),
        (nodes("node dummy left hand;endnode"), "hand"),
        (nodes("node dummy d;endnode node dummy e"), "node"),
        (nodes("node dummy d;wirecolor 1 1 1 position 0 0 1;endnode"), "wirecolor"),
        (triangle("tverts;0 0 0 7"), "7"),
    ];
    for (model, marked) in cases {
        model.warned(&[(Code::NO_EFFECT, marked)]);
    }
}
