//! Each operator and function, by every way in which it can be worked out.

use emberlane::glam::Quat;
use fastrand::Rng;

use super::*;

const PARTICLES: u32 = 200;

/// What a function means, with no vector code, for a particle at `position`. Noise has tests of its own.
fn reference(function: Function, arguments: &[Vec4], position: Vec3) -> Option<Vec4> {
    let argument = |index: usize| arguments.get(index).copied().unwrap_or_default();
    let ([a, b, c], [u, v]) = ([0, 1, 2].map(|it| argument(it).x), [0, 1].map(|it| argument(it).truncate()));
    let (number, vector) = (|it: f32| Vec3::splat(it).extend(1.0), |it: Vec3| it.extend(1.0));
    let (flag, share) = (
        |it: bool| number(it.into()),
        |x: f32, a: f32, b: f32| if a == b { f32::from(x >= a) } else { ((x - a) / (b - a)).clamp(0.0, 1.0) },
    );
    let each = |of: &dyn Fn([f32; 5]) -> f32| {
        vector([0, 1, 2].map(|part| of([0, 1, 2, 3, 4].map(|it| argument(it)[part]))).into())
    };
    let or_zero = |it: f32| if it.is_finite() { it } else { 0.0 };
    Some(match function {
        Function::Add => each(&|[a, b, ..]| a + b),
        Function::Sub => each(&|[a, b, ..]| a - b),
        Function::Mul => each(&|[a, b, ..]| a * b),
        Function::Div => each(&|[a, b, ..]| or_zero(a / b)),
        Function::Rem => each(&|[a, b, ..]| or_zero(a - (a / b).floor() * b)),
        Function::Pow => each(&|[a, b, ..]| or_zero(a.powf(b))),
        Function::Neg => each(&|[x, ..]| -x),
        Function::Less => flag(a < b),
        Function::LessOrEqual => flag(a <= b),
        Function::Greater => flag(a > b),
        Function::GreaterOrEqual => flag(a >= b),
        Function::Equal => flag(a == b),
        Function::NotEqual => flag(a != b),
        Function::And => flag(a > 0.0 && b > 0.0),
        Function::Or => flag(a > 0.0 || b > 0.0),
        Function::Not => flag(a == 0.0),
        Function::Select => argument(if a > 0.0 { 1 } else { 2 }),
        Function::X => number(u.x),
        Function::Y => number(u.y),
        Function::Z => number(u.z),
        Function::Alpha => number(argument(0).w),
        Function::Rgb | Function::Placed => vector(u),
        Function::Vec => vector(Vec3::new(a, b, c)),
        Function::Rgba => Vec4::new(a, b, c, argument(3).x),
        Function::Min => each(&|[a, b, ..]| a.min(b)),
        Function::Max => each(&|[a, b, ..]| a.max(b)),
        Function::Clamp => each(&|[x, low, high, ..]| x.min(high).max(low)),
        Function::Mix => each(&|[a, b, t, ..]| a + (b - a) * t),
        Function::Remap => each(&|[x, a, b, c, d]| c + (d - c) * share(x, a, b)),
        Function::Smoothstep => each(&|[a, b, x, ..]| share(x, a, b).powi(2) * (3.0 - 2.0 * share(x, a, b))),
        Function::Abs => each(&|[x, ..]| x.abs()),
        Function::Sign => each(&|[x, ..]| or_zero(x / x.abs())),
        Function::Floor => each(&|[x, ..]| x.floor()),
        Function::Fract => each(&|[x, ..]| x - x.floor()),
        Function::Sqrt => each(&|[x, ..]| or_zero(x.sqrt())),
        Function::Exp => each(&|[x, ..]| x.exp()),
        Function::Log => each(&|[x, ..]| or_zero(x.ln())),
        Function::Sin => each(&|[x, ..]| x.sin()),
        Function::Cos => each(&|[x, ..]| x.cos()),
        Function::Atan2 => each(&|[y, x, ..]| (y + 0.0).atan2(x + 0.0)),
        Function::Length => number(u.length()),
        Function::Distance => number(u.distance(v)),
        Function::Normalize => vector(u.normalize_or_zero()),
        Function::Dot => number(u.dot(v)),
        Function::Cross => vector(u.cross(v)),
        Function::Rotate => vector(v.try_normalize().map_or(u, |axis| Quat::from_axis_angle(axis, c) * u)),
        Function::Limit => vector(u.clamp_length_max(b.max(0.0))),
        Function::TurnToward if u == Vec3::ZERO || v == Vec3::ZERO => vector(u),
        Function::TurnToward => {
            vector(Quat::from_axis_angle(u.cross(v).try_normalize()?, u.angle_between(v).min(c.max(0.0))) * u)
        }
        Function::Attract => vector((u - position).normalize_or_zero() * b),
        Function::Vortex => vector(v.cross(position - u).normalize_or_zero() * c),
        Function::Wave => number((u.dot(position) + c).sin()),
        Function::Waves => vector(
            [0, 1, 2]
                .map(|it| a * ((position[(it + 1) % 3] * b).sin() + (position[(it + 2) % 3] * b).cos()))
                .into(),
        ),
        Function::Noise | Function::Curl => return None,
        _ => panic!("{function:?} has no reference"),
    })
}

