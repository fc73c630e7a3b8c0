//! Size, angle and colour.

use emberlane::effect::{Curve, Expr, Interval, Numeric, Pool};
use emberlane::glam::Vec3;
use emberlane_common::{Report, draw_at_least};

use super::draws::{DEGREE, ends, finish_of, kept, over_life, scale};
use super::motion::launch_angle;
use crate::document::{Document, Engine, Mode, Ramp};

/// Starling raises a smaller draw of a size to this many pixels.
const STARLING_SIZE: f32 = 0.1;

/// The particles are opaque unless their blending `reads_alpha`.
pub(super) fn lower(document: &Document, reads_alpha: bool, pool: &mut Pool, report: &mut Report<'_>) {
    pool.look.size = Expr::product([size(document, report), scale(pool)]).into();
    pool.look.angle = angle(document, pool, report);

    let [red, green, blue, alpha] = document.color.map(|ramp| ramp_ends(&ramp, 1.0, report));
    let color = [0, 1].map(|end| {
        let [red, green, blue] = [red[end], green[end], blue[end]];
        [Vec3::new(red.min, green.min, blue.min), Vec3::new(red.max, green.max, blue.max)]
    });
    pool.look.color = channels(color, document.engine, |color| color).into();
    if reads_alpha {
        let alpha = alpha.map(|ends| [ends.min, ends.max].map(Vec3::splat));
        pool.look.alpha = channels(alpha, document.engine, |alpha| alpha.x);
    }
}

fn size(document: &Document, report: &mut Report<'_>) -> Expr {
    let least = if document.engine == Engine::Starling { STARLING_SIZE } else { 0.0 };
    let mut draw = |varied| draw_at_least(ends(varied, 1.0, report), least);
    let start = draw(&document.size.start);
    finish_of(&document.size, document).map_or(start.clone(), |finish| over_life(start, draw(finish)))
}

fn angle(document: &Document, pool: &mut Pool, report: &mut Report<'_>) -> Expr {
    // Clockwise is from +X toward +Y only if Y is down.
    let factor = if document.engine == Engine::Cocos { -DEGREE } else { DEGREE };
    let [start, finish] = ramp_ends(&document.rotation, factor, report);
    match &document.mode {
        Mode::Gravity(mode) if mode.rotation_is_direction => {
            let aim = kept("aim", launch_angle(document, mode, report), pool);
            let turn = match start.min == start.max {
                true => Interval::new(finish.min - start.min, finish.max - start.min).into(),
                false => Expr::<f32>::from(finish) - start,
            };
            if turn == 0.0 { aim } else { aim + turn * Expr::t() }
        }
        _ => over_life(start.into(), finish.into()),
    }
}

fn ramp_ends(ramp: &Ramp, factor: f64, report: &mut Report<'_>) -> [Interval; 2] {
    [&ramp.start, &ramp.finish].map(|varied| ends(varied, factor, report))
}

/// A colour or an alpha over the life, from the least and the most of its start and of its finish. `narrow` takes
/// its channels from a vector. Cocos clamps both draws, and Starling their mix.
fn channels<T>(draws: [[Vec3; 2]; 2], engine: Engine, narrow: fn(Vec3) -> T) -> Expr<T>
where
    T: Numeric,
    Expr<T>: From<T> + From<f32> + From<Curve<T>>,
{
    let saturate = |color: Vec3| color.clamp(Vec3::ZERO, Vec3::ONE);
    let clamped = |value: Expr<T>, extremes: &[Vec3]| {
        if extremes.iter().all(|&it| saturate(it) == it) { value } else { value.clamp(0.0, 1.0) }
    };
    let is_cocos = engine == Engine::Cocos;
    // A draw that is all on one side of the range is a constant once it is clamped.
    let draws = draws.map(|ends| match ends.map(saturate) {
        [least, most] if is_cocos && least == most => [least; 2],
        _ => ends,
    });
    let mix = if draws.iter().all(|[least, most]| least == most) {
        Curve::linear([(0.0, narrow(draws[0][0])), (1.0, narrow(draws[1][0]))]).into()
    } else {
        let [start, finish] = draws.map(|ends @ [least, most]| match least == most {
            true => narrow(least).into(),
            false => {
                clamped(Expr::rand_between(narrow(least), narrow(most)), if is_cocos { &ends } else { &[] })
            }
        });
        start.mix(finish, Expr::t())
    };
    clamped(mix, if is_cocos { &[] } else { draws.as_flattened() })
}
