//! The keys that take one of a few words.

use emberlane_common::{
    Code, Quoted, Report,
    json::{Json, Value},
};

use super::Serial;

/// An enum that a file spells as a word in any letter case, or as an index.
pub(crate) trait Word: Copy + 'static {
    /// The variants in order.
    const ALL: &[Self];
    /// Their current spellings.
    const WORDS: &[&str];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.word().eq_ignore_ascii_case(word))
    }
}

/// Declares a [`Word`] enum.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl $crate::serial::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const WORDS: &[&str] = &[$($word),*];

            fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }
    };
}
pub(crate) use words;

impl<T: Word> Serial for T {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let span = json.span;
        let (found, spelling) = match &json.value {
            Value::String(word) => (T::from_word(word), word),
            Value::Number(digits) => {
                let index = usize::try_from(i32::read(json.clone(), key, report)?).ok();
                (index.and_then(|index| T::ALL.get(index).copied()), digits)
            }
            _ => return json.wrong_type(key, "a word", report),
        };
        if found.is_none() {
            let message = format_args!("{} is not a known `{key}`", Quoted(spelling));
            report.error(Code::UNKNOWN_VALUE, span, message).suggest(spelling, T::WORDS);
        }
        found
    }

    fn write(&self) -> Json {
        self.word().into()
    }
}