/// Every list of argument types that the function takes.
fn signatures(function: Function) -> Vec<Vec<Type>> {
    let count = function.arguments().len() as u32;
    let all = (0..4_usize.pow(count)).map(|code| {
        Vec::from_iter(
            (0..count).map(|it| [Type::Flag, Type::Number, Type::Vector, Type::Color][code >> (2 * it) & 3]),
        )
    });
    let takes_colors =
        matches!(function, Function::X | Function::Y | Function::Z | Function::Alpha | Function::Rgb);
    let is_taken = |types: &Vec<Type>| {
        let call = Formula::new(Term::Call(function), types.iter().map(|&kind| constant(kind, Vec4::ONE)));
        let mut effect = burst(1, |pool, _| pool.birth.push(Assignment::new("out", Expr::<f32>::new(call))));
        (takes_colors || !types.contains(&Type::Color)) && effect.check_formulas().is_ok()
    };
    all.filter(is_taken).collect()
}

fn of_parts(kind: Type, mut part: impl FnMut(usize) -> Expr) -> Formula {
    match kind {
        Type::Flag => part(0).greater(0.0).into(),
        Type::Number => part(0).into(),
        Type::Vector => Expr::vec(part(0), part(1), part(2)).into(),
        Type::Color => Expr::rgba(part(0), part(1), part(2), part(3)).into(),
    }
}

fn constant(kind: Type, value: Vec4) -> Formula {
    of_parts(kind, |part| value[part].into())
}

/// Half of the values are small whole numbers, which meet the edges: 0, equal ends and whole powers.
fn drawn(kind: Type) -> Formula {
    let is_whole = Expr::rand().named("whole").less(0.5);
    of_parts(kind, |_| {
        Expr::select(
            is_whole.clone(),
            Expr::<f32>::rand_between(-2.0, 3.0).floor(),
            Expr::<f32>::rand_between(-4.0, 4.0),
        )
    })
}

#[track_caller]
fn assert_agrees(function: Function, arguments: &[Vec4], position: Vec3, found: Vec4) {
    let Some(expected) = reference(function, arguments, position) else { return };
    let tolerance = if matches!(function, Function::Wave | Function::Waves) { 3e-3 } else { 3e-5 };
    let is_near = (found - expected).abs().cmple((expected.abs() + 1.0) * tolerance).all();
    assert!(is_near, "{function:?} of {arguments:?} is {expected}, not {found}");
}

