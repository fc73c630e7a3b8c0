//! Putting keys in order.

/// Sorts keys, stops or events. The sort is stable, since the order of two keys at one time is the
/// direction of their jump.
pub fn sort_by_time<T, Time: Into<f64>>(items: &mut [T], time: impl Fn(&T) -> Time) {
    // Adding 0 makes -0 and 0 one time.
    items.sort_by(|a, b| (time(a).into() + 0.0).total_cmp(&(time(b).into() + 0.0)));
}
