//! Prints the figures in `docs/rendering.md`. Rivals take turns, so that a busy machine slows both alike.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use emberlane::draw::{Camera, Columns, Sorter};
use emberlane::effect::{Blend, Curve, Direction, Emitter, Expr, Interval, Order, Pool};
use emberlane::glam::Vec3;
use emberlane::{Effect, Program, SimdLevel, Spawn, World};
use emberlane_benches::{Cast, Contender, Game, Sweep, overview};
use emberlane_wgpu::{DrawList, Image, Renderer, Stats, Target, Timer, Viewpoint};

const SIZE: [u32; 2] = [1920, 1080];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const ROUNDS: usize = 101;
const REPLAYS: u64 = 12;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let eye = Vec3::new(3.0, 5.0, 14.0);
    let camera = Camera::perspective(eye, Vec3::Y * 2.0 - eye, Vec3::Y, 0.8, SIZE[1]);
    let (world, _) = fountains(1, 100_000, Blend::Alpha, Order::BackToFront)?;
    sorting("from outside", &world, &camera);
    sorting("from inside", &world, &Camera::perspective(Vec3::Y, -eye, Vec3::Y, 0.8, SIZE[1]));

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    println!("{} ({:?})", adapter.get_info().name, adapter.get_info().device_type);

    let viewpoint = Viewpoint::from_camera(camera, SIZE, 0.1..100.0, Target::new(FORMAT));
    for (name, (world, program)) in [
        ("1M unsorted", fountains(1, 1_000_000, Blend::Additive, Order::Unsorted)?),
        ("2000 instances of 50", fountains(2000, 50, Blend::Additive, Order::Unsorted)?),
        ("100k sorted", fountains(1, 100_000, Blend::Alpha, Order::BackToFront)?),
    ] {
        let (mut renderer, mut list) = (Renderer::new(&device, &queue)?, DrawList::new());
        renderer.add_program(&program, &[])?;
        let mut prepare = || renderer.prepare(world.view().items(), &mut [(&mut list, &viewpoint)]);
        prepare()?;
        let stats = prepare()?;
        let [ours, plain] = uploading(&device, &queue, stats.bytes_uploaded, || _ = black_box(prepare()));
        println!("{name}: {stats:?}");
        println!("  prepare {ours:.3} ms, write_buffer {plain:.3} ms, ratio {:.2}", ours / plain);
        if let Some(milliseconds) = drawing(&device, &queue, &list)? {
            println!("  the pass takes the device {milliseconds:.1} ms");
        }
    }
    game(&device, &queue)
}

/// `prepare` in each frame of the game scene, with its best time over several replays.
fn game(device: &wgpu::Device, queue: &wgpu::Queue) -> Outcome {
    let cast = Cast::from_arguments(&mut std::env::args().collect())?;
    let (mut renderer, mut list) = (Renderer::new(device, queue)?, DrawList::new());
    for (program, loaded) in &cast.0 {
        let images = loaded.images.iter().map(|image| Image::new(image.width, image.height, &image.pixels));
        renderer.add_program(program, &Vec::from_iter(images))?;
    }
    let (mut game, mut sweep) = (Game::new(&cast, SimdLevel::best(), false), Sweep::new(100_000, false));
    let (camera, view_projection) = overview(&game.kernel.world);
    let viewpoint = Viewpoint::new(camera, view_projection, Target::new(FORMAT));
    let (mut best, mut particles, mut stats, mut fastest_sweep) =
        (vec![f64::INFINITY; game.frames()], 0, Stats::default(), f64::INFINITY);
    for _ in 0..REPLAYS {
        for best in &mut best {
            game.prepare();
            game.frame();
            let start = Instant::now();
            stats = renderer.prepare(game.kernel.world.view().items(), &mut [(&mut list, &viewpoint)])?;
            (*best, particles) = (best.min(start.elapsed().as_nanos() as f64), particles + game.particles());
            queue.submit([]);
            device.poll(wgpu::PollType::wait_indefinitely())?;
        }
        for _ in 0..ROUNDS {
            let start = Instant::now();
            sweep.frame();
            fastest_sweep = fastest_sweep.min(start.elapsed().as_nanos() as f64 / sweep.particles() as f64);
        }
    }
    let each = best.iter().sum::<f64>() / (particles / REPLAYS) as f64;
    println!(
        "game: {stats:?}\n  prepare {each:.2} ns a particle, sweep {fastest_sweep:.2} ns, ratio {:.1}",
        each / fastest_sweep
    );
    Ok(())
}

