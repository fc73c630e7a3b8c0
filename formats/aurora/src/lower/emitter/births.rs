//! When particles are born, and how long they live.

use emberlane::effect::{self, Blast, Expiry, Pool, Upkeep, Value, Volley};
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
        (Update::Explosion, _) => source.volley = Some(volley(emitter, birthrate, fields)),
        (Update::Single, _) => source.upkeep = Some(gated(Value::ONE, birthrate, 1.0)),
        (Update::Lightning, _) => source.upkeep = Some(gated(bolt_points(birthrate, fields), birthrate, 2.0)),
    }

    pool.life = None;
    pool.ends_with_emission = true;
    if *emitter.update != Update::Lightning {
        pool.shared_life = Some(fields.value(Controller::LifeExp));
    }
    pool.expiry = match *emitter.update {
        Update::Fountain | Update::Explosion => Expiry::Die,
        Update::Single if *emitter.looping => Expiry::Repeat,
        Update::Single | Update::Lightning => Expiry::Hold,
    };
}

fn gated(count: Value, birthrate: Value, least_birthrate: f32) -> Upkeep {
    let mut upkeep = Upkeep::new(count);
    (upkeep.gate, upkeep.threshold) = (birthrate, least_birthrate);
    upkeep
}

fn volley(emitter: &Emitter, count: Value, fields: &mut Fields<'_, '_, '_>) -> Volley {
    let name = label(&fields.node.name, "detonate");
    let own_signal = clips::add_keyed_signal(name, fields.keyed(Controller::Detonate), fields.builder);
    let mut volley = Volley::new([clips::DETONATE].into_iter().chain(own_signal).collect(), count);

    let document = fields.model.document;
    let radius = fields.builder.non_negative(emitter.blast_radius, document);
    let seconds = fields.builder.non_negative(emitter.blast_length, document);
    volley.blast = (radius > 0.0).then_some(Blast::new(radius, BLAST_SPEED, seconds));
    volley
}

/// The field that sets the number of a bolt's points, and the most that it asks for.
fn most_bolt_points(fields: &Fields<'_, '_, '_>) -> (Controller, f32) {
    match *fields.span_of(Controller::LightningSubDiv).end() {
        segments @ 1.0.. => (Controller::LightningSubDiv, segments + 1.0),
        _ => (Controller::Birthrate, *fields.span_of(Controller::Birthrate).end()),
    }
}

/// One more than `lightningSubDiv`, or else `birthrate`.
fn bolt_points(birthrate: Value, fields: &mut Fields<'_, '_, '_>) -> Value {
    let peak_birthrate = *fields.span_of(Controller::Birthrate).end();
    let (cause, most_points) = most_bolt_points(fields);
    if most_points as u32 > BOLT_POINTS {
        let message = format_args!("a bolt has at most {} segments; using that many", BOLT_POINTS - 1);
        fields.builder.warn(Code::REPAIRED, fields.place(fields.rest(cause).span), message);
    }
    if cause == Controller::Birthrate {
        return birthrate;
    }
    let points = |segments| if segments >= 1.0 { segments + 1.0 } else { peak_birthrate };
    fields.converted(Controller::LightningSubDiv, points, 0.0..=BOLT_POINTS as f32)
}
