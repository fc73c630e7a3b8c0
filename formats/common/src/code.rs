//! The kinds of diagnostic.

use std::{fmt, io};

/// Names a kind of diagnostic. Messages may be reworded; codes stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(&'static str);

impl Code {
    /// The file cannot be read.
    pub const UNREADABLE: Self = Self("unreadable");
    /// The file is in none of the enabled formats, or its format cannot do what was asked.
    pub const UNKNOWN_FORMAT: Self = Self("unknown-format");
    /// The file breaks its format's grammar.
    pub const SYNTAX: Self = Self("syntax");
    /// The file's meaning is clear, but its own engine may refuse the way that it is written.
    pub const LOOSE_SYNTAX: Self = Self("loose-syntax");
    /// A key comes twice.
    pub const DUPLICATE_KEY: Self = Self("duplicate-key");
    /// The format has no such key.
    pub const UNKNOWN_KEY: Self = Self("unknown-key");
    /// A word is none of those that its key takes.
    pub const UNKNOWN_VALUE: Self = Self("unknown-value");
    /// The file states a version that we do not know.
    pub const UNKNOWN_VERSION: Self = Self("unknown-version");
    /// A value that is needed and has no default is not there.
    pub const MISSING_KEY: Self = Self("missing-key");
    /// A value is of a kind that its key does not take.
    pub const WRONG_TYPE: Self = Self("wrong-type");
    /// A value was replaced by a usable one.
    pub const REPAIRED: Self = Self("repaired");
    /// A value is valid, but changes nothing here.
    pub const NO_EFFECT: Self = Self("no-effect");
    /// A number is too large or too small to simulate.
    pub const OUT_OF_RANGE: Self = Self("out-of-range");
    /// A size or a count is past a stated limit.
    pub const OVER_LIMIT: Self = Self("over-limit");
    /// A file that this one refers to cannot be found or read.
    pub const MISSING_ASSET: Self = Self("missing-asset");
    /// A file that this one refers to cannot be decoded.
    pub const DAMAGED_ASSET: Self = Self("damaged-asset");
    /// The file has more diagnostics than are shown.
    pub const TOO_MANY_DIAGNOSTICS: Self = Self("too-many-diagnostics");

    /// A code of one format's own, in lower case with hyphens.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// This code for a file that cannot be used, or [`Code::OVER_LIMIT`] if a limit was the `cause`.
    #[must_use]
    pub fn or_over_limit(self, cause: &io::Error) -> Self {
        if cause.kind() == io::ErrorKind::FileTooLarge { Self::OVER_LIMIT } else { self }
    }

    /// The name, such as `unknown-key`.
    pub const fn as_str(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
