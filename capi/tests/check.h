// What the test programs share. It is both C and C++.
#ifndef CHECK_H
#define CHECK_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emberlane.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == EMBER_STATUS_OK)
// The call fails with this status, and its message has these words.
#define REFUSED(call, status, words) CHECK((call) == EMBER_STATUS_##status && strstr(ember_last_error(), words))

static inline void check(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, what, ember_last_error());
        exit(1);
    }
}

// Plays the scene of examples/reference.rs through `step`, and checks that it ends at the hash which that printed.
static inline void play_reference(EmberWorld world, EmberProgram program, void (*step)(EmberWorld),
                                  const char *expected) {
    EmberEnvironment environment;
    OK(ember_world_environment(world, &environment, sizeof environment));
    environment.wind.x = 2;
    environment.wind.z = 1;
    OK(ember_world_set_environment(world, &environment));

    EmberInstance instances[4];
    for (unsigned seed = 0; seed < 4; seed++) {
        EmberSpawnDef spawn;
        OK(ember_spawn_def_init(&spawn, sizeof spawn));
        spawn.transform = ember_transform_at((float)seed, 0, 0);
        spawn.seeded = true;
        spawn.seed = seed;
        OK(ember_instance_spawn(world, program, &spawn, &instances[seed]));
    }
    for (int tick = 0; tick < 60; tick++) {
        EmberTransform place = ember_transform_at(0, 0, 0.25f * (float)tick);
        OK(ember_instance_set_transform(world, instances[0], &place));
        step(world);
    }
    uint64_t hash;
    OK(ember_world_state_hash(world, &hash));
    printf("hash %016" PRIx64 ", and Rust's is %s\n", hash, expected);
    CHECK(hash == strtoull(expected, NULL, 16));
}

#endif
