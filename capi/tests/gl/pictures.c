// Compares emberlane_gl.h's pictures with the CPU preview's: `pictures EMBERLANE FOLDER TOLERANCE FILE...`.
// The preview draws into FOLDER, where the pairs that differ by TOLERANCE 255ths or more are left.
#include <png.h>

#include "harness.h"

enum { SIDE = 192, STEPS = 240, MOMENTS = 3, APIS = 2 };
static const uint8_t BACKGROUND[3] = {0x20, 0x24, 0x30};
// In degrees.
static const float YAW = 25, PITCH = 20, FIELD_OF_VIEW = 35;

static const char *emberlane, *folder;
static double tolerance;
static struct {
    const char *name;
    EGLContext context;
    EmberGl *gl;
} apis[APIS] = {{"OpenGL 3.3", NULL, NULL}, {"OpenGL ES 3.0", NULL, NULL}};

typedef uint8_t Picture[3 * SIDE * SIDE];

// What one picture shows.
typedef struct {
    int step;
    EmberVec3 middle;
    float height;
    // Whether the particles are born around the camera, as weather is.
    bool is_inside;
} Shot;

// The fullest of an effect's first seconds, and an early and a late one. Returns false if it has no particles.
static bool choose_moments(EmberProgram program, int steps[MOMENTS]) {
    EmberWorld world = played(program, 0, ORIGIN);
    int first = 0, last = 0;
    uint64_t most = 0;
    for (int step = 1; step <= STEPS; step++) {
        EmberWorldInfo info;
        OK(ember_world_step(world, 1.0f / 60, EMBER_STEP_UNDRAWN));
        OK(ember_world_info(world, &info, sizeof info));
        if (info.live > 0) first = first ? first : step, last = step;
        if (info.live > most) most = info.live, steps[0] = step;
    }
    steps[1] = first + (last - first) / 6;
    steps[2] = first + (last - first) * 2 / 3;
    OK(ember_world_destroy(world));
    return most > 0;
}

// A view of most of what there is at a step. Its height is not above 0 if there is nothing.
static Shot shot_at(EmberProgram program, int step) {
    EmberWorld here = played(program, step, ORIGIN), there = played(program, step, (EmberVec3){100, 0, 0});
    EmberBounds all = bounds_of(here);
    EmberVec3 size = blend(all.max, 1, all.min, -1);
    Shot shot = {step, blend(all.min, 0.5f, all.max, 0.5f), 0.8f * fmaxf(size.x, fmaxf(size.y, size.z)), false};
    shot.is_inside = bounds_of(there).min.x > all.min.x + 50;
    OK(ember_world_destroy(here));
    OK(ember_world_destroy(there));
    return shot;
}

// The world and the camera that `emberlane render` makes of the flags below.
static EmberGlScene scene_for(EmberProgram program, const EmberProgramInfo *info, Shot shot) {
    const float degree = 3.14159265f / 180, half = tanf(FIELD_OF_VIEW * degree / 2);
    const EmberAxes axes = info->axes;
    float yaw = axes.flat ? 0 : YAW * degree, pitch = axes.flat ? 0 : PITCH * degree, hand = axes.left_handed ? -1 : 1;
    EmberVec3 x = {1, 0, 0}, front = blend(cross(x, axes.up), hand, x, 0);
    EmberVec3 level = blend(front, cosf(yaw), x, sinf(yaw)), right = blend(x, cosf(yaw), front, -sinf(yaw));
    EmberVec3 back = blend(level, cosf(pitch), axes.up, sinf(pitch)),
              up = blend(axes.up, cosf(pitch), level, -sinf(pitch));

    float distance = shot.height / (2 * half), view[16], projection[16];
    EmberPool pool;
    for (uint32_t n = 0; ember_program_pool(program, n, &pool, sizeof pool) == EMBER_STATUS_OK; n++) {
        if (pool.near_distance > 0) distance = fmaxf(distance, pool.near_distance * info->authored_scale + shot.height);
    }
    if (shot.is_inside) distance = 8 * info->authored_scale;
    EmberVec3 eye = blend(shot.middle, 1, back, distance);
    look(view, eye, right, up, back);
    project(projection, axes.flat, shot.height / 2 / (axes.flat ? 1 : distance), distance * (axes.flat ? -20 : 0.01f),
            distance * 20);
    EmberGlScene scene = ember_gl_scene(played(program, shot.step, shot.is_inside ? eye : ORIGIN), view, projection);
    scene.flat = axes.flat;
    return scene;
}

