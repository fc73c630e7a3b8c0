// emberlane_gl: draws emberlane's particles with OpenGL 3.3 or OpenGL ES 3.0. It is C99 and C++11.
// The guide is docs/writing-a-renderer.md, which also states each rule that this file follows.
//
// In one source file, include your own OpenGL header or loader, and then:
//
//     #define EMBER_GL_IMPLEMENTATION
//     #include "emberlane_gl.h"
//
// Context  Each call needs the context that was current for ember_gl_create(), and leaves its state as it was.
// Target   Particles go into the bound draw framebuffer, through your viewport, scissor, stencil test and colour mask.
// Errors   Calls return an EmberStatus, and ember_gl_error() says more.
// Memory   It comes from realloc and free, unless you define EMBER_GL_REALLOC and EMBER_GL_FREE.
//
// The implementation has these parts: shaders, the host's state, uploads, the camera, copies of the scene, drawing.

#ifndef EMBERLANE_GL_H
#define EMBERLANE_GL_H

#include "emberlane.h"

#ifdef __cplusplus
extern "C" {
#endif

// A renderer, with its shaders, buffers, textures and meshes.
typedef struct EmberGl EmberGl;

// RGBA8 with straight alpha, row by row from the top left.
typedef struct EmberGlImage {
    const uint8_t *pixels;
    uint32_t width, height;
} EmberGlImage;

// The values that the framebuffer is written and blended in. Effects of the other kind are converted.
typedef enum EmberGlColorSpace {
    // Linear if the framebuffer holds floats or OpenGL encodes what is written to it, and otherwise sRGB.
    EMBER_GL_COLOR_SPACE_DETECT,
    EMBER_GL_COLOR_SPACE_LINEAR,
    EMBER_GL_COLOR_SPACE_SRGB
} EmberGlColorSpace;

// What to draw, and from where. Start with ember_gl_scene().
typedef struct EmberGlScene {
    // The source: set this or `frame`.
    EmberWorld world;
    EmberFrame frame;
    // Moves each particle on along its velocity by so many seconds, for a game that draws between fixed ticks.
    float lead;
    // From the world to the camera's space, column by column. It may scale, but not shear.
    float view[16];
    // From the camera's space to clip space, column by column, for either handedness. The far plane may be at infinity.
    float projection[16];
    // Whether the projection puts the near plane at the greatest depth.
    bool reversed_z;
    // Whether clip space has depth from 0 to 1, as after glClipControl, and not from -1 to 1.
    bool zero_to_one;
    // Puts everything on the near plane, so that a 2D effect's Z neither hides nor clips it.
    bool flat;
    EmberGlColorSpace color_space;
    // A texture with the framebuffer's depth, which is not attached to it. With 0, soft particles make their own copy.
    uint32_t scene_depth;
    // The unit vector toward a distant light for `lit` materials. With zero it is above and left of the camera.
    EmberVec3 toward_light;
    // The distant light's red, green and blue, by default 0.85.
    EmberVec3 light;
    // The light that reaches every side, by default 0.15.
    EmberVec3 ambient;
    // Blended geometry that is thinner than so many pixels, by default 2, is widened and faded, or it would twinkle.
    float thinnest;
} EmberGlScene;

// What the last ember_gl_draw() did.
typedef struct EmberGlInfo {
    // What it drew from. ember_view_lights() has the effects' lights, for your own shading.
    EmberView view;
    // The number of draw calls.
    uint32_t draws;
    // The bytes of geometry that it wrote.
    size_t bytes;
} EmberGlInfo;

// Returns null if the context is too old or there is no memory. The other calls take that for an error.
EmberGl *ember_gl_create(void);

// Frees a renderer and all that it has uploaded. It takes null.
void ember_gl_destroy(EmberGl *gl);

// Uploads a program's textures and meshes, or replaces them. Equal images are shared. `images` is null, or has one for
// each of the program's textures, as a baked effect needs. No pixels are read after the call.
EmberStatus ember_gl_add_program(EmberGl *gl, EmberProgram program, const EmberGlImage *images);

// Frees what was uploaded for a program, if anything was. The handle may have been destroyed.
void ember_gl_remove_program(EmberGl *gl, EmberProgram program);

// A scene with these matrices, and the defaults for all else.
EmberGlScene ember_gl_scene(EmberWorld world, const float view[16], const float projection[16]);

// Draws a scene. Call it after your opaque geometry, with its depth still attached.
EmberStatus ember_gl_draw(EmberGl *gl, const EmberGlScene *scene);

// Describes the last draw.
EmberGlInfo ember_gl_info(const EmberGl *gl);

// Why the renderer's last failed call failed, or "" if none has.
const char *ember_gl_error(const EmberGl *gl);

#ifdef __cplusplus
}
#endif
#endif  // EMBERLANE_GL_H

#if defined(EMBER_GL_IMPLEMENTATION) && !defined(EMBER_GL_IMPLEMENTED)
#define EMBER_GL_IMPLEMENTED

#ifndef GL_SAMPLER_BINDING
#error "include a header or loader for OpenGL 3.3 or OpenGL ES 3.0 before emberlane_gl.h"
#endif

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef EMBER_GL_REALLOC
#define EMBER_GL_REALLOC realloc
#define EMBER_GL_FREE free
#endif

#define EMGL_COUNT(array) (sizeof(array) / sizeof *(array))

// ---- Shaders --------------------------------------------------------------------------------------------------------

// A batch's style is a set of these switches. Each is a constant in its shader, which then keeps only the steps that it
// needs. A batch that is none of the first three is of chains or trails.
#define EMGL_SWITCHES(X)                                                                                              \
    X(IS_SPRITE) X(IS_MODEL) X(IS_RIBBON) X(IS_SHADED) X(HIDES_BACKS) X(WRITES_DEPTH) X(HAS_TEXTURE) X(HAS_DETAIL)    \
    X(HAS_NORMAL_MAP) X(BLENDS_FRAMES) X(IS_LIT) X(ERODES) X(HAS_CUTOFF) X(HAS_RIM) X(FADES_NEAR) X(IS_SOFT)          \
    X(REFRACTS) X(SRGB_EFFECT) X(LINEAR_TARGET) X(IS_PAIRED) X(IS_GAIN)

typedef struct {
    EmberBlend blend;
#define EMGL_FIELD(name) bool name;
    EMGL_SWITCHES(EMGL_FIELD)
} EmberGlStyle;

enum { EMGL_MOST_LIGHTS = 16 };

// The shaders' `View`, as std140 lays it out.
typedef struct {
    float view_projection[16];
    EmberVec3 position; float pixel_size;
    EmberVec3 right; float handedness;
    EmberVec3 up; float thinnest;
    EmberVec3 forward; float orthographic;
    EmberVec3 toward_light; int32_t light_count;
    EmberVec3 light; float depth_span;
    EmberVec3 ambient; float unused;
    float depth_terms[4];
    float viewport[4];
    struct { EmberLight light; float unused; } lights[EMGL_MOST_LIGHTS];
} EmberGlView;

// The shaders' `Material`, which goes up as three vectors.
typedef struct {
    float alpha_cutoff, soft_depth, near_fade, rim;
    float roundness, translucency; EmberVec2 tiling;
    float last_image_level, last_normal_level, mesh_diameter, first_corner;
} EmberGlMaterial;

// The texture units.
enum { EMGL_IMAGE, EMGL_DETAIL, EMGL_NORMAL_MAP, EMGL_SCENE_DEPTH, EMGL_SCENE_COLOR, EMGL_UNITS };

#define EMGL_GLSL(...) #__VA_ARGS__ "\n"

static const char emgl_common_glsl[] = EMGL_GLSL(
    // The order of EmberBlend.
    const int ALPHA = 0, ADDITIVE = 1, MULTIPLY = 2, SCREEN = 3, SUBTRACT = 4;
    const int OPAQUE = 5, REPLACE = 6, PREMULTIPLIED = 7;
    // Colours are multiplied by their alpha before they are interpolated. Only the opaque mode shows what is clear.
    const bool PREMULTIPLIES = BLEND != OPAQUE;
    const bool REPLACES = BLEND == OPAQUE || BLEND == REPLACE;

    struct Light { vec3 position; float radius; vec3 color; };
    layout(std140) uniform View {
        mat4 view_projection;
        vec3 position; float pixel_size;
        // The handedness is -1 if the viewport shows a right-handed world mirrored, and otherwise 1.
        vec3 right; float handedness;
        vec3 up; float thinnest;
        vec3 forward; float orthographic;
        vec3 toward_light; int light_count;
        // The span is the distance from the near plane to the far one.
        vec3 light; float depth_span;
        vec3 ambient; float unused;
        // The stored depth is (x + z d) / (y + w d) at a distance d in front of the camera.
        vec4 depth_terms;
        vec4 viewport;
        Light lights[16];
    } view;

    struct Material {
        float alpha_cutoff, soft_depth, near_fade, rim;
        float roundness, translucency; vec2 tiling;
        float last_image_level, last_normal_level, mesh_diameter, first_corner;
    };
    uniform vec4 numbers[3];
    Material material() {
        vec4 a = numbers[0], b = numbers[1], c = numbers[2];
        return Material(a.x, a.y, a.z, a.w, b.x, b.y, b.zw, c.x, c.y, c.z, c.w);
    }

    // With several samples, the middle of a pixel can lie outside the triangle, where alpha is below 0.
    centroid VARYING vec4 tint;
    // The place in a sprite, from (0, 0) at its top left to (1, 1), or else the texture coordinates.
    VARYING vec2 local;
    // Small numbers keep its derivatives precise, far from the world's origin.
    VARYING vec3 from_camera;
    VARYING vec3 mesh_normal;
    // 1 if the outside of a model is anticlockwise in the viewport, or else -1.
    flat VARYING float winding;
    // The texture coordinates of the top left and the bottom right of a sprite's frame, and of the one it fades into.
    flat VARYING vec4 cell;
    flat VARYING vec4 next_cell;
    flat VARYING float frame_share;
    // The first twelve numbers of an EmberShading. They change along a ribbon.
    centroid VARYING vec4 erosion_softness_edge_additive;
    centroid VARYING vec4 edge_color_refraction;
    VARYING vec4 offset_mask_distortion;

    vec3 normalize_or(vec3 vector, vec3 otherwise) {
        float square = dot(vector, vector);
        return square > 1e-37 && square < 1e38 ? normalize(vector) : otherwise;
    }
);

