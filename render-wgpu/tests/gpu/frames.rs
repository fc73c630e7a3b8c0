//! Frame after frame, several views, threads and timing.

use std::time::Duration;

use emberlane::draw::Frame;
use emberlane::effect::{Blend, Order, Trail};
use emberlane::glam::Vec3;
use emberlane_wgpu::{DrawList, Timer, Viewpoint};

use crate::support::effects::*;
use crate::support::{Canvas, Rig, float_target, front, looking, with};

fn busy_scene() -> Option<Rig> {
    let mut rig = Rig::new()?;
    let sorted = with(spray(), |effect| {
        (effect.pools[0].draw.order, effect.pools[0].draw.trail) =
            (Order::BackToFront, Some(Trail::new(4, 0.3)));
    });
    rig.add(&sorted, &[GRADIENT], Vec3::X * 5.0).add(&cubes(spray()), &[GRADIENT], Vec3::X * -5.0).step(1.0);
    Some(rig)
}

#[test]
fn a_steady_frame_creates_nothing_and_a_larger_one_grows() {
    let Some(mut rig) = busy_scene() else { return };
    assert!(rig.prepare(&front()).unwrap().objects_created > 0);
    let created = |rig: &mut Rig| rig.step(1.0 / 60.0).prepare(&front()).unwrap().objects_created;
    (0..120).for_each(|_| _ = created(&mut rig));
    assert_eq!((0..120).map(|_| created(&mut rig)).sum::<usize>(), 0);

    rig.add(&dots(vec![Vec3::Y * 15.0; 16_000]), &[], Vec3::ZERO);
    assert!(rig.picture(&front()).at(16, 0).x > 50.0);
    assert!(rig.stats.objects_created > 0);
    assert_eq!(created(&mut rig), 0);
}

#[test]
fn only_the_columns_that_are_drawn_go_up_and_only_once_for_two_views() {
    let Some(mut rig) = Rig::new() else { return };
    let mut crowd = dots(vec![Vec3::X * 9.0; 10_000]);
    (crowd.pools[0].draw.material.blend, crowd.pools[0].look.color) = (Blend::Opaque, Vec3::ONE.into());
    rig.add(&crowd, &[], Vec3::ZERO);
    // Only the view from behind can see this one.
    rig.add(&square(RED, 1.0, Blend::Opaque), &[], Vec3::Z * 70.0);
    let back = looking(Vec3::Z, Vec3::Y, float_target());
    let back = Viewpoint::from_camera(back.camera, [32; 2], 0.0..200.0, back.target);
    let mut second = DrawList::new();
    let views = &mut [(&mut rig.list, &front()), (&mut second, &back)];
    let stats = rig.renderer.prepare(rig.world.view().items(), views).unwrap();
    // Position, size and a packed colour are 20 bytes.
    assert!((200_000..210_000).contains(&stats.bytes_uploaded), "{stats:?}");

    assert_eq!(rig.paint(back.target, |pass| rig.list.draw(pass)).extent(), Some([24..26, 15..17]));
    assert_eq!(rig.paint(back.target, |pass| second.draw(pass)).extent(), Some([6..20, 12..20]));
}

#[test]
fn a_frame_draws_on_another_thread_while_the_world_steps() {
    let Some(mut rig) = busy_scene() else { return };
    let expected = rig.picture(&front());
    assert!(expected.lit().count() > 50);
    let frame = with(Frame::new(), |frame| frame.copy_from(rig.world.view()));
    let mut world = std::mem::take(&mut rig.world);
    let drawing = std::thread::spawn(move || {
        rig.renderer.prepare(frame.view().items(), &mut [(&mut rig.list, &front())]).unwrap();
        rig.paint(float_target(), |pass| rig.list.draw(pass))
    });
    world.step(0.5);
    assert!(drawing.join().unwrap() == expected);
}

#[test]
fn an_empty_world_and_a_new_list_draw_nothing() {
    let Some(mut rig) = Rig::new() else { return };
    assert_eq!(rig.paint(float_target(), |pass| rig.list.draw(pass)).extent(), None);
    assert_eq!(rig.picture(&front()).extent(), None);
}

#[test]
fn the_timer_reads_a_pass_where_there_are_timestamps() {
    let Some(plain) = Rig::new() else { return };
    assert!(Timer::new(&plain.device, &plain.queue).is_none());

    let Some(mut rig) = Rig::with(wgpu::Limits::default(), wgpu::Features::TIMESTAMP_QUERY) else { return };
    let mut timer = Timer::new(&rig.device, &rig.queue).unwrap();
    assert_eq!(timer.latest(), None);
    rig.add(&spray(), &[GRADIENT], Vec3::ZERO).step(1.0).prepare(&front()).unwrap();
    let canvas = Canvas::new(&rig, float_target());
    // The first frame is abandoned, and the others do not wait for each other.
    for frame in 0..5 {
        let mut encoder = rig.device.create_command_encoder(&Default::default());
        rig.list.draw(&mut canvas.begin(&mut encoder, true, Some(timer.pass_writes())));
        timer.resolve(&mut encoder);
        if frame > 0 {
            rig.queue.submit([encoder.finish()]);
        }
    }
    rig.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(timer.latest().unwrap() > Duration::ZERO);
}
