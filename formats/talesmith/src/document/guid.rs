//! The ids by which files name each other.

use std::fmt;

/// An asset's id. It displays as 32 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guid(pub u128);

impl Guid {
    /// Reads 32 hex digits, with or without the usual hyphens, and braces or parentheses.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        let text = within('{', '}').or(within('(', ')')).unwrap_or(text);
        let groups = || text.split('-').map(str::len);
        if !groups().eq([32]) && !groups().eq([8, 4, 4, 4, 12]) {
            return None;
        }
        let mut digits = text.chars().filter(|&character| character != '-');
        digits.try_fold(0, |id, digit| Some(id << 4 | u128::from(digit.to_digit(16)?))).map(Self)
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
