//! The parts that can be added to a plain effect, each with random settings. A failing effect shrinks
//! by losing parts, and its name lists those that it has.

use emberlane::effect::*;
use emberlane::glam::{Vec3, Vec4};
use emberlane::{Effect, Program};

use super::dice::{Dice, ROWS};
use super::expressions::{ATTRIBUTES, rewrite};
use crate::support::effects::add_model;
use crate::support::formulas::{
    add_force, changing, fan, in_disc, oblong, plane_wave, pull, ramp, random_force, spread, stretch, sway,
    tint,
};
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
    ("rate", |e, n, d| e.emitters[n].rate = d.value_or(Dice::magnitude) * d.value_or(|_| 50.0)),
    ("distance", |e, n, d| e.emitters[n].rate_by_distance = d.value_or(Dice::magnitude)),
    ("burst", |e, n, d| e.emitters[n].bursts.push(burst(d))),
    ("keep", |e, n, d| e.emitters[n].keep = Some(kept_count(d))),
    ("signal", |e, n, d| e.emitters[n].on_signal = Some(signal_burst(d))),
    ("shape", |e, n, d| shape(&mut e.emitters[n], d)),
    ("launch", |e, n, d| launch(&mut e.emitters[n], d)),
    ("growing", |e, n, d| {
        (e.pools[n].capacity, e.pools[n].capacity_limit) = (None, Some(d.below(150) as u32))
    }),
    ("family", |e, _, d| e.pools.iter_mut().for_each(|pool| pool.family = d.pick([None, Some(7), Some(7)]))),
    ("shortest life", |e, n, d| e.pools[n].life = Some(Expr::<f32>::from(d.interval()).max(d.seconds()))),
    ("shared life", |e, n, d| e.pools[n].step.life = Some(d.value())),
    ("expiry", |e, n, d| e.pools[n].expiry = d.pick([Expiry::Hold, Expiry::Repeat, Expiry::Freeze])),
    ("ends with emission", |e, n, _| e.pools[n].ends_with_emission = true),
    ("gravity and drag", |e, n, d| {
        (e.pools[n].gravity, e.pools[n].drag) =
            (e.pools[n].gravity.clone() * d.value(), d.value_or(Dice::magnitude))
    }),
    ("scaled gravity", |e, n, _| e.pools[n].gravity = e.pools[n].gravity.clone() * Expr::instance_scale()),
    ("unforced start", |e, n, _| e.pools[n].starts_unforced = true),
    ("drag last", |e, n, d| (e.pools[n].drags_last, e.pools[n].drag) = (true, d.value_or(Dice::magnitude))),
    ("engine step", |e, _, d| e.engine_step = Some(d.seconds().min(1.0))),
    ("pinned", |e, _, _| e.pinned = true),
    ("prewarm", |e, _, d| (e.prewarm, e.prewarm_step) = (d.seconds().min(1.0), Some(d.seconds().max(0.01)))),
    ("random force", |e, n, d| add_force(&mut e.pools[n], random_force(d.array(Dice::interval)))),
    ("pull", |e, n, d| add_force(&mut e.pools[n], pull(d.row(), d.value(), Space::World))),
    ("turbulence", |e, n, d| add_force(&mut e.pools[n], turbulence(d))),
    ("drift", |e, n, d| e.pools[n].drift = Some(drift(d))),
    ("wind", |e, n, d| e.pools[n].wind = d.number().into()),
    ("sway", |e, n, d| {
        e.pools[n].offset = sway(1, d.vector(), d.curve(Dice::number), d.number(), d.number())
    }),
    ("wrap", |e, n, d| e.pools[n].wrap = d.vector().abs()),
    ("arc", |e, n, d| guide(&mut e.pools[n], arc(d))),
    ("bolt", |e, n, d| {
        guide(&mut e.pools[n], bolt(d));
        (e.emitters[n].fill, e.emitters[n].keep) = (false, Some(kept_count(d)));
    }),
    ("custom", |e, n, d| e.pools[n].custom.push(d.pick([Custom::new(LIFT, "3"), Custom::new(VANDAL, "")]))),
    ("surface", |e, n, d| e.pools[n].surfaces.push(surface(d))),
    ("ground", |e, n, d| e.pools[n].surfaces.push(with(surface(d), |s| s.obstruction = Obstruction::Ground))),
    ("sink", |e, n, d| e.pools[n].sink = Some(Sink::new(d.row(), d.value_or(Dice::magnitude)))),
    ("sizes", |e, n, d| sizes(&mut e.pools[n].look, d)),
    ("angles", |e, n, d| angles(&mut e.pools[n], d)),
    ("tints", |e, n, d| tints(&mut e.pools[n].look, d)),
    ("ramps", |e, n, d| ramps(&mut e.pools[n].look, d)),
    ("flipbook", |e, n, d| flipbook(&mut e.pools[n], d)),
    ("facing", |e, n, d| facing(&mut e.pools[n], d)),
    ("model", |e, n, d| model(e, n, d)),
    ("ribbon", |e, n, d| ribbon(&mut e.pools[n].draw, d)),
    ("shaped ribbon", |e, n, d| shaped_ribbon(e, n, d)),
    ("orientation", |e, n, d| orientation(&mut e.pools[n], d)),
    ("material", |e, n, d| material(e, n, d)),
    ("computed material", |e, n, d| computed(e, n, "material", "draw.material", d)),
    ("light", |e, n, _| e.pools[n].draw.geometry = Geometry::Light),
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
    ("own space", |e, n, d| own_space(e, n, d)),
    ("time scale", |e, n, d| e.emitters[n].time_scale = d.magnitude().clamp(1e-3, 1e3)),
    ("emitter's prewarm", |e, n, d| e.emitters[n].prewarm = d.seconds().min(0.1)),
    ("figure", |e, n, d| figure(e, n, d)),
    ("attributes", |e, n, d| attributes(e, n, d)),
    ("birth", |e, n, d| birth(e, n, d)),
    ("step", |e, n, d| step(e, n, d)),
    ("children", |e, n, d| children(e, n, d)),
    ("computed figure", |e, n, d| computed(e, n, "figure", "shape", d)),
    ("computed arc", |e, n, d| computed(e, n, "arc", "guide", d)),
    ("computed bolt", |e, n, d| computed(e, n, "bolt", "guide", d)),
    ("computed ribbon", |e, n, d| computed(e, n, "ribbon", "draw.geometry", d)),
    ("computed surface", |e, n, d| computed(e, n, "surface", "surfaces", d)),
    ("a few expressions", |e, _, d| rewrite(e, d, |_, d| d.below(20) == 0)),
    ("many expressions", |e, n, d| rewrite(e, d, |site, d| site.pool == n && d.flag())),
    ("emission's expressions", |e, n, d| rewrite_at(e, n, &[Stage::Instance], d)),
    ("launch's expressions", |e, n, d| rewrite_at(e, n, &[Stage::Shape, Stage::Launch, Stage::Life], d)),
    ("motion's expressions", |e, n, d| rewrite_at(e, n, &[Stage::Move, Stage::Offset], d)),
    ("look's expressions", |e, n, d| rewrite_at(e, n, &[Stage::Look], d)),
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

