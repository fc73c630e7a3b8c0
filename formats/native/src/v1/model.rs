//! The types of version 1 that the kernel no longer has. Their names, and those of their fields and variants, are
//! those of stored files and of fingerprints, so none may change.

use alloc::{string::String, vec::Vec};

use emberlane::effect::{
    Approach, Authored, Axes, Blast, Cell, Clip, ColorSpace, Custom, Cycle, Expiry, FirstFrame, Interval,
    Key, Material, Mesh, Model, Node, Obstruction, Order, Parameter, Playback, Repeat, Solid, Space, Texture,
    Trail, Trigger,
};
use emberlane::glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Deserialize, Serialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        $item
    )*};
}

stored! {
    pub struct Effect {
        pub name: String,
        pub axes: Axes,
        pub authored: Option<Authored>,
        pub color_space: ColorSpace,
        pub duration: f32,
        pub looping: bool,
        pub prewarm: f32,
        pub prewarm_step: Option<f32>,
        pub max_substep: f32,
        #[serde(default)]
        pub engine_step: Option<f32>,
        #[serde(default)]
        pub pinned: bool,
        pub speed: f32,
        pub seed: Option<u64>,
        pub pauses_unseen: bool,
        pub prefers_gpu: bool,
        pub emitters: Vec<Emitter>,
        pub pools: Vec<Pool>,
        pub links: Vec<Link>,
        pub nodes: Vec<Node>,
        pub parameters: Vec<Parameter>,
        pub signals: Vec<String>,
        pub clips: Vec<Clip>,
        pub opening: Vec<usize>,
        pub closing: Option<usize>,
        pub properties: Vec<(String, String)>,
        pub textures: Vec<Texture>,
        pub meshes: Vec<Mesh>,
    }

    #[derive(Copy)]
    pub enum Value { Constant(f32), Parameter(usize) }

    pub struct Curve<T = f32> { pub keys: Vec<Key<T>>, pub domain: Domain, pub repeat: Repeat }

    #[derive(Copy)]
    pub enum Domain { Life, Age, Timeline }

    pub struct Emitter {
        pub pool: usize,
        pub node: Option<usize>,
        pub cycle: Option<Cycle>,
        pub waits_for: Option<usize>,
        pub rate: Value,
        pub rate_scale: Value,
        pub rate_by_distance: Value,
        pub bursts: Vec<Burst>,
        pub fill: bool,
        pub upkeep: Option<Upkeep>,
        pub volley: Option<Volley>,
        pub shape: Shape,
        pub shape_scale: [Value; 3],
        pub shape_offset: [Value; 3],
        pub scatter: f32,
        pub direction: Direction,
        pub spread: f32,
        pub speed: Interval,
        pub speed_scale: Value,
        pub speed_offset: Value,
        pub velocity: [Interval; 3],
        pub scales_velocity: bool,
        pub inherit_velocity: f32,
    }

    pub struct Burst {
        pub time: f32,
        pub count: u32,
        pub extra: Interval,
        pub probability: f32,
        pub firings: u32,
        pub interval: f32,
    }

    pub struct Upkeep { pub count: Value, pub gate: Value, pub threshold: f32 }

    pub struct Volley { pub signals: Vec<usize>, pub count: Value, pub blast: Option<Blast> }

    pub enum Shape {
        Point,
        Sphere { radius: Interval },
        Cylinder { axis: Vec3, radius: Interval, length: f32 },
        Box { half_extents: Vec3 },
        BoxFaces { inner: Vec3, outer: Vec3 },
        Polyline(Vec<Vec3>),
        Sector { radius: Interval, angle: Interval },
        Triangles(Vec<[Vec3; 3]>),
        Points { points: Vec<Vec3>, in_turn: bool },
    }

    pub enum Direction {
        Along(Vec3),
        ConeByAngle { axis: Vec3, angle: Value },
        Outward,
        Fan(Interval),
        Across,
    }

    pub struct Pool {
        pub name: String,
        pub capacity: Option<u32>,
        pub capacity_limit: Option<u32>,
        pub family: Option<u32>,
        pub space: Space,
        pub node: Option<usize>,
        pub life: Option<Interval>,
        pub shortest_life: f32,
        pub shared_life: Option<Value>,
        pub expiry: Expiry,
        pub ends_with_emission: bool,
        pub gravity: Vec3,
        pub gravity_scale: Value,
        pub gravity_takes_scale: bool,
        pub drag: Value,
        pub drags_last: bool,
        pub starts_unforced: bool,
        pub forces: Vec<Force>,
        pub drift: Option<Drift>,
        pub wind: f32,
        pub sways: Vec<Sway>,
        pub wrap: Vec3,
        pub guide: Option<Guide>,
        pub custom: Vec<Custom>,
        pub colliders: Vec<Collider>,
        pub surfaces: Vec<Surface>,
        pub hits_per_beat: Option<u32>,
        pub sink: Option<Sink>,
        pub look: Look,
        pub draw: Draw,
    }

    pub enum Force {
        Constant(Vec3),
        Attractor(Attractor),
        Waves(Waves),
        Random([Interval; 3]),
        Pull(Pull),
        Turbulence(Turbulence),
    }

    pub struct Attractor { pub center: Vec3, pub strength: f32 }

    pub struct Pull { pub node: usize, pub strength: Value }

    pub struct Waves { pub strength: f32, pub frequency: f32, pub sine_rates: Vec3, pub cosine_rates: Vec3 }

    pub struct Turbulence { pub waves: Vec<PlaneWave>, pub strength: Curve }

    pub struct PlaneWave { pub amplitude: Vec3, pub frequency: Vec3, pub rate: f32, pub phase: f32 }

    pub struct Drift {
        pub linear: Vec3,
        pub linear_curve: Curve,
        pub speed_curve: Curve,
        pub radial: f32,
        pub orbital: f32,
        #[serde(default)]
        pub keeps_heading: bool,
    }

    pub struct Sway { pub axis: Vec3, pub curve: Curve, pub amplitude_range: f32, pub tempo_range: f32 }

    pub struct Sink { pub node: usize, pub radius: Value }

    pub enum Guide { Bezier(Bezier), Bolt(Bolt) }

    pub struct Bezier {
        pub from: usize,
        pub to: usize,
        pub departure: Value,
        pub arrival: Value,
        pub seconds: Value,
    }

    pub struct Bolt {
        pub from: usize,
        pub to: usize,
        pub radius: Value,
        pub roughness: Value,
        #[serde(default)]
        pub longest_spacing: Option<f32>,
        pub period: Value,
    }

    pub struct Collider { pub solid: Solid, pub inverted: bool, pub response: Response }

    pub enum Response { Kill, Bounce(f32) }

    pub struct Surface {
        pub obstruction: Obstruction,
        pub approach: Approach,
        pub radius: f32,
        pub rebound: Option<Rebound>,
        pub clearance: f32,
        pub reports: bool,
    }

    pub struct Rebound { pub restitution: Value, pub slide: f32, pub least_speed: f32, pub wear: f32 }

    pub struct Look {
        pub size: Interval,
        pub growth: Interval,
        pub size_curve: Curve,
        pub height: Option<Extension>,
        pub takes_scale: bool,
        pub angle: Interval,
        pub spin: Interval,
        pub turn_rate: Value,
        pub turn_curve: Curve,
        pub angle_curve: Curve,
        pub takes_angle: bool,
        pub align_to_launch: bool,
        pub align_to_velocity: bool,
        pub stretch: Option<Stretch>,
        pub color: Curve<Vec3>,
        pub alpha: Curve,
        pub tints: [Vec4; 2],
        pub takes_ambient: bool,
        pub ramps: Option<Ramps>,
        pub flipbook: Option<Flipbook>,
    }

    pub struct Extension { pub size: Interval, pub growth: Interval, pub curve: Curve }

    pub struct Stretch { pub base: f32, pub per_speed: f32 }

    pub struct Ramps {
        pub stops: [Value; 3],
        pub width: Ramp,
        pub height: Ramp,
        pub sized_at: Option<f32>,
        pub color: [Ramp; 4],
    }

    #[derive(Copy)]
    pub struct Ramp { pub first: Value, pub middle: Option<Value>, pub last: Value }

    pub struct Flipbook {
        pub first: Value,
        pub last: Value,
        pub playback: Playback,
        pub pace: Pace,
        pub start: FirstFrame,
    }

    pub enum Pace { PerLife(f32), PerSecond(Value), Keyed(Curve) }

    pub struct Draw {
        pub geometry: Geometry,
        pub material: Material,
        pub order: Order,
        pub layer: i32,
        pub rank: f32,
        pub ranks_by_y: bool,
        pub near_distance: f32,
        pub cells: Vec<Cell>,
        pub trail: Option<Trail>,
    }

    pub enum Geometry { Sprite(Sprite), Model(Model), Hidden }

    pub struct Sprite {
        pub facing: Facing,
        pub extent: Vec2,
        pub pivot: Vec2,
        pub shift: Vec3,
        pub columns: u32,
        pub rows: u32,
        pub scroll: Vec2,
    }

    pub enum Facing {
        Camera,
        PlaneXy,
        NodePlane(usize),
        Level,
        Upright,
        AlongLaunch { dead_angle: f32 },
        Streak { lag: Value },
        Chain { ends: Option<[usize; 2]> },
    }

    pub struct Link { pub pool: usize, pub trigger: Trigger, pub probability: f32, pub action: Action }

    pub enum Action {
        Emit { emitter: usize, count: u32, inherit_velocity: f32 },
        Move { pool: usize, velocity_scale: Vec3, keeps_age: bool },
        Carry { emitter: usize, follow: bool, limit: u32, head_start: f32 },
        Notify { signal: usize },
        Report,
    }
}
