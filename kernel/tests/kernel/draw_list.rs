//! Culling, ordering and merging into batches, and frames that copy only what is drawn.

use emberlane::draw::{Bounds, Camera, Frame, Item, SortKey, ViewOptions, content_id};
use emberlane::effect::{Blend, Geometry, Texture};
use emberlane::glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use emberlane::{Program, SimdLevel, Spawn, World};
use fastrand::Rng;

use crate::support::check::assert_near;
use crate::support::drawing::{Written, listed};
use crate::support::effects::shot;
use crate::support::rig::compile;
use crate::support::with;

/// One square with this side, which has the texture with this index.
fn square(side: f32, blend: Blend, texture: usize) -> Program {
    compile(&with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        effect.textures = vec![Texture::new("a"), Texture::new("b")];
        let pool = &mut effect.pools[0];
        (pool.look.size, pool.draw.material.blend, pool.draw.material.texture) =
            (side.into(), blend, Some(texture));
    }))
}

fn world_of<'a>(squares: impl IntoIterator<Item = (&'a Program, Vec3)>) -> World {
    with(World::new(), |world| {
        squares.into_iter().for_each(|(program, at)| _ = world.spawn(program, Spawn::at(at)).unwrap());
        world.step(0.01);
    })
}

/// From +Z, with a right angle of view.
fn projection() -> Mat4 {
    let depth = Vec4::new(0.0, 0.0, -1.0, 50.0);
    Mat4::from_cols(Vec4::X, Vec4::Y, depth * 0.5, depth).transpose()
}

fn options(view_projection: Option<Mat4>) -> ViewOptions<'static> {
    ViewOptions::new(Camera::perspective(Vec3::Z * 50.0, Vec3::NEG_Z, Vec3::Y, 1.57, 500), view_projection)
}

fn batches(world: &World, options: &ViewOptions<'_>) -> usize {
    listed(&Vec::from_iter(world.view().items()), options).batches().len()
}

#[test]
fn blended_items_are_regrouped_only_where_they_do_not_overlap() {
    let programs = [0, 1].map(|texture| square(1.0, Blend::Alpha, texture));
    let row = |apart: f32| {
        world_of((0..8).map(|n| (&programs[n % 2], Vec3::new((n as f32 - 4.0) * apart, 0.0, n as f32 * 0.1))))
    };
    assert_eq!(batches(&row(10.0), &options(Some(projection()))), 2);
    assert_eq!(batches(&row(10.0), &options(None)), 8);
    assert_eq!(batches(&row(0.1), &options(Some(projection()))), 8);
}

#[test]
fn additive_items_are_regrouped_anywhere_but_across_a_break() {
    let programs = [0, 1].map(|texture| square(1.0, Blend::Additive, texture));
    let world = world_of((0..8).map(|n| (&programs[n % 2], Vec3::Z * n as f32)));
    assert_eq!(batches(&world, &options(None)), 2);
    let breaks = [SortKey::new(0, 0.0, 46.5)];
    let list = listed(&Vec::from_iter(world.view().items()), &with(options(None), |it| it.breaks = &breaks));
    assert_eq!(
        Vec::from_iter(list.batches().iter().map(|batch| (batch.section, batch.entries.len()))),
        [(0, 2), (0, 2), (1, 2), (1, 2)]
    );
}

#[test]
fn given_sections_come_before_the_order_of_keys_and_can_leave_items_out() {
    let program = square(1.0, Blend::Alpha, 0);
    let world = world_of([0.0, 0.0, 1.0, 2.0, 3.0, 4.0].map(|z| (&program, Vec3::Z * z)));
    // The last item is past the end of these.
    let sections = [Some(7), Some(2), None, Some(7), Some(2)];
    let mut items = Vec::from_iter(world.view().items());
    for _ in 0..2 {
        let list = listed(&items, &with(options(None), |it| it.sections = Some(&sections)));
        assert_eq!(Vec::from_iter(list.entries().iter().map(|entry| entry.item)), [1, 4, 0, 3]);
        let batches = list.batches().iter().map(|batch| (batch.section, batch.entries.len()));
        assert_eq!(Vec::from_iter(batches), [(2, 2), (7, 2)]);
        // The first two tie, and are now out of the order of their instances.
        items.swap(0, 1);
    }
}

