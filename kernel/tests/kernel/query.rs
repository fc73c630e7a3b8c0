//! Collision with the host's own geometry.

use std::sync::Mutex;

use emberlane::effect::{Interval, Obstruction, Rebound, Space, Surface};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Collision, Effect, HeightField, Sweeps};

use crate::support::check::assert_near;
use crate::support::effects::{add_gravestones, burst, fountain, scatter, shot};
use crate::support::invariants::{assert_finite, has_finite_numbers};
use crate::support::physics::{Floor, Nonsense};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

fn rain(space: Space, rebound: Option<Rebound>) -> Effect {
    with(fountain(600.0), |effect| {
        effect.pools[0].space = space;
        effect.pools[0].surfaces.push(with(Surface::new(Obstruction::Ground), |surface| {
            (surface.rebound, surface.particle_radius, surface.reports) = (rebound, 0.1.into(), true);
        }));
        add_gravestones(effect, 0);
        effect.pools[1].capacity = Some(1000);
    })
}

fn pose() -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::new(0.5, -0.7, 0.6), Quat::from_rotation_z(1.0), Vec3::Y)
}

fn run_against(rig: &mut Rig, steps: u32, physics: &dyn Collision) {
    rig.surround(|environment| environment.ground = None);
    (0..steps).for_each(|_| rig.world.begin(FRAME).against(physics).finish());
}

#[test]
fn a_floor_that_the_host_answers_for_acts_as_the_built_in_ground_does() {
    for space in [Space::World, Space::Local] {
        for rebound in [None, Some(Rebound::new(0.6))] {
            let [mut asked, mut built_in] =
                [(); 2].map(|()| Rig::placed(&rain(space, rebound.clone()), pose()));
            run_against(&mut asked, 40, &Floor(-0.5));
            built_in.surround(|environment| environment.ground = Some(Vec3::Y * -0.5)).run(40, FRAME);
            assert!(!asked.world.events().is_empty(), "nothing has hit it");
            for pool in [0, 1] {
                let [ours, expected] =
                    [&asked, &built_in].map(|rig| with(rig.pool(pool), |all| all.sort_by_key(|p| p.id)));
                assert_eq!(ours.len(), expected.len());
                ours.iter()
                    .zip(expected)
                    .for_each(|(ours, expected)| assert_near(ours.position, expected.position, 1e-3));
            }
        }
    }
}

/// The end and the radius of each sweep.
#[derive(Default)]
struct Spy(Mutex<Vec<(Vec3, f32)>>);

impl Collision for Spy {
    fn sweep(&self, Sweeps { obstruction, to: [x, y, z], radius, fraction, .. }: Sweeps<'_>) {
        assert_eq!(obstruction, Obstruction::Solids(6));
        assert!(fraction.iter().all(|&fraction| fraction == 1.0));
        self.0.lock().unwrap().extend((0..x.len()).map(|n| (Vec3::new(x[n], y[n], z[n]), radius[n])));
    }
}

#[test]
fn the_host_is_asked_once_about_each_live_particle_in_world_space() {
    let effect = with(burst(421, 9.0), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::new(1.0, 2.0));
        (effect.pools[0].space, effect.pools[0].look.size) = (Space::Local, 2.0.into());
        effect.pools[0]
            .surfaces
            .push(with(Surface::new(Obstruction::Solids(6)), |surface| surface.particle_radius = 0.5.into()));
    });
    let mut rig = Rig::placed(&effect, pose());
    for _ in 0..2 {
        let spy = Spy::default();
        run_against(&mut rig, 1, &spy);
        let sweeps = spy.0.into_inner().unwrap();
        assert_eq!(sweeps.len(), 421);
        for particle in rig.particles() {
            assert!(
                sweeps.iter().any(|&(to, radius)| to.distance(particle.position) < 1e-5 && radius == 0.5)
            );
        }
    }
}

#[test]
fn the_nearer_of_the_hosts_answer_and_a_height_field_wins() {
    let effect = with(shot(Vec3::new(0.5, 9.0, 0.5), Vec3::NEG_Y * 900.0), |effect| {
        effect.pools[0].surfaces.push(Surface::new(Obstruction::Ground));
        add_gravestones(effect, 0);
    });
    for (floor, expected) in [(1.0, 2.0), (3.0, 3.0)] {
        let mut rig = Rig::new(&effect);
        rig.world.set_height_fields(&[HeightField::new([2.0; 4], 2, Affine3A::IDENTITY).unwrap()]).unwrap();
        run_against(&mut rig, 1, &Floor(floor));
        assert_near(rig.only_in(1).position.y, expected, 1e-4);
    }
}

#[test]
fn nonsense_from_the_host_throws_no_particle_away() {
    for rebound in [None, Some(Rebound::new(1.0))] {
        let mut rig = Rig::new(&rain(Space::World, rebound));
        for _ in 0..60 {
            run_against(&mut rig, 1, &Nonsense);
            assert_finite(rig.world.view());
            assert!(rig.world.events().iter().all(has_finite_numbers));
            // No bounce adds speed, so none gets further than its launch and gravity take it.
            assert!(rig.particles().iter().all(|particle| particle.position.length() < 11.0));
        }
        assert!(!rig.world.events().is_empty(), "nothing has hit it");
    }
}
