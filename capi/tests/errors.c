// Each mistake that a host can make is an error with a message.
#include "workshop.h"

static void null_pointers(Workshop shop) {
    uint32_t count;
    REFUSED(ember_world_create(NULL, NULL), NULL_POINTER, "`out`");
    REFUSED(ember_program_load(NULL, NULL, &shop.program), NULL_POINTER, "`path`");
    REFUSED(ember_program_load_baked(NULL, 9, NULL, &shop.program), NULL_POINTER, "`bytes`");
    REFUSED(ember_instance_spawn(shop.world, shop.program, NULL, NULL), NULL_POINTER, "`out`");
    REFUSED(ember_instance_set_transform(shop.world, shop.instance, NULL), NULL_POINTER, "`transform`");
    REFUSED(ember_instance_set_controls(shop.world, shop.instance, NULL), NULL_POINTER, "`controls`");
    REFUSED(ember_world_set_solids(shop.world, NULL, 2), NULL_POINTER, "`solids`");
    REFUSED(ember_world_events(shop.world, 0, NULL, sizeof(EmberEvent), 1, &count), NULL_POINTER, "`out`");
    REFUSED(ember_world_save(shop.world, NULL, NULL), NULL_POINTER, "`write`");
    REFUSED(ember_world_begin(shop.world, 1, 0, NULL), NULL_POINTER, "`jobs`");
    OK(ember_world_events(shop.world, 0, NULL, sizeof(EmberEvent), 0, &count));
    OK(ember_world_instances(shop.world, NULL, 0, &count));
    CHECK(count == 1 && info_of(shop).born == 0);
}

static void bad_values(Workshop shop) {
    EmberWorldDef def = {0};
    EmberWorld world = {0};
    REFUSED(ember_world_create(&def, &world), INVALID_ARGUMENT, "init function");
    OK(ember_world_def_init(&def, sizeof def));
    def.simd = 99;
    REFUSED(ember_world_create(&def, &world), INVALID_ARGUMENT, "`simd` cannot be 99");
    def.size += 8;
    REFUSED(ember_world_create(&def, &world), UNSUPPORTED, "later header");
    CHECK(world.id == 0);

    EmberTransform nowhere = ember_transform_at(NAN, 0, 0);
    uint32_t count;
    REFUSED(ember_instance_teleport(shop.world, shop.instance, &nowhere), INVALID_ARGUMENT, "transform");
    REFUSED(ember_instance_play(shop.world, shop.instance, ember_named("dance")), UNKNOWN_NAME, "clip");
    REFUSED(ember_instance_play(shop.world, shop.instance, ember_named("\xFF")), INVALID_ARGUMENT, "UTF-8");
    REFUSED(ember_instance_signal(shop.world, shop.instance, ember_indexed(1)), INVALID_ARGUMENT, "signal");
    REFUSED(ember_program_count(shop.program, 9, &count), INVALID_ARGUMENT, "no list 9");
    REFUSED(ember_world_step(shop.world, 1, 2), INVALID_ARGUMENT, "flags");
    REFUSED(ember_set_allocator(NULL, NULL, NULL), NULL_POINTER, "`allocate`");
}

static void calls_in_a_step(Workshop shop) {
    uint32_t jobs;
    uint64_t hash;
    REFUSED(ember_world_finish(shop.world), OUT_OF_ORDER, "no step");
    REFUSED(ember_world_run_job(shop.world, 0), OUT_OF_ORDER, "no step");
    OK(ember_world_begin(shop.world, 0.1f, 0, &jobs));
    REFUSED(ember_world_begin(shop.world, 0.1f, 0, &jobs), BUSY, "in a step");
    REFUSED(ember_world_state_hash(shop.world, &hash), BUSY, "in a step");
    REFUSED(ember_instance_remove(shop.world, shop.instance), BUSY, "in a step");
    REFUSED(ember_world_destroy(shop.world), BUSY, "in a step");
    REFUSED(ember_world_run_job(shop.world, jobs), INVALID_ARGUMENT, "no job");
    OK(ember_world_finish(shop.world));
    CHECK(info_of(shop).live >= 10);
}

static void stale_handles(void) {
    Workshop old = open_workshop(NULL, NULL);
    EmberInstance successor;
    OK(ember_instance_remove(old.world, old.instance));
    OK(ember_instance_spawn(old.world, old.program, NULL, &successor));
    REFUSED(ember_instance_stop(old.world, old.instance), STALE_HANDLE, "instance");
    REFUSED(ember_instance_stop(old.world, (EmberInstance){0}), STALE_HANDLE, "instance");
    close_workshop(old);

    Workshop new = open_workshop(NULL, NULL);
    REFUSED(ember_world_step(old.world, 1, 0), STALE_HANDLE, "world");
    REFUSED(ember_world_destroy(old.world), STALE_HANDLE, "world");
    REFUSED(ember_world_step((EmberWorld){new.program.id}, 1, 0), STALE_HANDLE, "world");
    REFUSED(ember_instance_spawn(new.world, old.program, NULL, &successor), STALE_HANDLE, "program");
    REFUSED(ember_world_restore(new.world, (EmberCheckpoint){0}), STALE_HANDLE, "checkpoint");

    // An instance outlives its program's handle.
    OK(ember_program_destroy(new.program));
    OK(ember_world_step(new.world, 0.1f, 0));
    CHECK(info_of(new).live >= 10 && info_of(new).program.id == 0);
    OK(ember_world_destroy(new.world));
}

static void keep(void *user, const uint8_t *bytes, size_t length) {
    Workshop *shop = user;
    OK(ember_world_load(shop->world, bytes, length, &shop->program, 1));
}

