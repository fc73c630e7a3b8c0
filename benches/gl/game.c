// The game scene of benches/src/game.rs, through emberlane_gl.h: `game LIST ROOT [FRAMES]`. benches/gl/run builds it.
//
// Each contender has a world of its own, and they take turns at each frame. Times are the calling thread's.
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "../../capi/tests/gl/harness.h"

enum {
    WAVES = 16,
    WAVE_FRAMES = 8,
    SKIPPED_FRAMES = 300,
    TIMED_FRAMES = 240,
    REPLAYS = 5,
    MOST_EFFECTS = 1000,
    SIDE = 1080
};
enum { VERTICES, RECORDS, OPENGL, CONTENDERS };
static const char *const NAMES[CONTENDERS] = {"step, list and vertices", "step, list and records",
                                              "step and ember_gl_draw"};
static const float DT = 1.0f / 60, FIELD_OF_VIEW = 0.8f;

static EmberProgram programs[MOST_EFFECTS];
static int program_count;

typedef struct {
    EmberWorld world;
    EmberCheckpoint start;
    EmberInstance instances[WAVES * MOST_EFFECTS];
    int count;
} Game;

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static EmberTransform place_of(int number, float x, float z) {
    return ember_transform_at(4.0f * (float)(number % 50) + x, 0, 4.0f * (float)(number / 50) + z);
}

// Every third instance goes round in a circle, and those that finish start again.
static void step(const Game *game, int frame) {
    float x = cosf((float)frame * DT), z = sinf((float)frame * DT);
    for (int n = 0; n < game->count; n += 3) {
        EmberTransform place = place_of(n, x, z);
        OK(ember_instance_set_transform(game->world, game->instances[n], &place));
    }
    OK(ember_world_step(game->world, DT, 0));

    static EmberInstance finished[WAVES * MOST_EFFECTS];
    EmberEvent events[64];
    uint32_t ends = 0;
    for (uint32_t first = 0, count = 64; count == 64; first += count) {
        OK(ember_world_events(game->world, first, events, sizeof *events, 64, &count));
        for (uint32_t n = 0; n < count; n++) {
            if (events[n].kind == EMBER_EVENT_KIND_FINISHED) finished[ends++] = events[n].instance;
        }
    }
    for (uint32_t n = 0; n < ends; n++) OK(ember_instance_restart(game->world, finished[n]));
}

static void start(Game *game) {
    OK(ember_world_create(NULL, &game->world));
    for (int frame = 0; frame < SKIPPED_FRAMES; frame++) {
        for (int n = 0; n < program_count && frame % WAVE_FRAMES == 0 && frame < WAVES * WAVE_FRAMES; n++) {
            EmberSpawnDef spawn;
            OK(ember_spawn_def_init(&spawn, sizeof spawn));
            spawn.transform = place_of(game->count, 0, 0);
            spawn.seeded = true;
            spawn.seed = (uint64_t)game->count;
            OK(ember_instance_spawn(game->world, programs[n], &spawn, &game->instances[game->count++]));
        }
        step(game, frame);
    }
    OK(ember_checkpoint_create(&game->start));
    OK(ember_world_checkpoint(game->world, game->start));
}

// What any renderer asks of the library, written to plain memory. Returns the number of batches.
static uint32_t list_and_write(EmberView view, const EmberViewDef *camera, bool sprite_records) {
    static void *memory[5];
    static size_t room[5];
    EmberListDef def;
    EmberListInfo list;
    uint32_t items;
    OK(ember_list_def_init(&def, sizeof def));
    def.sprite_records = sprite_records;
    OK(ember_view_fill(view, camera, &items));
    OK(ember_view_list(view, &def, &list, sizeof list));
    const size_t needed[5] = {list.vertex_count * sizeof(EmberPackedVertex), list.index_count * sizeof(uint32_t),
                              list.sprite_count * sizeof(EmberSpriteRecord),
                              list.model_count * sizeof(EmberModelRecord),
                              list.shading_count * sizeof(EmberShadingRecord)};
    for (int n = 0; n < 5; n++) {
        if (room[n] >= needed[n]) continue;
        free(memory[n]);
        CHECK(posix_memalign(&memory[n], 64, room[n] = 2 * needed[n]) == 0);
    }
    EmberBuffersDef to = {sizeof to,        list.vertex_count, list.index_count,  list.sprite_count,
                          list.model_count, memory[0],         memory[1],         memory[2],
                          memory[3],        memory[4],         list.shading_count};
    OK(ember_view_write(view, &to, 0, 1));
    return list.batch_count;
}