static void preview(const char *file, Shot shot, Picture picture) {
    char path[1024], command[4096];
    snprintf(path, sizeof path, "%s/preview.png", folder);
    snprintf(command, sizeof command,
             "said=$('%s' render '%s' -o '%s' --backend cpu --seed 1 --time %.6f --size %d --supersample 1 --yaw %g "
             "--pitch %g "
             "--fov %g --look-at %.9g,%.9g,%.9g --view-height %.9g --background %02x%02x%02x --floor none --exposure 0 "
             "--bloom 0 --tone-map none 2>&1) || { echo \"$said\"; exit 1; }",
             emberlane, file, path, shot.step / 60.0, SIDE, YAW, PITCH, FIELD_OF_VIEW, shot.middle.x, shot.middle.y,
             shot.middle.z, shot.height, BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]);
    CHECK(system(command) == 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    CHECK(png_image_begin_read_from_file(&image, path) && image.width == SIDE && image.height == SIDE);
    image.format = PNG_FORMAT_RGB;
    CHECK(png_image_finish_read(&image, NULL, picture, 0, NULL));
}

static void save(const char *file, int step, const char *by, const Picture picture) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s-%d-%s.png", folder, strrchr(file, '/') ? strrchr(file, '/') + 1 : file, step,
             by);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_RGB};
    CHECK(png_image_write_to_file(&image, path, 0, picture, 0, NULL));
}

// Draws into a framebuffer of the effect's colour space. Half floats would lose the faintest of many layers.
static void draw(EmberGl *gl, const EmberGlScene *scene, bool is_linear, Picture picture) {
    Framebuffer target = open_framebuffer(SIDE, SIDE, is_linear ? GL_RGBA32F : GL_RGBA8, GL_DEPTH_COMPONENT32F, 0);
    clear(BACKGROUND, is_linear, 1);
    DRAWN(gl, ember_gl_draw(gl, scene));
    read_picture(picture, 0, SIDE, is_linear, is_linear);
    close_framebuffer(target);
}

static EmberGl *use(int api) {
    CHECK(eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, apis[api].context));
    return apis[api].gl;
}

// The greatest difference in any of a file's pictures, or -1 if nothing shows.
static double compare(const char *file) {
    EmberProgram program;
    EmberProgramInfo info;
    int steps[MOMENTS];
    double worst = -1;
    OK(ember_program_load(file, NULL, &program));
    OK(ember_program_info(program, &info, sizeof info));
    for (int api = 0; api < APIS; api++) DRAWN(apis[api].gl, ember_gl_add_program(use(api), program, NULL));

    for (int n = choose_moments(program, steps) ? 0 : MOMENTS; n < MOMENTS; n++) {
        Shot shot = shot_at(program, steps[n]);
        static Picture expected, picture;
        if (!(shot.height > 0)) continue;
        preview(file, shot, expected);
        EmberGlScene scene = scene_for(program, &info, shot);
        for (int api = 0; api < APIS; api++) {
            draw(use(api), &scene, !info.srgb, picture);
            double found = difference(expected, picture, SIDE * SIDE, BACKGROUND);
            worst = fmax(worst, found);
            if (found < tolerance) continue;
            save(file, shot.step, "preview", expected);
            save(file, shot.step, api ? "es" : "gl", picture);
        }
        OK(ember_world_destroy(scene.world));
    }
    for (int api = 0; api < APIS; api++) ember_gl_remove_program(use(api), program);
    OK(ember_program_destroy(program));
    return worst;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    CHECK(argc > 4);
    emberlane = argv[1];
    folder = argv[2];
    tolerance = atof(argv[3]);
    for (int api = 0; api < APIS; api++) {
        apis[api].context = open_context(api == 1);
        CHECK((apis[api].gl = ember_gl_create()));
        printf("%s: %s, %s\n", apis[api].name, glGetString(GL_VERSION), glGetString(GL_RENDERER));
    }
    int files = argc - 4, shown = 0;
    double *differences = calloc((size_t)files, sizeof *differences);
    for (int n = 4; n < argc; n++) {
        double worst = compare(argv[n]);
        if (worst >= 0) differences[shown++] = worst;
        printf(worst < 0 ? "%s: nothing shows\n" : "%s: %.3f%s\n", argv[n], worst, worst < tolerance ? "" : " MISSES");
        fflush(stdout);
    }
    for (int api = 0; api < APIS; api++) ember_gl_destroy(use(api));
    CHECK(shown * 10 > files * 8);
    qsort(differences, (size_t)shown, sizeof *differences, ascending);
    printf("%d of %d files show; median %.3f, worst %.3f\n", shown, files, differences[shown / 2],
           differences[shown - 1]);
    CHECK(differences[shown - 1] < tolerance);
    free(differences);
    return 0;
}
