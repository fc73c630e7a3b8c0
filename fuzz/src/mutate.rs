//! Mutations that leave a file well formed. Most of libFuzzer's own break its syntax, and so test only the parser.

use std::fs;
use std::ops::Range;

use fastrand::Rng;

use crate::Target;
use crate::seeds::{files, repository};

/// On and beside the edges of the limits and of the integer and float types.
const EDGES: &str = "0 -0 1 -1 2 3 0.5 -0.5 0.001 7 17 60 255 256 360 1000 1025 4097 65535 65536 65537 1e6 \
    16777216 16777217 999999999 1e9 -1e9 2e9 2147483647 -2147483648 4294967295 4294967296 1e15 1e19 3e38 -3e38 \
    1e39 1e308 -1e308 1e999 1e-5 1e-6 9e-7 1e-9 2e-9 -2e-9 1e-20 1e-40 5e-324 0.9999999 1.0000001 nan inf";
const OTHER_TYPES: &str = r#"null true false 1 "1" "" "NaN" "\"\\" [] [0] [1,2] [0,0,0] {} {"x":1} 1,5"#;

/// How an input holds its values.
#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    /// As text, whose keys and words stand in quotes in the sources in this folder.
    Text(&'static str),
    /// As `f32` and `u32`, at any offset.
    LittleEndian,
    /// As CBOR.
    Cbor,
    /// As seeds of generators, among which no value is special.
    Seeds,
}

/// Changes the inputs of one target.
pub struct Mutator {
    encoding: Encoding,
    /// In the order of the parser's source, in which a word's neighbours are often its alternatives.
    words: Vec<String>,
}

impl Mutator {
    /// It reads the words of the target's parser from the repository, so a new key cannot be forgotten.
    pub fn new(&Target { encoding, .. }: &Target) -> Self {
        let mut words = Vec::new();
        if let Encoding::Text(folder) = encoding {
            for path in files(&repository().join(folder), ".rs") {
                let source = fs::read_to_string(path).unwrap();
                let found = source.split('"').filter(|word| !word.is_empty() && word.bytes().all(is_in_word));
                words.extend(found.map(str::to_owned));
            }
            assert!(!words.is_empty(), "{folder} has no words");
        }
        Self { encoding, words }
    }

    /// `input` with a value, a word or a line changed, or `None` where it is libFuzzer's turn.
    pub fn mutate(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        const CBOR_FLOAT: u8 = 0xfa;
        let rng = &mut Rng::with_seed(seed.into());
        let edge = one_of(EDGES, rng)?;
        let number: f64 = edge.parse().ok()?;
        let (place, new) = match (self.encoding, rng.u8(..12)) {
            (Encoding::Text(_), 0..3) => {
                (run(input, rng, |byte| byte.is_ascii_digit(), is_in_word)?, edge.into())
            }
            (Encoding::Text(_), 3) => {
                let is_in_value = |byte| is_in_word(byte) || byte == b'"';
                (run(input, rng, is_in_value, is_in_value)?, one_of(OTHER_TYPES, rng)?.into())
            }
            (Encoding::Text(_), 4..6) => (0..input.len(), self.reword(input, rng)?),
            (Encoding::Text(_), kind @ 6..9) => {
                let [line, other] = [(); 2].map(|()| run(input, rng, |_| true, |byte| byte != b'\n'));
                let (line, other) = (line?, &input[other?]);
                let new = match kind {
                    6 => Vec::new(),
                    7 => [other, b"\n", &input[line.clone()]].concat(),
                    _ => [&self.reword(other, rng)?[..], b"\n", other].concat(),
                };
                (line, new)
            }
            (Encoding::LittleEndian, 0..5) => {
                let start = rng.choice(0..input.len().saturating_sub(3))?;
                let bits = if rng.bool() { (number as f32).to_bits() } else { number as i64 as u32 };
                (start..start + 4, bits.to_le_bytes().into())
            }
            (Encoding::Cbor, 0..8) => {
                let start = find(input, rng, |byte| byte == CBOR_FLOAT)? + 1;
                (start..start + 4, (number as f32).to_be_bytes().into())
            }
            _ => return None,
        };
        splice(input, place, &new)
    }

    /// `text` with one word replaced by a neighbour of it, or by any word if it is not known.
    fn reword(&self, text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        const REACH: usize = 6;
        let place = run(text, rng, |byte| byte.is_ascii_alphabetic(), is_in_word)?;
        let is_it = |&index: &usize| self.words[index].as_bytes().eq_ignore_ascii_case(&text[place.clone()]);
        let known = rng.choice((0..self.words.len()).filter(is_it).collect::<Vec<_>>());
        let choices = known.map_or(0..self.words.len(), |at| at.saturating_sub(REACH)..at + REACH + 1);
        splice(text, place, self.words.get(rng.usize(choices))?.as_bytes())
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)
}

fn one_of(words: &'static str, rng: &mut Rng) -> Option<&'static str> {
    rng.choice(words.split(' ').collect::<Vec<_>>())
}

fn splice(input: &[u8], place: Range<usize>, new: &[u8]) -> Option<Vec<u8>> {
    Some([&input[..place.start], new, input.get(place.end..)?].concat())
}

/// The offset of a random one of the bytes that are `wanted`.
fn find(input: &[u8], rng: &mut Rng, wanted: impl Fn(u8) -> bool) -> Option<usize> {
    rng.choice((0..input.len()).filter(|&at| wanted(input[at])).collect::<Vec<_>>())
}

/// The longest run of bytes that `belong` around a random one that is `wanted`.
fn run(
    input: &[u8],
    rng: &mut Rng,
    wanted: impl Fn(u8) -> bool,
    belong: impl Fn(u8) -> bool,
) -> Option<Range<usize>> {
    let at = find(input, rng, wanted)?;
    let before = input[..at].iter().rev().take_while(|&&byte| belong(byte)).count();
    Some(at - before..at + input[at..].iter().take_while(|&&byte| belong(byte)).count())
}
