//! Rewrites an effect into a plainer one that means the same, so that lowering has fewer cases.

use alloc::{collections::BTreeSet, format, vec, vec::Vec};

use crate::base::{MAX_MAGNITUDE, MIN_SECONDS, in_range};
use crate::effect::{
    Action, Cycle, Effect, Expr, Flipbook, Formula, FrameRate, Function, Geometry, Ribbon, RibbonPath, Site,
    Stage, Term, Variable, split,
};

/// Gives each draw that has no name one that no other has. The first few of the usual fields get channels that are cheap.
pub(super) fn name_draws(effect: &mut Effect) {
    let assigned = Vec::from_iter(effect.pools.iter().map(|pool| {
        [&pool.birth, &pool.step.attributes].map(|all| Vec::from_iter(all.iter().map(|it| it.name.clone())))
    }));
    share_draws(effect);
    let (mut last, mut count) = (None, 0);
    effect.visit_formulas(|site @ Site { table, row, field, .. }, formula| {
        // A field such as a list of bursts has several expressions, whose draws are counted together.
        if last.replace(site) != Some(site) {
            count = 0;
        }
        let parts = match split(&formula.0) {
            (Term::Call(Function::Vec), parts) => Vec::from_iter(parts.iter().map(|part| part.len())),
            _ => vec![formula.0.len()],
        };
        let owner = match site.assignment {
            Some(index) => assigned[row][usize::from(site.stage == Stage::Moved)][index].clone(),
            None if table == "links" => format!("{row}"),
            None => "".into(),
        };
        let mut terms = &mut formula.0[..];
        for (part, &len) in parts.iter().enumerate() {
            let mut usual = usual_draws(field, part, parts.len()).iter();
            for term in terms.split_off_mut(..len).unwrap_or_default() {
                if let Term::Chance(name) | Term::Between(name) | Term::Direction(name) = term
                    && name.is_empty()
                {
                    count += 1;
                    *name = usual
                        .next()
                        .map_or_else(|| format!("*{field} {owner} {count}"), |usual| format!("*{usual}"));
                }
            }
        }
    });
}

/// A draw with no ends reads its bits in another way than one with ends, so a name that a pool uses for both gets ends.
fn share_draws(effect: &mut Effect) {
    let mut with_ends = BTreeSet::new();
    effect.visit_formulas(|site, formula| {
        with_ends.extend(formula.0.iter().filter_map(|term| match term {
            Term::Between(name) if !name.is_empty() => Some((site.pool, name.clone())),
            _ => None,
        }));
    });
    effect.visit_formulas(|site, formula| {
        formula.substitute(|term| match term {
            Term::Chance(name) if with_ends.contains(&(site.pool, name.clone())) => {
                Some(Formula(vec![Term::Number(0.0), Term::Number(1.0), Term::Between(name.clone())]))
            }
            _ => None,
        });
    });
}

fn usual_draws(field: &str, part: usize, parts: usize) -> &'static [&'static str] {
    match (field, part) {
        ("velocity", _) if parts == 3 => [&["x"], &["y"], &["z"]][part],
        ("look.size", 0) => &["size", "growth"],
        ("look.size", 1) => &["height", "height_growth"],
        ("look.angle", _) => &["angle", "spin"],
        ("look.spin", _) => &["spin"],
        ("look.color", 0) => &["tint"],
        ("life", _) => &["life"],
        ("speed", _) => &["speed"],
        ("bursts.count", _) => &["size"],
        _ => &[],
    }
}

/// Whether [`share_clock`] would change the effect.
pub(super) fn has_own_clocks(effect: &Effect) -> bool {
    effect.emitters.iter().any(|emitter| emitter.time_scale != 1.0 || emitter.prewarm != 0.0)
}

