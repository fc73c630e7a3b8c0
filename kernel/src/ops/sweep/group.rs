//! Targets that share a space, and the quick test for moves that may have met them.

use alloc::vec::Vec;

use glam::Vec3;

use crate::base::{Floats, Mask, Simd, Vec3s, pass};
use crate::ops::{
    Flight, Iteration, Operand, Ranges, SpaceFrame, Sweep, Target, TargetBody, enter_ball, precision,
};
use crate::scenery::{Chord, Obstacle, Scenery, Slack};
use crate::storage::{Block, Column, LaneSet};

/// The error of a point that has been through a frame, for each unit between that and the origin.
const FRAME_ROUNDING: f32 = 2.0 * f32::EPSILON;

pub(crate) struct TargetGroup {
    /// Whether the targets are in the host's world, and `frame` is the pool's space there. If not, it is theirs in the pool's.
    pub is_in_world: bool,
    pub frame: SpaceFrame,
    pub targets: Vec<Target>,
}

impl TargetGroup {
    /// A flight in the pool's space, as the targets see it.
    #[inline(always)]
    pub fn enter<S: Simd>(&self, (block, i): (&Block<'_, S>, usize), flight: &Flight<S>) -> Flight<S> {
        if self.is_in_world {
            self.frame.outer_flight(block, i, *flight)
        } else {
            self.frame.inner_flight(block, i, *flight)
        }
    }

    /// What the pool's `own` flight has become, if the targets have made `after` of the one that ended as `before`.
    #[inline(always)]
    pub fn leave<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        own: &Flight<S>,
        before: [Vec3s<S>; 2],
        after: &Flight<S>,
        dead: Mask<S>,
    ) -> Flight<S> {
        // The frame has moved on since a death, and taken the place along.
        let (frame, since) = (&self.frame, dead.select(after.seconds, 0.0));
        if self.is_in_world {
            let mut answered = frame.inner_flight(block, i, *after);
            if frame.velocity.is_some() {
                answered.end = answered.end
                    + frame.inner_vector(block, i, frame.velocity_at(block, i, answered.end) * since);
            }
            return answered;
        }
        let mut answered = frame.outer_flight(block, i, *after);
        if frame.axes.is_some() {
            // Only the changes come back, so that a flattened instance flattens no particle.
            let carried = frame.velocity_at(block, i, after.end) * since;
            answered.end = own.end + frame.outer_vector(block, i, after.end - before[0]) - carried;
            answered.velocity = own.velocity + frame.outer_vector(block, i, after.velocity - before[1]);
        }
        answered
    }

    /// A normal of the targets' space as a unit vector of the pool's, or 0 if it is 0.
    #[inline(always)]
    pub fn own_normal<S: Simd>(&self, (block, i): (&Block<'_, S>, usize), normal: Vec3s<S>) -> Vec3s<S> {
        // A normal goes by the transpose of the map that leads the other way.
        let Some([x, y, z]) = (if self.is_in_world { self.frame.axes } else { self.frame.inverse }) else {
            return normal.snapped();
        };
        let [x, y, z] = [block.read3(x, i), block.read3(y, i), block.read3(z, i)];
        let turned = Vec3s::new(x.dot(normal), y.dot(normal), z.dot(normal));
        turned.normalize_or(block.simd.splat3(Vec3::ZERO)).snapped()
    }

    /// The tolerances for a move that ends at `end` in the targets' space.
    #[inline(always)]
    pub fn slack<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        end: Vec3s<S>,
        iteration: Iteration,
    ) -> Slack<S> {
        let zero = block.simd.splat(0.0);
        match self.frame.origin {
            None => iteration.slack(precision(end), zero),
            Some(origin) if self.is_in_world => {
                iteration.slack(precision(end).max(precision(block.read3(origin, i))), zero)
            }
            Some(origin) => {
                let far = precision(self.frame.inner_vector(block, i, block.read3(origin, i))) - 1.0;
                iteration.slack(precision(end) + far, (far * FRAME_ROUNDING).snapped())
            }
        }
    }

