//! The writer's geometry is that which items define one particle at a time.

use std::cell::Cell as Counter;

use emberlane::draw::{Camera, Frame, Item, Particle, Primitive, Sorter, Vertex, VertexShading, ViewOptions};
use emberlane::effect::{
    Axes, Blend, Cell, ColorSpace, Curve, Erosion, Expr, Facing, Flipbook, Geometry, Handedness, Interval,
    MeshPart, Order, Playback, Space, Trail,
};
use emberlane::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use emberlane::{Effect, SimdLevel, Spawn, World};
use fastrand::Rng;

use crate::support::check::{assert_near, for_all};
use crate::support::drawing::{Written, from_halves, held, in_order};
use crate::support::effects::{add_model, add_node, burst, scatter, sprite, stream};
use crate::support::formulas::changing;
use crate::support::host::{Host, game};
use crate::support::rig::{Rig, compile, front_camera};
use crate::support::with;

/// Any mix of what decides a pool's geometry.
fn any_look(random: &mut Rng) -> Effect {
    let mut effect = stream(random.f32() * 150.0 + 5.0, 1.0);
    scatter(&mut effect.emitters[0], 2.0, Interval::new(1.0, 3.0));
    if random.bool() {
        effect.emitters.push(effect.emitters[0].clone());
    }
    let ends = [Vec3::X * 4.0, Vec3::Y * -3.0].map(|at| add_node(&mut effect, None, at));
    effect.nodes[0].rotation = Quat::from_rotation_y(0.7);
    effect.color_space = if random.bool() { ColorSpace::Linear } else { ColorSpace::Srgb };
    let model = with(add_model(&mut effect, Vec3::new(1.0, 0.5, -2.0)), |model| {
        if let Geometry::Model(model) = model {
            model.random_axis = random.bool();
        }
    });
    effect.meshes[0].triangles.push([2, 1, 0]);
    effect.meshes[0].parts =
        vec![MeshPart::new(1), with(MeshPart::new(1), |part| part.color = Vec4::splat(0.5))];
    let facings = [
        Facing::Camera,
        Facing::PlaneXy,
        Facing::NodePlane(0),
        Facing::Level,
        Facing::Upright,
        Facing::along_launch(0.6),
        Facing::Streak,
        Facing::Velocity,
        Facing::chain(None),
        Facing::chain(Some(ends)),
    ];
    let pool = &mut effect.pools[0];
    let quad = sprite(|sprite| {
        (sprite.facing, sprite.columns, sprite.rows) = (facings[random.usize(..facings.len())], 3, 2);
        if random.bool() {
            (sprite.extent, sprite.pivot) = (Vec2::new(2.0, 0.5), Vec2::new(0.2, -0.5));
            (sprite.shift, sprite.scroll) = (Vec3::new(0.1, 0.2, 0.3), Vec2::new(0.7, -1.3));
        }
    });
    pool.draw.geometry = if random.u8(..6) == 0 { model } else { quad };
    (pool.gravity, pool.space) =
        ((Vec3::NEG_Y * 3.0).into(), if random.bool() { Space::Local } else { Space::World });
    (pool.look.size, pool.look.alpha) =
        (Interval::new(0.2, 1.0).into(), Curve::linear([(0.0, 1.0), (1.0, 0.0)]).into());
    pool.look.color = Curve::linear([
        (0.0, Vec3::new(1.0, 0.5, 0.2)),
        (1.0, Vec3::Z * if random.bool() { 5.0 } else { 1.0 }),
    ])
    .into();
    if random.bool() {
        pool.look.angle = changing(0.0, Interval::new(-9.0, 9.0));
    }
    if random.bool() {
        pool.look.size = Expr::vec(Interval::new(0.2, 1.0), Interval::new(0.5, 2.0), 3.0);
    }
    if random.bool() {
        pool.look.rotation = Expr::rand_direction() * 2.0;
    }
    if random.u8(..3) == 0 {
        let normals = [Expr::velocity(), Vec3::NEG_Y.into(), Vec3::ZERO.into(), Expr::rand_direction() * 5.0];
        pool.look.normal = Some(normals[random.usize(..4)].clone());
    }
    let mut flip = || (random.u8(..3) == 0).then(|| Expr::age().less(0.4));
    (pool.look.flip_x, pool.look.flip_y) = (flip(), flip());
    let material = &mut pool.draw.material;
    material.blends_frames = random.bool();
    if random.bool() {
        (material.erosion, material.custom) = (Some(Erosion::default()), vec![7.0.into(), Expr::age() * 3.0]);
    }
    pool.look.flipbook = random.bool().then_some(Flipbook::new(6, Playback::Loop));
    if random.u8(..4) == 0 {
        let cell = |n: f32| {
            with(Cell::new(Vec2::splat(n / 8.0), Vec2::new(0.1, 0.2)), |it| {
                it.extent = Vec2::new(1.5, n / 2.0 + 1.0)
            })
        };
        pool.draw.cells = [0.0, 1.0, 2.0, 3.0].map(cell).into();
    }
    pool.draw.trail =
        (random.u8(..3) == 0).then(|| with(Trail::new(random.u32(2..7), 0.4), |it| it.pixel_width = 5.0));
    pool.draw.near_distance = if random.u8(..4) == 0 { 12.0 } else { 0.0 };
    pool.draw.order =
        [Order::Unsorted, Order::BackToFront, Order::OldestFirst, Order::MostSpentFirst][random.usize(..4)];
    pool.draw.material.blend = if random.bool() { Blend::Alpha } else { Blend::Additive };
    if random.u8(..6) == 0 {
        effect.axes = Axes::SCREEN;
    }
    if random.u8(..3) == 0 {
        let hand = if random.bool() { Handedness::Left } else { Handedness::Right };
        effect.convert(with(Axes::Z_UP, |axes| axes.handedness = hand), 1.5);
    }
    effect
}

