//! The writer's ribbons against a plain scalar definition.

use emberlane::draw::{Camera, Frame, Item, Particle, Sorter, ViewOptions};
use emberlane::effect::{
    Axes, Blend, ColorSpace, Curve, Expiry, Expr, Geometry, Handedness, Interval, Order, Ribbon, RibbonPath,
    Space,
};
use emberlane::glam::{Affine3A, Mat3, Quat, Vec3, Vec4};
use emberlane::{Effect, SimdLevel, Spawn, World};
use fastrand::Rng;

use crate::support::check::assert_near;
use crate::support::drawing::{Written, from_halves, held, in_order};
use crate::support::effects::{add_node, scatter, stream};
use crate::support::rig::compile;
use crate::support::with;

const TRAIL_SECONDS: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
struct Point {
    at: Vec3,
    /// The normal, or the way from base to tip.
    surface: Vec3,
    size: f32,
    color: Vec4,
    x: f32,
    custom: f32,
}

impl Point {
    fn lerp(self, to: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        let (at, surface) = (self.at + (to.at - self.at) * t, self.surface + (to.surface - self.surface) * t);
        let (size, x, custom) = (mix(self.size, to.size), mix(self.x, to.x), mix(self.custom, to.custom));
        Self { at, surface, size, color: self.color.lerp(to.color, t), x, custom }
    }
}

/// One pool, and where its nodes are.
struct Subject<'a> {
    item: Item<'a>,
    ribbon: &'a Ribbon,
    nodes: Option<[Vec3; 2]>,
}

