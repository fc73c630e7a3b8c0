// Plays an effect in a window: `play FILE [FRAMES]`. It is seen from 6 units away, with Y up.
#define GL_GLEXT_PROTOTYPES  // or include your loader, such as glad, as Windows needs
#include <SDL.h>
#include <SDL_opengl.h>

#define EMBER_GL_IMPLEMENTATION
#include "emberlane_gl.h"

static int fail(const char *cause) {
    fprintf(stderr, "error: %s\n", cause);
    return 1;
}

int main(int argc, char **argv) {
    if (argc < 2) return fail("name an effect file");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow(argv[1], 0, 0, 720, 720, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) return fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    const EmberAxes y_up = {.up = {0, 1, 0}};
    EmberLoadDef load;
    EmberProgram effect;
    EmberWorld world;
    EmberInstance instance;
    ember_load_def_init(&load, sizeof load);
    load.axes = &y_up;
    if (ember_program_load(argv[1], &load, &effect) || ember_world_create(NULL, &world) ||
        ember_instance_spawn(world, effect, NULL, &instance)) return fail(ember_last_error());
    EmberGl *gl = ember_gl_create();
    if (ember_gl_add_program(gl, effect, NULL)) return fail(ember_gl_error(gl));

    const float view[16] = {1, 0, 0, 0, 0, 0.96f, 0.28f, 0, 0, -0.28f, 0.96f, 0, 0, -1.2f, -6, 1};
    const float projection[16] = {2.4f, 0, 0, 0, 0, 2.4f, 0, 0, 0, 0, -1.002f, -1, 0, 0, -0.2002f, 0};
    Uint64 before = SDL_GetTicks64(), now;
    for (int frame = 0; !SDL_QuitRequested() && (argc < 3 || frame < atoi(argv[2])); frame++, before = now) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        now = SDL_GetTicks64();
        ember_world_step(world, (float)(now - before) / 1000, 0);
        glClearColor(0.05f, 0.06f, 0.08f, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);  // and draw your own scene
        EmberGlScene scene = ember_gl_scene(world, view, projection);
        if (ember_gl_draw(gl, &scene)) return fail(ember_gl_error(gl));
        SDL_GL_SwapWindow(window);
    }

    ember_gl_destroy(gl);
    ember_world_destroy(world);
    ember_program_destroy(effect);
    SDL_Quit();
    return 0;
}
