//! Tells particle files and PLANs from all other INI files.

use emberlane_common::decode_start;

use super::lines::{Line, Text, lines};
use crate::references::asset_name::particle_file;

const SAMPLE_BYTES: usize = 256 << 10;
/// Lines of prose that may come before the first section.
const LONGEST_TITLE: usize = 3;

/// Keys that other programs are unlikely to have in a section of the same name.
const GENERAL_KEYS: [&str; 2] = ["numEmitters", "numParticles"];
const TEXTURE_KEYS: [&str; 2] = ["minCamDist", "wrapDist"];
const EMITTER_KEYS: [&str; 5] = ["spawnRate", "maxParticles", "posScale", "velScale", "radiusScale"];
const STAGE_KEYS: [&str; 5] =
    ["stageOnTimeOut", "stageOnCollision", "startOpacity", "endOpacity", "endRadius"];

/// One distinctive key is enough, as is having both emitters and stages, so mistakes do not hide a file.
pub(crate) fn is_particle_file(bytes: &[u8]) -> bool {
    let text = decode_start(bytes, SAMPLE_BYTES);
    let (mut section, mut title_lines) = (None, 0);
    let (mut has_emitter, mut has_stage) = (false, false);
    for line in lines(&text) {
        match (line, section) {
            (Line::Heading { name, .. }, _) => {
                section = Some(name);
                has_emitter |= name.number_after("emitter").is_some();
                has_stage |= name.number_after("stage").is_some();
            }
            (Line::Entry { key, value }, Some(section)) if is_distinctive(section, key, value) => {
                return true;
            }
            (Line::Stray(_), None) if title_lines == LONGEST_TITLE => return false,
            (Line::Stray(_), None) => title_lines += 1,
            _ => {}
        }
    }
    has_emitter && has_stage
}

fn is_distinctive(section: Text<'_>, key: Text<'_>, value: Text<'_>) -> bool {
    let among = |keys: &[&str]| keys.iter().any(|known| key.is(known));
    let is_numbered = |word| section.number_after(word).is_some();
    (section.is("general") && among(&GENERAL_KEYS))
        || (section.is("texture") && among(&TEXTURE_KEYS))
        || (is_numbered("emitter") && among(&EMITTER_KEYS))
        || (is_numbered("stage") && among(&STAGE_KEYS))
        || (is_numbered("particle") && particle_file(value.text).is_some())
}
