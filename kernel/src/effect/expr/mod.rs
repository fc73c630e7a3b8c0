//! Expressions: numbers, vectors, colours and flags that are worked out while an effect plays.

mod check;
mod formula;
mod names;
mod sites;

use alloc::{string::String, vec, vec::Vec};
use core::marker::PhantomData;
use core::ops::{Add, BitAnd, BitOr, Deref, DerefMut, Div, Mul, Neg, Not, Rem, Sub};

use glam::{Vec3, Vec4};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use check::Declared;
pub(crate) use check::declared;
pub use check::{Fault, FormulaError};
pub use formula::{Formula, Term};
pub(crate) use formula::{chain, split};
use names::Signature;
pub use names::{Function, Stage, Type, Variable};
pub use sites::Site;

use super::Curve;
use crate::base::Interval;

/// A value that is worked out while an effect plays. `T` is `f32`, `Vec3`, `Vec4` for a colour, or `bool`.
///
/// A constant, an [`Interval`] to draw from and a [`Curve`] over the life each convert into one. Operators and
/// methods build the rest, and each [`Function`] says what it gives.
///
/// ```
/// use emberlane::effect::{Curve, Expr, Interval, Pool};
/// use emberlane::glam::Vec3;
///
/// let heat = Curve::linear([(0.0, Vec3::new(0.2, 0.0, 0.0)), (1.0, Vec3::new(6.0, 6.0, 4.0))]);
/// let mut pool = Pool::default();
/// pool.life = Some(Interval::new(1.0, 2.0).into());
/// pool.step.force = Expr::curl(Expr::position() * 0.8, Expr::time()) * 4.0;
/// pool.step.velocity = Some(Expr::velocity().limit(12.0));
/// pool.look.color = Expr::gradient(heat, Expr::speed() / 8.0).into();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct Expr<T = f32>(Formula, PhantomData<T>);

/// A type that has parts to do arithmetic on: a number, a vector or a colour.
pub trait Numeric: Clone {}
impl Numeric for f32 {}
impl Numeric for Vec3 {}
impl Numeric for Vec4 {}

impl<T> Deref for Expr<T> {
    type Target = Formula;

    fn deref(&self) -> &Formula {
        &self.0
    }
}

impl<T> DerefMut for Expr<T> {
    fn deref_mut(&mut self) -> &mut Formula {
        &mut self.0
    }
}

impl<T> From<Expr<T>> for Formula {
    fn from(expr: Expr<T>) -> Self {
        expr.0
    }
}

impl<T> Expr<T> {
    /// A formula, whose type is checked when its effect is compiled.
    pub fn new(formula: Formula) -> Self {
        Self(formula, PhantomData)
    }

    fn of<const N: usize>(term: Term, arguments: [Formula; N]) -> Self {
        Self::new(Formula::new(term, arguments))
    }

    /// The particle's attribute with this name, which its pool's [`birth`](super::Pool::birth) declares.
    pub fn attribute(name: impl Into<String>) -> Self {
        Self::of(Term::Attribute(name.into()), [])
    }

    /// The attribute with this name of the particle that a link has made this one from.
    pub fn parent(name: impl Into<String>) -> Self {
        Self::of(Term::Parent(name.into()), [])
    }

    /// `a` where `condition` is true, and otherwise `b`.
    pub fn select(condition: Expr<bool>, a: impl Into<Self>, b: impl Into<Self>) -> Self {
        Self::of(Term::Call(Function::Select), [condition.0, a.into().0, b.into().0])
    }
}

/// Defines a constructor for each variable.
macro_rules! variables {
    ($($type:ty { $($method:ident $variant:ident),* })*) => {$(
        impl Expr<$type> {$(
            #[doc = concat!("[`Variable::", stringify!($variant), "`].")]
            pub fn $method() -> Self {
                Self::of(Term::Variable(Variable::$variant), [])
            }
        )*}
    )*};
}

variables! {
    f32 {
        time Time, timeline Timeline, dt Dt, instance_scale InstanceScale, age Age, life Life, t T, u U, speed Speed, index Index,
        birth_scale BirthScale, heading Heading, emitter_angle EmitterAngle, launch_angle LaunchAngle, parent_size ParentSize
    }
    Vec3 {
        up Up, camera Camera, ambient Ambient, position Position, velocity Velocity, apparent_velocity ApparentVelocity,
        shape_point ShapePoint, shape_normal ShapeNormal, parent_position ParentPosition, parent_velocity ParentVelocity,
        hit_normal HitNormal
    }
    Vec4 { parent_color ParentColor }
}

