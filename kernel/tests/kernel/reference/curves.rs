//! Curves, as seen in size, colour and alpha.

use emberlane::draw::{Colors, Particle};
use emberlane::effect::{ColorSpace, Curve, Expr, Interval, Repeat, Segment, Variable};
use emberlane::{CompileOptions, Program};
use proptest::prelude::*;

use super::{steps, vectors};
use crate::support::check::for_all;
use crate::support::effects::stream;
use crate::support::formulas::variable;
use crate::support::rig::Rig;
use crate::support::{arbitrary, with};

const DURATION: f32 = 0.7;

/// The value of one `channel` of a curve.
fn sample<T: Copy>(curve: &Curve<T>, channel: impl Fn(T) -> f32, mut time: f64) -> f64 {
    let value = |of: T| f64::from(channel(of));
    let end = f64::from(curve.keys.last().unwrap().time);
    if curve.repeat == Repeat::Loop && end > 0.0 {
        time %= end;
    }
    let reached = curve.keys.iter().filter(|key| f64::from(key.time) <= time).count();
    let (from, to) = match reached {
        0 => return value(curve.keys[0].value),
        _ if reached == curve.keys.len() => return value(curve.keys[reached - 1].value),
        _ => (&curve.keys[reached - 1], &curve.keys[reached]),
    };
    let along = (time - f64::from(from.time)) / f64::from(to.time - from.time);
    let (left, start, end) = (1.0 - along, value(from.value), value(to.value));
    match from.segment {
        Segment::Hold => start,
        Segment::Linear => start * left + end * along,
        Segment::Cubic(first, second) => {
            let controls = 3.0 * left * along * (value(first) * left + value(second) * along);
            start * left.powi(3) + controls + end * along.powi(3)
        }
        _ => unimplemented!(),
    }
}

/// A particle at a moment of its instance's timeline.
struct Moment<'a> {
    particle: &'a Particle,
    timeline: f64,
}

impl Moment<'_> {
    #[track_caller]
    fn assert_shows<T: Copy>(
        &self,
        actual: f32,
        (curve, clock): &(Curve<T>, Variable),
        channel: impl Fn(T) -> f32,
        tolerance: f64,
    ) {
        let time = match clock {
            Variable::T => f64::from(self.particle.age) / f64::from(self.particle.life),
            Variable::Age => self.particle.age.into(),
            Variable::Timeline => self.timeline,
            _ => unimplemented!(),
        };
        // Rounding may put a time on either side of a jump.
        let expected = [0.0, -1e-6, 1e-6].map(|nudge| sample(curve, &channel, time + nudge));
        let is_close = |expected: &f64| (expected - f64::from(actual)).abs() <= tolerance;
        assert!(expected.iter().any(is_close), "{actual} is not {} at {time}", expected[0]);
    }
}

/// On a grid, so that keys often share a time. Some lie before birth and some after death.
fn key_times() -> impl Strategy<Value = f32> + Clone {
    (-4..48).prop_map(|step| step as f32 / 40.0)
}

/// Checks curves with values in `range`, and that their colours come `packed` or not.
fn check(range: std::ops::Range<f32>, packed: bool) {
    let scalar = || arbitrary::curve(key_times(), range.clone());
    let curves = (scalar(), arbitrary::curve(key_times(), vectors(range.clone())), scalar());
    for_all(80, (curves, any::<bool>(), steps(40)), |((size, color, mut alpha), looping, steps)| {
        let mut effect = stream(40.0, 1.0);
        (effect.duration, effect.looping, effect.color_space) = (DURATION, looping, ColorSpace::Srgb);
        let pool = &mut effect.pools[0];
        // A curve that is faint throughout would not be packed.
        alpha.0.keys[0].value = alpha.0.keys[0].value.max(0.1);
        pool.look.size = (Expr::curve(size.0.clone(), variable(size.1)) * 2.0).into();
        pool.look.color = Expr::gradient(color.0.clone(), variable(color.1)).into();
        pool.look.alpha = Expr::curve(alpha.0.clone(), variable(alpha.1));
        pool.life = Some(Interval::new(0.2, 1.5).into());

        let options = with(CompileOptions::default(), |options| options.float_colors = !packed);
        let tolerance = if packed { 0.51 / 255.0 } else { 2e-4 };
        for mut rig in Rig::on_every_level(&Program::compile_with(&effect, &options).unwrap()) {
            let mut clock = 0.0;
            for &dt in &steps {
                clock += f64::from(dt);
                for particle in &rig.step(dt).particles() {
                    let moment = Moment {
                        particle,
                        timeline: if looping { clock % f64::from(DURATION) } else { clock },
                    };
                    moment.assert_shows(particle.size / 2.0, &size, |value| value, 2e-4);
                    moment.assert_shows(particle.color.w, &alpha, |value| value, tolerance);
                    (0..3).for_each(|n| {
                        moment.assert_shows(particle.color[n], &color, |rgb| rgb[n], tolerance)
                    });
                }
            }
            assert!(rig.item().runs().all(|run| matches!(run.color(), Colors::Rgba8(_)) == packed));
        }
    });
}

#[test]
fn curves_give_sizes_and_float_colours() {
    check(-1.0..3.0, false);
}

#[test]
fn packed_colours_are_the_nearest_byte() {
    check(0.0..1.0, true);
}
