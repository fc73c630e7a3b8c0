// The host's calls on instances, scenery, budgets and rollback each reach the simulation.
#include "workshop.h"

static void directing(void) {
    Workshop shop = open_workshop(NULL, NULL);
    float flow;
    OK(ember_instance_set_parameter(shop.world, shop.instance, ember_named("flow"), 2));
    OK(ember_instance_parameter(shop.world, shop.instance, ember_indexed(0), &flow));
    EmberControls controls;
    OK(ember_instance_controls(shop.world, shop.instance, &controls, sizeof controls));
    controls.rate = 0.25f;
    OK(ember_instance_set_controls(shop.world, shop.instance, &controls));
    OK(ember_world_step(shop.world, 1, EMBER_STEP_UNDRAWN));
    CHECK(flow == 2 && info_of(shop).live >= 49 && info_of(shop).live <= 51);

    EmberTransform target = ember_transform_at(1, 2, 3), tip;
    OK(ember_instance_bind_node(shop.world, shop.instance, ember_named("tip"), &target));
    OK(ember_instance_play(shop.world, shop.instance, ember_named("fire")));
    EmberEvent bang = await(shop, EMBER_EVENT_KIND_SIGNAL);
    OK(ember_instance_node_transform(shop.world, shop.instance, ember_named("tip"), &tip));
    CHECK(bang.signal == 0 && bang.instance.id == shop.instance.id && info_of(shop).clip == 0 && tip.origin.z == 3);

    EmberProgram reloaded;
    OK(ember_program_load(WORKSHOP, NULL, &reloaded));
    OK(ember_world_swap_program(shop.world, shop.program, reloaded));
    OK(ember_instance_seek(shop.world, shop.instance, 0.5f));
    OK(ember_world_step(shop.world, 0, 0));
    CHECK(info_of(shop).program.id == reloaded.id && info_of(shop).live >= 24 && info_of(shop).live <= 26);

    OK(ember_instance_release(shop.world, shop.instance));
    OK(ember_instance_clear(shop.world, shop.instance));
    await(shop, EMBER_EVENT_KIND_FINISHED);
    OK(ember_world_step(shop.world, 0.01f, 0));
    REFUSED(ember_instance_restart(shop.world, shop.instance), STALE_HANDLE, "removed");
    OK(ember_world_unload(shop.world, reloaded));
    OK(ember_program_destroy(reloaded));
    close_workshop(shop);
}

static void room(void) {
    Workshop shop = open_workshop(NULL, NULL);
    EmberControls controls;
    OK(ember_instance_controls(shop.world, shop.instance, &controls, sizeof controls));
    controls.rate = 4;
    OK(ember_instance_set_controls(shop.world, shop.instance, &controls));
    OK(ember_instance_set_parameter(shop.world, shop.instance, ember_named("flow"), 3));
    for (int tick = 0; tick < 120; tick++) OK(ember_world_step(shop.world, 1.0f / 60, 0));
    CHECK(info_of(shop).born >= 2399 && info_of(shop).dropped == 0);
    close_workshop(shop);

    EmberWorldDef def;
    OK(ember_world_def_init(&def, sizeof def));
    def.work_per_step = 1;
    shop = open_workshop(&def, NULL);
    OK(ember_instance_seek(shop.world, shop.instance, 1));
    OK(ember_world_step(shop.world, 0, 0));
    CHECK(info_of(shop).warming);
    close_workshop(shop);
}

static void budgets(void) {
    Workshop shop = open_workshop(NULL, NULL);
    EmberBudget budget;
    OK(ember_world_budget(shop.world, &budget, sizeof budget));
    budget.particles = 10;
    budget.bytes = 1;
    OK(ember_world_set_budget(shop.world, &budget));
    OK(ember_world_step(shop.world, 1, 0));
    CHECK(info_of(shop).live == 9 && info_of(shop).dropped > 0);
    REFUSED(ember_instance_spawn(shop.world, shop.program, NULL, &shop.instance), OVER_BUDGET, "budget");
    close_workshop(shop);
}

