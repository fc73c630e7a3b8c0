//! The parts that can be added to a plain effect, each with random settings. A failing effect shrinks
//! by losing parts, and its name lists those that it has.

use emberlane::effect::*;
use emberlane::glam::Vec4;
use emberlane::{Effect, Program};

use super::dice::{Dice, ROWS};
use crate::support::effects::add_model;
use crate::support::modules::{LIFT, VANDAL};
use crate::support::with;

/// Changes an effect. The index names a pool and its emitter.
type Add = fn(&mut Effect, usize, &mut Dice);

pub const PARTS: &[(&str, Add)] = &[
    ("pace", |e, _, d| (e.speed, e.pauses_unseen, e.seed) = (d.magnitude(), d.flag(), d.maybe(|_| 5))),
    ("node", |e, _, d| node(e, d)),
    ("parameter", |e, _, d| e.parameters[d.row()].initial = d.number()),
    ("clip", |e, _, d| clip(e, d)),
    ("opening", |e, _, d| (e.opening, e.closing) = (d.several(3, Dice::row), d.maybe(Dice::row))),
    ("space", |e, _, d| space(e, d)),
    ("emitter's node", |e, n, d| {
        (e.emitters[n].node, e.emitters[n].waits_for) = (Some(d.row()), d.maybe(Dice::row))
    }),
    ("cycle", |e, n, d| {
        e.emitters[n].cycle = Some(with(Cycle::new(d.seconds(), d.flag()), |c| c.delay = d.seconds()))
    }),
    ("rate", |e, n, d| {
        (e.emitters[n].rate, e.emitters[n].rate_scale) = (d.value_or(Dice::magnitude), d.value_or(|_| 50.0))
    }),
    ("distance", |e, n, d| e.emitters[n].rate_by_distance = d.value_or(Dice::magnitude)),
    ("burst", |e, n, d| e.emitters[n].bursts.push(burst(d))),
    ("upkeep", |e, n, d| e.emitters[n].upkeep = Some(upkeep(d))),
    ("volley", |e, n, d| e.emitters[n].volley = Some(volley(d))),
    ("shape", |e, n, d| shape(&mut e.emitters[n], d)),
    ("launch", |e, n, d| launch(&mut e.emitters[n], d)),
    ("growing", |e, n, d| {
        (e.pools[n].capacity, e.pools[n].capacity_limit) = (None, Some(d.below(150) as u32))
    }),
    ("family", |e, _, d| e.pools.iter_mut().for_each(|pool| pool.family = d.pick([None, Some(7), Some(7)]))),
    ("shortest life", |e, n, d| {
        (e.pools[n].life, e.pools[n].shortest_life) = (Some(d.interval()), d.seconds())
    }),
    ("shared life", |e, n, d| e.pools[n].shared_life = Some(d.value())),
    ("expiry", |e, n, d| e.pools[n].expiry = d.pick([Expiry::Hold, Expiry::Repeat, Expiry::Freeze])),
    ("ends with emission", |e, n, _| e.pools[n].ends_with_emission = true),
    ("gravity and drag", |e, n, d| {
        (e.pools[n].gravity_scale, e.pools[n].drag) = (d.value(), d.value_or(Dice::magnitude))
    }),
    ("scaled gravity", |e, n, _| e.pools[n].gravity_takes_scale = true),
    ("unforced start", |e, n, _| e.pools[n].starts_unforced = true),
    ("drag last", |e, n, d| (e.pools[n].drags_last, e.pools[n].drag) = (true, d.value_or(Dice::magnitude))),
    ("engine step", |e, _, d| e.engine_step = Some(d.seconds().min(1.0))),
    ("pinned", |e, _, _| e.pinned = true),
    ("prewarm", |e, _, d| (e.prewarm, e.prewarm_step) = (d.seconds().min(1.0), Some(d.seconds().max(0.01)))),
    ("random force", |e, n, d| e.pools[n].forces.push(Force::Random(d.array(Dice::interval)))),
    ("pull", |e, n, d| e.pools[n].forces.push(Force::Pull(Pull::new(d.row(), d.value())))),
    ("turbulence", |e, n, d| e.pools[n].forces.push(turbulence(d))),
    ("drift", |e, n, d| e.pools[n].drift = Some(drift(d))),
    ("wind", |e, n, d| e.pools[n].wind = d.number()),
    ("sway", |e, n, d| e.pools[n].sways.push(sway(d))),
    ("wrap", |e, n, d| e.pools[n].wrap = d.vector().abs()),
    ("arc", |e, n, d| guide(&mut e.pools[n], arc(d))),
    ("bolt", |e, n, d| {
        guide(&mut e.pools[n], bolt(d));
        (e.emitters[n].fill, e.emitters[n].upkeep) = (false, Some(upkeep(d)));
    }),
    ("custom", |e, n, d| e.pools[n].custom.push(d.pick([Custom::new(LIFT, "3"), Custom::new(VANDAL, "")]))),
    ("surface", |e, n, d| e.pools[n].surfaces.push(surface(d))),
    ("ground", |e, n, d| e.pools[n].surfaces.push(with(surface(d), |s| s.obstruction = Obstruction::Ground))),
    ("sink", |e, n, d| e.pools[n].sink = Some(Sink::new(d.row(), d.value_or(Dice::magnitude)))),
    ("sizes", |e, n, d| sizes(&mut e.pools[n].look, d)),
    ("angles", |e, n, d| angles(&mut e.pools[n].look, d)),
    ("tints", |e, n, d| tints(&mut e.pools[n].look, d)),
    ("ramps", |e, n, d| e.pools[n].look.ramps = Some(ramps(d))),
    ("flipbook", |e, n, d| flipbook(&mut e.pools[n], d)),
    ("facing", |e, n, d| facing(&mut e.pools[n].draw, d)),
    ("model", |e, n, d| model(e, n, d)),
    ("order", |e, n, d| order(&mut e.pools[n].draw, d)),
    ("emit", |e, n, d| link(e, n, trigger(d), emit(e.pools.len(), d), d)),
    ("move", |e, n, d| link(e, n, trigger(d), moving(e.pools.len(), d), d)),
    ("move at death", |e, n, d| link(e, n, Trigger::Death, moving(e.pools.len(), d), d)),
    ("carry", |e, n, d| link(e, n, Trigger::Birth, carry(d.below(e.pools.len()), d), d)),
    ("carry the next", |e, n, d| link(e, n, Trigger::Birth, carry(n + 1, d), d)),
    ("report", |e, n, d| link(e, n, trigger(d), Action::Report, d)),
    ("converted", |e, _, d| {
        e.convert(d.pick([Axes::Z_UP, Axes::SCREEN]), d.pick([1e-4, 0.3, 1.0, 100.0, 1e4]))
    }),
    ("notify", |e, n, d| link(e, n, trigger(d), Action::notify(d.row()), d)),
];