#[test]
fn each_agrees_with_its_reference_for_particles_with_the_same_bits_on_every_level() {
    for &function in Function::ALL {
        let (is_wave, signatures) =
            (matches!(function, Function::Wave | Function::Waves), signatures(function));
        assert!(!signatures.is_empty(), "{function:?}");
        for types in signatures {
            let name = |index| format!("in{index}");
            // A wave's arguments are constants. At time 0 its rates do not count.
            let fixed = [
                Vec4::new(1.5, -0.5, 2.0, 0.0),
                Vec4::splat(f32::from(function == Function::Waves)),
                Vec4::ZERO,
                Vec4::ZERO,
            ];
            let effect = burst(PARTICLES, |pool, emitter| {
                emitter.shape = Shape::Sphere { radius: Span::new(0.0, 3.0) };
                let mut arguments = Vec::new();
                for (index, &kind) in types.iter().enumerate() {
                    let value = if is_wave { constant(kind, fixed[index]) } else { drawn(kind) };
                    arguments.push(if is_wave {
                        value.clone()
                    } else {
                        Expr::<f32>::attribute(name(index)).into()
                    });
                    pool.birth.push(Assignment::new(name(index), Expr::<f32>::new(value)));
                }
                pool.birth.push(Assignment::new(
                    "out",
                    Expr::<f32>::new(Formula::new(Term::Call(function), arguments)),
                ));
            });
            let all = Vec::from_iter(
                SimdLevel::available().map(|level| Played::at(&effect, Affine3A::IDENTITY, level).run(1)),
            );
            let (found, inputs) = (
                all[0].attribute(0, "out"),
                Vec::from_iter((0..types.len()).map(|it| all[0].attribute(0, &name(it)))),
            );
            assert!(
                found.len() == PARTICLES as usize
                    && all.iter().all(|it| it.world.state_hash() == all[0].world.state_hash())
            );
            for (lane, particle) in all[0].particles(0).iter().enumerate() {
                assert_agrees(
                    function,
                    &Vec::from_iter(inputs.iter().map(|it| it[lane])),
                    particle.position,
                    found[lane],
                );
            }
        }
    }
}

#[test]
fn each_agrees_with_its_reference_as_a_constant() {
    let (rng, mut folded) = (&mut Rng::with_seed(1), 0);
    for &function in Function::ALL {
        for types in signatures(function).iter().cycle().take(60) {
            let mut part = || if rng.bool() { rng.i32(-2..5) as f32 } else { rng.f32() * 8.0 - 4.0 };
            let arguments =
                Vec::from_iter(types.iter().map(|&kind| constant(kind, [(); 4].map(|()| part()).into())));
            let values = Vec::from_iter(arguments.iter().map(|it| it.evaluate().unwrap().1));
            let is_field = matches!(
                function,
                Function::Attract | Function::Vortex | Function::Placed | Function::Wave | Function::Waves
            );
            if !is_field {
                assert_agrees(
                    function,
                    &values,
                    Vec3::ZERO,
                    Formula::new(Term::Call(function), arguments).evaluate().unwrap().1,
                );
                folded += 1;
            }
        }
    }
    assert_eq!(folded, 60 * (Function::ALL.len() - 5));
}

#[test]
fn a_colour_keeps_its_alpha_beside_a_number_or_a_vector() {
    let color = || Expr::from(Vec4::new(0.5, 1.0, 2.0, 0.25));
    for (expr, expected) in [
        (color() * 2.0, Vec4::new(1.0, 2.0, 4.0, 0.25)),
        (Expr::<Vec4>::from(Vec3::X) + color(), Vec4::new(1.5, 1.0, 2.0, 0.25)),
        (color() * color(), Vec4::new(0.25, 1.0, 4.0, 0.0625)),
        (color().mix(Vec3::ZERO, 0.5), Vec4::new(0.25, 0.5, 1.0, 0.625)),
    ] {
        assert_eq!(expr.evaluate(), Some((Type::Color, expected)));
    }
}

