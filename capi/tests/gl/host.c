// emberlane_gl.h among a host's own state, cameras and framebuffers: `host SCENE BAKED LINEAR`.
// Those are scene.ember, the same baked, and the same in linear colours.
#include "harness.h"

enum { SIDE = 128, MARGIN = 24 };
typedef uint8_t Picture[3 * SIDE * SIDE];
static const uint8_t BACKGROUND[3] = {0x20, 0x24, 0x30};
static const float HALF = 0.35f, NEAR = 0.5f, FAR = 1000.5f;

static bool is_es;
static EmberProgram program, baked, linear;
static EmberWorld world;
// The scene with OpenGL's usual matrices and state, in an RGBA8 framebuffer.
static Picture usual;

static EmberGlScene usual_scene(void) {
    float view[16], projection[16];
    look(view, (EmberVec3){2.4f, 0, 3.2f}, (EmberVec3){0.8f, 0, -0.6f}, (EmberVec3){0, 1, 0},
         (EmberVec3){0.6f, 0, 0.8f});
    project(projection, false, HALF, NEAR, FAR);
    return ember_gl_scene(world, view, projection);
}

static EmberGl *renderer(void) {
    EmberGl *gl = ember_gl_create();
    DRAWN(gl, ember_gl_add_program(gl, program, NULL));
    return gl;
}

// Draws into the middle of a larger framebuffer.
static void draw_into(EmberGl *gl, const EmberGlScene *scene, GLenum color, GLenum depth, int samples,
                      Picture picture) {
    const int whole = SIDE + 2 * MARGIN;
    bool is_float = color == GL_RGBA16F || color == GL_R11F_G11F_B10F;
    bool is_linear = (is_float || color == GL_SRGB8_ALPHA8) && scene->color_space != EMBER_GL_COLOR_SPACE_SRGB;
    Framebuffer resolved = open_framebuffer(whole, whole, color, 0, 0);
    Framebuffer target = open_framebuffer(whole, whole, color, depth, samples);
    if (!is_es) (is_linear ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
    clear(BACKGROUND, is_linear, scene->reversed_z ? 0 : 1);
    glViewport(MARGIN, MARGIN, SIDE, SIDE);
    DRAWN(gl, ember_gl_draw(gl, scene));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved.name);
    glBlitFramebuffer(0, 0, whole, whole, 0, 0, whole, whole, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (!is_es) glDisable(GL_FRAMEBUFFER_SRGB);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved.name);
    read_picture(picture, MARGIN, SIDE, is_float, is_linear);
    close_framebuffer(target);
    close_framebuffer(resolved);
}

static void draw(EmberGl *gl, const EmberGlScene *scene, Picture picture) {
    draw_into(gl, scene, GL_RGBA8, GL_DEPTH_COMPONENT32F, 0, picture);
}

static void agree(const char *what, const Picture one, const Picture other, double limit) {
    double found = difference(one, other, SIDE * SIDE, BACKGROUND);
    printf("  %s: %.2f\n", what, found);
    check(found >= 0 && found <= limit, what, __FILE__, __LINE__);
}

static void is_usual(const char *what, EmberGl *gl, const EmberGlScene *scene) {
    Picture picture;
    draw(gl, scene, picture);
    agree(what, usual, picture, 0.1);
}

static void each_kind_of_camera_gives_one_picture(EmberGl *gl) {
    EmberGlScene scene = usual_scene();
    for (int n = 0; n < 4; n++) scene.view[4 * n + 2] *= -1, scene.projection[8 + n] *= -1;
    is_usual("a camera that looks along +Z", gl, &scene);

    scene = usual_scene();
    for (int n = 0; n < 16; n++) scene.view[n] *= n % 4 < 3 ? 4 : 1;
    project(scene.projection, false, HALF, 4 * NEAR, 4 * FAR);
    is_usual("a view that scales", gl, &scene);

    scene = usual_scene();
    scene.projection[10] = -1, scene.projection[14] = -2 * NEAR;
    is_usual("no far plane", gl, &scene);
    scene.projection[10] = 1, scene.projection[14] = 2 * NEAR, scene.reversed_z = true;
    is_usual("reversed Z", gl, &scene);
    if (!is_es) {
        scene.projection[10] = 0, scene.projection[14] = NEAR, scene.zero_to_one = true;
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        is_usual("reversed Z from 0 to 1", gl, &scene);
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }

    Picture picture, turned;
    scene = usual_scene();
    scene.projection[5] *= -1;
    draw(gl, &scene, picture);
    for (int row = 0; row < SIDE; row++) {
        memcpy(&turned[3 * SIDE * row], &picture[3 * SIDE * (SIDE - 1 - row)], 3 * SIDE);
    }
    agree("a target that is upside down", usual, turned, 0.5);

    // A 2D game turns Y over in its projection, where another would in its view.
    scene = usual_scene();
    project(scene.projection, true, 1.5f, NEAR, FAR);
    draw(gl, &scene, picture);
    scene.projection[5] *= -1;
    for (int n = 1; n < 16; n += 4) scene.view[n] *= -1;
    draw(gl, &scene, turned);
    agree("an orthographic projection with Y down", picture, turned, 0.1);

    scene = usual_scene();
    OK(ember_frame_create(&scene.frame));
    OK(ember_frame_copy(scene.frame, world));
    scene.world.id = 0;
    is_usual("a frame", gl, &scene);
    OK(ember_frame_destroy(scene.frame));
}