static void other_worlds(void) {
    Workshop one = open_workshop(NULL, NULL), two = open_workshop(NULL, NULL), three = open_workshop(NULL, NULL);
    REFUSED(ember_instance_remove(two.world, one.instance), STALE_HANDLE, "not of this world (in ember_instance_remove)");
    REFUSED(ember_instance_remove(one.world, two.instance), STALE_HANDLE, "not of this world");
    CHECK(info_of(one).program.id == one.program.id && info_of(two).program.id == two.program.id);

    // A checkpoint and a save take their instances' numbers with them, and those that come next.
    EmberCheckpoint checkpoint;
    OK(ember_checkpoint_create(&checkpoint));
    OK(ember_world_checkpoint(one.world, checkpoint));
    OK(ember_world_restore(two.world, checkpoint));
    OK(ember_world_save(one.world, keep, &three));
    EmberInstance next, again;
    OK(ember_instance_spawn(one.world, one.program, NULL, &next));
    for (int n = 0; n < 2; n++) {
        Workshop heir = n ? two : three;
        REFUSED(ember_instance_stop(heir.world, heir.instance), STALE_HANDLE, "not of this world");
        OK(ember_instance_stop(heir.world, one.instance));
        OK(ember_instance_spawn(heir.world, one.program, NULL, &again));
        CHECK(again.id == next.id);
        close_workshop(heir);
    }
    OK(ember_checkpoint_destroy(checkpoint));
    close_workshop(one);

    EmberWorldDef def;
    OK(ember_world_def_init(&def, sizeof def));
    def.tag = 77;
    one = open_workshop(&def, NULL), two = open_workshop(&def, NULL);
    CHECK(one.instance.id == two.instance.id);

    // An empty checkpoint has no tag to give.
    OK(ember_checkpoint_create(&checkpoint));
    OK(ember_world_restore(two.world, checkpoint));
    OK(ember_instance_spawn(two.world, two.program, NULL, &again));
    CHECK(again.id == one.instance.id);
    OK(ember_checkpoint_destroy(checkpoint));

    // A save of version 1 has none either, and the numbers that were stored with it hold.
    static uint8_t old[1 << 20];
    FILE *file = fopen("formats/tests/samples/v1/geyser.embersave", "rb");
    CHECK(file);
    size_t length = fread(old, 1, sizeof old, file);
    CHECK(!fclose(file));
    EmberProgram geyser;
    OK(ember_program_load("effects/native/geyser.ember", NULL, &geyser));
    OK(ember_world_load(two.world, old, length, &geyser, 1));
    OK(ember_instance_stop(two.world, (EmberInstance){1}));
    OK(ember_program_destroy(geyser));
    close_workshop(one);
    close_workshop(two);
}

static void bad_cameras(Workshop shop) {
    EmberView view;
    EmberViewDef good, def;
    uint32_t items;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&good, sizeof good));
    good.world = shop.world;
    OK(ember_view_fill(view, &good, &items));

    const EmberVec3 zero = {0, 0, 0}, twice = {0, 2, 0};
    const float zeros[16] = {0};
#define REFUSED_WITH(change, words) (def = good, def.change, REFUSED(ember_view_fill(view, &def, &items), INVALID_ARGUMENT, words))
    REFUSED_WITH(right = zero, "`right` has a length of 0");
    REFUSED_WITH(up = twice, "`up` has a length of 2");
    REFUSED_WITH(forward = zero, "`forward` has a length of 0");
    REFUSED_WITH(forward = good.up, "one plane");
    REFUSED_WITH(position.x = NAN, "not finite");
    REFUSED_WITH(pixel_size = -1, "`pixel_size`");
    REFUSED_WITH(view_projection = zeros, "`view_projection`");
    REFUSED_WITH(margin = NAN, "`margin`");
    REFUSED_WITH(lead = INFINITY, "`lead`");
    OK(ember_view_destroy(view));
}

static bool read_typo(void *user, const char *path, const uint8_t **bytes, size_t *length) {
    static const char text[] = "version = 1\n[[pools]]\ndrg = 1\n";
    (void)user, (void)path;
    *bytes = (const uint8_t *)text;
    *length = sizeof text - 1;
    return true;
}

static void expect_typo(void *user, const EmberDiagnostic *found) {
    CHECK(found->is_error && found->line == 3 && found->column == 1 && !strcmp(found->file, "typo.ember"));
    CHECK(!strcmp(found->code, "unknown-key") && strstr(found->message, "drg") && strstr(found->help, "drag"));
    ++*(int *)user;
}

static void bad_files(void) {
    int diagnostics = 0;
    EmberProgram program;
    EmberLoadDef def;
    OK(ember_load_def_init(&def, sizeof def));
    def.user = &diagnostics;
    def.read_file = read_typo;
    def.on_diagnostic = expect_typo;
    REFUSED(ember_program_load("typo.ember", &def, &program), BAD_FILE, "typo.ember:3:1: ");
    CHECK(diagnostics == 1);
    def.on_diagnostic = NULL;
    def.max_text_bytes = 5;
    REFUSED(ember_program_load("typo.ember", &def, &program), BAD_FILE, "the limit is 5");
    REFUSED(ember_program_load_baked((const uint8_t *)"text", 4, NULL, &program), BAD_FILE, "");

    OK(ember_load_def_init(&def, sizeof def));
    def.scale = NAN;
    REFUSED(ember_program_load(WORKSHOP, &def, &program), BAD_EFFECT, "scale");
}

int main(void) {
    Workshop shop = open_workshop(NULL, NULL);
    null_pointers(shop);
    bad_values(shop);
    calls_in_a_step(shop);
    bad_cameras(shop);
    close_workshop(shop);
    stale_handles();
    other_worlds();
    bad_files();
    return 0;
}
