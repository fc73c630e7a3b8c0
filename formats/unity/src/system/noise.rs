//! The noise module, from the kernel's curl noise.

use emberlane::{effect::Expr, glam::Vec3};

use super::{builder::Builder, min_max::MinMax};
use crate::Value;

/// The root mean square of each part of the kernel's `curl`.
const CURL_RMS: f32 = 0.61;
/// That of one octave of Unity's noise, for each `quality`.
const UNITY_RMS: [f32; 3] = [1.8, 1.25, 1.0];
/// The noise that a remapping curve's ends stand for.
const REMAPPED: f32 = 2.0;
const MOST_OCTAVES: i64 = 4;

impl Builder<'_> {
    /// The noise at the particle, and the amount of it that goes to what has this `key`, unless that is 0.
    pub fn noise(&self, key: &str, default: f32) -> Option<(Expr<Vec3>, Expr)> {
        let module = self.system.module("NoiseModule")?;
        let amount = MinMax::read(module.get(key), default);
        (!amount.is(0.0)).then(|| (self.field(module), amount.at(&self.t, key.trim_end_matches("Amount"))))
    }

    pub fn noise_flow(&mut self) -> Option<Expr<Vec3>> {
        let (field, amount) = self.noise("positionAmount", 1.0)?;
        let strength = MinMax::read(self.system.module("NoiseModule")?.get("strength"), 1.0).magnitude();
        self.top_speed += 2.0 * strength * self.frame.speed_scale();
        Some(field * amount * self.frame.speed_scale())
    }

    fn field(&self, module: Value<'_>) -> Expr<Vec3> {
        let frequency = module.get("frequency").number_or(0.5).abs();
        let clock = Expr::time() * MinMax::read(module.get("scrollSpeed"), 0.0).mean();
        let (finer, fainter) =
            (module.get("octaveScale").number_or(2.0), module.get("octaveMultiplier").number_or(0.5));
        let octaves = Vec::from_iter(
            (0..module.get("octaves").integer_or(1).clamp(1, MOST_OCTAVES))
                .map(|octave| [finer, fainter.abs()].map(|step| libm::powf(step, octave as f32))),
        );
        let rms = UNITY_RMS[module.get("quality").integer_or(2).clamp(0, 2) as usize];
        let gain = rms / CURL_RMS / octaves.iter().map(|[_, weight]| weight).sum::<f32>();
        let mut field = Expr::sum(octaves.iter().map(|[scale, weight]| {
            Expr::curl(Expr::position() * (frequency * scale / self.frame.speed_scale()), clock.clone())
                * (weight * gain)
        }));

        let is_separate = module.get("separateAxes").flag();
        if module.get("remapEnabled").flag() {
            let keys = if is_separate { ["remap", "remapY", "remapZ"] } else { ["remap"; 3] };
            let (curves, parts) = (MinMax::read3(module, keys, 1.0), [Expr::x, Expr::y, Expr::z]);
            let [x, y, z] = [0, 1, 2].map(|axis| {
                curves[axis].mean_at(&parts[axis](field.clone()).remap(-REMAPPED, REMAPPED, 0.0, 1.0))
                    * REMAPPED
            });
            field = Expr::vec(x, y, z);
        }
        let strength = if is_separate {
            self.over_life(&MinMax::read3(module, ["strength", "strengthY", "strengthZ"], 1.0), "noise_")
        } else {
            MinMax::read(module.get("strength"), 1.0).at(&self.t, "noise").into()
        };
        field * strength * if module.get("damping").flag_or(true) { 1.0 } else { frequency }
    }
}
