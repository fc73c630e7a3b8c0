//! A pool on the GPU is drawn as its twin is.

use emberlane::draw::Frame;
use emberlane::effect::*;
use emberlane::glam::{Vec3, Vec4};
use emberlane::{Effect, Spawn, World};
use emberlane_wgpu::{DrawList, Error, Simulator};

use super::field;
use super::twins::Twins;
use crate::support::effects::{
    GRADIENT, QUARTERS, add_texture, cubes, shaded, skew, sprite, textured, tints,
};
use crate::support::{Rig, float_target, front, looking, with};

/// A field that covers most of the view, in many colours.
pub fn cloud(capacity: u32, blend: Blend, order: Order) -> Effect {
    with(field(capacity), |effect| {
        let (emitter, Pool { look, draw, .. }) = (&mut effect.emitters[0], &mut effect.pools[0]);
        emitter.shape = Shape::Sphere { radius: Interval::new(0.0, 11.0).into() };
        (look.size, look.angle) = (Interval::new(2.0, 3.0).into(), Interval::new(0.0, 6.0).into());
        look.color = tints(Vec4::new(1.0, 0.1, 0.0, 0.9), Vec4::new(0.0, 0.4, 1.0, 0.9));
        (draw.material.blend, draw.order) = (blend, order);
    })
}

#[test]
fn sprites_with_a_flipbook_between_steps_and_while_they_die_out() {
    let Some(mut twins) = Twins::new() else { return };
    let mut effect = textured(cloud(300, Blend::Additive, Order::Unsorted), Filter::Linear);
    effect.pools[0].look.flipbook = Some(Flipbook::new(2, Playback::Loop));
    sprite(&mut effect).columns = 2;
    twins.start_with(&effect, &[GRADIENT]).step(20);
    for (what, lead) in [("full", 0.0), ("advanced", 0.3), ("stopped", 0.0)] {
        let [ours, theirs] = twins.pictures(&front(), lead);
        assert!(twins.is_offloaded());
        ours.expect_like(&theirs, what);
        twins.both(World::stop).step(10);
    }
}

#[test]
fn rich_materials_and_orientations() {
    let Some(mut twins) = Twins::new() else { return };
    let mut effect = textured(cloud(100, Blend::Alpha, Order::BackToFront), Filter::Linear);
    let detail = with(Detail::new(add_texture(&mut effect)), |it| {
        (it.offset, it.mask) = (Expr::age().into(), Expr::rand() * 0.5)
    });
    let mut effect = shaded(effect, |material| {
        (material.lit, material.blends_frames, material.additive) = (true, true, Some(Expr::t()));
        material.erosion =
            Some(with(Erosion::default(), |it| (it.softness, it.edge_width) = (0.5.into(), 0.6.into())));
        material.detail = Some(detail);
    });
    sprite(&mut effect).columns = 2;
    let look = &mut effect.pools[0].look;
    (look.flipbook, look.normal) = (Some(Flipbook::new(2, Playback::Loop)), Some(Expr::position()));
    skew(look, 6.0);
    let along = with(effect.clone(), |effect| sprite(effect).facing = Facing::Velocity);
    for (what, effect) in
        [("tilted", effect.clone()), ("along the velocity", along), ("meshes", cubes(effect))]
    {
        let [ours, theirs] =
            twins.start_with(&effect, &[QUARTERS, GRADIENT]).step(20).pictures(&front(), 0.0);
        assert!(twins.is_offloaded());
        ours.expect_like(&theirs, what);
    }
}

#[test]
fn meshes_that_are_sorted_and_solid_ones_that_die_out() {
    let Some(mut twins) = Twins::new() else { return };
    let (sorted, solid) = ((Blend::Alpha, Order::BackToFront), (Blend::Opaque, Order::Unsorted));
    for ((blend, order), is_skewed) in [(sorted, false), (solid, false), (solid, true)] {
        let mut effect = cubes(cloud(200, blend, order));
        if is_skewed {
            skew(&mut effect.pools[0].look, 5.0);
        }
        let draw = &mut effect.pools[0].draw;
        (draw.material.lit, draw.material.writes_depth) = (true, true);
        draw.geometry = Geometry::Model(with(Model::new(0), |model| model.random_axis = true));
        let [ours, theirs] = twins.start(&effect).step(20).both(World::stop).step(10).pictures(&front(), 0.0);
        assert!(twins.is_offloaded());
        ours.expect_like(&theirs, &format!("{blend:?}, {is_skewed}"));
    }
}

