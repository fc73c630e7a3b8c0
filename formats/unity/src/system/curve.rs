//! Unity's animation curves and gradients, as the kernel's curves with as few keys as will do.

use emberlane::{
    effect::{Curve, Key, Segment},
    glam::{Mat3, Vec3, Vec4},
};

use crate::Value;

/// How far a fitted colour may be off, as a share of full.
const COLOR_TOLERANCE: f32 = 0.006;
/// How far a curve may be off, as a share of its largest value.
const CURVE_TOLERANCE: f32 = 0.002;
/// How often a segment is halved in search of a fit.
const MOST_HALVINGS: u32 = 3;
/// The keys that a gradient has room for.
const GRADIENT_KEYS: i64 = 8;

/// A curve of other values at the same times.
pub(super) fn mapped<T: Copy, U>(curve: &Curve<T>, map: impl Fn(T) -> U) -> Curve<U> {
    let keys = curve.keys.iter().map(|key| {
        let segment = match key.segment {
            Segment::Cubic(first, second) => Segment::Cubic(map(first), map(second)),
            Segment::Hold => Segment::Hold,
            _ => Segment::Linear,
        };
        Key::with_segment(key.time, map(key.value), segment)
    });
    Curve::new(keys.collect())
}

fn bezier([a, b, c, d]: [Vec3; 4], share: f32) -> Vec3 {
    let rest = 1.0 - share;
    (a * rest + b * (3.0 * share)) * (rest * rest) + (c * (3.0 * rest) + d * share) * (share * share)
}

/// A curve's value at `x`.
pub(super) fn sample(curve: &Curve<Vec3>, x: f32) -> Vec3 {
    let next = curve.keys.partition_point(|key| key.time <= x);
    let from = curve.keys[next.saturating_sub(1)];
    let Some(to) = curve.keys.get(next).filter(|_| next > 0) else { return from.value };
    let share = (x - from.time) / (to.time - from.time);
    match from.segment {
        Segment::Cubic(first, second) => bezier([from.value, first, second, to.value], share),
        Segment::Hold => from.value,
        _ => from.value.lerp(to.value, share),
    }
}

/// Adds keys that follow `function` from `start` up to `end`: a line if that is near enough, or else cubics.
fn fit(
    function: &dyn Fn(f32) -> Vec3,
    [start, end]: [f32; 2],
    (tolerance, halvings): (f32, u32),
    keys: &mut Vec<Key<Vec3>>,
) {
    let at = |share: f32| function(start + (end - start) * share);
    let [a, b, c, d] = [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(at);
    let is_near = |guess: &dyn Fn(f32) -> Vec3| {
        [0.15, 0.5, 0.85].into_iter().all(|share| guess(share).abs_diff_eq(at(share), tolerance))
    };
    // The controls of the cubic that passes through the four.
    let first = (b * 18.0 - a * 5.0 - c * 9.0 + d * 2.0) / 6.0;
    let second = (c * 18.0 - d * 5.0 - b * 9.0 + a * 2.0) / 6.0;
    if is_near(&|share| a.lerp(d, share)) {
        keys.push(Key::new(start, a));
    } else if halvings == 0 || is_near(&|share| bezier([a, first, second, d], share)) {
        keys.push(Key::with_segment(start, a, Segment::Cubic(first, second)));
    } else {
        let middle = start.midpoint(end);
        fit(function, [start, middle], (tolerance, halvings - 1), keys);
        fit(function, [middle, end], (tolerance, halvings - 1), keys);
    }
}

/// The curve through at least one key, without the keys that change nothing.
fn pruned(keys: Vec<Key<Vec3>>) -> Curve<Vec3> {
    let mut kept = Vec::<Key<Vec3>>::with_capacity(keys.len());
    let is_straight = |key: &Key<Vec3>| !matches!(key.segment, Segment::Cubic(..));
    for (index, &key) in keys.iter().enumerate() {
        let (before, after) = (kept.last(), keys.get(index + 1));
        let is_level_before = before.is_none_or(|before| is_straight(before) && before.value == key.value);
        let is_level_after = after.is_none_or(|after| is_straight(&key) && after.value == key.value);
        if !(is_level_before && is_level_after) || (before.is_none() && after.is_none()) {
            kept.push(key);
        }
    }
    kept.last_mut().into_iter().for_each(|last| last.segment = Segment::Linear);
    Curve::new(kept)
}

/// An `AnimationCurve`, times `scale`.
pub(super) fn curve(curve: Value<'_>, scale: f32) -> Curve {
    let point = |key: Value<'_>| [key.get("time").number_or(0.0), key.get("value").number_or(0.0) * scale];
    let mut source = Vec::from_iter(curve.get("m_Curve").items().map(|key| (point(key), key)));
    source.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
    let Some(&([last_time, last_value], _)) = source.last() else { return Curve::constant(0.0) };
    let tolerance = CURVE_TOLERANCE * source.iter().map(|([_, value], _)| value.abs()).fold(0.0, f32::max);

    let mut keys = Vec::new();
    for pair in source.windows(2) {
        let [([start, from], left), ([end, to], right)] = [pair[0], pair[1]];
        let slopes = [left.get("outSlope"), right.get("inSlope")].map(|it| it.unbounded().unwrap_or(0.0));
        if slopes.iter().any(|slope| slope.abs() > 1e9) || end <= start {
            keys.push(Key::with_segment(start, Vec3::splat(from), Segment::Hold));
            continue;
        }
        let weight = |key: Value<'_>, bit: i64, name: &str| {
            let is_weighted = key.get("weightedMode").integer_or(0) & bit != 0;
            if is_weighted { key.get(name).number_or(1.0 / 3.0).clamp(0.0, 1.0) } else { 1.0 / 3.0 }
        };
        let reach = [weight(left, 2, "outWeight"), weight(right, 1, "inWeight")].map(|it| it * (end - start));
        let controls = [
            [start, from],
            [start + reach[0], from + slopes[0] * scale * reach[0]],
            [end - reach[1], to - slopes[1] * scale * reach[1]],
            [end, to],
        ]
        .map(|[time, value]| Vec3::new(time, value, 0.0));
        if reach == [(1.0 / 3.0) * (end - start); 2] {
            let [first, second] = [controls[1].y, controls[2].y];
            let off = [first - (2.0 * from + to) / 3.0, second - (from + 2.0 * to) / 3.0];
            let is_line = off.iter().all(|off| off.abs() <= tolerance);
            let segment = if is_line {
                Segment::Linear
            } else {
                Segment::Cubic(Vec3::splat(first), Vec3::splat(second))
            };
            keys.push(Key::with_segment(start, Vec3::splat(from), segment));
        } else {
            fit(
                &|time| Vec3::splat(height(controls, time)),
                [start, end],
                (tolerance, MOST_HALVINGS),
                &mut keys,
            );
        }
    }
    keys.push(Key::new(last_time, Vec3::splat(last_value)));
    mapped(&pruned(keys), |value| value.x)
}

