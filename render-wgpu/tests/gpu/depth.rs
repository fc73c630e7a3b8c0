//! The depth test, depth writes and soft particles.

use emberlane::draw::Camera;
use emberlane::effect::{Blend, Filter};
use emberlane::glam::{Vec3, Vec4};
use emberlane_wgpu::Viewpoint;

use crate::support::effects::*;
use crate::support::host::{Triangles, wall};
use crate::support::{Canvas, Rig, SIDE, float_target, front, with};

/// From 50 units in front of the origin: with and without perspective, with depth both ways, and with
/// a far plane at infinity.
fn viewpoints() -> impl Iterator<Item = Viewpoint<'static>> {
    let perspective = Camera::perspective(Vec3::Z * 50.0, Vec3::NEG_Z, Vec3::Y, 0.6, SIDE);
    let lenses = [(front().camera, 101.0), (perspective, 101.0), (perspective, f32::INFINITY)];
    [false, true].into_iter().flat_map(move |reversed| {
        let target = with(float_target(), |target| target.reversed_z = reversed);
        lenses.map(|(camera, far)| Viewpoint::from_camera(camera, [SIDE; 2], 1.0..far, target))
    })
}

#[test]
fn the_hosts_depth_hides_what_is_behind_it() {
    let Some(mut rig) = Rig::new() else { return };
    rig.add(&square(RED, 1.0, Blend::Additive), &[], Vec3::Z).add(
        &square(GREEN, 1.0, Blend::Additive),
        &[],
        Vec3::NEG_Z,
    );
    for viewpoint in viewpoints() {
        rig.prepare(&viewpoint).unwrap();
        let wall = Triangles::new(&rig, &viewpoint, &wall(0.0, Vec3::Z.extend(1.0)), true);
        let picture = rig.paint(viewpoint.target, |pass| {
            wall.draw(pass);
            rig.list.draw(pass);
        });
        picture.expect_middle([1.0, 0.0, 1.0]);
    }
}

#[test]
fn only_what_shows_of_a_material_that_writes_depth_hides_later_draws() {
    let Some(mut rig) = Rig::new() else { return };
    let behind = with(square(GREEN, 1.0, Blend::Additive), |effect| effect.pools[0].draw.layer = 1);
    let alphas = [0, 51, 204, 255].map(|alpha| [255, 0, 0, alpha]);
    for (blend, writes_depth, alpha_cutoff, expected) in [
        (Blend::Alpha, false, 0.0, [GREEN, [0.2, 1.0, 0.0], [0.8, 1.0, 0.0]]),
        (Blend::Alpha, true, 0.0, [GREEN, [0.2, 0.0, 0.0], [0.8, 0.0, 0.0]]),
        (Blend::Opaque, true, 0.5, [GREEN, GREEN, RED]),
    ] {
        let mut effect = textured(square(WHITE, 1.0, blend), Filter::Nearest);
        let material = &mut effect.pools[0].draw.material;
        (material.writes_depth, material.alpha_cutoff) = (writes_depth, alpha_cutoff);
        let picture =
            rig.only(&effect, &[image(4, &alphas)]).add(&behind, &[], Vec3::NEG_Z).picture(&front());
        [12, 14, 16].into_iter().zip(expected).for_each(|(x, color)| picture.expect(x, 16, color));
    }
}

#[test]
fn a_soft_particle_fades_into_the_depth_of_an_earlier_pass_or_of_its_own() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = square(WHITE, 1.0, Blend::Additive);
    // A depth attachment that is also read must not be written, whatever the material says.
    (effect.pools[0].draw.material.soft_depth, effect.pools[0].draw.material.writes_depth) = (0.08, true);
    rig.only(&effect, &[]);
    let multisampled = with(front(), |viewpoint| viewpoint.target.samples = 4);
    for mut plain in viewpoints().chain([multisampled]) {
        plain.depth_span = 100.0;
        rig.picture(&plain).expect_middle(WHITE);

        let mut canvas = Canvas::new(&rig, plain.target);
        let wall = Triangles::new(&rig, &plain, &wall(-2.0, Vec4::W), true);
        canvas.pass(true, |pass| wall.draw(pass));
        canvas.target.depth_read_only = true;
        let soft = with(plain, |soft: &mut Viewpoint<'_>| {
            (soft.target, soft.scene_depth) = (canvas.target, canvas.depth.as_ref())
        });
        if rig.is_on_opengl() && plain.target.samples > 1 {
            let refusal = rig.prepare(&soft).unwrap_err().to_string();
            assert_eq!(refusal, "Depth32Float must have one sample to be the scene depth on this device");
            continue;
        }
        // The wall is a quarter of the 8 soft units behind it, and smoothstep(1/4) is 5/32.
        rig.prepare(&soft).unwrap();
        rig.paint(plain.target, |pass| rig.list.draw(pass)).expect_middle([5.0 / 32.0; 3]);
        if !rig.is_on_opengl() {
            canvas.pass(false, |pass| rig.list.draw(pass));
            canvas.read().expect_middle([5.0 / 32.0; 3]);
        }
    }
}

#[test]
fn the_depth_span_is_read_from_a_hosts_matrix() {
    for viewpoint in viewpoints() {
        let span = Viewpoint::new(viewpoint.camera, viewpoint.view_projection, viewpoint.target).depth_span;
        assert!((span - viewpoint.depth_span).abs() < 0.1, "{span} for {viewpoint:?}");
    }
}

#[test]
fn a_flattened_view_shows_what_is_beyond_its_planes() {
    let Some(mut rig) = Rig::new() else { return };
    let soft =
        with(square(RED, 1.0, Blend::Additive), |effect| effect.pools[0].draw.material.soft_depth = 0.1);
    rig.add(&soft, &[], Vec3::Z * 500.0).add(&square(GREEN, 1.0, Blend::Additive), &[], Vec3::Z * -500.0);
    for viewpoint in viewpoints().filter(|viewpoint| viewpoint.camera.orthographic) {
        rig.picture(&viewpoint).expect_middle(BLACK);
        rig.picture(&viewpoint.flattened()).expect_middle([1.0, 1.0, 0.0]);
    }
}
