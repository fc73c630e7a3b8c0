// What the OpenGL programs share: contexts with no window, framebuffers and cameras.
#ifndef HARNESS_H
#define HARNESS_H

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "../check.h"
#define EMBER_GL_IMPLEMENTATION
#include "emberlane_gl.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
// A call on the renderer `gl` succeeds, and OpenGL has no error.
#define DRAWN(gl, call) drawn(gl, call, __FILE__, __LINE__)

static inline void drawn(const EmberGl *gl, EmberStatus status, const char *file, int line) {
    check(status == EMBER_STATUS_OK, ember_gl_error(gl), file, line);
    check(glGetError() == GL_NO_ERROR, "OpenGL has no error", file, line);
}

static inline EGLDisplay display(void) {
    EGLDisplay found = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    CHECK(eglInitialize(found, NULL, NULL));
    return found;
}

// Makes a context of OpenGL 3.3 core or of OpenGL ES 3.0 current.
static inline EGLContext open_context(bool is_es) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, is_es ? 0 : 3, EGL_NONE};
    CHECK(eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    CHECK(context && eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    return context;
}

typedef struct {
    GLuint name, buffers[2];
} Framebuffer;

// Makes and binds a framebuffer, with a viewport of all of it. `depth` may be 0.
static inline Framebuffer open_framebuffer(int width, int height, GLenum color, GLenum depth, int samples) {
    Framebuffer made;
    bool has_stencil = depth == GL_DEPTH24_STENCIL8 || depth == GL_DEPTH32F_STENCIL8;
    GLenum formats[2] = {color, depth};
    GLenum attachments[2] = {GL_COLOR_ATTACHMENT0, has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT};
    glGenFramebuffers(1, &made.name);
    glGenRenderbuffers(2, made.buffers);
    glBindFramebuffer(GL_FRAMEBUFFER, made.name);
    for (int n = 0; n < 2 && formats[n]; n++) {
        glBindRenderbuffer(GL_RENDERBUFFER, made.buffers[n]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, formats[n], width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[n], GL_RENDERBUFFER, made.buffers[n]);
    }
    CHECK(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, width, height);
    return made;
}

static inline void close_framebuffer(Framebuffer made) {
    glDeleteFramebuffers(1, &made.name);
    glDeleteRenderbuffers(2, made.buffers);
}

static const EmberVec3 ORIGIN = {0, 0, 0};

static inline float dot(EmberVec3 a, EmberVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline EmberVec3 cross(EmberVec3 a, EmberVec3 b) {
    return (EmberVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// a s + b t
static inline EmberVec3 blend(EmberVec3 a, float s, EmberVec3 b, float t) {
    return (EmberVec3){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t};
}

// The view matrix of a camera at `eye` that looks against `back`.
static inline void look(float view[16], EmberVec3 eye, EmberVec3 right, EmberVec3 up, EmberVec3 back) {
    const float matrix[16] = {right.x, up.x, back.x, 0, right.y,          up.y,          back.y,          0,
                              right.z, up.z, back.z, 0, -dot(right, eye), -dot(up, eye), -dot(back, eye), 1};
    memcpy(view, matrix, sizeof matrix);
}

// OpenGL's usual projection for a square picture. `half` is half its height, at a depth of 1 unless it is orthographic.
static inline void project(float projection[16], bool orthographic, float half, float near, float far) {
    memset(projection, 0, sizeof(float[16]));
    projection[0] = projection[5] = 1 / half;
    projection[10] = (orthographic ? 2 : far + near) / (near - far);
    projection[14] = (orthographic ? far + near : 2 * far * near) / (near - far);
    projection[orthographic ? 15 : 11] = orthographic ? 1 : -1;
}

// The box around what a world draws, but for its lights. It is empty if there is nothing.
static inline EmberBounds bounds_of(EmberWorld world) {
    EmberBounds all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    EmberView view;
    EmberViewDef def;
    uint32_t count;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&def, sizeof def));
    def.world = world;
    OK(ember_view_fill(view, &def, &count));
    for (uint32_t n = 0; n < count; n++) {
        EmberItem item;
        EmberPool pool;
        OK(ember_view_item(view, n, &item, sizeof item));
        OK(ember_program_pool(item.program, item.pool, &pool, sizeof pool));
        if (pool.geometry == EMBER_GEOMETRY_LIGHT) continue;
        EmberVec3 low = item.bounds.min, high = item.bounds.max;
        all.min = (EmberVec3){fminf(all.min.x, low.x), fminf(all.min.y, low.y), fminf(all.min.z, low.z)};
        all.max = (EmberVec3){fmaxf(all.max.x, high.x), fmaxf(all.max.y, high.y), fmaxf(all.max.z, high.z)};
    }
    OK(ember_view_destroy(view));
    return all;
}

// A world in which one instance has played for so many sixtieths of a second, as `emberlane render --seed 1` plays it.
static inline EmberWorld played(EmberProgram program, int steps, EmberVec3 camera) {
    EmberWorld world;
    EmberSpawnDef spawn;
    EmberEnvironment environment;
    EmberInstance instance;
    OK(ember_world_create(NULL, &world));
    OK(ember_world_environment(world, &environment, sizeof environment));
    environment.camera = camera;
    OK(ember_world_set_environment(world, &environment));
    OK(ember_spawn_def_init(&spawn, sizeof spawn));
    spawn.seeded = true;
    spawn.seed = 1;
    OK(ember_instance_spawn(world, program, &spawn, &instance));
    for (int n = 0; n <= steps; n++) OK(ember_world_step(world, n == 0 ? 0 : 1.0f / 60, 0));
    return world;
}

// The mean difference of a channel, in 255ths, over the pixels that either picture covers. It is -1 if there are none.
static inline double difference(const uint8_t *one, const uint8_t *other, size_t pixels, const uint8_t background[3]) {
    double sum = 0, count = 0;
    for (size_t n = 0; n < 3 * pixels; n += 3) {
        if (memcmp(&one[n], background, 3) == 0 && memcmp(&other[n], background, 3) == 0) continue;
        for (size_t at = n; at < n + 3; at++, count++) sum += abs(one[at] - other[at]);
    }
    return count > 0 ? sum / count : -1;
}

static inline float decoded(uint8_t byte) {
    return byte <= 10 ? byte / 255.0f / 12.92f : powf((byte / 255.0f + 0.055f) / 1.055f, 2.4f);
}

// Clears the bound framebuffer to an sRGB colour.
static inline void clear(const uint8_t color[3], bool is_linear, float depth) {
    float values[4] = {0, 0, 0, 1};
    for (int n = 0; n < 3; n++) values[n] = is_linear ? decoded(color[n]) : color[n] / 255.0f;
    glClearBufferfv(GL_COLOR, 0, values);
    glClearBufferfv(GL_DEPTH, 0, &depth);
}

// Reads a square of the bound framebuffer as RGB from the top left. Floats are encoded if they are linear.
static inline void read_picture(uint8_t *rgb, int corner, int side, bool is_float, bool is_linear) {
    void *pixels = calloc((size_t)side * side, 4 * sizeof(float));
    glReadPixels(corner, corner, side, side, GL_RGBA, is_float ? GL_FLOAT : GL_UNSIGNED_BYTE, pixels);
    CHECK(glGetError() == GL_NO_ERROR);
    for (int n = 0; n < 3 * side * side; n++) {
        int at = 4 * ((side - 1 - n / 3 / side) * side + n / 3 % side) + n % 3;
        float value = is_float ? ((float *)pixels)[at] : ((uint8_t *)pixels)[at] / 255.0f;
        CHECK(!isnan(value));
        value = fminf(fmaxf(value, 0), 1);
        if (is_float && is_linear) {
            value = value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
        }
        rgb[n] = (uint8_t)(value * 255 + 0.5f);
    }
    free(pixels);
}

#endif