impl Subject<'_> {
    fn point(&self, particle: &Particle) -> Point {
        let (item, lane) = (&self.item, particle.index.lane as usize);
        let (run, axes) =
            (item.runs().nth(particle.index.run as usize).unwrap(), Mat3::from(item.transform().matrix3));
        let size = particle.size.abs().copysign(particle.height);
        let surface = run.direction().map_or(Vec3::ZERO, |columns| {
            let direction = Vec3::from(columns.map(|column| column[lane])).normalize();
            if self.nodes.is_some() {
                axes * direction * size
            } else {
                (axes.inverse().transpose() * direction).normalize()
            }
        });
        let (x, custom) =
            (run.distance().map_or(0.0, |it| 256.0 - it[lane]), item.shading(particle).custom[0]);
        Point {
            at: particle.position,
            surface,
            size: size * item.mean_scale(),
            color: particle.color,
            x,
            custom,
        }
    }

    fn trail(&self, particle: &Particle) -> Vec<Point> {
        let (item, head, tile) = (&self.item, self.point(particle), self.ribbon.tile.unwrap_or(1.0));
        let samples = item.trail_samples(item.runs().nth(particle.index.run as usize).unwrap());
        let samples =
            Vec::from_iter(samples.map(|it| Vec3::from(it.map(|it| it[particle.index.lane as usize]))));
        let (period, mut x) = (TRAIL_SECONDS / (samples.len() - 1) as f32, head.x);
        let mut knots = Vec::from_iter(samples.iter().enumerate().map(|(back, &sample)| {
            x += sample.distance(samples[back.saturating_sub(1)]) / tile;
            Point { at: item.transform().transform_point3(sample), x, ..head }
        }));
        let reached =
            (0..).find(|&back| (back as f32 + item.trail_phase()) * period >= -item.lead()).unwrap();
        let lead = item.transform().inverse().transform_point3(head.at).distance(samples[reached]);
        let head = Point { x: knots[reached].x - lead / tile, ..head };
        knots.splice(..reached, vec![head; reached + 1]);
        knots[samples.len()] = knots[samples.len()].lerp(knots[samples.len() - 1], item.trail_phase());
        knots
    }

    fn chain(&self, particles: &[Particle]) -> Vec<Point> {
        let (item, mut knots) = (&self.item, Vec::from_iter(particles.iter().map(|it| self.point(it))));
        for next in 1..knots.len() {
            knots[next].x =
                knots[next - 1].x + (knots[next].x - knots[next - 1].x + 1.0).rem_euclid(256.0) - 1.0;
        }
        if let [.., before, last] = particles
            && item.program().effect().pools[0].expiry == Expiry::Die
        {
            let kept = (last.life - last.age - item.lead()).max(0.0) / (last.age - before.age);
            knots[particles.len() - 1] =
                knots[particles.len() - 2].lerp(knots[particles.len() - 1], kept.min(1.0));
        }
        if let (Some([base, tip]), [newest, next, ..]) = (self.nodes, particles)
            && newest.age < 2.0 * (next.age - newest.age)
        {
            let (at, first) = ((base + tip) / 2.0, knots[0]);
            let x = first.x - at.distance(first.at) / item.mean_scale() / self.ribbon.tile.unwrap_or(1.0);
            let surface = (tip - base).normalize() * first.surface.length().copysign(first.size);
            knots.insert(0, Point { at, surface, x, ..first });
        }
        knots
    }

    fn strips(&self, camera: &Camera) -> Vec<Vec<Point>> {
        if let RibbonPath::Trail { .. } = self.ribbon.path {
            return in_order(&self.item, camera).iter().map(|particle| self.trail(particle)).collect();
        }
        let particle = |at| self.item.particle(at).unwrap();
        Sorter::new()
            .chains(&self.item)
            .map(|order| self.chain(&Vec::from_iter(order.map(particle))))
            .collect()
    }

    fn length(&self, a: Point, b: Point) -> f32 {
        let half = if self.nodes.is_some() { (b.surface - a.surface) / 2.0 } else { Vec3::ZERO };
        (((b.at - a.at + half).length_squared() + (b.at - a.at - half).length_squared()) / 2.0).sqrt()
    }

    /// Hermite's cubics, with tangents from the knots on either side.
    fn curve(&self, knots: &[Point]) -> Vec<Point> {
        let (steps, mut points) = (self.ribbon.subdivisions, vec![knots[0]]);
        for n in 0..knots.len() - 1 {
            let [a, b, c, d] =
                [n.saturating_sub(1), n, n + 1, (n + 2).min(knots.len() - 1)].map(|n| knots[n]);
            let share = |other: f32| self.length(b, c) / (self.length(b, c) + other).max(1e-30);
            for t in (1..=steps).map(|step| step as f32 / steps as f32) {
                let cubic = |[p0, p1, p2, p3]: [Vec3; 4]| {
                    let tangents =
                        [(p2 - p0) * share(self.length(a, b)), (p3 - p1) * share(self.length(c, d))];
                    p1 + (p2 - p1) * (t * t * (3.0 - 2.0 * t))
                        + tangents[0] * (t * (1.0 - t) * (1.0 - t))
                        + tangents[1] * (t * t * (t - 1.0))
                };
                let point = Point { at: cubic([a.at, b.at, c.at, d.at]), ..b.lerp(c, t) };
                let bent = self.nodes.map(|_| cubic([a.surface, b.surface, c.surface, d.surface]));
                points.push(if t == 1.0 {
                    c
                } else {
                    Point { surface: bent.unwrap_or(point.surface), ..point }
                });
            }
        }
        points
    }

    /// The top and the bottom of an edge, unless rounding decides its direction.
    fn edge(&self, points: &[Point], n: usize, width: f32, camera: &Camera) -> Option<[Vec3; 2]> {
        let (point, pivot) = (points[n], self.ribbon.pivot);
        if self.nodes.is_some() {
            return Some([0.5, -0.5].map(|side| point.at + point.surface * (pivot + (side - pivot) * width)));
        }
        let mut sum = Vec3::ZERO;
        for pair in
            points[n.saturating_sub(1)..].windows(2).take(n.min(1) + 1).filter(|it| it[0].at != it[1].at)
        {
            let seen = if camera.orthographic { camera.forward } else { point.at - camera.position };
            let sight = if point.surface == Vec3::ZERO {
                seen.normalize()
            } else {
                -pair[0].surface.midpoint(pair[1].surface)
            };
            let top =
                (pair[1].at - pair[0].at).cross(sight) * camera.up.cross(camera.right).dot(camera.forward);
            sum += Some(top).filter(|top: &Vec3| top.length() > 2e-3)?.normalize();
            (sum.length() > 0.3).then_some(())?;
        }
        Some([0.5, -0.5].map(|side| point.at + sum.normalize_or_zero() * point.size * width * (side - pivot)))
    }
}

