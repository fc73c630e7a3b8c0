//! The guide's examples are true.

use std::path::Path;

use emberlane::{Program, Spawn, World, glam::Vec3};
use emberlane_common::{AssetPath, Context, Format, Limits, MemorySource};
use emberlane_native::Native;

const GUIDE: &str = include_str!("../../../../docs/formats/native.md");
const DRAWING: &str = include_str!("../../../../docs/formats/drawing.md");
const MESH: &[u8] = include_bytes!("../../../../effects/meshes/leaf.glb");
const IMAGE: &[u8] = include_bytes!("../../../../effects/textures/disc.png");

/// Compiles a file that has no warning, beside the guide's textures and its finished fire.
#[track_caller]
fn compiled(text: &str) -> Program {
    let fire = examples().find(|example| example.contains(r#"name = "intensity""#)).unwrap();
    let files = MemorySource::default().with("fire.ember", fire);
    let images = ["flame", "glow", "petal", "streak", "smoke", "smoke-normals", "noise"];
    let files = images.iter().fold(files, |all, name| all.with(&format!("{name}.png"), IMAGE));
    let files = ["queen.glb", "leaf.glb"].iter().fold(files, |all, name| all.with(name, MESH));
    let mut context = Context::new(&files, Limits::default());
    context.location = AssetPath::new("a.ember");
    let imported = Native.import(Path::new("a.ember"), text.as_bytes(), &mut context);
    let faults = Vec::from_iter(context.diagnostics.into_vec().iter().map(ToString::to_string));
    assert!(faults.is_empty(), "{faults:?} in {text}");
    Program::compile(&imported.unwrap().effect).unwrap()
}

fn examples() -> impl Iterator<Item = &'static str> {
    [GUIDE, DRAWING]
        .into_iter()
        .flat_map(|page| page.split("```toml").skip(1))
        .map(|rest| rest.split("```").next().unwrap())
}

#[test]
fn every_example_loads_without_warnings_and_shows_particles() {
    assert!(examples().count() >= 10);
    for example in examples() {
        let (program, mut world) = (compiled(example), World::new());
        world.spawn(&program, Spawn::at(Vec3::ZERO)).unwrap();
        let mut fed = vec![false; program.effect().pools.len()];
        for _ in 0..90 {
            world.step(1.0 / 30.0);
            world.view().items().for_each(|item| fed[item.pool()] = true);
        }
        assert!(!fed.is_empty() && !fed.contains(&false), "{example}");
    }
}

#[test]
fn every_recipe_loads_without_warnings() {
    let rows = GUIDE.lines().skip_while(|&line| line != "| For | Write |").skip(2);
    let recipes = Vec::from_iter(rows.map_while(|row| row.split('`').nth(1)));
    assert!(recipes.len() >= 7);
    for recipe in recipes {
        let (of_emitter, of_pool) = if recipe.starts_with("position") { (recipe, "") } else { ("", recipe) };
        compiled(&format!(
            "version = 2
            parameters = [{{ name = 'target', initial = [0, 3, 0] }}]
            curves.glow = [[0, 0], [1, 1]]
            [[emitters]]\nrate = 9\nspeed = 1\nshape = 'sphere'\n{of_emitter}
            [[pools]]\nlook.alpha = 'glow(t)'\n{of_pool}"
        ));
    }
}