#[test]
fn each_order_is_sorted_on_the_gpu() {
    use Order::*;
    let Some(mut twins) = Twins::new() else { return };
    // Less than one block of the sort, just past a power of two, and more than one run.
    let cases = [
        (BackToFront, 9000),
        (OldestFirst, 700),
        (MostSpentFirst, 2049),
        (LeastSpentFirst, 4096),
        (LowestYFirst, 3000),
    ];
    for (order, capacity) in cases {
        let [ours, theirs] =
            twins.start(&cloud(capacity, Blend::Alpha, order)).step(5).pictures(&front(), 0.1);
        assert!(twins.is_offloaded());
        ours.expect_like(&theirs, &format!("{order:?}"));
    }
}

#[test]
fn a_converted_pool_is_sorted_by_its_authored_y() {
    let Some(mut twins) = Twins::new() else { return };
    let effect = with(cloud(3000, Blend::Alpha, Order::LowestYFirst), |effect| {
        effect.axes = Axes::SCREEN;
        effect.convert(Axes::Y_UP, 1.0);
    });
    let [ours, theirs] = twins.start(&effect).step(5).pictures(&front(), 0.0);
    assert!(twins.is_offloaded());
    ours.expect_like(&theirs, "Y turned over");
}

#[test]
fn each_view_gets_its_own_order_among_pools_on_the_cpu() {
    let Some(mut twins) = Twins::new() else { return };
    let effect =
        with(cloud(1500, Blend::Alpha, Order::BackToFront), |effect| effect.pools[0].space = Space::Local);
    let program = twins.start(&effect).program.clone().unwrap();
    let turned = emberlane::glam::Affine3A::from_rotation_y(1.0);
    twins.both(|world, handle| world.teleport(handle, turned));
    let mut others = [Spawn::at(Vec3::new(9.0, 0.0, -9.0)), Spawn::at(Vec3::new(-12.0, 0.0, 9.0))];
    others.iter_mut().for_each(|spawn| spawn.capacities = &[37]);
    twins
        .both(|world, _| others.iter().try_for_each(|spawn| world.spawn(&program, spawn.seeded(1)).map(drop)))
        .step(5);

    let (views, mut lists) =
        ([front(), looking(Vec3::X, Vec3::Y, float_target())], [DrawList::new(), DrawList::new()]);
    let (Rig { renderer, world, .. }, [one, other]) = (&mut twins.rig, &mut lists);
    renderer.prepare(world.view().items(), &mut [(one, &views[0]), (other, &views[1])]).unwrap();
    let ours = lists.map(|list| twins.rig.paint(float_target(), |pass| list.draw(pass)));
    for (ours, view) in ours.iter().zip(&views) {
        ours.expect_like(&twins.pictures(view, 0.0)[1], "one of two views");
    }
}

#[test]
fn a_steady_frame_uploads_no_particles_and_makes_nothing() {
    let Some(mut twins) = Twins::new() else { return };
    twins.start(&field(20_000)).step(1).rig.prepare(&front()).unwrap();
    let stats = twins.step(1).rig.prepare(&front()).unwrap();
    assert_eq!((stats.particles, stats.draws, stats.objects_created), (20_000, 1, 0));
    assert!(stats.bytes_uploaded < 20_000 / 2, "{stats:?}");
}

#[test]
fn another_device_refuses_to_draw_it_or_read_it_back() {
    let (Some(own), Some(adapter)) = (Rig::adapter(), Rig::adapter()) else { return crate::support::skip() };
    let open =
        |adapter: &wgpu::Adapter| pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut twins = Twins::on(Rig::on(open(&own)));
    let [first, second] = [open(&adapter), open(&adapter)];
    // The first devices of two instances look alike to wgpu.
    assert!(first.0 == twins.rig.device && second.0 != twins.rig.device);

    let program = twins.start(&field(10)).step(1).program.clone().unwrap();
    for mut other in [first, second].map(Rig::on) {
        other.renderer.add_program(&program, &[]).unwrap();
        for _ in 0..2 {
            let drawn =
                other.renderer.prepare(twins.rig.world.view().items(), &mut [(&mut other.list, &front())]);
            assert!(matches!(drawn, Err(Error::Offloaded { .. })), "{drawn:?}");
        }
        let read =
            Simulator::new(&other.device, &other.queue).read_back(twins.rig.world.view(), &mut Frame::new());
        assert!(matches!(read, Err(Error::Offloaded { .. })), "{read:?}");
    }
    assert_eq!(twins.rig.prepare(&front()).unwrap().particles, 10);
}