/// Links then cross between spaces.
fn own_space(effect: &mut Effect, row: usize, d: &mut Dice) {
    let (space, node) = (d.pick([Space::World, Space::Local, Space::Following]), d.maybe(Dice::row));
    (effect.pools[row].space, effect.pools[row].node, effect.emitters[row].node) = (space, node, node);
}

/// Rewrites half of the expressions that one pool has at these stages.
fn rewrite_at(effect: &mut Effect, pool: usize, stages: &[Stage], d: &mut Dice) {
    rewrite(effect, d, |site, d| site.pool == pool && stages.contains(&site.stage) && d.flag());
}

/// Adds another `part`, and rewrites all the fields whose names start with `field`.
fn computed(effect: &mut Effect, pool: usize, part: &str, field: &str, d: &mut Dice) {
    PARTS.iter().filter(|(name, _)| *name == part).for_each(|(_, add)| add(effect, pool, d));
    rewrite(effect, d, |site, _| site.pool == pool && site.field.starts_with(field));
}

/// Declares an attribute of each type, and has the step set some of them.
fn attributes(effect: &mut Effect, row: usize, d: &mut Dice) {
    let (pool, unset) = (&mut effect.pools[row], |name| Assignment::new(name, Expr::<f32>::from(0.0)));
    for (_, name) in ATTRIBUTES {
        if pool.birth.iter().all(|known| known.name != name) {
            pool.birth.push(unset(name));
        }
    }
    pool.step.attributes = d.several(3, |d| unset(d.pick(ATTRIBUTES).1));
    rewrite(effect, d, |site, _| site.pool == row && site.wanted.is_none());
}