/// A tree over attributes, parameters and constants that uses some of its parts twice, and its value for those.
fn tree(rng: &mut Rng, inputs: &[(Formula, Vec<Vec4>)]) -> (Formula, Vec<Vec4>) {
    use Function::{Abs, Add, Clamp, Cross, Dot, Length, Max, Min, Mix, Mul, Neg, Sin, Sub, Y};
    let mut made = inputs.to_vec();
    for _ in 0..rng.usize(1..12) {
        let function = [Add, Add, Sub, Mul, Mul, Neg, Min, Max, Clamp, Mix, Abs, Sin, Cross, Dot, Length, Y]
            [rng.usize(..16)];
        let picked = Vec::from_iter(
            function
                .arguments()
                .iter()
                .map(|_| made[rng.usize(..made.len()).max(rng.usize(..made.len()))].clone()),
        );
        let lane = |lane: usize| {
            reference(function, &Vec::from_iter(picked.iter().map(|it| it.1[lane])), Vec3::ZERO).unwrap()
        };
        let values = Vec::from_iter((0..inputs[0].1.len()).map(lane));
        if values.iter().all(|it| it.abs().max_element() < 20.0)
            && picked.iter().map(|it| it.0.0.len()).sum::<usize>() < 300
        {
            made.push((Formula::new(Term::Call(function), picked.into_iter().map(|it| it.0)), values));
        }
    }
    made.pop().unwrap()
}

#[test]
fn arbitrary_trees_come_through_folding_hoisting_and_the_sharing_of_columns() {
    let mut effect = burst(40, |pool, _| {
        pool.birth = ["a", "b", "out"]
            .map(|name| Assignment::new(name, Expr::<Vec3>::rand_between(Vec3::splat(-2.0), Vec3::ONE)))
            .into();
    });
    effect.parameters = Parameter::parts("p", &[0.75, -1.5, 0.0]);
    let first = Played::new(&effect).run(1);
    let same = |value: Vec3| vec![value.extend(1.0); 40];
    let own = |name| (Expr::<Vec3>::attribute(name).into(), first.attribute(0, name));
    let plain = |value: Vec3| (Expr::<Vec3>::from(value).into(), same(value));
    let parameter = (Expr::vector_parameter(0).into(), same(Vec3::new(0.75, -1.5, 0.0)));
    let inputs = [plain(Vec3::new(1.0, 0.0, -0.5)), plain(Vec3::splat(2.0)), parameter, own("a"), own("b")];
    for seed in 0..400 {
        let (formula, expected) = tree(&mut Rng::with_seed(seed), &inputs);
        let expr = Expr::<Vec3>::new(formula);
        // It overwrites one of its own inputs, which the look must not see.
        let pool = &mut effect.pools[0];
        pool.step.attributes = vec![Assignment::new(["out", "a"][seed as usize % 2], expr.clone())];
        pool.look.color = expr.into();
        let played = Played::new(&effect).run(1);
        let found = played.attribute(0, &effect.pools[0].step.attributes[0].name);
        for ((found, particle), expected) in found.into_iter().zip(played.particles(0)).zip(expected) {
            assert_near(found.truncate(), expected.truncate(), 2e-3);
            if seed % 2 == 0 {
                assert_near(particle.color.truncate(), expected.truncate(), 5e-3);
            }
        }
    }
}

#[test]
fn a_curve_holds_its_ends_or_loops_at_any_number() {
    let mut curve = Curve::linear([(-1.0, 4.0), (0.5, 1.0), (2.0, 7.0)]);
    let line =
        |x: f32| if x < 0.5 { 4.0 - 2.0 * (x.max(-1.0) + 1.0) } else { 1.0 + 4.0 * (x.min(2.0) - 0.5) };
    for repeat in [Repeat::Hold, Repeat::Loop] {
        curve.repeat = repeat;
        let effect = burst(PARTICLES, |pool, _| {
            let x = Assignment::new("x", Expr::<f32>::rand_between(-5.0, 5.0));
            pool.birth = vec![x, Assignment::new("y", Expr::curve(curve.clone(), Expr::attribute("x")))];
        });
        let played = Played::new(&effect).run(1);
        for (x, y) in played.attribute(0, "x").into_iter().zip(played.attribute(0, "y")) {
            assert!(
                (y.x - line(if repeat == Repeat::Loop { x.x.rem_euclid(2.0) } else { x.x })).abs() < 1e-4,
                "{y} at {x}"
            );
        }
    }
}