static void each_kind_of_framebuffer_gives_nearly_one_picture(EmberGl *gl) {
    static const struct {
        const char *name;
        GLenum color, depth;
        int samples;
        EmberGlColorSpace space;
        double limit;
    } kinds[] = {
        {"RGB8, 16 bits of depth", GL_RGB8, GL_DEPTH_COMPONENT16, 0, EMBER_GL_COLOR_SPACE_DETECT, 0.2},
        {"RGB10_A2, 24 bits of depth", GL_RGB10_A2, GL_DEPTH_COMPONENT24, 0, EMBER_GL_COLOR_SPACE_DETECT, 1},
        {"encoded floats, stencil", GL_RGBA16F, GL_DEPTH32F_STENCIL8, 0, EMBER_GL_COLOR_SPACE_SRGB, 1},
        {"4 samples", GL_RGBA8, GL_DEPTH24_STENCIL8, 4, EMBER_GL_COLOR_SPACE_DETECT, 2},
        {"4 samples of RGB8", GL_RGB8, GL_DEPTH_COMPONENT24, 4, EMBER_GL_COLOR_SPACE_DETECT, 2},
        {"SRGB8_ALPHA8", GL_SRGB8_ALPHA8, GL_DEPTH24_STENCIL8, 0, EMBER_GL_COLOR_SPACE_DETECT, 3},
        {"4 samples of SRGB8_ALPHA8", GL_SRGB8_ALPHA8, GL_DEPTH24_STENCIL8, 4, EMBER_GL_COLOR_SPACE_DETECT, 4},
        {"linear floats", GL_RGBA16F, GL_DEPTH_COMPONENT32F, 0, EMBER_GL_COLOR_SPACE_DETECT, 5},
        {"4 samples of small floats", GL_R11F_G11F_B10F, GL_DEPTH_COMPONENT32F, 4, EMBER_GL_COLOR_SPACE_DETECT, 6},
    };
    for (size_t n = 0; n < COUNT(kinds); n++) {
        Picture picture;
        EmberGlScene scene = usual_scene();
        scene.color_space = kinds[n].space;
        draw_into(gl, &scene, kinds[n].color, kinds[n].depth, kinds[n].samples, picture);
        agree(kinds[n].name, usual, picture, kinds[n].limit);
    }
}

static void a_linear_effect_is_encoded_for_a_plain_framebuffer(EmberGl *gl) {
    Picture exact, picture;
    EmberGlScene scene = usual_scene();
    scene.world = played(linear, 50, ORIGIN);
    DRAWN(gl, ember_gl_add_program(gl, linear, NULL));
    draw_into(gl, &scene, GL_RGBA16F, GL_DEPTH_COMPONENT32F, 0, exact);
    draw(gl, &scene, picture);
    agree("a linear effect", exact, picture, 6);
    ember_gl_remove_program(gl, linear);
    OK(ember_world_destroy(scene.world));
}

