//! The sections of a particle file.

use emberlane_common::{Code, Field, Origin, Report, Span};

use super::keys::Keys;
use super::sections::{Sections, Series};
use crate::document::{DEATH, Emitter, Node, ScaledRange, Stage, System, Texture};

pub(super) const EMITTERS: Series =
    Series { word: "emitter", first: 0, count_key: "numEmitters", counts: 1..=16 };
const STAGES: Series = Series { word: "stage", first: 1, count_key: "numStages", counts: 1..=16 };

pub(super) fn read(mut sections: Sections<'_>, origin: Origin, report: &mut Report<'_>) -> Option<System> {
    let all_series = [EMITTERS, STAGES];
    let is_there =
        |series: &Series| sections.last_of(series).is_some() || sections.has_key("General", series.count_key);
    if !all_series.iter().any(is_there) {
        report
            .error(Code::UNKNOWN_FORMAT, Span::default(), "this is neither a particle file nor a PLAN with particles")
            .help("a particle file has `[emitter0]` and `[stage1]`, and a PLAN has `numParticles` under `[General]`");
        return None;
    }

    let mut general = Keys::new(sections.take(|name| name.is("General"), report), report);
    let [emitter_count, stage_count] =
        all_series.map(|series| general.find_within(series.count_key, series.counts, ""));
    general.finish();
    let emitters = sections.take_series(&EMITTERS, emitter_count, report);
    let stages = sections.take_series(&STAGES, stage_count, report);
    let last_stage = stages.len() as u32;

    let system = System {
        origin,
        texture: texture(Keys::new(sections.take(|name| name.is("texture"), report), report)),
        emitters: emitters
            .into_iter()
            .map(|section| emitter(Keys::new(section, report), last_stage))
            .collect(),
        stages: stages.into_iter().map(|section| stage(Keys::new(section, report), last_stage)).collect(),
    };
    sections.finish(&["General", "texture", "emitterN", "stageN"], report);
    Some(system)
}

fn texture(mut keys: Keys<'_, '_, '_>) -> Texture {
    let texture = Texture {
        name: keys.text("name"),
        rows: keys.whole("rows", 1, 1),
        columns: keys.whole("columns", 1, 1),
        additive: keys.flag("blendMode", false),
        sorted: keys.flag("sort", true),
        near_distance: keys.not_negative("minCamDist", 0.0),
        wrap_distance: keys.not_negative("wrapDist", 0.0),
    };
    keys.finish();
    texture
}

fn emitter(mut keys: Keys<'_, '_, '_>, last_stage: u32) -> Emitter {
    const POSITION: [[&str; 2]; 3] = [["minPosX", "maxPosX"], ["minPosY", "maxPosY"], ["minPosZ", "maxPosZ"]];
    const VELOCITY: [[&str; 2]; 3] = [["minVelX", "maxVelX"], ["minVelY", "maxVelY"], ["minVelZ", "maxVelZ"]];
    let position = ranges(&mut keys, POSITION, 0.0, "posScale");
    let velocity = ranges(&mut keys, VELOCITY, 0.0, "velScale");
    let [radius] = ranges(&mut keys, [["minRadius", "maxRadius"]], 1.0, "radiusScale");
    let max_particles = keys.find_whole("maxParticles", 0);
    let emitter = Emitter {
        name: keys.text("name"),
        node: node(keys.text("node")),
        carries_particles: keys.flag("movementMode", false),
        stage: stage_number(&mut keys, "stage", last_stage).unwrap_or(keys.default("stage", 1)),
        spawn_rate: keys.not_negative("spawnRate", 0.0),
        start_rate: keys.not_negative("startRate", 1.0),
        max_particles: max_particles.unwrap_or(keys.default("maxParticles", 100)),
        states_max_particles: max_particles.is_some(),
        position,
        velocity,
        radius,
        cells: ["minCell", "maxCell"].map(|key| keys.whole(key, 0, 0)),
    };
    keys.finish();
    emitter
}

fn stage(mut keys: Keys<'_, '_, '_>, last_stage: u32) -> Stage {
    let [start_cell, end_cell] = ["startCell", "endCell"].map(|key| keys.find_whole(key, 0));
    let stage = Stage {
        name: keys.text("name"),
        life_time: keys.number("lifeTime", 1.0),
        on_time_out: stage_number(&mut keys, "stageOnTimeOut", last_stage)
            .unwrap_or(keys.default("stageOnTimeOut", DEATH)),
        on_collision: stage_number(&mut keys, "stageOnCollision", last_stage),
        gravity: keys.number("gravity", 0.0),
        opacity: ["startOpacity", "endOpacity"].map(|key| keys.number(key, 1.0)),
        radius: ["startRadius", "endRadius"].map(|key| keys.number(key, 1.0)),
        velocity_factors: ["deltaVelX", "deltaVelY", "deltaVelZ"].map(|key| keys.number(key, 1.0)),
        cells: start_cell.or(end_cell).zip(end_cell.or(start_cell)).map(Into::into),
    };
    keys.finish();
    stage
}

fn ranges<const N: usize>(
    keys: &mut Keys<'_, '_, '_>,
    end_keys: [[&'static str; 2]; N],
    default: f32,
    scale_key: &'static str,
) -> [ScaledRange; N] {
    let scale = keys.number(scale_key, 1.0);
    end_keys.map(|ends| ScaledRange { ends: ends.map(|key| keys.number(key, default)), scale })
}

fn stage_number(keys: &mut Keys<'_, '_, '_>, key: &'static str, last_stage: u32) -> Option<Field<u32>> {
    keys.find_within(key, DEATH..=last_stage, ", which is the number of stages")
}

fn node(name: Field<String>) -> Field<Node> {
    name.with(match name.to_ascii_lowercase().as_str() {
        "" | "root" => Node::Root,
        "camera" => Node::Camera,
        _ => Node::Named(name.value.clone()),
    })
}
