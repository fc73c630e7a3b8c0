//! Trails and lights.
//!
//! A pool draws one thing, so each further one gets a twin: a pool with the same motion, whose particles are born with
//! the system's own. They are handed their parent's attributes and random draws, and so take the same path.

use emberlane::{
    Effect,
    effect::{
        Assignment, Draw, Expr, Formula, Function, Geometry, Look, Pool, Ribbon, RibbonPath, Site, Term,
        Variable,
    },
    glam::{Vec3, Vec4},
};

use super::{
    builder::Builder,
    look::{paint, runs_along},
    min_max::{Color, MinMax, chance},
    tidy::{draw_of, folded, rounded},
};
use crate::{Project, Value};

/// The attributes that a pool may have once its draws are handed down. The rest are for sub-emitters to read.
const MOST_ATTRIBUTES: usize = 12;
/// The fewest and the most points in a trail.
const TRAIL_POINTS: [f32; 2] = [8.0, 32.0];
/// A trail's particle takes much more memory than another.
const MOST_TRAILS: u32 = 1 << 16;
const MOST_RIBBONS: i64 = 16;

pub(super) struct Twin {
    pub pool: Pool,
    /// Which of the system's particles have one.
    pub condition: Expr<bool>,
    pub probability: f32,
    /// The material's place in Unity's order of drawing.
    pub queue: i32,
}

/// Calls `visit` with each expression of a pool.
pub(super) fn visit(pool: &mut Pool, visit: impl FnMut(Site, &mut Formula)) {
    let mut effect = Effect::default();
    effect.pools.push(std::mem::take(pool));
    effect.visit_formulas(visit);
    *pool = effect.pools.swap_remove(0);
}