fn birth(effect: &mut Effect, row: usize, d: &mut Dice) {
    let last = Some(effect.pools[row].birth.len());
    effect.pools[row].birth.push(d.pick([
        Assignment::new("position", Expr::position()),
        Assignment::new("velocity", Expr::velocity()),
        Assignment::new("life", Expr::life()),
    ]));
    rewrite(effect, d, |site, _| (site.pool, site.stage, site.assignment) == (row, Stage::Birth, last));
}

fn step(effect: &mut Effect, row: usize, d: &mut Dice) {
    let (step, field) =
        (&mut effect.pools[row].step, d.pick(["step.velocity", "step.position", "step.kill"]));
    match field {
        "step.velocity" => step.velocity = Some(Expr::velocity()),
        "step.position" => step.position = Some(Expr::position()),
        _ => {}
    }
    rewrite(effect, d, |site, _| (site.pool, site.field) == (row, field));
}

/// A link whose condition, count and children are worked out from a parent with attributes.
fn children(effect: &mut Effect, parent: usize, d: &mut Dice) {
    let (child, row) = (d.below(effect.pools.len()), effect.links.len());
    let actions = [
        Action::emit(child, 2, d.number()),
        Action::emit(child, 1, 0.0),
        carry(child, d),
        Action::move_to(child, d.vector(), d.flag()),
    ];
    let action = d.pick(actions);
    let trigger = if matches!(action, Action::Carry { .. }) { Trigger::Birth } else { trigger(d) };
    link(effect, parent, trigger, action, d);
    [parent, child].into_iter().for_each(|pool| attributes(effect, pool, d));
    rewrite(effect, d, |site, d| (site.table, site.row) == ("links", row) && d.flag());
    rewrite_at(effect, child, &[Stage::Launch, Stage::Birth], d);
}

fn burst(d: &mut Dice) -> Burst {
    with(Burst::new(d.magnitude() * 0.05, d.count()), |burst| {
        (burst.count, burst.probability) = (burst.count.clone() + d.interval(), d.magnitude());
        (burst.firings, burst.interval) = (d.count(), d.seconds());
    })
}

fn kept_count(d: &mut Dice) -> Expr {
    let count = d.value_or(|d| d.count() as f32);
    if d.flag() { Expr::select(d.value().greater_or_equal(d.number()), count, 0.0) } else { count }
}

fn signal_burst(d: &mut Dice) -> SignalBurst {
    with(SignalBurst::new(d.several(4, Dice::row), d.value_or(|d| d.number() * 5.0)), |volley| {
        volley.blast = d.maybe(|d| Blast::new(d.magnitude(), d.number(), d.magnitude()));
    })
}

fn shape(emitter: &mut Emitter, d: &mut Dice) {
    emitter.shape = match d.below(4) {
        0 => Shape::Arc {
            axis: Vec3::Z.into(),
            radius: d.span(),
            angle: d.interval().into(),
            steps: 0.0.into(),
        },
        1 => Shape::Triangles(d.several(4, |d| d.array(Dice::vector))),
        2 => Shape::Points { points: d.several(5, Dice::vector), in_turn: d.flag() },
        _ => Shape::Polyline(d.several(4, Dice::vector)),
    };
    let directions = [
        Direction::cone(d.vector(), d.value()),
        fan(d.interval(), d.pick(["along", "azimuth"])),
        spread(Expr::shape_normal(), d.number()),
        Direction::Normal,
        Direction::Outward,
    ];
    emitter.direction = d.pick(directions);
}

