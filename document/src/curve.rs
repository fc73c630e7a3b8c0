//! A curve or a gradient, as its editor holds it.

use crate::Value;

/// A function of one number, whose values are all numbers or all vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// At least one point, in order of time.
    pub points: Vec<Point>,
    /// Whether the curve starts again after its last point. If not, it holds that value.
    pub loops: bool,
}

/// One point of a [`Curve`].
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The input at which the curve has `value`, such as a share of a life.
    pub time: f32,
    /// One number, or three for a vector or a colour.
    pub value: Vec<f32>,
    /// How the curve gets to the next point.
    pub segment: Segment,
}

/// The shape of a [`Curve`] between two points.
#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    /// A straight line.
    Linear,
    /// The first point's value all the way.
    Hold,
    /// A cubic Bézier curve with these control values, a third and two thirds of the way along.
    Cubic(Vec<f32>, Vec<f32>),
}

impl Curve {
    /// The numbers in each value: 1 or 3.
    pub fn width(&self) -> usize {
        self.points.first().map_or(1, |first| first.value.len())
    }

    /// Its value at `time`, to draw it by.
    pub fn at(&self, time: f32) -> Vec<f32> {
        let Some(last) = self.points.last() else { return vec![0.0] };
        let time = if self.loops && last.time > 0.0 && time > last.time { time % last.time } else { time };
        let next = self.points.partition_point(|point| point.time <= time);
        let from = &self.points[next.saturating_sub(1)];
        let Some(to) = self.points.get(next).filter(|_| next > 0) else { return from.value.clone() };
        let share = (time - from.time) / (to.time - from.time);
        let mix = |a: &[f32], b: &[f32]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a + (b - a) * share));
        match &from.segment {
            Segment::Linear => mix(&from.value, &to.value),
            Segment::Hold => from.value.clone(),
            Segment::Cubic(first, second) => {
                let middle = mix(first, second);
                mix(&mix(&mix(&from.value, first), &middle), &mix(&middle, &mix(second, &to.value)))
            }
        }
    }

    /// `None` unless `value` is a curve of plain numbers.
    pub(crate) fn read(value: &Value) -> Option<Self> {
        let points = value.get("keys").unwrap_or(value).items().iter().map(Point::read);
        let loops = value.get("repeat").and_then(Value::as_text) == Some("loop");
        let curve = Self { points: points.collect::<Option<_>>()?, loops };
        let is_even = curve.points.iter().all(|point| point.value.len() == curve.width());
        (is_even && !curve.points.is_empty() && matches!(curve.width(), 1 | 3)).then_some(curve)
    }
}

impl Point {
    fn read<'a>(point: &'a Value) -> Option<Self> {
        let part = |key, index: usize| point.get(key).or(point.items().get(index));
        let numbers = |value: &Value| value.as_numbers().or_else(|| Some(vec![value.as_number()?]));
        let kind = |it: &'a Value| it.as_text().or(it.entries().first().map(|entry| &*entry.0));
        let segment = match part("segment", 2).map(|segment| (kind(segment), segment.rows("cubic"))) {
            None | Some((Some("linear"), _)) => Segment::Linear,
            Some((Some("hold"), _)) => Segment::Hold,
            Some((_, [first, second])) => Segment::Cubic(numbers(first)?, numbers(second)?),
            _ => return None,
        };
        Some(Self { time: part("time", 0)?.as_number()?, value: numbers(part("value", 1)?)?, segment })
    }
}

/// One number, or a list of several.
pub(crate) fn number_or_list(parts: &[f32]) -> Value {
    if let &[only] = parts { only.into() } else { parts.into() }
}

impl From<Curve> for Value {
    fn from(curve: Curve) -> Self {
        let point = |Point { time, value, segment }| {
            let segment = match segment {
                Segment::Linear => None,
                Segment::Hold => Some("hold".into()),
                Segment::Cubic(first, second) => Some(Self::table([(
                    "cubic",
                    vec![number_or_list(&first), number_or_list(&second)].into(),
                )])),
            };
            Self::List([time.into(), number_or_list(&value)].into_iter().chain(segment).collect())
        };
        let points = Self::List(curve.points.into_iter().map(point).collect());
        if curve.loops { Self::table([("keys", points), ("repeat", "loop".into())]) } else { points }
    }
}
