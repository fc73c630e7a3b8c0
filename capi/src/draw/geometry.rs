//! Sort order and finished geometry, in buffers that the view lends. These structs never grow.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use emberlane::draw::{Camera, Item, Quad, Sorter};

use super::{EmberView, VIEWS};
use crate::boundary::{EmberStatus, given, guard_for};
use crate::math::{EmberColor, EmberTransform, EmberVec2, EmberVec3};

/// The place of a particle in an item.
#[repr(C)]
pub struct EmberParticleIndex {
    /// Which run of columns.
    pub run: u32,
    /// Where in those.
    pub lane: u32,
}

/// A corner of a quad.
#[repr(C)]
pub struct EmberVertex {
    /// In the world.
    pub position: EmberVec3,
    /// In the texture, where (0, 0) is the top left.
    pub uv: EmberVec2,
    pub color: EmberColor,
}

/// The image's top left, top right, bottom right and bottom left.
#[repr(C)]
pub struct EmberQuad {
    pub corners: [EmberVertex; 4],
}

/// One particle that is drawn as a mesh.
#[repr(C)]
pub struct EmberModel {
    /// From the mesh to the world. It may be uneven or mirror the mesh, so normals take its inverse transpose.
    pub transform: EmberTransform,
    pub color: EmberColor,
}

#[derive(Default)]
pub(super) struct Buffers {
    sorter: Sorter,
    order: Vec<EmberParticleIndex>,
    chains: Vec<u32>,
    quads: Vec<EmberQuad>,
    trails: Vec<EmberQuad>,
    models: Vec<EmberModel>,
}

impl From<Quad> for EmberQuad {
    fn from(Quad { corners, uvs, colors, .. }: Quad) -> Self {
        let vertex = |n: usize| EmberVertex {
            position: corners[n].into(),
            uv: uvs[n].into(),
            color: colors[n].into(),
        };
        Self { corners: core::array::from_fn(vertex) }
    }
}

impl EmberView {
    /// Empties the buffer that `pick` chooses, has `fill` fill it, and lends it to the host.
    fn lend<T, Fill>(
        self,
        item: u32,
        (out, count): (Option<&mut MaybeUninit<*const T>>, Option<&mut MaybeUninit<u32>>),
        pick: fn(&mut Buffers) -> (&mut Sorter, &mut Vec<T>),
        fill: Fill,
    ) -> EmberStatus
    where
        Fill: FnOnce(&Item<'_>, &Camera, &mut Sorter, &mut Vec<T>),
    {
        guard_for::<Fill>(|| {
            let (out, count) = (given(out, "out")?, given(count, "count")?);
            VIEWS.read(self.id, |view| {
                view.items.with(item, &view.options.camera, |item, _| {
                    let (start, len) = view.scratches.with(|scratch| {
                        let (sorter, buffer) = pick(&mut scratch.buffers);
                        buffer.clear();
                        fill(&item, &view.options.camera, sorter, buffer);
                        Ok((buffer.as_ptr(), buffer.len()))
                    })?;
                    out.write(start);
                    count.write(len.try_into().unwrap_or(u32::MAX));
                    Ok(())
                })
            })
        })
    }
}

/// Lends an item's particles in drawing order, or each chain's in turn from its newest to its oldest.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_order(
    view: EmberView,
    item: u32,
    out: Option<&mut MaybeUninit<*const EmberParticleIndex>>,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    use emberlane::draw::ParticleIndex;

    view.lend(
        item,
        (out, count),
        |buffers| (&mut buffers.sorter, &mut buffers.order),
        |item, camera, sorter, order| {
            let place = |ParticleIndex { run, lane }| EmberParticleIndex { run, lane };
            if is_chained(item) {
                order.extend(sorter.chains(item).flatten().map(place));
            } else {
                order.extend(sorter.sort(item, camera).map(place));
            }
        },
    )
}

/// Lends the number of particles of `ember_view_order` in each chain. An item that is not drawn as chains has none.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_chain_lengths(
    view: EmberView,
    item: u32,
    out: Option<&mut MaybeUninit<*const u32>>,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    view.lend(
        item,
        (out, count),
        |buffers| (&mut buffers.sorter, &mut buffers.chains),
        |item, _, sorter, lengths| {
            if is_chained(item) {
                lengths.extend(sorter.chains(item).map(|chain| chain.count() as u32));
            }
        },
    )
}

fn is_chained(item: &Item<'_>) -> bool {
    use emberlane::effect::{Facing, Geometry, RibbonPath, Sprite};

    match &item.draw().geometry {
        Geometry::Ribbon(ribbon) => !matches!(ribbon.path, RibbonPath::Trail { .. }),
        geometry => matches!(geometry, Geometry::Sprite(Sprite { facing: Facing::Chain { .. }, .. })),
    }
}

/// Lends an item's sprites, streaks or chains, in drawing order. `ember_view_write` makes the same many times as fast.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_quads(
    view: EmberView,
    item: u32,
    out: Option<&mut MaybeUninit<*const EmberQuad>>,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    view.lend(
        item,
        (out, count),
        |buffers| (&mut buffers.sorter, &mut buffers.quads),
        |item, camera, sorter, quads| {
            quads.extend(item.chain(camera, sorter).map(EmberQuad::from));
            let particles = sorter.sort(item, camera).filter_map(|index| item.particle(index));
            quads.extend(particles.filter_map(|particle| item.quad(&particle, camera)).map(EmberQuad::from));
        },
    )
}

/// Lends an item's trails, as untextured quads to draw with the pool's `trail_blend`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_trails(
    view: EmberView,
    item: u32,
    out: Option<&mut MaybeUninit<*const EmberQuad>>,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    view.lend(
        item,
        (out, count),
        |buffers| (&mut buffers.sorter, &mut buffers.trails),
        |item, camera, sorter, quads| {
            for particle in sorter.sort(item, camera).filter_map(|index| item.particle(index)) {
                let mut edges = item.ribbon(&particle, camera);
                let Some(mut last) = edges.next() else { continue };
                for next in edges {
                    let corners =
                        [(last, 0), (last, 1), (next, 1), (next, 0)].map(|(edge, end)| EmberVertex {
                            position: edge.ends[end].into(),
                            uv: EmberVec2::default(),
                            color: edge.color.into(),
                        });
                    quads.push(EmberQuad { corners });
                    last = next;
                }
            }
        },
    )
}

/// Lends an item's models, in drawing order.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_models(
    view: EmberView,
    item: u32,
    out: Option<&mut MaybeUninit<*const EmberModel>>,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    view.lend(
        item,
        (out, count),
        |buffers| (&mut buffers.sorter, &mut buffers.models),
        |item, camera, sorter, models| {
            let particles = sorter.sort(item, camera).filter_map(|index| item.particle(index));
            models.extend(particles.filter_map(|particle| {
                Some(EmberModel {
                    transform: item.model_transform(&particle)?.into(),
                    color: particle.color.into(),
                })
            }));
        },
    )
}
