//! What takes the place of the keys and kinds that only version 1 has.

/// The type, its keys or kinds with spaces between, and what to write.
const REMOVED: &[(&str, &str, &str)] = &[
    ("Emitter", "rate_scale", "multiply in `rate`, as in `rate = \"10 * intensity\"`"),
    ("Emitter", "upkeep", "write `keep = 5`, or `keep = \"gate >= 1 ? 5 : 0\"`"),
    ("Emitter", "volley", "it is now `on_signal`"),
    (
        "Emitter",
        "shape_scale shape_offset",
        "write `position = \"shape.point * vec(1, 2, 1) + vec(0, 3, 0)\"`",
    ),
    ("Emitter", "scatter", "write `position = \"shape.point + 0.1 * rand_direction()\"`"),
    ("Emitter", "spread", "write `direction = \"rotate(up, vec(0, 0, 1), rand(-10 deg, 10 deg))\"`"),
    (
        "Emitter",
        "speed_scale speed_offset",
        "work it into `speed`, as in `speed = \"rand(1, 2) * power + 1\"`",
    ),
    ("Burst", "extra", "write `count = [min, max]`"),
    ("Shape", "sector", "it is now `arc`, with `axis = [0, 0, 1]`"),
    ("Direction", "cone_by_angle", "it is now `cone`"),
    ("Direction", "across", "it is now `normal`"),
    ("Direction", "fan", "write `direction = \"rotate(vec(1, 0, 0), vec(0, 0, 1), rand(0, 90 deg))\"`"),
    ("Pool", "shortest_life", "write `life = \"max(rand(0, 2), 0.5)\"`"),
    ("Pool", "shared_life", "it is now `step.life`"),
    ("Pool", "gravity_scale", "multiply in `gravity`, as in `gravity = \"vec(0, -9.8, 0) * weight\"`"),
    ("Pool", "gravity_takes_scale", "multiply `gravity` by `instance_scale`"),
    (
        "Pool",
        "forces",
        "add them up in `step.force`, as in `\"attract(node.target, 2) + curl(position, time)\"`",
    ),
    ("Pool", "sways", "write `offset = \"vec(0.1, 0, 0) * sin(6 * age)\"`"),
    ("Drift", "linear_curve", "multiply `drift.linear` by a curve from `[curves]`"),
    ("Drift", "speed_curve", "it is now `drift.speed_factor`"),
    ("Surface", "radius", "it is now `particle_radius`, in units"),
    ("Rebound", "wear", "it is now `life_loss`"),
    ("Look", "growth", "write `look.size = \"1 + 0.5 * age\"`"),
    ("Look", "size_curve", "give `look.size` the points, or multiply it by a curve from `[curves]`"),
    ("Look", "height", "write `look.size = [width, height, 1]`"),
    ("Look", "takes_scale", "multiply `look.size` by `birth_scale`"),
    ("Look", "turn_rate turn_curve", "`look.spin` takes a curve or an expression"),
    ("Look", "angle_curve", "give `look.angle` the points, or add a curve from `[curves]` to it"),
    ("Look", "takes_angle", "set `birth.turn = \"emitter_angle\"`, and add `turn` to `look.angle`"),
    ("Look", "align_to_launch", "set `birth.turn = \"launch_angle\"`, and add `turn` to `look.angle`"),
    ("Look", "align_to_velocity", "write `look.angle = \"heading\"`"),
    ("Look", "stretch", "write `look.size = [\"1 + 0.1 * speed\", 1, 1]` and `look.angle = \"heading\"`"),
    ("Look", "tints", "write `look.color = \"mix(vec(1, 0, 0), vec(1, 1, 0), rand())\"`"),
    ("Look", "takes_ambient", "multiply `look.color` by `ambient`"),
    (
        "Look",
        "ramps",
        "give `look.size`, `look.color` and `look.alpha` points, or use `remap(t, 0, 1, a, b)`",
    ),
    ("Flipbook", "pace", "it is now `rate`"),
    ("FrameRate", "keyed", "it is now `played`"),
    ("Curve", "domain", "put the curve in `[curves]`, and call it with `t`, `age` or `timeline`"),
];

/// What to write in the place of a key or a kind of the type `of`.
pub(super) fn help(of: &str, word: &str) -> Option<&'static str> {
    let is_it =
        |&&(owner, words, _): &&(&str, &str, &str)| owner == of && words.split(' ').any(|it| it == word);
    REMOVED.iter().find(is_it).map(|&(.., help)| help)
}
