// A world with one instance of workshop.ember, for the tests of the calls. They run in the repository's root.
#ifndef WORKSHOP_H
#define WORKSHOP_H

#include <math.h>

#include "check.h"

#define WORKSHOP "capi/tests/workshop.ember"

enum { SPARKS, SHARDS };

typedef struct Workshop {
    EmberWorld world;
    EmberProgram program;
    EmberInstance instance;
} Workshop;

static inline Workshop open_workshop(const EmberWorldDef *world, const EmberLoadDef *load) {
    Workshop shop;
    OK(ember_world_create(world, &shop.world));
    OK(ember_program_load(WORKSHOP, load, &shop.program));
    OK(ember_instance_spawn(shop.world, shop.program, NULL, &shop.instance));
    return shop;
}

static inline void close_workshop(Workshop shop) {
    OK(ember_world_destroy(shop.world));
    OK(ember_program_destroy(shop.program));
}

static inline EmberInstanceInfo info_of(Workshop shop) {
    EmberInstanceInfo info;
    OK(ember_instance_info(shop.world, shop.instance, &info, sizeof info));
    return info;
}

// Steps until there is an event of this kind, for at most a second.
static inline EmberEvent await(Workshop shop, EmberEventKind kind) {
    for (int tick = 0;; tick++) {
        CHECK(tick < 100);
        OK(ember_world_step(shop.world, 0.01f, 0));
        EmberEvent event;
        uint32_t count = 1;
        for (uint32_t first = 0; count; first++) {
            OK(ember_world_events(shop.world, first, &event, sizeof event, 1, &count));
            if (count && event.kind == kind) return event;
        }
    }
}

static inline bool near(float a, float b) { return fabsf(a - b) < 0.001f; }

#endif
