//! The game scene of the kernel's benchmarks, played by a headless Bevy app and by the bare kernel in turn.
//!
//! `cargo run --release -p bevy_emberlane_bench [LIST ROOT]`
//!
//! Bevy runs on one thread here, so that thread's CPU time is all of it but the driver's.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::app::PluginsState;
use bevy::asset::AssetMetaCheck;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_emberlane::emberlane::draw::{self, Bounds, Buffers, DrawList, ViewOptions, Writer, content_id};
use bevy_emberlane::emberlane::{self, Spawn};
use bevy_emberlane::{
    EffectAsset, EmberlanePlugin, ParticleDrawStats, ParticleEffect, ParticleWorld, to_affine,
};
use cpu_time::ThreadTime;

/// Instances of each effect, and the frames from one to the next.
const WAVES: u32 = 16;
const WAVE_FRAMES: u32 = 8;
const SKIPPED_FRAMES: u32 = 300;
const TIMED_FRAMES: u32 = 120;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FIELD_OF_VIEW: f32 = 0.8;
const SIDE: u32 = 1080;

fn main() -> Result {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (list, root) = match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] {
        [] => (here.join("../../benches/workloads/game.list"), here.join("../../effects")),
        [list, root] => (list.clone(), root.clone()),
        _ => return Err("give a list of effects and their root, or nothing".into()),
    };
    let names = std::fs::read_to_string(&list).map_err(|error| format!("{}: {error}", list.display()))?;
    let root = root.canonicalize().map_err(|error| format!("{}: {error}", root.display()))?;
    let ((mut app, camera), (mut empty, empty_camera)) = (headless(&root, true), headless(&root, false));
    let cast = load(&mut app, &names)?;

    let (mut bare, mut movers, mut numbers) = (Bare::new(&cast), Vec::new(), 0_u64..);
    let mut times: [Vec<f64>; 4] = default();
    for frame in 0..SKIPPED_FRAMES + TIMED_FRAMES {
        let has_wave = frame.is_multiple_of(WAVE_FRAMES) && frame / WAVE_FRAMES < WAVES;
        for ((handle, asset), number) in cast.iter().filter(|_| has_wave).zip(&mut numbers) {
            let place = Transform::from_xyz((number % 50) as f32 * 4.0, 0.0, (number / 50) as f32 * 4.0);
            let entity =
                app.world_mut().spawn((ParticleEffect::new(handle.clone()).seeded(number), place)).id();
            let spawn = Spawn::with_transform(to_affine(place.compute_affine())).seeded(number);
            let instance = bare.world.spawn(&asset.program, spawn)?;
            movers.extend(number.is_multiple_of(3).then_some((entity, instance, place.translation)));
        }
        // Drawing in software is slow, so it starts only shortly before the timing does.
        if frame == SKIPPED_FRAMES - 10 {
            let eye = bare.look_at_everything()?;
            for (app, camera) in [(&mut app, camera), (&mut empty, empty_camera)] {
                let mut camera = app.world_mut().entity_mut(camera);
                camera.insert(eye).get_mut::<Camera>().ok_or("no camera")?.is_active = true;
            }
        }
        let (sin, cos) = (frame as f32 / 60.0).sin_cos();
        let place = |center: Vec3| Transform::from_translation(center + Vec3::new(cos, 0.0, sin));
        let step = timed(|| {
            for &(_, instance, center) in &movers {
                bare.world
                    .set_transform(instance, to_affine(place(center).compute_affine()))
                    .expect("it is there");
            }
            bare.world.step(FRAME.as_secs_f32());
        });
        let list = timed(|| bare.draw());
        for &(entity, _, center) in &movers {
            app.world_mut().entity_mut(entity).insert(place(center));
        }
        let [with, without] = [&mut app, &mut empty].map(update);
        if frame >= SKIPPED_FRAMES {
            times.iter_mut().zip([step, list, with?, without?]).for_each(|(times, time)| times.push(time));
        }
    }
    if app.world().resource::<ParticleWorld>().state_hash() != bare.world.state_hash() {
        return Err("Bevy and the bare kernel have played different scenes".into());
    }

    let stats = app.world().resource::<ParticleDrawStats>().get();
    if stats.draws == 0 {
        return Err("Bevy has drawn nothing".into());
    }
    let [step, list, with, without] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!(
        "{} instances, {} items, {} particles",
        bare.world.instances().count(),
        stats.items,
        stats.particles
    );
    println!("bare: step {step:.2} ms, draw list {list:.2} ms, {} batches", bare.list.batches().len());
    println!("Bevy: frame {with:.2} ms, of which an empty one {without:.2} ms, {} draws", stats.draws);
    println!("ratio: {:.2}", (with - without) / (step + list));
    Ok(())
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Times a frame, and then waits for the device.
fn update(app: &mut App) -> Result<f64> {
    let time = timed(|| app.update());
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    app.should_exit().map_or(Ok(time), |_| Err("rendering has failed".into()))
}

