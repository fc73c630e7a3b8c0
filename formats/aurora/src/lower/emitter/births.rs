//! When particles are born, and how long they live.

use emberlane::{
    effect::{self, Blast, Expiry, Expr, Pool, SignalBurst},
    limits::MIN_SECONDS,
};
use emberlane_common::Code;

use crate::{
    document::{Controller, Emitter, Spawn, Update},
    lower::{builder::label, clips, fields::Fields},
};

/// Most points in a bolt.
pub(super) const BOLT_POINTS: u32 = 257;
/// The wind at the middle of a blast, in metres a second.
const BLAST_SPEED: f32 = 2.0;

pub(super) fn lower(
    emitter: &Emitter,
    fields: &mut Fields<'_, '_, '_>,
    source: &mut effect::Emitter,
    pool: &mut Pool,
) {
    source.node = Some(fields.row());
    // Keys dive below 0 to stop an emitter early. The kernel clamps them once they are interpolated.
    let birthrate = fields.value(Controller::Birthrate);
    let birthrate = birthrate.as_constant().map_or(birthrate, |rate| rate.max(0.0).into());
    match (*emitter.update, *emitter.spawn) {
        (Update::Fountain, Spawn::PerSecond) => source.rate = birthrate,
        (Update::Fountain, Spawn::PerMetre) => source.rate_by_distance = birthrate,
        (Update::Explosion, _) => source.on_signal = Some(detonation(emitter, birthrate, fields)),
        (Update::Single, _) => source.keep = Some(gated(1.0.into(), birthrate, 1.0, fields)),
        (Update::Lightning, _) => {
            source.keep = Some(gated(bolt_points(&birthrate, fields), birthrate, 2.0, fields))
        }
    }

    pool.life = None;
    pool.ends_with_emission = true;
    if *emitter.update != Update::Lightning {
        let life = fields.value(Controller::LifeExp);
        match life.as_constant() {
            Some(..0.0) => {}
            Some(MIN_SECONDS..) => pool.life = Some(life),
            // Keys act on live particles too, and only a shared life can be 0.
            _ => pool.step.life = Some(life),
        }
    }
    pool.expiry = match *emitter.update {
        Update::Fountain | Update::Explosion => Expiry::Die,
        Update::Single if *emitter.looping => Expiry::Repeat,
        Update::Single | Update::Lightning => Expiry::Hold,
    };
}

/// `count` while the birthrate is at least `least_birthrate`, and otherwise 0.
fn gated(count: Expr, birthrate: Expr, least_birthrate: f32, fields: &mut Fields<'_, '_, '_>) -> Expr {
    match birthrate.as_constant() {
        Some(rate) => {
            let count = if rate >= least_birthrate { count } else { 0.0.into() };
            if count != rate && rate != least_birthrate {
                fields.leave_unread(Controller::Birthrate);
            }
            count
        }
        None => Expr::select(birthrate.greater_or_equal(least_birthrate), count, 0.0),
    }
}

fn detonation(emitter: &Emitter, count: Expr, fields: &mut Fields<'_, '_, '_>) -> SignalBurst {
    let name = label(&fields.node.name, "detonate");
    let own_signal = clips::add_keyed_signal(name, fields.keyed(Controller::Detonate), fields.builder);
    let mut burst = SignalBurst::new([clips::DETONATE].into_iter().chain(own_signal).collect(), count);

    let document = fields.model.document;
    let radius = fields.builder.non_negative(emitter.blast_radius, document);
    let seconds = fields.builder.non_negative(emitter.blast_length, document);
    burst.blast = (radius > 0.0).then_some(Blast::new(radius, BLAST_SPEED, seconds));
    burst
}

/// The field that sets the number of a bolt's points, and the most that it asks for.
fn most_bolt_points(fields: &Fields<'_, '_, '_>) -> (Controller, f32) {
    match *fields.span_of(Controller::LightningSubDiv).end() {
        segments @ 1.0.. => (Controller::LightningSubDiv, segments + 1.0),
        _ => (Controller::Birthrate, *fields.span_of(Controller::Birthrate).end()),
    }
}

/// One more than `lightningSubDiv`, or else `birthrate`.
fn bolt_points(birthrate: &Expr, fields: &mut Fields<'_, '_, '_>) -> Expr {
    let peak_birthrate = *fields.span_of(Controller::Birthrate).end();
    let (cause, most_points) = most_bolt_points(fields);
    if most_points as u32 > BOLT_POINTS {
        let message = format_args!("a bolt has at most {} segments; using that many", BOLT_POINTS - 1);
        fields.builder.warn(Code::REPAIRED, fields.place(fields.rest(cause).span), message);
    }
    if cause == Controller::Birthrate {
        return birthrate.clone();
    }
    let points = |segments| if segments >= 1.0 { segments + 1.0 } else { peak_birthrate };
    fields.converted(Controller::LightningSubDiv, points, 0.0..=BOLT_POINTS as f32)
}