/// Puts the emitters and pools that have a time scale or a prewarm on the effect's one clock. The longest prewarm is
/// added to the effect's, and all other emitters wait for it.
pub(super) fn share_clock(effect: &mut Effect) {
    let scales = effect.time_scales();
    let mut is_carried = vec![false; effect.emitters.len()];
    for link in &mut effect.links {
        if let Action::Carry { emitter, head_start, .. } = &mut link.action {
            is_carried[*emitter] = true;
            let emitter = &effect.emitters[*emitter];
            *head_start = in_range((*head_start + emitter.prewarm) / emitter.time_scale);
        }
    }
    let ahead = Vec::from_iter(effect.emitters.iter().zip(&is_carried).map(|(emitter, &is_carried)| {
        if is_carried { 0.0 } else { in_range(emitter.prewarm / emitter.time_scale) }
    }));
    let (lead, timeline) =
        (ahead.iter().copied().fold(0.0, f32::max), Cycle::new(effect.duration, effect.looping));
    effect.prewarm = in_range(effect.prewarm + lead);
    for ((emitter, ahead), is_carried) in effect.emitters.iter_mut().zip(ahead).zip(is_carried) {
        let (scale, Cycle { delay, duration, looping }) =
            (emitter.time_scale, emitter.cycle.unwrap_or(timeline));
        let seconds = |own: f32| (own / scale).clamp(MIN_SECONDS, MAX_MAGNITUDE);
        let delay = in_range(delay / scale + if is_carried { 0.0 } else { lead - ahead });
        emitter.cycle = Some(Cycle { delay, duration: seconds(duration), looping });
        for burst in &mut emitter.bursts {
            (burst.time, burst.interval) = (in_range(burst.time / scale), seconds(burst.interval));
        }
    }
    for (pool, &scale) in effect.pools.iter_mut().zip(&scales) {
        let span = match &mut pool.draw.geometry {
            Geometry::Ribbon(Ribbon { path: RibbonPath::Trail { span, .. }, .. }) => Some(span),
            _ => pool.draw.trail.as_mut().map(|trail| &mut trail.span),
        };
        span.into_iter().for_each(|span| *span = (*span / scale).clamp(MIN_SECONDS, MAX_MAGNITUDE));
        let rebounds = pool.surfaces.iter_mut().filter_map(|surface| surface.rebound.as_mut());
        rebounds.for_each(|rebound| rebound.least_speed = in_range(rebound.least_speed * scale));
    }
    let fields = Vec::from_iter(effect.pools.iter().map(|pool| {
        let births =
            Vec::from_iter(pool.birth.iter().map(|it| it.built_in().map_or(0, |_| rate_of(&it.name))));
        (births, matches!(pool.look.flipbook, Some(Flipbook { rate: FrameRate::PerSecond(_), .. })))
    }));
    effect.visit_formulas(|site, formula| {
        let (births, counts_frames) = &fields[site.pool];
        let rate = match (site.field, site.assignment) {
            ("birth", Some(index)) => births[index],
            ("look.flipbook.rate", _) => i32::from(*counts_frames),
            (field, _) => rate_of(field),
        };
        let scale = scales[site.pool];
        if scale != 1.0 || lead > 0.0 {
            let own = if timeline.looping { Expr::time() % timeline.duration } else { Expr::time() };
            formula
                .substitute(|term| (*term == Term::Variable(Variable::Timeline)).then(|| own.clone().into()));
        }
        rescale(formula, scale, lead, rate);
    });
}

/// Has an expression read its own seconds, of which `scale` pass in one of the effect's, and give a result in the effect's.
fn rescale(formula: &mut Formula, scale: f32, lead: f32, rate: i32) {
    let with = |value, function, number| {
        Formula::new(Term::Call(function), [value, Formula(vec![Term::Number(number)])])
    };
    let times = |value: Formula, power: i32| match (libm::powf(scale, power as f32), &value.0[..]) {
        (1.0, _) => value,
        (factor, &[Term::Number(number)]) => Formula(vec![Term::Number(in_range(number * factor))]),
        (factor, &[Term::Vector(vector)]) => Formula(vec![Term::Vector((vector * factor).map(in_range))]),
        (factor, _) => with(value, Function::Mul, factor),
    };
    let rewritten = formula.fold(|term, arguments: Vec<Formula>| {
        let is_rate = |index| {
            matches!((term, index), (Term::Call(Function::Wave), 1) | (Term::Call(Function::Waves), 2..))
        };
        let arguments = arguments.into_iter().enumerate().map(|(index, it)| times(it, is_rate(index).into()));
        let value = Formula::new(term.clone(), arguments);
        match term {
            Term::Variable(Variable::Time) if lead > 0.0 => times(with(value, Function::Sub, lead), 1),
            Term::Variable(Variable::Time | Variable::Dt | Variable::Age | Variable::Life) => times(value, 1),
            Term::Variable(
                Variable::Velocity | Variable::Speed | Variable::ApparentVelocity | Variable::ParentVelocity,
            ) => times(value, -1),
            _ => value,
        }
    });
    rewritten.into_iter().for_each(|rewritten| *formula = times(rewritten, rate));
}

/// The power of "a second" in a field's unit.
fn rate_of(field: &str) -> i32 {
    match field {
        "gravity" | "step.force" => 2,
        "rate" | "speed" | "velocity" | "drag" | "step.velocity" | "look.spin" => 1,
        "drift.linear" | "drift.radial" | "drift.orbital" | "wind" => 1,
        "life" | "step.life" | "look.lag" | "guide.seconds" | "guide.period" => -1,
        _ => 0,
    }
}
