//! Reading a node as what it should be.

use std::{fmt, num::NonZeroU128, rc::Rc, sync::Arc};

use emberlane::glam::{Vec2, Vec3, Vec4};
use emberlane::limits::MAX_MAGNITUDE;
use emberlane_common::{Code, Quoted, SourceFile, Span};

use super::{File, Node, node::Content};

/// No number has more characters.
const LONGEST_NUMBER: usize = 64;

/// A node, or the absence of one. A key that is missing is neutral, so lookups chain freely.
///
/// A value of the wrong kind reads as absent, and is noted as a [fault](super::Fault) at its line.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    /// For an absent value, what lacks it.
    pub(super) node: &'a Node,
    exists: bool,
}

/// An object, in this file or in the asset with a GUID.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reference {
    pub id: i64,
    pub guid: Option<Guid>,
}

/// What an asset's `.meta` file names it by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Guid(NonZeroU128);

impl Guid {
    pub fn parse(text: &str) -> Option<Self> {
        NonZeroU128::new(u128::from_str_radix((text.len() == 32).then_some(text)?, 16).ok()?).map(Self)
    }

    pub fn bits(self) -> u128 {
        self.0.get()
    }

    /// Whether it is one of the two that hold Unity's own assets.
    pub fn is_built_in(self) -> bool {
        [0xe << 60, 0xf << 60].contains(&self.bits())
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Node {
    pub fn value(&self) -> Value<'_> {
        Value { node: self, exists: true }
    }
}

impl<'a> Value<'a> {
    /// The first member with this key.
    pub fn get(self, key: &str) -> Self {
        self.members().find(|member| member.key() == key).unwrap_or(self.absent())
    }

    /// Nothing, at this value's place.
    pub fn absent(self) -> Self {
        Self { exists: false, ..self }
    }

    /// This value if it exists, or else the other.
    pub fn or(self, other: Self) -> Self {
        if self.exists { self } else { other }
    }

    pub fn exists(self) -> bool {
        self.exists
    }

    pub fn is_map(self) -> bool {
        matches!(self.content(), Some(Content::Map(_)))
    }

    pub fn key(self) -> &'a str {
        self.node.key()
    }

    /// The members of a map. Anything else has none.
    pub fn members(self) -> impl Iterator<Item = Self> {
        let members = if let Some(Content::Map(members)) = self.content() { &members[..] } else { &[] };
        members.iter().map(Node::value)
    }