static const char emgl_vertex_glsl[] = EMGL_GLSL(
    layout(location = 8) in vec4 in_erosion;
    layout(location = 9) in vec4 in_edge;
    layout(location = 10) in vec4 in_detail;
    layout(location = 11) in vec4 in_next_cell;
    layout(location = 12) in float in_frame_share;

    // The factor that makes `extent` too thick to slip between pixels. The colour is divided by it.
    float widening(float extent, vec3 at) {
        if (REPLACES || HAS_CUTOFF) return 1.0;
        float pixel = view.pixel_size * mix(abs(dot(at - view.position, view.forward)), 1.0, view.orthographic);
        return clamp(view.thinnest * pixel / max(extent, 1e-20), 1.0, 1e15);
    }

    // `color` has straight alpha.
    void emit(vec3 position, vec4 color, float widened) {
        gl_Position = view.view_projection * vec4(position, 1.0);
        from_camera = position - view.position;
        tint = (PREMULTIPLIES ? vec4(color.rgb * color.a, color.a) : color) / widened;
        if (IS_SHADED) {
            erosion_softness_edge_additive = in_erosion;
            edge_color_refraction = in_edge;
            offset_mask_distortion = in_detail;
            next_cell = in_next_cell;
            frame_share = in_frame_share;
        }
    }

    // A quad's corners run clockwise from the top left.
    vec2 corner_at(int index) {
        return vec2(index == 1 || index == 2, index >= 2);
    }
);

// An instance for each EmberSpriteRecord.
static const char emgl_sprite_glsl[] = EMGL_GLSL(
    layout(location = 0) in vec3 origin;
    layout(location = 1) in vec3 across;
    layout(location = 2) in vec3 down;
    layout(location = 3) in vec4 uvs;
    layout(location = 4) in vec4 color;
    layout(location = 5) in float fade;

    void main() {
        local = corner_at(gl_VertexID);
        cell = uvs;
        vec3 middle = origin + 0.5 * (across + down);
        vec2 wider = vec2(widening(length(across), middle), widening(length(down), middle));
        vec3 position = middle + mat2x3(across, down) * ((local - 0.5) * wider);
        emit(position, vec4(color.rgb, color.a * mix(1.0, fade, local.y)), wider.x * wider.y);
    }
);

// Chains, trails and ribbons. The buffer is also bound one and two vertices before and after, so that a vertex can see
// the other end of its edge, and the opposite corner of its quad.
static const char emgl_triangle_glsl[] = EMGL_GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 uv;
    layout(location = 2) in vec4 color;
    layout(location = 3) in vec3 position_before;
    layout(location = 4) in vec3 position_after;
    layout(location = 5) in vec2 uv_two_before;
    layout(location = 6) in vec2 uv_two_after;

    void main() {
        if (IS_RIBBON) {
            local = uv;
            emit(position, color, 1.0);
            return;
        }
        int corner = (gl_VertexID - int(material().first_corner)) & 3;
        vec2 opposite = corner < 2 ? uv_two_after : uv_two_before;
        local = corner_at(corner);
        cell = vec4(mix(uv, opposite, local), mix(opposite, uv, local));
        vec3 edge = position - ((corner & 1) == 0 ? position_after : position_before);
        float wider = widening(length(edge), position - 0.5 * edge);
        emit(position + edge * (0.5 * (wider - 1.0)), color, wider);
    }
);

// An instance of a part of a mesh for each EmberModelRecord.
static const char emgl_model_glsl[] = EMGL_GLSL(
    layout(location = 0) in vec3 x;
    layout(location = 1) in vec3 y;
    layout(location = 2) in vec3 z;
    layout(location = 3) in vec3 origin;
    layout(location = 4) in vec4 color;
    layout(location = 5) in vec3 position;
    layout(location = 6) in vec3 normal;
    layout(location = 7) in vec2 uv;

    void main() {
        float scale = max(max(length(x), length(y)), max(length(z), 1e-30));
        mat3 shape = mat3(x, y, z) / scale;
        // The inverse transpose, but for a factor. Unlike the inverse, it is there for a mesh that is flattened.
        mat3 cofactors = mat3(cross(shape[1], shape[2]), cross(shape[2], shape[0]), cross(shape[0], shape[1]));
        float mirror = dot(cofactors[0], shape[0]) < 0.0 ? -1.0 : 1.0;
        mesh_normal = normalize_or(cofactors * normal, vec3(0.0)) * mirror;
        winding = mirror * view.handedness;
        local = uv;
        float wider = widening(material().mesh_diameter * scale, origin);
        emit(origin + mat3(x, y, z) * (position * wider), color, wider * wider);
    }
);

// `steps` is what a coordinate changes by from one pixel to the next, across and up.
static const char emgl_sampling_glsl[] = EMGL_GLSL(
    // An edge that is within this many texels of a texel's edge lies on it.
    const float SLACK = 0.01;
    // A sample of a mipmap draws on the image for up to this many times the mipmap's scale, each way.
    const float REACH = 2.5;

    vec4 sample_level(sampler2D image, vec4 bounds, bvec2 is_part, vec2 uv, float level) {
        vec2 half_texel = 0.5 / vec2(max(textureSize(image, 0) >> int(level), 1));
        vec2 inside = min(max(uv, bounds.xy + half_texel), bounds.zw - half_texel);
        return textureLod(image, mix(uv, inside, is_part), level);
    }

    // The colour at a `place` in a frame, with nothing in it from the frames around.
    vec4 sample_cell(sampler2D image, float last_level, vec4 corners, vec2 place, mat2 steps) {
        ivec2 size = textureSize(image, 0);
        vec2 whole = vec2(size), span = corners.zw - corners.xy, uv = corners.xy + place * span;
        vec2 start = min(corners.xy, corners.zw) * whole, end = max(corners.xy, corners.zw) * whole;
        // Along an axis on which the frame spans or leaves the texture, the sampler's wrapping rules.
        bvec2 is_part = bvec2(step(-SLACK, start) * step(end, whole + SLACK) * step(end - start, whole - SLACK));
        if (!any(is_part)) return textureGrad(image, uv, steps[0] * span, steps[1] * span);

        // The frame's whole texels. The one in its middle counts, even if it is not whole.
        vec2 middle = clamp(floor(0.5 * (start + end)), vec2(0.0), whole - 1.0);
        vec2 low = min(ceil(start - SLACK), middle), high = max(floor(end + SLACK), middle + 1.0);
        // A mipmap serves if the frame's edges are those of its texels, or else far enough from them.
        ivec2 edges = ivec2(low) | ivec2(high) | size;
        vec2 aligned = round(log2(vec2(edges & -edges)));
        vec2 distant = floor(log2(max(min(uv * whole - low, high - uv * whole) / REACH, 1.0)));
        vec2 last = mix(vec2(last_level), max(aligned, distant), is_part);
        float wanted = log2(max(max(length(steps[0] * span * whole), length(steps[1] * span * whole)), 1.0));
        float level = min(min(wanted, last_level), min(last.x, last.y));

        vec4 bounds = vec4(low, high) / whole.xyxy;
        vec4 color = sample_level(image, bounds, is_part, uv, floor(level));
        if (fract(level) == 0.0) return color;
        return mix(color, sample_level(image, bounds, is_part, uv, ceil(level)), fract(level));
    }

    vec4 sample_frames(sampler2D image, float last_level, vec2 place, mat2 steps) {
        if (IS_MODEL || IS_RIBBON) return textureGrad(image, place, steps[0], steps[1]);
        vec4 present = sample_cell(image, last_level, cell, place, steps);
        if (!BLENDS_FRAMES) return present;
        return mix(present, sample_cell(image, last_level, next_cell, place, steps), frame_share);
    }
);

static const char emgl_lighting_glsl[] = EMGL_GLSL(
    vec3 square_to(vec3 normal, vec3 vector) {
        return normalize_or(vector - normal * dot(vector, normal), vec3(0.0));
    }

    // The unit normal that leans as a normal map would say. From one pixel to the next, the fragment `moves` in the
    // world and `steps` in its image.
    vec3 bent_normal(vec3 lean, bool is_outside, vec3 eye, mat2x3 moves, mat2 steps) {
        vec3 normal;
        if (IS_MODEL) {
            normal = is_outside ? mesh_normal : -mesh_normal;
        } else {
            normal = cross(normalize_or(moves[0], view.right), normalize_or(moves[1], view.up));
            normal *= dot(normal, eye) < 0.0 ? -1.0 : 1.0;
        }
        normal = normalize_or(normal, eye);
        // The inverse of `steps`, but for a positive factor.
        float turn = sign(determinant(steps));
        vec3 right = moves * vec2(steps[1].y, -steps[0].y) * turn, up = moves * vec2(steps[1].x, -steps[0].x) * turn;
        return normalize_or(mat3(square_to(normal, right), square_to(normal, up), normal) * lean, normal);
    }

    float wrapped(float cosine) {
        return mix(max(cosine, 0.0), 0.5 * (cosine + 1.0), material().translucency);
    }

    vec3 light_at(vec3 position, vec3 normal) {
        vec3 sum = view.ambient + view.light * wrapped(dot(normal, view.toward_light));
        for (int n = 0; n < view.light_count; n++) {
            vec3 toward = (view.lights[n].position - position) / view.lights[n].radius;
            float left = max(1.0 - dot(toward, toward), 0.0);
            sum += view.lights[n].color * (left * left * wrapped(dot(normal, normalize_or(toward, normal))));
        }
        return sum;
    }
);

// Between an effect's colour space and the target's. docs/rendering.md has the errors that remain.
static const char emgl_color_glsl[] = EMGL_GLSL(
    const bool DECODES = SRGB_EFFECT && LINEAR_TARGET, ENCODES = !SRGB_EFFECT && !LINEAR_TARGET;
    const bool COVERS = BLEND == ALPHA || BLEND == PREMULTIPLIED;

    vec3 decode(vec3 level) {
        return mix(pow((level + 0.055) / 1.055, vec3(2.4)), level / 12.92, lessThanEqual(level, vec3(0.04045)));
    }

    vec3 encode(vec3 light) {
        return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
    }

    // The light that one draw adds for an encoded colour.
    vec3 added(vec3 color) {
        return color * sqrt(min(4.0 * color, 1.0));
    }

    // How much more a grey must cover in light than when encoded, in units of alpha (1 - alpha), over a grey of 0.3.
    float bias(float grey) {
        return (0.3 - grey) / (0.3 + grey);
    }

    // What does to light nearly what this premultiplied colour would do to encoded values.
    vec4 in_light(vec3 color, float alpha, float additive) {
        if (REPLACES) return vec4(decode(color), alpha);
        if (BLEND == MULTIPLY) return vec4(decode(color + 1.0 - alpha), 1.0);
        if (BLEND == SCREEN) return vec4(color + color * (1.0 - color) * bias(1.0), alpha);
        if (IS_PAIRED) {
            // The first draw adds a little, and the second multiplies the pixel by 1 + gain.
            vec3 gain = min(3.0 * color, 1.0);
            return vec4(IS_GAIN ? gain : mix(decode(color), color, 0.1) / (1.0 + gain), alpha);
        }
        if (!COVERS) return vec4(added(color), alpha);
        // Any colour beyond the alpha is a glow.
        vec3 covering = min(color, alpha), straight = covering / max(alpha, 1e-20);
        float cover = alpha + alpha * (1.0 - alpha) * bias(dot(straight, vec3(0.2126, 0.7152, 0.0722)));
        return mix(vec4(decode(straight) * cover + added(color - covering), cover), vec4(added(color), 0.0), additive);
    }

    // What is to be blended, for a shaded colour with this `additive` share.
    vec4 for_target(vec4 shaded, float additive) {
        float alpha = PREMULTIPLIES ? shaded.a : 1.0;
        vec3 color = shaded.rgb;
        // What refracts shows the target's own colours, which must come back as they were.
        if (DECODES && !REFRACTS) return in_light(clamp(color, 0.0, 1.0), clamp(alpha, 0.0, 1.0), additive);
        if (DECODES || ENCODES) {
            float weight = BLEND == PREMULTIPLIED ? max(alpha, min(max(color.r, max(color.g, color.b)), 1.0)) : alpha;
            vec3 straight = max(color, 0.0) / max(weight, 1e-20);
            color = (DECODES ? decode(straight) : encode(straight)) * weight;
        }
        return vec4(color, COVERS ? alpha * (1.0 - additive) : alpha);
    }

    vec3 from_target(vec3 color) {
        return DECODES ? encode(color) : ENCODES ? decode(color) : color;
    }
);

