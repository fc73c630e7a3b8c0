// Geometry that the kernel's `Writer` has finished. These shaders read no storage buffer, and keep to GLSL ES 3.00.
//
// Each kind has two entry points. The `shaded` one also reads the kernel's `VertexShading`.

// It takes the place of the columns.
@group(1) @binding(0) var<uniform> batch_material: Material;

// The kernel's `Vertex`, of a ribbon or a trail.
struct StripVertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
}

struct SpriteRecord {
    @location(0) origin: vec3f,
    @location(1) across: vec3f,
    @location(2) down: vec3f,
    @location(3) cell: vec4f,
    @location(4) color: vec4f,
    @location(5) fade: f32,
}

// What differs among the four vertices of a chain's quad.
struct Segment {
    @location(0) top_left: vec3f,
    @location(1) top_right: vec3f,
    @location(2) bottom_right: vec3f,
    @location(3) bottom_left: vec3f,
    @location(4) top_left_uv: vec2f,
    @location(5) bottom_right_uv: vec2f,
    @location(6) top_color: vec4f,
    @location(7) bottom_color: vec4f,
}

struct ModelRecord {
    @location(4) x_axis: vec3f,
    @location(5) y_axis: vec3f,
    @location(6) z_axis: vec3f,
    @location(7) origin: vec3f,
    // It has the part's colour in it.
    @location(8) tint: vec4f,
}

struct VertexShading {
    @location(9) first: vec4f,
    @location(10) second: vec4f,
    @location(11) third: vec4f,
    @location(12) fourth: vec4f,
    @location(14) next_cell: vec4f,
    @location(15) local_share_along: vec4f,
}

fn strip_corner(in: StripVertex) -> Corner {
    return corner_at(in.position, in.uv, held(batch_material, in.color));
}

fn sprite_corner(in: SpriteRecord, index: u32) -> Corner {
    let right = in.origin + in.across;
    let faded = vec4(in.color.rgb, in.color.a * in.fade);
    let quad = Quad(in.origin, right, right + in.down, in.origin + in.down, in.color, faded);
    return quad_corner(batch_material, quad, in.cell, widening(length(in.down), middle_of(quad)), index);
}

fn segment_corner(in: Segment, index: u32) -> Corner {
    let quad = Quad(in.top_left, in.top_right, in.bottom_right, in.bottom_left, in.top_color, in.bottom_color);
    return quad_corner(batch_material, quad, vec4(in.top_left_uv, in.bottom_right_uv), 1.0, index);
}

fn record_corner(in: ModelVertex, model: ModelRecord) -> Corner {
    let largest = max(length(model.x_axis), max(length(model.y_axis), length(model.z_axis)));
    let axes = mat3x3(model.x_axis, model.y_axis, model.z_axis);
    return model_corner(batch_material, in, model.origin, axes, largest, model.tint);
}

fn with_shading(plain: Corner, more: VertexShading) -> Corner {
    var corner = plain;
    corner.shading = mat4x4(more.first, more.second, more.third, more.fourth);
    corner.next_cell = more.next_cell;
    corner.frame_share = more.local_share_along.z;
    corner.along = more.local_share_along.w;
    return corner;
}

@vertex
fn finished_strip(in: StripVertex) -> Varyings {
    return varyings(batch_material, strip_corner(in));
}

@vertex
fn shaded_strip(in: StripVertex, more: VertexShading) -> Varyings {
    return varyings(batch_material, with_shading(strip_corner(in), more));
}

@vertex
fn finished_sprite(@builtin(vertex_index) index: u32, in: SpriteRecord) -> Varyings {
    return varyings(batch_material, sprite_corner(in, index));
}

@vertex
fn shaded_sprite(@builtin(vertex_index) index: u32, in: SpriteRecord, more: VertexShading) -> Varyings {
    return varyings(batch_material, with_shading(sprite_corner(in, index), more));
}

@vertex
fn finished_segment(@builtin(vertex_index) index: u32, in: Segment) -> Varyings {
    return varyings(batch_material, segment_corner(in, index));
}

@vertex
fn shaded_segment(@builtin(vertex_index) index: u32, in: Segment, more: VertexShading) -> Varyings {
    return varyings(batch_material, with_shading(segment_corner(in, index), more));
}

@vertex
fn finished_model(in: ModelVertex, model: ModelRecord) -> Varyings {
    return varyings(batch_material, record_corner(in, model));
}

@vertex
fn shaded_model(in: ModelVertex, model: ModelRecord, more: VertexShading) -> Varyings {
    return varyings(batch_material, with_shading(record_corner(in, model), more));
}
