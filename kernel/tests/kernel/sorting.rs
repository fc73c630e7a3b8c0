//! The order of items, and of the particles in one.

use emberlane::draw::{Camera, Particle, Sorter};
use emberlane::effect::{Burst, Expiry, Facing, Interval, Order, Space};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, Spawn, World};

use crate::support::effects::{add_carried, add_node, burst, fountain, scatter, sprite};
use crate::support::rig::{Rig, compile, front_camera};
use crate::support::{FRAME, with};

/// Checks on the way that no particle is lost or repeated.
fn sorted(rig: &Rig, camera: &Camera) -> Vec<Particle> {
    let item = rig.item();
    let order: Vec<_> = Sorter::new().sort(&item, camera).collect();
    assert!(item.particles().map(|particle| particle.index).eq(with(order.clone(), |order| order.sort())));
    order.into_iter().map(|index| item.particle(index).unwrap()).collect()
}

/// A turned local pool of more than one run.
fn cloud(order: Order) -> Rig {
    let effect = with(fountain(20_000.0), |effect| {
        (effect.pools[0].draw.order, effect.pools[0].space) = (order, Space::Local)
    });
    with(Rig::placed(&effect, Affine3A::from_rotation_y(2.0)), |rig| {
        assert!(rig.step(0.6).stats().live > 10_000)
    })
}

#[test]
fn back_to_front_holds_for_each_camera_even_inside_the_cloud() {
    let rig = cloud(Order::BackToFront);
    for camera in [front_camera(), Camera::orthographic(Vec3::ZERO, Vec3::ONE, Vec3::Y, 9.0, 100)] {
        assert!(sorted(&rig, &camera).is_sorted_by_key(|particle| -camera.depth(particle.position)));
    }
}

#[test]
fn oldest_first_goes_by_age_and_unsorted_by_lane() {
    assert!(sorted(&cloud(Order::OldestFirst), &front_camera()).is_sorted_by_key(|particle| -particle.age));
    assert!(sorted(&cloud(Order::Unsorted), &front_camera()).is_sorted_by_key(|particle| particle.index));
}

#[test]
fn ties_go_to_the_older_and_hold_still_while_others_die() {
    for order in [Order::BackToFront, Order::OldestFirst] {
        let effect = with(burst(50, 1.0), |effect| {
            effect.emitters[0].bursts.push(Burst::new(0.005, 50));
            (effect.pools[0].life, effect.pools[0].draw.order) =
                (Some(Interval::new(0.5, 1.0).into()), order);
        });
        let mut rig = Rig::new(&effect);
        let first = sorted(rig.step(FRAME), &front_camera());
        assert!(first.is_sorted_by_key(|particle| -particle.age));
        let (later, alive) = (sorted(rig.run(45, FRAME), &front_camera()), rig.by_id());
        assert!((20..80).contains(&later.len()));
        assert!(
            first.iter().map(|p| p.id).filter(|id| alive.contains_key(id)).eq(later.iter().map(|p| p.id))
        );
    }
}

#[test]
fn items_go_by_layer_then_from_far_to_near_then_by_instance() {
    let on_layer = |layer| with(fountain(100.0), |effect: &mut Effect| effect.pools[0].draw.layer = layer);
    let mut world = World::new();
    let spawned = [(1, -50.0), (0, 15.0), (0, 5.0), (0, -5.0), (0, 5.0), (-1, 9.0)]
        .map(|(layer, z)| world.spawn(&compile(&on_layer(layer)), Spawn::at(Vec3::Z * z)).unwrap());
    world.step(0.5);
    let mut keyed: Vec<_> =
        world.view().items().map(|item| (item.sort_key(&front_camera()), item.instance())).collect();
    keyed.sort();
    let drawn: Vec<_> = keyed.iter().map(|(key, instance)| (key.layer(), key.depth(), *instance)).collect();
    let expected = [(-1, 1.0, 5), (0, 15.0, 3), (0, 5.0, 2), (0, 5.0, 4), (0, -5.0, 1), (1, 60.0, 0)];
    assert_eq!(drawn, expected.map(|(layer, depth, number)| (layer, depth, spawned[number])));
}

#[test]
fn particles_can_go_by_life_fraction_or_by_height_in_the_world() {
    assert!(
        sorted(&cloud(Order::MostSpentFirst), &front_camera()).is_sorted_by_key(|each| -each.age / each.life)
    );
    assert!(
        sorted(&cloud(Order::LeastSpentFirst), &front_camera()).is_sorted_by_key(|each| each.age / each.life)
    );
    let mut rig = cloud(Order::LowestYFirst);
    rig.call(|world, handle| world.teleport(handle, Affine3A::from_rotation_x(2.0)));
    assert!(sorted(&rig, &front_camera()).is_sorted_by_key(|particle| particle.position.y));
}

#[test]
fn within_a_layer_items_go_by_rank_before_depth() {
    let mut world = World::new();
    let rows = [(1, -9.0, false), (0, 2.5, false), (0, -1.0, false), (0, -1.0, true), (0, 0.0, false)];
    for ((layer, rank, ranks_by_y), z) in rows.into_iter().zip(0_u8..) {
        let effect = with(burst(1, 1.0), |effect| {
            effect.pools[0].node = Some(add_node(effect, None, Vec3::Y));
            let draw = &mut effect.pools[0].draw;
            (draw.layer, draw.rank, draw.ranks_by_y) = (layer, rank, ranks_by_y);
        });
        world.spawn(&compile(&effect), Spawn::at(Vec3::new(0.0, 2.0, z.into()))).unwrap();
    }
    world.step(FRAME);
    let keys =
        with(world.view().items().map(|item| item.sort_key(&front_camera())).collect::<Vec<_>>(), |keys| {
            keys.sort()
        });
    assert_eq!(keys.iter().map(|key| key.rank()).collect::<Vec<_>>(), [-1.0, 0.0, 2.0, 2.5, -9.0]);
}

#[test]
fn chains_go_by_age_whether_or_not_their_numbers_do() {
    let lives = [Interval::new(0.5, 0.5), Interval::new(0.2, 0.9), Interval::new(0.001, 0.9)];
    for (life, carriers, expiry) in lives
        .into_iter()
        .flat_map(|it| [(it, 1, Expiry::Die), (it, 40, Expiry::Die), (it, 3, Expiry::Repeat)])
    {
        let mut effect = burst(carriers, 9.0);
        scatter(&mut effect.emitters[0], 5.0, Interval::new(0.0, 0.0));
        let wake = add_carried(&mut effect, 0, 300.0, 1.0, false);
        let pool = &mut effect.pools[wake];
        (pool.life, pool.expiry, pool.capacity) = (Some(life.into()), expiry, Some(12_000));
        pool.draw.geometry = sprite(|sprite| sprite.facing = Facing::chain(None));
        let rig = with(Rig::new(&effect), |rig| _ = rig.run(10, 0.1));
        let item = rig.world.view().items().nth(wake).unwrap();
        let particle = |index| item.particle(index).unwrap();
        let chains =
            Vec::from_iter(Sorter::new().chains(&item).map(|chain| Vec::from_iter(chain.map(particle))));
        assert_eq!(chains.len(), carriers as usize);
        for chain in &chains {
            assert!(
                chain.is_sorted_by_key(|it| it.age)
                    && chain.iter().all(|it| it.position == chain[0].position)
            );
        }
        let mut places = Vec::from_iter(chains.concat().iter().map(|it| it.index));
        places.sort();
        assert!(places.into_iter().eq(item.particles().map(|it| it.index)));
    }
}
