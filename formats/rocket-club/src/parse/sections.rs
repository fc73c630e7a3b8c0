//! A file as sections, which the readers take out one by one.

use std::ops::RangeInclusive;

use emberlane_common::{Code, Field, Limits, Quoted, Report, Span, nearest};

use super::lines::{Line, Text, lines};

/// A heading and the lines under it.
pub(super) struct Section<'a> {
    pub name: Text<'a>,
    /// What follows the closing bracket, if there is one.
    after_heading: Option<Text<'a>>,
    pub entries: Vec<(Text<'a>, Text<'a>)>,
    pub strays: Vec<Text<'a>>,
}

/// The sections that nobody has taken yet.
pub(super) struct Sections<'a> {
    /// The first text of each line above the first heading.
    preamble: Vec<Text<'a>>,
    left: Vec<Section<'a>>,
}

/// Sections such as `[stage1]`, `[stage2]` and so on.
pub(super) struct Series {
    pub word: &'static str,
    pub first: u32,
    /// The key in `[General]` that counts them.
    pub count_key: &'static str,
    pub counts: RangeInclusive<u32>,
}

impl<'a> Sections<'a> {
    pub fn of(text: &'a str, limits: &Limits, report: &mut Report<'_>) -> Option<Self> {
        let mut all = Self { preamble: Vec::new(), left: Vec::new() };
        for (index, line) in lines(text).enumerate() {
            let (Line::Heading { name: first, .. } | Line::Entry { key: first, .. } | Line::Stray(first)) =
                line;
            if index >= limits.values {
                let message = format_args!("the file has more than the limit of {} lines", limits.values);
                report.error(Code::OVER_LIMIT, first.span(), message);
                return None;
            }
            match (line, all.left.last_mut()) {
                (Line::Heading { name, rest }, _) => {
                    all.left.push(Section {
                        name,
                        after_heading: rest,
                        entries: Vec::new(),
                        strays: Vec::new(),
                    });
                }
                (_, None) => all.preamble.push(first),
                (Line::Entry { key, value }, Some(section)) => section.entries.push((key, value)),
                (Line::Stray(line), Some(section)) => section.strays.push(line),
            }
        }
        Some(all)
    }

    pub fn has_key(&self, section: &str, key: &str) -> bool {
        let mut named = self.left.iter().filter(|found| found.name.is(section));
        named.any(|section| section.entries.iter().any(|(found, _)| found.is(key)))
    }

    /// The highest number in a series.
    pub fn last_of(&self, series: &Series) -> Option<u32> {
        self.left.iter().filter_map(|section| section.name.number_after(series.word)).max()
    }

    /// Takes all the sections whose name is `wanted`, as one.
    pub fn take(
        &mut self,
        wanted: impl Fn(Text<'_>) -> bool,
        report: &mut Report<'_>,
    ) -> Option<Section<'a>> {
        let mut merged: Option<Section<'a>> = None;
        for section in self.left.extract_if(.., |section| wanted(section.name)) {
            section.check_heading(report);
            let Some(first) = &mut merged else {
                merged = Some(section);
                continue;
            };
            let message = format_args!("the section {} comes twice; reading both", Quoted(section.name.text));
            report.warn(Code::DUPLICATE_KEY, section.name.span(), message);
            first.entries.extend(section.entries);
            first.strays.extend(section.strays);
        }
        merged
    }

    /// Takes a whole series. Each of the first `count` that is missing is an error, and each further
    /// one a warning. Without a count, all up to the highest are needed.
    pub fn take_series(
        &mut self,
        series: &Series,
        count: Option<Field<u32>>,
        report: &mut Report<'_>,
    ) -> Vec<Option<Section<'a>>> {
        let Series { word, first, count_key, .. } = *series;
        let found = self.last_of(series).map_or(0, |last| last.saturating_add(1) - first);
        let wanted = count.map_or(found.clamp(*series.counts.start(), *series.counts.end()), |count| *count);
        let mut taken = Vec::new();
        for number in first..first + wanted {
            let section = self.take(|name| name.number_after(word) == Some(number), report);
            if section.is_none() {
                self.report_missing(series, number, count, report);
            }
            taken.push(section);
        }
        for extra in self.left.extract_if(.., |section| section.name.number_after(word).is_some()) {
            let reason = match count {
                _ if extra.name.number_after(word) < Some(first) => format!("the first is `[{word}{first}]`"),
                Some(_) => format!("`{count_key}` is {wanted}, and the first is `[{word}{first}]`"),
                None => format!("there can be only {wanted}"),
            };
            let message = format_args!("the section {} is ignored: {reason}", Quoted(extra.name.text));
            report.warn(Code::NO_EFFECT, extra.name.span(), message);
        }
        taken
    }

    /// Warns about all that was not taken.
    pub fn finish(self, known: &[&str], report: &mut Report<'_>) {
        for line in self.preamble {
            report.warn(Code::NO_EFFECT, line.span(), "this line is ignored: it is above the first section");
        }
        for Section { name, .. } in self.left {
            // The known names are offered with this one's number.
            let word = name.text.trim_end_matches(|character: char| character.is_ascii_digit());
            let digits = Some(&name.text[word.len()..]).filter(|digits| (1..=2).contains(&digits.len()));
            let known: Vec<_> = known.iter().map(|known| known.replace('N', digits.unwrap_or("N"))).collect();
            report
                .warn(Code::UNKNOWN_KEY, name.span(), format_args!("unknown section {}", Quoted(name.text)))
                .suggest(name.text, &known.iter().map(String::as_str).collect::<Vec<_>>());
        }
    }

    fn report_missing(
        &self,
        series: &Series,
        number: u32,
        count: Option<Field<u32>>,
        report: &mut Report<'_>,
    ) {
        let name = format!("{}{number}", series.word);
        let Some(count) = count else {
            let later = self.left.iter().find(|section| section.name.number_after(series.word).is_some());
            let misspelt = || self.left.iter().find(|section| nearest(section.name.text, &[&name]).is_some());
            let span = later.or_else(misspelt).map_or(Span::default(), |section| section.name.span());
            report.error(Code::MISSING_KEY, span, format_args!("there is no `[{name}]` section"));
            return;
        };
        let message = format_args!("`{}` is {}, but there is no `[{name}]` section", count.key, *count);
        report.error(Code::MISSING_KEY, count.span, message);
    }
}

impl Section<'_> {
    fn check_heading(&self, report: &mut Report<'_>) {
        match self.after_heading {
            None => _ = report.error(Code::SYNTAX, self.name.span(), "this heading has no closing `]`"),
            Some(rest) if rest.text.is_empty() => {}
            Some(rest) => _ = report.warn(Code::NO_EFFECT, rest.span(), "text after a heading is ignored"),
        }
    }
}