/// A shape whose measures parameters may drive.
fn figure(effect: &mut Effect, row: usize, d: &mut Dice) {
    let (axis, radius, length) = (d.values(), d.value_or(Dice::magnitude), d.value());
    effect.emitters[row].shape = match d.below(7) {
        0 => Shape::Hemisphere { axis, radius: d.span() },
        1 => Shape::Cylinder { axis, radius: d.span(), length },
        2 => Shape::Cone { axis, radius, length },
        3 => Shape::Torus { axis, radius, thickness: d.span() },
        4 => Shape::Arc { axis, radius: d.span(), angle: Span::new(d.value(), d.value()), steps: radius },
        5 => Shape::Line { start: axis, end: d.values() },
        _ => {
            add_model(effect, Vec3::Z);
            Shape::Mesh(effect.meshes.len() - 1)
        }
    };
    if d.flag() {
        effect.emitters[row].direction = Direction::Normal;
    }
}

fn launch(emitter: &mut Emitter, d: &mut Dice) {
    emitter.position = Expr::shape_point() * d.values() + d.values() + in_disc(d.number());
    emitter.speed = emitter.speed.clone() * d.value() + d.value();
    (emitter.velocity, emitter.scales_velocity) = (d.array(Dice::interval).into(), d.flag());
}

fn turbulence(d: &mut Dice) -> Expr<Vec3> {
    Expr::sum(d.several(3, |d| plane_wave(d.vector(), d.vector(), d.number(), d.number()))) * d.varying()
}

fn drift(d: &mut Dice) -> Drift {
    with(Drift::default(), |drift| {
        (drift.linear, drift.speed_factor) = (Expr::<Vec3>::from(d.vector()) * d.varying(), d.varying());
        (drift.radial, drift.orbital, drift.keeps_heading) = (d.number().into(), d.number().into(), d.flag());
    })
}

/// Takes away the motion that does not go with a guide.
fn guide(pool: &mut Pool, guide: Guide) {
    (pool.drift, pool.colliders, pool.surfaces, pool.sink, pool.step.velocity, pool.step.position) =
        Default::default();
    (pool.gravity, pool.step.force) = (Vec3::ZERO.into(), Vec3::ZERO.into());
    (pool.drag, pool.wind, pool.guide) = (0.0.into(), 0.0.into(), Some(guide));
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
        (surface.particle_radius, surface.clearance, surface.reports) =
            ((d.magnitude() * 0.1).into(), d.number(), d.flag());
        surface.rebound = d.maybe(|d| {
            with(Rebound::new(d.value()), |rebound| {
                (rebound.slide, rebound.least_speed) = (d.number(), d.number());
                rebound.life_loss = d.maybe(Dice::seconds).unwrap_or(0.0);
            })
        });
    })
}

fn sizes(look: &mut Look, d: &mut Dice) {
    let length = |d: &mut Dice| changing(d.interval(), d.interval()) * d.varying();
    let width = Expr::product([length(d), d.pick([Expr::birth_scale(), 1.0.into()])]);
    match d.below(3) {
        0 => look.size = width.into(),
        1 => look.size = oblong(width, length(d)),
        _ => stretch(look, width, d.number(), d.number()),
    }
}

fn angles(pool: &mut Pool, d: &mut Dice) {
    (pool.look.spin, pool.look.angle) = (d.value() * d.varying(), pool.look.angle.clone() + d.varying());
    if d.flag() {
        pool.birth.push(Assignment::new("turn", Expr::launch_angle() + Expr::emitter_angle()));
        pool.look.angle = pool.look.angle.clone() + Expr::<f32>::attribute("turn");
    }
}

fn tints(look: &mut Look, d: &mut Dice) {
    let tint = tint(d.array(|d| Vec4::from(d.array(Dice::number))));
    look.color = Expr::product([look.color.clone(), tint, d.pick([Expr::ambient().into(), 1.0.into()])]);
}

fn ramps(look: &mut Look, d: &mut Dice) {
    let stops = d.array(Dice::value);
    let [size, red, green, blue, alpha] =
        d.array(|d| ramp(stops.clone(), d.value(), d.maybe(Dice::value), d.value()));
    look.size = look.size.clone() * size.max(0.0);
    look.color = look.color.clone() * Expr::rgba(red, green, blue, alpha).clamp(0.0, 1.0);
}

