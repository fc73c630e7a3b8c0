//! Random files that parse, in all the forms that a value can take.

use fastrand::Rng;

/// Writes JSON text. The keys that Talesmith does not have start with `_`.
pub struct Generator {
    rng: Rng,
    /// About one number in this many is absurd.
    rarity: u32,
}

/// The keys of an object, and the kind of each.
const SETTINGS: &str = "duration:n looping:b prewarm:b playOnStart:b startDelay:n simulationSpeed:n \
    simulationSpace:world|Local maxParticles:i seed:i culling:0|1|2 emission:emission shape:shape initial:initial \
    velocityOverLifetime:drift forces:forces drag:drag noise:noise colorOverLifetime:colors sizeOverLifetime:sizes \
    rotationOverLifetime:turns textureSheet:sheet collision:collision renderer:renderer customModules:[custom";
const OBJECTS: [(&str, &str); 23] = [
    ("preset", "name:a|b settings!:settings"),
    ("scene", "environment:environment entities!:[entity"),
    ("environment", "gravity:v"),
    ("entity", "id:a|b|c parent:a|b|x|y|z name:a|b active:b components!:components"),
    ("transform", "position:v rotation:n scale:v"),
    ("emitter", "settings!:settings"),
    ("settings", SETTINGS),
    ("emission", "enabled:b rateOverTime:n rateOverDistance:n bursts:[burst"),
    ("burst", "time:n count:r cycles:i interval:n probability:n"),
    (
        "shape",
        "enabled:b kind!:0|1|2|3|4|TILE|polygon emitFrom:0|1 radius:n innerRadius:n arc:n size:v coneAngle:n \
        tile:0|1|2 cellSize:v points:[v offset:v rotation:n direction:0|1|2 angle:n spread:n randomizePosition:n",
    ),
    (
        "initial",
        "lifetime:r speed:r size:r rotation:r angularVelocity:r color:tints alignToDirection:b inheritVelocity:n",
    ),
    ("drift", "enabled:b linear:v linearOverLifetime:curve orbital:n radial:n speedMultiplier:curve"),
    ("forces", "enabled:b acceleration:v gravityScale:n"),
    ("drag", "enabled:b drag:n"),
    ("noise", "enabled:b strength:n scale:n scrollSpeed:n strengthOverLifetime:curve"),
    ("colors", "enabled:b color:gradient"),
    ("sizes", "enabled:b size:curve"),
    ("turns", "enabled:b angularVelocity:n overLifetime:curve"),
    (
        "sheet",
        "enabled:b columns:i rows:i frameCount:i mode:0|1 framesPerSecond:n cycles:n randomStartFrame:b",
    ),
    (
        "collision",
        "enabled:b groundPlane:b groundOffset:n groundAngle:n worldColliders:b layerMask:i bounce:n \
        friction:n lifetimeLoss:n killOnCollision:b radiusScale:n sendEvents:b",
    ),
    (
        "renderer",
        "enabled:b texture:|0123456789ABCDEF0123456789abcdef sprite:|a builtInTexture:0|2|6 blend:0|1|2|3 \
        layer:i sortOrder:n sortByEmitterY:b sortMode:0|1|2|3 alignment:0|1|2 stretchSpeedScale:n stretchLengthScale:n",
    ),
    ("key", "time!:n value!:n inTangent:n outTangent:n interpolation:constant|Linear|smooth|odd"),
    ("custom", "type!:a|b data:data"),
];

impl Generator {
    pub fn new(seed: u64, rarity: u32) -> Self {
        Self { rng: Rng::with_seed(seed), rarity }
    }

    /// A kind is an object's name, `[` and a kind, words between `|`, or one of the names below.
    pub fn value(&mut self, kind: &str) -> String {
        if let Some((_, keys)) = OBJECTS.iter().find(|(name, _)| *name == kind) {
            return self.object(keys);
        }
        if let Some(kind) = kind.strip_prefix('[') {
            return format!(
                "[{}]",
                (0..self.rng.usize(..6)).map(|_| self.value(kind)).collect::<Vec<_>>().join(",")
            );
        }
        match (kind, self.rng.u8(..3)) {
            ("n", _) => self.number(),
            ("i", _) if self.is_absurd() => self.pick("0 -1 255 65536 2147483647 -2147483648").to_owned(),
            ("i", _) => self.rng.i32(-1..40).to_string(),
            ("b", form) => (form > 0).to_string(),
            ("v", 0) => self.object("X!:n y!:n"),
            ("r", 0) => self.object("min:n max:n"),
            ("r" | "curve", 1) => self.number(),
            ("v" | "r", _) => format!(r#"[{}, "{}"]"#, self.number(), self.number()),
            ("curve", 0) => self.object("keys:[key"),
            ("curve", _) => self.value("[key"),
            ("gradient", 0) => self.object("stops:[stop"),
            ("gradient", 1) => self.value("[stop"),
            ("stop", _) => self.object("position!:n color!:color"),
            ("tints", 0) => self.object("from:color to:color"),
            ("color" | "tints" | "gradient", _) => {
                format!("\"#{}\"", &format!("{:08x}", self.rng.u32(..))[..[3, 6, 8][self.rng.usize(..3)]])
            }
            ("data", _) => self.object("_a:[n _b:v"),
            ("components", _) => format!(
                r#"[{{ "type": "Transform", "data": {} }}, {}, {{ "type": "ParticleEmitter", "data": {} }}]"#,
                self.value("transform"),
                self.object("type:a|b data:data"),
                self.value("emitter")
            ),
            _ => {
                let word = self.rng.choice(kind.split('|').collect::<Vec<_>>()).unwrap();
                if word.parse::<u8>().is_ok() { word.to_owned() } else { format!("\"{word}\"") }
            }
        }
    }

    /// Keys that end in `!` are always there.
    fn object(&mut self, keys: &str) -> String {
        let mut members = Vec::new();
        for (key, kind) in keys.split(' ').filter_map(|entry| entry.split_once(':')) {
            if key.ends_with('!') || self.rng.u8(..4) > 0 {
                members.push(format!(r#""{}": {}"#, key.trim_end_matches('!'), self.value(kind)));
            }
        }
        if self.rng.u8(..8) == 0 {
            members.push(format!(
                r#""_extra": {}"#,
                self.pick(r#"null 1.50 1e999 "\u0000é" [[],{}] {"z":1,"a":2}"#)
            ));
        }
        self.rng.shuffle(&mut members);
        format!("{{{}}}", members.join(",\n"))
    }

    fn number(&mut self) -> String {
        match (self.is_absurd(), self.rng.bool()) {
            (true, true) => {
                self.pick("1e9 -1e9 1.1e9 999999936 1e-6 9e-7 1e-9 1e-12 1e-44 1e6 3e38 -3e38 -0").to_owned()
            }
            (true, false) => format!("{}e{}", self.rng.i32(-99..99), self.rng.i32(-12..10)),
            (false, true) => (self.rng.i32(-8..40) as f32 / 8.0).to_string(),
            (false, false) => (self.rng.f64() * 3.0).to_string(),
        }
    }

    fn is_absurd(&mut self) -> bool {
        self.rng.u32(..self.rarity) == 0
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    }
}
