//! The points that a ribbon passes through, from its head to its tail.

use glam::{Mat3, Vec3, Vec4};

use super::curve::{Cubic, chords};
use super::points::{Four, LONGEST_SQUARED, Points, length};
use super::{Across, Style};
use crate::base::{Floats, Simd, pass};
use crate::draw::write::Reader;
use crate::draw::write::rows::{Rows, transpose_some};
use crate::draw::{Columns, ParticleIndex};
use crate::effect::{Expiry, RibbonPath};
use crate::ops::Tiling;
use crate::storage::Column;

/// A ribbon between nodes reaches to them until its newest particle is this many times as old as the gap to the next.
/// By then births have stopped.
const TIED_GAPS: f32 = 2.0;

/// The place, colour and surface of each particle of a register.
#[inline(always)]
fn points<S: Simd>(style: &Style<'_>, run: &Reader<'_, S>, i: usize) -> [[Floats<S>; 4]; 3] {
    let (simd, layout, item) = (run.simd, run.columns.layout, style.item);
    let (at, [width, height], mut surface) = (run.position(i), run.size(i), simd.splat3(Vec3::ZERO));
    let width = height.below(0.0).select(-width.abs(), width.abs());
    if let Some(columns) = layout.direction {
        let direction = run.get3(columns, i);
        surface = if style.across == Across::Nodes {
            (direction.normalize_or(surface) * width).along(run.axes())
        } else {
            let (normal, to_world) =
                (direction.normalize_or(simd.splat3(item.level_normal())), style.normals());
            let axes =
                [simd.splat3(to_world.x_axis), simd.splat3(to_world.y_axis), simd.splat3(to_world.z_axis)];
            normal.along(axes).normalize_or(surface)
        };
    }
    let x = if let Some(distance) = layout.distance() {
        -run.get(distance, i) + Tiling::PERIOD
    } else {
        simd.splat(0.0)
    };
    [[at.x, at.y, at.z, width * item.mean_scale()], run.color(i), [surface.x, surface.y, surface.z, x]]
}

impl Style<'_> {
    /// What takes the pool's normals to the world, at any length.
    fn normals(&self) -> Mat3 {
        if self.item.header.is_in_world {
            return Mat3::IDENTITY;
        }
        let axes = Mat3::from(self.item.transform().matrix3) / self.item.mean_scale().max(f32::MIN_POSITIVE);
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
        Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * axes.determinant().signum()
    }
}

/// Writes each particle's place and colour, and its surface if the style has any.
#[inline(never)]
pub(super) fn of_particles<S: Simd>(simd: S, style: &Style<'_>, run: Columns<'_>, mut rows: Rows<'_>) {
    pass!(simd, move || {
        let run = Reader::new(simd, style.item, run);
        for i in run.registers() {
            // Putting the chains in order reads these next.
            for column in
                [Some(Column::AGE), Some(Column::LIFE), run.columns.layout.number()].into_iter().flatten()
            {
                run.prefetch(column, i);
            }
            let [place, color, surface] = points(style, &run, i);
            if style.has_surfaces() {
                rows.put(i, [place, color, surface])
            } else {
                rows.put(i, [place, color])
            }
        }
    });
}

/// Shares out some points among the particles of register `i`. Each one's knots are itself and then its samples. Those lie
/// still, but for the oldest, which slides toward the one before it and fills the rest.
#[inline(never)]
pub(super) fn of_trails<S: Simd>(
    simd: S,
    style: &Style<'_>,
    run: Columns<'_>,
    i: usize,
    [places, colors, surfaces]: [&mut [Four]; 3],
) {
    let (item, layout, steps, stride) = (style.item, run.layout, style.steps(), places.len() / S::WIDTH);
    let (slots, phase, per_tile) =
        (layout.trail.len() / 3, item.header.trail, style.ribbon.tile.map(f32::recip));
    // A view that is moved back in time has samples that are yet to be reached. They lie at the head.
    let unreached = match style.ribbon.path {
        RibbonPath::Trail { span, .. } if item.lead() < 0.0 => {
            (libm::ceilf(-item.lead() / span * (slots - 1) as f32 - phase.since) as usize).min(slots)
        }
        _ => 0,
    };
    pass!(simd, move || {
        let run = Reader::new(simd, item, run);
        let ([head, color, mut surface], lanes) = (points(style, &run, i), run.lanes(i));
        let sample = {
            #[inline(always)]
            |back: usize| {
                let slot = phase.newest.checked_sub(back).unwrap_or(phase.newest + slots - back);
                // There are more columns than the CPU's own prefetcher follows.
                layout
                    .trail_sample(slot)
                    .into_iter()
                    .for_each(|column| run.prefetch(column, i + 16 / S::WIDTH));
                run.get3(layout.trail_sample(slot), i)
            }
        };
        let mut newer = run.get3(Column::POSITION, i);
        if item.lead() != 0.0 {
            newer = newer + run.get3(Column::VELOCITY, i) * item.lead();
        }
        if let Some(per_tile) = per_tile {
            // The distance is the newest sample's, and the head is measured from the first that it has reached.
            let reached = unreached.min(slots - 1);
            for back in 0..reached {
                surface[3] = surface[3] + length(sample(back) - sample(back + 1)) * per_tile;
            }
            surface[3] = surface[3] - length(newer - sample(reached)) * per_tile;
        }
        // Each segment is written once the knot after it is known.
        let (mut knots, mut xs) = ([Points::new(head); 4], [surface[3]; 3]);
        for knot in 1..=slots + 1 {
            (knots, xs) = ([knots[1], knots[2], knots[3], knots[3]], [xs[1], xs[2], xs[2]]);
            if (unreached + 1..=slots).contains(&knot) {
                let mut point = sample(knot - 1);
                if knot == slots {
                    point = point.lerp(newer, simd.splat(phase.since));
                }
                if let Some(per_tile) = per_tile {
                    xs[2] = xs[2] + length(point - newer) * per_tile;
                }
                (knots[3].vector, newer) = (run.in_world(point), point);
            }
            let Some(at) = knot.checked_sub(2).map(|segment| segment * steps) else { continue };
            if steps > 1 {
                let [before, own, after] = chords(knots);
                let lengths = [length(before), length(own), length(after)];
                Cubic::new(knots, lengths).write(steps, lanes, &mut places[at..], stride);
            } else {
                transpose_some(knots[1].words(), lanes, &mut places[at..], stride);
            }
            if style.has_surfaces() {
                let (from, vector) = (xs[0], Points::new(surface).vector);
                let line = Cubic::straight(Points { vector, number: from }, Points { vector, number: xs[1] });
                line.write(steps, lanes, &mut surfaces[at..], stride);
            }
        }
        surface[3] = xs[2];
        for at in slots * steps..stride {
            transpose_some(knots[3].words(), lanes, &mut places[at..], stride);
            if style.has_surfaces() {
                transpose_some(surface, lanes, &mut surfaces[at..], stride);
            }
        }
        let mut each = [[0.0; 4]; 16];
        transpose_some(color, lanes, &mut each, 1);
        for (own, &color) in colors.chunks_exact_mut(stride).zip(&each[..lanes]) {
            own.fill(color);
        }
    });
}

