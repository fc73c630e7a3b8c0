//! One effect that has every function and variable of expressions. The check of other platforms includes this file.

use emberlane::Effect;
use emberlane::effect::{
    Action, Assignment, Collider, Curve, Direction, Emitter, Expr, Interval, Link, Node, Parameter, Pool,
    Response, Shape, Solid, Space, Span, Trigger,
};
use emberlane::glam::{Vec3, Vec4};

/// Sparks that swirl and bounce, whose deaths leave embers in a local pool.
pub fn effect() -> Effect {
    let mut effect = Effect::default();
    effect.parameters =
        [Parameter::parts("gain", &[0.75]), Parameter::parts("goal", &[1.0, 2.0, -0.5])].concat();
    effect.nodes.push(Node::new("lamp", None));
    effect.nodes[0].position = Vec3::new(-1.0, 0.5, 0.25);
    (effect.emitters, effect.pools) = (emitters().into(), vec![sparks(), embers()]);

    let mut link = Link::new(0, Trigger::Death, Action::emit(1, 1, 0.25));
    link.condition = !Expr::attribute("odd") | Expr::hit_normal().y().greater(0.5);
    if let Action::Emit { count, .. } = &mut link.action {
        *count = Expr::speed().min(2.0) + Expr::rand();
    }
    effect.links.push(link);
    effect
}

fn emitters() -> [Emitter; 2] {
    let [mut sparks, mut embers] = [0, 1].map(Emitter::new);
    sparks.rate = (Expr::timeline() * 6.0).sin() * 100.0 + Expr::parameter(0) * 400.0;
    sparks.shape =
        Shape::Torus { axis: Expr::up(), radius: Expr::time().cos() + 1.5, thickness: Span::new(0.0, 0.3) };
    sparks.position = Expr::shape_point() * Vec3::new(1.0, 2.0, 0.5) + Expr::rand_direction() * 0.1;
    sparks.direction = Direction::cone(Expr::shape_normal(), 0.4);
    sparks.speed = Expr::index() % 3.0 + Interval::new(0.0, 2.0);

    embers.shape =
        Shape::Hemisphere { axis: Expr::hit_normal(), radius: Span::new(0.0, Expr::parent_size()) };
    (embers.direction, embers.speed) = (Direction::Normal, Expr::parent_velocity().length() * 0.5);
    [sparks, embers]
}

fn sparks() -> Pool {
    let (mut pool, position, velocity) = (Pool::default(), Expr::position, Expr::velocity);
    (pool.capacity, pool.life) = (Some(400), Some(Interval::new(0.1, 0.6).into()));
    let floor = Solid::Plane { point: Vec3::NEG_Y * 0.5, normal: Vec3::Y };
    pool.colliders.push(Collider::new(floor, Response::Bounce(Expr::t().mix(0.2, 0.5))));
    (pool.gravity, pool.drag) = (-Expr::up() * 9.8, Expr::speed() * 0.1);

    // Each result has a column, in which no rounding of a sum can hide a wrong last bit.
    let results = results();
    pool.birth =
        results.iter().map(|(name, _)| Assignment::new(*name, Expr::<Vec3>::from(Vec3::ZERO))).collect();
    pool.birth.push(Assignment::new("odd", (Expr::index() % 2.0).equal(1.0)));
    pool.birth.push(Assignment::new("turn", Expr::launch_angle() + Expr::emitter_angle()));
    pool.step.attributes = results.map(|(name, value)| Assignment::new(name, value)).into();

    pool.step.force = Expr::sum([
        Expr::curl(position() * 0.8, Expr::time()) * 4.0,
        Expr::attract(Expr::node(0), Expr::instance_scale()),
        Expr::vortex(Expr::placed(Vec3::X), Expr::up(), 3.0),
        Expr::waves(1.5, 2.0, Vec3::new(1.0, 1.3, 0.8), Vec3::NEG_ONE),
        Expr::up() * Expr::wave(Vec3::new(2.0, 0.0, 1.0), 3.0, 0.5),
    ]);
    let goal = Expr::vector_parameter(1) - position();
    pool.step.velocity = Some(velocity().turn_toward(goal, Expr::dt() * 2.0).limit(4.0));
    pool.step.kill = Expr::hit_normal().y().not_equal(0.0) & Expr::age().greater_or_equal(Expr::life() * 0.5);

    let heat =
        Curve::linear([(0.0, Vec3::new(0.2, 0.0, 0.0)), (0.5, Vec3::new(4.0, 1.0, 0.1)), (1.0, Vec3::ONE)]);
    let fade = Expr::curve(Curve::linear([(0.0, 1.0), (1.0, 0.0)]), Expr::t());
    let color = Expr::rgba(1.0, Expr::t(), 0.5, fade) * Expr::gradient(heat, Expr::speed() / 4.0);
    pool.look.color = color * Expr::ambient();
    pool.look.size = (Expr::birth_scale() / (position().distance(Expr::camera()) + 4.0)).into();
    pool.look.angle = Expr::heading() + Expr::<f32>::attribute("turn");
    pool.look.alpha = Expr::smoothstep(0.0, 2.0, Expr::apparent_velocity().length());
    pool
}

/// Functions of numbers of both signs and of many sizes.
fn results() -> [(&'static str, Expr<Vec3>); 12] {
    let (p, v) = (Expr::position, Expr::velocity);
    let is_early = v().y().less(0.0) | Expr::t().less_or_equal(0.25);
    [
        ("power", Expr::vec(p().x().pow(v().y()), v().z().pow(3.0), p().y().atan2(v().x()))),
        ("exponential", (v() * v() * v() * 3.0).exp()),
        ("logarithm", (p() * v()).log()),
        ("sine", (v() * 40.0).sin()),
        ("cosine", (p() * 4000.0).cos()),
        ("root", v().sqrt()),
        ("quotient", p() / v().floor()),
        ("remainder", p().fract() % v()),
        ("normal", p().cross(v()).normalize()),
        ("turned", p().rotate(v(), Expr::age() * 9.0)),
        ("chosen", Expr::select(is_early, p().abs().max(v()), p().clamp(v().sign(), 1.0))),
        (
            "noise",
            Expr::vec(Expr::noise(p() * 3.0, Expr::age()), p().dot(v()), v().x().remap(-1.0, 2.0, 3.0, 0.5)),
        ),
    ]
}

fn embers() -> Pool {
    let mut pool = Pool::default();
    (pool.space, pool.capacity) = (Space::Local, Some(200));
    pool.life = Some(Expr::<Vec3>::parent("root").x().clamp(0.1, 0.3));
    pool.birth = vec![
        Assignment::new("home", Expr::parent_position()),
        Assignment::new("hue", Expr::parent_color()),
        Assignment::new("velocity", Expr::velocity() + Expr::<Vec3>::parent("normal")),
    ];
    let hue = || Expr::<Vec4>::attribute("hue");
    pool.step.position = Some(Expr::position().mix(Expr::<Vec3>::attribute("home"), Expr::dt()));
    pool.offset = Expr::up() * (Expr::age() * 20.0).sin() * 0.1;
    (pool.look.color, pool.look.alpha) = (hue().rgb().into(), hue().alpha());
    pool
}
