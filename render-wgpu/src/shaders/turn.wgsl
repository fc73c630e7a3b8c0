// Rotations, of sprites and of models.

const TAU = 6.2831853;
// The squared length of the sum of two unit vectors, below which they count as opposite.
const OPPOSITE = 1e-6;

// The shortest turn from up to a particle's normal, as two reflections.
fn tilt_of(particle: Particle) -> mat3x3f {
    let up = particle.pool.authored_up;
    let halfway = up + normalize_or(vector_of(particle, DIRECTION), up);
    var mirror = particle.pool.authored_back;
    if dot(halfway, halfway) >= OPPOSITE {
        mirror = normalize(halfway);
    }
    return mat3x3(
        reflect(reflect(vec3(1.0, 0.0, 0.0), up), mirror),
        reflect(reflect(vec3(0.0, 1.0, 0.0), up), mirror),
        reflect(reflect(vec3(0.0, 0.0, 1.0), up), mirror),
    );
}

// Rx * Ry * Rz.
fn about_axes(angles: vec3f) -> mat3x3f {
    return turn_about(vec3(1.0, 0.0, 0.0), angles.x)
        * turn_about(vec3(0.0, 1.0, 0.0), angles.y)
        * turn_about(vec3(0.0, 0.0, 1.0), angles.z);
}

// Rodrigues' formula.
fn turn_about(axis: vec3f, angle: f32) -> mat3x3f {
    let turn = cos_sin(angle);
    let along = axis * (1.0 - turn.x);
    let around = axis * turn.y;
    return mat3x3(
        along * axis.x + vec3(turn.x, around.z, -around.y),
        along * axis.y + vec3(-around.z, turn.x, around.x),
        along * axis.z + vec3(around.y, -around.x, turn.x),
    );
}

// GPUs promise nothing of `sin` and `cos` beyond half a turn.
fn cos_sin(angle: f32) -> vec2f {
    let within_a_turn = angle - TAU * round(angle / TAU);
    return vec2(cos(within_a_turn), sin(within_a_turn));
}
