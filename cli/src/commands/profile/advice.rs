//! What an effect's figures say should be done about it. Mostly that is nothing.

use serde::Serialize;

use super::report::{EffectReport, PoolReport};
use crate::console::units::{bytes, duration, number, percent};
use crate::simulation::Placement;

/// A smaller capacity is advised only if the present one is this many times the peak.
const SPARE_FACTOR: u64 = 4;
/// A smaller capacity is advised only if it saves this many bytes.
const WASTE_WORTH_SAVING: f64 = 16_384.0;
/// With fewer live particles than this, no module is reported as costly.
const PARTICLES_WORTH_TUNING: f64 = 2000.0;
/// With fewer instances than this, the plan is not reported as costly.
const INSTANCES_WORTH_TUNING: u32 = 100;
/// A spike takes this many times the median frame.
const SPIKE_FACTOR: f64 = 4.0;
/// Overdraw is heavy from this many screens of fragments, where the viewer's heat map turns red.
const HEAVY_OVERDRAW: f64 = 8.0;

/// A module, the share of an effect's time at which it is costly, and what to do then. Every particle
/// has to move and be bounded, so those are not here.
const REMEDIES: [(&str, f64, &str); 11] = [
    ("forces", 0.33, "use a simpler `step.force`, with less noise; gravity and drag cost next to nothing"),
    ("colliders", 0.33, "use fewer colliders or no sink, or let particles die before they reach them"),
    ("surfaces", 0.33, "let fewer particles collide, or let them die at the first hit"),
    ("steering", 0.33, "drop the drift, wind, offset, guide, wrapping or streaks that show least"),
    ("trails", 0.33, "give its trails fewer points"),
    ("custom", 0.33, "let fewer of its particles carry emitters or report hits"),
    ("links", 0.33, "let fewer particles set off others, and each of them more"),
    ("deaths", 0.33, "emit fewer particles that live longer"),
    ("births", 0.5, "emit fewer particles that live longer, or from a simpler shape"),
    ("plan", 0.5, "play fewer and larger instances, or let unseen ones sleep with `Controls::sleeps_unseen`"),
    ("look", 0.67, "give its size and colour fewer keys, or simpler expressions"),
];

#[derive(Debug, Serialize)]
pub struct Advice {
    pub code: &'static str,
    /// Indices of the pools that the advice is about.
    pub pools: Vec<usize>,
    pub message: String,
}

/// All the advice for an effect. What casts doubt on the other figures comes first.
pub fn advise(effect: &EffectReport) -> Vec<Advice> {
    let pools = 0..effect.pools.len();
    (still_growing(effect).into_iter())
        .chain(dropped_births(effect))
        .chain(heavy_overdraw(effect))
        .chain(spike(effect))
        .chain(costly_modules(effect))
        .chain(pools.filter_map(|pool| spare_capacity(effect, pool)))
        .collect()
}

fn still_growing(effect: &EffectReport) -> Option<Advice> {
    let (index, pool) =
        effect.pools.iter().enumerate().find(|(_, pool)| pool.still_grows && !pool.overflows)?;
    let message = format!(
        "`{}` was still growing at {} particles, so the figures may be low: raise --warm-up or --frames",
        pool.name, pool.live_peak
    );
    Some(Advice { code: "still-growing", pools: vec![index], message })
}

fn dropped_births(effect: &EffectReport) -> Option<Advice> {
    let (born, dropped) = (effect.figures.born, effect.figures.dropped);
    let pools = Vec::from_iter((0..effect.pools.len()).filter(|&pool| effect.pools[pool].overflows));
    let full = pools.iter().map(|&pool| &effect.pools[pool]);
    let full = Vec::from_iter(full.map(|pool| format!("`{}` was full at {}", pool.name, room(effect, pool))));
    let cause = match full.is_empty() {
        true => {
            "no pool stayed full, so lives are shorter than a step or links go too deep; emit less".into()
        }
        false => format!("{}; raise the capacity or emit less", full.join(", ")),
    };
    let share = percent(dropped as f64, born as f64 + dropped as f64);
    let message = format!("{share} of the births were dropped ({dropped}): {cause}");
    (dropped > 0).then_some(Advice { code: "births-dropped", pools, message })
}

fn heavy_overdraw(effect: &EffectReport) -> Option<Advice> {
    let overdraw = effect.overdraw.as_ref().filter(|overdraw| overdraw.screens_peak >= HEAVY_OVERDRAW)?;
    let (pool, &screens) = overdraw.pool_screens.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
    let message = format!(
        "`{}` paints the picture {} times over, which is {} of the overdraw: use fewer or smaller particles \
         that are more opaque, or crop their texture",
        effect.pools[pool].name,
        number(screens),
        percent(screens, overdraw.screens_peak),
    );
    Some(Advice { code: "heavy-overdraw", pools: vec![pool], message })
}

fn spike(effect: &EffectReport) -> Option<Advice> {
    let ((births, pool), figures) = (effect.worst_births, &effect.figures);
    let is_burst = births as f64 >= PARTICLES_WORTH_TUNING && births * 4 >= figures.live_peak;
    (is_burst && figures.frame_ns.worst >= SPIKE_FACTOR * figures.frame_ns.median).then(|| {
        let remedy = if effect.instances > 1 { ", or start the copies at different times" } else { "" };
        let message = format!(
            "frame {} has {births} births, chiefly in `{}`, and takes {} against a median of {}: spread the \
             burst over a few frames{remedy}",
            figures.worst_frame,
            effect.pools[pool].name,
            duration(figures.frame_ns.worst),
            duration(figures.frame_ns.median),
        );
        Advice { code: "spike", pools: vec![pool], message }
    })
}