static void scenery(void) {
    Workshop shop = open_workshop(NULL, NULL);
    EmberSolid solids[2];
    for (int n = 0; n < 2; n++) OK(ember_solid_init(&solids[n], sizeof solids[n]));
    solids[0].layers = 1;
    solids[1].center.y = 0.25f;
    solids[1].axis.y = -1;
    OK(ember_world_set_solids(shop.world, solids, 2));
    EmberEvent hit = await(shop, EMBER_EVENT_KIND_HIT);
    CHECK(hit.pool == SPARKS && near(hit.position.y, 0.25f) && hit.normal.y == -1 && near(hit.velocity.y, 1));

    const float heights[] = {-1, -1, -1, -1, -1, -1};
    EmberTransform place = ember_transform_at(-1, 0, -0.5f);
    EmberHeightField field;
    OK(ember_height_field_create(heights, 3, 2, &place, 0, &field));
    OK(ember_world_set_height_fields(shop.world, &field, 1));
    OK(ember_height_field_destroy(field));
    OK(ember_world_set_solids(shop.world, NULL, 0));
    OK(ember_instance_emit(shop.world, shop.instance, 1, 1));
    hit = await(shop, EMBER_EVENT_KIND_HIT);
    CHECK(hit.pool == SHARDS && near(hit.position.y, -1));
    close_workshop(shop);
}

// A wall at x = 0.5.
static void sweep(void *user, const EmberSweeps *sweeps) {
    REFUSED(ember_world_step(*(EmberWorld *)user, 1, 0), BUSY, "world");
    CHECK(!sweeps->ground && sweeps->layers == 4);
    for (uint32_t n = 0; n < sweeps->count; n++) {
        float from = sweeps->from[0][n], to = sweeps->to[0][n];
        if (from >= 0.5f || to < 0.5f) continue;
        sweeps->fraction[n] = (0.5f - from) / (to - from);
        sweeps->normal[0][n] = -1;
        sweeps->normal[1][n] = sweeps->normal[2][n] = 0;
    }
}

// LeakSanitizer sees to it that `destroy` is called.
static bool create_push(void *user, const char *data, void **state) {
    if (*(bool *)user) return false;
    float *speed = *state = malloc(sizeof *speed);
    *speed = strtof(data, NULL);
    return true;
}

static void push(void *state, const EmberBatch *batch) {
    for (uint32_t n = 0; n < batch->count; n++) batch->velocity[0][n] = *(float *)state;
}

static void hooks(void) {
    bool refuses = false;
    EmberModuleDef module;
    OK(ember_module_def_init(&module, sizeof module));
    module.kind = "push";
    module.user = &refuses;
    module.create = create_push;
    module.step = push;
    module.destroy = free;
    EmberLoadDef load;
    OK(ember_load_def_init(&load, sizeof load));
    load.modules = &module;
    load.module_count = 1;
    Workshop shop;
    EmberWorldDef world;
    OK(ember_world_def_init(&world, sizeof world));
    world.sweep = sweep;
    world.sweep_user = &shop.world;

    shop = open_workshop(&world, &load);
    EmberEvent hit = await(shop, EMBER_EVENT_KIND_HIT);
    CHECK(near(hit.position.x, 0.5f) && hit.normal.x == -1 && near(hit.velocity.x, 3));
    close_workshop(shop);
    refuses = true;
    REFUSED(ember_program_load(WORKSHOP, &load, &shop.program), BAD_EFFECT, "custom");
}

typedef struct Bytes {
    uint8_t *start;
    size_t length;
} Bytes;

static void keep(void *user, const uint8_t *bytes, size_t length) {
    *(Bytes *)user = (Bytes){memcpy(malloc(length), bytes, length), length};
}

static uint64_t hash_after_a_step(EmberWorld world) {
    uint64_t hash;
    OK(ember_world_step(world, 0.2f, 0));
    OK(ember_world_state_hash(world, &hash));
    return hash;
}