/// Defines a method for each function.
macro_rules! functions {
    ($($method:ident $variant:ident ($($own:ident)?; $($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("[`Function::", stringify!($variant), "`].")]
        pub fn $method($($own,)? $($argument: impl Into<Expr<$type>>),*) -> Expr<$result> {
            Expr::of(Term::Call(Function::$variant), [$($own.0,)? $($argument.into().0),*])
        }
    )*};
}

impl<T: Numeric> Expr<T> {
    functions! {
        pow Pow (self; exponent: f32) -> T;
        min Min (self; other: T) -> T;
        max Max (self; other: T) -> T;
        clamp Clamp (self; low: T, high: T) -> T;
        mix Mix (self; other: T, share: f32) -> T;
        abs Abs (self;) -> T;
        sign Sign (self;) -> T;
        floor Floor (self;) -> T;
        fract Fract (self;) -> T;
        sqrt Sqrt (self;) -> T;
        exp Exp (self;) -> T;
        log Log (self;) -> T;
        sin Sin (self;) -> T;
        cos Cos (self;) -> T;
    }

    /// A particle's own draw between two values.
    pub fn rand_between(min: impl Into<Self>, max: impl Into<Self>) -> Self {
        Self::of(Term::Between(String::new()), [min.into().0, max.into().0])
    }

    /// Gives each of its own draws this name, so that all expressions with that name share one draw.
    pub fn named(mut self, draw: &str) -> Self {
        for term in &mut self.0.0 {
            if let Term::Chance(name) | Term::Between(name) | Term::Direction(name) = term
                && name.is_empty()
            {
                *name = draw.into();
            }
        }
        self
    }

    /// The sum of `terms`, without those that are a plain 0.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(terms, Function::Add, 0.0)
    }

    /// The product of `factors`, without those that are a plain 1.
    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(factors, Function::Mul, 1.0)
    }

    fn joined(operands: impl IntoIterator<Item = Self>, function: Function, idle: f32) -> Self {
        let operands = operands.into_iter().filter(|operand| operand.as_vector() != Some(Vec3::splat(idle)));
        let all = operands.reduce(|a, b| Self::of(Term::Call(function), [a.0, b.0]));
        all.unwrap_or_else(|| Self::of(Term::Number(idle), []))
    }
}

impl Expr {
    functions! {
        less Less (self; other: f32) -> bool;
        less_or_equal LessOrEqual (self; other: f32) -> bool;
        greater Greater (self; other: f32) -> bool;
        greater_or_equal GreaterOrEqual (self; other: f32) -> bool;
        equal Equal (self; other: f32) -> bool;
        not_equal NotEqual (self; other: f32) -> bool;
        remap Remap (self; a: f32, b: f32, c: f32, d: f32) -> f32;
        smoothstep Smoothstep (; a: f32, b: f32, x: f32) -> f32;
        atan2 Atan2 (self; x: f32) -> f32;
        noise Noise (; p: Vec3, time: f32) -> f32;
        wave Wave (; frequency: Vec3, rate: f32, phase: f32) -> f32;
    }

    /// The parameter with this index.
    pub fn parameter(index: usize) -> Self {
        Self::of(Term::Parameter(index), [])
    }

    /// A particle's own draw from 0 to below 1.
    pub fn rand() -> Self {
        Self::of(Term::Chance(String::new()), [])
    }

    /// A curve's value at `x`.
    pub fn curve(curve: Curve, x: Self) -> Self {
        curve.as_plain().map_or_else(|| Self::of(Term::Curve(curve.clone()), [x.0]), Self::from)
    }
}

impl Expr<Vec3> {
    functions! {
        vec Vec (; x: f32, y: f32, z: f32) -> Vec3;
        x X (self;) -> f32;
        y Y (self;) -> f32;
        z Z (self;) -> f32;
        length Length (self;) -> f32;
        distance Distance (self; other: Vec3) -> f32;
        normalize Normalize (self;) -> Vec3;
        dot Dot (self; other: Vec3) -> f32;
        cross Cross (self; other: Vec3) -> Vec3;
        rotate Rotate (self; axis: Vec3, angle: f32) -> Vec3;
        limit Limit (self; most: f32) -> Vec3;
        turn_toward TurnToward (self; goal: Vec3, most_angle: f32) -> Vec3;
        curl Curl (; p: Vec3, time: f32) -> Vec3;
        attract Attract (; center: Vec3, strength: f32) -> Vec3;
        vortex Vortex (; center: Vec3, axis: Vec3, strength: f32) -> Vec3;
        placed Placed (; p: Vec3) -> Vec3;
        waves Waves (; strength: f32, frequency: f32, sine_rates: Vec3, cosine_rates: Vec3) -> Vec3;
    }