static void load(EmberGl *gl, const char *list, const char *root) {
    FILE *names = fopen(list, "r");
    char name[512], path[1024];
    CHECK(names);
    while (fscanf(names, " %511[^\r\n]", name) == 1) {
        CHECK(program_count < MOST_EFFECTS);
        snprintf(path, sizeof path, "%s/%s", root, name);
        OK(ember_program_load(path, NULL, &programs[program_count]));
        DRAWN(gl, ember_gl_add_program(gl, programs[program_count++], NULL));
    }
    fclose(names);
}

int main(int argc, char **argv) {
    CHECK(argc == 3 || argc == 4);
    int frames = argc == 4 ? atoi(argv[3]) : TIMED_FRAMES;
    CHECK(frames > 0 && frames <= TIMED_FRAMES);
    open_context(false);
    open_framebuffer(SIDE, SIDE, GL_RGBA8, GL_DEPTH24_STENCIL8, 0);
    EmberGl *gl = ember_gl_create();
    load(gl, argv[1], argv[2]);
    static Game games[CONTENDERS];
    for (int n = 0; n < CONTENDERS; n++) start(&games[n]);

    // A camera above the instances that sees all of them.
    EmberBounds all = bounds_of(games[0].world);
    EmberVec3 size = blend(all.max, 1, all.min, -1), back = {0, 0.8f, 0.6f};
    float distance = 1.3f * sqrtf(dot(size, size)), half = tanf(FIELD_OF_VIEW / 2), matrix[16], projection[16],
          culling[16];
    EmberView view;
    EmberViewDef camera;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&camera, sizeof camera));
    camera.position = blend(blend(all.min, 0.5f, all.max, 0.5f), 1, back, distance);
    camera.up = cross(back, camera.right);
    camera.forward = blend(back, -1, back, 0);
    camera.pixel_size = 2 * half / SIDE;
    camera.view_projection = culling;
    look(matrix, camera.position, camera.right, camera.up, back);
    project(projection, false, half, distance / 100, distance * 2);
    for (int c = 0; c < 16; c += 4) {
        const float column[4] = {matrix[c] / half, matrix[c + 1] / half, -matrix[c + 2] / 2, -matrix[c + 2]};
        memcpy(&culling[c], column, sizeof column);
    }

    static double best[CONTENDERS][TIMED_FRAMES];
    double times[CONTENDERS] = {0}, draws[CONTENDERS] = {0}, bytes = 0, particles = 0;
    for (int replay = 0; replay < REPLAYS; replay++) {
        for (int n = 0; n < CONTENDERS; n++) OK(ember_world_restore(games[n].world, games[n].start));
        for (int turn = 0; turn < frames * CONTENDERS; turn++) {
            int frame = turn / CONTENDERS, n = turn % CONTENDERS;
            camera.world = games[n].world;
            EmberGlScene scene = ember_gl_scene(games[n].world, matrix, projection);
            double before = milliseconds();
            step(&games[n], SKIPPED_FRAMES + frame);
            if (n == OPENGL) DRAWN(gl, ember_gl_draw(gl, &scene));
            uint32_t count = n == OPENGL ? ember_gl_info(gl).draws : list_and_write(view, &camera, n == RECORDS);
            double time = milliseconds() - before;
            if (n == OPENGL) glFinish();
            if (replay == 0 || time < best[n][frame]) best[n][frame] = time;
            if (replay == 0) draws[n] += count;
            if (replay > 0 || n != OPENGL) continue;
            EmberWorldInfo world;
            OK(ember_world_info(games[n].world, &world, sizeof world));
            particles += (double)world.live;
            bytes += (double)ember_gl_info(gl).bytes;
        }
    }

    printf("%s: %d instances of %d effects, %.0f particles, %.1f MB a frame\n", glGetString(GL_RENDERER),
           games[0].count, program_count, particles / frames, bytes / frames / 1e6);
    for (int n = 0; n < CONTENDERS; n++) {
        for (int frame = 0; frame < frames; frame++) times[n] += best[n][frame] / frames;
        printf("%-24s %5.0f draws %8.2f ms\n", NAMES[n], draws[n] / frames, times[n]);
    }
    printf("OpenGL takes %.2f times the first, and %.2f times the second\n", times[OPENGL] / times[VERTICES],
           times[OPENGL] / times[RECORDS]);
    return 0;
}
