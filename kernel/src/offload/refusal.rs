//! Which pools can be offloaded.

use core::fmt;

use crate::Program;
use crate::effect::Expiry;

/// Why a pool has to stay in the world. It displays as a clause, such as "it has a trail".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The effect has no pool with that index.
    NoSuchPool,
    /// It is not kept full, or something else feeds it too.
    NotKeptFull,
    /// It has a trail.
    Trail,
    /// A link watches or feeds it, or it is in a family.
    Linked,
    /// Its particles collide with the host's world.
    Surfaces,
    /// It has the named feature, for which there is no operation.
    Unsupported(&'static str),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchPool => f.write_str("there is no such pool"),
            Self::NotKeptFull => f.write_str("it is not simply kept full"),
            Self::Trail => f.write_str("it has a trail"),
            Self::Linked => f.write_str("it is linked to another pool or to the host"),
            Self::Surfaces => f.write_str("it collides with the host's world"),
            Self::Unsupported(feature) => write!(f, "it has {feature}"),
        }
    }
}

impl core::error::Error for Refusal {}

/// The reasons that the tables show. A module may still refuse when it writes its operations.
pub(super) fn check(program: &Program, index: usize) -> Result<(), Refusal> {
    use Refusal::{Linked, NotKeptFull, Surfaces, Trail, Unsupported};
    let effect = program.effect();
    let pool = effect.pools.get(index).ok_or(Refusal::NoSuchPool)?;
    let (compiled, layout) = (program.pool(index), &program.pool(index).layout);
    let is_fed = effect.links.iter().any(|link| link.destination(effect) == Some(index));
    let is_scheduled = program.compiled().schedules.iter().any(|it| usize::from(it.pool) == index);
    let is_mortal = pool.expiry == Expiry::Die && compiled.life.is_some();
    let reasons = [
        (pool.draw.trail.is_some(), Trail),
        (is_fed || !compiled.watchers.is_empty() || pool.family.is_some(), Linked),
        (compiled.filler.is_none() || compiled.sources.len() > 1 || is_scheduled, NotKeptFull),
        (!pool.surfaces.is_empty(), Surfaces),
        (!compiled.custom.is_empty(), Unsupported("a custom module")),
        (pool.has_driven_life(), Unsupported("a life that a parameter drives")),
        (!is_mortal, Unsupported("particles that do not die of age")),
        (pool.guide.is_some(), Unsupported("a guide")),
        (pool.sink.is_some(), Unsupported("a sink")),
        (
            pool.drift.is_some() || pool.wind != 0.0 || !pool.sways.is_empty(),
            Unsupported("drift, wind or sway"),
        ),
        (pool.wrap != glam::Vec3::ZERO, Unsupported("a box to wrap in")),
        (layout.number.is_some(), Unsupported("particles that take turns or form a chain")),
        (layout.axis.or(layout.tail).is_some(), Unsupported("streaks, or sprites along their launch")),
        (layout.turn.or(layout.scale).is_some(), Unsupported("an angle or a scale that particles keep")),
    ];
    reasons.into_iter().find(|&(applies, _)| applies).map_or(Ok(()), |(_, reason)| Err(reason))
}
