//! Arbitrary formulas, through folding, hoisting and the sharing of columns, against plain scalar code at each SIMD
//! level. It is a module of `compile::lower`, since no public call makes a bare list of operations.

use alloc::{vec, vec::Vec};

use fastrand::Rng;

use super::{Lowering, Role};
use crate::base::{Backend, Channel, Interval, Pass, SimdLevel, Stopwatch, with_simd};
use crate::compile::{Val, Values};
use crate::effect::{Effect, Pool};
use crate::ops::{BlockState, Context, Function, Input, Inputs, Operand};
use crate::scenery::Scenery;
use crate::storage::{Block, Column, Layout, Table, Vector};

const VECTORS: usize = 3;
const LANES: usize = 16 * VECTORS;
const PARAMETERS: [f32; 3] = [0.75, -2.5, 0.0];

/// What each function means, with no vector code. Integers are passed as their bits.
fn reference(function: Function, [a, b, c, d]: [f32; 4]) -> f32 {
    let snap = |x: f32| if x.abs() < 1.0 / (1_u64 << 63) as f32 { 0.0 } else { x };
    let saturate = |x: f32| if x.is_nan() { 1.0 } else { x.clamp(0.0, 1.0) };
    let drawn = a.to_bits().wrapping_mul(b.to_bits());
    match function {
        Function::Copy => a,
        Function::Add => a + b,
        Function::Sub => a - b,
        Function::Mul => a * b,
        Function::MulAdd => a * b + c,
        Function::Lerp => c * (b - a) + a,
        Function::Min => a.min(b),
        Function::Max => a.max(b),
        Function::Abs => a.abs(),
        Function::Saturate => saturate(a),
        Function::Snap => snap(a),
        Function::Limit => snap(a.clamp(-b, b)),
        Function::MulLimit => snap((a * b).clamp(-c, c)),
        Function::IfBelow => {
            if a < b {
                c
            } else {
                d
            }
        }
        Function::Progress => snap(saturate((a - b) / (c - b))),
        Function::Length => libm::sqrtf(a * a + b * b),
        Function::Angle => libm::atan2f(b, a),
        Function::Rehash => f32::from_bits(crate::base::mix(a.to_bits().wrapping_add(b.to_bits()))),
        Function::Chance => (drawn >> 8) as f32 / 16_777_216.0,
        Function::Random => drawn as i32 as f32 * ((d - c) / 4_294_967_296.0) + (c + d) * 0.5,
        Function::LifeFraction => snap((a / b.abs()).min(1.0)),
        Function::AgeMidway => snap((a + (b * 0.5 + c - d)).max(0.0)),
        Function::TimeAlive => (b - a).max(0.0).min(c),
        Function::RepeatAge if b > 0.0 && a >= b => snap((a - libm::floorf(a / b) * b).max(0.0)),
        Function::RepeatAge => a,
        Function::BoltFraction => {
            let segments = (b - 1.0).max(1.0);
            saturate((segments - a.to_bits() as i32 as f32) / segments)
        }
        Function::Pack => {
            f32::from_bits(u32::from_le_bytes([a, b, c, d].map(|it| (it * 255.0 + 32_768.5) as u32 as u8)))
        }
    }
}

/// A node, and what it should be in each lane.
#[derive(Clone, Copy)]
struct Known<'a>(Val<'a>, [f32; LANES]);

fn call<'a, const N: usize>(function: Function, arguments: [Known<'a>; N]) -> Known<'a> {
    let lanes: [f32; LANES] = core::array::from_fn(|lane| {
        reference(function, core::array::from_fn(|n| arguments.get(n).map_or(0.0, |it| it.1[lane])))
    });
    let value = arguments[0].0.graph.call(function, arguments.map(|it| it.0));
    let Interval { min, max } = value.range();
    let is_integer = matches!(function, Function::Rehash | Function::Pack);
    for (lane, result) in
        lanes.iter().enumerate().filter(|it| it.1.is_finite() && !is_integer && function != Function::Angle)
    {
        let arguments = arguments.map(|it| it.1[lane]);
        assert!(
            (min..=max).contains(result),
            "{function:?}{arguments:?} is {result}, outside {min} to {max}"
        );
    }
    Known(value, lanes)
}

/// One more node, from earlier ones that are brought into each function's domain.
fn any_call<'a>(rng: &mut Rng, nodes: &[Known<'a>], id: Known<'a>) -> Known<'a> {
    use Function::*;
    let (graph, [a, b, c, d]) = (id.0.graph, [(); 4].map(|()| nodes[rng.usize(..nodes.len())]));
    let constant = |number: f32| Known(graph.constant(number), [number; LANES]);
    let integer = |bits: u32| Known(graph.integer(bits), [f32::from_bits(bits); LANES]);
    let (size, channel) = (|it| call(Abs, [it]), integer(Channel::Life.multiplier()));
    match rng.u8(..14) {
        0..=3 => call(rng.choice([Add, Add, Sub, Mul, Mul, Min, Max, Length]).unwrap(), [a, b]),
        4 => call(rng.choice([Copy, Abs, Saturate, Snap]).unwrap(), [a]),
        5 if rng.bool() => call(rng.choice([MulAdd, Lerp]).unwrap(), [a, b, c]),
        // Folding may change the sign of a zero, which a division would show.
        5 => call(Progress, [a, call(Snap, [b]), call(Snap, [c])]),
        6 => call(Limit, [a, constant(rng.choice([0.5, 1e15]).unwrap())]),
        7 => call(rng.choice([IfBelow, AgeMidway]).unwrap(), [a, b, c, d]),
        8 => call(Chance, [call(Rehash, [id, integer(rng.u32(..))]), channel]),
        9 => call(Random, [id, channel, constant(rng.f32() * 4.0 - 2.0), constant(rng.f32() * 4.0 - 2.0)]),
        10 => call(rng.choice([LifeFraction, RepeatAge]).unwrap(), [size(a), b]),
        11 => call(TimeAlive, [a, b, size(c)]),
        12 => call(BoltFraction, [id, call(Mul, [size(a), constant(1e9)])]),
        _ => call(Add, [call(Mul, [a, b]), c]),
    }
}