impl Builder<'_> {
    pub fn twin(&mut self, suffix: &str, look: Look, draw: Draw) -> Twin {
        let mut pool = self.pool.clone();
        (pool.name, pool.look, pool.draw) = (format!("{} {suffix}", pool.name), look, draw);
        pool.birth.clear();
        if pool.life.as_ref().is_some_and(|life| life.as_constant().is_none()) {
            self.declare("whole_life", Expr::life());
            pool.life = Some(Expr::parent("whole_life"));
        }

        let mut own_draws = Vec::new();
        visit(&mut self.pool, |_, formula| {
            own_draws.extend(formula.0.iter_mut().filter_map(draw_of).map(|it| it.clone()))
        });
        visit(&mut pool, |_, formula| {
            for mut term in std::mem::take(&mut formula.0) {
                let is_between = matches!(term, Term::Between(_));
                match draw_of(&mut term)
                    .filter(|name| own_draws.contains(name))
                    .and_then(|name| self.hand_down(name))
                {
                    Some(attribute) => formula.0.extend(
                        [attribute].into_iter().chain(is_between.then_some(Term::Call(Function::Mix))),
                    ),
                    None => formula.0.push(term),
                }
            }
        });

        // It keeps the attributes that it reads, and those that their own steps read.
        let (steps, mut read) = (std::mem::take(&mut pool.step.attributes), Vec::<Term>::new());
        visit(&mut pool, |_, formula| {
            read.extend(formula.0.iter().filter(|it| matches!(it, Term::Attribute(_))).cloned())
        });
        let is_read = |read: &[Term], it: &Assignment| read.contains(&Term::Attribute(it.name.clone()));
        for _ in &steps {
            let more = steps.iter().filter(|step| is_read(&read, step)).flat_map(|step| &step.value.0);
            let more = more.filter(|it| matches!(it, Term::Attribute(_)) && !read.contains(it));
            read.extend(Vec::from_iter(more.cloned()));
        }
        pool.step.attributes = steps.into_iter().filter(|step| is_read(&read, step)).collect();
        let kept = self.pool.birth.iter().filter(|it| is_read(&read, it));
        pool.birth = kept.map(|it| Assignment::new(&it.name, Expr::<f32>::parent(&it.name))).collect();
        Twin { pool, condition: true.into(), probability: 1.0, queue: self.queue }
    }

    /// The attribute that has a particle's draw of this name, if there is room for it.
    fn hand_down(&mut self, draw: &str) -> Option<Term> {
        let name = format!("{draw}_draw");
        let fits =
            self.pool.birth.len() < MOST_ATTRIBUTES || self.pool.birth.iter().any(|it| it.name == name);
        fits.then(|| {
            self.declare(&name, chance(draw));
            Term::Attribute(name)
        })
    }

    pub fn add_lights(&mut self, project: &mut Project<'_, '_>) {
        let Some(module) = self.system.module("LightsModule").filter(|it| it.get("light").is_set()) else {
            return;
        };
        let Some(light) = self.scene.component(self.system, module.get("light"), project) else {
            return self.lose(
                project,
                module.get("light"),
                "the lights are left out, as their template is missing",
            );
        };
        let (light, ratio) = (light.fields(), module.get("ratio").number_or(0.0).min(1.0));
        let most = module.get("maxLights").number_or(20.0).max(0.0) as u32;
        if ratio <= 0.0 || most == 0 {
            return;
        }
        if matches!(light.get("m_Type").integer(), Some(0 | 1)) {
            self.lose(
                project,
                module.get("light"),
                "each light shines in all directions, as a point light does",
            );
        }
        let over_life = |key: &str| MinMax::read(module.get(key), 1.0).at(&self.t, &key.replace("Curve", ""));
        let when = |key, factor: Expr| if module.get(key).flag_or(true) { factor } else { 1.0.into() };
        let (mut look, mut draw, (scale, host_scale)) = (Look::default(), Draw::default(), self.size_scale());
        let size = self.widest() * scale.abs().max_element() * host_scale;
        look.size =
            (when("range", size) * light.get("m_Range").number_or(10.0) * over_life("rangeCurve")).into();
        let stored = light.get("m_Color").color_or(Vec4::ONE);
        let own = if project.is_linear() { crate::decode_srgb(stored) } else { stored }.truncate();
        let rgb = if module.get("color").flag_or(true) { self.color.rgb.clone() } else { own.into() };
        // An sRGB effect cuts each channel off at 1, which would turn a bright light white.
        let brightest = MinMax::read(module.get("intensityCurve"), 1.0).magnitude();
        let strongest = if project.is_linear() { f32::MAX } else { brightest.recip() };
        let rgb = rgb * light.get("m_Intensity").number_or(1.0).min(strongest) * over_life("intensityCurve");
        paint(&mut look, Color { rgb, alpha: when("intensity", self.color.alpha.clone()) });
        draw.geometry = Geometry::Light;

        let mut twin = self.twin("light", look, draw);
        twin.pool.capacity_limit = twin.pool.capacity_limit.min(Some(most));
        if module.get("randomDistribution").flag_or(true) || ratio == 1.0 {
            twin.probability = rounded(ratio);
        } else {
            twin.condition = ((Expr::index() + 0.5) * ratio).fract().less(ratio);
        }
        self.twins.push(twin);
    }

    pub fn add_trails(&mut self, project: &mut Project<'_, '_>) {
        let Some(module) = self.system.module("TrailModule") else { return };
        let is_chain = module.get("mode").integer() == Some(1);
        let ratio = if is_chain { 1.0 } else { module.get("ratio").number_or(1.0).min(1.0) };
        let mut span = MinMax::read(module.get("lifetime"), 1.0).mean() * self.lives[1];
        if module.get("sizeAffectsLifetime").flag() {
            span *= MinMax::read(self.main.get("startSize"), 1.0).mean();
        }
        if ratio <= 0.0 || (span <= 0.0 && !is_chain) {
            return;
        }
        if module.get("worldSpace").flag() && self.frame.is_local && !is_chain {
            self.lose(
                project,
                module.get("worldSpace"),
                "the trails move with the system, as their particles do",
            );
        }
        let (span, spacing) =
            (rounded(span.clamp(1e-3, 1e3)), module.get("minVertexDistance").number_or(0.2).max(1e-3));
        // Unity adds a point after some distance, and at most one in a frame.
        let points =
            (self.top_speed * span / spacing).min(span * 60.0 + 1.0).clamp(TRAIL_POINTS[0], TRAIL_POINTS[1]);
        let path = if is_chain { RibbonPath::Chain } else { RibbonPath::trail(points as u32, span) };
        let (look, draw, queue) = self.ribbon(module, path, spacing, project);

        let ribbons = if is_chain { module.get("ribbonCount").integer_or(1).max(1) } else { 1 };
        let outlives = !is_chain && !module.get("dieWithParticles").flag_or(true) && self.pool.life.is_some();
        let is_free =
            self.pool.draw.geometry == Geometry::Hidden && self.system.module("SubModule").is_none();
        if is_free && self.twins.is_empty() && ratio == 1.0 && ribbons == 1 && !outlives {
            self.pool.capacity_limit = self.pool.capacity_limit.min(Some(MOST_TRAILS));
            (self.pool.look, self.pool.draw, self.queue) = (look, draw, queue);
            return;
        }
        if ribbons > MOST_RIBBONS {
            self.lose(project, module.get("ribbonCount"), &format!("there are only {MOST_RIBBONS} ribbons"));
        }
        let ribbons = ribbons.min(MOST_RIBBONS);
        for number in 0..ribbons {
            let suffix = if ribbons > 1 { format!("ribbon {}", number + 1) } else { "trail".into() };
            let mut twin = self.twin(&suffix, look.clone(), draw.clone());
            (twin.probability, twin.queue) = (rounded(ratio), queue);
            twin.pool.capacity_limit =
                twin.pool.capacity_limit.map(|cap| (cap << u32::from(outlives)).min(MOST_TRAILS));
            if ribbons > 1 {
                twin.condition = (Expr::index() % ribbons as f32).equal(number as f32);
            }
            if outlives {
                outlive(&mut twin.pool, span);
            }
            self.twins.push(twin);
        }
    }

    /// The look of a trail, how it is drawn, and its material's queue.
    fn ribbon(
        &self,
        module: Value<'_>,
        path: RibbonPath,
        spacing: f32,
        project: &mut Project<'_, '_>,
    ) -> (Look, Draw, i32) {
        let (material, mut ribbon, (scale, host_scale)) =
            (self.material(1, [1, 1], project), Ribbon::new(path), self.size_scale());
        let mut color =
            self.read_color(module.get("colorOverLifetime"), [&self.t, &chance("trail_tint")], project);
        if module.get("inheritParticleColor").flag_or(true) {
            color = self.color.clone().times(color);
        }
        // What runs along a ribbon is the same for all particles.
        let over_trail =
            |draw: Expr| self.read_color(module.get("colorOverTrail"), [&Expr::u(), &draw], project);
        let (mean, own) = (over_trail(0.5.into()), over_trail(chance("tail_tint")));
        if runs_along(&own.rgb) || runs_along(&own.alpha) {
            (ribbon.color, ribbon.alpha) = (mean.rgb.into(), mean.alpha);
        } else {
            color = color.times(own);
        }
        let mut size =
            if module.get("sizeAffectsWidth").flag_or(true) { self.size[0].clone() } else { 1.0.into() };
        let widths = MinMax::read(module.get("widthOverTrail"), 1.0);
        if widths.is_steady() {
            size = size * widths.at(&Expr::u(), "trail_width");
        } else {
            ribbon.width = widths.mean_at(&Expr::u());
        }
        let repeats = material.tiling.x * module.get("textureScale").get("x").number_or(1.0);
        ribbon.tile = match module.get("textureMode").integer_or(0) {
            _ if material.shading.texture.is_none() || repeats == 0.0 => None,
            1 | 4 => Some(rounded(repeats.abs().recip()).max(1e-3)),
            3 => Some(rounded(spacing / repeats.abs()).max(1e-3)),
            _ => None,
        };
        let (mut look, mut draw) = self.shaded(&material, color);
        look.size = folded(size * (scale.abs().element_sum() / 3.0) * host_scale).into();
        (draw.material.one_sided, draw.material.blends_frames) = (false, false);
        draw.geometry = Geometry::Ribbon(ribbon);
        (look, draw, material.queue)
    }
}

/// Has a trail's particle stand still for `span` seconds after its end, while its trail runs out.
fn outlive(pool: &mut Pool, span: f32) {
    let end = || Expr::life() - span;
    let spent: Formula = (Expr::age() / end()).min(1.0).into();
    visit(pool, |_, formula| {
        formula.substitute(|term| (*term == Term::Variable(Variable::T)).then(|| spent.clone()))
    });
    pool.life = pool.life.take().map(|life| life + span);
    let moved = pool.step.position.take().unwrap_or_else(Expr::position);
    pool.step.position =
        Some(Expr::<Vec3>::select(Expr::age().less(end()), moved, Expr::<Vec3>::attribute("rest")));
    pool.birth.push(Assignment::new("rest", Expr::position()));
    pool.step.attributes.push(Assignment::new("rest", Expr::position()));
}