static void the_hosts_depth_hides_and_softens(EmberGl *gl) {
    Picture picture, other;
    EmberGlScene scene = usual_scene();
    Framebuffer target = open_framebuffer(SIDE, SIDE, GL_RGBA8, GL_DEPTH_COMPONENT24, 0);
    clear(BACKGROUND, false, 0.1f);
    DRAWN(gl, ember_gl_draw(gl, &scene));
    read_picture(picture, 0, SIDE, false, false);
    CHECK(ember_gl_info(gl).draws == 7 && difference(picture, picture, SIDE * SIDE, BACKGROUND) < 0);
    close_framebuffer(target);

    // Against a texture that is all at the far plane, the fog is as hard as with no depth to fade against.
    static float far[SIDE + MARGIN][SIDE + MARGIN];
    for (size_t n = 0; n < sizeof far / sizeof **far; n++) far[n / COUNT(far)][n % COUNT(far)] = 1;
    glGenTextures(1, &scene.scene_depth);
    glBindTexture(GL_TEXTURE_2D, scene.scene_depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, COUNT(far), COUNT(far), 0, GL_DEPTH_COMPONENT, GL_FLOAT, far);
    draw(gl, &scene, picture);
    glDeleteTextures(1, &scene.scene_depth);
    scene.scene_depth = 0;
    draw_into(gl, &scene, GL_RGBA8, 0, 0, other);
    const size_t in_fog = 3 * (SIDE * (SIDE * 3 / 4) + SIDE * 9 / 16);
    CHECK(memcmp(&picture[in_fog], (uint8_t[]){51, 153, 255}, 3) == 0 &&
          memcmp(&picture[in_fog], &other[in_fog], 3) == 0);
    CHECK(usual[in_fog] > 80);
}

// All of OpenGL's state that drawing could change, whether or not the renderer means to.
typedef struct {
    GLint64 values[64][4], units[8][2], blocks[2][3];
} State;

static State state(void) {
    static const GLenum names[] = {
        GL_CURRENT_PROGRAM,
        GL_VERTEX_ARRAY_BINDING,
        GL_ARRAY_BUFFER_BINDING,
        GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_UNIFORM_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_COPY_WRITE_BUFFER,
        GL_DRAW_FRAMEBUFFER_BINDING,
        GL_READ_FRAMEBUFFER_BINDING,
        GL_RENDERBUFFER_BINDING,
        GL_READ_BUFFER,
        GL_DRAW_BUFFER0,
        GL_ACTIVE_TEXTURE,
        GL_VIEWPORT,
        GL_SCISSOR_BOX,
        GL_SCISSOR_TEST,
        GL_STENCIL_TEST,
        GL_COLOR_WRITEMASK,
        GL_DITHER,
        GL_BLEND,
        GL_BLEND_SRC_RGB,
        GL_BLEND_DST_RGB,
        GL_BLEND_SRC_ALPHA,
        GL_BLEND_DST_ALPHA,
        GL_BLEND_EQUATION_RGB,
        GL_BLEND_EQUATION_ALPHA,
        GL_DEPTH_TEST,
        GL_DEPTH_FUNC,
        GL_DEPTH_WRITEMASK,
        GL_CULL_FACE,
        GL_CULL_FACE_MODE,
        GL_FRONT_FACE,
        GL_POLYGON_OFFSET_FILL,
        GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_UNPACK_ALIGNMENT,
        GL_UNPACK_ROW_LENGTH,
        GL_UNPACK_SKIP_ROWS,
        GL_UNPACK_SKIP_PIXELS,
        // Only the desktop has these four.
        GL_PRIMITIVE_RESTART,
        GL_PRIMITIVE_RESTART_INDEX,
        GL_FRAMEBUFFER_SRGB,
        GL_PROVOKING_VERTEX,
    };
    State now;
    memset(&now, 0, sizeof now);
    for (size_t n = 0; n < COUNT(names) - (is_es ? 4 : 0); n++) glGetInteger64v(names[n], now.values[n]);
    GLint active;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint n = 0; n < COUNT(now.units); n++) {
        glActiveTexture(GL_TEXTURE0 + n);
        glGetInteger64v(GL_TEXTURE_BINDING_2D, &now.units[n][0]);
        glGetInteger64v(GL_SAMPLER_BINDING, &now.units[n][1]);
    }
    glActiveTexture((GLenum)active);
    const GLenum of_block[3] = {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE};
    for (GLuint n = 0; n < 6; n++) glGetInteger64i_v(of_block[n % 3], n / 3, &now.blocks[n / 3][n % 3]);
    CHECK(glGetError() == GL_NO_ERROR);
    return now;
}

