//! A pool's size, angle and colour, and how it is drawn.

use emberlane::effect::{self as new, Expr, FrameRate, Interval, Space};
use emberlane::glam::{Vec3, Vec4};

use super::carry_over;
use super::model::{Curve, Draw, Facing, Flipbook, Geometry, Look, Pace, Pool, Ramp, Ramps, Sprite, Value};
use super::terms::{draw, mixed, product, unnamed, widened};

/// The attribute for the angle that a particle gets at its birth. The kernel fills it from old saves by this name.
pub const TURN: &str = "turn";
/// Up to this speed a stretched particle is drawn as it is.
const RESTING_SPEED: f32 = 1e-4;
const WIDTH_DRAWS: [&str; 2] = ["size", "growth"];
const HEIGHT_DRAWS: [&str; 2] = ["height", "height_growth"];

impl Pool {
    /// The look of a pool that may have the attribute [`TURN`].
    pub fn look(&self, has_turn: bool) -> new::Look {
        let (old, mut look) = (&self.look, new::Look::default());
        look.size = self.size();
        if old.stretch.is_some() {
            let heading = Expr::apparent_velocity().y().atan2(Expr::apparent_velocity().x());
            look.angle = Expr::select(flat_speed().greater(RESTING_SPEED), heading, 0.0);
        } else {
            // A hit that adds to the age must not add to the angle.
            let wears = self.surfaces.iter().flat_map(|it| &it.rebound).any(|rebound| rebound.wear > 0.0);
            let (spin, none) = (draw(old.spin, "spin"), 0.0.into());
            let (stepped, by_age) = if wears { (spin, none) } else { (none, spin) };
            let turning = product([old.turn_rate.into(), (&old.turn_curve).into()]);
            look.spin = Expr::sum([stepped, turning]);
            let own = [draw(old.angle, "angle"), product([by_age, Expr::age()]), (&old.angle_curve).into()];
            let kept = [old.align_to_velocity.then(Expr::heading), has_turn.then(|| Expr::attribute(TURN))];
            look.angle =
                unnamed(Expr::sum(own.into_iter().chain(kept.into_iter().flatten())), &["angle", "spin"]);
        }
        (look.color, look.alpha) = old.color();
        look.flipbook = old.flipbook.as_ref().map(Flipbook::upgrade);
        if let Geometry::Sprite(Sprite { facing: Facing::Streak { lag }, .. }) = self.draw.geometry {
            look.lag = lag.into();
        }
        look
    }

    /// The angle that a particle takes from its launch and its emitter, if it takes any.
    pub fn turn_at_birth(&self) -> Option<Expr> {
        let takes_angle = self.look.takes_angle && self.space != Space::Local;
        let angles =
            [self.look.align_to_launch.then(Expr::launch_angle), takes_angle.then(Expr::emitter_angle)];
        angles.into_iter().flatten().reduce(|a, b| a + b)
    }

    /// What the emitter's scale does to a size.
    pub fn size_scale(&self) -> Expr {
        if self.look.takes_scale && self.space != Space::Local { Expr::birth_scale() } else { 1.0.into() }
    }

    fn size(&self) -> Expr<Vec3> {
        let look = &self.look;
        let side = |size, growth: Interval, curve: &Curve, [size_draw, growth_draw]: [&str; 2]| {
            let grown = Expr::sum([draw(size, size_draw), product([draw(growth, growth_draw), Expr::age()])]);
            product([grown, curve.into()])
        };
        let width = side(look.size, look.growth, &look.size_curve, WIDTH_DRAWS);
        let height = look.height.as_ref().map(|it| side(it.size, it.growth, &it.curve, HEIGHT_DRAWS));
        let (across, down) = look.ramps.as_ref().map_or((1.0.into(), None), Ramps::sizes);
        let has_height = height.is_some() || down.is_some() || look.stretch.is_some();
        let height =
            product([height.unwrap_or(width.clone()), down.unwrap_or(across.clone()), self.size_scale()]);
        let stretch = look.stretch.as_ref().map(|it| {
            let factor = Expr::sum([product([flat_speed(), it.per_speed.into()]), it.base.into()]);
            Expr::select(flat_speed().greater(RESTING_SPEED), factor, 1.0)
        });
        let width =
            unnamed(product([width, across, self.size_scale()].into_iter().chain(stretch)), &WIDTH_DRAWS);
        // A model had one size.
        if has_height && !matches!(self.draw.geometry, Geometry::Model(_)) {
            Expr::vec(width, unnamed(height, &HEIGHT_DRAWS), 1.0)
        } else {
            width.into()
        }
    }
}

