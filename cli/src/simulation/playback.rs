//! What the program does in a host's place: the flags, with their names looked up in one effect.

use emberlane::Effect;
use emberlane_formats::{Code, common::Quoted};
use glam::Vec3;

use super::Accelerator;
use crate::args::Shared;
use crate::console::{counted, listed};
use crate::named;

const UNKNOWN_ANIMATION: Code = Code::new("unknown-animation");
const UNKNOWN_PARAMETER: Code = Code::new("unknown-parameter");
const PARAMETER_TYPE: Code = Code::new("parameter-type");
const UNKNOWN_NODE: Code = Code::new("unknown-node");

const DEFAULT_SEED: u64 = 1;

/// How to play one effect.
#[derive(Clone)]
pub struct PlaybackOptions {
    pub seed: u64,
    /// The animation that plays alone, in place of the effect's opening.
    pub clip: Option<usize>,
    /// Where the instance starts. Bound nodes do not go with it.
    pub origin: Vec3,
    /// The instance's steady velocity, in units a second.
    pub velocity: Option<Vec3>,
    pub parameters: Vec<(usize, f32)>,
    /// Nodes, and where each stands from the instance's starting place.
    pub bindings: Vec<(usize, Vec3)>,
    /// Emitters, and the births that each is asked for in each loop of the effect.
    pub emits: Vec<(usize, u32)>,
    /// The signals that are raised in each loop of the effect.
    pub signals: Vec<usize>,
    pub camera: Vec3,
    /// What simulates pools on the GPU. It starts as none, since auto-framing reads the CPU's particles.
    pub accelerator: Accelerator,
}

impl PlaybackOptions {
    /// The options that the flags give. Fails if a flag names something that the effect does not have.
    pub fn new(effect: &Effect, shared: &Shared) -> Result<Self, (Code, String)> {
        let clips = Names::new(
            "animations",
            "play",
            UNKNOWN_ANIMATION,
            effect.clips.iter().map(|clip| clip.name.as_str()),
        );
        let nodes =
            Names::new("nodes", "bind", UNKNOWN_NODE, effect.nodes.iter().map(|node| node.name.as_str()));
        Ok(Self {
            seed: shared.seed.or(effect.seed).unwrap_or(DEFAULT_SEED),
            clip: shared.animation.as_ref().map(|name| clips.find(name).map(|found| found[0])).transpose()?,
            origin: Vec3::ZERO,
            velocity: shared.emitter_velocity,
            parameters: set_parameters(effect, &shared.set)?,
            bindings: nodes.assign(&shared.bind)?,
            emits: Vec::new(),
            signals: Vec::new(),
            camera: Vec3::ZERO,
            accelerator: Accelerator::none(),
        })
    }

    /// Whether the effect is triggered again in each loop, so that being finished is not the end.
    pub fn repeats(&self) -> bool {
        !self.emits.is_empty() || !self.signals.is_empty()
    }
}

/// The row and the value of each number that `--set` gives.
fn set_parameters(
    effect: &Effect,
    values: &[(String, Vec<f32>)],
) -> Result<Vec<(usize, f32)>, (Code, String)> {
    let names = |names: Vec<_>| Names::new("parameters", "set", UNKNOWN_PARAMETER, names.into_iter());
    let (wholes, rows): (Vec<_>, Vec<_>) = named::parameters(effect).into_iter().unzip();
    let (wholes, parts) =
        (names(wholes), names(effect.parameters.iter().map(|it| it.name.as_str()).collect()));
    let mut assigned = Vec::new();
    for (name, value) in values {
        let found = match wholes.find(name) {
            Ok(found) => Vec::from_iter(found.into_iter().map(|whole| rows[whole].clone())),
            Err(unknown) => {
                parts.find(name).map_err(|_| unknown)?.into_iter().map(|row| row..row + 1).collect()
            }
        };
        for rows in found {
            // A colour that is given no alpha keeps its own.
            if rows.len() != value.len() && (rows.len(), value.len()) != (4, 3) {
                let (wanted, given) = (counted(rows.len(), "number"), value.len());
                return Err((
                    PARAMETER_TYPE,
                    format!("cannot set {}: it takes {wanted}, not {given}", Quoted(name)),
                ));
            }
            assigned.extend(rows.zip(value.iter().copied()));
        }
    }
    Ok(assigned)
}

/// The names in one of an effect's tables.
struct Names<'a> {
    plural: &'static str,
    verb: &'static str,
    code: Code,
    names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn new(
        plural: &'static str,
        verb: &'static str,
        code: Code,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self { plural, verb, code, names: names.collect() }
    }

    /// The rows with this very name, or else with it in any letter case. There is at least one.
    fn find(&self, name: &str) -> Result<Vec<usize>, (Code, String)> {
        let rows = |is_it: &dyn Fn(&str) -> bool| {
            Some(Vec::from_iter((0..self.names.len()).filter(|&row| is_it(self.names[row]))))
                .filter(|rows| !rows.is_empty())
        };
        let lower_case = name.to_lowercase();
        rows(&|known| known == name).or_else(|| rows(&|known| known.to_lowercase() == lower_case)).ok_or_else(
            || {
                let Self { plural, verb, .. } = self;
                let has = match self.names.is_empty() {
                    true => format!("the effect has no {plural}"),
                    false => format!("the effect's {plural} are {}", listed(&self.names)),
                };
                (self.code, format!("cannot {verb} {}: {has}", Quoted(name)))
            },
        )
    }

    fn assign<T: Copy>(&self, values: &[(String, T)]) -> Result<Vec<(usize, T)>, (Code, String)> {
        let mut assigned = Vec::new();
        for (name, value) in values {
            assigned.extend(self.find(name)?.into_iter().map(|row| (row, *value)));
        }
        Ok(assigned)
    }
}