// Gives all of it values that are neither the defaults nor the renderer's.
static void set_unusual_state(void) {
    GLuint host = glCreateProgram(), array, buffers[5], textures[8], samplers[8];
    for (int n = 0; n < 2; n++) {
        const char *text[2] = {is_es ? "#version 300 es\n" : "#version 330 core\n", "void main() {}"};
        GLuint shader = glCreateShader(n ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, text, NULL);
        glCompileShader(shader);
        glAttachShader(host, shader);
    }
    glLinkProgram(host);
    glUseProgram(host);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(5, buffers);
    glBindBuffer(GL_UNIFORM_BUFFER, buffers[0]);
    glBufferData(GL_UNIFORM_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffers[0], 256, 512);
    const GLenum targets[] = {GL_UNIFORM_BUFFER, GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER};
    for (size_t n = 0; n < COUNT(targets); n++) glBindBuffer(targets[n], buffers[n + 1]);
    glGenTextures(8, textures);
    glGenSamplers(8, samplers);
    for (GLuint n = 0; n < 8; n++) {
        glActiveTexture(GL_TEXTURE0 + n);
        glBindTexture(GL_TEXTURE_2D, textures[n]);
        glBindSampler(n, samplers[n]);
    }
    const GLenum enabled[] = {GL_BLEND, GL_CULL_FACE, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
                              GL_SCISSOR_TEST};
    for (size_t n = 0; n < COUNT(enabled); n++) glEnable(enabled[n]);
    glScissor(0, 0, SIDE, SIDE);
    glBlendFuncSeparate(GL_SRC_COLOR, GL_DST_ALPHA, GL_CONSTANT_ALPHA, GL_SRC_ALPHA);
    glBlendEquationSeparate(GL_MAX, GL_MIN);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_TRUE);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glPolygonOffset(1e4f, 1e4f);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    if (is_es) return;
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(1);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

#define UNCHANGED(call) (call, after = state(), CHECK(memcmp(&before, &after, sizeof before) == 0))

static void the_hosts_state_is_restored_and_does_not_show(void) {
    Framebuffer other = open_framebuffer(1, 1, GL_RGBA8, 0, 0);
    Framebuffer target = open_framebuffer(SIDE, SIDE, GL_RGBA8, GL_DEPTH_COMPONENT32F, 0);
    clear(BACKGROUND, false, 1);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, other.name);
    set_unusual_state();

    State before = state(), after;
    EmberGlScene scene = usual_scene();
    EmberGl *gl;
    UNCHANGED(gl = ember_gl_create());
    UNCHANGED(CHECK(ember_gl_draw(gl, &scene) == EMBER_STATUS_STALE_HANDLE));
    UNCHANGED(CHECK(ember_gl_add_program(gl, baked, NULL) == EMBER_STATUS_INVALID_ARGUMENT));
    UNCHANGED(DRAWN(gl, ember_gl_add_program(gl, program, NULL)));
    UNCHANGED(DRAWN(gl, ember_gl_draw(gl, &scene)));
    UNCHANGED(ember_gl_remove_program(gl, program));
    UNCHANGED(ember_gl_destroy(gl));

    Picture picture;
    GLint read_buffer;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.name);
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    CHECK(read_buffer == GL_NONE);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    read_picture(picture, 0, SIDE, false, false);
    agree("the host's state", usual, picture, 0.1);
}

// How many names stand for an object of one kind.
static int live(GLboolean (*is_one)(GLuint)) {
    int count = 0;
    for (GLuint name = 1; name < 1000; name++) count += is_one(name);
    return count;
}

static void baked_effects_take_images_and_share_them(EmberGl *gl) {
    EmberGlImage images[3];
    for (uint32_t n = 0; n < COUNT(images); n++) {
        EmberTexture texture;
        OK(ember_program_texture(program, n, &texture, sizeof texture));
        images[n] = (EmberGlImage){texture.pixels, texture.width, texture.height};
    }
    int textures = live(glIsTexture);
    CHECK(ember_gl_add_program(gl, baked, NULL) == EMBER_STATUS_INVALID_ARGUMENT &&
          strstr(ember_gl_error(gl), "paving.png"));
    DRAWN(gl, ember_gl_add_program(gl, baked, images));
    DRAWN(gl, ember_gl_add_program(gl, baked, images));
    ember_gl_remove_program(gl, program);
    CHECK(live(glIsTexture) == textures);

    EmberGlScene scene = usual_scene();
    scene.world = played(baked, 50, ORIGIN);
    is_usual("a baked effect", gl, &scene);
    OK(ember_world_destroy(scene.world));
    ember_gl_remove_program(gl, baked);
    CHECK(live(glIsTexture) == textures - 3);
    images[1].width = 1 << 20;
    CHECK(ember_gl_add_program(gl, baked, images) == EMBER_STATUS_UNSUPPORTED &&
          strstr(ember_gl_error(gl), "glow.png"));
    CHECK(live(glIsTexture) == textures - 3);
}