fn any_ribbon(random: &mut Rng) -> Effect {
    let mut effect = stream(random.f32() * 60.0 + 3.0, 0.7);
    scatter(&mut effect.emitters[0], 2.0, Interval::new(1.0, 3.0));
    if random.bool() {
        effect.emitters.push(with(effect.emitters[0].clone(), |emitter| emitter.rate = 9.0.into()));
    }
    let nodes = [Vec3::X, Vec3::new(2.0, 3.0, 0.5)].map(|at| add_node(&mut effect, None, at));
    let paths =
        [RibbonPath::trail(random.u32(4..9), TRAIL_SECONDS), RibbonPath::Chain, RibbonPath::Between(nodes)];
    let ribbon = with(Ribbon::new(paths[random.usize(..3)]), |ribbon| {
        (ribbon.width, ribbon.alpha) = (Expr::u() * -0.7 + 1.2, Expr::u() * -1.0 + 1.0);
        ribbon.color = Expr::rgba(Expr::u() * 2.0, 0.5, Expr::u() * -0.5 + 1.0, 0.8);
        ribbon.tile = [None, Some(0.4), Some(0.05)][random.usize(..3)];
        (ribbon.pivot, ribbon.subdivisions) =
            ([0.0, 0.5, -0.8][random.usize(..3)], [1, 1, 2, 5][random.usize(..4)]);
    });
    effect.color_space = if random.bool() { ColorSpace::Linear } else { ColorSpace::Srgb };
    let pool = &mut effect.pools[0];
    (pool.draw.geometry, pool.gravity) = (Geometry::Ribbon(ribbon), (Vec3::NEG_Y * 6.0).into());
    pool.space = if random.bool() { Space::Local } else { Space::World };
    (pool.look.size, pool.look.color) = (
        Interval::new(0.2, 1.0).into(),
        Curve::linear([(0.0, Vec3::ONE), (1.0, Vec3::new(0.2, 0.5, 0.9))]).into(),
    );
    pool.look.normal = (random.u8(..3) == 0).then(|| Expr::rand_direction() + Vec3::Z * 3.0);
    pool.look.flip_y = (random.u8(..4) == 0).then(|| true.into());
    pool.wrap = if random.u8(..5) == 0 { Vec3::new(3.0, 0.0, 0.0) } else { Vec3::ZERO };
    (pool.expiry, pool.capacity) = (if random.u8(..5) == 0 { Expiry::Hold } else { Expiry::Die }, Some(99));
    pool.draw.order = if random.bool() { Order::BackToFront } else { Order::Unsorted };
    pool.draw.material.blend = if random.bool() { Blend::Alpha } else { Blend::Additive };
    pool.draw.material.custom = Vec::from_iter(random.bool().then(Expr::age));
    if random.u8(..3) == 0 {
        effect.convert(with(Axes::Z_UP, |axes| axes.handedness = Handedness::Left), 1.5);
    }
    effect
}

/// A world with one ribbon that has been swung about, a camera, and the seconds by which to advance the view.
fn any_scene(seed: u64) -> (World, Camera, f32) {
    let (mut random, mut world) = (Rng::with_seed(seed), World::new());
    let place = |angle: f32| {
        let turn = Quat::from_rotation_z(angle) * Quat::from_rotation_x(0.4);
        Affine3A::from_scale_rotation_translation(Vec3::new(1.0, -1.5, 0.7), turn, Vec3::X * angle)
    };
    let spawn = Spawn::with_transform(place(0.0)).seeded(seed);
    let instance = world.spawn(&compile(&any_ribbon(&mut random)), spawn).unwrap();
    for step in 1..=12 {
        world.set_transform(instance, place(step as f32 * 0.2)).unwrap();
        world.step(0.083);
    }
    let (eye, lens) =
        (Vec3::new(3.0, 4.0, 21.0), if random.bool() { Camera::perspective } else { Camera::orthographic });
    let camera =
        with(lens(eye, -eye, Vec3::Y, 1.0, 200), |it| it.right *= if random.bool() { 1.0 } else { -1.0 });
    (world, camera, [0.0, 0.0, 0.03, -0.12][random.usize(..4)])
}

