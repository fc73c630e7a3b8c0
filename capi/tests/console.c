// console BAKED HASH: a host with little memory plays the baked console.ember, on a library with or without `std`.
// It makes each call with an allocator that gives out after no block, then after one, and so on until the call succeeds.
#include <threads.h>

#include "check.h"

EmberThreadState *ember_host_thread_state(void) {
    static _Thread_local EmberThreadState state;
    return &state;
}

void ember_host_yield(void) { thrd_sleep(&(struct timespec){.tv_nsec = 50000}, NULL); }

void ember_host_abort(const char *message) {
    fprintf(stderr, "emberlane: %s\n", message);
    abort();
}

static size_t blocks_left = SIZE_MAX, bytes_held, failures;
static bool is_stingy;
static uint8_t spare[256 << 10];

static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    if (blocks_left == 0) return NULL;
    blocks_left--;
    bytes_held += size;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void deallocate(void *user, void *memory, size_t size, size_t alignment) {
    (void)user, (void)alignment;
    bytes_held -= size;
    free(memory);
}

#define PERSIST(call)                                                                  \
    for (size_t blocks = 0;; blocks++, failures++) {                                   \
        blocks_left = is_stingy ? blocks : SIZE_MAX;                                   \
        EmberStatus status = (call);                                                   \
        if (status == EMBER_STATUS_OK) break;                                          \
        check(is_stingy && status == EMBER_STATUS_OUT_OF_MEMORY, #call, __FILE__, __LINE__); \
    }

typedef struct Bytes {
    uint8_t start[1 << 20];
    size_t length;
} Bytes;

static Bytes baked, save;

static void keep(void *user, const uint8_t *bytes, size_t length) {
    CHECK(length <= sizeof save.start);
    memcpy(save.start, bytes, save.length = length);
    (void)user;
}

static uint64_t count_up(void *ticks) { return ++*(uint64_t *)ticks; }

static uint64_t mix(uint64_t hash, const void *bytes, size_t length) {
    for (size_t n = 0; n < length; n++) hash = (hash ^ ((const uint8_t *)bytes)[n]) * 0x100000001B3;
    return hash;
}

// Returns a hash of what is drawn.
static uint64_t draw(EmberWorld world) {
    EmberView view;
    EmberViewDef def;
    EmberListInfo list;
    uint32_t items, count;
    OK(ember_view_def_init(&def, sizeof def));
    PERSIST(ember_frame_create(&def.frame));
    PERSIST(ember_view_create(&view));
    PERSIST(ember_frame_copy(def.frame, world));
    PERSIST(ember_view_fill(view, &def, &items));
    PERSIST(ember_view_list(view, NULL, &list, sizeof list));

    EmberBuffersDef buffers;
    OK(ember_buffers_def_init(&buffers, sizeof buffers));
    buffers.vertices = calloc(buffers.vertex_count = list.vertex_count, sizeof *buffers.vertices);
    buffers.indices = calloc(buffers.index_count = list.index_count, sizeof *buffers.indices);
    buffers.models = calloc(buffers.model_count = list.model_count, sizeof *buffers.models);
    PERSIST(ember_view_write(view, &buffers, 0, 1));
    uint64_t hash = mix(items, buffers.vertices, list.vertex_count * sizeof *buffers.vertices);
    free(buffers.vertices);
    free(buffers.indices);
    free(buffers.models);

    for (uint32_t item = 0; item < items; item++) {
        const EmberQuad *quads;
        EmberRibbons ribbons;
        PERSIST(ember_view_ribbons(view, item, &ribbons, sizeof ribbons));
        PERSIST(ember_view_quads(view, item, &quads, &count));
        hash = mix(hash + ribbons.index_count, quads, count * sizeof *quads);
    }
    OK(ember_view_destroy(view));
    OK(ember_frame_destroy(def.frame));
    return hash;
}

// A pool that runs short grows less than it would have, so these have a world of their own that is not compared.
static void grow(EmberProgram program) {
    EmberWorld world;
    EmberInstance instance;
    EmberControls controls;
    EmberSpawnDef spawn;
    EmberMesh mesh;
    OK(ember_controls_init(&controls, sizeof controls));
    OK(ember_spawn_def_init(&spawn, sizeof spawn));
    spawn.controls = &controls;
    controls.rate = 1.5f;
    PERSIST(ember_world_create(NULL, &world));
    PERSIST(ember_instance_spawn(world, program, &spawn, &instance));
    controls.rate = 2;
    PERSIST(ember_instance_set_controls(world, instance, &controls));
    PERSIST(ember_instance_set_parameter(world, instance, ember_indexed(0), 3));
    OK(ember_program_mesh(program, 0, &mesh, sizeof mesh));
    PERSIST(ember_instance_set_mesh_positions(world, instance, 0, mesh.positions, NULL, mesh.vertex_count));
    PERSIST(ember_instance_emit(world, instance, 0, 500));
    PERSIST(ember_instance_grow(world, instance, 0, 3000));
    PERSIST(ember_instance_set_user(world, instance, &world));
    OK(ember_world_destroy(world));
}

// Makes each kind of call that allocates, and returns a hash of what comes of them.
static uint64_t play(void) {
    EmberProgram program, reloaded;
    EmberWorld world, heir;
    EmberInstance instance;
    EmberSpawnDef spawn;
    EmberProfilerDef profiler;
    uint64_t ticks = 0, hash;
    OK(ember_spawn_def_init(&spawn, sizeof spawn));
    OK(ember_profiler_def_init(&profiler, sizeof profiler));
    spawn.user = profiler.user = &ticks;
    profiler.clock = count_up;
    PERSIST(ember_program_load_baked(baked.start, baked.length, NULL, &program));
    PERSIST(ember_world_create(NULL, &world));
    PERSIST(ember_world_start_profiler(world, &profiler));
    PERSIST(ember_instance_spawn(world, program, &spawn, &instance));
    PERSIST(ember_world_reserve(world, program, 3));
    PERSIST(ember_instance_restart(world, instance));
    grow(program);

    EmberSolid solid;
    EmberHeightField field;
    const EmberTransform below = ember_transform_at(0, -1, 0);
    OK(ember_solid_init(&solid, sizeof solid));
    PERSIST(ember_world_set_solids(world, &solid, 1));
    PERSIST(ember_height_field_create((const float[4]){0}, 2, 2, &below, 1, &field));
    PERSIST(ember_world_set_height_fields(world, &field, 1));
    PERSIST(ember_world_blast(world, below.origin, 5, 1, 1));
    blocks_left = 0;
    for (int tick = 0; tick < 10; tick++) OK(ember_world_step(world, 0.02f, 0));
    uint64_t drawn = draw(world);

    EmberCheckpoint checkpoint;
    PERSIST(ember_checkpoint_create(&checkpoint));
    PERSIST(ember_world_checkpoint(world, checkpoint));
    PERSIST(ember_world_create(NULL, &heir));
    PERSIST(ember_world_restore(heir, checkpoint));
    PERSIST(ember_world_save(heir, keep, NULL));
    blocks_left = SIZE_MAX;
    OK(ember_program_load_baked(baked.start, baked.length, NULL, &reloaded));
    PERSIST(ember_world_swap_program(world, program, reloaded));
    PERSIST(ember_world_load(world, save.start, save.length, &reloaded, 1));
    PERSIST(ember_world_trim(world));
    OK(ember_world_step(world, 0.02f, 0));
    OK(ember_world_state_hash(world, &hash));

    blocks_left = 0;
    OK(ember_checkpoint_destroy(checkpoint));
    OK(ember_height_field_destroy(field));
    OK(ember_world_destroy(world));
    OK(ember_world_destroy(heir));
    OK(ember_program_destroy(program));
    OK(ember_program_destroy(reloaded));
    blocks_left = SIZE_MAX;
    CHECK(bytes_held == 0 && ticks > 0);
    return hash ^ drawn;
}

static void step(EmberWorld world) { OK(ember_world_step(world, 1.0f / 60, 0)); }

int main(int argc, char **argv) {
    CHECK(argc == 3);
    FILE *file = fopen(argv[1], "rb");
    CHECK(file && (baked.length = fread(baked.start, 1, sizeof baked.start, file)) && !fclose(file));
    OK(ember_set_allocator(allocate, deallocate, NULL));
    REFUSED(ember_set_spare_memory(spare, 16), INVALID_ARGUMENT, "`size`");
    OK(ember_set_spare_memory(spare, sizeof spare));
    REFUSED(ember_set_spare_memory(spare, sizeof spare), OUT_OF_ORDER, "has been set");

    uint64_t with_plenty = play();
    is_stingy = true;
    CHECK(play() == with_plenty && failures > 100);
    size_t touched = sizeof spare;
    while (!spare[touched - 1]) touched--;
    printf("%zu calls ran out of memory, and took up to %zu KiB of the spare\n", failures, touched / 1024);

    EmberProgram program;
    EmberWorld world;
    OK(ember_program_load_baked(baked.start, baked.length, NULL, &program));
    OK(ember_world_create(NULL, &world));
    play_reference(world, program, step, argv[2]);
    OK(ember_world_destroy(world));
    OK(ember_program_destroy(program));
    return 0;
}
