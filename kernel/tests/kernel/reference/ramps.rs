//! Factors on size and colour between three stops.

use emberlane::effect::Expr;
use emberlane::glam::{Vec2, Vec4};
use proptest::array::{uniform3, uniform6};
use proptest::option;
use proptest::prelude::*;

use crate::support::check::{assert_near, for_all};
use crate::support::effects::{add_parameter, stream};
use crate::support::formulas::{oblong, ramp};
use crate::support::rig::{Rig, compile};

/// The first, middle and last values.
type Values = (f32, Option<f32>, f32);

fn at([start, between, end]: [f32; 3], (first, middle, last): Values, fraction: f32) -> f32 {
    let line = |(from, low): (f32, f32), (to, high): (f32, f32)| {
        low + (high - low) * ((fraction - from) / (to - from)).clamp(0.0, 1.0)
    };
    match middle {
        None => line((start, first), (end, last)),
        Some(middle) if fraction < between => line((start, first), (between, middle)),
        Some(middle) => line((between, middle), (end, last)),
    }
}

#[test]
fn ramps_run_straight_between_their_stops_whether_or_not_parameters_drive_them() {
    let stops = uniform3(0.1_f32..0.5).prop_map(|[a, b, c]| [a - 0.2, a + b - 0.2, a + b + c - 0.2]);
    let value = || prop_oneof![Just(0.0), -1.0_f32..2.0];
    for_all(
        60,
        (stops, uniform6((value(), option::of(value()), value())), any::<bool>()),
        |(stops, values, driven)| {
            let mut effect = stream(50.0, 1.0);
            let mut field = |number: f32| {
                if driven { add_parameter(&mut effect, number) } else { number.into() }
            };
            let fields = stops.map(&mut field);
            let [width, height, red, green, blue, alpha] = values.map(|(first, middle, last)| {
                ramp(fields.clone(), field(first), middle.map(&mut field), field(last))
            });
            effect.pools[0].look.size = oblong(width.max(0.0), height.max(0.0));
            effect.pools[0].look.color = Expr::rgba(red, green, blue, alpha).clamp(0.0, 1.0);
            for mut rig in Rig::on_every_level(&compile(&effect)) {
                assert_eq!(rig.step(1.01).stats().live, 50);
                for particle in rig.particles() {
                    let [width, height, color @ ..] = values.map(|values| at(stops, values, particle.age));

                    assert_near(
                        Vec2::new(particle.size, particle.height),
                        Vec2::new(width, height).max(Vec2::ZERO),
                        1e-4,
                    );
                    assert_near(particle.color, Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE), 0.005);
                }
            }
        },
    );
}
