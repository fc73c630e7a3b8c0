//! The language of expressions.

use std::f32::consts::{FRAC_PI_6, PI};

use emberlane::effect::{Expr, Formula, Type};
use emberlane::limits::{MAX_NESTING, MAX_TERMS};
use emberlane_common::Limits;
use emberlane_native::write;

use crate::errors::told;
use crate::support::{import, parsed};

const NAMES: &str = "parameters = ['heat', 'time', 'flame.rate', 'odd name', 'twin', 'twin', \
    { name = 'goal', initial = [0, 0, 0] }, { name = 'tint', initial = [1, 1, 1, 1] }]\nnodes = ['tip', '', 'a b']";

fn file(expression: &str) -> String {
    format!("version = 2\n{NAMES}\n[[pools]]\nbirth.heat = 1\nbirth.it = {expression:?}\nbirth.age = 2\n")
}

fn formula(expression: &str) -> Formula {
    parsed(file(expression)).pools.remove(0).birth.remove(1).value
}

#[test]
fn operators_bind_as_is_usual() {
    for (text, expected) in [
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("8 - 4 - 2", 2.0),
        ("8 / 4 / 2", 1.0),
        ("2 * 7 % 4", 2.0),
        ("-1 % 3", 2.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("-2 ^ 2", -4.0),
        ("(-2) ^ 2", 4.0),
        ("2 ^ -1 * 4", 2.0),
        ("2 * -3 - -1", -5.0),
        ("+.5 + 5. + 1e1 + 25E-1", 18.0),
        ("1 + 1 < 3 ? 10 : 20 + 1", 10.0),
        ("false ? 1 : false ? 2 : 3", 3.0),
        ("true ? false ? 1 : 2 : 3", 2.0),
        ("true || false && false ? 1 : 0", 1.0),
        ("!false && 1 == 2 ? 1 : 0", 0.0),
        ("-vec(1, 2, 3).y ^ 2", -4.0),
        ("rgba(1, 2, 3, 4).a + rgba(1, 2, 3, 4).rgb.b", 7.0),
        ("(60 + 120) deg", PI),
        ("tau / 2", PI),
    ] {
        let (kind, value) = formula(text).evaluate().unwrap();
        assert!(
            kind == Type::Number && (value.x - expected).abs() <= 1e-5 * expected.abs(),
            "{text} is {value}"
        );
    }
}

#[test]
fn degrees_fold_to_one_constant() {
    for text in ["30 deg", "30deg", "30°", "-(-30 deg)", "(30) deg"] {
        assert_eq!(formula(text).as_constant(), Some(FRAC_PI_6), "{text}");
    }
}

#[test]
fn attributes_hide_parameters_and_those_hide_what_is_built_in() {
    for (text, expected) in [
        ("heat", Expr::attribute("heat")),
        ("parameter(0)", Expr::parameter(0)),
        ("time", Expr::parameter(1)),
        ("this.time", Expr::time()),
        // The attribute of that name is not set yet.
        ("age", Expr::age()),
        ("flame.rate + `flame.rate`", Expr::parameter(2) + Expr::parameter(2)),
        ("odd name", Expr::parameter(3)),
        ("goal.y", Expr::parameter(7)),
        ("length(goal)", Expr::vector_parameter(6).length()),
        ("tint.a", Expr::parameter(12)),
        ("node.tip.x + node.`a b`.z", Expr::node(0).x() + Expr::node(2).z()),
        (
            "parent.size * parent.`size` * parent.hue",
            Expr::parent_size() * Expr::parent("size") * Expr::parent("hue"),
        ),
        (
            "rand('it''s') * rand(1, 2, \"b\")",
            Expr::rand().named("it's") * Expr::rand_between(1.0, 2.0).named("b"),
        ),
    ] {
        assert_eq!(formula(text), expected.into(), "{text}");
    }
}

#[test]
fn an_expression_is_written_with_no_more_than_it_needs() {
    for text in [
        "t - (t - 1) - t * (t + 1) / (t * 2)",
        "(-2) ^ t ^ -t + (t ^ 2) ^ 3 - -t ^ 2",
        "!(t < 1) && (true || t >= 2) ? (t != 0 ? 1 : 2) : t == 1 ? 3 : 4",
        "heat * parameter(0) * time * this.time * parameter(5)",
        "goal + goal.x + (goal).x + tint.rgb + (-up).y",
        "`odd name` * flame.rate * node.tip * node(1) * node.`a b`",
        "rotate(rand_direction('way'), vec(0, -1, 0.5), 45 deg + pi)",
        "odd name",
    ] {
        let written = write(&parsed(file(text)));
        assert!(written.contains(&format!("birth.it = \"{text}\"")), "{text} in {written}");
    }
}

#[test]
fn length_terms_and_nesting_are_limited() {
    let nested = |depth| format!("{}t{}", "t - (".repeat(depth), ")".repeat(depth));
    let sum = |terms: usize| format!("-t{}", "+t".repeat(terms / 2 - 1));
    for fits in [nested(MAX_NESTING), sum(MAX_TERMS), format!("{:32768}", 1)] {
        let (imported, told) = import("a.ember", file(&fits).as_bytes(), Limits::default());
        assert_eq!(
            parsed(write(&imported.ok_or(told).unwrap().effect)).pools[0].birth[1].value,
            formula(&fits)
        );
    }
    for (text, limit) in [
        (format!("-({})", nested(MAX_NESTING)), "nested more than 64 deep"),
        ("(".repeat(30_000), "nested more than 64 deep"),
        ("-".repeat(30_000), "nested more than 64 deep"),
        ("sin(".repeat(8000), "nested more than 64 deep"),
        ("t^".repeat(15_000), "nested more than 64 deep"),
        ("t?t:".repeat(8000), "nested more than 64 deep"),
        ("t-".repeat(15_000), "nested more than 64 deep"),
        (sum(MAX_TERMS + 2), "more than 2048 terms"),
        (format!("{:32769}", 1), "more than 32768 bytes"),
    ] {
        let told = &told(&file(&text), Limits::default())[0];
        assert!(told.starts_with("over-limit 6") && told.contains(limit), "{told}");
    }
}

#[test]
fn each_use_of_a_curve_counts_its_keys() {
    let mut limits = Limits::default();
    limits.values = 2000;
    let text = |uses| {
        let (points, sum) = ("[0, 1],".repeat(200), "c(t)+".repeat(uses));
        format!("version = 2\ncurves.c = [{points}]\n[[pools]]\nlook.alpha = '{sum}0'")
    };
    assert!(import("a.ember", text(9).as_bytes(), limits).0.is_some());
    assert!(told(&text(10), limits)[0].starts_with("over-limit 4 <c(t)>"));
}

#[test]
fn constants_count_against_the_same_limit() {
    let mut limits = Limits::default();
    limits.values = 2000;
    let sum = format!("0{}", "+0".repeat(600));
    let told = told(&format!("version = 2\nprewarm = '{sum}'\nspeed = '{sum}'"), limits);
    assert!(told[0].starts_with("over-limit 3") && told[0].contains("2000 terms"), "{told:?}");
}