fn costly_modules(effect: &EffectReport) -> impl Iterator<Item = Advice> {
    let (costs, total) = (&effect.figures.module_ns, effect.figures.module_ns.total());
    REMEDIES.into_iter().filter_map(move |(module, share, remedy)| {
        let is_worth_it = match module {
            "plan" => effect.instances >= INSTANCES_WORTH_TUNING,
            // The modules of a pool on the GPU are not timed.
            _ if effect.simulation.iter().any(Placement::is_on_gpu) => false,
            _ => effect.figures.live_mean >= PARTICLES_WORTH_TUNING,
        };
        let time = Some(costs.of(module)).filter(|&time| is_worth_it && time > share * total)?;
        let time_in = |&pool: &usize| effect.pools[pool].module_ns.of(module);
        let pool = (0..effect.pools.len()).max_by(|a, b| time_in(a).total_cmp(&time_in(b)))?;
        // The first pool only bears these two for the whole effect.
        let pools = if matches!(module, "plan" | "links") { Vec::new() } else { vec![pool] };
        let place = String::from_iter(
            pools.iter().map(|&pool| format!(", chiefly in `{}`", effect.pools[pool].name)),
        );
        let (share, time) = (percent(time, total), duration(time));
        let message = format!("{share} of the time ({time} a frame) goes to {module}{place}: {remedy}");
        Some(Advice { code: "costly-module", pools, message })
    })
}

fn spare_capacity(effect: &EffectReport, index: usize) -> Option<Advice> {
    let pool @ PoolReport { name, fullest, needs, .. } = &effect.pools[index];
    // A quarter more, for other seeds and steps, in whole vectors.
    let (room, enough) = (room(effect, pool), (needs + needs / 4).next_multiple_of(16));
    let waste = pool.bytes_reserved as f64 * (1.0 - enough as f64 / room.max(1) as f64);
    if !pool.has_peaked || pool.overflows || room < SPARE_FACTOR * needs || waste < WASTE_WORTH_SAVING {
        return None;
    }
    let waste = bytes(waste);
    if *needs == 0 {
        let message = format!(
            "`{name}` stayed empty, and holds {waste} for {room} particles: remove it, unless it waits for an \
             animation, a signal, movement or a long delay"
        );
        return Some(Advice { code: "unused-pool", pools: vec![index], message });
    }
    let family = if needs > fullest { format!(" ({needs} with its family)") } else { String::new() };
    let message = format!(
        "`{name}` has room for {room} and peaked at {fullest}{family}: a capacity of {enough} saves about \
         {waste}, unless the game drives it harder"
    );
    Some(Advice { code: "spare-capacity", pools: vec![index], message })
}

/// The capacity of one instance.
fn room(effect: &EffectReport, pool: &PoolReport) -> u64 {
    pool.capacity / u64::from(effect.instances)
}

/// Tests of the advice that depends on timings. The program's tests cover the rest, on real effects.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::Costs;

    /// Two pools, of which the second has `extra` nanoseconds in `module`.
    fn effect(live: f64, module: &str, extra: f64) -> EffectReport {
        let pool = |name: &str, extra| PoolReport {
            name: name.into(),
            module_ns: Costs::from_iter([("integrate", 2000.0), ("look", 3000.0), (module, extra)]),
            ..PoolReport::default()
        };
        let pools = vec![pool("smoke", 0.0), pool("sparks", extra)];
        let mut effect = EffectReport { instances: 1, pools, ..EffectReport::default() };
        effect.figures.module_ns = effect.pools.iter().map(|pool| pool.module_ns.clone()).sum();
        effect.figures.live_mean = live;
        effect
    }

    #[test]
    fn a_module_is_costly_only_with_a_large_share_of_a_large_effect() {
        let advice = advise(&effect(5000.0, "colliders", 10_000.0));
        assert_eq!((advice.len(), &advice[0].pools[..]), (1, &[1][..]));
        assert!(
            advice[0]
                .message
                .starts_with("50% of the time (10.0 µs a frame) goes to colliders, chiefly in `sparks`")
        );
        let quiet = [
            (5000.0, "colliders", 4000.0),
            (50.0, "colliders", 1e6),
            (5000.0, "integrate", 1e6),
            (5000.0, "plan", 1e6),
        ];
        assert!(
            quiet.into_iter().all(|(live, module, extra)| advise(&effect(live, module, extra)).is_empty())
        );
    }

    #[test]
    fn every_remedy_is_for_a_module_that_exists() {
        let is_known = |module| emberlane::profile::Pass::ALL.iter().any(|pass| pass.name() == module);
        assert!(REMEDIES.iter().all(|&(module, ..)| is_known(module)));
    }

    #[test]
    fn a_slow_frame_is_a_spike_only_if_its_births_explain_it() {
        let codes = |births, worst| {
            let mut effect = effect(5000.0, "look", 0.0);
            (effect.worst_births, effect.figures.live_peak) = ((births, 1), 20_000);
            (effect.figures.frame_ns.median, effect.figures.frame_ns.worst) = (1000.0, worst);
            Vec::from_iter(advise(&effect).iter().map(|advice| advice.code))
        };
        assert_eq!(
            [codes(9000, 8000.0), codes(3000, 8000.0), codes(9000, 2000.0)],
            [vec!["spike"], vec![], vec![]]
        );
    }
}
