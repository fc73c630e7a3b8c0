//! A particle's size, colour and rotation: at its birth, over its life and by its speed.

use emberlane::{
    effect::{Expr, Look, Term, Variable},
    glam::Vec3,
};

use super::{
    builder::Builder,
    min_max::{Color, MinMax, chance, happens},
    tidy::folded,
};
use crate::{Project, Value};

/// A particle's Euler angles, in radians and in Unity's order: about Z, then X, then Y.
pub(super) struct Rotation {
    pub angles: [Expr; 3],
    /// Radians a second about Z, which the kernel adds up on top of the angle.
    pub spin: Expr,
}

impl<'a> Builder<'a> {
    /// The modules of these names that are on, each with what its curves run over: the life, and then the speed.
    fn modules(&self, [over_life, by_speed]: [&str; 2]) -> Vec<(Value<'a>, Expr, &'static str)> {
        let over_life = self.system.module(over_life).map(|module| (module, self.t.clone(), "over_life"));
        let by_speed = self
            .system
            .module(by_speed)
            .map(|module| (module, self.share_of_speed(module.get("range")), "by_speed"));
        over_life.into_iter().chain(by_speed).collect()
    }

    pub fn add_size(&mut self) {
        let inherited =
            if self.parent.is_some_and(|it| it.gives_size) { Expr::parent("bulk") } else { 1.0.into() };
        let width = self.start("startSize", 1.0, "size") * inherited.clone();
        self.size = if self.main.get("size3D").flag() {
            let [height, depth] = [("startSizeY", "height"), ("startSizeZ", "thickness")]
                .map(|(key, draw)| self.start(key, 1.0, draw) * inherited.clone());
            self.kept3("start_size", [width, height, depth])
        } else {
            let width = self.kept("start_size", width);
            [width.clone(), width.clone(), width]
        };
        for (module, x, name) in self.modules(["SizeModule", "SizeBySpeedModule"]) {
            let keys = if module.get("separateAxes").flag() { ["curve", "y", "z"] } else { ["curve"; 3] };
            let factors = MinMax::read3(module, keys, 1.0).map(|it| it.at(&x, &format!("size_{name}")));
            self.size.iter_mut().zip(factors).for_each(|(size, factor)| *size = size.clone() * factor);
        }
        if let Some((noise, amount)) = self.noise("sizeAmount", 0.0) {
            let factor = noise.x() * amount * 0.5 + 1.0;
            self.size = self.size.clone().map(|size| size * factor.clone());
        }
        self.size = self.size.clone().map(folded);
    }

    /// The larger of the particle's width and height, before any scale.
    pub fn widest(&self) -> Expr {
        let [width, height, _] = self.size.clone();
        if width == height { width } else { width.max(height) }
    }

    /// The factor on sizes along each axis. A local pool gets the host's scale by itself.
    pub fn size_scale(&self) -> (Vec3, Expr) {
        let is_scaled = self.frame.size_scale.is_some() && !self.frame.is_local;
        (
            self.frame.size_scale.unwrap_or(Vec3::ONE),
            if is_scaled { Expr::instance_scale() } else { 1.0.into() },
        )
    }

    /// A colour of one of the system's `MinMaxGradient`s, in the effect's colour space.
    pub fn read_color(&self, value: Value<'_>, [x, draw]: [&Expr; 2], project: &Project<'_, '_>) -> Color {
        let renderer = self.system.renderer();
        Color::read(value, x, draw, &|color| project.particle_color(renderer, color.extend(1.0)).truncate())
    }

