//! All that bears on a report's figures besides the effects.

use std::env::consts::{ARCH, OS};

use serde::{Deserialize, Serialize};

use super::Profile;
use crate::args::{Shared, Simulate};
use crate::console::plain;

#[derive(Clone, Serialize, Deserialize)]
pub struct Conditions {
    pub instances: u32,
    pub frames: u32,
    pub replays: u32,
    pub dt: f64,
    pub simd: String,
    pub threads: usize,
    /// The flags that change what is played or seen, and have no field of their own.
    pub options: Vec<String>,
    pub machine: String,
    pub build: String,
}

impl Conditions {
    pub fn new(profile: &Profile, shared: &Shared, frames: u32) -> Self {
        let vector = |vector: glam::Vec3| format!("{},{},{}", vector.x, vector.y, vector.z);
        let single = [
            ("warm-up", profile.warm_up.map(|seconds| seconds.to_string())),
            ("seed", shared.seed.map(|seed| seed.to_string())),
            (
                "simulate",
                Some(shared.simulate)
                    .filter(|&it| it != Simulate::Auto)
                    .map(|it| format!("{it:?}").to_lowercase()),
            ),
            ("animation", shared.animation.clone()),
            ("emitter-velocity", shared.emitter_velocity.map(vector)),
            ("wind", shared.wind.map(vector)),
        ];
        let options = (single.into_iter().filter_map(|(flag, value)| Some(format!("--{flag} {}", value?))))
            .chain(shared.set.iter().map(|(name, value)| {
                format!("--set {name}={}", Vec::from_iter(value.iter().map(f32::to_string)).join(","))
            }))
            .chain(shared.bind.iter().map(|(name, place)| format!("--bind {name}={}", vector(*place))))
            .chain(profile.framing.flags());
        Self {
            instances: profile.instances,
            frames,
            replays: profile.replays,
            dt: shared.dt,
            simd: shared.simd_level().to_string(),
            threads: shared.threads(),
            options: options.map(|option| plain(&option)).collect(),
            machine: machine(),
            build: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        }
    }

    /// One message for each condition that differs from `before`.
    pub fn changes_since(&self, before: &Self) -> Vec<String> {
        let pairs = self.described().into_iter().zip(before.described());
        let changed = pairs.filter(|(now, before)| now != before);
        changed
            .map(|((name, now), (_, before))| plain(&format!("{name} was {before}, and is {now}")))
            .collect()
    }

    fn described(&self) -> [(&'static str, String); 9] {
        let options =
            if self.options.is_empty() { "empty".into() } else { format!("`{}`", self.options.join(" ")) };
        [
            ("--instances", self.instances.to_string()),
            ("--frames", self.frames.to_string()),
            ("--replays", self.replays.to_string()),
            // Reading JSON can change a number's last bit.
            ("--dt", (self.dt as f32).to_string()),
            ("--simd", self.simd.clone()),
            ("--threads", self.threads.to_string()),
            ("the rest of the command", options),
            ("the machine", self.machine.clone()),
            ("the build", self.build.clone()),
        ]
    }
}

/// The architecture and system, with the processor's name where that is easy to read.
fn machine() -> String {
    let listed = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|text| {
        Some(text.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.trim().to_owned())
    });
    match listed.or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok()) {
        Some(processor) => format!("{ARCH} {OS} ({})", plain(&processor)),
        None => format!("{ARCH} {OS}"),
    }
}
