//! Random effects. They come from the model's own `Deserialize`, so a new field or variant is in them at once.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI};

use emberlane::Effect;
use emberlane::effect::{Curve, Formula, Function, Key, Parameter, Segment, Stage, Term, Track, Variable};
use emberlane::glam::Vec3;
use serde::de::value::{Error, SeqDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

type Names = &'static [&'static str];

const FLOATS: [f32; 12] =
    [PI, -FRAC_PI_2, -0.0, 0.5, -1.0, 0.1, 1e-45, 1e16, 16_777_216.0, f32::MAX, f32::INFINITY, -f32::NAN];
const TEXTS: [&str; 22] = [
    "",
    "a",
    "b",
    "7",
    "30 deg",
    "false",
    "a b.c",
    "\"\\'#",
    "\r\n\t\0\x1a\x7f\u{85}",
    "\u{feff}é火🔥",
    "y_up",
    "'''",
    "speed",
    "pi",
    "force",
    "position",
    "color",
    "node",
    "a.x",
    "`a`",
    "outward",
    "rand",
];

pub struct Dice {
    random: fastrand::Rng,
    /// Every field and every variant that has come up.
    pub fields: BTreeSet<&'static str>,
    pub variants: BTreeSet<&'static str>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), fields: BTreeSet::new(), variants: BTreeSet::new() }
    }

    /// Few of these compile. Most numbers are 0 or 1, so that defaults and short forms are common.
    pub fn effect(&mut self) -> Effect {
        let mut effect = Effect::deserialize(&mut *self).unwrap();
        let (whole, width) = (effect.parameters.len(), self.random.usize(3..5));
        let initial = [(); 4].map(|()| self.float());
        effect.parameters.extend(Parameter::parts(&self.text(), &initial[..width]));
        if let Some(clip) = effect.clips.first_mut() {
            let cubic = |value| Key::with_segment(1.0, value, Segment::Cubic(value, 2.0));
            let keys = |value| vec![Key::new(0.0, value), cubic(value)];
            clip.tracks.extend((0..width).map(|part| Track::Parameter(whole + part, keys(initial[part]))));
        }
        let births = Vec::from_iter(effect.pools.iter().map(|pool| pool.birth.clone()));
        effect.visit_formulas(|site, formula| {
            let set = match site.stage {
                Stage::Birth => site.assignment.unwrap(),
                Stage::Move | Stage::Moved | Stage::Look | Stage::Link => usize::MAX,
                _ => 0,
            };
            let names = births.get(site.pool).into_iter().flatten().take(set).map(|it| it.name.clone());
            let attributes =
                names.filter(|name| name != "position").map(|name| Formula(vec![Term::Attribute(name)]));
            let parts = (whole..whole + width).map(|part| Formula(vec![Term::Parameter(part)]));
            let vector =
                Formula::new(Term::Call(if width == 3 { Function::Vec } else { Function::Rgba }), parts);
            let depth = self.random.usize(..4);
            *formula = self.formula(depth, &Vec::from_iter(attributes.chain([vector])));
        });
        effect
    }

    /// Its types are seldom right. It may have any of the `named` values in it.
    fn formula(&mut self, depth: usize, named: &[Formula]) -> Formula {
        let term = match self.random.u8(if depth == 0 { 0..12 } else { 12..22 }) {
            0..3 => Term::Number(self.float()),
            3 => Term::Vector(Vec3::new(self.float(), self.float(), self.float())),
            4 => Term::Flag(self.random.bool()),
            5 => Term::Variable(*self.random.choice(Variable::ALL).unwrap()),
            6 => Term::Variable(Variable::T),
            7 => Term::Parameter(self.random.usize(..6)),
            8 => Term::Node(self.random.usize(..3)),
            9 => self.random.choice([Term::Parent, Term::Chance, Term::Direction]).unwrap()(self.text()),
            10 | 11 => return self.random.choice(named).unwrap().clone(),
            12 => Term::Between(if self.random.bool() { self.text() } else { String::new() }),
            13 => Term::Curve(Curve::deserialize(&mut *self).unwrap()),
            14 => {
                let mut curve = Curve::deserialize(&mut *self).unwrap();
                curve.keys.push(Key::new(1.0, Vec3::X));
                Term::Gradient(curve)
            }
            15 => Term::Call(Function::Vec),
            // The operators and the parts come first.
            16..20 => Term::Call(Function::ALL[self.random.usize(..22)]),
            _ => Term::Call(*self.random.choice(Function::ALL).unwrap()),
        };
        let arguments = Vec::from_iter((0..term.arity()).map(|_| {
            let depth = self.random.usize(..depth).max(self.random.usize(..depth));
            self.formula(depth, named)
        }));
        Formula::new(term, arguments)
    }

    fn text(&mut self) -> String {
        TEXTS[self.random.usize(..TEXTS.len())].to_owned()
    }

    fn whole(&mut self) -> u64 {
        if self.random.u8(..8) > 0 { self.random.u64(..3) } else { self.random.u64(..) }
    }

    fn float(&mut self) -> f32 {
        match self.random.u8(..8) {
            0 => {
                Some(f32::from_bits(self.random.u32(..))).filter(|float| !float.is_nan()).unwrap_or(f32::NAN)
            }
            1 => FLOATS[self.random.usize(..FLOATS.len())],
            roll => f32::from(roll % 2),
        }
    }
}