/// An app, and its camera, which is not yet active.
fn headless(root: &Path, has_particles: bool) -> (App, Entity) {
    // Bevy would take Talesmith's `.meta` files for its own.
    let (file_path, meta_check) = (root.to_string_lossy().into(), AssetMetaCheck::Never);
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path, meta_check, ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() });
    let mut app = App::new();
    match has_particles {
        // The bare world has no camera either.
        true => app.add_plugins((plugins, EmberlanePlugin { follows_camera: false, ..default() })),
        false => app.add_plugins(plugins.disable::<LogPlugin>()),
    };
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(app.world_mut().resource_mut::<Assets<Image>>().add(image));
    let projection = Projection::from(PerspectiveProjection { fov: FIELD_OF_VIEW, ..default() });
    let off = Camera { is_active: false, ..default() };
    let camera = app
        .world_mut()
        .spawn((Camera3d::default(), off, target, projection, Tonemapping::None, Msaa::Off))
        .id();
    (app, camera)
}

type Cast = Vec<(Handle<EffectAsset>, EffectAsset)>;

fn load(app: &mut App, names: &str) -> Result<Cast> {
    let server = app.world().resource::<AssetServer>().clone();
    let handles =
        names.lines().map(str::trim).filter(|name| !name.is_empty()).map(|name| server.load(name.to_owned()));
    let wait = |handle: Handle<EffectAsset>| {
        while server.load_state(&handle).is_loading() {
            app.update();
        }
        let asset = app.world().resource::<Assets<EffectAsset>>().get(&handle);
        Ok((handle, asset.ok_or("an effect has not loaded")?.clone()))
    };
    handles.map(wait).collect()
}

/// The kernel's step, and its draw list written out as vertices.
#[derive(Default)]
struct Bare {
    world: emberlane::World,
    options: Option<ViewOptions<'static>>,
    /// For each program, the numbers that stand for its textures.
    textures: std::collections::BTreeMap<usize, Vec<u64>>,
    list: DrawList,
    writer: Writer,
    vertices: Vec<draw::Vertex>,
    indices: Vec<u32>,
    shading: Vec<draw::VertexShading>,
    models: Vec<draw::ModelRecord>,
}

impl Bare {
    fn new(cast: &Cast) -> Self {
        let ids =
            |asset: &EffectAsset| asset.images.iter().map(|it| content_id(it.width, &it.pixels)).collect();
        Self {
            textures: cast.iter().map(|(_, asset)| (asset.program.id(), ids(asset))).collect(),
            ..default()
        }
    }

    /// Puts the camera above the scene, and returns its place.
    fn look_at_everything(&mut self) -> Result<Transform> {
        let all = self
            .world
            .view()
            .items()
            .map(|item| item.bounds())
            .reduce(Bounds::union)
            .ok_or("no particles")?;
        let away = emberlane::glam::Vec3::new(0.0, 0.8, 0.6);
        let position = all.min.midpoint(all.max) + away * 1.3 * all.min.distance(all.max);
        let camera =
            draw::Camera::perspective(position, -away, emberlane::glam::Vec3::Y, FIELD_OF_VIEW, SIDE);
        let eye = Transform::from_translation(position.to_array().into())
            .looking_to(-Vec3::from(away.to_array()), Vec3::Y);
        let matrix =
            Mat4::perspective_infinite_reverse_rh(FIELD_OF_VIEW, 1.0, 0.1) * eye.to_matrix().inverse();
        self.options = Some(ViewOptions::new(
            camera,
            Some(emberlane::glam::Mat4::from_cols_array(&matrix.to_cols_array())),
        ));
        Ok(eye)
    }

    fn draw(&mut self) {
        let Some(options) = &self.options else { return };
        let mut items = Vec::with_capacity(self.list.entries().len() * 5 / 4);
        items.extend(self.world.view().items());
        self.list.fill(&items, options, |item, entry| {
            item.batch_key(&item.passes()[entry.pass], |index| self.textures[&item.program().id()][index])
        });
        let total = self.list.total();
        let buffers = Buffers {
            vertices: room(&mut self.vertices, total.vertices),
            indices: room(&mut self.indices, total.indices),
            shading: room(&mut self.shading, total.shading),
            models: room(&mut self.models, total.models),
            sprites: &mut [],
        };
        self.writer.write(&self.list, &items, &self.list.job(&items, 0, 1), buffers);
    }
}

fn room<T: Clone + Default>(values: &mut Vec<T>, len: usize) -> &mut [T] {
    values.resize(values.len().max(len), T::default());
    &mut values[..len]
}