static void rollback(void) {
    Workshop shop = open_workshop(NULL, NULL);
    EmberCheckpoint checkpoint;
    Bytes save;
    uint64_t before = hash_after_a_step(shop.world);
    OK(ember_checkpoint_create(&checkpoint));
    OK(ember_world_checkpoint(shop.world, checkpoint));
    OK(ember_world_save(shop.world, keep, &save));
    uint64_t after = hash_after_a_step(shop.world);
    OK(ember_world_restore(shop.world, checkpoint));
    CHECK(after != before && hash_after_a_step(shop.world) == after);

    REFUSED(ember_world_load(shop.world, save.start, save.length - 1, &shop.program, 1), BAD_SAVE, "cut short");
    EmberLoadNotice notice;
    uint32_t notices;
    OK(ember_world_load(shop.world, save.start, save.length, NULL, 0));
    OK(ember_world_load_notices(shop.world, 0, &notice, sizeof notice, 1, &notices));
    CHECK(notices == 1 && notice.outcome == EMBER_LOAD_OUTCOME_MISSING && notice.instance.id == shop.instance.id);
    OK(ember_world_load(shop.world, save.start, save.length, &shop.program, 1));
    OK(ember_world_load_notices(shop.world, 0, &notice, sizeof notice, 1, &notices));
    CHECK(notices == 0);
    CHECK(hash_after_a_step(shop.world) == after);
    free(save.start);
    OK(ember_checkpoint_destroy(checkpoint));
    close_workshop(shop);
}

static void users(void) {
    int first, second;
    Workshop shop = open_workshop(NULL, NULL);
    CHECK(!info_of(shop).user);
    OK(ember_instance_remove(shop.world, shop.instance));
    REFUSED(ember_instance_set_user(shop.world, shop.instance, &first), STALE_HANDLE, "instance");
    EmberSpawnDef spawn;
    OK(ember_spawn_def_init(&spawn, sizeof spawn));
    spawn.user = &first;
    OK(ember_instance_spawn(shop.world, shop.program, &spawn, &shop.instance));
    OK(ember_instance_play(shop.world, shop.instance, ember_named("fire")));
    CHECK(await(shop, EMBER_EVENT_KIND_SIGNAL).user == &first);

    EmberCheckpoint checkpoint;
    EmberView view;
    EmberViewDef def;
    EmberItem item;
    Bytes save;
    uint32_t items;
    OK(ember_view_def_init(&def, sizeof def));
    OK(ember_checkpoint_create(&checkpoint));
    OK(ember_frame_create(&def.frame));
    OK(ember_view_create(&view));
    OK(ember_world_checkpoint(shop.world, checkpoint));
    OK(ember_frame_copy(def.frame, shop.world));
    OK(ember_world_save(shop.world, keep, &save));
    OK(ember_instance_set_user(shop.world, shop.instance, &second));
    OK(ember_view_fill(view, &def, &items));
    OK(ember_view_item(view, 0, &item, sizeof item));
    CHECK(info_of(shop).user == &second && item.user == &first && item.instance.id == shop.instance.id);
    OK(ember_world_load(shop.world, save.start, save.length, &shop.program, 1));
    CHECK(!info_of(shop).user);
    OK(ember_world_restore(shop.world, checkpoint));
    CHECK(info_of(shop).user == &first);

    // Events that outlast their instance do not lead to an object that the host may have freed.
    for (int unloads = 0; unloads < 2; unloads++) {
        EmberEvent event;
        uint32_t count;
        OK(ember_instance_play(shop.world, shop.instance, ember_named("fire")));
        CHECK(await(shop, EMBER_EVENT_KIND_SIGNAL).user == &first);
        OK(unloads ? ember_world_unload(shop.world, shop.program) : ember_instance_remove(shop.world, shop.instance));
        OK(ember_world_events(shop.world, 0, &event, sizeof event, 1, &count));
        CHECK(count == 1 && event.instance.id == shop.instance.id && !event.user);
        OK(ember_instance_spawn(shop.world, shop.program, &spawn, &shop.instance));
    }

    // The next instance in its slot does not inherit it.
    EmberInstanceInfo info;
    OK(ember_instance_release(shop.world, shop.instance));
    OK(ember_instance_clear(shop.world, shop.instance));
    CHECK(await(shop, EMBER_EVENT_KIND_FINISHED).user == &first);
    OK(ember_world_step(shop.world, 0.01f, 0));
    REFUSED(ember_instance_info(shop.world, shop.instance, &info, sizeof info), STALE_HANDLE, "removed");
    OK(ember_instance_spawn(shop.world, shop.program, NULL, &shop.instance));
    CHECK(!info_of(shop).user);
    free(save.start);
    OK(ember_view_destroy(view));
    OK(ember_frame_destroy(def.frame));
    OK(ember_checkpoint_destroy(checkpoint));
    close_workshop(shop);
}

