// Threads that only read disturb neither each other nor a step.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdatomic.h>

#include "workshop.h"

enum { THREADS = 3 };

static Workshop shop;
static EmberView view;
static EmberQuad expected[THREADS];
static pthread_barrier_t barrier;

// Borrows the geometry of an item of its own, and finds it unchanged once the others have borrowed theirs.
static void *read_item(void *argument) {
    uint32_t item = (uint32_t)((EmberQuad *)argument - expected), count;
    for (int round = 0; round < 20; round++) {
        const EmberQuad *quads, *trails;
        const EmberParticleIndex *order;
        EmberRibbons ribbons;
        OK(ember_view_quads(view, item, &quads, &count));
        OK(ember_view_trails(view, item, &trails, &count));
        OK(ember_view_order(view, item, &order, &count));
        OK(ember_view_ribbons(view, item, &ribbons, sizeof ribbons));
        pthread_barrier_wait(&barrier);
        CHECK(count > 100 && !memcmp(quads, argument, sizeof *quads));
    }
    return NULL;
}

static void jobs_read_one_view(void) {
    OK(ember_world_step(shop.world, 1.5f, 0));
    EmberViewDef def;
    uint32_t count;
    OK(ember_view_def_init(&def, sizeof def));
    def.world = shop.world;
    OK(ember_view_create(&view));
    OK(ember_view_fill(view, &def, &count));
    CHECK(count == THREADS);
    for (uint32_t item = 0; item < THREADS; item++) {
        const EmberQuad *quads;
        OK(ember_view_quads(view, item, &quads, &count));
        expected[item] = *quads;
    }
    CHECK(memcmp(&expected[0], &expected[1], sizeof *expected));

    pthread_t threads[THREADS];
    CHECK(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
    for (int n = 0; n < THREADS; n++) CHECK(pthread_create(&threads[n], NULL, read_item, &expected[n]) == 0);
    for (int n = 0; n < THREADS; n++) CHECK(pthread_join(threads[n], NULL) == 0);
    OK(ember_view_destroy(view));
}

static atomic_bool is_over;
static atomic_int answered, refused;

static void *read_counts(void *unused) {
    while (!is_over) {
        EmberWorldInfo info;
        uint64_t hash;
        EmberStatus statuses[] = {ember_world_info(shop.world, &info, sizeof info), ember_world_state_hash(shop.world, &hash)};
        for (int n = 0; n < 2; n++) CHECK(statuses[n] == EMBER_STATUS_OK || statuses[n] == EMBER_STATUS_BUSY);
        if (statuses[0] == EMBER_STATUS_OK) CHECK(info.instances == THREADS);
        if (statuses[0] == EMBER_STATUS_OK) answered++; else refused++;
    }
    return unused;
}

static void a_reader_fails_no_step(void) {
    pthread_t reader;
    CHECK(pthread_create(&reader, NULL, read_counts, NULL) == 0);
    for (int round = 0; round < 20; round++) {
        // Each step begins while the reader is at work, and lasts until it has been refused.
        for (int before = answered; answered == before;) continue;
        OK(ember_world_step(shop.world, 0.01f, 0));
        for (int before = answered; answered == before;) continue;
        uint32_t jobs;
        OK(ember_world_begin(shop.world, 0.01f, 0, &jobs));
        for (int before = refused; refused == before;) continue;
        for (uint32_t job = 0; job < jobs; job++) OK(ember_world_run_job(shop.world, job));
        OK(ember_world_finish(shop.world));
    }
    is_over = true;
    CHECK(pthread_join(reader, NULL) == 0);
}

static bool create_module(void *user, const char *data, void **state) {
    (void)data;
    *state = user;
    return true;
}

static void step_from_hook(void *calls) {
    REFUSED(ember_world_step(shop.world, 0.01f, 0), BUSY, "in use");
    ++*(int *)calls;
}

// A checkpoint that lets go of a program calls its module's hook, on a thread that is reading the world.
static void a_thread_does_not_wait_for_itself(void) {
    int calls = 0;
    EmberModuleDef module;
    EmberLoadDef load;
    OK(ember_module_def_init(&module, sizeof module));
    OK(ember_load_def_init(&load, sizeof load));
    module.kind = "push";
    module.user = &calls;
    module.create = create_module;
    module.destroy = step_from_hook;
    load.modules = &module;
    load.module_count = 1;

    Workshop other = open_workshop(NULL, &load);
    EmberCheckpoint checkpoint;
    OK(ember_checkpoint_create(&checkpoint));
    OK(ember_world_checkpoint(other.world, checkpoint));
    close_workshop(other);
    CHECK(calls == 0);
    OK(ember_world_checkpoint(shop.world, checkpoint));
    CHECK(calls == 1);
    OK(ember_checkpoint_destroy(checkpoint));
}

int main(void) {
    shop = open_workshop(NULL, NULL);
    for (int n = 1; n < THREADS; n++) {
        EmberTransform place = ember_transform_at((float)n, 0, 0);
        OK(ember_instance_spawn(shop.world, shop.program, NULL, &shop.instance));
        OK(ember_instance_teleport(shop.world, shop.instance, &place));
    }
    jobs_read_one_view();
    a_reader_fails_no_step();
    a_thread_does_not_wait_for_itself();
    close_workshop(shop);
    return 0;
}