// The numbered steps are those of docs/shading.md.
static const char emgl_fragment_glsl[] = EMGL_GLSL(
    uniform sampler2D image, detail, normal_map, scene_depth, scene_color;
    layout(location = 0) out vec4 result;

    // How far the scene is in front of the camera. The divisor is 0 at a far plane that lies at infinity.
    float depth_of_scene() {
        float stored = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r;
        float divisor = stored * view.depth_terms.w - view.depth_terms.z;
        return abs(divisor) < 1e-30 ? 1e30 : (view.depth_terms.x - stored * view.depth_terms.y) / divisor;
    }

    // The scene as it shows a `shift` away from the fragment, at the same depth.
    vec3 color_of_scene(vec3 position, vec3 shift) {
        vec2 moved = (view.view_projection * vec4(shift, 0.0)).xy / (view.view_projection * vec4(position, 1.0)).w;
        vec2 low = view.viewport.xy, size = view.viewport.zw;
        vec2 pixel = clamp(gl_FragCoord.xy + 0.5 * moved * size, low + 0.5, low + size - 0.5);
        return max(textureLod(scene_color, pixel / vec2(textureSize(scene_color, 0)), 0.0).rgb, 0.0);
    }

    void main() {
        Material m = material();
        mat2 steps = mat2(dFdx(local), dFdy(local));
        mat2x3 moves = mat2x3(dFdx(from_camera), dFdy(from_camera));
        // One draw can hold mirrored models and plain ones, so OpenGL cannot cull their backs.
        bool is_outside = !IS_MODEL || gl_FrontFacing == (winding > 0.0);
        if (HIDES_BACKS && !is_outside) discard;
        vec3 position = view.position + from_camera;
        vec3 eye = -normalize_or(mix(from_camera, view.forward, view.orthographic), view.forward);
        float depth = dot(from_camera, view.forward);

        // 1. Detail. `fade` gathers all that scales the texel's alpha.
        vec2 place = local;
        float fade = 1.0;
        if (HAS_DETAIL) {
            vec2 at = local * m.tiling - offset_mask_distortion.xy;
            vec4 d = textureGrad(detail, at, steps[0] * m.tiling, steps[1] * m.tiling);
            place += (2.0 * d.rg - 1.0) * offset_mask_distortion.w;
            fade = mix(1.0, d.r, clamp(offset_mask_distortion.z, 0.0, 1.0));
        }

        // 2. Texture. `weight` is what a straight colour is multiplied by, to be held as `color` is.
        vec4 texel = HAS_TEXTURE ? sample_frames(image, m.last_image_level, place, steps) : vec4(1.0);
        vec4 color = tint * texel;
        float weight = PREMULTIPLIES ? color.a : 1.0;

        // 3. Normal.
        vec3 lean = vec3(0.0, 0.0, 1.0);
        if (HAS_NORMAL_MAP) lean = 2.0 * sample_frames(normal_map, m.last_normal_level, place, steps).xyz - 1.0;
        if (!IS_MODEL) lean.xy += m.roundness * vec2(IS_RIBBON ? 0.0 : 2.0 * local.x - 1.0, 1.0 - 2.0 * local.y);
        vec3 normal = bent_normal(lean, is_outside, eye, moves, steps);

        // 4. Light.
        if (IS_LIT) color.rgb *= light_at(position, normal);
        if (IS_LIT && SRGB_EFFECT) color.rgb = min(color.rgb, BLEND == PREMULTIPLIED ? tint.a : weight);

        // 5. Erosion.
        if (ERODES) {
            float erosion = erosion_softness_edge_additive.x, edge_width = erosion_softness_edge_additive.z;
            float left = texel.a * fade - erosion;
            if (left <= 0.0) discard;
            fade = min(left / erosion_softness_edge_additive.y, 1.0) / max(texel.a, 1e-20);
            float edge = edge_width > 0.0 ? max(1.0 - left / edge_width, 0.0) * min(erosion / edge_width, 1.0) : 0.0;
            color.rgb = mix(color.rgb, edge_color_refraction.rgb * weight, edge);
        }

        // 6. Alpha.
        if (HAS_CUTOFF && color.a * fade < m.alpha_cutoff) discard;
        if (HAS_RIM) fade *= pow(max(1.0 - abs(dot(normal, eye)), 1e-20), m.rim);
        if (FADES_NEAR) fade *= smoothstep(0.5 * m.near_fade, m.near_fade, depth);
        if (IS_SOFT) fade *= smoothstep(0.0, m.soft_depth * view.depth_span, depth_of_scene() - depth);
        color *= PREMULTIPLIES ? vec4(fade) : vec4(1.0, 1.0, 1.0, fade);

        // 7. Refraction.
        if (REFRACTS) {
            vec3 sideways = view.right * dot(normal, view.right) + view.up * dot(normal, view.up);
            color.rgb *= from_target(color_of_scene(position, sideways * (-edge_color_refraction.w * color.a)));
        }

        // 8. Blending. What cannot be seen must not hide anything.
        if (WRITES_DEPTH && !REPLACES && all(lessThanEqual(color, vec4(0.0)))) discard;
        result = for_target(color, IS_SHADED ? clamp(erosion_softness_edge_additive.w, 0.0, 1.0) : 0.0);
    }
);

// ---- The renderer ---------------------------------------------------------------------------------------------------

typedef struct {
    uint64_t key;
    GLuint name;
    GLint numbers;
} EmberGlShader;

// The ways in which an image is held. Data is neither decoded nor multiplied by its alpha.
typedef enum { EMGL_PREMULTIPLIED, EMGL_STRAIGHT, EMGL_DATA, EMGL_FORMS } EmberGlForm;

// A texture object, which any number of programs share.
typedef struct {
    uint64_t hash;
    GLuint name;
    uint32_t users;
} EmberGlUpload;

// One of a program's textures. A form that no pool uses has the name 0.
typedef struct {
    GLuint names[EMGL_FORMS];
    EmberWrap wrap[2];
    bool nearest;
    int last_level;
} EmberGlTexture;

typedef struct {
    EmberVec3 position, normal;
    EmberVec2 uv;
} EmberGlMeshVertex;

typedef struct {
    // Its vertices and its indices.
    GLuint buffers[2];
    float diameter;
} EmberGlMesh;

typedef struct {
    uint64_t id;
    uint32_t texture_count, mesh_count;
    EmberGlTexture *textures;
    EmberGlMesh *meshes;
} EmberGlProgram;

// A buffer that is written anew for each draw.
typedef struct {
    GLuint name;
    size_t capacity;
    bool is_mapped;
} EmberGlStream;

enum { EMGL_VERTICES, EMGL_INDICES, EMGL_SPRITES, EMGL_MODELS, EMGL_SHADING, EMGL_STREAMS };

typedef struct {
    GLenum internal, format, type;
} EmberGlFormat;

// A copy of the framebuffer's colour or depth.
typedef struct {
    GLuint texture, framebuffer;
    GLenum format;
    GLint width, height;
    // Whether it has been made in this draw.
    bool is_current;
} EmberGlCopy;

struct EmberGl {
    bool is_es;
    EmberGlInfo info;
    EmberGlShader *shaders;
    EmberGlUpload *uploads;
    // In the order of their ids.
    EmberGlProgram *programs;
    size_t shader_count, upload_count, program_count;
    EmberGlStream streams[EMGL_STREAMS];
    GLuint view_buffer;
    // By EmberDrawKind, without shading records and with them.
    GLuint arrays[3][2];
    // By whether it is nearest, and by its wrap across and down.
    GLuint samplers[2][3][3], depth_sampler;
    EmberGlCopy color_copy, depth_copy;
    char error[1024];
};

static EmberStatus emgl_fail(EmberGl *gl, EmberStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gl->error, sizeof gl->error, format, arguments);
    va_end(arguments);
    return status;
}

static EmberStatus emgl_no_memory(EmberGl *gl) {
    return emgl_fail(gl, EMBER_STATUS_OUT_OF_MEMORY, "the OpenGL renderer is out of memory");
}

// Keeps the message of a call to the library.
static EmberStatus emgl_noted(EmberGl *gl, EmberStatus status) {
    return status == EMBER_STATUS_OK ? status : emgl_fail(gl, status, "%s", ember_last_error());
}

#define EMGL_TRY(call)                                  \
    do {                                                \
        EmberStatus failure = (call);                   \
        if (failure != EMBER_STATUS_OK) return failure; \
    } while (0)
#define EMGL_ASK(call) EMGL_TRY(emgl_noted(gl, call))

// Makes room for one more item at the end of one of the renderer's lists.
#define EMGL_GROW(Type, list, count)                                              \
    do {                                                                          \
        Type *grown = (Type *)EMBER_GL_REALLOC(list, (count + 1) * sizeof(Type)); \
        if (!grown) return emgl_no_memory(gl);                                    \
        list = grown;                                                             \
    } while (0)

static void *emgl_zeroed(size_t count, size_t size) {
    void *memory = count < SIZE_MAX / size ? EMBER_GL_REALLOC(NULL, count * size + 1) : NULL;
    return memory ? memset(memory, 0, count * size) : NULL;
}

