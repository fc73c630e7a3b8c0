//! Colliders, surfaces and the sink, as the targets of one sweep.

use alloc::{boxed::Box, vec, vec::Vec};

use super::Lowering;
use crate::base::{MAX_STATE, Pass, unit_axis};
use crate::compile::{Scope, Values};
use crate::effect::{
    Approach, Collider, Expiry, Formula, Obstruction, Pool, Rebound, Response, Sink, Surface, Variable,
};
use crate::ops::{
    ContactOp, Friction, Function, GRAZING, HitColumns, Input, Input3, Instruction, Moves, Op, Operand,
    Packing, Probe, RestOfFlight, SpaceFrame, Sweep, Target, TargetBody, TargetGroup, WorldClock,
};
use crate::scenery::Obstacle;
use crate::storage::Temp;

/// A particle that meets a hollow wall at less than this many radians follows its curve, and does not hop.
const GRAZING_IN_HOLLOW: f32 = 0.05;

impl<'a> Lowering<'a> {
    fn sink(&self) -> Option<&'a Sink> {
        self.pool.sink.as_ref().filter(|sink| sink.radius != 0.0)
    }

    pub(super) fn collides(&self) -> bool {
        !self.pool.colliders.is_empty() || !self.pool.surfaces.is_empty() || self.sink().is_some()
    }

    pub(super) fn sweep(&mut self, moves: Moves) {
        let (Pool { colliders, surfaces, .. }, mut groups) = (self.pool, Vec::new());
        let graph = &Values::new();
        let scope = &self.moved(graph, moves.seconds);
        self.inputs.requested.clear();
        let hits = surfaces.iter().any(|surface| surface.reports).then(|| {
            let [point, normal, velocity] = [(); 3].map(|()| self.inputs.reserve());
            HitColumns { point, normal, velocity }
        });
        if !colliders.is_empty() {
            let frame = SpaceFrame::of_colliders(&mut self.inputs);
            groups.push(TargetGroup {
                is_in_world: false,
                frame,
                targets: colliders.iter().flat_map(|collider| self.collider(scope, collider)).collect(),
            });
        }
        if !surfaces.is_empty() {
            let targets = surfaces
                .iter()
                .enumerate()
                .map(|(number, surface)| self.surface(scope, surface, number, hits))
                .collect();
            groups.push(TargetGroup {
                is_in_world: true,
                frame: SpaceFrame::of_pool(true, &mut self.inputs),
                targets,
            });
        }
        if let Some(sink) = self.sink() {
            let center = Input3::Node(Some(sink.node));
            let body = TargetBody::Ball {
                center: self.inputs.request3(center),
                velocity: self.inputs.rate_of(center),
                radius: self.length(scope.number(&sink.radius)),
            };
            groups.push(TargetGroup {
                is_in_world: false,
                frame: SpaceFrame::default(),
                targets: vec![target(body, vec![ContactOp::Absorb])],
            });
        }

        let reads_normal = |formula: &Formula| formula.reads(Variable::HitNormal);
        let step = &self.pool.step;
        let is_read = self.hit.is_some()
            || reads_normal(&step.kill)
            || step.attributes.iter().any(|it| reads_normal(&it.value));
        let normal = is_read.then(|| *self.hit.get_or_insert_with(|| self.inputs.reserve()));
        let reported = hits
            .into_iter()
            .flat_map(|hits| [hits.point, hits.normal, hits.velocity])
            .chain(normal)
            .flatten();
        let written =
            Vec::from_iter(reported.chain(Some(moves.seconds).filter(|&seconds| seconds != Temp::STEP)));
        let mut read =
            Vec::from_iter(moves.temps().chain(written.iter().chain(&self.inputs.requested).copied()));
        read.sort_unstable_by_key(|temp| temp.0);
        read.dedup();
        let packing = Packing { columns: self.layout.state_end, read, written };
        let mut sweep = Sweep { groups, moves, normal, hits, rest: None, packing };
        let goes_on = !colliders.is_empty() || surfaces.iter().any(|surface| surface.rebound.is_some());
        if goes_on && sweep.targets().any(|target| target.probe.is_some()) {
            let first = Probe::COLUMNS * surfaces.len();
            let [start, start_velocity, support] = [0, 3, 6].map(|offset| self.inputs.work(first + offset));
            sweep.rest = Some(RestOfFlight {
                start,
                start_velocity,
                support,
                seconds: self.inputs.work::<1>(first + 9)[0],
            });
        }
        let pass = if surfaces.is_empty() { Pass::Colliders } else { Pass::Surfaces };
        self.list.push(Instruction { op: Op::Sweep(Box::new(sweep)), pass });
    }

    /// A hollow wall answers in its own way, and so is a target by itself.
    fn collider<'g>(&mut self, scope: &Scope<'g>, collider: &'g Collider) -> Vec<Target> {
        let share = if let Response::Bounce(share) = &collider.response {
            Some(self.lasting([scope.number(share)])[0])
        } else {
            None
        };
        let parts = Obstacle::parts_of(collider);
        let each = parts.chunk_by(|part, _| !matches!(part, Obstacle::Hollow(_))).map(|parts| {
            let bounce = |restitution, grazing| ContactOp::Bounce { restitution, slide: 1.0, grazing };
            let responses = match (share, parts[0]) {
                (None, _) => vec![ContactOp::Kill { clearance: None }],
                (Some(share), Obstacle::Hollow(wall)) => {
                    vec![bounce(share, GRAZING_IN_HOLLOW), ContactOp::FollowWall(wall)]
                }
                (Some(share), _) => vec![bounce(share, GRAZING)],
            };
            target(TargetBody::Obstacles(parts.into()), responses)
        });
        each.collect()
    }

    /// The surface with this `number` in the pool.
    fn surface<'g>(
        &mut self,
        scope: &Scope<'g>,
        surface: &'g Surface,
        number: usize,
        hits: Option<HitColumns>,
    ) -> Target {
        let (basis, mut responses) = (self.inputs.basis, Vec::new());
        if let Some(Rebound { ref restitution, slide, least_speed, life_loss }) = surface.rebound {
            let ([restitution], least_speed) =
                (self.lasting([scope.number(restitution)]), least_speed * basis.scale);
            responses.extend((least_speed > 0.0).then_some(ContactOp::StopSlow {
                least_speed,
                restitution,
                slide,
            }));
            responses.push(ContactOp::Bounce { restitution, slide, grazing: GRAZING });
            if slide != 1.0 || life_loss > 0.0 {
                let (since_beat, dies_of_age) =
                    (self.inputs.request(Input::SinceBeat), self.pool.expiry == Expiry::Die);
                responses.push(ContactOp::Friction(Friction { slide, life_loss, since_beat, dies_of_age }));
            }
        }
        responses.extend(hits.filter(|_| surface.reports).map(ContactOp::Report));
        if surface.rebound.as_ref().is_none_or(|rebound| rebound.least_speed > 0.0) {
            responses.push(ContactOp::Kill { clearance: Some(surface.clearance * basis.scale) });
        }

        let radius = scope.number(&surface.particle_radius).with(Function::Max, 0.0) * basis.scale;
        let ([radius], inputs) = (self.lasting_within([radius], MAX_STATE), &mut self.inputs);
        let body = match surface.obstruction {
            Obstruction::Ground => {
                TargetBody::Ground { up: unit_axis(self.effect.axes.up), clock: WorldClock::new(inputs) }
            }
            Obstruction::Solids(layers) => TargetBody::Solids { layers, clock: WorldClock::new(inputs) },
            Obstruction::Plane { node, normal, distance } => TargetBody::Plane {
                node: inputs.request3(Input3::NodeInWorld(node)),
                velocity: inputs.rate_of(Input3::NodeInWorld(node)),
                normal: basis.in_world(unit_axis(normal)) / basis.scale,
                distance: distance * basis.scale,
            },
        };
        let is_the_hosts = !matches!(body, TargetBody::Plane { .. });
        let probe =
            is_the_hosts.then(|| Probe::new(surface.obstruction, surface.rebound.is_some(), number, inputs));
        Target { body, radius, approach: surface.approach, probe, responses }
    }
}

fn target(body: TargetBody, responses: Vec<ContactOp>) -> Target {
    Target { body, radius: Operand::Constant(0.0), approach: Approach::Any, probe: None, responses }
}
