//! Piecewise linear functions, and their exact product.

use emberlane::effect::{Key, Segment};

/// Straight lines through `(time, value)` points in order of time, flat beyond the ends. Points at
/// one time make a jump. With no points it is 1.
pub(super) struct Ramp(pub Vec<(f32, f64)>);

impl Ramp {
    /// The values just before and just after `time`.
    fn around(&self, time: f32) -> [f64; 2] {
        let points = &self.0;
        let first = points.partition_point(|point| point.0 < time);
        let end = points.partition_point(|point| point.0 <= time);
        if first < end {
            return [points[first].1, points[end - 1].1];
        }
        let value = match (points[..first].last(), points.get(first)) {
            (Some(&(start, from)), Some(&(end, to))) => {
                let [start, end, time] = [start, end, time].map(f64::from);
                from + (to - from) * ((time - start) / (end - start))
            }
            (Some(nearest), None) | (None, Some(nearest)) => nearest.1,
            (None, None) => 1.0,
        };
        [value; 2]
    }

    /// The keys of `self × other`. Where both slope the product is a parabola, which a cubic segment
    /// holds exactly.
    pub fn times(&self, other: &Self) -> Vec<Key<f64>> {
        let mut times: Vec<f32> = self.0.iter().chain(&other.0).map(|point| point.0).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        let mut keys = Vec::with_capacity(times.len());
        for (index, &time) in times.iter().enumerate() {
            let ([a_before, a0], [b_before, b0]) = (self.around(time), other.around(time));
            if a_before * b_before != a0 * b0 {
                keys.push(Key::new(time, a_before * b_before));
            }
            let (a1, b1) =
                times.get(index + 1).map_or((a0, b0), |&next| (self.around(next)[0], other.around(next)[0]));
            let segment = if a0 == a1 || b0 == b1 {
                Segment::Linear
            } else {
                let cross = a0 * b1 + a1 * b0;
                Segment::Cubic((a0 * b0 + cross) / 3.0, (a1 * b1 + cross) / 3.0)
            };
            keys.push(Key::with_segment(time, a0 * b0, segment));
        }
        keys
    }
}