fn flipbook(pool: &mut Pool, d: &mut Dice) {
    let playback = d.pick([Playback::Once, Playback::Loop, Playback::PingPong]);
    pool.look.flipbook = Some(with(Flipbook::new(1, playback), |book| {
        let paces = [
            FrameRate::PerLife(d.magnitude().into()),
            FrameRate::PerSecond(d.value_or(Dice::magnitude)),
            FrameRate::Played(d.varying()),
        ];
        (book.first, book.last, book.rate) = (d.value(), d.value(), d.pick(paces));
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

fn facing(pool: &mut Pool, d: &mut Dice) {
    let facings = [
        Facing::NodePlane(d.row()),
        Facing::Level,
        Facing::Upright,
        Facing::along_launch(d.number() * 0.1),
        Facing::Streak,
        Facing::Velocity,
        Facing::chain(d.maybe(|d| d.array(Dice::row))),
    ];
    if let Geometry::Sprite(sprite) = &mut pool.draw.geometry {
        (sprite.facing, pool.look.lag) = (d.pick(facings), d.value());
    }
}

fn model(effect: &mut Effect, pool: usize, d: &mut Dice) {
    let Geometry::Model(model) = add_model(effect, d.vector()) else { unreachable!() };
    let model = Geometry::Model(with(model, |model| (model.random_axis, model.two_sided) = (true, d.flag())));
    effect.pools[pool].draw.geometry = d.pick([model, Geometry::Hidden]);
    if d.flag() {
        (effect.pools[pool].look.size, effect.pools[pool].look.rotation) =
            (d.values(), d.values() * Expr::age());
    }
}

fn ribbon(draw: &mut Draw, d: &mut Dice) {
    let trail = RibbonPath::trail(2 + d.below(9) as u32, d.seconds());
    let paths = [trail, RibbonPath::Chain, RibbonPath::Between(d.array(Dice::row))];
    let ribbon = with(Ribbon::new(d.pick(paths)), |ribbon| {
        (ribbon.tile, ribbon.subdivisions) = (d.maybe(|d| d.magnitude().max(1e-6)), d.pick([1, 3]));
    });
    (draw.geometry, draw.trail) = (Geometry::Ribbon(ribbon), None);
}

fn shaped_ribbon(effect: &mut Effect, pool: usize, d: &mut Dice) {
    computed(effect, pool, "ribbon", "draw.geometry", d);
    if let Geometry::Ribbon(ribbon) = &mut effect.pools[pool].draw.geometry {
        (ribbon.pivot, ribbon.subdivisions) = (d.number(), d.pick([1, 2, 16]));
    }
}

fn orientation(pool: &mut Pool, d: &mut Dice) {
    let normals = [d.values(), Expr::velocity(), Vec3::NEG_Y.into()];
    (pool.look.normal, pool.look.rotation) = (d.maybe(|d| d.pick(normals)), d.values() * Expr::age());
    [pool.look.flip_x, pool.look.flip_y] = d.array(|d| d.maybe(|d| d.varying().less(d.number())));
}

fn material(effect: &mut Effect, pool: usize, d: &mut Dice) {
    effect.textures.push(Texture::new("noise"));
    let (texture, material) = (effect.textures.len() - 1, &mut effect.pools[pool].draw.material);
    (material.blend, material.blends_frames) = (d.pick([Blend::Premultiplied, Blend::Additive]), d.flag());
    (material.near_fade, material.normal_map) = (d.magnitude(), d.maybe(|_| texture));
    [material.roundness, material.translucency, material.rim] = d.array(|d| d.magnitude().min(1.0));
    material.detail = d.maybe(|d| {
        with(Detail::new(texture), |it| {
            (it.tiling, it.offset, it.mask, it.distortion) =
                (d.vector().truncate(), d.values(), d.varying(), d.value());
        })
    });
    material.erosion = d.maybe(|d| {
        with(Erosion::default(), |it| {
            (it.amount, it.softness, it.edge_width, it.edge_color) =
                (d.varying(), d.value(), d.value(), d.values());
        })
    });
    [material.additive, material.refraction] = d.array(|d| d.maybe(Dice::varying));
    material.custom = d.several(4, Dice::varying);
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
