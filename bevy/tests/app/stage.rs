//! An app with a folder of assets, which may render into an image.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use bevy::app::{PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_emberlane::{EffectAsset, EmberlanePlugin, ParticleWorld};
use emberlane_wgpu::wgpu;
use tempfile::TempDir;

/// A frame, which is also Bevy's default fixed step.
pub const FRAME: Duration = Duration::from_micros(15625);
/// The picture's side in pixels. Its rows need no padding.
pub const SIDE: u32 = 128;
/// Files, shaders and pictures come from other threads. Only a test that fails waits for this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// The assets, in a folder that lasts for one test.
pub struct Folder {
    path: TempDir,
    is_watched: bool,
}

impl Folder {
    fn new() -> Self {
        Self { path: TempDir::new().unwrap(), is_watched: false }
    }

    /// One whose changes an app reloads. Write the first files before the app starts, or they count as changes.
    pub fn watched() -> Self {
        Self { is_watched: true, ..Self::new() }
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a PNG of one colour.
    pub fn write_png(&self, name: &str, color: [u8; 3]) {
        save(&self.path.path().join(name), 1, vec![color[0], color[1], color[2], 255]);
    }

    pub fn copy(&self, from: &Path, to: &Path) {
        let to = self.path.path().join(to);
        fs::create_dir_all(&to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            match entry.path() {
                folder if folder.is_dir() => self.copy(&folder, &to.join(entry.file_name())),
                file => _ = fs::copy(file, to.join(entry.file_name())).unwrap(),
            }
        }
    }
}

pub struct Stage {
    pub app: App,
    pub folder: Folder,
    target: Handle<Image>,
}

#[derive(Resource, Default)]
struct Picture(Vec<u8>);

impl Stage {
    /// An app that does not render, and whose time stands still.
    pub fn new(plugin: EmberlanePlugin) -> Self {
        Self::on(Folder::new(), plugin)
    }

    pub fn on(folder: Folder, plugin: EmberlanePlugin) -> Self {
        Self::build(folder, plugin, |app, assets| _ = app.add_plugins((MinimalPlugins, assets)))
    }

    /// The same with Bevy's renderer, or `None` if there is no graphics device.
    pub fn rendering() -> Option<Self> {
        Self::rendering_on(Folder::new())
    }

    pub fn rendering_on(folder: Folder) -> Option<Self> {
        if bevy::tasks::block_on(wgpu::Instance::default().request_adapter(&default())).is_err() {
            assert!(env::var_os("EMBERLANE_REQUIRE_GPU").is_none(), "there is no graphics device");
            // Unlike `eprintln`, this is shown for a test that passes.
            _ = std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED: there is no graphics device\n");
            return None;
        }
        let mut stage = Self::build(folder, default(), |app, assets| {
            let window =
                WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
            let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
            let plugins = DefaultPlugins.set(assets).set(window).set(render);
            app.add_plugins(
                plugins
                    .disable::<WinitPlugin>()
                    .disable::<LogPlugin>()
                    .disable::<TerminalCtrlCHandlerPlugin>(),
            );
        });
        let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        stage.target = stage.add(image);
        stage.app.init_resource::<Picture>().insert_resource(ClearColor(Color::BLACK));
        let keep =
            |read: On<ReadbackComplete>, mut picture: ResMut<Picture>| picture.0.clone_from(&read.data);
        stage.app.world_mut().spawn(Readback::texture(stage.target.clone())).observe(keep);
        Some(stage)
    }

    fn build(folder: Folder, plugin: EmberlanePlugin, add_bevy: impl FnOnce(&mut App, AssetPlugin)) -> Self {
        let mut app = App::new();
        let file_path = folder.path.path().canonicalize().unwrap().to_str().unwrap().into();
        add_bevy(
            &mut app,
            AssetPlugin { file_path, watch_for_changes_override: Some(folder.is_watched), ..default() },
        );
        app.add_plugins(plugin).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        Self { app, folder, target: default() }
    }

