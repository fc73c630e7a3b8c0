//! Our own two forms of an effect.

use std::path::Path;

use emberlane::effect::{Formula, Term};
use emberlane::{Effect, Program};
use emberlane_formats::Limits;
use emberlane_formats::common::Diagnostics;
use emberlane_formats::native::{UnbakeError, bake, parse, unbake, write};

use crate::bundle::Bundle;
use crate::files::load_and_play;
use crate::games::sample_effects;

const SEEDS: usize = 24;

/// What an expression stands in. A `#` and a key mark each place for one.
const AROUND: &str = "version = 2
parameters = ['heat', 'odd name', 'dt', { name = 'goal', initial = [0, 3, 0] }, { name = 'tint', initial = [1, 1, 1, 1] }]
nodes = ['tip']
curves = { fade = [[0, 1], [1, 0]], glow = { keys = [[0, [1, 0, 0]], [1, [0, 0, 2]]], repeat = 'loop' } }
[[emitters]]
bursts = [{ count = 5 }]
#rate
#speed
#position
#direction
[[emitters]]
pool = 1
[[pools]]
capacity = 16
birth.phase = 'rand()'
birth.home = 'position'
#life
#birth.any
#drag
#offset
#step.force
#step.velocity
#step.phase
#step.kill
#look.size
#look.color
[[pools]]
capacity = 16
#birth.velocity
[[links]]
trigger = 'birth'
action.emit.emitter = 1
#if
";

/// One for each place.
const EXPRESSIONS: &str = "rate=mix(10, 200, heat) * fade(timeline) + `odd name`
speed=rand(1, 2, 'size') * (index % 3 + 1) ^ -2
position=shape.point * vec(1, 2, 0.5) + node.tip - camera
direction=rotate(up, vec(0, 0, 1), rand(-30 deg, 30°))
life=max(rand(), 0.5) + parameter(0)
birth.any=rgba(tint.r, home.y, phase, 1) * tint
drag=speed > 2 && !(t >= 0.5) ? smoothstep(0, 1, t) : remap(age, 0, 1, 2, pi)
offset=up * sin(tau * age) * fract(rand('a'))
step.force=4 * curl(position * 0.8, time) + vortex(goal, up, 2) + attract(placed(home), 1) * wave(vec(1, 0, 2), 1, 0)
step.velocity=limit(turn_toward(velocity, goal - position, 180 deg * this.dt), 12)
step.phase=phase + noise(position, time) / dot(hit.normal, cross(up, home))
step.kill=distance(position, goal) < 0.2 || phase == 1
look.size=0.1 * sqrt(abs(log(exp(cos(heading))))) * floor(sign(atan2(t, goal.x)))
look.color=clamp(glow(speed / 8), 0, ambient).rgb
birth.velocity=normalize(parent.velocity + rand_direction()) * parent.phase * parent.color.a
if=length(velocity) != min(phase, 1e-3)";

pub fn text(input: &[u8]) -> bool {
    let bundle = Bundle::new("main.ember", input);
    parsed(bundle.main).iter().for_each(assert_round_trips);
    load_and_play(&bundle).is_some()
}

/// The input is a key, `=`, and the text of an expression.
pub fn expression(input: &[u8]) -> bool {
    let input = String::from_utf8_lossy(input);
    let found =
        input.split_once('=').filter(|(key, _)| !key.contains('\n') && AROUND.contains(&format!("#{key}\n")));
    let (key, expression) = found.unwrap_or(("birth.any", &input));
    let escaped = String::from_iter(expression.chars().map(|character| match character {
        '"' | '\\' | ..' ' | '\x7f' => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    }));
    text(AROUND.replace(&format!("#{key}\n"), &format!("{key} = \"{escaped}\"\n")).as_bytes())
}

pub fn baked(input: &[u8]) -> bool {
    let _ = unbake(input);
    let Some(sealed) = resealed(input) else { return false };
    match unbake(&sealed) {
        Ok(effect) => {
            assert!(bake(&unbake(&bake(&effect)).unwrap()) == bake(&effect), "{effect:?}");
            assert_round_trips(&writable(effect));
        }
        Err(error) => assert!(!matches!(error, UnbakeError::Damaged | UnbakeError::Truncated), "{error}"),
    }
    load_and_play(&Bundle::new("main.emberc", &sealed)).is_some()
}

pub fn text_seeds() -> Vec<Vec<u8>> {
    sample_effects(SEEDS).iter().map(|effect| write(effect).into_bytes()).collect()
}

pub fn expression_seeds() -> Vec<Vec<u8>> {
    EXPRESSIONS.lines().map(Vec::from).collect()
}

pub fn baked_seeds() -> Vec<Vec<u8>> {
    sample_effects(SEEDS).iter().map(bake).collect()
}

/// With the length and the checksum that the rest needs, which no mutation would hit on.
fn resealed(input: &[u8]) -> Option<Vec<u8>> {
    let (magic_and_version, rest) = input.split_first_chunk::<12>()?;
    let body = rest.get(size_of::<u64>()..rest.len().checked_sub(size_of::<u32>())?)?;
    let mut bytes = [&magic_and_version[..], &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Some(bytes)
}

/// With expressions that text can hold: their constants are folded, and they are 0 unless the effect compiles.
fn writable(mut effect: Effect) -> Effect {
    let compiles = Program::compile(&effect).is_ok();
    effect.visit_formulas(|_, formula| {
        let folded = formula.fold(|term, arguments| Formula::new(term.clone(), arguments));
        *formula = folded.filter(|_| compiles).unwrap_or(Formula(vec![Term::Number(0.0)]));
    });
    effect
}

fn parsed(text: &[u8]) -> Result<Effect, Diagnostics> {
    let limits = Limits::default();
    let mut diagnostics = Diagnostics::new(&limits);
    parse(Path::new("main.ember"), text, &limits, &mut diagnostics).ok_or(diagnostics)
}

/// Both forms give the effect back bit for bit, whether or not it compiles.
fn assert_round_trips(effect: &Effect) {
    let (baked, text) = (bake(effect), write(effect));
    assert!(bake(&unbake(&baked).unwrap()) == baked, "{effect:?}");
    let again = parsed(text.as_bytes()).unwrap_or_else(|found| panic!("{:?} in\n{text}", found.into_vec()));
    // Text does not keep the payload of a NaN, and nor does `Debug`.
    if bake(&again) != baked {
        assert_eq!(format!("{again:?}"), format!("{effect:?}"), "{text}");
    }
}