static EmberStatus emgl_compile(EmberGl *gl, const EmberGlStyle *style, GLuint *out) {
    char constants[1024];
    snprintf(constants, sizeof constants, "const int BLEND = %d;\n", (int)style->blend);
#define EMGL_DECLARE(name) strcat(strcat(constants, "const bool " #name " = "), style->name ? "true;\n" : "false;\n");
    EMGL_SWITCHES(EMGL_DECLARE)
    const char *es = "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D;\n";
    const char *version = gl->is_es ? es : "#version 330 core\n";
    const char *geometry = style->IS_SPRITE ? emgl_sprite_glsl : style->IS_MODEL ? emgl_model_glsl : emgl_triangle_glsl;
    const char *texts[2][8] = {
        {version, "#define VARYING out\n", constants, emgl_common_glsl, emgl_vertex_glsl, geometry, "", ""},
        {version, "#define VARYING in\n", constants, emgl_common_glsl, emgl_sampling_glsl, emgl_lighting_glsl,
         emgl_color_glsl, emgl_fragment_glsl},
    };

    char log[768] = "";
    GLuint program = glCreateProgram();
    GLint is_good = GL_TRUE;
    for (int stage = 0; stage < 2 && is_good; stage++) {
        GLuint shader = glCreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 8, texts[stage], NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_good);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    if (is_good) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &is_good);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (!is_good) {
        glDeleteProgram(program);
        return emgl_fail(gl, EMBER_STATUS_UNSUPPORTED, "the driver refuses a shader: %s", log);
    }

    static const char *const units[EMGL_UNITS] = {"image", "detail", "normal_map", "scene_depth", "scene_color"};
    glUseProgram(program);
    for (int unit = 0; unit < EMGL_UNITS; unit++) glUniform1i(glGetUniformLocation(program, units[unit]), unit);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "View"), 0);
    *out = program;
    return EMBER_STATUS_OK;
}

// Binds the shader of a style, which is compiled when it is first needed, and gives it a material's numbers.
static EmberStatus emgl_use_shader(EmberGl *gl, const EmberGlStyle *style, const EmberGlMaterial *material) {
    uint64_t key = style->blend;
#define EMGL_PACK(name) key = key << 1 | (uint64_t)style->name;
    EMGL_SWITCHES(EMGL_PACK)
    size_t n = 0;
    while (n < gl->shader_count && gl->shaders[n].key != key) n++;
    if (n == gl->shader_count) {
        EMGL_GROW(EmberGlShader, gl->shaders, gl->shader_count);
        EmberGlShader shader = {key, 0, 0};
        EMGL_TRY(emgl_compile(gl, style, &shader.name));
        shader.numbers = glGetUniformLocation(shader.name, "numbers");
        gl->shaders[gl->shader_count++] = shader;
    }
    glUseProgram(gl->shaders[n].name);
    glUniform4fv(gl->shaders[n].numbers, 3, (const float *)material);
    return EMBER_STATUS_OK;
}

// ---- The host's state -----------------------------------------------------------------------------------------------

// Headers for OpenGL ES lack these.
enum { EMGL_FRONT_LEFT = 0x0400, EMGL_BACK_LEFT = 0x0402, EMGL_DEPTH_COMPONENT32 = 0x81A7 };
enum { EMGL_FRAMEBUFFER_SRGB = 0x8DB9, EMGL_PRIMITIVE_RESTART = 0x8F9D };

// All of these start a draw turned off. OpenGL ES does not have the last.
static const GLenum emgl_capabilities[] = {
    GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE, EMGL_PRIMITIVE_RESTART};
// All of these are 0 during an upload, but the last, which is 4.
static const GLenum emgl_unpacking[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                                        GL_UNPACK_ALIGNMENT};

// All that the renderer changes.
typedef struct {
    GLuint program, vertex_array, array_buffer, unpack_buffer, read_framebuffer;
    GLuint uniform_buffer, uniform_block;
    GLint64 block_start, block_size;
    GLuint active_texture, textures[EMGL_UNITS], samplers[EMGL_UNITS];
    GLuint unpacking[EMGL_COUNT(emgl_unpacking)];
    GLboolean is_enabled[EMGL_COUNT(emgl_capabilities)];
    GLenum blend_factors[4], blend_equations[2], depth_function, front_face;
    GLboolean depth_mask;
} EmberGlState;

static GLuint emgl_get(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return (GLuint)value;
}

static void emgl_enable(GLenum capability, bool is_enabled) {
    if (is_enabled) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

// Returns the host's state, and puts that which would disturb the renderer to its default.
static EmberGlState emgl_enter(const EmberGl *gl) {
    EmberGlState host;
    host.program = emgl_get(GL_CURRENT_PROGRAM);
    host.vertex_array = emgl_get(GL_VERTEX_ARRAY_BINDING);
    host.array_buffer = emgl_get(GL_ARRAY_BUFFER_BINDING);
    host.unpack_buffer = emgl_get(GL_PIXEL_UNPACK_BUFFER_BINDING);
    host.read_framebuffer = emgl_get(GL_READ_FRAMEBUFFER_BINDING);
    host.uniform_buffer = emgl_get(GL_UNIFORM_BUFFER_BINDING);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 0, (GLint *)&host.uniform_block);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_START, 0, &host.block_start);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, 0, &host.block_size);
    host.active_texture = emgl_get(GL_ACTIVE_TEXTURE);
    for (GLuint unit = 0; unit < EMGL_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        host.textures[unit] = emgl_get(GL_TEXTURE_BINDING_2D);
        host.samplers[unit] = emgl_get(GL_SAMPLER_BINDING);
    }
    host.blend_factors[0] = emgl_get(GL_BLEND_SRC_RGB);
    host.blend_factors[1] = emgl_get(GL_BLEND_DST_RGB);
    host.blend_factors[2] = emgl_get(GL_BLEND_SRC_ALPHA);
    host.blend_factors[3] = emgl_get(GL_BLEND_DST_ALPHA);
    host.blend_equations[0] = emgl_get(GL_BLEND_EQUATION_RGB);
    host.blend_equations[1] = emgl_get(GL_BLEND_EQUATION_ALPHA);
    host.depth_function = emgl_get(GL_DEPTH_FUNC);
    host.front_face = emgl_get(GL_FRONT_FACE);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &host.depth_mask);

    for (size_t n = 0; n < EMGL_COUNT(emgl_capabilities) - gl->is_es; n++) {
        host.is_enabled[n] = glIsEnabled(emgl_capabilities[n]);
        glDisable(emgl_capabilities[n]);
    }
    for (size_t n = 0; n < EMGL_COUNT(emgl_unpacking); n++) {
        host.unpacking[n] = emgl_get(emgl_unpacking[n]);
        glPixelStorei(emgl_unpacking[n], emgl_unpacking[n] == GL_UNPACK_ALIGNMENT ? 4 : 0);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return host;
}

static void emgl_leave(const EmberGl *gl, const EmberGlState *host) {
    // A program that the host deleted while it was in use has gone since.
    glUseProgram(glIsProgram(host->program) ? host->program : 0);
    glBindVertexArray(host->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, host->array_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, host->unpack_buffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, host->read_framebuffer);
    if (host->block_size > 0) {
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, host->uniform_block, (GLintptr)host->block_start,
                          (GLsizeiptr)host->block_size);
    } else {
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, host->uniform_block);
    }
    glBindBuffer(GL_UNIFORM_BUFFER, host->uniform_buffer);
    for (GLuint unit = 0; unit < EMGL_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, host->textures[unit]);
        glBindSampler(unit, host->samplers[unit]);
    }
    glActiveTexture(host->active_texture);
    glBlendFuncSeparate(host->blend_factors[0], host->blend_factors[1], host->blend_factors[2], host->blend_factors[3]);
    glBlendEquationSeparate(host->blend_equations[0], host->blend_equations[1]);
    glDepthFunc(host->depth_function);
    glFrontFace(host->front_face);
    glDepthMask(host->depth_mask);
    for (size_t n = 0; n < EMGL_COUNT(emgl_capabilities) - gl->is_es; n++) {
        emgl_enable(emgl_capabilities[n], host->is_enabled[n]);
    }
    for (size_t n = 0; n < EMGL_COUNT(emgl_unpacking); n++) glPixelStorei(emgl_unpacking[n], (GLint)host->unpacking[n]);
}

// ---- Uploads --------------------------------------------------------------------------------------------------------

// FNV-1a.
static uint64_t emgl_hash(uint64_t hash, const void *bytes, size_t count) {
    for (size_t n = 0; n < count; n++) hash = (hash ^ ((const uint8_t *)bytes)[n]) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t emgl_hash_image(EmberGlImage image) {
    uint64_t hash = emgl_hash(UINT64_C(0xCBF29CE484222325), &image.width, sizeof image.width);
    return emgl_hash(hash, image.pixels, (size_t)4 * image.width * image.height);
}

// Makes the next mipmap in place. Each of its texels is a bilinear sample of this one.
static void emgl_halve(float *texels, uint32_t *width, uint32_t *height) {
    size_t from[2] = {*width, *height}, to[2] = {from[0] > 1 ? from[0] / 2 : 1, from[1] > 1 ? from[1] / 2 : 1};
    for (size_t n = 0; n < to[0] * to[1]; n++) {
        float x = ((float)(n % to[0]) + 0.5f) * (float)from[0] / (float)to[0] - 0.5f, across = x - floorf(x);
        float y = ((float)(n / to[0]) + 0.5f) * (float)from[1] / (float)to[1] - 0.5f, down = y - floorf(y);
        size_t right = (size_t)x + 1 < from[0] ? 4 : 0, below = (size_t)y + 1 < from[1] ? 4 * from[0] : 0;
        for (size_t channel = 0; channel < 4; channel++) {
            const float *at = &texels[4 * ((size_t)y * from[0] + (size_t)x) + channel];
            float upper = at[0] + (at[right] - at[0]) * across;
            float lower = at[below] + (at[below + right] - at[below]) * across;
            texels[4 * n + channel] = upper + (lower - upper) * down;
        }
    }
    *width = (uint32_t)to[0];
    *height = (uint32_t)to[1];
}

// Texels are half floats, since eight bits cannot hold linear colours that are multiplied by their alpha. The top row
// goes first, so (0, 0) is the top left as the library has it.
static EmberStatus emgl_upload(EmberGl *gl, EmberGlImage image, bool decodes, bool premultiplies, int last_level,
                               GLuint *out) {
    int how[3] = {decodes, premultiplies, last_level};
    EmberGlUpload upload = {emgl_hash(emgl_hash_image(image), how, sizeof how), 0, 1};
    for (size_t n = 0; n < gl->upload_count; n++) {
        if (gl->uploads[n].hash != upload.hash) continue;
        gl->uploads[n].users++;
        *out = gl->uploads[n].name;
        return EMBER_STATUS_OK;
    }
    EMGL_GROW(EmberGlUpload, gl->uploads, gl->upload_count);
    size_t count = (size_t)image.width * image.height;
    float *texels = (float *)emgl_zeroed(count, 4 * sizeof(float)), table[256];
    if (!texels) return emgl_no_memory(gl);
    for (int byte = 0; byte < 256; byte++) {
        float level = (float)byte / 255;
        table[byte] = !decodes ? level : level <= 0.04045f ? level / 12.92f : powf((level + 0.055f) / 1.055f, 2.4f);
    }
    for (size_t n = 0; n < 4 * count; n += 4) {
        float alpha = texels[n + 3] = (float)image.pixels[n + 3] / 255;
        for (size_t at = n; at < n + 3; at++) texels[at] = table[image.pixels[at]] * (premultiplies ? alpha : 1);
    }

    glGenTextures(1, &upload.name);
    glBindTexture(GL_TEXTURE_2D, upload.name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, last_level);
    for (int level = 0; level <= last_level; level++) {
        if (level > 0) emgl_halve(texels, &image.width, &image.height);
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA16F, (GLsizei)image.width, (GLsizei)image.height, 0, GL_RGBA,
                     GL_FLOAT, texels);
    }
    EMBER_GL_FREE(texels);
    gl->uploads[gl->upload_count++] = upload;
    *out = upload.name;
    return EMBER_STATUS_OK;
}

