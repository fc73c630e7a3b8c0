//! The file's two ways to vary a number, in the kernel's terms.

use emberlane::effect::{Curve, Interval, Key, Repeat};

use crate::document::{Graph, Spread};

/// The spread times `factor`.
pub(super) fn interval(Spread { center, range }: Spread, factor: f64) -> Interval {
    Interval::new(((center - range) * factor) as f32, ((center + range) * factor) as f32)
}

/// A curve over a particle's age.
pub(super) fn curve<T: Copy, U>(graph: &Graph<T>, convert: impl Fn(T) -> U) -> Curve<U> {
    let mut milliseconds = 0.0;
    let later = graph.legs.iter().map(|&(value, duration)| {
        milliseconds += duration;
        Key::new((milliseconds / 1000.0) as f32, convert(value))
    });
    repeating([Key::new(0.0, convert(graph.initial))].into_iter().chain(later).collect())
}

/// A curve that starts again after its last key.
pub(super) fn repeating<T>(keys: Vec<Key<T>>) -> Curve<T> {
    let mut curve = Curve::new(keys);
    curve.repeat = Repeat::Loop;
    curve
}
