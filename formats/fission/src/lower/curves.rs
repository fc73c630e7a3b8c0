//! The file's two ways to vary a number, in the kernel's terms.

use emberlane::effect::{Curve, Domain, Interval, Key, Repeat};

use crate::document::{Graph, Spread};

/// The spread times `factor`.
pub(super) fn interval(Spread { center, range }: Spread, factor: f64) -> Interval {
    Interval::new(((center - range) * factor) as f32, ((center + range) * factor) as f32)
}

pub(super) fn curve<T: Copy, U: PartialEq>(graph: &Graph<T>, convert: impl Fn(T) -> U) -> Curve<U> {
    let mut milliseconds = 0.0;
    let later = graph.legs.iter().map(|&(value, duration)| {
        milliseconds += duration;
        Key::new((milliseconds / 1000.0) as f32, convert(value))
    });
    let keys: Vec<_> = [Key::new(0.0, convert(graph.initial))].into_iter().chain(later).collect();
    // Many colour graphs change only the alpha, and a constant costs nothing in a step.
    if keys.iter().all(|key| key.value == keys[0].value) {
        return Curve::constant(convert(graph.initial));
    }
    repeating(keys)
}

/// A curve over a particle's age that starts again after its last key.
pub(super) fn repeating<T>(keys: Vec<Key<T>>) -> Curve<T> {
    let mut curve = Curve::new(keys);
    (curve.domain, curve.repeat) = (Domain::Age, Repeat::Loop);
    curve
}