static void emgl_release(EmberGl *gl, GLuint name) {
    for (size_t n = 0; n < gl->upload_count; n++) {
        if (gl->uploads[n].name != name || --gl->uploads[n].users > 0) continue;
        glDeleteTextures(1, &name);
        gl->uploads[n] = gl->uploads[--gl->upload_count];
    }
}

static EmberGlForm emgl_form_for(EmberBlend blend) {
    return blend == EMBER_BLEND_OPAQUE || blend == EMBER_BLEND_PREMULTIPLIED ? EMGL_STRAIGHT : EMGL_PREMULTIPLIED;
}

// A program that is being added.
typedef struct {
    EmberProgram handle;
    const EmberGlImage *images;
    bool is_srgb;
    EmberGlProgram uploaded;
} EmberGlLoad;

static EmberStatus emgl_add_texture(EmberGl *gl, EmberGlLoad *load, uint32_t index, EmberGlForm form) {
    if (index == EMBER_NONE || load->uploaded.textures[index].names[form]) return EMBER_STATUS_OK;
    EmberTexture source;
    EMGL_ASK(ember_program_texture(load->handle, index, &source, sizeof source));
    EmberGlImage image = {source.pixels, source.width, source.height};
    if (load->images) image = load->images[index];
    uint32_t side = image.width > image.height ? image.width : image.height, limit = emgl_get(GL_MAX_TEXTURE_SIZE);
    if (!image.pixels || !image.width || !image.height) {
        return emgl_fail(gl, EMBER_STATUS_INVALID_ARGUMENT, "the texture `%s` has no pixels: pass them in `images`",
                         source.name);
    }
    if (side > limit) {
        return emgl_fail(gl, EMBER_STATUS_UNSUPPORTED, "the texture `%s` is %u pixels long, and the limit is %u",
                         source.name, (unsigned)side, (unsigned)limit);
    }
    // The library has not seen these pixels. This lets equal ones share batches.
    if (load->images) EMGL_ASK(ember_program_set_texture_id(load->handle, index, emgl_hash_image(image)));

    EmberGlTexture *texture = &load->uploaded.textures[index];
    memcpy(texture->wrap, source.wrap, sizeof source.wrap);
    texture->nearest = source.nearest;
    texture->last_level = source.mipmaps ? ilogb(side) : 0;
    bool decodes = source.srgb && !load->is_srgb && form != EMGL_DATA;
    return emgl_upload(gl, image, decodes, form == EMGL_PREMULTIPLIED, texture->last_level, &texture->names[form]);
}

