//! What is too large is split, and what cannot run on the GPU runs on the CPU.

use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec3};
use emberlane::offload::Refusal;
use emberlane::{Effect, Spawn};
use emberlane_wgpu::Ineligible;
use wgpu::{Features, Limits};

use super::pictures::cloud;
use super::twins::Twins;
use super::{field, varied};
use crate::support::effects::{between, stretch};
use crate::support::{Rig, front, with};

fn limited(change: impl FnOnce(&mut Limits)) -> Option<Twins> {
    Rig::with(with(Limits::default(), change), Features::empty()).map(Twins::on)
}

/// Returns the reason, having seen that the picture is the CPU's own.
fn fall_back(twins: &mut Twins, effect: &Effect) -> Ineligible {
    let [ours, theirs] = twins.start(effect).step(10).pictures(&front(), 0.0);
    assert!(!twins.is_offloaded() && ours == theirs && ours.lit().count() > 300);
    twins.simulator.check(twins.program.as_ref().unwrap(), &Spawn::default()).remove(0).unwrap_err()
}

#[test]
fn a_device_without_compute_falls_back() {
    let Some(mut twins) = limited(|limits| {
        (limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroups_per_dimension) = (0, 0);
        (limits.max_compute_workgroup_size_x, limits.max_compute_workgroup_storage_size) = (0, 0);
    }) else {
        return;
    };
    assert_eq!(fall_back(&mut twins, &cloud(300, Blend::Additive, Order::Unsorted)), Ineligible::NoCompute);
}

#[test]
fn a_device_that_cannot_draw_from_storage_buffers_falls_back() {
    for (limits, reason) in [
        (Limits::downlevel_webgl2_defaults(), Ineligible::NoCompute),
        (Limits::downlevel_defaults(), Ineligible::NoVertexStorage),
    ] {
        let Some(mut twins) = limited(|it| *it = limits) else { return };
        assert_eq!(fall_back(&mut twins, &cloud(300, Blend::Additive, Order::Unsorted)), reason);
    }
}

#[test]
fn the_least_limits_of_webgpu_will_do() {
    let Some(mut twins) = limited(|limits| {
        *limits = Limits { max_storage_buffers_per_shader_stage: 5, ..Limits::downlevel_defaults() };
        (limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroup_size_x) = (128, 128);
    }) else {
        return;
    };
    twins.start(&cloud(1500, Blend::Alpha, Order::BackToFront)).step(5).expect_alike("a small device");
    let [ours, theirs] = twins.pictures(&front(), 0.0);
    ours.expect_like(&theirs, "a small device");
}

#[test]
fn an_ineligible_pool_falls_back_and_its_neighbour_does_not() {
    let Some(mut twins) = Twins::new() else { return };
    let plain = cloud(300, Blend::Additive, Order::Unsorted);
    let mut effect = with(plain.clone(), |effect| {
        effect.pools[0].draw.trail = Some(with(Trail::new(4, 0.1), |trail| trail.blend = Blend::Additive))
    });
    let reason = fall_back(&mut twins, &effect);
    assert_eq!(
        (reason.to_string().as_str(), reason),
        ("it has a trail", Ineligible::Pool(Refusal::Has("a trail")))
    );

    effect.pools.extend(plain.pools);
    effect.emitters.push(with(plain.emitters[0].clone(), |emitter| emitter.pool = 1));
    let [ours, theirs] = twins.start(&effect).step(10).pictures(&front(), 0.0);
    assert!(twins.is_offloaded() && twins.rig.world.live() == 300);
    ours.expect_like(&theirs, "one pool of two");
}

#[test]
fn a_pool_larger_than_a_binding_is_split_unless_it_is_sorted() {
    let Some(mut twins) = limited(|limits| limits.max_storage_buffer_binding_size = 1_000_000) else {
        return;
    };
    let fine = |blend, order| with(cloud(21_000, blend, order), |it| it.pools[0].look.size = 1.0.into());
    twins.start(&fine(Blend::Additive, Order::Unsorted)).step(30).expect_alike("two buffers");
    assert_eq!(twins.rig.prepare(&front()).unwrap().draws, 2);
    let [ours, theirs] = twins.pictures(&front(), 0.0);
    assert!(ours.sum().abs_diff_eq(theirs.sum(), 0.01 * theirs.sum().max_element()));

    let reason = fall_back(&mut twins, &fine(Blend::Alpha, Order::BackToFront));
    assert!(
        matches!(
            reason,
            Ineligible::TooLarge { what: "a sorted pool", bytes: 1_008_000, limit: 1_000_000, .. }
        ),
        "{reason}"
    );
}

#[test]
fn a_binding_smaller_than_a_run_falls_back() {
    let Some(mut twins) = limited(|limits| limits.max_storage_buffer_binding_size = 40_000) else { return };
    let reason = fall_back(&mut twins, &cloud(1000, Blend::Additive, Order::Unsorted));
    assert_eq!(
        reason.to_string(),
        "one run of it would take 48000 bytes in one buffer, and the limit is 40000"
    );
}

#[test]
fn a_pool_larger_than_a_dispatch_is_split() {
    let Some(mut twins) = limited(|limits| limits.max_compute_workgroups_per_dimension = 64) else { return };
    twins.start(&field(64 * 8192 + 100)).step(2).expect_alike("two dispatches");
    assert_eq!(twins.rig.prepare(&front()).unwrap().draws, 2);
}

#[test]
fn the_largest_numbers_give_finite_particles() {
    let Some(mut twins) = Twins::new() else { return };
    let (huge, any) = (Vec3::splat(1e9), || between(-1e9, 1e9));
    let effect = varied(|emitter, pool| {
        (emitter.speed, emitter.position) = (any() * 1e9, Expr::shape_point() * huge);
        (pool.life, pool.gravity, pool.drag) = (Some(between(1e-6, 1e9)), huge.into(), 0.0.into());
        pool.step.force = Expr::waves(1e9, 1e9, 0.0, 0.0) + Expr::attract(Expr::placed(Vec3::ZERO), -1e9);
        let solid = Solid::Cylinder { center: Vec3::ZERO, axis: huge, radius: 1e9, half_height: 0.0 };
        pool.colliders = vec![Collider::new(solid, Response::Bounce(1e9.into()))];
        (pool.look.size, pool.look.spin) = ((any() * Expr::age()).into(), any());
        stretch(&mut pool.look, -1e9, -1e9);
    });
    twins.start(&effect);
    for (scale, dt) in [(0.0, 0.1), (1e9, 1e-6), (-1e9, 1e30), (1e-9, 0.1)] {
        twins.both(|world, handle| world.set_transform(handle, Affine3A::from_scale(Vec3::splat(scale))));
        twins.step_by(2, dt);
        let particles = twins.read_back(twins.rig.world.view());
        assert!(twins.is_offloaded() && particles.len() == 3000);
        for particle in particles {
            let rest = Vec3::new(particle.size, particle.angle, particle.age);
            assert!((particle.position + particle.velocity + rest).is_finite(), "{particle:?}");
        }
    }
}