/// Whether a chain's head is tied to its nodes, and the share of its oldest segment that is left. That shrinks to nothing
/// as the last particle nears its death, so the tail does not jump.
pub(super) fn ends_of(
    style: &Style<'_>,
    order: &(impl DoubleEndedIterator<Item = ParticleIndex> + Clone),
) -> (bool, f32) {
    let item = style.item;
    let read = |at: ParticleIndex, column| item.run(at.run as usize).get::<f32>(column)[at.lane as usize];
    let (mut newest, mut oldest) = (order.clone().map(|at| read(at, Column::AGE)), order.clone().rev());
    let is_tied = style.across == Across::Nodes
        && newest.next().zip(newest.next()).is_some_and(|(age, next)| age < TIED_GAPS * (next - age));
    let dies = item.program.pool(item.pool()).expiry == Expiry::Die;
    let kept = oldest.next().zip(oldest.next()).filter(|_| dies).map_or(1.0, |(last, before)| {
        let age = read(last, Column::AGE);
        let (left, gap) =
            ((read(last, Column::LIFE) - age - item.lead()).max(0.0), age - read(before, Column::AGE));
        if left < gap { left / gap } else { 1.0 }
    });
    (is_tied, kept)
}

/// Fills a chain's places, colours and surfaces from some `rows` of `particles`, with `kept` of its oldest segment. If there is
/// room for one more knot, that is a head at the nodes.
#[inline]
pub(super) fn of_chain(
    style: &Style<'_>,
    particles: &[Four],
    rows: impl ExactSizeIterator<Item = usize>,
    kept: f32,
    [places, colors, surfaces]: [&mut [Four]; 3],
) {
    let (first, len) = (places.len() - rows.len(), places.len());
    let knots = places[first..].iter_mut().zip(&mut colors[first..]);
    if style.has_surfaces() {
        let (knots, particles) = (knots.zip(&mut surfaces[first..]), particles.as_chunks().0);
        knots
            .zip(rows)
            .for_each(|(((place, color), surface), row)| [*place, *color, *surface] = particles[row]);
    } else {
        let particles = particles.as_chunks().0;
        knots.zip(rows).for_each(|((place, color), row)| [*place, *color] = particles[row]);
    }
    if style.ribbon.tile.is_some() {
        let (mut added, mut newer) = (0.0, 0.0);
        for [.., x] in &mut surfaces[first..] {
            // Rounding may take a distance back a little, which is not a new start.
            added += if *x < newer - 1.0 { Tiling::PERIOD } else { 0.0 };
            (newer, *x) = (*x, *x + added);
        }
    }
    if first > 0 {
        let ([base, tip], [.., width], [.., x]) = (style.item.header.from_nodes, places[1], surfaces[1]);
        let length = |way: Vec3| libm::sqrtf(way.length_squared().min(LONGEST_SQUARED));
        let (middle, span) = (base.midpoint(tip), Vec3::from_slice(&surfaces[1]));
        let span = (tip - base).try_normalize().map_or(span, |way| way * length(span).copysign(width));
        let tile =
            style.ribbon.tile.map_or(f32::INFINITY, |tile| (tile * style.item.mean_scale()).max(1e-18));
        let x = x - length(middle - Vec3::from_slice(&places[1])) / tile;
        (places[0], colors[0], surfaces[0]) = (middle.extend(width).into(), colors[1], span.extend(x).into());
    }
    for list in [places, colors, surfaces].into_iter().filter(|_| kept < 1.0) {
        let (before, last) = (Vec4::from(list[len - 2]), Vec4::from(list[len - 1]));
        list[len - 1] = (before + (last - before) * kept).into();
    }
}