/// The Y of a Bézier curve in the XY plane at this X.
fn height(controls: [Vec3; 4], x: f32) -> f32 {
    if x <= controls[0].x || x >= controls[3].x {
        return controls[if x <= controls[0].x { 0 } else { 3 }].y;
    }
    let (mut low, mut high) = (0.0_f32, 1.0);
    for _ in 0..24 {
        let middle = low.midpoint(high);
        *if bezier(controls, middle).x < x { &mut low } else { &mut high } = middle;
    }
    bezier(controls, high).y
}

/// A gradient's colours and its alphas. `shown` takes a stored colour to the effect's colour space.
pub(super) fn gradient(gradient: Value<'_>, shown: &dyn Fn(Vec3) -> Vec3) -> (Curve<Vec3>, Curve) {
    let track = |count: &str, time: &str, pick: fn(Vec4) -> Vec3| {
        let count = gradient.get(count).integer_or(2).clamp(1, GRADIENT_KEYS);
        let mut stops = Vec::from_iter((0..count).map(|index| {
            let time = gradient.get(&format!("{time}{index}")).number_or(0.0) / f32::from(u16::MAX);
            (
                time,
                pick(gradient.get(&format!("key{index}")).color_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE)),
            )
        }));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops
    };
    let colors = track("m_NumColorKeys", "ctime", Vec4::truncate);
    let alphas = track("m_NumAlphaKeys", "atime", |color| Vec3::splat(color.w));
    let (colors, alphas) = match gradient.get("m_Mode").integer_or(0) {
        1 => (mapped(&stepped(&colors), shown), stepped(&alphas)),
        2 => {
            (blended(&colors, &|a, b, share| shown(mix_in_oklab(a, b, share))), blended(&alphas, &Vec3::lerp))
        }
        _ => (blended(&colors, &|a, b, share| shown(a.lerp(b, share))), blended(&alphas, &Vec3::lerp)),
    };
    (colors, mapped(&alphas, |alpha| alpha.x))
}

/// Each stop's value holds up to its time.
fn stepped(stops: &[(f32, Vec3)]) -> Curve<Vec3> {
    let starts = [0.0].into_iter().chain(stops.iter().map(|stop| stop.0));
    let spans = starts.zip(stops).filter(|(start, stop)| stop.0 > *start || Some(*stop) == stops.last());
    pruned(spans.map(|(start, stop)| Key::with_segment(start, stop.1, Segment::Hold)).collect())
}

/// The curve through at least one stop, between each two of which `mix` gives the colour at a share of the way.
pub(super) fn blended(stops: &[(f32, Vec3)], mix: &dyn Fn(Vec3, Vec3, f32) -> Vec3) -> Curve<Vec3> {
    let mut keys = Vec::new();
    for pair in stops.windows(2) {
        let [(start, from), (end, to)] = [pair[0], pair[1]];
        let color = |time: f32| mix(from, to, if end > start { (time - start) / (end - start) } else { 0.0 });
        fit(&color, [start, end], (COLOR_TOLERANCE, MOST_HALVINGS), &mut keys);
    }
    keys.extend(stops.last().map(|&(time, color)| Key::new(time, mix(color, color, 0.0))));
    // A control that is out of range would keep the kernel from storing the colours in bytes.
    mapped(&pruned(keys), |color| color.clamp(Vec3::ZERO, Vec3::ONE))
}

/// Mixes two sRGB colours in Oklab (Ottosson, 2020). Its last step is linear, so the cones' cube roots can be mixed.
fn mix_in_oklab(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    const TO_CONES: Mat3 = Mat3::from_cols_array(&[
        0.412_221_46,
        0.211_903_5,
        0.088_302_46, //
        0.536_332_55,
        0.680_699_5,
        0.281_718_85, //
        0.051_445_995,
        0.107_396_96,
        0.629_978_7,
    ]);
    let encode =
        |it: f32| if it > 0.003_130_8 { 1.055 * libm::powf(it, 1.0 / 2.4) - 0.055 } else { it * 12.92 };
    let [from, to] = [from, to]
        .map(|color| (TO_CONES * crate::decode_srgb(color.extend(1.0)).truncate()).map(libm::cbrtf));
    let roots = from.lerp(to, share);
    (TO_CONES.inverse() * (roots * roots * roots)).clamp(Vec3::ZERO, Vec3::ONE).map(encode)
}
