//! Leaving out the samples that later triangles paint over.

use std::ops::Range;

use super::triangle::Triangle;

/// The runs of `row` that show of each of `triangles`, in the order of drawing.
pub fn visible<'a>(triangles: &[&'a Triangle], row: u32) -> impl Iterator<Item = (&'a Triangle, Range<u32>)> {
    // What is hidden is kept in rising order, with gaps between.
    let (mut runs, mut hidden) = (Vec::new(), Vec::<Range<u32>>::new());
    for &triangle in triangles.iter().rev().filter(|triangle| triangle.rows.contains(&row)) {
        let span = triangle.span(row);
        if span.is_empty() {
            continue;
        }
        let touched = hidden.partition_point(|it| it.end < span.start)
            ..hidden.partition_point(|it| it.start <= span.end);
        let (mut start, mut joined, known) = (span.start, span.clone(), runs.len());
        for cover in &hidden[touched.clone()] {
            if start < cover.start {
                runs.push((triangle, start..cover.start));
            }
            (start, joined) = (cover.end, joined.start.min(cover.start)..joined.end.max(cover.end));
        }
        if start < span.end {
            runs.push((triangle, start..span.end));
        }
        if triangle.hides && runs.len() > known {
            hidden.splice(touched, [joined]);
        }
    }
    runs.into_iter().rev()
}
