//! Children: when and where they start, and what they take from their parents.

use emberlane::draw::Particle;
use emberlane::effect::{Interval, Shape, Space, Trigger};
use emberlane::glam::Vec3;
use proptest::prelude::*;
use proptest::sample::select;

use super::motion::Body;
use super::vector::Vector;
use super::{steps, vectors};
use crate::support::check::{Measure, assert_near, assert_uniform, for_all};
use crate::support::effects::{add_children, add_pool, aim, burst, filled, link, scatter};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

/// A child's emitter and link. Neither the parent nor the child feels any force.
#[derive(Clone, Copy, Debug)]
struct Family {
    trigger: Trigger,
    count: u32,
    inherit: f32,
    offset: Vec3,
    launch: Vec3,
}

impl Family {
    /// The age and state at `now` of the children of a `parent` that was born at time 0.
    fn children(&self, parent: &Particle, now: f64) -> (f64, Body) {
        let instant = if self.trigger == Trigger::Birth { 0.0 } else { f64::from(parent.life) };
        let Body { position, velocity } = parent.into();
        let start = position + velocity * (instant - f64::from(parent.age)) + self.offset.into();
        let velocity = Vector::from(self.launch) + velocity * self.inherit.into();
        (now - instant, Body { position: start + velocity * (now - instant), velocity })
    }
}

#[test]
fn children_start_at_their_parents_instant_and_place() {
    let trigger = select(vec![Trigger::Birth, Trigger::Death]);
    let families = (trigger, 1_u32..20, -1.0_f32..2.0, vectors(-1.0..1.0), vectors(-3.0..3.0)).prop_map(
        |(trigger, count, inherit, offset, launch)| Family { trigger, count, inherit, offset, launch },
    );
    for_all(40, (families, select(vec![Space::World, Space::Local]), steps(12)), |(family, space, steps)| {
        let mut effect = burst(30, 1.0);
        scatter(&mut effect.emitters[0], 5.0, Interval::new(0.0, 4.0));
        effect.pools[0].life = Some(Interval::new(0.001, 0.4).into());
        let child = add_pool(&mut effect, 9.0);
        effect.emitters[child].shape = Shape::Polyline(vec![family.offset]);
        aim(&mut effect.emitters[child], family.launch);
        effect.links.push(link(0, family.trigger, child, family.count, family.inherit));
        effect.pools.iter_mut().for_each(|pool| pool.space = space);

        let parents = Rig::new(&effect).step(1e-6).particles();
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let now = steps.iter().map(|&dt| f64::from(dt)).sum();
            steps.iter().for_each(|&dt| rig.world.step(dt));
            let (children, mut expected_total) = (rig.pool(child), 0);
            for (age, body) in
                parents.iter().map(|parent| family.children(parent, now)).filter(|(age, _)| *age >= 0.0)
            {
                let matches = |child: &&Particle| {
                    let gap =
                        body.position.gap(child.position.into()) + body.velocity.gap(child.velocity.into());
                    gap + age.gap(child.age.into()) < 1e-4
                };
                assert_eq!(children.iter().filter(matches).count(), family.count as usize, "{body:?}");
                expected_total += family.count as usize;
            }
            assert_eq!(children.len(), expected_total);
        }
    });
}

#[test]
fn each_link_rolls_its_own_chance_once_for_each_parent() {
    for_all(8, [0.05_f32..0.95, 0.05_f32..0.95], |chances| {
        let mut effect =
            with(burst(4000, 0.01), |effect| scatter(&mut effect.emitters[0], 1.0, Interval::default()));
        for (number, chance) in chances.into_iter().enumerate() {
            add_children(&mut effect, 0, Trigger::Death, 3, 9.0);
            effect.links[number].probability = chance;
        }
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            rig.step(FRAME);
            let [first, second] = [1, 2].map(|pool| {
                let mut places: Vec<_> =
                    rig.pool(pool).iter().map(|child| child.position.to_array().map(f32::to_bits)).collect();
                places.sort_unstable();
                assert!(places.chunk_by(|a, b| a == b).all(|siblings| siblings.len() == 3));
                with(places, Vec::dedup)
            });
            let both = first.iter().filter(|place| second.binary_search(place).is_ok()).count();
            for (fired, chance) in
                [(first.len(), chances[0]), (second.len(), chances[1]), (both, chances[0] * chances[1])]
            {
                let deviation = (4000.0 * chance * (1.0 - chance)).sqrt();
                assert_near(fired as f32, 4000.0 * chance, 5.0 * f64::from(deviation));
            }
        }
    });
}

#[test]
fn siblings_and_cousins_draw_their_own_values() {
    let mut effect = burst(100, 0.01);
    let children = add_children(&mut effect, 0, Trigger::Death, 100, 9.0);
    effect.emitters[children].shape = Shape::Box { half_extents: Vec3::splat(0.5).into() };
    assert_uniform(
        Rig::new(&effect).step(FRAME).pool(children).iter().map(|child| (child.position + 0.5).to_array()),
    );
}

#[test]
fn the_first_fill_fires_no_links_and_each_replacement_fires_both() {
    let mut effect = filled(50, 0.5);
    for trigger in [Trigger::Birth, Trigger::Death] {
        let marks = add_children(&mut effect, 0, trigger, 1, 9.0);
        effect.pools[marks].capacity = Some(1000);
    }
    let mut rig = Rig::new(&effect);
    assert_eq!(rig.step(FRAME).stats().live, 50);
    rig.run(30, FRAME);
    assert_eq!((rig.pool(1).len(), rig.pool(2).len()), (50, 50));
}