static float emgl_dot(EmberVec3 a, EmberVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static EmberStatus emgl_add_mesh(EmberGl *gl, EmberGlLoad *load, const EmberPool *pool) {
    EmberMesh source;
    EMGL_ASK(ember_program_mesh(load->handle, pool->mesh, &source, sizeof source));
    for (uint32_t n = 0; n < source.part_count; n++) {
        EmberMeshPart part;
        EMGL_ASK(ember_program_mesh_part(load->handle, pool->mesh, n, &part, sizeof part));
        EMGL_TRY(emgl_add_texture(gl, load, part.texture, emgl_form_for(pool->blend)));
    }
    EmberGlMesh *mesh = &load->uploaded.meshes[pool->mesh];
    if (mesh->buffers[0]) return EMBER_STATUS_OK;

    EmberGlMeshVertex *vertices = (EmberGlMeshVertex *)emgl_zeroed(source.vertex_count, sizeof *vertices);
    if (!vertices) return emgl_no_memory(gl);
    for (uint32_t n = 0; n < source.vertex_count; n++) {
        vertices[n].position = source.positions[n];
        vertices[n].normal = source.normals[n];
        if (source.uvs) vertices[n].uv = source.uvs[n];
        mesh->diameter = fmaxf(mesh->diameter, 2 * sqrtf(emgl_dot(source.positions[n], source.positions[n])));
    }
    glGenBuffers(2, mesh->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(source.vertex_count * sizeof *vertices), vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(source.triangle_count * sizeof(uint32_t[3])), source.indices,
                 GL_STATIC_DRAW);
    EMBER_GL_FREE(vertices);
    return EMBER_STATUS_OK;
}

// Uploads what each pool draws with.
static EmberStatus emgl_load(EmberGl *gl, EmberGlLoad *load) {
    EmberGlProgram *uploaded = &load->uploaded;
    EmberProgramInfo info;
    uint32_t pool_count, texture_count, mesh_count;
    EMGL_ASK(ember_program_info(load->handle, &info, sizeof info));
    EMGL_ASK(ember_program_count(load->handle, EMBER_LIST_POOLS, &pool_count));
    EMGL_ASK(ember_program_count(load->handle, EMBER_LIST_TEXTURES, &texture_count));
    EMGL_ASK(ember_program_count(load->handle, EMBER_LIST_MESHES, &mesh_count));
    EMGL_GROW(EmberGlProgram, gl->programs, gl->program_count);
    uploaded->textures = (EmberGlTexture *)emgl_zeroed(texture_count, sizeof(EmberGlTexture));
    uploaded->meshes = (EmberGlMesh *)emgl_zeroed(mesh_count, sizeof(EmberGlMesh));
    if (!uploaded->textures || !uploaded->meshes) return emgl_no_memory(gl);
    uploaded->texture_count = texture_count;
    uploaded->mesh_count = mesh_count;
    load->is_srgb = info.srgb;

    for (uint32_t n = 0; n < pool_count; n++) {
        EmberPool pool;
        EmberMaterial material;
        EMGL_ASK(ember_program_pool(load->handle, n, &pool, sizeof pool));
        if (pool.geometry == EMBER_GEOMETRY_HIDDEN || pool.geometry == EMBER_GEOMETRY_LIGHT) continue;
        EMGL_ASK(ember_program_material(load->handle, n, &material, sizeof material));
        EMGL_TRY(emgl_add_texture(gl, load, pool.texture, emgl_form_for(pool.blend)));
        EMGL_TRY(emgl_add_texture(gl, load, material.detail, EMGL_DATA));
        EMGL_TRY(emgl_add_texture(gl, load, material.normal_map, EMGL_DATA));
        if (pool.mesh != EMBER_NONE) EMGL_TRY(emgl_add_mesh(gl, load, &pool));
    }
    return EMBER_STATUS_OK;
}

static void emgl_unload(EmberGl *gl, EmberGlProgram *program) {
    for (uint32_t n = 0; n < program->texture_count; n++) {
        for (int form = 0; form < EMGL_FORMS; form++) emgl_release(gl, program->textures[n].names[form]);
    }
    for (uint32_t n = 0; n < program->mesh_count; n++) glDeleteBuffers(2, program->meshes[n].buffers);
    EMBER_GL_FREE(program->textures);
    EMBER_GL_FREE(program->meshes);
}

// The index of a program in the renderer's list, or of the place where it belongs.
static size_t emgl_place_of(const EmberGl *gl, EmberProgram program) {
    size_t low = 0, high = gl->program_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (gl->programs[middle].id < program.id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static EmberGlProgram *emgl_find(const EmberGl *gl, EmberProgram program) {
    size_t n = emgl_place_of(gl, program);
    return n < gl->program_count && gl->programs[n].id == program.id ? &gl->programs[n] : NULL;
}

EmberStatus ember_gl_add_program(EmberGl *gl, EmberProgram program, const EmberGlImage *images) {
    if (!gl) return EMBER_STATUS_NULL_POINTER;
    EmberGlLoad load = {program, images, false, {program.id, 0, 0, NULL, NULL}};
    EmberGlState host = emgl_enter(gl);
    EmberStatus status = emgl_load(gl, &load);
    emgl_leave(gl, &host);
    if (status != EMBER_STATUS_OK) {
        emgl_unload(gl, &load.uploaded);
        return status;
    }
    ember_gl_remove_program(gl, program);
    size_t n = emgl_place_of(gl, program);
    memmove(&gl->programs[n + 1], &gl->programs[n], (gl->program_count++ - n) * sizeof *gl->programs);
    gl->programs[n] = load.uploaded;
    return EMBER_STATUS_OK;
}

void ember_gl_remove_program(EmberGl *gl, EmberProgram program) {
    EmberGlProgram *found = gl ? emgl_find(gl, program) : NULL;
    if (!found) return;
    emgl_unload(gl, found);
    memmove(found, found + 1, (size_t)(&gl->programs[--gl->program_count] - found) * sizeof *found);
}

// ---- The camera -----------------------------------------------------------------------------------------------------

// `a` plus `b` times a factor.
static EmberVec3 emgl_plus(EmberVec3 a, EmberVec3 b, float factor) {
    EmberVec3 sum = {a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
    return sum;
}

// Works out the camera from the scene's matrices. `culling` gets the matrix that the library takes, whose depth is from
// 0 to 1. Element [4 c + r] of a matrix is in column c and row r.
static void emgl_camera(const EmberGlScene *scene, const GLint viewport[4], EmberGlView *view, float culling[16]) {
    const float *v = scene->view, *p = scene->projection;
    const EmberVec3 zero = {0, 0, 0};
    bool orthographic = p[11] == 0;
    // Which way each of the camera's axes runs. An orthographic projection may turn X or Y over, as a 2D game's does.
    float signs[3] = {orthographic ? p[0] : 1, orthographic ? p[5] : 1,
                      !orthographic       ? p[11]
                      : scene->reversed_z ? -p[10]
                                          : p[10]};
    EmberVec3 *axes[3] = {&view->right, &view->up, &view->forward};
    float scales[3];
    memset(view, 0, sizeof *view);
    for (int r = 0; r < 3; r++) {
        EmberVec3 row = {v[r], v[4 + r], v[8 + r]};
        scales[r] = copysignf(sqrtf(emgl_dot(row, row)), signs[r]);
        *axes[r] = emgl_plus(zero, row, 1 / scales[r]);
        view->position = emgl_plus(view->position, row, -v[12 + r] / emgl_dot(row, row));
    }
    EmberVec3 x = view->right, y = view->up;
    EmberVec3 back = {x.y * y.z - x.z * y.y, x.z * y.x - x.x * y.z, x.x * y.y - x.y * y.x};
    view->handedness = copysignf(1, -emgl_dot(back, view->forward) * p[0] * signs[0] * p[5] * signs[1]);
    view->orthographic = orthographic;
    view->pixel_size = fabsf(2 * (orthographic ? p[15] : p[11] * scales[2]) / (p[5] * scales[1] * (float)viewport[3]));
    view->thinnest = scene->thinnest;
    for (int n = 0; n < 4; n++) view->viewport[n] = (float)viewport[n];

    // The stored depth is z / w after clip space's z has been made z * keep + w * (1 - keep).
    float keep = scene->zero_to_one ? 1 : 0.5f, nearest = scene->reversed_z ? 1.0f : scene->zero_to_one ? 0.0f : -1.0f;
    for (int c = 0; c < 16; c += 4) {
        float *column = &view->view_projection[c];
        for (int r = 0; r < 4; r++) {
            column[r] = p[r] * v[c] + p[4 + r] * v[c + 1] + p[8 + r] * v[c + 2] + p[12 + r] * v[c + 3];
        }
        if (scene->flat) column[2] = column[3] * nearest;
        memcpy(&culling[c], column, 4 * sizeof *column);
        culling[c + 2] = column[2] * keep + column[3] * (1 - keep);
    }
    float *terms = view->depth_terms;
    terms[0] = p[14] * keep + p[15] * (1 - keep);
    terms[1] = p[15];
    terms[2] = (p[10] * keep + p[11] * (1 - keep)) * scales[2];
    terms[3] = p[11] * scales[2];
    // The distances at which 1 and 0 are stored. With a far plane at infinity, the span is taken to be 1000.
    float span = fabsf((terms[0] - terms[1]) / (terms[3] - terms[2]) + terms[0] / terms[2]);
    view->depth_span = isfinite(span) ? span : 1000;

    EmberVec3 key_light = emgl_plus(emgl_plus(emgl_plus(zero, x, -0.48f), y, 0.64f), view->forward, -0.6f);
    view->toward_light = emgl_dot(scene->toward_light, scene->toward_light) > 0 ? scene->toward_light : key_light;
    view->light = scene->light;
    view->ambient = scene->ambient;
}

EmberGlScene ember_gl_scene(EmberWorld world, const float view[16], const float projection[16]) {
    EmberGlScene scene;
    memset(&scene, 0, sizeof scene);
    scene.world = world;
    if (view) memcpy(scene.view, view, sizeof scene.view);
    if (projection) memcpy(scene.projection, projection, sizeof scene.projection);
    scene.light.x = scene.light.y = scene.light.z = 0.85f;
    scene.ambient.x = scene.ambient.y = scene.ambient.z = 0.15f;
    scene.thinnest = 2;
    return scene;
}

// ---- Copies of the scene --------------------------------------------------------------------------------------------

// The host's draw framebuffer.
typedef struct {
    GLuint framebuffer;
    GLenum draw_buffer;
    GLint viewport[4];
    // Those that a copy must have, since a blit cannot convert depths or several samples. All is 0 if there is none.
    EmberGlFormat color, depth;
    bool is_float, is_linear;
} EmberGlTarget;

// A property of one of the draw framebuffer's attachments, or 0 if it has no such attachment.
static GLenum emgl_attached(GLenum attachment, GLenum name) {
    GLint type = GL_NONE, value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                          &type);
    if (type != GL_NONE) glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return (GLenum)value;
}

static EmberGlFormat emgl_format(GLenum internal, GLenum format, GLenum type) {
    EmberGlFormat all = {internal, format, type};
    return all;
}

static EmberGlFormat emgl_color_format(GLenum attachment, bool is_float, bool encodes) {
    GLenum red = emgl_attached(attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    bool has_alpha = emgl_attached(attachment, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) > 0;
    if (is_float && red == 11) return emgl_format(GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT);
    if (is_float) return emgl_format(red == 32 ? GL_RGBA32F : GL_RGBA16F, GL_RGBA, GL_FLOAT);
    if (encodes) return emgl_format(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE);
    if (red == 10) return emgl_format(GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV);
    return emgl_format(has_alpha ? GL_RGBA8 : GL_RGB8, has_alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE);
}

static EmberGlFormat emgl_depth_format(const EmberGl *gl, GLenum attachment) {
    GLenum bits = emgl_attached(attachment, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    bool has_stencil =
        emgl_attached(attachment == GL_DEPTH ? GL_STENCIL : attachment, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (bits == 16) return emgl_format(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT);
    if (bits == 24 && has_stencil) return emgl_format(GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
    if (bits == 24) return emgl_format(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
    if (bits == 0) return emgl_format(0, 0, 0);
    if (emgl_attached(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != GL_FLOAT) {
        // A window can have 32-bit integers, for which OpenGL ES has a texture format only by an extension.
        if (gl->is_es && !strstr((const char *)glGetString(GL_EXTENSIONS), "GL_OES_depth_texture")) {
            return emgl_format(0, 0, 0);
        }
        return emgl_format(gl->is_es ? GL_DEPTH_COMPONENT : (int)EMGL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT,
                           GL_UNSIGNED_INT);
    }
    if (has_stencil) return emgl_format(GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV);
    return emgl_format(GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT);
}

static EmberStatus emgl_target(EmberGl *gl, EmberGlColorSpace space, EmberGlTarget *target) {
    target->framebuffer = emgl_get(GL_DRAW_FRAMEBUFFER_BINDING);
    target->draw_buffer = emgl_get(GL_DRAW_BUFFER0);
    glGetIntegerv(GL_VIEWPORT, target->viewport);
    if (target->draw_buffer == GL_NONE || glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return emgl_fail(gl, EMBER_STATUS_INVALID_ARGUMENT, "the draw framebuffer is incomplete, or has no colour");
    }
    // On the desktop, a window's GL_BACK and GL_FRONT are asked about by their left halves.
    GLenum color = target->draw_buffer;
    if (!gl->is_es && color == GL_BACK) color = EMGL_BACK_LEFT;
    if (!gl->is_es && color == GL_FRONT) color = EMGL_FRONT_LEFT;
    bool encodes = emgl_attached(color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB &&
                   (gl->is_es || glIsEnabled(EMGL_FRAMEBUFFER_SRGB));
    target->is_float = emgl_attached(color, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    target->is_linear =
        space == EMBER_GL_COLOR_SPACE_DETECT ? target->is_float || encodes : space == EMBER_GL_COLOR_SPACE_LINEAR;
    target->color = emgl_color_format(color, target->is_float, encodes);
    target->depth = emgl_depth_format(gl, target->framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH);
    return EMBER_STATUS_OK;
}

static void emgl_bind(GLuint unit, GLuint texture, GLuint sampler) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, sampler);
}

// Copies the viewport's depth or colour to the same pixels of the texture on a unit, unless this draw has done so
// already.
static void emgl_copy_scene(EmberGl *gl, const EmberGlTarget *target, GLuint unit) {
    bool is_depth = unit == EMGL_SCENE_DEPTH;
    EmberGlCopy *copy = is_depth ? &gl->depth_copy : &gl->color_copy;
    EmberGlFormat format = is_depth ? target->depth : target->color;
    if (copy->is_current) return;
    copy->is_current = true;

    GLint left = target->viewport[0], bottom = target->viewport[1];
    GLint right = left + target->viewport[2], top = bottom + target->viewport[3];
    emgl_bind(unit, copy->texture, is_depth ? gl->depth_sampler : gl->samplers[0][EMBER_WRAP_CLAMP][EMBER_WRAP_CLAMP]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer);
    if (copy->format != format.internal || copy->width < right || copy->height < top) {
        copy->format = format.internal;
        if (copy->width < right) copy->width = right;
        if (copy->height < top) copy->height = top;
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, copy->width, copy->height, 0, format.format, format.type,
                     NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
        GLenum attachment = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
        GLenum drawn = is_depth ? GL_NONE : attachment;
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, copy->texture, 0);
        glDrawBuffers(1, &drawn);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, copy->framebuffer);
        glReadBuffer(drawn);
    }

    // A blit reads the framebuffer's read buffer, and is cut by the scissor.
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    GLenum read_buffer = emgl_get(GL_READ_BUFFER);
    bool has_scissor = glIsEnabled(GL_SCISSOR_TEST);
    glReadBuffer(target->draw_buffer);
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(left, bottom, right, top, left, bottom, right, top,
                      is_depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    emgl_enable(GL_SCISSOR_TEST, has_scissor);
    glReadBuffer(read_buffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

// One input of a vertex shader. A list of them ends in one with no components.
typedef struct {
    GLuint location;
    GLint components;
    GLenum type;
    size_t offset;
} EmberGlInput;

// The buffer of vertices has this many spare ones at each end, for the inputs that look at a neighbour.
enum { EMGL_SPARE_VERTICES = 2 };

#define EMGL_VERTEX(neighbour, field) \
    ((EMGL_SPARE_VERTICES + neighbour) * sizeof(EmberPackedVertex) + offsetof(EmberPackedVertex, field))
static const EmberGlInput emgl_vertex_inputs[] = {
    {0, 3, GL_FLOAT, EMGL_VERTEX(0, position)},   {1, 2, GL_FLOAT, EMGL_VERTEX(0, uv)},
    {2, 4, GL_HALF_FLOAT, EMGL_VERTEX(0, color)}, {3, 3, GL_FLOAT, EMGL_VERTEX(-1, position)},
    {4, 3, GL_FLOAT, EMGL_VERTEX(1, position)},   {5, 2, GL_FLOAT, EMGL_VERTEX(-2, uv)},
    {6, 2, GL_FLOAT, EMGL_VERTEX(2, uv)},         {0, 0, 0, 0},
};
static const EmberGlInput emgl_sprite_inputs[] = {
    {0, 3, GL_FLOAT, offsetof(EmberSpriteRecord, origin)},
    {1, 3, GL_FLOAT, offsetof(EmberSpriteRecord, across)},
    {2, 3, GL_FLOAT, offsetof(EmberSpriteRecord, down)},
    {3, 4, GL_FLOAT, offsetof(EmberSpriteRecord, uvs)},
    {4, 4, GL_HALF_FLOAT, offsetof(EmberSpriteRecord, color)},
    {5, 1, GL_FLOAT, offsetof(EmberSpriteRecord, fade)},
    {0, 0, 0, 0},
};
static const EmberGlInput emgl_model_inputs[] = {
    {0, 3, GL_FLOAT, offsetof(EmberModelRecord, transform.x)},
    {1, 3, GL_FLOAT, offsetof(EmberModelRecord, transform.y)},
    {2, 3, GL_FLOAT, offsetof(EmberModelRecord, transform.z)},
    {3, 3, GL_FLOAT, offsetof(EmberModelRecord, transform.origin)},
    {4, 4, GL_FLOAT, offsetof(EmberModelRecord, color)},
    {0, 0, 0, 0},
};
static const EmberGlInput emgl_mesh_inputs[] = {
    {5, 3, GL_FLOAT, offsetof(EmberGlMeshVertex, position)},
    {6, 3, GL_FLOAT, offsetof(EmberGlMeshVertex, normal)},
    {7, 2, GL_FLOAT, offsetof(EmberGlMeshVertex, uv)},
    {0, 0, 0, 0},
};
static const EmberGlInput emgl_shading_inputs[] = {
    {8, 4, GL_FLOAT, offsetof(EmberShadingRecord, inputs.erosion)},
    {9, 4, GL_FLOAT, offsetof(EmberShadingRecord, inputs.edge_color)},
    {10, 4, GL_FLOAT, offsetof(EmberShadingRecord, inputs.offset)},
    {11, 4, GL_FLOAT, offsetof(EmberShadingRecord, next_cell)},
    {12, 1, GL_FLOAT, offsetof(EmberShadingRecord, frame_share)},
    {0, 0, 0, 0},
};

static void emgl_enable_inputs(const EmberGlInput *input, bool per_instance) {
    for (; input->components; input++) {
        glEnableVertexAttribArray(input->location);
        glVertexAttribDivisor(input->location, per_instance);
    }
}

// These versions of OpenGL cannot start a draw at a given instance, so each batch points the inputs at its first
// record.
static void emgl_point_inputs(const EmberGlInput *input, GLuint buffer, size_t stride, size_t first) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (; input->components; input++) {
        const void *offset = (const void *)(first * stride + input->offset);
        glVertexAttribPointer(input->location, input->components, input->type, GL_FALSE, (GLsizei)stride, offset);
    }
}

// Maps room for `count` items of a stream, with some spare ones before and after. Returns null for none, or if it
// fails.
static void *emgl_map(EmberGl *gl, int index, size_t size, size_t before, size_t count, size_t after) {
    EmberGlStream *stream = &gl->streams[index];
    size_t needed = (before + count + after) * size;
    if (count == 0) return NULL;
    glBindBuffer(GL_ARRAY_BUFFER, stream->name);
    if (stream->capacity < needed) {
        stream->capacity = needed + needed / 2;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)stream->capacity, NULL, GL_STREAM_DRAW);
    }
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT;
    void *memory = glMapBufferRange(GL_ARRAY_BUFFER, (GLintptr)(before * size), (GLsizeiptr)(count * size), access);
    stream->is_mapped = memory != NULL;
    if (!memory) stream->capacity = 0;
    gl->info.bytes += count * size;
    return memory;
}

// Has the library write the whole list's geometry straight into OpenGL's buffers.
static EmberStatus emgl_write(EmberGl *gl, const EmberListInfo *list) {
    EmberBuffersDef to;
    EMGL_ASK(ember_buffers_def_init(&to, sizeof to));
    to.vertex_count = list->vertex_count;
    to.index_count = list->index_count;
    to.sprite_count = list->sprite_count;
    to.model_count = list->model_count;
    to.shading_count = list->shading_count;
    const size_t spare = EMGL_SPARE_VERTICES;
    to.vertices = (EmberPackedVertex *)emgl_map(gl, EMGL_VERTICES, sizeof *to.vertices, spare, to.vertex_count, spare);
    to.indices = (uint32_t *)emgl_map(gl, EMGL_INDICES, sizeof *to.indices, 0, to.index_count, 0);
    to.sprites = (EmberSpriteRecord *)emgl_map(gl, EMGL_SPRITES, sizeof *to.sprites, 0, to.sprite_count, 0);
    to.models = (EmberModelRecord *)emgl_map(gl, EMGL_MODELS, sizeof *to.models, 0, to.model_count, 0);
    // Indices count from the list's first vertex, so a batch binds its shading records as if there were one for each
    // vertex before it. The spare ones keep that offset from being negative.
    to.shading =
        (EmberShadingRecord *)emgl_map(gl, EMGL_SHADING, sizeof *to.shading, to.vertex_count, to.shading_count, 0);
    EmberStatus status = ember_view_write(gl->info.view, &to, 0, 1);
    status = status == EMBER_STATUS_NULL_POINTER ? emgl_no_memory(gl) : emgl_noted(gl, status);

    for (EmberGlStream *stream = gl->streams; stream < gl->streams + EMGL_STREAMS; stream++) {
        if (!stream->is_mapped) continue;
        stream->is_mapped = false;
        glBindBuffer(GL_ARRAY_BUFFER, stream->name);
        if (!glUnmapBuffer(GL_ARRAY_BUFFER)) {
            status = emgl_fail(gl, EMBER_STATUS_OUT_OF_MEMORY, "the driver has lost a buffer");
        }
    }
    return status;
}

// The fragment's colour is multiplied by its alpha. The target's alpha counts what is covered.
static void emgl_set_blend(EmberBlend blend) {
    emgl_enable(GL_BLEND, blend != EMBER_BLEND_OPAQUE && blend != EMBER_BLEND_REPLACE);
    glBlendEquationSeparate(blend == EMBER_BLEND_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD, GL_FUNC_ADD);
    switch (blend) {
        case EMBER_BLEND_ADDITIVE:
        case EMBER_BLEND_SUBTRACT: glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE); break;
        case EMBER_BLEND_MULTIPLY: glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE); break;
        case EMBER_BLEND_SCREEN: glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE); break;
        default: glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
}

static EmberGlStyle emgl_style(const EmberDrawBatch *batch, const EmberMaterial *material, const EmberGlTarget *target,
                               bool has_scene_depth) {
    EmberGlStyle style;
    style.blend = batch->blend;
    style.IS_SPRITE = batch->kind == EMBER_DRAW_KIND_SPRITES;
    style.IS_MODEL = batch->kind == EMBER_DRAW_KIND_MODELS;
    style.IS_RIBBON = material->ribbon;
    style.IS_SHADED = material->shaded;
    style.HIDES_BACKS = style.IS_MODEL && !material->two_sided_mesh;
    style.WRITES_DEPTH = batch->writes_depth;
    style.HAS_TEXTURE = batch->texture != EMBER_NONE;
    style.HAS_DETAIL = material->detail != EMBER_NONE;
    style.HAS_NORMAL_MAP = material->normal_map != EMBER_NONE;
    style.BLENDS_FRAMES = material->blends_frames;
    style.IS_LIT = batch->lit;
    style.ERODES = material->erodes;
    style.HAS_CUTOFF = batch->alpha_cutoff > 0;
    style.HAS_RIM = material->rim > 0;
    style.FADES_NEAR = material->near_fade > 0;
    style.IS_SOFT = batch->soft_depth > 0 && batch->blend != EMBER_BLEND_OPAQUE && has_scene_depth;
    style.REFRACTS = material->refracts;
    style.SRGB_EFFECT = batch->srgb;
    style.LINEAR_TARGET = target->is_linear;
    // Adding encoded colours to light takes a pair of draws. Their product has no bound, so the target must stop at 1.
    style.IS_PAIRED = batch->blend == EMBER_BLEND_ADDITIVE && batch->srgb && target->is_linear && !target->is_float &&
                      !batch->writes_depth && !material->refracts;
    style.IS_GAIN = false;
    // In the effect's own space only the blend factors tell adding from covering. One shader for both is faster.
    if (batch->blend == EMBER_BLEND_ADDITIVE && batch->srgb != target->is_linear && !material->partly_additive) {
        style.blend = EMBER_BLEND_ALPHA;
    }
    return style;
}

// Returns the texture's last mipmap.
static float emgl_bind_texture(const EmberGl *gl, GLuint unit, const EmberGlTexture *texture, EmberGlForm form,
                               EmberWrap across, EmberWrap down) {
    emgl_bind(unit, texture->names[form], gl->samplers[texture->nearest][across][down]);
    return (float)texture->last_level;
}

// Binds a batch's textures, and returns its numbers.
static EmberGlMaterial emgl_bind_material(const EmberGl *gl, const EmberGlProgram *program, const EmberDrawBatch *batch,
                                          const EmberMaterial *material) {
    EmberGlMaterial numbers = {batch->alpha_cutoff,
                               batch->soft_depth,
                               material->near_fade,
                               material->rim,
                               material->roundness,
                               material->translucency,
                               material->detail_tiling,
                               0,
                               0,
                               0,
                               0};
    if (batch->texture != EMBER_NONE) {
        numbers.last_image_level = emgl_bind_texture(gl, EMGL_IMAGE, &program->textures[batch->texture],
                                                     emgl_form_for(batch->blend), material->wrap[0], material->wrap[1]);
    }
    if (material->detail != EMBER_NONE) {
        emgl_bind_texture(gl, EMGL_DETAIL, &program->textures[material->detail], EMGL_DATA, EMBER_WRAP_REPEAT,
                          EMBER_WRAP_REPEAT);
    }
    if (material->normal_map != EMBER_NONE) {
        const EmberGlTexture *map = &program->textures[material->normal_map];
        bool is_tiled = material->ribbon && material->wrap[0] != EMBER_WRAP_CLAMP;
        EmberWrap across = is_tiled && map->wrap[0] == EMBER_WRAP_CLAMP ? (EmberWrap)EMBER_WRAP_REPEAT : map->wrap[0];
        numbers.last_normal_level = emgl_bind_texture(gl, EMGL_NORMAL_MAP, map, EMGL_DATA, across, map->wrap[1]);
    }
    if (batch->kind == EMBER_DRAW_KIND_MODELS) numbers.mesh_diameter = program->meshes[batch->mesh].diameter;
    if (batch->kind == EMBER_DRAW_KIND_TRIANGLES) numbers.first_corner = (float)(batch->first_vertex % 4);
    return numbers;
}

static void emgl_bind_geometry(const EmberGl *gl, const EmberGlProgram *program, const EmberDrawBatch *batch,
                               bool is_shaded, size_t spare_records) {
    size_t first_shading = spare_records + batch->first_shading;
    glBindVertexArray(gl->arrays[batch->kind][is_shaded]);
    if (batch->kind == EMBER_DRAW_KIND_SPRITES) {
        emgl_point_inputs(emgl_sprite_inputs, gl->streams[EMGL_SPRITES].name, sizeof(EmberSpriteRecord), batch->first);
    } else if (batch->kind == EMBER_DRAW_KIND_MODELS) {
        const EmberGlMesh *mesh = &program->meshes[batch->mesh];
        emgl_point_inputs(emgl_model_inputs, gl->streams[EMGL_MODELS].name, sizeof(EmberModelRecord), batch->first);
        emgl_point_inputs(emgl_mesh_inputs, mesh->buffers[0], sizeof(EmberGlMeshVertex), 0);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    } else {
        first_shading -= batch->first_vertex;
    }
    GLuint shading = gl->streams[EMGL_SHADING].name;
    if (is_shaded) emgl_point_inputs(emgl_shading_inputs, shading, sizeof(EmberShadingRecord), first_shading);
}

static void emgl_issue(EmberGl *gl, const EmberDrawBatch *batch) {
    GLsizei count = (GLsizei)batch->count;
    if (batch->kind == EMBER_DRAW_KIND_SPRITES) {
        glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, 4, count);
    } else if (batch->kind == EMBER_DRAW_KIND_MODELS) {
        const void *first = (const void *)(batch->first_triangle * sizeof(uint32_t[3]));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * batch->triangle_count), GL_UNSIGNED_INT, first, count);
    } else {
        glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, (const void *)(batch->first * sizeof(uint32_t)));
    }
    gl->info.draws++;
}

static EmberStatus emgl_draw_batch(EmberGl *gl, const EmberGlScene *scene, const EmberGlTarget *target,
                                   const EmberListInfo *list, uint32_t index) {
    EmberDrawBatch batch;
    EmberMaterial material;
    EMGL_ASK(ember_view_batch(gl->info.view, index, &batch, sizeof batch));
    EMGL_ASK(ember_view_material(gl->info.view, index, &material, sizeof material));
    const EmberGlProgram *program = emgl_find(gl, batch.program);
    if (!program) {
        return emgl_fail(gl, EMBER_STATUS_STALE_HANDLE,
                         "an effect in view has been destroyed, or lacks ember_gl_add_program");
    }
    if (batch.count == 0) return EMBER_STATUS_OK;

    EmberGlStyle style =
        emgl_style(&batch, &material, target, !scene->flat && (scene->scene_depth || target->depth.internal));
    if (style.IS_SOFT && !scene->scene_depth) emgl_copy_scene(gl, target, EMGL_SCENE_DEPTH);
    if (style.REFRACTS) emgl_copy_scene(gl, target, EMGL_SCENE_COLOR);
    EmberGlMaterial numbers = emgl_bind_material(gl, program, &batch, &material);
    emgl_bind_geometry(gl, program, &batch, material.shaded, list->vertex_count);
    emgl_set_blend(batch.blend);
    glDepthMask(batch.writes_depth);
    EMGL_TRY(emgl_use_shader(gl, &style, &numbers));
    emgl_issue(gl, &batch);
    if (style.IS_PAIRED) {
        style.IS_GAIN = true;
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE, GL_ZERO, GL_ONE);
        EMGL_TRY(emgl_use_shader(gl, &style, &numbers));
        emgl_issue(gl, &batch);
    }
    return EMBER_STATUS_OK;
}