/// Adds each `(part, seed)` with which the effect still compiles.
pub fn add_parts(mut effect: Effect, parts: &[(usize, u32)]) -> Effect {
    for row in (0..ROWS).filter(|_| !parts.is_empty()) {
        effect.nodes.push(with(Node::new("", row.checked_sub(1)), |node| node.position[row] = 1.0));
        effect.parameters.push(Parameter::new("", [0.25, 2.0, 30.0][row]));
        effect.signals.push(String::new());
        effect.clips.push(with(Clip::new("", 0.1), |clip| clip.cues.push(Cue::new(0.05, row))));
    }
    for &(part, seed) in parts {
        let ((name, add), mut dice) = (PARTS[part], Dice::new(seed));
        let pool = dice.below(effect.pools.len());
        let larger = with(effect.clone(), |effect| add(effect, pool, &mut dice));
        if Program::compile(&larger).is_ok() {
            effect = with(larger, |effect| effect.name += &format!("{name} {pool}; "));
        }
    }
    effect
}

fn node(effect: &mut Effect, d: &mut Dice) {
    let node = &mut effect.nodes[d.row()];
    (node.position, node.rotation, node.scale) = (d.vector(), d.rotation(), d.number());
    node.at_camera = d.below(4) == 0;
}

fn clip(effect: &mut Effect, d: &mut Dice) {
    let (row, duration) = (d.row(), d.magnitude() * 0.125);
    let clip = &mut effect.clips[row];
    (clip.duration, clip.looping) = (duration, d.flag());
    clip.cues = d.several(4, |d| Cue::new(duration * d.pick([0.0, 0.3, 0.5, 1.0]), d.row()));
    clip.cues.sort_by(|a, b| a.time.total_cmp(&b.time));
    clip.tracks = d.several(6, |d| match d.below(5) {
        0 => Track::Position(d.row(), d.keys(Dice::vector)),
        1 => Track::Rotation(d.row(), d.keys(Dice::rotation)),
        2 => Track::Scale(d.row(), d.keys(Dice::number)),
        _ => Track::Parameter(d.row(), d.keys(Dice::number)),
    });
    effect.opening.push(row);
}