    /// The vector parameter whose X has this index.
    pub fn vector_parameter(index: usize) -> Self {
        Self::vec(Expr::parameter(index), Expr::parameter(index + 1), Expr::parameter(index + 2))
    }

    /// The position of the node with this index.
    pub fn node(index: usize) -> Self {
        Self::of(Term::Node(index), [])
    }

    /// A particle's own draw of a unit vector.
    pub fn rand_direction() -> Self {
        Self::of(Term::Direction(String::new()), [])
    }

    /// A curve's vector at `x`.
    pub fn gradient(curve: Curve<Vec3>, x: Expr) -> Self {
        curve.as_plain().map_or_else(|| Self::of(Term::Gradient(curve.clone()), [x.0]), Self::from)
    }
}

impl Expr<Vec4> {
    functions! {
        rgba Rgba (; r: f32, g: f32, b: f32, a: f32) -> Vec4;
        rgb Rgb (self;) -> Vec3;
        alpha Alpha (self;) -> f32;
    }
}

macro_rules! conversions {
    ($($value:ident: $from:ty => $($to:ty),+ = $formula:expr;)*) => {$($(
        impl From<$from> for Expr<$to> {
            fn from($value: $from) -> Self {
                Self::new($formula.into())
            }
        }
    )+)*};
}

conversions! {
    flag: bool => bool = Formula(vec![Term::Flag(flag)]);
    number: f32 => f32, Vec3, Vec4 = Formula(vec![Term::Number(number)]);
    vector: Vec3 => Vec3, Vec4 = Formula(vec![Term::Vector(vector)]);
    color: Vec4 => Vec4 = Expr::rgba(color.x, color.y, color.z, color.w);
    number: Expr => Vec3, Vec4 = number;
    vector: Expr<Vec3> => Vec4 = vector;
    curve: Curve => f32, Vec3 = Expr::curve(curve, Expr::t());
    curve: Curve<Vec3> => Vec3, Vec4 = Expr::gradient(curve, Expr::t());
    ends: Interval => f32, Vec3 = if ends.min == ends.max { ends.min.into() } else { Expr::<f32>::rand_between(ends.min, ends.max) };
    ends: [Interval; 3] => Vec3 = Expr::vec(ends[0], ends[1], ends[2]);
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<T: Numeric, Other: Into<Self>> $trait<Other> for Expr<T> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                Self::of(Term::Call(Function::$trait), [self.0, other.into().0])
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl<T: Numeric> Neg for Expr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::of(Term::Call(Function::Neg), [self.0])
    }
}

impl BitAnd for Expr<bool> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::of(Term::Call(Function::And), [self.0, other.0])
    }
}

impl BitOr for Expr<bool> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::of(Term::Call(Function::Or), [self.0, other.0])
    }
}

impl Not for Expr<bool> {
    type Output = Self;

    fn not(self) -> Self {
        Self::of(Term::Call(Function::Not), [self.0])
    }
}

/// Whether it is a plain value that is this number along every axis.
impl<T: Numeric> PartialEq<f32> for Expr<T> {
    fn eq(&self, number: &f32) -> bool {
        self.as_vector() == Some(Vec3::splat(*number))
    }
}

/// A name and its new value, in a pool's [`birth`](super::Pool::birth) or [`Step`](super::Step).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Assignment {
    /// What is set.
    pub name: String,
    /// The value that it gets.
    pub value: Formula,
}

impl Assignment {
    /// Sets `name` to `value`.
    pub fn new<T>(name: impl Into<String>, value: Expr<T>) -> Self {
        Self { name: name.into(), value: value.0 }
    }

    /// The type of what it sets at a birth, unless it declares an attribute.
    pub(crate) fn built_in(&self) -> Option<Type> {
        match &*self.name {
            "position" | "velocity" => Some(Type::Vector),
            "life" => Some(Type::Number),
            _ => None,
        }
    }
}

/// The attributes of each pool.
pub(crate) type Declarations = Vec<Vec<Declared>>;
