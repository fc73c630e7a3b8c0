//! Takes a block's moves to the scenery that is not vector code, and brings the contacts back as columns.

use glam::Vec3;

use crate::base::{Floats, Mask, Simd, Vec3s, pass};
use crate::effect::Obstruction;
use crate::ops::{Context, Flight, Inputs, precision};
use crate::scenery::{Contact, Rays, Slack};
use crate::storage::{Block, Temp};

/// How far off the scenery a particle is left, for each unit from the origin, so that its next sweep starts outside.
const SKIN: f32 = 4e-6;

/// The scratch columns of each lane's first contact. The normal is 0 in a lane without one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    obstruction: Obstruction,
    /// [`SKIN`] if the particle can go on, and otherwise 0.
    pub skin: f32,
    /// The particle's centre at the contact.
    point: [Temp; 3],
    normal: [Temp; 3],
}

/// One register's balls on their way through the world.
pub(crate) struct ProbeRays<S: Simd> {
    pub lanes: Mask<S>,
    pub from: Vec3s<S>,
    pub to: Vec3s<S>,
    pub radius: Floats<S>,
}

impl Probe {
    /// The work columns that each surface takes.
    pub const COLUMNS: usize = 6;

    /// For the surface with this `number` in its pool. A particle that `goes_on` after a hit is left a little off it.
    pub fn new(obstruction: Obstruction, goes_on: bool, number: usize, inputs: &mut Inputs) -> Self {
        let [point, normal] = [0, 3].map(|offset| inputs.work(Self::COLUMNS * number + offset));
        Self { obstruction, skin: if goes_on { SKIN } else { 0.0 }, point, normal }
    }

    /// Whether there is anything to find.
    pub fn is_needed(context: &Context<'_>) -> bool {
        context.collision.is_some() || !context.scenery.height_fields.is_empty()
    }

    /// Fills the columns. `sweep` is called once for each register, before any of them is written.
    #[inline(never)]
    pub fn cast<S: Simd>(
        &self,
        block: &Block<'_, S>,
        context: &Context<'_>,
        sweep: impl Fn(usize) -> ProbeRays<S>,
    ) {
        let rays = &mut Rays::EMPTY.clone();
        pass!(block.simd, || {
            for i in block.registers() {
                let ProbeRays { lanes, from, to, radius } = sweep(i);
                let (from, to) = (from.clamped(), to.clamped());
                let from = [from.x.to_array(), from.y.to_array(), from.z.to_array()];
                let to = [to.x.to_array(), to.y.to_array(), to.z.to_array()];
                rays.add(i, lanes.bits(), &from, &to, &radius.to_array());
            }
        });
        rays.trace(self.obstruction, &context.scenery.height_fields, context.collision);
        pass!(block.simd, || {
            let (simd, mut contacts) = (block.simd, rays.contacts().peekable());
            for i in block.registers() {
                let mut columns = [[0.0; 16]; 6];
                while let Some((_, lane, point, normal)) = contacts.next_if(|contact| contact.0 == i) {
                    let values = [point, normal].map(|vector: Vec3| vector.to_array());
                    columns
                        .iter_mut()
                        .zip(values.as_flattened())
                        .for_each(|(column, &value)| column[lane] = value);
                }
                for (temp, column) in self.point.into_iter().chain(self.normal).zip(&columns) {
                    block.temp(temp).set(i, simd.lanes(column));
                }
            }
        });
    }

    #[inline(always)]
    pub fn has_contact<S: Simd>(&self, block: &Block<'_, S>, i: usize) -> Mask<S> {
        block.read3(self.normal, i).has_direction()
    }

    /// Where a particle that has a contact is left.
    #[inline(always)]
    pub fn point<S: Simd>(&self, block: &Block<'_, S>, i: usize) -> Vec3s<S> {
        let point = block.read3(self.point, i);
        point + block.read3(self.normal, i) * (precision(point) * self.skin)
    }

    /// The contact of a move with the plane that was found.
    #[inline(always)]
    pub fn contact<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        flight: &Flight<S>,
        slack: Slack<S>,
    ) -> Contact<S> {
        let normal = block.read3(self.normal, i);
        let offset = self.point(block, i).dot(normal);
        // The probe has touched something, so no depth is too small.
        let zero = block.simd.splat(0.0);
        Contact::with_plane(normal, [offset, zero], [flight.start, flight.end], Slack { skin: zero, ..slack })
    }
}