// Culls, orders and batches what the camera sees, and adds the effects' lights to `view`.
static EmberStatus emgl_list(EmberGl *gl, const EmberGlScene *scene, const float culling[16], EmberGlView *view,
                             EmberListInfo *list) {
    EmberViewDef camera;
    EMGL_ASK(ember_view_def_init(&camera, sizeof camera));
    camera.world = scene->world;
    camera.frame = scene->frame;
    camera.lead = scene->lead;
    camera.position = view->position;
    camera.right = view->right;
    camera.up = view->up;
    camera.forward = view->forward;
    camera.pixel_size = view->pixel_size;
    camera.orthographic = view->orthographic > 0;
    camera.view_projection = culling;
    camera.margin = scene->thinnest;
    uint32_t item_count, light_count;
    EMGL_ASK(ember_view_fill(gl->info.view, &camera, &item_count));

    EmberListDef def;
    EMGL_ASK(ember_list_def_init(&def, sizeof def));
    def.sprite_records = true;
    EMGL_ASK(ember_view_list(gl->info.view, &def, list, sizeof *list));

    const EmberLight *lights;
    EMGL_ASK(ember_view_lights(gl->info.view, &lights, &light_count));
    for (uint32_t n = 0; n < light_count && n < EMGL_MOST_LIGHTS; n++) {
        view->lights[view->light_count++].light = lights[n];
    }
    return EMBER_STATUS_OK;
}