    /// The items of a list.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        let items = match self.content() {
            Some(Content::List(items)) if self.spend(items.len()) => &items[..],
            Some(Content::List(_)) | None => &[],
            Some(Content::Scalar(_)) if self.text().is_empty() => &[],
            Some(_) => self.mismatch("a list").unwrap_or_default(),
        };
        items.iter().map(Node::value)
    }

    /// The text of a scalar. Anything else has none.
    pub fn text(self) -> &'a str {
        if let Some(Content::Scalar(text)) = self.content() { self.node.resolve(text) } else { "" }
    }

    /// A number that may be infinite, as a slope is. NaN is absent.
    pub fn unbounded(self) -> Option<f32> {
        self.scalar("a number", parse_number).filter(|number: &f32| !number.is_nan())
    }

    /// A number within the kernel's range. Unity writes `Infinity` where it means no bound.
    pub fn number(self) -> Option<f32> {
        self.unbounded().map(|number| number.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE))
    }

    pub fn number_or(self, default: f32) -> f32 {
        self.number().unwrap_or(default)
    }

    pub fn integer(self) -> Option<i64> {
        self.scalar("a whole number", |text| match text {
            "true" | "True" => Some(1),
            "false" | "False" => Some(0),
            _ => text.parse().ok().or_else(|| {
                parse_number(text).filter(|number: &f64| number.fract() == 0.0).map(|number| number as i64)
            }),
        })
    }

    pub fn integer_or(self, default: i64) -> i64 {
        self.integer().unwrap_or(default)
    }

    pub fn flag(self) -> bool {
        self.flag_or(false)
    }

    pub fn flag_or(self, default: bool) -> bool {
        self.integer().map_or(default, |number| number != 0)
    }

    pub fn vec2_or(self, default: Vec2) -> Vec2 {
        self.numbers(["x", "y"], default.into()).into()
    }

    pub fn vec3_or(self, default: Vec3) -> Vec3 {
        self.numbers(["x", "y", "z"], default.into()).into()
    }

    /// A colour as it is stored, in four numbers or packed in one.
    pub fn color_or(self, default: Vec4) -> Vec4 {
        match self.get("rgba").integer() {
            Some(packed) => (packed as u32).to_le_bytes().map(|byte| f32::from(byte) / 255.0).into(),
            None => self.numbers(["r", "g", "b", "a"], default.into()).into(),
        }
    }

    /// The numbers under these keys.
    pub fn numbers<const N: usize>(self, keys: [&str; N], default: [f32; N]) -> [f32; N] {
        self.expect_map("numbers in braces");
        std::array::from_fn(|index| self.get(keys[index]).number_or(default[index]))
    }

    /// What a reference points at, unless that is nothing.
    pub fn reference(self) -> Option<Reference> {
        self.expect_map("a reference, such as `{fileID: 0}`");
        let id = self.get("fileID").integer().filter(|&id| id != 0)?;
        let guid = self.get("guid");
        if guid.text().len() <= LONGEST_NUMBER && guid.text().bytes().all(|byte| byte == b'0') {
            return Some(Reference { id, guid: None });
        }
        Some(Reference { id, guid: Some(guid.scalar("32 hexadecimal digits", Guid::parse)?) })
    }

    /// Whether it is a reference to something.
    pub fn is_set(self) -> bool {
        self.reference().is_some()
    }

    /// The file that has the value, which for a modified one is that of the modification, and the place in it.
    pub fn place(self) -> (&'a Arc<SourceFile>, Span) {
        (&self.file().source, self.node.span())
    }

    pub fn file(self) -> &'a Rc<File> {
        &self.node.0.file
    }

    /// The node, to keep.
    pub fn to_node(self) -> Option<Node> {
        self.exists.then(|| self.node.clone())
    }

    /// Counts work that this value causes. Past the limit it is false, and there is a fault.
    pub fn spend(self, steps: usize) -> bool {
        let start = self.node.0.body.start;
        self.file().spend(steps, Span::new(start, start))
    }

    pub fn fault(self, code: Code, message: impl fmt::Display) {
        self.file().fault(code, self.node.span(), message);
    }

    fn content(self) -> Option<&'a Content> {
        self.exists.then(|| self.node.content())
    }

    fn scalar<T>(self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        match (self.content()?, self.text()) {
            (Content::Scalar(_), "") => None,
            (Content::Scalar(_), text) if text.len() <= LONGEST_NUMBER => {
                // Some releases of Unity wrote modifications in the system's locale.
                let pointed = text.contains(',').then(|| text.replacen(',', ".", 1));
                let value = parse(pointed.as_deref().unwrap_or(text)).or_else(|| self.mismatch(expected))?;
                if let Some(pointed) = pointed {
                    let message =
                        format_args!("{} has a decimal comma, and is read as {pointed}", Quoted(text));
                    self.fault(Code::LOOSE_SYNTAX, message);
                }
                Some(value)
            }
            _ => self.mismatch(expected),
        }
    }

    fn expect_map(self, expected: &str) {
        if !self.text().is_empty() || matches!(self.content(), Some(Content::List(_))) {
            self.mismatch::<()>(expected);
        }
    }

    fn mismatch<T>(self, expected: &str) -> Option<T> {
        match self.key() {
            "" => self.fault(Code::WRONG_TYPE, format_args!("this item should be {expected}")),
            key => self.fault(Code::WRONG_TYPE, format_args!("{} should be {expected}", Quoted(key))),
        }
        None
    }
}

fn parse_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    let standard = match text {
        "∞" | "1.#INF" => "inf",
        "-∞" | "-1.#INF" => "-inf",
        "1.#IND" | "-1.#IND" | "1.#QNAN" | "-1.#QNAN" => "nan",
        _ => text,
    };
    standard.parse().ok()
}
