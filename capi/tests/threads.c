// threads FILE HASH: a C host with its own allocator, which runs each step's jobs on its own threads.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdatomic.h>
#ifdef _WIN32
#include <malloc.h>
#define posix_memalign(memory, alignment, size) !(*(memory) = _aligned_malloc(size, alignment))
#define free _aligned_free
#endif

#include "check.h"

enum { THREADS = 3 };

static atomic_size_t bytes_held, allocations;

static void *allocate(void *user, size_t size, size_t alignment) {
    CHECK(user == &bytes_held);
    EmberFrame frame;
    REFUSED(ember_frame_create(&frame), BUSY, "allocator");
    void *memory = NULL;
    CHECK(!posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size));
    bytes_held += size;
    allocations++;
    return memory;
}

static void deallocate(void *user, void *memory, size_t size, size_t alignment) {
    CHECK(user == &bytes_held && (uintptr_t)memory % alignment == 0);
    bytes_held -= size;
    free(memory);
}

typedef struct Share {
    EmberWorld world;
    uint32_t first, jobs;
} Share;

static void *run_share(void *argument) {
    const Share *share = argument;
    for (uint32_t job = share->first; job < share->jobs; job += THREADS) OK(ember_world_run_job(share->world, job));
    return NULL;
}

static uint32_t most_jobs;

static void step(EmberWorld world) {
    size_t allocations_before = allocations;
    uint32_t jobs;
    OK(ember_world_begin(world, 1.0f / 60, 0, &jobs));
    if (jobs > most_jobs) most_jobs = jobs;

    pthread_t threads[THREADS];
    Share shares[THREADS];
    for (uint32_t n = 0; n < THREADS; n++) {
        shares[n] = (Share){world, n, jobs};
        CHECK(pthread_create(&threads[n], NULL, run_share, &shares[n]) == 0);
    }
    for (uint32_t n = 0; n < THREADS; n++) CHECK(pthread_join(threads[n], NULL) == 0);
    OK(ember_world_finish(world));
    CHECK(allocations == allocations_before);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    OK(ember_set_allocator(allocate, deallocate, &bytes_held));
    REFUSED(ember_set_allocator(allocate, deallocate, &bytes_held), OUT_OF_ORDER, "has been set");

    // The reader of native text keeps a table from its first use on.
    EmberProgram program;
    OK(ember_program_load(argv[1], NULL, &program));
    OK(ember_program_destroy(program));
    size_t table_bytes = bytes_held;

    EmberWorld world;
    OK(ember_program_load(argv[1], NULL, &program));
    OK(ember_world_create(NULL, &world));
    play_reference(world, program, step, argv[2]);
    printf("up to %" PRIu32 " jobs in a step\n", most_jobs);
    CHECK(most_jobs > THREADS);

    EmberWorldInfo info;
    OK(ember_world_info(world, &info, sizeof info));
    CHECK(info.bytes > 0 && bytes_held >= info.bytes);

    // With memory reserved, a spawn takes none.
    EmberInstance instance;
    EmberSpawnDef spawn;
    OK(ember_spawn_def_init(&spawn, sizeof spawn));
    spawn.user = &spawn;
    OK(ember_world_reserve(world, program, 5));
    size_t allocations_before = allocations;
    OK(ember_instance_spawn(world, program, &spawn, &instance));
    CHECK(allocations == allocations_before);

    // A reservation ends with its program, so level after level takes no more memory.
    EmberProgram levels[6];
    size_t bytes_after[3];
    for (int n = 0; n < 6; n++) OK(ember_program_load(argv[1], NULL, &levels[n]));
    for (int n = 0; n < 3; n++) {
        OK(ember_world_reserve(world, levels[2 * n], 20));
        OK(ember_world_swap_program(world, levels[2 * n], levels[2 * n + 1]));
        OK(ember_world_unload(world, levels[2 * n + 1]));
        bytes_after[n] = bytes_held;
    }
    CHECK(bytes_after[2] == bytes_after[0]);
    for (int n = 0; n < 6; n++) OK(ember_program_destroy(levels[n]));

    OK(ember_world_destroy(world));
    OK(ember_program_destroy(program));

    EmberTexture texture;
    OK(ember_program_load("capi/tests/workshop.ember", NULL, &program));
    OK(ember_program_texture(program, 0, &texture, sizeof texture));
    size_t bytes_before = bytes_held;
    OK(ember_program_free_pixels(program));
    CHECK(texture.width > 0 && bytes_before - bytes_held >= 4 * texture.width * texture.height);
    OK(ember_program_destroy(program));
    CHECK(bytes_held == table_bytes);
    return 0;
}
