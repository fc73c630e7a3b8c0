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

/// The highest of some `(value, weight)` pairs, once the top `share` of the weight is left out.
pub fn trimmed_max(pairs: &mut [(f32, f32)], share: f64) -> Option<f32> {
    pairs.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut allowance = share * pairs.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>();
    pairs.iter().find_map(|&(value, weight)| {
        allowance -= f64::from(weight);
        (allowance < 0.0).then_some(value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_go_by_rank() {
        let sorted = Sorted::new([900.0, 2.0, 1.0, 4.0, 3.0]);
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|fraction| sorted.quantile(fraction)), [1.0, 2.0, 3.0, 900.0]);
    }

    #[test]
    fn only_light_outliers_are_trimmed() {
        assert_eq!(trimmed_max(&mut [(1.0, 50.0), (900.0, 1.0), (2.0, 49.0)], 0.02), Some(2.0));
        assert_eq!(trimmed_max(&mut [(1.0, 50.0), (900.0, 3.0), (2.0, 47.0)], 0.02), Some(900.0));
        assert_eq!(trimmed_max(&mut [], 0.02), None);
    }
}
