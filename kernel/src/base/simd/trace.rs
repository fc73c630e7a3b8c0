//! A back end that computes nothing, and writes down each instruction as WGSL.
//!
//! Running an operation on it gives that operation's shader, so no formula is written twice. A register is
//! the index of an instruction, and it has one lane: the invocation.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::cell::RefCell;

use crate::base::{Floats, Ints, Simd};

/// The type of an instruction's result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    Float,
    Int,
    Flag,
}

/// A WGSL expression, with a `#` for each operand. Operands are converted to the type beside them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traced {
    pub text: String,
    pub operands: Vec<(u32, Type)>,
    pub result: Type,
}

#[derive(Default)]
pub(crate) struct Trace {
    /// The distinct instructions, each after its operands.
    instructions: Vec<Traced>,
    known: BTreeMap<Traced, u32>,
    /// What the shader's `value(index)` returns. Constants are here and not in the text, so that effects
    /// which differ only in their numbers mostly share a pipeline.
    pub values: Vec<f32>,
    constants: BTreeMap<u32, usize>,
    /// The contents of the shader's `table`.
    pub table: Vec<f32>,
    /// The flags that have been turned into bits.
    flagged: Vec<u32>,
    /// The flag outside which the operation changes nothing: see [`Simd::skip_unflagged`].
    guard: Option<u32>,
}

impl Trace {
    /// Takes the instructions and their guard, and keeps the values and the table.
    pub fn finish(&mut self) -> (Vec<Traced>, Option<u32>) {
        (self.known, self.flagged) = Default::default();
        (core::mem::take(&mut self.instructions), self.guard.take())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tracer<'a>(pub &'a RefCell<Trace>);

impl Tracer<'_> {
    #[inline(never)]
    pub fn write(self, text: &str, operands: &[(u32, Type)], result: Type) -> u32 {
        let Trace { instructions, known, .. } = &mut *self.0.borrow_mut();
        *known.entry(Traced { text: text.into(), operands: operands.into(), result }).or_insert_with_key(
            |new| {
                instructions.push(new.clone());
                instructions.len() as u32 - 1
            },
        )
    }

    /// Reads the entry of [`Trace::values`] with this index.
    pub fn value(self, index: usize) -> Floats<Self> {
        Floats::new(self, self.write(&format!("value({index}u)"), &[], Type::Int))
    }

    /// The `N` numbers of the row that `find` gives, which is called with the table's start, rows and width.
    fn row<const N: usize>(self, find: &str, rows: &[[f32; N]], key: (u32, Type)) -> [Floats<Self>; N] {
        let start = self.0.borrow().table.len();
        self.0.borrow_mut().table.extend(rows.as_flattened());
        let [start, rows] =
            [start, rows.len()].map(|it| (self.broadcast(f32::from_bits(it as u32)), Type::Int));
        let row = self.write(&format!("{find}(#, #, {N}u, #)"), &[start, rows, key], Type::Int);
        let number = |column| self.write(&format!("table[# + {column}u]"), &[(row, Type::Int)], Type::Float);
        core::array::from_fn(|column| Floats::new(self, number(column)))
    }
}

/// The functions that traced instructions call, besides `value`.
pub(crate) const TRACE_PRELUDE: &str = "
fn lesser(a: f32, b: f32) -> f32 { return select(b, a, a < b); }
fn greater(a: f32, b: f32) -> f32 { return select(b, a, a > b); }
fn pick(start: u32, rows: u32, width: u32, index: u32) -> u32 { return start + index % rows * width; }
fn search(start: u32, rows: u32, width: u32, key: f32) -> u32 {
    var row = start;
    for (var left = rows; left > 1u; left -= left / 2u) {
        let probe = row + left / 2u * width;
        row = select(row, probe, table[probe] <= key);
    }
    return row;
}
";

macro_rules! instructions {
    ($($name:ident($($operand:ident),*: $takes:ident) -> $result:ident = $text:literal;)*) => {$(
        #[inline(never)]
        fn $name(self, $($operand: u32),*) -> u32 {
            self.write($text, &[$(($operand, Type::$takes)),*], Type::$result)
        }
    )*};
}