    /// How far entering and leaving may have shifted the start of a flight, in the targets' space.
    #[inline(always)]
    pub fn round_trip_error<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        own: &Flight<S>,
        entered: &Flight<S>,
    ) -> Floats<S> {
        if self.is_in_world {
            self.frame.round_trip_error(block, i, own).length()
        } else {
            self.frame.inner_vector(block, i, self.frame.round_trip_error(block, i, entered)).length()
        }
    }

    /// The lanes that may have hit something, but for probed scenery. Most registers have none, and which do is
    /// random, so finding them all first keeps that branch out of the loop that every register goes through.
    #[inline(always)]
    pub fn suspects<S: Simd>(
        &self,
        sweep: &Sweep,
        block: &Block<'_, S>,
        live: LaneSet,
        scenery: &Scenery,
    ) -> LaneSet {
        let (frame, moves) = (&self.frame, &sweep.moves);
        // The ground or a sink alone is the usual case, and gets a loop with no choices in it.
        let is_own_space = frame.origin.is_none() && frame.axes.is_none();
        let clear = if let [ref target @ Target { body: TargetBody::Ground { up, .. }, .. }] =
            self.targets[..]
            && scenery.ground.velocity == Vec3::ZERO
            && is_own_space
        {
            let Some(ground) = scenery.level_ground() else { return LaneSet::default() };
            pass!(block.simd, move || {
                let (starts, ends) = (block.temp3(moves.start), block.column3(Column::POSITION));
                let (level, up) = (block.simd.splat(ground.dot(up)), block.simd.splat3(up));
                live.except(
                    block.registers(),
                    #[inline(always)]
                    |i| {
                        let level = if let Operand::Constant(0.0) = target.radius {
                            level
                        } else {
                            level + target.radius.at(block, i)
                        };
                        starts.get(i).dot(up).min(ends.get(i).dot(up)).below(level)
                    },
                )
            })
        } else if let [Target { body: TargetBody::Ball { center, velocity, radius }, .. }] = self.targets[..]
            && is_own_space
        {
            pass!(block.simd, move || {
                let (starts, ends, flights) =
                    (block.temp3(moves.start), block.column3(Column::POSITION), block.temp(moves.seconds));
                let (centers, velocities, radii) =
                    (block.temp3(center), block.temp3(velocity), block.temp(radius));
                live.except(
                    block.registers(),
                    #[inline(always)]
                    |i| {
                        let (start, end) = (starts.get(i), ends.get(i));
                        let chord =
                            Chord { start, end, start_velocity: end - start, seconds: flights.get(i) };
                        enter_ball(chord, centers.get(i), velocities.get(i), radii.get(i)).hit
                    },
                )
            })
        } else if !matches!(self.targets[0].body, TargetBody::Obstacles(_)) {
            pass!(block.simd, move || self.clear_of_any(sweep, block, live, scenery))
        } else if frame.axes.is_some() {
            pass!(block.simd, move || {
                let position = block.column3(Column::POSITION);
                self.clear_of_obstacles(
                    block,
                    live,
                    #[inline(always)]
                    |i| {
                        frame.inner_ends(
                            block,
                            i,
                            [block.read3(moves.start, i), position.get(i)],
                            block.read(moves.seconds, i),
                        )
                    },
                )
            })
        } else {
            pass!(block.simd, move || {
                let (start, origin) = (block.temp3(moves.start), frame.origin.map(|it| block.temp3(it)));
                let position = block.column3(Column::POSITION);
                self.clear_of_obstacles(
                    block,
                    live,
                    #[inline(always)]
                    |i| match origin {
                        Some(origin) => [start.get(i) - origin.get(i), position.get(i) - origin.get(i)],
                        None => [start.get(i), position.get(i)],
                    },
                )
            })
        };
        live.without(clear)
    }

    /// The lanes that miss the effect's colliders. `ends` gives the two ends of a register's move in their space.
    #[inline(always)]
    fn clear_of_obstacles<S: Simd>(
        &self,
        block: &Block<'_, S>,
        mut clear: LaneSet,
        ends: impl Fn(usize) -> [Vec3s<S>; 2],
    ) -> LaneSet {
        for target in &self.targets {
            let TargetBody::Obstacles(parts) = &target.body else { continue };
            for part in parts {
                clear = match *part {
                    Obstacle::HalfSpace(solid) => clear.except(
                        block.registers(),
                        #[inline(always)]
                        |i| {
                            let [start, end] = ends(i);
                            solid.contains(start) | solid.contains(end)
                        },
                    ),
                    Obstacle::Hollow(round) => clear.except(
                        block.registers(),
                        #[inline(always)]
                        |i| {
                            let [start, end] = ends(i);
                            round.excludes(start) | round.excludes(end)
                        },
                    ),
                    Obstacle::Convex(ref solid) => clear.except(
                        block.registers(),
                        #[inline(always)]
                        |i| {
                            let [start, end] = ends(i);
                            let slack = self.slack(
                                (block, i),
                                end,
                                Iteration { is_first: true, is_last: false, probes: false },
                            );
                            solid.contact(start, end, end - start, slack.margin, slack).hit
                        },
                    ),
                };
            }
        }
        clear
    }

    /// The lanes that miss a group that is in the world, or in the pool's own space.
    #[inline(always)]
    fn clear_of_any<S: Simd>(
        &self,
        sweep: &Sweep,
        block: &Block<'_, S>,
        live: LaneSet,
        scenery: &Scenery,
    ) -> LaneSet {
        let (starts, ends) = (block.temp3(sweep.moves.start), block.column3(Column::POSITION));
        let (zero, flights) = (block.simd.splat(0.0), block.temp(sweep.moves.seconds));
        let slack = Slack { buried: zero, skin: zero, margin: zero };
        live.except(
            block.registers(),
            #[inline(always)]
            |i| {
                let seconds = flights.get(i);
                let [start, end] = self.frame.outer_ends(block, i, [starts.get(i), ends.get(i)], seconds);
                let (chord, mut any) =
                    (Chord { start, end, start_velocity: end - start, seconds }, Mask::none(block.simd));
                for target in &self.targets {
                    for part in 0..target.parts(scenery) {
                        if let Some(contact) = target.contact(part, (block, i), chord, slack, scenery) {
                            any = any | contact.hit;
                        }
                    }
                }
                any
            },
        )
    }

    /// The origin of the targets' space, unless that moves or has other axes than the pool's.
    pub fn steady_origin(&self, ranges: &Ranges) -> Option<Vec3> {
        let read = |temps: Option<_>| temps.map_or(Vec3::ZERO, |temps| ranges.input(temps));
        let is_upright = self.frame.axes.is_none_or(|axes| axes.map(Some).map(read) == Vec3::AXES);
        (is_upright && read(self.frame.velocity) == Vec3::ZERO).then(|| read(self.frame.origin))
    }
}
