//! Expressions, curves and attributes that compile, but do not give what they seem to.

use std::collections::HashSet;

use emberlane::Effect;
use emberlane::effect::{Action, Curve, Expiry, Formula, Repeat, Site, Stage, Term, Variable};
use emberlane_common::{Code, Quoted};

use super::{Row, has_life};
use crate::text::Item;

const ONE_DRAW: Code = Code::new("one-draw");

/// `file` is the whole file as a row.
pub(super) fn check(file: &mut Row<'_, '_>) {
    let Row { tree, effect, .. } = *file;
    let rows = |table| tree.get(table).map_or(&[][..], Item::items);
    // A visit takes the effect to change it. Its meshes and clips may be large, and have no expressions.
    let mut copy = Effect::default();
    (copy.pools, copy.emitters, copy.links) =
        (effect.pools.clone(), effect.emitters.clone(), effect.links.clone());
    let mut read = HashSet::new();
    copy.visit_formulas(|site, formula| {
        for term in &formula.0 {
            if let Term::Attribute(name) | Term::Parent(name) = term {
                read.insert(name.clone());
            }
        }
        if let Some(item) = rows(site.table).get(site.row) {
            of_formula(formula, site, &mut Row { item, report: file.report, ..*file });
        }
    });
    for (pool, item) in effect.pools.iter().zip(rows("pools")) {
        for name in pool.birth.iter().map(|assignment| &assignment.name).filter(|&name| !read.contains(name))
        {
            let Some(help) = home_of(name) else { continue };
            let message = format_args!("`birth.{name}` only declares an attribute, and nothing reads it");
            Row { item, report: file.report, ..*file }.warn(
                Code::NO_EFFECT,
                &format!("birth.{name}"),
                message,
                help,
            );
        }
    }
    let Some(curves) = tree.get("curves") else { return };
    let mut words = HashSet::new();
    ["pools", "emitters", "links", "includes"]
        .into_iter()
        .flat_map(rows)
        .for_each(|row| add_words(row, &mut words));
    for curve in curves.entries().iter().filter(|curve| !words.contains(&*curve.key)) {
        let warning = file.report.warn(
            Code::NO_EFFECT,
            curve.key_span,
            format_args!("nothing uses the curve {}", Quoted(&curve.key)),
        );
        warning.help("call it in an expression, with an argument such as `t`, or remove it");
    }
}

/// What to write instead, if an attribute's name is that of a setting. One of any other name may be for the host.
fn home_of(name: &str) -> Option<String> {
    Some(match name {
        "position" | "velocity" | "life" => return None,
        "size" | "color" | "alpha" | "angle" | "spin" | "rotation" => format!("set `look.{name}`"),
        "colour" => "set `look.color`".into(),
        "speed" | "direction" => format!("set the emitter's `{name}`, or `birth.velocity`"),
        "gravity" | "drag" => format!("set the pool's `{name}`"),
        "lifetime" => "set `life`".into(),
        "age" | "t" => {
            "a particle starts at an age of 0; for a head start, set the emitter's `prewarm`".into()
        }
        _ => return None,
    })
}

/// The words in the texts of `item`, but for the names of rows.
fn add_words<'a>(item: &'a Item, words: &mut HashSet<&'a str>) {
    words.extend(item.as_text().unwrap_or_default().split(|it: char| !it.is_alphanumeric() && it != '_'));
    let values = item.entries().iter().filter(|entry| !matches!(&*entry.key, "name" | "pool" | "emitter"));
    item.items().iter().chain(values.map(|entry| &entry.item)).for_each(|inner| add_words(inner, words));
}

fn of_formula(formula: &Formula, site: Site, row: &mut Row<'_, '_>) {
    let (effect, pool) = (row.effect, &row.effect.pools[site.pool]);
    let assignments = if site.stage == Stage::Birth { &pool.birth } else { &pool.step.attributes };
    let path = &site
        .assignment
        .map_or(site.field.into(), |index| format!("{}.{}", site.field, assignments[index].name));

    let mut curves = formula.0.windows(2).filter_map(|pair| match pair {
        [Term::Variable(Variable::T), Term::Curve(curve)] => end_of(curve),
        [Term::Variable(Variable::T), Term::Gradient(curve)] => end_of(curve),
        _ => None,
    });
    let help = "for times in seconds, name it in `[curves]` and read it at `age`";
    // A bolt's points have a life fraction and no life. Importers keep the curves of what is held for ever.
    if !has_life(pool) && pool.guide.is_none() && pool.expiry != Expiry::Hold && curves.next().is_some() {
        row.warn(
            Code::NO_EFFECT,
            path,
            "this curve runs over a life, and the pool's particles have none",
            help,
        );
    } else if curves.any(|end| end > 1.0) {
        let message = "this curve runs over a life from 0 to 1, so it never reaches its last key";
        row.warn(Code::NO_EFFECT, path, message, help);
    }

    let is_own_draw =
        |term: &Term| matches!(term, Term::Chance(name) | Term::Between(name) if name.is_empty());
    if matches!(site.field, "rate" | "rate_by_distance") && formula.0.iter().any(is_own_draw) {
        let help =
            "for a rate that wavers, use `noise(0, time)`; for one draw, name it, as in `rand(5, 9, 'rate')`";
        row.warn(ONE_DRAW, path, "a rate draws its random number once, for the whole instance", help);
    }

    let collides =
        |pool: usize| !(effect.pools[pool].colliders.is_empty() && effect.pools[pool].surfaces.is_empty());
    let is_birth = matches!(site.stage, Stage::Shape | Stage::Launch | Stage::Life | Stage::Birth);
    let parents = || {
        let links = effect.links.iter().filter(|link| match link.action {
            Action::Emit { emitter, .. } | Action::Carry { emitter, .. } if site.table == "emitters" => {
                emitter == site.row
            }
            Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => {
                effect.emitters[emitter].pool == site.pool
            }
            Action::Move { pool, .. } => site.table == "pools" && pool == site.pool,
            _ => false,
        });
        links.map(|link| link.pool)
    };
    let inherited = formula.0.iter().find_map(|term| match term {
        Term::Variable(variable) => Some(variable.name()).filter(|name| name.starts_with("parent.")),
        _ => None,
    });
    if let Some(name) = inherited.filter(|_| is_birth && parents().next().is_none()) {
        let message = format_args!("no link makes these particles, so `{name}` has no parent to read");
        row.warn(Code::NO_EFFECT, path, message, "fire their emitter from a link, with `action.emit`");
    }
    if formula.reads(Variable::HitNormal)
        && !(if is_birth { parents().any(collides) } else { collides(site.pool) })
    {
        let help = if is_birth {
            "fire the emitter from a link whose pool has `colliders` or `surfaces`"
        } else {
            "give the pool `colliders` or `surfaces`"
        };
        row.warn(Code::NO_EFFECT, path, "`hit.normal` is always 0 here, since nothing is hit", help);
    }
}

/// The time by which a curve has shown all its keys, if it varies. For one that loops that does not matter.
fn end_of<T: PartialEq>(curve: &Curve<T>) -> Option<f32> {
    let last = curve.keys.last().filter(|last| curve.keys.iter().any(|key| key.value != last.value))?;
    Some(if curve.repeat == Repeat::Hold { last.time } else { 0.0 })
}