static EmberStatus emgl_draw(EmberGl *gl, const EmberGlScene *scene) {
    EmberGlTarget target;
    EmberGlView view;
    EmberListInfo list;
    float culling[16];
    EMGL_TRY(emgl_target(gl, scene->color_space, &target));
    if (target.viewport[2] == 0 || target.viewport[3] == 0) return EMBER_STATUS_OK;
    emgl_camera(scene, target.viewport, &view, culling);
    EMGL_TRY(emgl_list(gl, scene, culling, &view, &list));
    EMGL_TRY(emgl_write(gl, &list));

    glBindBufferBase(GL_UNIFORM_BUFFER, 0, gl->view_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view, &view, GL_STREAM_DRAW);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(scene->reversed_z ? GL_GEQUAL : GL_LEQUAL);
    glFrontFace(GL_CCW);
    emgl_bind(EMGL_SCENE_DEPTH, scene->scene_depth, gl->depth_sampler);
    gl->color_copy.is_current = gl->depth_copy.is_current = false;
    // One effect that cannot be drawn does not hide the others.
    EmberStatus status = EMBER_STATUS_OK;
    for (uint32_t index = 0; index < list.batch_count; index++) {
        EmberStatus drawn = emgl_draw_batch(gl, scene, &target, &list, index);
        if (drawn != EMBER_STATUS_OK) status = drawn;
    }
    return status;
}

EmberStatus ember_gl_draw(EmberGl *gl, const EmberGlScene *scene) {
    if (!gl) return EMBER_STATUS_NULL_POINTER;
    if (!scene) return emgl_fail(gl, EMBER_STATUS_NULL_POINTER, "`scene` is null");
    gl->info.draws = 0;
    gl->info.bytes = 0;
    EmberGlState host = emgl_enter(gl);
    EmberStatus status = emgl_draw(gl, scene);
    emgl_leave(gl, &host);
    return status;
}

// ---- Creating and destroying ----------------------------------------------------------------------------------------

static void emgl_create_samplers(EmberGl *gl) {
    static const GLint wraps[3] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    for (int n = 0; n < 2 * 3 * 3; n++) {
        int nearest = n / 9, across = n / 3 % 3, down = n % 3;
        GLuint *sampler = &gl->samplers[nearest][across][down];
        glGenSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[across]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[down]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER,
                            nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    }
    glGenSamplers(1, &gl->depth_sampler);
    glSamplerParameteri(gl->depth_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(gl->depth_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

static void emgl_create_arrays(EmberGl *gl) {
    for (int is_shaded = 0; is_shaded < 2; is_shaded++) {
        for (uint32_t kind = 0; kind < 3; kind++) {
            glGenVertexArrays(1, &gl->arrays[kind][is_shaded]);
            glBindVertexArray(gl->arrays[kind][is_shaded]);
            if (is_shaded) emgl_enable_inputs(emgl_shading_inputs, kind != EMBER_DRAW_KIND_TRIANGLES);
            if (kind == EMBER_DRAW_KIND_SPRITES) {
                emgl_enable_inputs(emgl_sprite_inputs, true);
            } else if (kind == EMBER_DRAW_KIND_MODELS) {
                emgl_enable_inputs(emgl_model_inputs, true);
                emgl_enable_inputs(emgl_mesh_inputs, false);
            } else {
                emgl_enable_inputs(emgl_vertex_inputs, false);
                emgl_point_inputs(emgl_vertex_inputs, gl->streams[EMGL_VERTICES].name, sizeof(EmberPackedVertex), 0);
                glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->streams[EMGL_INDICES].name);
            }
        }
    }
}

EmberGl *ember_gl_create(void) {
    const char *version = (const char *)glGetString(GL_VERSION);
    bool is_es = version && strncmp(version, "OpenGL ES ", 10) == 0;
    if (!version || strncmp(is_es ? version + 10 : version, is_es ? "3.0" : "3.3", 3) < 0) return NULL;
    EmberGl *gl = (EmberGl *)emgl_zeroed(1, sizeof *gl);
    if (!gl || ember_view_create(&gl->info.view) != EMBER_STATUS_OK) {
        EMBER_GL_FREE(gl);
        return NULL;
    }
    gl->is_es = is_es;

    EmberGlState host = emgl_enter(gl);
    for (int n = 0; n < EMGL_STREAMS; n++) glGenBuffers(1, &gl->streams[n].name);
    glGenBuffers(1, &gl->view_buffer);
    glGenTextures(1, &gl->color_copy.texture);
    glGenTextures(1, &gl->depth_copy.texture);
    glGenFramebuffers(1, &gl->color_copy.framebuffer);
    glGenFramebuffers(1, &gl->depth_copy.framebuffer);
    emgl_create_samplers(gl);
    emgl_create_arrays(gl);
    emgl_leave(gl, &host);
    return gl;
}

void ember_gl_destroy(EmberGl *gl) {
    if (!gl) return;
    for (size_t n = 0; n < gl->program_count; n++) emgl_unload(gl, &gl->programs[n]);
    for (size_t n = 0; n < gl->shader_count; n++) glDeleteProgram(gl->shaders[n].name);
    for (int n = 0; n < EMGL_STREAMS; n++) glDeleteBuffers(1, &gl->streams[n].name);
    glDeleteBuffers(1, &gl->view_buffer);
    glDeleteFramebuffers(1, &gl->color_copy.framebuffer);
    glDeleteFramebuffers(1, &gl->depth_copy.framebuffer);
    glDeleteTextures(1, &gl->color_copy.texture);
    glDeleteTextures(1, &gl->depth_copy.texture);
    glDeleteSamplers(2 * 3 * 3, (const GLuint *)gl->samplers);
    glDeleteSamplers(1, &gl->depth_sampler);
    glDeleteVertexArrays(3 * 2, (const GLuint *)gl->arrays);
    ember_view_destroy(gl->info.view);
    EMBER_GL_FREE(gl->programs);
    EMBER_GL_FREE(gl->uploads);
    EMBER_GL_FREE(gl->shaders);
    EMBER_GL_FREE(gl);
}

EmberGlInfo ember_gl_info(const EmberGl *gl) {
    EmberGlInfo none = {{0}, 0, 0};
    return gl ? gl->info : none;
}

const char *ember_gl_error(const EmberGl *gl) {
    return gl ? gl->error
              : "ember_gl_create has failed: it needs memory, and a current context of OpenGL 3.3 or OpenGL ES 3.0";
}

#endif  // EMBER_GL_IMPLEMENTATION