fn space(effect: &mut Effect, d: &mut Dice) {
    let (space, node) = (d.pick([Space::World, Space::Local, Space::Following]), d.maybe(Dice::row));
    effect.pools.iter_mut().for_each(|pool| (pool.space, pool.node) = (space, node));
    effect.emitters.iter_mut().for_each(|emitter| emitter.node = node);
    effect.axes = d.pick([Axes::Y_UP, Axes::Z_UP, Axes::SCREEN]);
}

fn burst(d: &mut Dice) -> Burst {
    with(Burst::new(d.magnitude() * 0.05, d.count()), |burst| {
        (burst.extra, burst.probability) = (d.interval(), d.magnitude());
        (burst.firings, burst.interval) = (d.count(), d.seconds());
    })
}

fn upkeep(d: &mut Dice) -> Upkeep {
    with(Upkeep::new(d.value_or(|d| d.count() as f32)), |upkeep| {
        (upkeep.gate, upkeep.threshold) = d.maybe(|d| (d.value(), d.number())).unwrap_or((Value::ZERO, 0.0));
    })
}

fn volley(d: &mut Dice) -> Volley {
    with(Volley::new(d.several(4, Dice::row), d.value_or(|d| d.number() * 5.0)), |volley| {
        volley.blast = d.maybe(|d| Blast::new(d.magnitude(), d.number(), d.magnitude()));
    })
}

fn shape(emitter: &mut Emitter, d: &mut Dice) {
    emitter.shape = match d.below(4) {
        0 => Shape::Sector { radius: Interval::new(d.magnitude(), d.magnitude()), angle: d.interval() },
        1 => Shape::Triangles(d.several(4, |d| d.array(Dice::vector))),
        2 => Shape::Points { points: d.several(5, Dice::vector), in_turn: d.flag() },
        _ => Shape::Polyline(d.several(4, Dice::vector)),
    };
    let cone = Direction::cone_by_angle(d.vector(), d.value());
    let fan = Direction::Fan(d.interval());
    emitter.direction = d.pick([cone, fan, Direction::Across, Direction::Outward]);
}

fn launch(emitter: &mut Emitter, d: &mut Dice) {
    (emitter.shape_scale, emitter.shape_offset) = (d.array(Dice::value), d.array(Dice::value));
    (emitter.scatter, emitter.spread) = (d.number(), d.number());
    (emitter.speed_scale, emitter.speed_offset) = (d.value(), d.value());
    (emitter.velocity, emitter.scales_velocity) = (d.array(Dice::interval), d.flag());
}

fn turbulence(d: &mut Dice) -> Force {
    let waves = d.several(3, |d| {
        with(PlaneWave::new(d.vector(), d.vector()), |wave| {
            (wave.rate, wave.phase) = (d.number(), d.number())
        })
    });
    Force::Turbulence(with(Turbulence::new(waves), |turbulence| turbulence.strength = d.curve()))
}

fn drift(d: &mut Dice) -> Drift {
    with(Drift::default(), |drift| {
        (drift.linear, drift.linear_curve, drift.speed_curve) = (d.vector(), d.curve(), d.curve());
        (drift.radial, drift.orbital, drift.keeps_heading) = (d.number(), d.number(), d.flag());
    })
}

fn sway(d: &mut Dice) -> Sway {
    with(Sway::new(d.vector(), d.curve()), |sway| {
        (sway.amplitude_range, sway.tempo_range) = (d.number(), d.number())
    })
}

/// Takes away the motion that does not go with a guide.
fn guide(pool: &mut Pool, guide: Guide) {
    (pool.gravity, pool.forces, pool.drift, pool.wind, pool.colliders, pool.surfaces, pool.sink) =
        Default::default();
    (pool.drag, pool.guide) = (Value::ZERO, Some(guide));
}

fn arc(d: &mut Dice) -> Guide {
    Guide::Bezier(with(Bezier::new(d.row(), d.row()), |arc| {
        [arc.departure, arc.arrival, arc.seconds] = d.array(Dice::value)
    }))
}

fn bolt(d: &mut Dice) -> Guide {
    Guide::Bolt(with(Bolt::new(d.row(), d.row()), |bolt| {
        [bolt.radius, bolt.roughness, bolt.period] = d.array(Dice::value);
        bolt.longest_spacing = d.maybe(Dice::magnitude);
    }))
}

fn surface(d: &mut Dice) -> Surface {
    let plane = Obstruction::plane(d.maybe(Dice::row), d.vector(), d.number());
    with(Surface::new(d.pick([plane, Obstruction::Solids(1), Obstruction::Solids(3)])), |surface| {
        surface.approach = d.pick([Approach::Any, Approach::Inward, Approach::Crossing]);
        (surface.radius, surface.clearance, surface.reports) = (d.magnitude() * 0.1, d.number(), d.flag());
        surface.rebound = d.maybe(|d| {
            with(Rebound::new(d.value()), |rebound| {
                (rebound.slide, rebound.least_speed) = (d.number(), d.number());
                rebound.wear = d.maybe(Dice::seconds).unwrap_or(0.0);
            })
        });
    })
}

