//! The sections of a PLAN that are about particles. The rest describe an object, and are not judged.

use emberlane_common::{Code, Field, Origin, Quoted, Report};

use super::keys::Keys;
use super::sections::{Section, Sections, Series};
use super::system::EMITTERS;
use crate::{document::Plan, references::asset_name::particle_file};

const SYSTEMS: Series = Series { word: "Particle", first: 0, count_key: "numParticles", counts: 0..=64 };

/// A PLAN's other sections may have any name, so both its marks settle it. One alone, in a file with
/// emitters, is a mistake in a particle file.
pub(super) fn is_plan(sections: &Sections<'_>) -> bool {
    let has = |series| sections.last_of(series).is_some();
    let (has_count, has_systems) = (sections.has_key("General", SYSTEMS.count_key), has(&SYSTEMS));
    if has(&EMITTERS) { has_count && has_systems } else { has_count || has_systems }
}

pub(super) fn read(mut sections: Sections<'_>, origin: Origin, report: &mut Report<'_>) -> Plan {
    let mut general = Keys::new(sections.take(|name| name.is("General"), report), report);
    let name = general.text("name");
    let count = general.find_within(SYSTEMS.count_key, SYSTEMS.counts, "");
    let systems = sections.take_series(&SYSTEMS, count, report).into_iter().flatten();
    Plan { origin, name, systems: systems.filter_map(|section| system(section, report)).collect() }
}

fn system(section: Section<'_>, report: &mut Report<'_>) -> Option<Field<String>> {
    let mut keys = Keys::new(Some(section), report);
    let name = keys.text("assetName");
    keys.finish();
    let file = particle_file(&name).unwrap_or(&name);
    if file.is_empty() {
        report
            .error(Code::MISSING_KEY, name.span, "this system names no particle file")
            .help("write `assetName=particle:` and the file's name");
        return None;
    }
    if file.len() == name.len() {
        let message = format_args!("{} does not start with `particle:`", Quoted(&name));
        report.warn(Code::LOOSE_SYNTAX, name.span, message);
    }
    Some(name.with(file.to_owned()))
}
