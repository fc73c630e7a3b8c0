//! How a renderer gets at the columns: borrowed, copied, or between two ticks.

use emberlane::SimdLevel;
use emberlane::draw::{Frame, ParticleIndex, View};
use emberlane::effect::{Expr, Space};
use emberlane::glam::{Affine3A, Vec3};

use crate::support::check::assert_near;
use crate::support::digest::{all_columns, draw_hash};
use crate::support::effects::{add_node, aim, burst, fountain};
use crate::support::invariants::assert_bounds_hold;
use crate::support::rig::{Rig, front_camera};
use crate::support::scene::{Scene, animated, plain, whole_cast};
use crate::support::{FRAME, with};

fn finished_scene() -> Scene {
    let mut scene = Scene::new(&plain::SCRIPT, SimdLevel::best());
    scene.play(|world, _, dt| world.step(dt));
    scene
}

fn copy_of(view: View<'_>) -> Frame {
    with(Frame::new(), |frame| frame.copy_from(view))
}

#[test]
fn columns_are_aligned_and_equally_long() {
    let Scene { world, .. } = finished_scene();
    let frame = copy_of(world.view());
    for item in world.view().items().chain(frame.view().items()) {
        assert_eq!(item.runs().map(|run| run.len()).sum::<usize>(), item.count());
        for run in item.runs() {
            all_columns(&run)
                .iter()
                .for_each(|column| assert_eq!((column.len(), column.as_ptr().addr() % 64), (run.len(), 0)));
        }
    }
    assert_eq!(world.view().items().map(|item| item.count() as u64).sum::<u64>(), world.live());
}

#[test]
fn a_plain_pool_has_no_columns_for_angle_or_frame() {
    let mut rig = Rig::new(&fountain(100.0));
    let run = rig.step(0.1).item().runs().next().unwrap();
    assert_eq!((run.angle(), run.frame()), (None, None));
}

#[test]
fn an_index_past_the_end_names_no_particle() {
    let mut rig = Rig::new(&burst(3, 1.0));
    let item = rig.step(FRAME).item();
    let exists =
        [(0, 2), (0, 3), (1, 0)].map(|(run, lane)| item.particle(ParticleIndex { run, lane }).is_some());
    assert_eq!(exists, [true, false, false]);
}

#[test]
fn a_frame_shows_on_another_thread_what_the_view_showed() {
    let summary = |view: View<'_>| {
        let headers =
            view.items().map(|item| (item.instance(), item.transform(), item.sort_key(&front_camera())));
        (draw_hash(view.items()), draw_hash(view.advanced(0.01).items()), headers.collect::<Vec<_>>())
    };
    let Scene { mut world, .. } = finished_scene();
    let (frame, expected) = (copy_of(world.view()), summary(world.view()));
    let render_thread = std::thread::spawn(move || summary(frame.view()));
    world.step(FRAME);
    drop(world);
    assert!(render_thread.join().unwrap() == expected);
}

#[test]
fn copying_replaces_what_a_frame_held() {
    let mut frame = copy_of(Rig::new(&fountain(1000.0)).step(0.5).world.view());
    let mut small = Rig::new(&burst(3, 1.0));
    frame.copy_from(small.step(FRAME).world.view());
    assert_eq!(draw_hash(frame.view().items()), draw_hash(small.world.view().items()));
}

#[test]
fn an_advanced_view_moves_particles_on_at_their_instances_playback_speed() {
    let effect = with(burst(1, 9.0), |effect| {
        aim(&mut effect.emitters[0], Vec3::X * 10.0);
        effect.pools[0].space = Space::Local;
    });
    let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(2.0)));
    rig.step(1.0);
    let x = |view: View<'_>| view.items().next().unwrap().particles().next().unwrap().position.x;
    for playback in [1.0, 0.5, 0.0] {
        let view = rig.control(|controls| controls.playback = playback).world.view();
        assert_near(x(view.advanced(0.1)), 20.0 + 2.0 * playback, 1e-4);
        assert_near(x(view.advanced(0.1).advanced(-0.3)), 20.0 - 4.0 * playback, 1e-4);
        assert_near(x(copy_of(view.advanced(0.1)).view().advanced(0.1)), 20.0 + 4.0 * playback, 1e-4);
        assert_eq!(x(view.advanced(f32::NAN)), x(view));
    }
}

#[test]
fn an_undrawn_step_hides_an_instance_until_a_step_of_zero_draws_it() {
    let columns = |rig: &Rig| rig.world.view().items().flat_map(|item| item.particles()).collect::<Vec<_>>();
    for (effect, _) in whole_cast() {
        let [mut drawn, mut undrawn] = [(); 2].map(|()| Rig::new(&effect));
        (0..15).for_each(|_| undrawn.world.begin_undrawn(FRAME).finish());
        assert!(undrawn.world.live() > 0 && columns(&undrawn).is_empty());
        assert!(columns(undrawn.step(0.0)) == columns(drawn.run(15, FRAME)));
        assert_bounds_hold(undrawn.world.view(), &front_camera());
    }
}

#[test]
fn a_paused_instance_shows_what_its_look_makes_of_the_hosts_changes() {
    type Change = fn(&mut Rig) -> &mut Rig;
    let changes: [(Expr<Vec3>, Change); 4] = [
        (Expr::position(), |rig| rig.call(|world, _| world.shift_origin(Vec3::X))),
        (Expr::camera(), |rig| rig.surround(|environment| environment.camera = Vec3::X)),
        (Expr::node(0), |rig| rig.bind(0, Vec3::X)),
        (Expr::placed(Vec3::ZERO), |rig| rig.move_to(Vec3::X)),
    ];
    for (point, change) in changes {
        let mut effect = with(burst(1, 9.0), |effect| _ = add_node(effect, None, Vec3::ZERO));
        effect.pools[0].look.size = (point.x() + 1.0).into();
        let mut rig = Rig::new(&effect);
        assert_eq!(rig.step(FRAME).control(|controls| controls.paused = true).only().size, 1.0);
        assert_eq!(change(&mut rig).step(FRAME).only().size, 2.0, "{:?}", effect.pools[0].look.size);
    }
}

#[test]
fn a_frame_has_the_quads_and_the_order_of_an_animated_view() {
    let mut scene = Scene::new(&animated::SCRIPT, SimdLevel::best());
    scene.play(|world, _, dt| world.step(dt));
    let (frame, camera) = (copy_of(scene.world.view()), front_camera());
    assert_eq!(draw_hash(frame.view().items()), draw_hash(scene.world.view().items()));
    for (copy, item) in frame.view().items().zip(scene.world.view().items()) {
        let [copied, borrowed] =
            [copy, item].map(|item| item.particles().map(move |particle| item.quad(&particle, &camera)));
        assert!(copied.eq(borrowed) && copy.sort_key(&camera) == item.sort_key(&camera), "{item:?}");
    }
}