typedef struct Zones {
    const char *open[2];
    uint64_t depth, ticks;
    char log[128];
} Zones;

static uint64_t begin_zone(void *user, const char *name) {
    Zones *zones = user;
    CHECK(zones->depth < 2);
    zones->open[zones->depth] = name;
    return zones->depth++;
}

static void end_zone(void *user, uint64_t zone) {
    Zones *zones = user;
    CHECK(zone == --zones->depth && strlen(zones->log) < 100);
    strcat(strcat(zones->log, zones->open[zone]), ";");
}

// Each reading takes longer than the last, so that taking off the cost of reading leaves something.
static uint64_t slowing_clock(void *user) {
    uint64_t ticks = ++((Zones *)user)->ticks;
    return ticks * ticks;
}

static void profiling(void) {
    Zones zones = {0};
    EmberWorldDef world;
    OK(ember_world_def_init(&world, sizeof world));
    world.begin_zone = begin_zone;
    world.zone_user = &zones;
    REFUSED(ember_world_create(&world, &(EmberWorld){0}), NULL_POINTER, "`end_zone`");
    world.end_zone = end_zone;
    Workshop shop = open_workshop(&world, NULL);

    EmberProfilerDef def;
    OK(ember_profiler_def_init(&def, sizeof def));
    def.clock = slowing_clock;
    def.user = &zones;
    OK(ember_world_start_profiler(shop.world, &def));
    const EmberTransform aloft = ember_transform_at(0, 5, 0);
    OK(ember_instance_teleport(shop.world, shop.instance, &aloft));
    OK(ember_instance_emit(shop.world, shop.instance, 1, 20));
    OK(ember_world_step(shop.world, 0.01f, 0));
    CHECK(!strcmp(zones.log, "emberlane plan;emberlane job;emberlane finish;"));

    EmberProfile profile;
    EmberEffectProfile effect;
    EmberPoolProfile pool;
    OK(ember_world_profile(shop.world, &profile, sizeof profile));
    OK(ember_world_effect_profile(shop.world, 0, &effect, sizeof effect));
    OK(ember_world_pool_profile(shop.world, 0, SHARDS, &pool, sizeof pool));
    CHECK(profile.counts.instances == 1 && profile.counts.born == info_of(shop).born && profile.counts.dropped == 4);
    CHECK(profile.effect_count == 1 && profile.plan_time > 0 && profile.job_time > 0 && profile.links_time > 0);
    CHECK(effect.program.id == shop.program.id && effect.pool_count == 2 && effect.counts.live == info_of(shop).live);
    CHECK(pool.live == 16 && pool.capacity == 16 && pool.fullest == 16 && pool.bytes_used >= 16 * 36);

    uint32_t pass;
    uint64_t time, births = 0, trails = 1;
    for (pass = 0; ember_pass_name(pass); pass++) {
        OK(ember_world_pass_time(shop.world, 0, SHARDS, pass, &time));
        if (!strcmp(ember_pass_name(pass), "births")) births = time;
        if (!strcmp(ember_pass_name(pass), "trails")) trails = time;
    }
    CHECK(births > 0 && trails == 0);
    REFUSED(ember_world_pass_time(shop.world, 0, SHARDS, pass, &time), INVALID_ARGUMENT, "no pass");

    OK(ember_world_start_profiler(shop.world, NULL));
    OK(ember_world_step(shop.world, 0.01f, 0));
    OK(ember_world_profile(shop.world, &profile, sizeof profile));
    CHECK(profile.job_time > 0 && profile.counts.peak_live == info_of(shop).live);
    OK(ember_world_stop_profiler(shop.world));
    OK(ember_world_profile(shop.world, &profile, sizeof profile));
    CHECK(profile.effect_count == 0 && profile.counts.live == 0);
    close_workshop(shop);
}

int main(void) {
    directing();
    room();
    budgets();
    scenery();
    hooks();
    rollback();
    users();
    profiling();
    return 0;
}
