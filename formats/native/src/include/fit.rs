//! Makes an included effect play in another's instance as it would in its own.

use emberlane::Effect;
use emberlane::effect::{Action, Cycle, Expr, Formula, Function, Node, Solid, Space, Term, Variable};
use emberlane::glam::Vec3;
use emberlane_common::{Code, Quoted, Report};

use super::{CONFLICT, Include};
use crate::text::Error;

impl Include<'_> {
    fn refuse(&self, reason: &str, cure: &str) -> Error {
        Error::new(CONFLICT, format_args!("cannot include {}: {reason}", Quoted(self.file))).help(cure)
    }

    /// Checks the settings that an effect has only once, and takes the finer of the two effects' steps.
    pub fn agree(
        &self,
        inner: &mut Effect,
        outer: &mut Effect,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let has_own_scale = inner.authored.is_some() && inner.authored != outer.authored;
        let differences = [
            ("axes", inner.authored_axes() != outer.authored_axes()),
            ("authored", has_own_scale),
            ("color_space", inner.color_space != outer.color_space),
            ("engine_step", inner.engine_step != outer.engine_step),
            ("pinned", inner.pinned != outer.pinned && is_placed(inner)),
        ];
        if let Some((key, _)) = differences.into_iter().find(|&(_, differs)| differs) {
            let reason = format!("its `{key}` is not that of this file");
            return Err(self.refuse(&reason, &format!("give both files the same `{key}`")));
        }
        let clashes = [
            ("opening", !inner.opening.is_empty(), !outer.opening.is_empty()),
            ("closing", inner.closing.is_some(), outer.closing.is_some()),
        ];
        if let Some((key, ..)) = clashes.into_iter().find(|&(_, inner, outer)| inner && outer) {
            let reason = format!("the effect has another `{key}`, and an instance plays one clip at a time");
            return Err(
                self.refuse(&reason, "move the tracks of one into the other, or use expressions of `time`")
            );
        }
        let ignored = [
            ("seed", inner.seed.is_some() && inner.seed != outer.seed),
            ("pauses_unseen", inner.pauses_unseen && !outer.pauses_unseen),
            ("prefers_gpu", inner.prefers_gpu && !outer.prefers_gpu),
        ];
        for (key, _) in ignored.into_iter().filter(|&(_, is_ignored)| is_ignored) {
            let message = format_args!("the `{key}` of {} does nothing here", Quoted(self.file));
            report.warn(Code::NO_EFFECT, self.span, message).help("set it in this file");
        }
        outer.max_substep = outer.max_substep.min(inner.max_substep);
        outer.prewarm_step = outer.prewarm_step.into_iter().chain(inner.prewarm_step).reduce(f32::min);
        Ok(())
    }

    /// Gives the emitters the effect's timeline, speed and prewarm, after the delay.
    pub fn keep_time(&self, inner: &mut Effect, outer: &Effect) -> Result<(), Error> {
        let (own, speed, prewarm) = (Cycle::new(inner.duration, inner.looping), inner.speed, inner.prewarm);
        let is_shifted = self.delay > 0.0 || speed != 1.0 || prewarm > 0.0;
        if is_shifted && !inner.opening.is_empty() {
            let reason = "its `opening` cannot have a delay, a speed or a prewarm of its own";
            return Err(self.refuse(reason, "move those to this file"));
        }
        if !outer.opening.is_empty() && (prewarm > 0.0 || inner.emitters.iter().any(|it| it.prewarm > 0.0)) {
            let reason = "its `prewarm` would also run this file's `opening` ahead";
            return Err(
                self.refuse(reason, "remove one of the two, or use expressions of `time` for the clip")
            );
        }
        if self.delay > 0.0 && (prewarm > 0.0 || inner.emitters.iter().any(|it| it.fill || it.prewarm > 0.0))
        {
            let reason = "it starts with particles, by `prewarm` or `fill`, so it cannot wait";
            return Err(self.refuse(reason, "remove the `delay`"));
        }
        // A carried emitter runs on its carrier's age, which starts late already.
        let mut is_carried = vec![false; inner.emitters.len()];
        for link in &inner.links {
            if let Action::Carry { emitter, .. } = link.action {
                is_carried[emitter] = true;
            }
        }
        let scales = inner.time_scales();
        let is_in_step = !is_shifted && own == Cycle::new(outer.duration, outer.looping);
        for (emitter, is_carried) in inner.emitters.iter_mut().zip(is_carried).filter(|_| !is_in_step) {
            let cycle = emitter.cycle.get_or_insert(own);
            emitter.prewarm += if is_carried { 0.0 } else { prewarm * emitter.time_scale };
            emitter.time_scale *= speed;
            cycle.delay += if is_carried { 0.0 } else { self.delay * emitter.time_scale };
        }

        inner.visit_formulas(|site, formula| {
            let scale = scales[site.pool];
            let time = match (prewarm - self.delay * speed) * scale {
                0.0 => Expr::time(),
                ahead @ 0.0.. => Expr::time() + ahead,
                ahead => (Expr::time() - -ahead).max(0.0),
            };
            let timeline = if own.looping { time.clone() % (own.duration * scale) } else { time.clone() };
            formula.substitute(|term| match term {
                Term::Variable(Variable::Time) => Some(time.clone().into()),
                Term::Variable(Variable::Timeline) if !is_in_step => Some(timeline.clone().into()),
                _ => None,
            });
        });
        Ok(())
    }

    /// Moves what is placed with the instance and not with a node: world pools' colliders and `placed` points.
    pub fn move_fixtures(&self, inner: &mut Effect) -> Result<(), Error> {
        if inner.pinned || !is_placed(inner) || (self.node, self.position) == (None, Vec3::ZERO) {
            return Ok(());
        }
        let is_world = Vec::from_iter(inner.pools.iter().map(|pool| pool.space == Space::World));
        let colliders =
            inner.pools.iter_mut().filter(|pool| pool.space == Space::World).flat_map(|it| &mut it.colliders);
        for collider in colliders {
            if self.node.is_some() {
                let reason = "the colliders of a pool in world space cannot follow a node";
                return Err(self.refuse(reason, "place it by `position` alone, or make the pool local"));
            }
            let (Solid::Plane { point: center, .. }
            | Solid::Sphere { center, .. }
            | Solid::Box { center, .. }
            | Solid::Cylinder { center, .. }) = &mut collider.solid
            else {
                return Err(self.refuse("one of its colliders cannot be moved", "remove the `position`"));
            };
            *center += self.position;
        }
        let (mut points, mut varies) = (Vec::new(), false);
        let first_point = inner.nodes.len();
        inner.visit_formulas(|site, formula| {
            let place = |term: &Term, mut arguments: Vec<Formula>| {
                if *term == Term::Call(Function::Placed) && is_world[site.pool] {
                    let point = Expr::<Vec3>::new(arguments.swap_remove(0));
                    if let (Some(_), Some((_, point))) = (self.node, point.evaluate()) {
                        let mut node = Node::new("placed", None);
                        node.position = point.truncate();
                        points.push(node);
                        return Expr::node(first_point + points.len() - 1).into();
                    }
                    varies |= self.node.is_some();
                    arguments.push((point + self.position).into());
                }
                Formula::new(term.clone(), arguments)
            };
            *formula = formula.fold(place).unwrap_or_else(|| formula.clone());
        });
        inner.nodes.append(&mut points);
        let reason = "a `placed` point that varies cannot follow a node";
        if varies { Err(self.refuse(reason, "place it by `position` alone")) } else { Ok(()) }
    }
}

/// Has a `value` read the outer file's clock from within a pool whose time passes `scale` times as fast.
pub(super) fn on_outer_clock(mut value: Formula, scale: f32, period: Option<f32>) -> Formula {
    value.substitute(|term| match (term, period) {
        _ if scale == 1.0 => None,
        (Term::Variable(Variable::Timeline), Some(period)) => Some((Expr::time() / scale % period).into()),
        (Term::Variable(Variable::Time | Variable::Timeline), _) => Some((Expr::time() / scale).into()),
        (Term::Variable(Variable::Dt), _) => Some((Expr::dt() / scale).into()),
        _ => None,
    });
    value
}

/// Whether anything in a pool in world space depends on where the instance is.
fn is_placed(effect: &mut Effect) -> bool {
    let is_world = Vec::from_iter(effect.pools.iter().map(|pool| pool.space == Space::World));
    let mut any = effect.pools.iter().any(|pool| pool.space == Space::World && !pool.colliders.is_empty());
    effect.visit_formulas(|site, formula| {
        let is_fixed =
            |term: &Term| matches!(term, Term::Call(Function::Placed | Function::Wave | Function::Waves));
        any |= is_world[site.pool] && formula.0.iter().any(is_fixed);
    });
    any
}
