//! Graphs: `initial, value, duration, value, duration, ...`

use emberlane::limits::{MAX_KEYS, MAX_MAGNITUDE, MIN_SECONDS};
use emberlane_common::Code;

use super::{tokens::Token, values::Values};
use crate::document::{Graph, Oscillation, Rgba};

impl<'a> Values<'a, '_> {
    pub fn number_graph(&mut self) -> Option<Graph<f64>> {
        let words = self.list()?;
        let graph = self.graph(&words, Self::number)?;
        self.check_commas(&words);
        Some(graph)
    }

    pub fn color_graph(&mut self) -> Option<Graph<Rgba>> {
        let words = self.list()?;
        self.graph(&words, Self::rgba)
    }

    pub fn oscillation(&mut self) -> Option<Oscillation> {
        let graph = self.number_graph()?;
        if graph.initial != 0.0 {
            let message = format_args!("the first value of `{}` has no effect: it starts at 0", self.key);
            self.report.warn(Code::NO_EFFECT, self.span, message);
        }
        let [amplitude_range, tempo_range] = self.range("rndRangeOT")?;
        Some(Oscillation { graph: Graph { initial: 0.0, ..graph }, amplitude_range, tempo_range })
    }

    fn graph<T>(
        &mut self,
        words: &[Token<'a>],
        value: fn(&mut Self, Token<'a>) -> Option<T>,
    ) -> Option<Graph<T>> {
        let key = self.key;
        let Some((&initial, rest)) = words.split_first() else {
            self.report.error(Code::SYNTAX, self.span, format_args!("`{key}` has no values"));
            return None;
        };
        let (pairs, tail) = rest.as_chunks();
        if let [odd] = tail {
            self.report
                .error(Code::SYNTAX, odd.span(), format_args!("the last value of `{key}` has no duration"))
                .help("a graph is a first value, then pairs of a value and a duration; a fraction takes a point, not a comma");
            return None;
        }
        if pairs.len() >= MAX_KEYS {
            let message = format_args!("`{key}` has more than the limit of {MAX_KEYS} values");
            self.report.error(Code::OVER_LIMIT, initial.span(), message);
            return None;
        }
        let initial = value(self, initial)?;
        let legs = pairs.iter().map(|&[to, duration]| Some((value(self, to)?, self.duration(duration)?)));
        let legs: Vec<_> = legs.collect::<Option<_>>()?;

        let seconds = legs.iter().map(|(_, duration)| duration).sum::<f64>() / 1000.0;
        let fault = match seconds {
            0.0 => "must add up to a positive time",
            _ if (seconds as f32) < MIN_SECONDS => "add up to too short a time to simulate",
            _ if seconds > MAX_MAGNITUDE.into() => "add up to too long a time to simulate",
            _ => return Some(Graph { initial, legs }),
        };
        self.report.error(Code::OUT_OF_RANGE, self.span, format_args!("the durations of `{key}` {fault}"));
        None
    }

    fn duration(&mut self, word: Token<'_>) -> Option<f64> {
        let milliseconds = self.number(word)?;
        if milliseconds < 0.0 {
            self.report.error(Code::OUT_OF_RANGE, word.span(), "a duration cannot be negative");
            return None;
        }
        Some(milliseconds)
    }
}
