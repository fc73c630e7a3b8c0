//! Vectors whose coordinates are values of a graph.

use core::array::from_fn;
use core::f32::consts::TAU;
use core::ops::{Add, Mul, Sub};

use glam::Vec3;

use crate::base::Channel;
use crate::compile::{Val, Values};
use crate::ops::{Function, VectorFunction};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Triple<'a>(pub [Val<'a>; 3]);

impl<'a> Triple<'a> {
    pub fn constant(graph: &'a Values<'a>, vector: Vec3) -> Self {
        Self(vector.to_array().map(|part| graph.constant(part)))
    }

    pub fn as_constant(self) -> Option<Vec3> {
        let [x, y, z] = self.0.map(Val::as_constant);
        Some(Vec3::new(x?, y?, z?))
    }

    fn graph(self) -> &'a Values<'a> {
        self.0[0].graph
    }

    pub fn zip(self, other: Self, join: impl Fn(Val<'a>, Val<'a>) -> Val<'a>) -> Self {
        Self(from_fn(|axis| join(self.0[axis], other.0[axis])))
    }

    pub fn select(flag: Val<'a>, set: Self, clear: Self) -> Self {
        set.zip(clear, |set, clear| flag.select(set, clear))
    }

    pub fn dot(self, other: Self) -> Val<'a> {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        a * x + b * y + c * z
    }

    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self(from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]))
    }

    pub fn length(self) -> Val<'a> {
        self.graph().call(Function::Length, self.0)
    }

    pub fn apply(self, function: VectorFunction, number: Val<'a>) -> Self {
        Self(self.graph().vector(function, self.0, number))
    }

    /// At unit length, or 0.
    pub fn normalize(self) -> Self {
        self.apply(VectorFunction::Normalize, self.graph().constant(0.0))
    }

    pub fn normalize_or(self, fallback: Self) -> Self {
        Self::select(self.graph().constant(0.0).below(self.length()), self.normalize(), fallback)
    }

    /// At unit length, or +Y.
    pub fn unit_axis(self) -> Self {
        self.normalize_or(Self::constant(self.graph(), Vec3::Y))
    }

    /// Two unit vectors across this axis, then the axis itself.
    pub fn frame(self) -> [Self; 3] {
        let (graph, axis) = (self.graph(), self.unit_axis());
        let is_level = axis.0[2].then(Function::Abs).below(graph.constant(0.9));
        let across = axis
            .cross(Self::select(is_level, Self::constant(graph, Vec3::Z), Self::constant(graph, Vec3::X)))
            .normalize();
        [across, axis.cross(across), axis]
    }

    /// This vector, read as coordinates along three axes.
    pub fn along(self, [x, y, z]: [Self; 3]) -> Self {
        x * self.0[0] + y * self.0[1] + z * self.0[2]
    }

    /// The unit vector that is so many `turns` from the first of two axes toward the second.
    pub fn around([x, y]: [Self; 2], turns: Val<'a>) -> Self {
        x * turns.with(Function::Cos, 1.0) + y * turns.with(Function::Sin, 1.0)
    }

    /// Rodrigues' formula.
    pub fn rotate(self, axis: Self, radians: Val<'a>) -> Self {
        let (graph, unit) = (self.graph(), axis.normalize());
        let radians = graph.constant(0.0).below(axis.length()).select(radians, graph.constant(0.0));
        let ([sin, cos], along) =
            ([Function::Sin, Function::Cos].map(|it| radians.with(it, 1.0 / TAU)), unit * unit.dot(self));
        (self - along) * cos + unit.cross(self) * sin + along
    }

    /// Turns within the plane of the two, or within any if they are opposite.
    pub fn turn_toward(self, goal: Self, most: Val<'a>) -> Self {
        let (graph, from, to) = (self.graph(), self.normalize(), goal.normalize());
        let (normal, [zero, tiny]) = (from.cross(to), [0.0, 1e-6].map(|it| graph.constant(it)));
        let angle = from
            .dot(to)
            .and(Function::Angle, normal.length())
            .and(Function::Min, most.and(Function::Max, zero));
        let [x, y, z] = from.0;
        let square =
            Self::select((z * z).below(graph.constant(0.5)), Self([y, -x, zero]), Self([zero, z, -y]));
        let side = Self::select(tiny.below(normal.length()), normal.cross(from), square).normalize();
        let [sin, cos] = [Function::Sin, Function::Cos].map(|it| angle.with(it, 1.0 / TAU));
        self * cos + side * (self.length() * sin)
    }

    /// What an `id` draws, uniform over the unit sphere.
    pub fn any_direction(id: Val<'a>, height: Channel, azimuth: Channel) -> Self {
        let graph = id.graph;
        let y = graph.random(id, height, graph.constant(-1.0), graph.constant(1.0));
        let (across, turns) = ((-(y * y) + 1.0).then(Function::Sqrt), graph.chance(id, azimuth));
        Self([turns.with(Function::Cos, 1.0) * across, y, turns.with(Function::Sin, 1.0) * across])
    }
}

impl Add for Triple<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl Sub for Triple<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl<'a> Mul<Val<'a>> for Triple<'a> {
    type Output = Self;

    fn mul(self, factor: Val<'a>) -> Self {
        Self(self.0.map(|part| part * factor))
    }
}