static void mistakes_are_errors(EmberGl *gl) {
    EmberGlScene scene = usual_scene(), no_camera = ember_gl_scene(world, NULL, NULL);
    CHECK(ember_gl_draw(NULL, &scene) == EMBER_STATUS_NULL_POINTER && strstr(ember_gl_error(NULL), "OpenGL 3.3"));
    CHECK(ember_gl_draw(gl, NULL) == EMBER_STATUS_NULL_POINTER);
    CHECK(ember_gl_add_program(gl, (EmberProgram){0}, NULL) == EMBER_STATUS_STALE_HANDLE);
    CHECK(ember_gl_draw(gl, &scene) == EMBER_STATUS_INVALID_ARGUMENT && strstr(ember_gl_error(gl), "framebuffer"));
    Framebuffer target = open_framebuffer(SIDE, SIDE, GL_RGBA8, 0, 0);
    CHECK(ember_gl_draw(gl, &scene) == EMBER_STATUS_STALE_HANDLE && strstr(ember_gl_error(gl), "ember_gl_add_program"));
    CHECK(ember_gl_draw(gl, &no_camera) == EMBER_STATUS_INVALID_ARGUMENT && strstr(ember_gl_error(gl), "projection"));
    // A window that has been minimised.
    glViewport(0, 0, 0, 0);
    DRAWN(gl, ember_gl_draw(gl, &scene));
    close_framebuffer(target);
}

static void an_effect_that_was_not_added_hides_no_other(void) {
    EmberGl *gl = renderer();
    EmberGlScene scene = usual_scene();
    EmberInstance instance;
    scene.world = played(linear, 50, ORIGIN);
    OK(ember_instance_spawn(scene.world, program, NULL, &instance));
    for (int frame = 0; frame < 50; frame++) OK(ember_world_step(scene.world, 1.0f / 60, 0));
    Framebuffer target = open_framebuffer(SIDE, SIDE, GL_RGBA8, 0, 0);
    CHECK(ember_gl_draw(gl, &scene) == EMBER_STATUS_STALE_HANDLE);
    uint32_t draws = ember_gl_info(gl).draws;
    OK(ember_world_unload(scene.world, linear));
    DRAWN(gl, ember_gl_draw(gl, &scene));
    CHECK(ember_gl_info(gl).draws > 0 && draws >= ember_gl_info(gl).draws);
    close_framebuffer(target);
    OK(ember_world_destroy(scene.world));
    ember_gl_destroy(gl);
}

int main(int argc, char **argv) {
    static uint8_t bytes[1 << 20];
    CHECK(argc == 4);
    FILE *file = fopen(argv[2], "rb");
    CHECK(file);
    OK(ember_program_load_baked(bytes, fread(bytes, 1, sizeof bytes, file), NULL, &baked));
    fclose(file);
    OK(ember_program_load(argv[1], NULL, &program));
    OK(ember_program_load(argv[3], NULL, &linear));
    world = played(program, 50, ORIGIN);
    CHECK(!ember_gl_create());

    for (int api = 0; api < 2; api++) {
        open_context(is_es = api == 1);
        printf("%s\n", glGetString(GL_VERSION));
        EmberGl *gl = renderer();
        EmberGlScene scene = usual_scene();
        draw(gl, &scene, usual);
        each_kind_of_camera_gives_one_picture(gl);
        each_kind_of_framebuffer_gives_nearly_one_picture(gl);
        a_linear_effect_is_encoded_for_a_plain_framebuffer(gl);
        the_hosts_depth_hides_and_softens(gl);
        baked_effects_take_images_and_share_them(gl);
        mistakes_are_errors(gl);
        an_effect_that_was_not_added_hides_no_other();
        ember_gl_destroy(gl);
        GLboolean (*const kinds[])(GLuint) = {glIsTexture, glIsBuffer,      glIsProgram,    glIsShader,
                                              glIsSampler, glIsVertexArray, glIsFramebuffer};
        for (size_t n = 0; n < COUNT(kinds); n++) CHECK(live(kinds[n]) == 0);
        the_hosts_state_is_restored_and_does_not_show();
    }
    OK(ember_world_destroy(world));
    OK(ember_program_destroy(program));
    OK(ember_program_destroy(baked));
    OK(ember_program_destroy(linear));
    return 0;
}