fn flat_speed() -> Expr {
    (Expr::apparent_velocity() * Vec3::new(1.0, 1.0, 0.0)).length()
}

impl Look {
    /// The colour and the alpha.
    fn color(&self) -> (Expr<Vec4>, Expr) {
        let (rgb, alpha) = self.ramps.as_ref().map_or((1.0.into(), 1.0.into()), Ramps::color);
        let gradient = Expr::gradient(self.color.function(), self.color.domain.clock());
        let factors = [gradient, rgb, mixed(self.tints.map(Vec4::truncate), "tint")];
        let color = product(factors.into_iter().chain(self.takes_ambient.then(Expr::ambient)));
        let alpha = product([(&self.alpha).into(), alpha, mixed(self.tints.map(|tint| tint.w), "tint")]);
        (unnamed(widened(color), &["tint"]).into(), alpha)
    }
}

impl Ramps {
    /// The factor on the width, and that on the height if it can be another.
    fn sizes(&self) -> (Expr, Option<Expr>) {
        let time = self.sized_at.map_or(Expr::t(), Expr::from);
        let [across, down] = [self.width, self.height].map(|ramp| match self.at(ramp, time.clone()) {
            size if ramp.is_within(f32::MAX) => size,
            size => size.max(0.0),
        });
        let ends = [self.height.first, self.height.last];
        let down = if ends.iter().any(|end| end.constant().is_some_and(|end| end != 0.0)) {
            Some(down)
        } else {
            let set = ends
                .into_iter()
                .filter(|end| end.varies_from(0.0))
                .map(|end| Expr::<f32>::from(end).not_equal(0.0));
            set.reduce(|a, b| a | b).map(|is_set| Expr::select(is_set, down, across.clone()))
        };
        (across, down)
    }

    /// The factors on the colour and on the alpha.
    fn color(&self) -> (Expr<Vec3>, Expr) {
        let [r, g, b, a] = self.color.map(|ramp| match self.at(ramp, Expr::t()) {
            channel if ramp.is_within(1.0) => channel,
            channel => channel.clamp(0.0, 1.0),
        });
        let [red, green, blue, _] = self.color.map(|ramp| self.points(ramp).filter(|_| ramp.is_within(1.0)));
        let rgb = match (red, green, blue) {
            (Some(red), Some(green), Some(blue)) => {
                let points =
                    [0, 1, 2].map(|stop| (red[stop].0, Vec3::new(red[stop].1, green[stop].1, blue[stop].1)));
                let has_middle = self.color[..3].iter().any(|ramp| ramp.middle.is_some());
                new::Curve::linear(points.into_iter().step_by(if has_middle { 1 } else { 2 })).into()
            }
            _ => Expr::vec(r, g, b),
        };
        (rgb, a)
    }

    /// The stops in order. Those that were out of order make a jump.
    fn stops(&self) -> [Expr; 3] {
        let [start, halfway, end] = self.stops.map(Expr::<f32>::from);
        let end = bounded(end, &start, f32::max, Expr::max);
        let halfway = bounded(bounded(halfway, &start, f32::max, Expr::max), &end, f32::min, Expr::min);
        [start, halfway, end]
    }