    pub fn add_color(&mut self, project: &Project<'_, '_>) {
        let start = self.main.get("startColor");
        let mut color = self.read_color(start, [&self.phase(), &chance("tint")], project);
        if let Some(tint) = self.parent.and_then(|parent| parent.gives_color) {
            let parent = Color { rgb: Expr::parent_color().rgb(), alpha: Expr::parent_color().alpha() };
            color = color
                .times(parent)
                .times(Color::constant(tint.map(|it| if it > 0.0 { it.recip() } else { 1.0 })));
        }
        self.color =
            Color { rgb: self.kept("start_color", color.rgb), alpha: self.kept("start_alpha", color.alpha) };
        for (module, x, name) in self.modules(["ColorModule", "ColorBySpeedModule"]) {
            let factor =
                self.read_color(module.get("gradient"), [&x, &chance(&format!("tint_{name}"))], project);
            self.color = self.color.clone().times(factor);
        }
    }

    /// Whether the shape turns each particle's Z along its launch, which is then the attribute `aim`.
    pub fn is_aligned(&self) -> bool {
        self.pool.birth.iter().any(|it| it.name == "aim")
    }

    /// With `is_flat`, only the turn about Z counts, and may be left to the kernel's spin.
    pub fn rotation(&mut self, mut is_flat: bool, may_spin: bool) -> Rotation {
        let none = || Expr::<f32>::from(0.0);
        let inherited =
            if self.parent.is_some_and(|it| it.gives_angle) { Expr::parent("turned") } else { none() };
        let roll = self.start("startRotation", 0.0, "angle") + inherited;
        let start = if self.main.get("rotation3D").flag() && !is_flat {
            let [pitch, yaw] = [("startRotationX", "pitch"), ("startRotationY", "yaw")];
            let [pitch, yaw] = [pitch, yaw].map(|(key, draw)| self.start(key, 0.0, draw));
            self.kept3("start_rotation", [pitch, yaw, roll])
        } else {
            [none(), none(), self.kept("start_angle", roll)]
        };

        let mut rates = [none(), none(), none()];
        for (module, x, name) in self.modules(["RotationModule", "RotationBySpeedModule"]) {
            let first = if module.get("separateAxes").flag() && !is_flat { 0 } else { 2 };
            for (axis, key) in ["x", "y", "curve"].into_iter().enumerate().skip(first) {
                let draw = if (axis, name) == (2, "over_life") {
                    "spin".into()
                } else {
                    format!("spin_{axis}_{name}")
                };
                rates[axis] = rates[axis].clone() + MinMax::read(module.get(key), 0.0).at(&x, &draw);
            }
        }
        if let Some((noise, amount)) = self.noise("rotationAmount", 0.0) {
            rates[2] = rates[2].clone() + noise.z() * amount * 0.5_f32.to_radians();
        }
        let reversed = self.main.get("randomizeRotationDirection").number_or(0.0);
        let sign =
            if reversed > 0.0 { Expr::select(happens(reversed, "reverse"), -1.0, 1.0) } else { 1.0.into() };
        let [start, rates] = [start, rates].map(|all| all.map(|it| folded(it * sign.clone())));
        self.angle = start[2].clone() + rates[2].clone() * Expr::age();

        is_flat = may_spin && start[..2].iter().chain(&rates[..2]).all(|it| *it == 0.0);
        let varies = rates.iter().any(|rate| rate.0.iter().any(|term| matches!(term, Term::Variable(_))));
        let (turns, spin) = match rates {
            rates if !varies => (rates.map(|rate| rate * Expr::age()), none()),
            [_, _, rate] if is_flat => ([none(), none(), none()], rate),
            [x, y, z] => {
                let turn = self.declare("turn", Expr::<Vec3>::from(Vec3::ZERO));
                self.update("turn", turn.clone() + Expr::vec(x, y, z) * Expr::dt());
                ([turn.clone().x(), turn.clone().y(), turn.z()], none())
            }
        };
        Rotation { angles: [0, 1, 2].map(|axis| folded(start[axis].clone() + turns[axis].clone())), spin }
    }
}

/// Sets a look's colour and alpha.
pub(super) fn paint(look: &mut Look, Color { rgb, alpha }: Color) {
    (look.color, look.alpha) = (rgb.into(), alpha);
}

/// Whether an expression differs along a ribbon.
pub(super) fn runs_along<T>(expr: &Expr<T>) -> bool {
    expr.reads(Variable::U)
}
