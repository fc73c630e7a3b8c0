//! Prints the figures in `docs/gpu-simulation.md`: a step on the GPU, against a copy of as many bytes.
//!
//! Each is timed over a batch, from the first call until the device is idle. Rivals take turns, so that
//! a busy machine slows both alike.

use std::error::Error;
use std::time::Instant;

use emberlane::draw::Camera;
use emberlane::effect::*;
use emberlane::glam::Vec3;
use emberlane::offload::Recipe;
use emberlane::{Effect, Program, Spawn, World};
use emberlane_wgpu::{DrawList, Renderer, Simulator, Target, Viewpoint};

const DT: f32 = 1.0 / 60.0;
/// A step reads position, velocity, age, life and id, and writes all of its columns but the last two of those.
const COLUMNS_READ: u64 = 9;
const COLUMNS_KEPT: u64 = 2;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Bench {
    device: wgpu::Device,
    queue: wgpu::Queue,
    simulator: Simulator,
    /// Enough steps that the wait for the device is a small part of their time.
    batch: u32,
    rounds: usize,
}

fn main() -> Outcome {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    println!(
        "{} ({})",
        adapter.get_info().name,
        if is_software { "SOFTWARE, not a GPU" } else { "hardware" }
    );

    let (batch, rounds) = if is_software { (1, 5) } else { (64, 21) };
    let bench = Bench { simulator: Simulator::new(&device, &queue), device, queue, batch, rounds };
    for particles in [1_000_000, 10_000_000] {
        bench.stepping("fountain", &field(particles, false))?;
        bench.stepping("storm", &field(particles, true))?;
    }
    bench.sorting(1_000_000)
}

/// Gravity, drag and curves. A storm also has noise, an attractor and a floor.
fn field(particles: u32, is_storm: bool) -> Effect {
    let (mut effect, mut emitter, mut pool) = (Effect::default(), Emitter::new(0), Pool::default());
    (emitter.fill, emitter.speed) = (true, Interval::new(6.0, 10.0).into());
    emitter.direction = Direction::cone(Vec3::Y, 0.4);
    (pool.capacity, pool.life) = (Some(particles), Some(Interval::new(1.0, 2.0).into()));
    (pool.gravity, pool.drag) = ((Vec3::NEG_Y * 9.8).into(), 0.3.into());
    pool.look.size = Interval::new(0.02, 0.04).into();
    pool.look.angle = Expr::<f32>::rand_between(-1.0, 1.0) * Expr::age();
    pool.look.alpha = Curve::linear([(0.0, 0.0), (0.2, 1.0), (1.0, 0.0)]).into();
    pool.look.color = Curve::linear([(0.0, Vec3::ONE), (1.0, Vec3::X)]).into();
    pool.draw.material.blend = Blend::Additive;
    if is_storm {
        pool.step.force = Expr::waves(4.0, 0.8, 0.0, 0.0) + Expr::attract(Expr::placed(Vec3::Y), 3.0);
        let floor = Solid::Plane { point: Vec3::NEG_Y * 0.1, normal: Vec3::Y };
        pool.colliders.push(Collider::new(floor, Response::Bounce(0.4.into())));
    }
    (effect.emitters, effect.pools) = (vec![emitter], vec![pool]);
    effect
}

impl Bench {
    fn start(&self, program: &Program) -> Outcome<World> {
        let (mut world, spawn) = (World::new(), Spawn::default().seeded(1));
        self.simulator.check(program, &spawn).remove(0)?;
        self.simulator.spawn(&mut world, program, spawn)?;
        world.step(DT);
        Ok(world)
    }

    fn stepping(&self, name: &str, effect: &Effect) -> Outcome {
        let program = Program::compile(effect)?;
        let (mut world, particles) =
            (self.start(&program)?, program.capacities().map(u64::from).sum::<u64>());
        let crossed = 4 * (COLUMNS_READ + Recipe::new(&program, 0)?.column_count() as u64 - COLUMNS_KEPT);
        // A copy crosses each of its bytes twice.
        let pairs = self.buffers(particles * crossed / 2);
        let mut step = || {
            world.step(DT);
            self.simulator.submit();
        };
        let mut copy = || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            pairs.iter().for_each(|[from, to]| encoder.copy_buffer_to_buffer(from, 0, to, 0, None));
            self.queue.submit([encoder.finish()]);
        };
        let [step, copy] = self.race([&mut step, &mut copy])?;
        let rate = |milliseconds: f64| (particles * crossed) as f64 / milliseconds / 1e6;
        println!(
            "{name} {particles}, {crossed} B each: step {step:.3} ms ({:.1} GB/s), copy {copy:.3} ms ({:.1} GB/s), ratio {:.2}",
            rate(step),
            rate(copy),
            step / copy
        );
        Ok(())
    }

    /// `prepare` for a view, which is nearly all the sort.
    fn sorting(&self, particles: u32) -> Outcome {
        let mut effect = field(particles, false);
        (effect.pools[0].draw.material.blend, effect.pools[0].draw.order) =
            (Blend::Alpha, Order::BackToFront);
        let program = Program::compile(&effect)?;
        let mut world = self.start(&program)?;
        (0..10).for_each(|_| world.step(DT));
        let (mut renderer, mut list) = (Renderer::new(&self.device, &self.queue)?, DrawList::new());
        renderer.add_program(&program, &[])?;
        let camera = Camera::perspective(Vec3::Z * 14.0, Vec3::NEG_Z, Vec3::Y, 0.8, 1080);
        let view = Viewpoint::from_camera(
            camera,
            [1920, 1080],
            0.1..100.0,
            Target::new(wgpu::TextureFormat::Rgba8Unorm),
        );
        let mut prepare = || renderer.prepare(world.view().items(), &mut [(&mut list, &view)]);
        prepare()?;
        let [sort] = self.race([&mut || _ = prepare()])?;
        println!("sorting {particles}: {sort:.3} ms");
        Ok(())
    }

    /// Sources and destinations for a copy of `bytes`.
    fn buffers(&self, bytes: u64) -> Vec<[wgpu::Buffer; 2]> {
        let (most, usage) = (
            self.device.limits().max_buffer_size,
            wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        );
        // Some devices compress zeros, and would copy them faster than their memory allows.
        let noise: Vec<_> =
            (0..most.min(bytes) as u32 / 4).map(|at| at.wrapping_mul(at ^ 0x9E37_79B9)).collect();
        let filled = |size: u64| {
            let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
            let buffer = self.device.create_buffer(&descriptor);
            self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&noise[..size as usize / 4]));
            buffer
        };
        (0..bytes).step_by(most as usize).map(|start| [most.min(bytes - start); 2].map(filled)).collect()
    }

    /// The median milliseconds of one call of each rival. The first round only warms up.
    fn race<const N: usize>(&self, mut rivals: [&mut dyn FnMut(); N]) -> Outcome<[f64; N]> {
        let mut times = [const { Vec::new() }; N];
        for round in 0..=self.rounds {
            for (rival, times) in rivals.iter_mut().zip(&mut times) {
                let start = Instant::now();
                (0..self.batch).for_each(|_| rival());
                self.device.poll(wgpu::PollType::wait_indefinitely())?;
                times
                    .extend((round > 0).then(|| start.elapsed().as_secs_f64() * 1e3 / f64::from(self.batch)));
            }
        }
        Ok(times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        }))
    }
}
