//! The memory of an effect's own tables, which references multiply.

use emberlane::effect::{Emitter, Formula, Pool, Shape, Term};

use crate::{Code, Limits, Report, Span};

/// How many bytes of a custom module's text count as one value.
const TEXT_BYTES: usize = 8;

/// A running total of the keys and points in an effect's pools.
#[derive(Debug, Default)]
pub struct Budget {
    values: usize,
}

impl Budget {
    /// Counts those of a pool and its emitter, before they are copied into the effect. `None` comes with an error.
    pub fn add_values(
        &mut self,
        (pool, emitter): &(Pool, Emitter),
        limits: &Limits,
        span: Span,
        report: &mut Report<'_>,
    ) -> Option<()> {
        self.values += values(pool, emitter);
        if self.values > limits.values {
            let message =
                format_args!("the effect has more than the limit of {} keys and points", limits.values);
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
        Some(())
    }
}

fn values(pool: &Pool, emitter: &Emitter) -> usize {
    let look = &pool.look;
    let drift = pool.drift.iter().flat_map(|drift| [&*drift.linear, &*drift.speed_factor]);
    let formulas = [&*look.size, &*look.spin, &*look.color, &*look.alpha, &*pool.step.force];
    let keys: usize = formulas.into_iter().chain(drift).map(keys).sum();
    let points = match &emitter.shape {
        Shape::Polyline(points) => points.len(),
        Shape::Triangles(triangles) => 3 * triangles.len(),
        _ => 0,
    };
    let text: usize = pool.custom.iter().map(|module| module.kind.len() + module.data.len()).sum();
    keys + points + emitter.bursts.len() + pool.draw.cells.len() + text / TEXT_BYTES
}

/// The keys of a formula's curves.
fn keys(formula: &Formula) -> usize {
    let keys = |term: &Term| match term {
        Term::Curve(curve) => curve.keys.len(),
        Term::Gradient(curve) => curve.keys.len(),
        _ => 0,
    };
    formula.0.iter().map(keys).sum()
}