#[test]
fn programs_share_a_batch_by_the_content_of_their_textures() {
    let programs = [(); 3].map(|()| square(1.0, Blend::Alpha, 0));
    let world = world_of(programs.iter().map(|program| (program, Vec3::ZERO)));
    let (items, mut list) = (Vec::from_iter(world.view().items()), emberlane::draw::DrawList::new());
    let images = [[7; 12], [7; 12], with([7; 12], |pixels| pixels[11] = 8)];
    list.fill(&items, &options(None), |item, entry| {
        item.batch_key(&item.passes()[0], |_| content_id(3, &images[entry.item]))
    });
    assert_eq!(Vec::from_iter(list.batches().iter().map(|batch| batch.entries.clone())), [0..2, 2..3]);
    assert_ne!(content_id(3, &images[0]), content_id(1, &images[0]));
}

/// The corners of the rectangle that an item covers on the screen.
fn on_screen(item: &Item<'_>) -> [Vec2; 2] {
    let Bounds { min, max } = item.bounds();
    let corners = [min, max, min.with_z(max.z), max.with_z(min.z)]
        .map(|corner| projection().project_point3(corner).xy());
    [Vec2::min, Vec2::max].map(|pick| corners.into_iter().reduce(pick).unwrap())
}

#[test]
fn no_two_items_change_places_if_that_could_show() {
    let (mut random, mut swaps) = (Rng::with_seed(1), 0);
    let blends = [Blend::Alpha, Blend::Additive, Blend::Multiply];
    let programs = Vec::from_iter((0..12).map(|n| square([1.0, 9.0][n / 6], blends[n % 3], n % 2)));
    for _ in 0..20 {
        let place =
            |random: &mut Rng| Vec3::new(random.f32() - 0.5, random.f32() - 0.5, random.f32() * 0.2) * 70.0;
        let world = world_of((0..150).map(|_| (&programs[random.usize(..12)], place(&mut random))));
        let (mut items, options) = (Vec::from_iter(world.view().items()), options(Some(projection())));
        random.shuffle(&mut items);
        let list = listed(&items, &options);
        let order = Vec::from_iter(list.entries().iter().map(|entry| &items[entry.item]));
        assert_eq!(order.len(), items.len());
        for (index, later) in order.iter().enumerate() {
            for earlier in order[..index]
                .iter()
                .filter(|it| it.sort_key(&options.camera) > later.sort_key(&options.camera))
            {
                let ([low, high], [other_low, other_high]) = (on_screen(earlier), on_screen(later));
                let [blend, other] = [earlier, later].map(|item| item.draw().material.blend);
                assert!(
                    low.cmpgt(other_high).any()
                        || other_low.cmpgt(high).any()
                        || (blend == other && blend != Blend::Alpha)
                );
                swaps += 1;
            }
        }
        for batch in list.batches() {
            let material = &order[batch.entries.start].draw().material;
            assert!(order[batch.entries.clone()].iter().all(|item| item.draw().material == *material));
        }
    }
    assert!(swaps > 10_000);
}

#[test]
fn what_is_out_of_view_or_hidden_is_in_no_list_and_no_lean_frame() {
    let hidden =
        compile(&with(shot(Vec3::ZERO, Vec3::X), |effect| effect.pools[0].draw.geometry = Geometry::Hidden));
    let (shown, options) = (compile(&shot(Vec3::ZERO, Vec3::X)), options(Some(projection())));
    let world = world_of([(&shown, Vec3::X * 90.0), (&hidden, Vec3::ZERO), (&shown, Vec3::Y)]);
    let items = Vec::from_iter(world.view().items());
    assert_eq!(Vec::from_iter(listed(&items, &options).entries().iter().map(|entry| entry.item)), [2]);

    let mut frame = Frame::new();
    for (advances, velocity) in [(false, Vec3::ZERO), (true, Vec3::X)] {
        frame.copy_drawn(world.view(), advances, |item| options.may_see(item));
        let expected = with(items[2].particles().next().unwrap(), |it| {
            (it.id, it.age, it.life, it.velocity) = (0, 0.0, 0.0, velocity)
        });
        assert_eq!(Vec::from_iter(frame.view().items().flat_map(|item| item.particles())), [expected]);
        let ahead = Vec::from_iter(frame.view().advanced(2.0).items());
        let corners = Written::new(&ahead, &options, SimdLevel::best(), 1).vertices;
        assert_near(
            Vec3::from(corners[0].position).midpoint(corners[2].position.into()),
            expected.position + velocity * 2.0,
            1e-5,
        );
    }
}