impl Simd for Tracer<'_> {
    const WIDTH: usize = 16;
    type Stored = [u32; 16];
    type Register = u32;
    type Flags = u32;

    instructions! {
        add(a, b: Float) -> Float = "# + #";
        sub(a, b: Float) -> Float = "# - #";
        mul(a, b: Float) -> Float = "# * #";
        div(a, b: Float) -> Float = "# / #";
        sqrt(a: Float) -> Float = "sqrt(#)";
        min(a, b: Float) -> Float = "lesser(#, #)";
        max(a, b: Float) -> Float = "greater(#, #)";
        round(a: Float) -> Float = "round(#)";
        and(a, b: Int) -> Int = "# & #";
        xor(a, b: Int) -> Int = "# ^ #";
        wrapping_add(a, b: Int) -> Int = "# + #";
        wrapping_mul(a, b: Int) -> Int = "# * #";
        int_to_float(a: Int) -> Float = "f32(bitcast<i32>(#))";
        float_to_int(a: Float) -> Int = "u32(#)";
        less(a, b: Float) -> Flag = "# < #";
        overlap(a, b: Int) -> Flag = "(# & #) != 0u";
        both(a, b: Flag) -> Flag = "# & #";
        either(a, b: Flag) -> Flag = "# | #";
        invert(a: Flag) -> Flag = "!#";
    }

    fn run<R>(self, pass: impl FnOnce() -> R) -> R {
        pass()
    }

    fn load(self, stored: [u32; 16]) -> u32 {
        stored[0]
    }

    fn store(self, a: u32) -> [u32; 16] {
        [a; 16]
    }

    #[inline(never)]
    fn broadcast(self, value: f32) -> u32 {
        let index = {
            let Trace { values, constants, .. } = &mut *self.0.borrow_mut();
            *constants.entry(value.to_bits()).or_insert_with(|| {
                values.push(value);
                values.len() - 1
            })
        };
        self.value(index).register
    }

    fn lanes(self, values: &[f32; 16]) -> Floats<Self> {
        self.splat(values[0])
    }

    #[inline(never)]
    fn shift_left(self, a: u32, bits: u32) -> u32 {
        self.write(&format!("# << {bits}u"), &[(a, Type::Int)], Type::Int)
    }

    #[inline(never)]
    fn shift_right(self, a: u32, bits: u32) -> u32 {
        self.write(&format!("# >> {bits}u"), &[(a, Type::Int)], Type::Int)
    }

    /// Selects between integers, which keep every bit, unless both operands are floats.
    #[inline(never)]
    fn select(self, flags: u32, set: u32, clear: u32) -> u32 {
        let [a, b] = [set, clear].map(|it| self.0.borrow().instructions[it as usize].result);
        self.write("select(#, #, #)", &[(clear, a.max(b)), (set, a.max(b)), (flags, Type::Flag)], a.max(b))
    }

    /// The lane may be set, so every branch that looks for one is taken.
    #[inline(never)]
    fn bits(self, flags: u32) -> u32 {
        self.0.borrow_mut().flagged.push(flags);
        1
    }

    fn unzip(self, a: u32, b: u32) -> (u32, u32) {
        (a, b)
    }

    fn zip(self, a: u32, b: u32) -> (u32, u32) {
        (a, b)
    }

    fn opaque(self, a: u32) -> u32 {
        self.xor(a, self.broadcast(0.0))
    }

    fn skip_unflagged(self) {
        let flagged = core::mem::take(&mut self.0.borrow_mut().flagged);
        self.0.borrow_mut().guard = flagged.into_iter().reduce(|a, b| self.either(a, b));
    }

    fn search<const N: usize>(self, rows: &[[f32; N]], key: Floats<Self>) -> [Floats<Self>; N] {
        self.row("search", rows, (key.register, Type::Float))
    }

    fn pick<const N: usize>(self, rows: &[[f32; N]], index: Ints<Self>) -> [Floats<Self>; N] {
        self.row("pick", rows, (Floats::from_bits(index).register, Type::Int))
    }
}
