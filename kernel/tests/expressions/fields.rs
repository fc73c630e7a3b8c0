//! Noise and its curl.

use super::*;

/// Each of `values` of a point that is anywhere in a large box, as one column.
fn sampled<const N: usize>(values: impl Fn(Expr<Vec3>) -> [Expr<Vec3>; N]) -> [Vec<Vec3>; N] {
    let effect = burst(20_000, |pool, emitter| {
        emitter.shape = Shape::Box { half_extents: 30.0.into() };
        pool.birth = values(Expr::position())
            .into_iter()
            .zip(0..)
            .map(|(value, n)| Assignment::new(format!("v{n}"), value))
            .collect();
    });
    let played = Played::new(&effect).run(1);
    core::array::from_fn(|n| played.attribute(0, &format!("v{n}")).into_iter().map(Vec4::truncate).collect())
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

fn correlation(one: &[Vec3], other: &[Vec3]) -> f32 {
    mean(one.iter().zip(other).map(|(a, b)| a.dot(*b))) / mean(one.iter().map(|a| a.length_squared()))
}

type Field = fn(Expr<Vec3>, f32) -> Expr<Vec3>;

const FIELDS: [Field; 2] = [|p, time| Expr::noise(p, time).into(), |p, time| Expr::curl(p, time)];

#[test]
fn both_are_smooth_and_have_features_about_1_wide_and_1_long() {
    for field in FIELDS {
        let way = Vec3::new(0.6, 0.64, 0.48);
        let [here, beside, near, far, soon, later] = sampled(|p| {
            [(0.0, 0.0), (0.001, 0.001), (0.2, 0.0), (1.2, 0.0), (0.0, 0.2), (0.0, 1.2)]
                .map(|(by, wait)| field(p.clone() + way * by, 3.0 + wait))
        });
        let figures = [&near, &far, &soon, &later].map(|other| correlation(&here, other));
        assert!(figures[0] > 0.7 && figures[1] < 0.2 && figures[2] > 0.7 && figures[3] < 0.2, "{figures:?}");
        assert!(here.iter().zip(&beside).all(|(a, b)| a.distance(*b) < 0.03));
        assert!(here.iter().sum::<Vec3>().length() < 0.03 * here.len() as f32);
    }
}

#[test]
fn noise_fills_its_range_and_the_curl_is_about_1_long() {
    let [noise, curl] = sampled(|p| FIELDS.map(|field| field(p.clone(), 0.0)));
    let largest = noise.iter().map(|it| it.x.abs()).fold(0.0, f32::max);
    let (spread, length) =
        (mean(noise.iter().map(|it| it.x * it.x)).sqrt(), mean(curl.iter().map(|it| it.length())));
    assert!(
        (0.85..=1.0).contains(&largest) && spread > 0.25 && (length - 1.0).abs() < 0.1,
        "{largest} {spread} {length}"
    );
}

#[test]
fn the_curl_has_no_divergence() {
    const STEP: f32 = 1.0 / 64.0;
    let [x, y, z] = sampled(|p| {
        Vec3::AXES
            .map(|axis| Expr::curl(p.clone() + axis * STEP, 0.4) - Expr::curl(p.clone() - axis * STEP, 0.4))
    });
    let divergence = mean((0..x.len()).map(|n| (x[n].x + y[n].y + z[n].z).abs()));
    assert!(divergence < 0.005 * mean(x.iter().map(|it| it.x.abs())), "{divergence}");
}

#[test]
fn neither_dies_down_about_the_origin() {
    for (field, least) in FIELDS.into_iter().zip([0.15, 0.6]) {
        for time in [0.0, 0.8, 1.6, 2.4] {
            let [near] = sampled(|p| [field(p / 30.0, time)]);
            let length = mean(near.iter().map(|it| it.length()));
            assert!(length > least, "{length} at {time}");
        }
    }
}
