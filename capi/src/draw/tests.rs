//! Views that outlast what they borrow from. Unlike the C programs, these can run under Miri.

use std::vec::Vec;
use std::{slice, vec};

use emberlane::{Program, Spawn};

use super::columns::{EmberColumns, ember_view_columns};
use super::geometry::ember_view_quads;
use super::*;
use crate::tests::{new_world, output};
use crate::world::tests::burst;
use crate::world::{ember_world_destroy, ember_world_step};

/// The number of items.
fn fill(view: EmberView, world: EmberWorld, frame: EmberFrame) -> u32 {
    let def = EmberViewDef { size: size_of::<EmberViewDef>() as u32, world, frame, ..Def::defaults() };
    // SAFETY: the def is whole.
    output(|items| unsafe { ember_view_fill(view, &def, items) })
}

/// Those of the first run of the first item.
fn ages(view: EmberView) -> Result<Vec<f32>, EmberStatus> {
    let mut columns = MaybeUninit::<EmberColumns>::uninit();
    // SAFETY: there is room for the output, whose columns last until the source changes.
    unsafe {
        match ember_view_columns(view, 0, 0, columns.as_mut_ptr(), size_of::<EmberColumns>()) {
            EmberStatus::Ok => Ok(columns.assume_init()),
            refusal => Err(refusal),
        }
        .map(|columns| slice::from_raw_parts(columns.age, columns.count as usize).to_vec())
    }
}

#[test]
fn a_view_goes_stale_with_its_source_and_can_be_filled_again() {
    let (world, frame) = (new_world(), output(|out| ember_frame_create(out)));
    let [of_world, of_frame] = [(); 2].map(|()| output(|out| ember_view_create(out)));
    let program = Program::compile(&burst(3)).unwrap();
    world.write(|world| Ok(world.spawn(&program, Spawn::default())?)).unwrap();
    for age in [0.03125, 0.0625] {
        assert_eq!(ember_world_step(world, 0.03125, 0), EmberStatus::Ok);
        assert_eq!(ember_frame_copy(frame, world), EmberStatus::Ok);
        assert!(ages(of_world).is_err() && ages(of_frame).is_err());
        assert_eq!(
            [fill(of_world, world, Default::default()), fill(of_frame, Default::default(), frame)],
            [1; 2]
        );
        assert_eq!([of_world, of_frame].map(ages), [Ok(vec![age; 3]), Ok(vec![age; 3])]);
    }

    assert_eq!(ember_world_destroy(world), EmberStatus::Ok);
    assert_eq!(ages(of_world), Err(EmberStatus::StaleHandle));
    assert_eq!(output(|count| ember_view_quads(of_frame, 0, Some(&mut MaybeUninit::uninit()), count)), 3);
    assert_eq!(ember_frame_destroy(frame), EmberStatus::Ok);
    assert_eq!(ages(of_frame), Err(EmberStatus::StaleHandle));
    assert_eq!([of_world, of_frame].map(|view| ember_view_destroy(view)), [EmberStatus::Ok; 2]);
}