#[test]
fn every_level_writes_what_the_reference_defines_within_the_bounds() {
    let (mut edges, mut placed) = (0, 0);
    for seed in 0..200 {
        let (world, camera, lead) = any_scene(seed);
        let item = world.view().advanced(lead).items().next().unwrap();
        let Geometry::Ribbon(ribbon) = &item.draw().geometry else { unreachable!() };
        let node = |node| Vec3::from(world.node_transform(item.instance(), node).unwrap().translation);
        let nodes = if let RibbonPath::Between(nodes) = ribbon.path { Some(nodes.map(node)) } else { None };
        let subject = Subject { item, ribbon, nodes };
        for level in SimdLevel::available() {
            let Written { vertices, indices, shading, .. } =
                Written::new(&[item], &ViewOptions::new(camera, None), level, 1);
            assert!(vertices.iter().all(|it| item.bounds().contains(it.position.into())), "seed {seed}");
            let mut segments = indices.as_chunks::<6>().0.iter();
            for points in subject.strips(&camera).iter().map(|knots| subject.curve(knots)) {
                let lengths = Vec::from_iter(points.windows(2).map(|pair| subject.length(pair[0], pair[1])));
                for segment in 0..lengths.len() {
                    let six = segments.next().unwrap();
                    assert_eq!(six.map(|index| index - six[0]), [0, 1, 3, 0, 3, 2]);
                    for (n, top) in [(segment, six[0] as usize), (segment + 1, six[5] as usize)] {
                        let u = lengths[..n].iter().sum::<f32>() / lengths.iter().sum::<f32>().max(1e-30);
                        let color = points[n].color * Vec4::new(2.0 * u, 0.5, 1.0 - 0.5 * u, 0.8 * (1.0 - u));
                        let ends = subject.edge(&points, n, 1.2 - 0.7 * u, &camera);
                        for (side, vertex) in vertices[top..][..2].iter().enumerate() {
                            ends.inspect(|ends| assert_near(vertex.position.into(), ends[side], 1e-2));
                            assert_near(vertex.uv[0], ribbon.tile.map_or(u, |_| points[n].x), 2e-3);
                            assert_eq!(vertex.uv[1], side as f32);
                            assert_near(from_halves(vertex.color), held(&item, color), 4e-3);
                            if let Some(record) = shading.get(top + side) {
                                assert_eq!((record.local, record.cell), (vertex.uv, [0.0, 0.0, 1.0, 1.0]));
                                assert_near(record.along, u, 1e-3);
                                assert_near(record.inputs.custom[0], points[n].custom, 1e-4);
                            }
                        }
                        (edges, placed) = (edges + 1, placed + usize::from(ends.is_some()));
                    }
                }
            }
            assert!(segments.all(|unused| *unused == [unused[0]; 6]), "seed {seed}");
        }
    }
    assert!(placed > 50_000 && placed > edges * 9 / 10, "{placed} of {edges}");
}

#[test]
fn neither_the_simd_level_nor_the_jobs_nor_a_lean_frame_changes_a_byte() {
    for seed in 0..20 {
        let scenes = Vec::from_iter((0..5).map(|n| any_scene(5 * seed + n)));
        let options = ViewOptions::new(scenes[0].1, None);
        let items =
            Vec::from_iter(scenes.iter().flat_map(|(world, _, lead)| world.view().advanced(*lead).items()));
        let whole = Written::new(&items, &options, SimdLevel::Portable, 1);
        for (level, jobs) in SimdLevel::available().zip([7, 2, 3]) {
            assert!(
                Written::new(&items, &options, level, jobs).bytes() == whole.bytes(),
                "seed {seed}, {level}"
            );
        }
        let frames = Vec::from_iter(scenes.iter().map(|(world, _, lead)| {
            (with(Frame::new(), |frame| frame.copy_drawn(world.view(), *lead != 0.0, |_| true)), *lead)
        }));
        let copied =
            Vec::from_iter(frames.iter().flat_map(|(frame, lead)| frame.view().advanced(*lead).items()));
        assert!(
            Written::new(&copied, &options, SimdLevel::best(), 1).bytes() == whole.bytes(),
            "seed {seed}"
        );
    }
}
