//! What the compiler makes of a pool, as its listing shows it.

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Vec3, Vec4};

use crate::support::effects::{add_node, add_parameter, stream};
use crate::support::formulas::{ramp, still_waves, tint};
use crate::support::rig::compile;
use crate::support::with;

/// The lines under one heading of the first pool's listing, with single spaces.
fn section(heading: &str, edit: impl FnOnce(&mut Effect)) -> Vec<String> {
    let listing = compile(&with(stream(10.0, 1.0), edit)).explain(0).unwrap();
    let lines =
        listing.lines().skip_while(|line| *line != heading).skip(1).take_while(|line| line.starts_with(' '));
    lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

fn stops() -> [Expr; 3] {
    [0.0, 0.5, 1.0].map(Into::into)
}

fn names(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| line.split(' ').next().unwrap().into()).collect()
}

#[test]
fn a_plain_pool_is_one_operation_in_each_list_and_has_no_spare_column() {
    assert_eq!(section("columns", |_| {}), ["position, velocity, age, life, id, size, rgba8"]);
    assert_eq!(names(section("step", |it| it.pools[0].gravity = Vec3::NEG_Y.into())), ["integrate"]);
    assert_eq!(
        names(section("look", |it| it.pools[0].look.alpha = Curve::linear([(0.0, 1.0), (1.0, 0.0)]).into())),
        ["look"]
    );
    assert_eq!(compile(&stream(1.0, 1.0)).explain(1), None);
}

#[test]
fn what_changes_nothing_folds_away_and_leaves_the_fused_loop() {
    let look = section("look", |effect| {
        let look = &mut effect.pools[0].look;
        let flat = || ramp(stops(), 1.0.into(), None, 1.0.into());
        (look.size, look.color) = (flat().max(0.0).into(), tint([Vec4::ONE; 2]) * flat().clamp(0.0, 1.0));
    });
    assert_eq!(names(look), ["look"]);
    let step = section("step", |it| it.pools[0].step.force = still_waves(0.0, 1.0) + Vec3::X);
    assert_eq!(names(step), ["integrate"]);
}

#[test]
fn constants_are_folded_and_ranges_remove_clamps() {
    let look = section("look", |effect| {
        let last = Expr::<f32>::from(1.0) + 2.0;
        let grown = ramp(stops(), 1.0.into(), None, last).max(0.0) * 1.0;
        // A colour that is no curve keeps the look out of the fused loop.
        (effect.pools[0].look.size, effect.pools[0].look.color) = (grown.into(), Expr::velocity().into());
    });
    let size = ["= life_fraction(age, life)", "size = lerp(1.0, 3.0, t"];
    assert!(look.iter().zip(size).all(|(line, formula)| line.contains(formula)), "{look:?}");
    assert!(
        look.len() == 6 && look[2..].iter().all(|line| line.starts_with("arithmetic color.")),
        "{look:?}"
    );
}

#[test]
fn what_is_the_same_for_an_instance_is_hoisted_and_what_nothing_reads_is_dropped() {
    let edit = |effect: &mut Effect| {
        let [gain, unread] = [(); 2].map(|()| add_parameter(effect, 1.0));
        // With equal ends, a ramp reads no stop.
        effect.pools[0].look.size = Expr::t().remap(0.0, unread, gain.clone(), gain).max(0.0).into();
    };
    assert_eq!(section("inputs", edit), ["t12 parameter 0"]);
    assert!(section("for each instance", edit)[0].ends_with("= max(t12, 0.0)"));
    assert_eq!(names(section("look", edit)), ["look"]);
}

#[test]
fn colliders_surfaces_and_a_sink_are_one_sweep() {
    let step = section("step", |effect| {
        let (node, pool) = (add_node(effect, None, Vec3::Y), &mut effect.pools[0]);
        pool.colliders.push(Collider::new(
            Solid::Sphere { center: Vec3::X, radius: 1.0 },
            Response::Bounce(0.5.into()),
        ));
        (pool.surfaces, pool.sink) = (vec![Surface::new(Obstruction::Ground)], Some(Sink::new(node, 0.5)));
    });
    assert!(step[3].ends_with("(collider: bounce; ground: kill; ball: absorb)"), "{step:?}");
    assert_eq!(names(step), ["copy", "copy", "integrate", "sweep"]);
}

#[test]
fn a_column_is_there_only_if_an_operation_uses_it() {
    let windy = |angle: Expr| {
        section("columns", |effect| (effect.pools[0].wind, effect.pools[0].look.angle) = (1.0.into(), angle))
    };
    assert_eq!(windy(0.0.into()), ["position, velocity, age, life, id, size, rgba8"]);
    assert_eq!(
        windy(Expr::heading()),
        ["position, velocity, age, life, id, heading, drift, size, angle, rgba8"]
    );
}