    /// A ramp's time and value at each stop, if all are constants.
    fn points(&self, ramp: Ramp) -> Option<[(f32, f32); 3]> {
        let [Some(start), Some(halfway), Some(end)] = self.stops().map(|stop| stop.as_constant()) else {
            return None;
        };
        let (first, last) = (ramp.first.constant()?, ramp.last.constant()?);
        let on_line =
            if end > start { first + (last - first) * ((halfway - start) / (end - start)) } else { first };
        Some([(start, first), (halfway, ramp.middle.map_or(Some(on_line), Value::constant)?), (end, last)])
    }

    fn at(&self, ramp: Ramp, time: Expr) -> Expr {
        if let Some(points) = self.points(ramp) {
            let step = if ramp.middle.is_some() { 1 } else { 2 };
            return Expr::curve(new::Curve::linear(points.into_iter().step_by(step)), time);
        }
        let [start, halfway, end] = self.stops();
        let [first, last] = [ramp.first, ramp.last].map(Expr::<f32>::from);
        match ramp.middle.map(Expr::<f32>::from) {
            middle if first == last && middle.as_ref().is_none_or(|middle| *middle == first) => first,
            None => time.remap(start, end, first, last),
            Some(middle) => Expr::select(
                time.clone().less(halfway.clone()),
                time.clone().remap(start, halfway.clone(), first, middle.clone()),
                time.remap(halfway, end, middle, last),
            ),
        }
    }
}

/// The greater or the lesser of two stops, which is worked out at once for constants.
fn bounded(stop: Expr, bound: &Expr, now: fn(f32, f32) -> f32, later: fn(Expr, Expr) -> Expr) -> Expr {
    match (stop.as_constant(), bound.as_constant()) {
        (Some(stop), Some(bound)) => now(stop, bound).into(),
        _ => later(stop, bound.clone()),
    }
}

impl Ramp {
    /// Whether all its values are constants from 0 to `most`.
    fn is_within(self, most: f32) -> bool {
        let mut values = [self.first, self.last].into_iter().chain(self.middle);
        values.all(|value| value.constant().is_some_and(|value| (0.0..=most).contains(&value)))
    }
}

impl Flipbook {
    fn upgrade(&self) -> new::Flipbook {
        let mut flipbook = new::Flipbook::new(1, self.playback);
        (flipbook.first, flipbook.last, flipbook.start) = (self.first.into(), self.last.into(), self.start);
        flipbook.rate = match &self.pace {
            Pace::PerLife(passes) => FrameRate::PerLife((*passes).into()),
            Pace::PerSecond(rate) => FrameRate::PerSecond((*rate).into()),
            Pace::Keyed(curve) => FrameRate::Played(curve.into()),
        };
        flipbook
    }
}

impl Draw {
    pub fn upgrade(self) -> new::Draw {
        let mut draw = new::Draw::default();
        draw.geometry = match self.geometry {
            Geometry::Sprite(sprite) => new::Geometry::Sprite(sprite.upgrade()),
            Geometry::Model(model) => new::Geometry::Model(model),
            Geometry::Hidden => new::Geometry::Hidden,
        };
        carry_over!(self => draw: material, order, layer, rank, ranks_by_y, near_distance, cells, trail);
        draw
    }
}

impl Sprite {
    fn upgrade(self) -> new::Sprite {
        let mut sprite = new::Sprite::default();
        sprite.facing = match self.facing {
            Facing::Camera => new::Facing::Camera,
            Facing::PlaneXy => new::Facing::PlaneXy,
            Facing::NodePlane(node) => new::Facing::NodePlane(node),
            Facing::Level => new::Facing::Level,
            Facing::Upright => new::Facing::Upright,
            Facing::AlongLaunch { dead_angle } => new::Facing::along_launch(dead_angle),
            Facing::Streak { .. } => new::Facing::Streak,
            Facing::Chain { ends } => new::Facing::chain(ends),
        };
        carry_over!(self => sprite: extent, pivot, shift, columns, rows, scroll);
        sprite
    }
}
