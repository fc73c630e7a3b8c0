//! Places the particles among Bevy's transparent things.
//!
//! The items that lie between the same two of those things are a section, and take one phase item. So a thousand
//! effects cost Bevy's sort nothing, and the kernel's draw list can still batch them.

use std::ops::Range;

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctionId, DrawFunctions, PhaseItemExtraIndex, SortedPhaseItem, ViewRangefinder3d,
    ViewSortedRenderPhases,
};
use bevy::render::render_resource::CachedRenderPipelineId;
use bevy::render::sync_world::MainEntity;
use bevy::render::view::ExtractedView;

use super::draw::DrawSection;
use super::{Drawing, Seen};

/// A phase skips as many items as a batch is long, so a batch of this length ends Bevy's pass.
const ALL_THE_REST: Range<u32> = 0..1 << 30;

/// Phase items are told apart by their entities. A section has none, so it takes an index from the far end.
const FIRST_SECTION_INDEX: u32 = u32::MAX - 2;

fn entity_of(section: u32) -> (Entity, MainEntity) {
    let entity = Entity::from_raw_u32(FIRST_SECTION_INDEX - section);
    (entity.unwrap_or(Entity::PLACEHOLDER), Entity::PLACEHOLDER.into())
}

pub(super) fn section_of(entity: Entity) -> u32 {
    FIRST_SECTION_INDEX - entity.index_u32()
}

/// The transparent phase of 2D or of 3D.
pub(super) trait Phase: SortedPhaseItem<SortKey = FloatOrd> {
    /// The sort key that Bevy would give a thing at `position`.
    fn key_at(position: Vec3, rangefinder: &ViewRangefinder3d) -> f32;

    fn new(section: u32, key: f32, draw_function: DrawFunctionId, batch_range: Range<u32>) -> Self;
}

impl Phase for Transparent2d {
    fn key_at(position: Vec3, _: &ViewRangefinder3d) -> f32 {
        position.z
    }

    fn new(section: u32, key: f32, draw_function: DrawFunctionId, batch_range: Range<u32>) -> Self {
        Self {
            sort_key: FloatOrd(key),
            entity: entity_of(section),
            pipeline: CachedRenderPipelineId::INVALID,
            draw_function,
            batch_range,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

impl Phase for Transparent3d {
    fn key_at(position: Vec3, rangefinder: &ViewRangefinder3d) -> f32 {
        rangefinder.distance(&position)
    }

    fn new(section: u32, key: f32, draw_function: DrawFunctionId, batch_range: Range<u32>) -> Self {
        Self {
            // Bevy has worked out this frame's distances from these already.
            sorting_info: TransparentSortingInfo3d::AlwaysOnTop,
            distance: key,
            pipeline: CachedRenderPipelineId::INVALID,
            entity: entity_of(section),
            draw_function,
            batch_range,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

/// An item that comes after n of Bevy's things is in section 2n. The first item that refracts needs a copy of all that
/// is behind it, so it and the rest of its section are in 2n + 1.
pub(super) fn queue<P: Phase>(
    mut drawing: ResMut<Drawing>,
    mut phases: ResMut<ViewSortedRenderPhases<P>>,
    draw_functions: Res<DrawFunctions<P>>,
    cameras: Query<&ExtractedView>,
) {
    let draw_function = draw_functions.read().id::<DrawSection>();
    for (&entity, view) in drawing.views.iter_mut().filter(|(_, view)| !view.seen.is_empty()) {
        let Ok(camera) = cameras.get(entity) else { continue };
        let Some(phase) = phases.get_mut(&camera.retained_view_entity) else { continue };
        let (keys, rangefinder) =
            (Vec::from_iter(phase.items.values().map(P::sort_key)), camera.rangefinder3d());
        let place = |seen: &Seen| {
            let own = FloatOrd(P::key_at(seen.position, &rangefinder));
            (2 * keys.partition_point(|&key| key <= own) as u32, seen.key)
        };
        let split = view.seen.iter().flatten().filter(|seen| seen.refracts).map(place).min();
        view.sections.extend(view.seen.iter().map(|seen| {
            let (section, key) = place(seen.as_ref()?);
            Some(section + u32::from(split.is_some_and(|split| section == split.0 && key >= split.1)))
        }));

        let mut is_used = vec![false; 2 * keys.len() + 2];
        view.sections.iter().flatten().for_each(|&section| is_used[section as usize] = true);
        let used = (0_u32..).zip(is_used).filter_map(|(section, is_used)| is_used.then_some(section));
        for (earlier, section) in used.enumerate() {
            let (things, refracts) = (section as usize / 2, section % 2 == 1);
            // The sort is stable, so with the key of the thing before it a section comes just after that.
            let key = keys[..things].last().map_or(f32::NEG_INFINITY, |key| key.0);
            phase.add_transient(P::new(
                section,
                key,
                draw_function,
                if refracts { ALL_THE_REST } else { 0..1 },
            ));
            view.refraction = view.refraction.or(refracts.then_some((section, things + earlier)));
        }
        phase.sort();
    }
}
