//! Fragment functions of the host's.

use emberlane::Program;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec3};
use emberlane_wgpu::Error;
use wgpu::util::DeviceExt;

use crate::support::effects::*;
use crate::support::{Rig, front, with};

const READS_A_UNIFORM: &str = "@group(3) @binding(0) var<uniform> my_tint: vec4f;
    fn shade(in: Fragment) -> vec4f { return in.color * my_tint; }";

fn show(rig: &mut Rig, effect: &emberlane::Effect, at: Vec3) -> Program {
    let program = rig.load(effect, &[]);
    rig.place(&program, Affine3A::from_translation(at));
    rig.step(1.0 / 64.0);
    program
}

#[test]
fn a_function_gets_each_of_its_inputs() {
    let Some(mut rig) = Rig::new() else { return };
    let custom = |it: &mut Material| it.custom = vec![0.25.into(), Expr::position().x(), 3.0.into()];
    let mut effect = shaded(square([1.0, 0.5, 0.0], 0.5, Blend::Additive), custom);
    sprite(&mut effect).columns = 2;
    let sprite = show(&mut rig, &effect, Vec3::new(2.0, 0.0, 46.0));
    let ribbon = show(&mut rig, &shaded(band(WHITE), custom), Vec3::Y * 10.0);
    for (program, (x, y), value, expected) in [
        (&sprite, (16, 16), "in.color.rga", [0.5, 0.25, 0.5]),
        (&sprite, (16, 16), "in.custom.xyz + in.custom.w", [0.25, 2.0, 3.0]),
        (&sprite, (16, 16), "vec3(in.uv.x, in.local)", [0.156, 0.3125, 0.5625]),
        (&sprite, (16, 16), "abs(in.position)", [0.5, 0.5, 46.0]),
        (&sprite, (16, 16), "in.normal + in.eye + vec3(in.pixel, 0.0)", [16.5, 16.5, 2.0]),
        (&sprite, (16, 16), "vec3(in.depth, in.scene_depth / 100.0, 0.0)", [4.0, 1.0, 0.0]),
        (&ribbon, (11, 6), "vec3(in.along, in.custom.xz)", [0.219, 0.25, 3.0]),
    ] {
        let wgsl = format!("fn shade(in: Fragment) -> vec4f {{ return vec4({value}, 1.0); }}");
        let shader = rig.renderer.create_shader(&wgsl, None).unwrap();
        rig.renderer.set_shader(program, 0, Some(&shader)).unwrap();
        rig.picture(&front()).expect(x, y, expected);
    }
}

#[test]
fn a_plain_pool_takes_a_function_with_a_bind_group_until_it_is_taken_away() {
    let Some(mut rig) = Rig::new() else { return };
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    }];
    let layout =
        &rig.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let [red, green] = [RED, GREEN].map(|[r, g, b]| {
        let (tint, usage) = ([r, g, b, 1.0], wgpu::BufferUsages::UNIFORM);
        let contents = bytemuck::cast_slice(&tint);
        let buffer =
            rig.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        rig.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    });
    let white = square(WHITE, 1.0, Blend::Additive);
    let [left, middle, _] = [-10.0, 0.0, 10.0].map(|x| show(&mut rig, &white, Vec3::X * x));
    let shader = rig.renderer.create_shader(READS_A_UNIFORM, Some((layout, &red))).unwrap();
    rig.renderer.set_shader(&left, 0, Some(&shader)).unwrap();
    rig.renderer.set_shader(&middle, 0, Some(&shader.with_bind_group(&green))).unwrap();
    rig.renderer.add_program(&left, &[]).unwrap();
    let row = |rig: &mut Rig| {
        let picture = rig.picture(&with(front(), |viewpoint| viewpoint.target.samples = 4));
        ([6, 16, 26].map(|x| picture.at(x, 16).to_array()), rig.stats.draws)
    };
    assert_eq!(row(&mut rig), ([RED, GREEN, WHITE], 3));
    rig.renderer.set_shader(&middle, 0, None).unwrap();
    assert_eq!(row(&mut rig), ([RED, WHITE, WHITE], 2));
}

#[test]
fn mistakes_are_errors() {
    let Some(mut rig) = Rig::new() else { return };
    let program = show(&mut rig, &square(RED, 1.0, Blend::Alpha), Vec3::ZERO);
    for (wgsl, expected) in [
        ("\nfn shade(in: Fragment) -> vec4f { return in.colour; }", "wgsl:2:"),
        ("fn shade(in: Fragment) -> vec4f { return in.color", "expected"),
        ("fn shade(in: Fragment) -> f32 { return 1.0; }", "error"),
        ("", "shade"),
        ("/*", "entry point"),
        ("override my_gain: f32; fn shade(in: Fragment) -> vec4f { return in.color * my_gain; }", "my_gain"),
        (READS_A_UNIFORM, "group: 3"),
    ] {
        let error = rig.renderer.create_shader(wgsl, None).unwrap_err();
        assert!(
            matches!(error, Error::Shader { .. }) && error.to_string().contains(expected),
            "{wgsl}: {error}"
        );
    }
    assert!(matches!(rig.renderer.set_shader(&program, 1, None), Err(Error::NoSuchPool { pool: 1, .. })));
    let stranger = Program::compile(&spray()).unwrap();
    assert!(matches!(rig.renderer.set_shader(&stranger, 0, None), Err(Error::UnknownProgram { .. })));
    rig.picture(&front()).expect_middle(RED);
}