macro_rules! rolls {
    ($($method:ident($($argument:ident: $type:ty),*) |$dice:ident, $visitor:ident| $roll:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* $visitor: V) -> Result<V::Value, Error> {
            let $dice = self;
            $roll
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Dice {
    type Error = Error;

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 f64 char str bytes byte_buf unit unit_struct map identifier ignored_any
    }

    rolls! {
        deserialize_any() |_dice, _visitor| panic!("the model has a type that the text form does not");
        deserialize_bool() |dice, visitor| visitor.visit_bool(dice.random.bool());
        deserialize_i32() |dice, visitor| visitor.visit_i32(dice.whole() as i32);
        deserialize_u32() |dice, visitor| visitor.visit_u32(dice.whole() as u32);
        deserialize_u64() |dice, visitor| visitor.visit_u64(dice.whole());
        deserialize_f32() |dice, visitor| visitor.visit_f32(dice.float());
        deserialize_string() |dice, visitor| visitor.visit_string(dice.text());
        // A formula, which `effect` fills in.
        deserialize_newtype_struct(_name: &str) |_dice, visitor| visitor.visit_newtype_struct(SeqDeserializer::new([(); 0].into_iter()));
        deserialize_option() |dice, visitor| if dice.random.bool() { visitor.visit_some(dice) } else { visitor.visit_none() };
        deserialize_seq() |dice, visitor| visitor.visit_seq(Elements { left: dice.random.usize(..4), dice });
        deserialize_tuple(left: usize) |dice, visitor| visitor.visit_seq(Elements { left, dice });
        deserialize_tuple_struct(_name: &str, left: usize) |dice, visitor| visitor.visit_seq(Elements { left, dice });
        deserialize_struct(_name: &str, fields: Names) |dice, visitor| de::VariantAccess::struct_variant(dice, fields, visitor);
        deserialize_enum(_name: &str, variants: Names) |dice, visitor| visitor.visit_enum(Choice { variants, dice });
    }
}

struct Elements<'a> {
    left: usize,
    dice: &'a mut Dice,
}

impl<'de> de::SeqAccess<'de> for Elements<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.dice).map(Some)
    }
}

struct Choice<'a> {
    variants: Names,
    dice: &'a mut Dice,
}

impl<'de, 'a> de::EnumAccess<'de> for Choice<'a> {
    type Error = Error;
    type Variant = &'a mut Dice;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, &'a mut Dice), Error> {
        let variant = self.variants[self.dice.random.usize(..self.variants.len())];
        self.dice.variants.extend(self.variants);
        Ok((seed.deserialize(StrDeserializer::<Error>::new(variant))?, self.dice))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Dice {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, left: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Elements { left, dice: self })
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.fields.extend(fields);
        visitor.visit_seq(Elements { left: fields.len(), dice: self })
    }
}