    /// Writes an effect, and waits until it has loaded.
    pub fn effect(&mut self, name: &str, text: &str) -> Handle<EffectAsset> {
        self.folder.write(name, text);
        self.load(name)
    }

    pub fn load(&mut self, name: &str) -> Handle<EffectAsset> {
        let server = self.app.world().resource::<AssetServer>().clone();
        let handle = server.load(name.to_owned());
        self.until(name, |_| {
            assert!(!server.load_state(&handle).is_failed(), "{:?}", server.load_state(&handle));
            server.is_loaded(&handle)
        });
        handle
    }

    pub fn asset(&self, handle: &Handle<EffectAsset>) -> EffectAsset {
        self.app.world().resource::<Assets<EffectAsset>>().get(handle).unwrap().clone()
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.app.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn particles(&mut self) -> Mut<'_, ParticleWorld> {
        self.app.world_mut().resource_mut()
    }

    /// Spawns a camera that leaves the colours as they are.
    pub fn camera(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn((
            bundle,
            RenderTarget::from(self.target.clone()),
            Tonemapping::None,
            DebandDither::Disabled,
        ))
    }

    /// Runs so many frames that each take this long.
    pub fn play(&mut self, frames: u32, each: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(each));
        for _ in 0..frames {
            self.app.update();
            assert_eq!(self.app.should_exit(), None, "wgpu has reported an error");
        }
    }

    /// Runs frames that take no time until something holds.
    pub fn until(&mut self, what: &str, holds: impl FnMut(&mut Self) -> bool) {
        assert!(self.wait(Duration::ZERO, holds), "waited in vain for {what}");
    }

    fn wait(&mut self, frame: Duration, mut holds: impl FnMut(&mut Self) -> bool) -> bool {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            self.play(1, frame);
            if holds(self) {
                return true;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        false
    }

    /// Waits for a picture with these encoded colours at these pixels. It is kept in the folder `EMBERLANE_PICTURES`.
    pub fn expect(&mut self, name: &str, expected: &[([u32; 2], [u8; 3])]) {
        // This flushes out the pictures from before the last change.
        self.play(5, FRAME);
        let mut found = Vec::new();
        // Time passes, since a reload restarts an effect, which then has to give birth again.
        let has_come = self.wait(FRAME, |stage| {
            let picture = &stage.app.world().resource::<Picture>().0;
            let pixel = |[x, y]: [u32; 2]| picture.as_chunks::<4>().0.get((y * SIDE + x) as usize).copied();
            found = Vec::from_iter(expected.iter().map(|&(at, _)| pixel(at)));
            let is_near =
                |found: [u8; 4], color: [u8; 3]| (0..3).all(|part| found[part].abs_diff(color[part]) <= 3);
            found.iter().zip(expected).all(|(found, &(_, color))| found.is_some_and(|it| is_near(it, color)))
        });
        if let Some(folder) = env::var_os("EMBERLANE_PICTURES") {
            let path = Path::new(&folder).join(format!("{name}.png"));
            save(&path, SIDE, self.app.world().resource::<Picture>().0.clone());
        }
        assert!(has_come, "{name}: expected {expected:?}, found {found:?}");
    }
}

fn save(path: &Path, side: u32, pixels: Vec<u8>) {
    let (size, format) = (Extent3d { width: side, height: side, ..default() }, TextureFormat::Rgba8UnormSrgb);
    let image = Image::new(size, TextureDimension::D2, pixels, format, RenderAssetUsages::all());
    image.try_into_dynamic().unwrap().save(path).unwrap();
}

/// One square particle that stays, with more lines for its pool.
pub fn square(side: f32, lines: &str) -> String {
    let start = "version = 2\nemitters = [{ keep = 1 }]\n[[pools]]\nspace = 'local'\nlife = false";
    format!("{start}\nlook.size = {side}\n{lines}")
}
