//! Devices whose vertex shaders cannot read storage buffers.

use std::process::Command;

use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, World};
use emberlane_wgpu::{Error, Renderer, Viewpoint};
use wgpu::{Features, Limits};

use crate::support::effects::*;
use crate::support::{AS_WEBGL2, Rig, float_target, front, with};

/// The tests that are about storage buffers, or choose their own device.
const NOT_AGAIN: [&str; 6] =
    ["again_", "limits::", "simulation::", "only_the_columns", "the_timer", "ribbons::too_many_vertices"];

/// Runs this program's other tests in a process whose devices have WebGL2's limits.
fn run_again(variables: &[(&str, &str)]) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(NOT_AGAIN.iter().flat_map(|name| ["--skip", name]))
        .arg("--test-threads=1")
        .env(AS_WEBGL2, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success() && report.contains("each_mode_follows_its_formula ... ok"),
        "{report}{errors}"
    );
    if errors.contains("SKIPPED") {
        crate::support::skip();
    }
}

#[test]
fn again_within_the_limits_of_webgl2() {
    run_again(&[]);
}

/// Mesa then compiles every shader as GLSL ES 3.00, and has none of what later versions add. wgpu would sooner take
/// OpenGL 3.3, so that is hidden too.
#[test]
#[cfg(target_os = "linux")]
fn again_on_opengl_es_3_0() {
    run_again(&[
        ("WGPU_BACKEND", "gl"),
        ("LIBGL_ALWAYS_SOFTWARE", "1"),
        ("MESA_GL_VERSION_OVERRIDE", "2.1"),
        ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
    ]);
}

fn limited(change: impl FnOnce(&mut Limits)) -> Option<Rig> {
    Rig::with(with(Limits::downlevel_webgl2_defaults(), change), Features::empty())
}

/// Sprites, a chain, trails, ribbons and models, many of which are thin enough to be widened.
fn geometries() -> [(&'static str, Effect); 5] {
    let sheet = with(spray(), |effect| {
        (sprite(effect).columns, effect.textures[0].mipmaps) = (2, true);
        effect.pools[0].draw.order = Order::BackToFront;
    });
    let trail = Some(with(Trail::new(5, 0.3), |trail| trail.pixel_width = 0.5));
    let ribbon = Geometry::Ribbon(Ribbon::new(RibbonPath::Chain));
    [
        ("sprites", sheet.clone()),
        ("a chain", with(sheet, |effect| sprite(effect).facing = Facing::chain(None))),
        ("trails", with(spray(), |effect| effect.pools[0].draw.trail = trail)),
        ("ribbons", with(spray(), |effect| effect.pools[0].draw.geometry = ribbon)),
        ("models", with(cubes(spray()), |effect| skew(&mut effect.pools[0].look, 1.0))),
    ]
}

/// This takes each vertex shader with each fragment shader. The second instance starts in the middle of every buffer.
#[test]
fn each_geometry_with_each_kind_of_material_looks_as_it_does_from_the_columns() {
    let (Some(usual), Some(limited)) = (Rig::new(), limited(|_| {})) else { return };
    let mut rigs = [usual, limited];
    let wgsl =
        "fn shade(in: Fragment) -> vec4f { return in.color * vec4(in.custom.x, in.local.x, 1.0, 1.0); }";
    let shaders = rigs.each_mut().map(|rig| rig.renderer.create_shader(wgsl, None).unwrap());
    let materials: [(_, fn(&mut Material)); 3] = [
        ("plain", |_| {}),
        ("lit", |material| material.lit = true),
        ("the host's", |material| material.custom = vec![Expr::rand()]),
    ];
    let camera = emberlane::draw::Camera::perspective(
        Vec3::new(4.0, 5.0, 9.0),
        -Vec3::new(4.0, 5.0, 9.0),
        Vec3::Y,
        0.9,
        64,
    );
    let viewpoint = Viewpoint::from_camera(camera, [64; 2], 0.1..50.0, float_target());
    for (geometry, effect) in geometries() {
        for (material, change) in materials {
            let [expected, found] = [0, 1].map(|side| {
                let rig = &mut rigs[side];
                (rig.side, rig.world) = (64, World::new());
                for (layer, blend) in [(0, Blend::Alpha), (1, Blend::Additive)] {
                    let effect = with(shaded(effect.clone(), change), |effect| {
                        (effect.pools[0].draw.layer, effect.pools[0].draw.material.blend) = (layer, blend)
                    });
                    let program = rig.load(&effect, &[GRADIENT]);
                    let shader = Some(&shaders[side]).filter(|_| material == "the host's");
                    rig.renderer.set_shader(&program, 0, shader).unwrap();
                    rig.place(&program, Affine3A::from_translation(Vec3::X * (4 * layer - 2) as f32));
                }
                (0..30).for_each(|_| _ = rig.step(1.0 / 60.0));
                rig.picture(&viewpoint)
            });
            found.expect_like(&expected, &format!("{geometry}, {material}"));
        }
    }
}

#[test]
fn a_sprite_goes_up_as_one_record() {
    let Some(mut rig) = limited(|_| {}) else { return };
    let stats = rig.only(&dots(vec![Vec3::ZERO; 1000]), &[]).prepare(&front()).unwrap();
    assert!(stats.draws == 1 && (64_000..65_000).contains(&stats.bytes_uploaded), "{stats:?}");
}

#[test]
fn a_view_that_outgrows_a_buffer_is_refused_and_the_next_is_drawn() {
    let Some(mut rig) = limited(|limits| limits.max_buffer_size = 60_000) else { return };
    let error = rig.only(&dots(vec![Vec3::ZERO; 1000]), &[]).prepare(&front()).unwrap_err();
    assert!(matches!(error, Error::TooLarge { bytes: 64_000, limit: 60_000, .. }), "{error}");
    rig.only(&square(RED, 1.0, Blend::Alpha), &[]).picture(&front()).expect_middle(RED);
}

#[test]
fn a_device_with_less_than_webgl2_is_refused() {
    let limits = Limits { max_vertex_attributes: 8, ..Limits::downlevel_webgl2_defaults() };
    let Some((device, queue)) = Rig::device(limits, Features::empty()) else { return };
    let error = Renderer::new(&device, &queue).unwrap_err();
    assert_eq!(error.to_string(), "drawing needs a `max_vertex_attributes` of 16, and the device has 8");
}