#[test]
fn each_use_is_its_own_draw_unless_it_has_a_name_and_lasts_for_life() {
    let effect = burst(4000, |pool, _| {
        let draws =
            [Expr::rand(), Expr::rand(), Expr::rand().named("n"), Expr::rand().named("n"), 0.0.into()];
        pool.birth = ["a", "b", "c", "d", "e"]
            .into_iter()
            .zip(draws)
            .map(|(name, draw)| Assignment::new(name, draw))
            .collect();
        pool.birth.push(Assignment::new("way", Expr::rand_direction()));
        pool.step.attributes.push(Assignment::new("e", Expr::rand()));
    });
    let early = Played::new(&effect).run(1);
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"]
        .map(|name| Vec::from_iter(early.attribute(0, name).iter().map(|it| it.x - 0.5)));
    let covariance =
        |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(x, y)| x * y).sum::<f32>() * 12.0 / 4000.0;
    assert!(c == d && (covariance(&a, &a) - 1.0).abs() < 0.05);
    assert!(
        [(&a, &b), (&a, &c), (&a, &e), (&b, &e)]
            .into_iter()
            .all(|(one, other)| covariance(one, other).abs() < 0.05)
    );
    let ways = early.attribute(0, "way");
    assert!(
        ways.iter().all(|way| (way.truncate().length() - 1.0).abs() < 1e-4)
            && ways.iter().sum::<Vec4>().truncate().length() < 200.0
    );
    assert_eq!(early.attribute(0, "e"), Played::new(&effect).run(30).attribute(0, "e"));
}

#[test]
fn a_fault_names_its_term() {
    let fault = |edit: fn(&mut Pool, &mut Emitter)| {
        let error = burst(1, edit).check_formulas().unwrap_err();
        assert!(Program::compile(&burst(1, edit)).is_err());
        (error.site.field, error.term, error.fault)
    };
    let wrong = Fault::WrongType { wanted: Type::Number, found: Type::Vector };
    assert_eq!(
        fault(|pool, _| pool.look.alpha = Expr::t() + Expr::new(Expr::position().into())),
        ("look.alpha", 2, wrong)
    );
    assert_eq!(
        fault(|_, it| it.rate = Expr::time() * Expr::age()),
        ("rate", 1, Fault::NotKnown(Stage::Instance))
    );
    assert_eq!(fault(|pool, _| pool.drag = Expr::attribute("mass")), ("drag", 0, Fault::NoSuchName));
    assert_eq!(
        fault(|pool, _| pool.step.attributes.push(Assignment::new("x", Expr::age()))),
        ("step", 0, Fault::Undeclared)
    );
    assert_eq!(
        fault(|pool, _| pool.drag = Expr::wave(Vec3::X, Expr::age(), 0.0)),
        ("drag", 1, Fault::NotConstant)
    );
    assert_eq!(fault(|pool, _| pool.drag.0.push(Term::Call(Function::Add))), ("drag", 1, Fault::Malformed));
    assert_eq!(
        fault(|pool, _| pool.drag = (0..65).fold(Expr::age(), |it, _| it.sin())),
        ("drag", 65, Fault::TooDeep)
    );
    assert_eq!(
        fault(|pool, _| pool.drag = (0..1024).fold(Expr::age(), |it, _| it + 1.0)),
        ("drag", 2048, Fault::TooLong)
    );
}
