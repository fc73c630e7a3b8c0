//! The keys of an effect. Only those that its mode uses are checked, since real files have rubbish in the others.

use std::array::from_fn;

use emberlane_common::{Code, DECIMAL_COMMA_HELP, Field, Origin, Quoted, Report};

use super::entries::{Entries, Entry, Value, leading_number};
use crate::document::{Document, Embedded, Engine, Factor, Gravity, Mode, Radius, Ramp, Varied};

/// The keys of a colour's four channels.
macro_rules! channels {
    ($key:literal) => {
        [concat!($key, "Red"), concat!($key, "Green"), concat!($key, "Blue"), concat!($key, "Alpha")]
    };
}

/// Keys that editors write for themselves.
const EDITORS_KEYS: [&str; 4] = ["absolutePosition", "blendAdditive", "configName", "metaData"];

pub(super) fn document(entries: &Entries, report: &mut Report<'_>) -> Document {
    let mut keys = Keys { entries, report, known: EDITORS_KEYS.into(), is_used: true };
    let is_cocos = entries.engine == Engine::Cocos;
    let [start, start_variance, finish, finish_variance] = [
        channels!("startColor"),
        channels!("startColorVariance"),
        channels!("finishColor"),
        channels!("finishColorVariance"),
    ];
    let document = Document {
        origin: Origin(keys.report.file().clone()),
        engine: entries.engine,
        max_particles: keys.number("maxParticles"),
        emission_rate: keys.number_of_cocos("emissionRate"),
        duration: keys.number("duration"),
        lifespan: keys.varied("particleLifespan", "particleLifespanVariance"),
        source_position: ["sourcePositionx", "sourcePositiony"].map(|key| keys.number(key)),
        is_grouped: keys.is_grouped(),
        is_flipped: keys.is_flipped() && is_cocos,
        angle: keys.varied("angle", "angleVariance"),
        mode: keys.mode(),
        size: Ramp {
            start: keys.varied("startParticleSize", "startParticleSizeVariance"),
            finish: keys.varied("finishParticleSize", "finishParticleSizeVariance"),
        },
        color: from_fn(|channel| Ramp {
            start: keys.varied(start[channel], start_variance[channel]),
            finish: keys.varied(finish[channel], finish_variance[channel]),
        }),
        rotation: Ramp {
            start: keys.varied("rotationStart", "rotationStartVariance"),
            finish: keys.varied("rotationEnd", "rotationEndVariance"),
        },
        blend: ["blendFuncSource", "blendFuncDestination"].map(|key| keys.factor(key)),
        texture_name: keys.text("textureFileName"),
        texture_data: keys.embedded("textureImageData"),
    };
    keys.warn_of_the_unknown();
    document
}

struct Keys<'a, 'r> {
    entries: &'a Entries,
    report: &'a mut Report<'r>,
    /// Those that have been asked for.
    known: Vec<&'static str>,
    /// If not, each key counts as missing.
    is_used: bool,
}

