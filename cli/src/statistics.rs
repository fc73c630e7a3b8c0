//! Quantiles, which a few wild values cannot move.

/// Values in rising order.
pub struct Sorted(Vec<f64>);

impl Sorted {
    pub fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    /// The value that is `fraction` of the way from the least to the greatest, or 0 if there is none.
    pub fn quantile(&self, fraction: f64) -> f64 {
        let rank = (self.0.len().saturating_sub(1) as f64 * fraction).round();
        self.0.get(rank as usize).copied().unwrap_or(0.0)
    }
}