/// `copies` fountains that have filled out to about `particles` each.
fn fountains(copies: u64, particles: u32, blend: Blend, order: Order) -> Outcome<(World, Program)> {
    let (mut effect, mut emitter, mut pool) = (Effect::default(), Emitter::new(0), Pool::default());
    (emitter.rate, emitter.speed) = ((particles as f32 / 1.5).into(), Interval::new(6.0, 10.0).into());
    emitter.direction = Direction::cone(Vec3::Y, 0.4);
    (pool.life, pool.gravity) = (Some(Interval::new(1.0, 2.0).into()), (Vec3::NEG_Y * 9.8).into());
    (pool.look.size, pool.look.alpha) =
        (Interval::new(0.02, 0.04).into(), Curve::linear([(0.0, 1.0), (1.0, 0.0)]).into());
    pool.look.angle = Expr::<f32>::rand_between(-1.0, 1.0) * Expr::age();
    (pool.draw.material.blend, pool.draw.order) = (blend, order);
    effect.emitters.push(emitter);
    effect.pools.push(pool);

    let (mut world, program) = (World::new(), Program::compile(&effect)?);
    for copy in 0..copies {
        world.spawn(
            &program,
            Spawn::at(Vec3::new((copy % 50) as f32, 0.0, (copy / 50) as f32) * -0.1).seeded(copy),
        )?;
    }
    (0..150).for_each(|_| world.step(1.0 / 60.0));
    Ok((world, program))
}

/// The median milliseconds of each rival. `settle` runs after each, untimed.
fn race(mut rivals: [&mut dyn FnMut(); 2], settle: impl Fn()) -> [f64; 2] {
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        for (rival, times) in rivals.iter_mut().zip(&mut times) {
            let start = Instant::now();
            rival();
            times.push(start.elapsed().as_secs_f64() * 1e3);
            settle();
        }
    }
    times.map(median)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The rival has the easier job: it compares depths alone, and leaves ties as they fall.
fn sorting(name: &str, world: &World, camera: &Camera) {
    for item in world.view().items() {
        let (mut sorter, mut keyed) = (Sorter::new(), Vec::new());
        let mut radix = || _ = black_box(sorter.sort(&item, camera));
        let mut comparing =
            || {
                keyed.clear();
                for (columns, first) in item.runs().zip((0_u32..).step_by(Columns::MAX_LEN)) {
                    let [x, y, z] = columns.position();
                    keyed.extend(x.iter().zip(y).zip(z).enumerate().map(|(lane, ((&x, &y), &z))| {
                        (camera.depth(Vec3::new(x, y, z)), first + lane as u32)
                    }));
                }
                keyed.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                black_box(&keyed);
            };
        let [ours, rival] = race([&mut radix, &mut comparing], || ());
        let (count, ratio) = (item.count(), rival / ours);
        println!("sorting {count} {name}: {ours:.3} ms, sort_unstable_by {rival:.3} ms, ratio {ratio:.2}");
    }
}

/// The calling thread's time for `prepare`, and for one `write_buffer` of as many bytes.
fn uploading(device: &wgpu::Device, queue: &wgpu::Queue, size: u64, mut prepare: impl FnMut()) -> [f64; 2] {
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let bytes = vec![1; size as usize];
    race([&mut prepare, &mut || queue.write_buffer(&buffer, 0, &bytes)], || {
        queue.submit([]);
        device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is lost");
    })
}

/// The median milliseconds of a pass that draws `list`, if the device can tell.
fn drawing(device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList) -> Outcome<Option<f64>> {
    let Some(mut timer) = Timer::new(device, queue) else { return Ok(None) };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let (view, mut times) = (&texture.create_view(&Default::default()), Vec::new());
    for _ in 0..5 {
        let mut encoder = device.create_command_encoder(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        list.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            timestamp_writes: Some(timer.pass_writes()),
            ..Default::default()
        }));
        timer.resolve(&mut encoder);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        times.push(timer.latest().ok_or("the timer gave no reading")?.as_secs_f64() * 1e3);
    }
    Ok(Some(median(times)))
}