#[test]
fn arbitrary_formulas_have_the_scalar_result_and_keep_to_their_ranges() {
    let (effect, pool, mut operations) = (&Effect::default(), &Pool::default(), 0);
    for seed in 0..6000 {
        let (rng, graph) = (&mut Rng::with_seed(seed), &Values::new());
        let mut state: [[f32; LANES]; Column::ALWAYS] =
            [(); Column::ALWAYS].map(|()| [(); LANES].map(|()| rng.f32() * 6.0 - 3.0));
        state[Column::AGE.0] = state[Column::AGE.0].map(f32::abs);
        state[Column::ID.0] = [(); LANES].map(|()| f32::from_bits(rng.u32(..)));
        let column = |index: usize| Known(graph.column(Column(index)), state[index]);
        let mut nodes = Vec::from([0, 1, Column::AGE.0].map(column));
        nodes
            .extend([0.0, 1.0, rng.f32(), -2.0].map(|number| Known(graph.constant(number), [number; LANES])));
        nodes.extend(
            (0..3).map(|index| Known(graph.input(Input::Parameter(index)), [PARAMETERS[index]; LANES])),
        );
        while nodes.len() < 40 {
            let node = any_call(rng, &nodes, column(Column::ID.0));
            nodes.extend(Some(node).filter(|it| it.1.iter().all(|value| value.abs() < 1e6)));
        }
        let [a, b, c, d, x, y] = [(); 6].map(|()| nodes[rng.usize(20..nodes.len())]);
        let packed = call(Function::Pack, [a, b, x, y].map(|it| call(Function::Saturate, [it])));
        let results = [a, b, c, d, call(Function::Angle, [x, y]), packed];
        let role = Role {
            index: 0,
            emitters: &[],
            is_watched: false,
            is_replaced: false,
            attributes: &[],
            float_colors: false,
            largest_size: 1.0,
        };
        let (layout, inputs, (used, instance, list)) =
            (Layout::new(Default::default()), Inputs::default(), Default::default());
        let mut lowering =
            Lowering { effect, pool, role, layout, used, inputs, instance, list, pass: Pass::Look };
        let places = (Column::ALWAYS..).map(|index| Some(Operand::Column(Column(index))));
        lowering.emit(&Vec::from_iter(results.iter().map(|it| it.0).zip(places)));
        operations += lowering.list.len() + lowering.instance.len();

        for level in SimdLevel::available() {
            let found = run(&lowering, &state, results.len(), level);
            for lane in 0..LANES {
                let [expected, found] =
                    [results.map(|it| it.1[lane]), core::array::from_fn(|n| found[n][lane])];
                let turn = (found[4] - expected[4]).abs();
                let is_angle_near = (x.1[lane], y.1[lane]) == (0.0, 0.0)
                    || turn.min((turn - core::f32::consts::TAU).abs()) < 2e-6;
                let is_packed_alike = expected[5].to_bits() == found[5].to_bits();
                assert!(
                    found[..4] == expected[..4] && is_angle_near && is_packed_alike,
                    "seed {seed} at {level}: {found:?} is not {expected:?}"
                );
            }
        }
    }
    assert!(operations > 60_000, "only {operations} operations were left to test");
}

/// The `results` columns that follow the `state`, after both lists have run.
fn run(lowering: &Lowering<'_>, state: &[[f32; LANES]], results: usize, level: SimdLevel) -> Vec<Vec<f32>> {
    let [stored, scratch] = &mut [state.len() + results, lowering.inputs.temps()]
        .map(|columns| vec![Vector::ZERO; columns * VECTORS]);
    let (stored, scratch) =
        (&mut Table { vectors: stored, stride: VECTORS }, &mut Table { vectors: scratch, stride: VECTORS });
    state.iter().enumerate().for_each(|(index, lanes)| stored.column_mut(index).copy_from_slice(lanes));
    for &((input, _), temp) in &lowering.inputs.scalars {
        let Input::Parameter(index) = input else { panic!("{input:?} was not asked for") };
        scratch.column_mut(temp).fill(PARAMETERS[index]);
    }
    let (scenery, stopwatch) = (Scenery::default(), Stopwatch::idle());
    let context = &Context::new(&scenery, None, &stopwatch);
    with_simd!(Backend::new(level).unwrap(), simd => {
        let block = Block::new(simd, stored, 0..VECTORS, scratch);
        [&lowering.instance, &lowering.list].into_iter().for_each(|list| BlockState::new(context).run(list, &block));
    });
    (0..results).map(|result| stored.column(state.len() + result).to_vec()).collect()
}