impl<'a> Keys<'a, '_> {
    fn mode(&mut self) -> Mode {
        let kind = self.number("emitterType");
        let is_radius = kind.trunc() == 1.0;
        if !is_radius && kind.trunc() != 0.0 {
            let message =
                format_args!("`emitterType` is {}, and not 0 for gravity or 1 for radius", *kind as f32);
            self.report.error(Code::UNKNOWN_VALUE, kind.span, message);
        }
        self.is_used = !is_radius;
        let gravity = Gravity {
            half_extents: ["sourcePositionVariancex", "sourcePositionVariancey"].map(|key| self.number(key)),
            speed: self.varied("speed", "speedVariance"),
            gravity: ["gravityx", "gravityy"].map(|key| self.number(key)),
            radial: self.varied("radialAcceleration", "radialAccelVariance"),
            tangential: self.varied("tangentialAcceleration", "tangentialAccelVariance"),
            rotation_is_direction: *self.number_of_cocos("rotationIsDir") != 0.0,
        };
        self.is_used = is_radius;
        let radius = Radius {
            radius: Ramp {
                start: self.varied("maxRadius", "maxRadiusVariance"),
                finish: self.varied("minRadius", "minRadiusVariance"),
            },
            turning: self.varied("rotatePerSecond", "rotatePerSecondVariance"),
        };
        self.is_used = true;
        if is_radius { Mode::Radius(radius) } else { Mode::Gravity(gravity) }
    }

    fn is_grouped(&mut self) -> bool {
        let kind = self.number_of_cocos("positionType");
        if !(0.0..=2.0).contains(&kind.trunc()) {
            self.report.repaired(&kind, "is not 0, 1 or 2, so it counts as 0");
        }
        kind.trunc() == 2.0
    }

    fn is_flipped(&mut self) -> bool {
        let sign = self.number("yCoordFlipped");
        match (self.entries.engine, sign.trunc()) {
            (Engine::Starling, -1.0) => {
                let message = "Starling ignores `yCoordFlipped`, so this effect may play upside down";
                self.report.warn(Code::NO_EFFECT, sign.span, message);
            }
            (Engine::Starling, _) | (_, 1.0 | -1.0) => {}
            _ if self.entries.get(sign.key).is_none() => {}
            _ => self.report.repaired(&sign, "is neither 1 nor -1, so it counts as 1"),
        }
        sign.trunc() == -1.0
    }

    fn factor(&mut self, key: &'static str) -> Field<Option<Factor>> {
        let entry = self.entry(key);
        let is_it = |&(factor, name): &(Factor, &str)| match entry.value {
            Some(Value::Number(number)) => number.trunc() == f64::from(factor as u16),
            Some(Value::Text(text)) => match leading_number(text) {
                (number, true) => number.trunc() == f64::from(factor as u16),
                _ => text.trim().eq_ignore_ascii_case(name),
            },
            _ => false,
        };
        entry.with(Factor::NAMES.into_iter().find(is_it).map(|(factor, _)| factor))
    }

    fn varied(&mut self, value: &'static str, variance: &'static str) -> Varied {
        Varied { value: self.number(value), variance: self.number(variance) }
    }

    /// Starling does not know the key, so in a `.pex` it is as unknown as any other.
    fn number_of_cocos(&mut self, key: &'static str) -> Field<f64> {
        match self.entries.engine {
            Engine::Cocos => self.number(key),
            Engine::Starling => Field::new(0.0, key, self.entries.root),
        }
    }

    fn number(&mut self, key: &'static str) -> Field<f64> {
        let entry = self.entry(key);
        let number = match entry.value {
            None => 0.0,
            Some(&Value::Number(number)) => number,
            Some(Value::Text(text)) => {
                let (number, is_whole_text) = leading_number(text);
                if !is_whole_text {
                    let message = format_args!("`{key}` is {}, which reads as {number}", Quoted(text));
                    let added = self.report.warn(Code::REPAIRED, entry.span, message);
                    text.contains(',').then(|| added.help(DECIMAL_COMMA_HELP));
                }
                number
            }
            Some(_) => self.wrong_type(&entry, "number", 0.0),
        };
        if !number.is_finite() {
            self.report.error(Code::OUT_OF_RANGE, entry.span, format_args!("`{key}` is not a finite number"));
            return entry.with(0.0);
        }
        // Editors hold floats, and write 0.99 as 0.9900000095367432. Sums of the short forms stay short.
        entry.with(
            (number as f32).to_string().parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or(number),
        )
    }

    fn text(&mut self, key: &'static str) -> Field<String> {
        let entry = self.entry(key);
        entry.with(match entry.value {
            None => String::new(),
            Some(Value::Text(text)) => text.trim().into(),
            Some(_) => self.wrong_type(&entry, "text", String::new()),
        })
    }

    fn embedded(&mut self, key: &'static str) -> Field<Embedded> {
        match self.entries.get(key).map(|entry| &entry.value) {
            Some(Value::Bytes(bytes)) => self.entry(key).with(Embedded::Bytes(bytes.clone())),
            _ => self.text(key).map_value(Embedded::Base64),
        }
    }

    fn wrong_type<T>(&mut self, entry: &Field<Option<&Value>>, wanted: &str, instead: T) -> T {
        let message = format_args!("`{}` holds no {wanted}, so it counts as missing", entry.key);
        self.report.warn(Code::WRONG_TYPE, entry.span, message);
        instead
    }

    /// The last value of a key, if it has one.
    fn entry(&mut self, key: &'static str) -> Field<Option<&'a Value>> {
        self.known.push(key);
        let mut all = self.entries.all(key);
        let Some(last) = all.next().filter(|_| self.is_used) else {
            return Field::new(None, key, self.entries.root);
        };
        for earlier in all.filter(|earlier| earlier.value != last.value) {
            let message = format_args!("`{key}` comes again further on, and the last one counts");
            self.report.warn(Code::DUPLICATE_KEY, earlier.key_span, message);
        }
        Field::new(Some(&last.value), key, last.span)
    }

    fn warn_of_the_unknown(&mut self) {
        let is_unknown = |entry: &&Entry| !self.known.iter().any(|key| key.eq_ignore_ascii_case(&entry.key));
        let mut unknown = Vec::from_iter(self.entries.list.iter().filter(is_unknown));
        // The attributes of one element get one warning.
        unknown.dedup_by_key(|entry| entry.key_span);
        for Entry { key, key_span, .. } in unknown {
            let message = format_args!("unknown key {}", Quoted(key));
            self.report.warn(Code::UNKNOWN_KEY, *key_span, message).suggest(key, &self.known);
        }
    }
}