fn sizes(look: &mut Look, d: &mut Dice) {
    (look.growth, look.takes_scale) = (d.interval(), d.flag());
    look.stretch = d.maybe(|d| Stretch::new(d.number(), d.number()));
    look.height = d.maybe(|d| {
        with(Extension::default(), |height| {
            (height.size, height.growth, height.curve) = (d.interval(), d.interval(), d.curve())
        })
    });
}

fn angles(look: &mut Look, d: &mut Dice) {
    (look.turn_rate, look.turn_curve, look.angle_curve) = (d.value(), d.curve(), d.curve());
    (look.takes_angle, look.align_to_launch) = (d.flag(), d.flag());
}

fn tints(look: &mut Look, d: &mut Dice) {
    (look.tints, look.takes_ambient) = (d.array(|d| Vec4::from(d.array(Dice::number))), d.flag());
}

fn ramps(d: &mut Dice) -> Ramps {
    let ramp =
        |d: &mut Dice| with(Ramp::new(d.value(), d.value()), |ramp| ramp.middle = d.maybe(Dice::value));
    with(Ramps::default(), |ramps| {
        (ramps.stops, ramps.color) = (d.array(Dice::value), d.array(ramp));
        [ramps.width, ramps.height] = d.array(ramp);
    })
}

fn flipbook(pool: &mut Pool, d: &mut Dice) {
    let playback = d.pick([Playback::Once, Playback::Loop, Playback::PingPong]);
    pool.look.flipbook = Some(with(Flipbook::new(1, playback), |book| {
        let paces = [
            Pace::PerLife(d.magnitude()),
            Pace::PerSecond(d.value_or(Dice::magnitude)),
            Pace::Keyed(d.curve()),
        ];
        (book.first, book.last, book.pace) = (d.value(), d.value(), d.pick(paces));
        book.start = d.pick([FirstFrame::Same, FirstFrame::Random, FirstFrame::InTurn]);
    }));
    pool.draw.cells = d.several(3, |d| {
        let [origin, size, extent] = d.array(|d| d.vector().truncate());
        with(Cell::new(origin, size), |cell| cell.extent = extent)
    });
    if let Geometry::Sprite(sprite) = &mut pool.draw.geometry {
        (sprite.columns, sprite.rows, sprite.scroll) =
            (d.pick([1, 3, 256]), d.pick([2, 256]), d.vector().truncate());
    }
}

fn facing(draw: &mut Draw, d: &mut Dice) {
    let facings = [
        Facing::NodePlane(d.row()),
        Facing::Level,
        Facing::Upright,
        Facing::along_launch(d.number() * 0.1),
        Facing::streak(d.value()),
        Facing::chain(d.maybe(|d| d.array(Dice::row))),
    ];
    if let Geometry::Sprite(sprite) = &mut draw.geometry {
        sprite.facing = d.pick(facings);
    }
}

fn model(effect: &mut Effect, pool: usize, d: &mut Dice) {
    let Geometry::Model(model) = add_model(effect, d.vector()) else { unreachable!() };
    let model = Geometry::Model(with(model, |model| model.random_axis = true));
    effect.pools[pool].draw.geometry = d.pick([model, Geometry::Hidden]);
}

fn order(draw: &mut Draw, d: &mut Dice) {
    draw.order = d.pick([Order::MostSpentFirst, Order::LeastSpentFirst, Order::LowestYFirst]);
    (draw.rank, draw.ranks_by_y, draw.near_distance) = (d.number(), d.flag(), d.number());
}

fn trigger(d: &mut Dice) -> Trigger {
    d.pick([Trigger::Birth, Trigger::Death, Trigger::TimeOut, Trigger::Collision])
}

fn emit(pools: usize, d: &mut Dice) -> Action {
    Action::emit(d.below(pools), d.count(), d.number())
}

fn moving(pools: usize, d: &mut Dice) -> Action {
    Action::move_to(d.below(pools), d.vector(), d.flag())
}

fn carry(emitter: usize, d: &mut Dice) -> Action {
    Action::carry(emitter, d.flag(), d.count(), d.maybe(Dice::magnitude).unwrap_or(0.0))
}

fn link(effect: &mut Effect, pool: usize, trigger: Trigger, action: Action, d: &mut Dice) {
    effect
        .links
        .push(with(Link::new(pool, trigger, action), |link| link.probability = d.pick([1.0, 1.0, 0.5])));
}