/// A world of several looks, and a camera.
fn any_scene(seed: u64) -> (World, Camera) {
    let (mut random, mut world) = (Rng::with_seed(seed), World::new());
    for _ in 0..3 {
        let turn = Quat::from_rotation_x(random.f32() * 6.0);
        let place =
            Affine3A::from_scale_rotation_translation(Vec3::new(1.0, 2.0, 0.7), turn, Vec3::X * random.f32());
        world.spawn(&compile(&any_look(&mut random)), Spawn::with_transform(place).seeded(seed)).unwrap();
    }
    (0..8).for_each(|_| world.step(0.11));
    let eye = Vec3::new(3.0, 4.0, 11.0);
    let lens = if random.bool() { Camera::perspective } else { Camera::orthographic };
    (
        world,
        with(lens(eye, -eye, Vec3::Y, 1.0, 200), |camera| {
            camera.right *= if random.bool() { 1.0 } else { -1.0 }
        }),
    )
}

type Corner = (Vec3, Vec2, Vec4);

fn corner(vertex: Vertex) -> Corner {
    (vertex.position.into(), vertex.uv.into(), from_halves(vertex.color))
}

/// The quads of one pass, in the order of drawing.
fn expected_quads(item: &Item<'_>, primitive: &Primitive, camera: &Camera) -> Vec<[Corner; 4]> {
    let corners =
        |quad: emberlane::draw::Quad| [0, 1, 2, 3].map(|n| (quad.corners[n], quad.uvs[n], quad.colors[n]));
    let particles = in_order(item, camera).into_iter();
    match primitive {
        Primitive::Sprites => {
            particles.filter_map(|particle| item.quad(&particle, camera)).map(corners).collect()
        }
        Primitive::Chain => item.chain(camera, &mut Sorter::new()).map(corners).collect(),
        Primitive::Trails { .. } => particles
            .flat_map(|particle| {
                let edges = Vec::from_iter(item.ribbon(&particle, camera));
                let quad = |at: usize| {
                    [(at, 0), (at, 1), (at + 1, 1), (at + 1, 0)]
                        .map(|(edge, end)| (edges[edge].ends[end], Vec2::ZERO, edges[edge].color))
                };
                Vec::from_iter((0..edges.len() - 1).map(quad))
            })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_facing_trail_chain_and_model_is_as_its_item_defines_it() {
    let mut checked = [0; 3];
    for seed in 0..120 {
        let (world, camera) = any_scene(seed);
        let items = Vec::from_iter(world.view().advanced(if seed % 3 == 0 { 0.05 } else { 0.0 }).items());
        let options = with(ViewOptions::new(camera, None), |options| options.sprite_records = seed % 4 == 0);
        let Written { list, vertices, indices, sprites, models, .. } =
            Written::new(&items, &options, SimdLevel::best(), 1);
        for batch in list.batches() {
            let triangles = indices[batch.first.indices..][..batch.count.indices].as_chunks().0.iter().map(
                |&[a, b, c, again, third, d]| {
                    assert_eq!([again, third], [a, c]);
                    [a, b, c, d].map(|index| corner(vertices[index as usize]))
                },
            );
            let records = sprites[batch.first.sprites..][..batch.count.sprites].iter().map(|record| {
                let ([origin, across, down], [left, top, right, bottom]) =
                    ([record.origin, record.across, record.down].map(Vec3::from), record.uvs);
                let (upper, uv) = (from_halves(record.color), Vec2::new);
                let lower = upper.with_w(upper.w * record.fade);
                [
                    (origin, uv(left, top), upper),
                    (origin + across, uv(right, top), upper),
                    (origin + across + down, uv(right, bottom), lower),
                    (origin + down, uv(left, bottom), lower),
                ]
            });
            let mut quads = triangles.chain(records).filter(|quad| quad[0].0 != quad[2].0);
            let mut models = models[batch.first.models..][..batch.count.models].iter();
            for entry in &list.entries()[batch.entries.clone()] {
                let (item, primitive) =
                    (&items[entry.item], &items[entry.item].passes()[entry.pass].primitive);
                for expected in expected_quads(item, primitive, &camera) {
                    for ((position, uv, color), expected) in quads.next().unwrap().into_iter().zip(expected) {
                        assert_near(position, expected.0, 2e-3);
                        assert_near(uv, expected.1, 1e-5);
                        assert_near(color, held(item, expected.2), 4e-3);
                    }
                    checked[usize::from(*primitive == Primitive::Sprites)] += 1;
                }
                let Primitive::Models { color, .. } = *primitive else { continue };
                for (particle, record) in in_order(item, &camera).into_iter().zip(&mut models) {
                    let expected = item.model_transform(&particle).unwrap().to_cols_array_2d();
                    record
                        .transform
                        .into_iter()
                        .zip(expected)
                        .for_each(|(ours, theirs)| assert_near(Vec3::from(ours), theirs.into(), 1e-4));
                    assert_near(Vec4::from(record.color), held(item, particle.color * color), 1e-4);
                    checked[2] += 1;
                }
            }
            assert!(quads.next().is_none() && models.next().is_none(), "seed {seed}");
        }
    }
    assert!(checked.iter().all(|&count| count > 2000), "{checked:?}");
}

/// The shading records of one pass, in the order of its vertices or of its records.
fn expected_shading(item: &Item<'_>, primitive: &Primitive, options: &ViewOptions<'_>) -> Vec<VertexShading> {
    let record = |particle: &Particle| {
        let cell = |frame| {
            let [top_left, _, bottom_right, _] = item.next_uvs(&with(*particle, |it| it.next_frame = frame));
            [top_left.x, top_left.y, bottom_right.x, bottom_right.y]
        };
        let (inputs, cell, next_cell) =
            (item.shading(particle), cell(particle.frame), cell(particle.next_frame));
        VertexShading { inputs, cell, next_cell, frame_share: particle.frame_share, ..Default::default() }
    };
    let quad = |upper: &Particle, lower: &Particle| {
        [([0.0, 0.0], upper), ([1.0, 0.0], upper), ([1.0, 1.0], lower), ([0.0, 1.0], lower)]
            .map(|(local, own)| VertexShading { local, inputs: item.shading(own), ..record(upper) })
    };
    match primitive {
        Primitive::Sprites if !options.sprite_records => {
            item.particles().flat_map(|it| quad(&it, &it)).collect()
        }
        Primitive::Chain => {
            let mut records = Vec::new();
            for order in Sorter::new().chains(item) {
                let mut points = Vec::from_iter(order.map(|at| item.particle(at).unwrap()));
                if item.chain_ends().is_some() {
                    points = [&points[..1], &points, &points[points.len() - 1..]].concat();
                }
                records.extend(points.windows(2).flat_map(|pair| quad(&pair[0], &pair[1])));
            }
            records
        }
        _ => in_order(item, &options.camera).iter().map(record).collect(),
    }
}

#[test]
fn a_shaded_pass_has_a_record_for_each_vertex_or_record() {
    let (mut checked, mut blended) = (0, 0);
    for seed in 0..80 {
        let (world, camera) = any_scene(seed);
        let options = with(ViewOptions::new(camera, None), |options| options.sprite_records = seed % 2 == 0);
        for item in world.view().items() {
            let Written { list, shading, .. } = Written::new(&[item], &options, SimdLevel::best(), 1);
            let passes = list.entries().iter().map(|entry| &item.passes()[entry.pass]);
            let expected = passes.filter(|pass| pass.is_shaded());
            let expected =
                Vec::from_iter(expected.flat_map(|it| expected_shading(&item, &it.primitive, &options)));
            let (used, unused) = shading.split_at(expected.len());
            assert!(unused.iter().all(|record| *record == VertexShading::default()), "seed {seed}");
            let numbers = |records| bytemuck::cast_slice::<VertexShading, f32>(records).iter();
            numbers(used)
                .zip(numbers(&expected))
                .for_each(|(&ours, &theirs)| assert_near(ours, theirs, 1e-5));
            checked += used.len();
            blended += used.iter().filter(|it| it.frame_share > 0.0 && it.cell != it.next_cell).count();
        }
    }
    assert!(checked > 10_000 && blended > 1000, "{checked}, {blended}");
}

#[test]
fn neither_the_simd_level_nor_the_number_of_jobs_nor_a_lean_frame_changes_a_byte() {
    for seed in 0..40 {
        let ((world, camera), mut frame, lead) = (any_scene(seed), Frame::new(), (seed % 2) as f32 * 0.1);
        let (options, items) =
            (ViewOptions::new(camera, None), Vec::from_iter(world.view().advanced(lead).items()));
        let whole = Written::new(&items, &options, SimdLevel::Portable, 1);
        for (level, jobs) in SimdLevel::available().zip([7, 2, 3]) {
            assert!(
                Written::new(&items, &options, level, jobs).bytes() == whole.bytes(),
                "seed {seed}, {level}"
            );
        }
        frame.copy_drawn(world.view(), lead > 0.0, |_| true);
        let copied = Vec::from_iter(frame.view().advanced(lead).items());
        assert!(
            Written::new(&copied, &options, SimdLevel::best(), 1).bytes() == whole.bytes(),
            "seed {seed}"
        );
    }
}

#[test]
fn jobs_share_one_large_pool_evenly() {
    let mut rig = Rig::new(&burst(100_000, 1.0));
    let (items, options) = ([rig.step(0.1).item()], ViewOptions::new(front_camera(), None));
    let written = Written::new(&items, &options, SimdLevel::best(), 4);
    for job in (0..4).map(|index| written.list.job(&items, index, 4)) {
        assert!(job.count.vertices.abs_diff(100_000) <= 4 * 8192, "{job:?}");
    }
    assert_eq!(written.indices[6 * 99_999..], [0, 1, 2, 0, 2, 3].map(|corner| 4 * 99_999 + corner));
    assert_eq!(written.list.job(&items, 4, 4).count, Default::default());
}

#[test]
fn any_game_fills_exactly_the_room_that_its_list_asks_for() {
    let vertices = Counter::new(0);
    for_all(60, game(), |(effects, calls)| {
        let mut host = Host::new(&effects, SimdLevel::best());
        for (number, call) in calls.into_iter().enumerate() {
            _ = host.call(call);
            if number % 4 == 3 {
                let items = Vec::from_iter(host.world.view().items().filter(|item| item.count() < 2000));
                let written =
                    Written::new(&items, &ViewOptions::new(front_camera(), None), SimdLevel::best(), 3);
                vertices.set(vertices.get() + written.vertices.len());
            }
        }
    });
    assert!(vertices.get() > 10_000, "only {vertices:?} vertices were written");
}
