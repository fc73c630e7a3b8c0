// A renderer gets all that it needs, from a world and from a frame.
#include "workshop.h"

static void looks(EmberProgram program) {
    EmberProgramInfo info;
    OK(ember_program_info(program, &info, sizeof info));
    CHECK(!strcmp(info.name, "Workshop") && info.axes.up.y == 1 && info.looping && !info.srgb);
    uint32_t index;
    const char *text;
    OK(ember_program_find(program, EMBER_LIST_POOLS, "shards", &index));
    OK(ember_program_name(program, EMBER_LIST_CLIPS, 0, &text));
    CHECK(index == SHARDS && !strcmp(text, "fire"));
    OK(ember_program_property(program, 0, &text));
    CHECK(!strcmp(text, "emberlane"));

    EmberPool pool;
    EmberCell cell;
    EmberTexture texture;
    OK(ember_program_pool(program, SPARKS, &pool, sizeof pool));
    CHECK(pool.geometry == EMBER_GEOMETRY_SPRITE && pool.blend == EMBER_BLEND_ADDITIVE && pool.sorted);
    CHECK(pool.trail_points == 4 && pool.mesh == EMBER_NONE && pool.cell_count == 1);
    OK(ember_program_cell(program, SPARKS, 0, &cell, sizeof cell));
    OK(ember_program_texture(program, pool.texture, &texture, sizeof texture));
    CHECK(cell.span.x == 0.5f && texture.nearest && texture.wrap[1] == EMBER_WRAP_MIRROR);
    // The file is missing, so this is the placeholder: a disc.
    const uint8_t *middle = texture.pixels + 4 * (texture.height / 2 * texture.width + texture.width / 2);
    CHECK(middle[3] > 200 && texture.pixels[4 * texture.width * texture.height - 1] == 0);
    EmberTexture freed;
    OK(ember_program_free_pixels(program));
    OK(ember_program_texture(program, pool.texture, &freed, sizeof freed));
    CHECK(!freed.pixels && freed.width == texture.width && freed.height == texture.height);

    EmberMesh mesh;
    EmberMeshPart part;
    OK(ember_program_pool(program, SHARDS, &pool, sizeof pool));
    OK(ember_program_mesh(program, pool.mesh, &mesh, sizeof mesh));
    OK(ember_program_mesh_part(program, pool.mesh, 0, &part, sizeof part));
    CHECK(pool.capacity == 16 && mesh.vertex_count == 3 && mesh.positions[mesh.indices[2]].y == 1 && !mesh.uvs);
    CHECK(mesh.part_count == 1 && part.texture == 0 && part.color.g == 0.5f);
}

// The shards are on the lower layer, so they come first.
static void items(EmberView view, Workshop shop) {
    EmberItem item;
    const EmberModel *models;
    uint32_t count;
    OK(ember_view_item(view, 0, &item, sizeof item));
    OK(ember_view_models(view, 0, &models, &count));
    CHECK(item.pool == SHARDS && item.count == 2 && count == 2 && models[1].transform.origin.x == 5);
    CHECK(near(models[0].transform.x.y, 1) && near(models[0].transform.y.x, -2));
    CHECK(near(models[0].transform.z.z, 3));

    EmberColumns columns;
    const float *goal[4];
    OK(ember_view_columns(view, 0, 0, &columns, sizeof columns));
    CHECK(columns.size[1] == 1 && columns.height[1] == 2 && columns.depth[1] == 3 && near(columns.rotation[2][1], 1.571f));
    OK(ember_view_attribute(view, 0, 0, "goal", goal));
    CHECK(goal[0][1] == 2 && goal[1][1] == 4 && goal[2][1] == 6 && !goal[3]);
    REFUSED(ember_view_attribute(view, 1, 0, "goal", goal), UNKNOWN_NAME, "no attribute `goal`");
    REFUSED(ember_view_attribute(view, 0, 0, NULL, goal), NULL_POINTER, "name");

    const EmberParticleIndex *order;
    const EmberQuad *quads, *trails;
    const float *past[3];
    OK(ember_view_item(view, 1, &item, sizeof item));
    CHECK(item.program.id == shop.program.id && item.instance.id == shop.instance.id && item.layer == 1);
    OK(ember_view_columns(view, 1, 0, &columns, sizeof columns));
    CHECK(columns.count == item.count && item.count >= 10 && (uintptr_t)columns.size % 64 == 0);
    CHECK(!columns.packed_color != !columns.color[0] && !columns.tail[0] && !columns.depth && !columns.rotation[0]);
    OK(ember_view_trail_sample(view, 1, 0, columns.trail_sample_count - 1, past));
    OK(ember_view_trails(view, 1, &trails, &count));
    CHECK(count == 3 * item.count && trails[count - 1].corners[3].color.a == 0);
    OK(ember_view_order(view, 1, &order, &count));
    CHECK(count == item.count);
    OK(ember_view_quads(view, 1, &quads, &count));
    CHECK(count == item.count);
    for (uint32_t n = 0; n < count; n++) {
        uint32_t lane = order[n].lane;
        const EmberVertex *corners = quads[n].corners;
        float y = columns.position[1][lane];
        CHECK(n == 0 || columns.age[lane] <= columns.age[order[n - 1].lane]);
        CHECK(near(y, 3 + columns.age[lane]) && past[1][lane] <= y && y < item.bounds.max.y);
        CHECK(near((corners[0].position.y + corners[2].position.y) / 2, y) && corners[2].uv.x == 0.5f);
    }
    REFUSED(ember_view_item(view, 2, &item, sizeof item), INVALID_ARGUMENT, "no item 2");
    REFUSED(ember_view_columns(view, 1, item.run_count, &columns, sizeof columns), INVALID_ARGUMENT, "no run");
}

static void views(Workshop shop) {
    EmberTransform place = ember_transform_at(5, 3, 0);
    OK(ember_instance_teleport(shop.world, shop.instance, &place));
    const float aim[] = {1, 2, 3};
    OK(ember_instance_set_vector_parameter(shop.world, shop.instance, "aim", aim, 3));
    CHECK(ember_instance_set_vector_parameter(shop.world, shop.instance, "aim", aim, 2) != EMBER_STATUS_OK);
    REFUSED(ember_instance_set_vector_parameter(shop.world, shop.instance, "aim", NULL, 3), NULL_POINTER, "parts");
    REFUSED(ember_instance_set_vector_parameter(shop.world, shop.instance, "arm", aim, 3), UNKNOWN_NAME, "");
    OK(ember_instance_emit(shop.world, shop.instance, 1, 2));
    OK(ember_world_step(shop.world, 0.2f, 0));

    EmberView view;
    EmberViewDef def;
    EmberItem item;
    uint32_t count;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&def, sizeof def));
    def.position.z = 10;
    def.world = shop.world;
    OK(ember_view_fill(view, &def, &count));
    CHECK(count == 2);
    items(view, shop);

    OK(ember_frame_create(&def.frame));
    OK(ember_frame_copy(def.frame, shop.world));
    OK(ember_world_unload(shop.world, shop.program));
    REFUSED(ember_view_item(view, 0, &item, sizeof item), STALE_HANDLE, "has changed");
    REFUSED(ember_view_fill(view, &def, &count), INVALID_ARGUMENT, "not both");
    def.world.id = 0;
    const float around_the_origin[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    def.view_projection = around_the_origin;
    OK(ember_view_fill(view, &def, &count));
    CHECK(count == 0);
    def.view_projection = NULL;
    OK(ember_view_fill(view, &def, &count));
    items(view, shop);

    OK(ember_frame_destroy(def.frame));
    REFUSED(ember_view_item(view, 0, &item, sizeof item), STALE_HANDLE, "frame");
    OK(ember_view_destroy(view));
}

// Two programs with one image are one batch, which several jobs write.
static void batches(void) {
    EmberWorld world;
    EmberProgram programs[2];
    OK(ember_world_create(NULL, &world));
    for (int n = 0; n < 2; n++) {
        EmberInstance instance;
        OK(ember_program_load("effects/aurora/mist.mdl", NULL, &programs[n]));
        OK(ember_instance_spawn(world, programs[n], NULL, &instance));
    }
    OK(ember_world_step(world, 1.0f, 0));

    EmberView view;
    EmberViewDef def;
    EmberListInfo list;
    EmberDrawBatch batch;
    uint32_t count;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&def, sizeof def));
    def.world = world;
    def.position.z = 10;
    OK(ember_frame_create(&def.frame));
    OK(ember_frame_copy_drawn(def.frame, &def, false));
    def.world.id = 0;
    OK(ember_view_fill(view, &def, &count));
    REFUSED(ember_view_batch(view, 0, &batch, sizeof batch), INVALID_ARGUMENT, "not been listed");
    OK(ember_view_list(view, NULL, &list, sizeof list));
    OK(ember_view_batch(view, 0, &batch, sizeof batch));
    CHECK(count == 2 && list.batch_count == 1 && list.index_count > 0 && list.index_count / 6 == list.vertex_count / 4);
    CHECK(batch.kind == EMBER_DRAW_KIND_TRIANGLES && batch.count == list.index_count && batch.texture == 0);

    // No more room than it asks for, so that the sanitizer sees any write past it.
    EmberBuffersDef buffers;
    OK(ember_buffers_def_init(&buffers, sizeof buffers));
    buffers.vertices = malloc(list.vertex_count * sizeof *buffers.vertices);
    buffers.indices = malloc(list.index_count * sizeof *buffers.indices);
    buffers.vertex_count = list.vertex_count;
    REFUSED(ember_view_write(view, &buffers, 0, 1), INVALID_ARGUMENT, "`indices` has room for 0");
    buffers.index_count = list.index_count;
    REFUSED(ember_view_write(view, &buffers, 3, 3), INVALID_ARGUMENT, "no job 3");
    for (uint32_t job = 0; job < 3; job++) OK(ember_view_write(view, &buffers, 2 - job, 3));
    const uint32_t *index = buffers.indices;
    for (uint32_t item = 0; item < 2; item++) {
        const EmberQuad *quads;
        OK(ember_view_quads(view, item, &quads, &count));
        for (uint32_t n = 0; n < count; n++, index += 6) {
            EmberPackedVertex ours = buffers.vertices[index[2]];
            EmberVertex theirs = quads[n].corners[2];
            CHECK(near(ours.position.x, theirs.position.x) && near(ours.uv.y, theirs.uv.y));
        }
    }
    CHECK(index == buffers.indices + list.index_count);
    free(buffers.vertices);
    free(buffers.indices);

    EmberListDef records;
    OK(ember_list_def_init(&records, sizeof records));
    records.sprite_records = true;
    OK(ember_program_set_texture_id(programs[1], 0, 77));
    REFUSED(ember_program_set_texture_id(programs[1], 9, 77), INVALID_ARGUMENT, "no texture 9");
    OK(ember_view_list(view, &records, &list, sizeof list));
    OK(ember_view_batch(view, 1, &batch, sizeof batch));
    CHECK(list.batch_count == 2 && list.vertex_count == 0 && batch.first + batch.count == list.sprite_count);
    CHECK(batch.kind == EMBER_DRAW_KIND_SPRITES && batch.texture_id == 77 && batch.program.id == programs[1].id);

    OK(ember_view_destroy(view));
    OK(ember_frame_destroy(def.frame));
    OK(ember_world_destroy(world));
    for (int n = 0; n < 2; n++) OK(ember_program_destroy(programs[n]));
}

static void chains(void) {
    Workshop shop;
    OK(ember_world_create(NULL, &shop.world));
    OK(ember_program_load("capi/tests/chains.ember", NULL, &shop.program));
    OK(ember_instance_spawn(shop.world, shop.program, NULL, &shop.instance));
    OK(ember_world_step(shop.world, 0.27f, 0));

    EmberView view;
    EmberViewDef def;
    const uint32_t *lengths;
    const EmberQuad *quads;
    uint32_t count;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&def, sizeof def));
    def.world = shop.world;
    OK(ember_view_fill(view, &def, &count));
    CHECK(count == 2);
    OK(ember_view_chain_lengths(view, 0, &lengths, &count));
    CHECK(count == 0);
    OK(ember_view_chain_lengths(view, 1, &lengths, &count));
    CHECK(count == 2 && lengths[0] == 5 && lengths[1] == 5);
    OK(ember_view_quads(view, 1, &quads, &count));
    CHECK(count == 2 * 4);
    OK(ember_view_destroy(view));
    close_workshop(shop);
}

// The pools of shaded.ember, which are drawn in this order.
enum { SMOKE, STREAMER, LAMP, DART };

static void shaded_pools(EmberProgram program) {
    EmberPool pool;
    EmberMaterial material;
    OK(ember_program_pool(program, SMOKE, &pool, sizeof pool));
    OK(ember_program_material(program, SMOKE, &material, sizeof material));
    CHECK(pool.blend == EMBER_BLEND_PREMULTIPLIED && material.shaded && material.erodes && material.blends_frames);
    CHECK(material.detail == 1 && material.detail_id != 0 && material.detail_tiling.y == 3);
    CHECK(material.normal_map == EMBER_NONE && material.near_fade == 2 && !material.refracts && !material.ribbon);
    OK(ember_program_pool(program, STREAMER, &pool, sizeof pool));
    CHECK(pool.geometry == EMBER_GEOMETRY_RIBBON && pool.trail_points == 0);
    OK(ember_program_pool(program, LAMP, &pool, sizeof pool));
    CHECK(pool.geometry == EMBER_GEOMETRY_LIGHT);
    REFUSED(ember_program_material(program, LAMP, &material, sizeof material), INVALID_ARGUMENT, "no material");
    REFUSED(ember_program_material(program, 9, &material, sizeof material), INVALID_ARGUMENT, "no pool 9");
    OK(ember_program_pool(program, DART, &pool, sizeof pool));
    CHECK(pool.facing == EMBER_FACING_VELOCITY);
}

static void shaded_items(EmberView view) {
    EmberColumns columns;
    EmberRibbons ribbons;
    OK(ember_view_columns(view, SMOKE, 0, &columns, sizeof columns));
    CHECK(columns.frame[0] == 1 && columns.next_frame[0] == 2 && near(columns.frame_share[0], 0.5f));
    CHECK(near(columns.shading[0][0], 0.25f) && !columns.shading[2] && columns.shading_constants.edge_width == 0.125f);
    CHECK(!columns.direction[0] && !columns.distance);
    OK(ember_view_ribbons(view, SMOKE, &ribbons, sizeof ribbons));
    CHECK(ribbons.vertex_count == 0 && ribbons.index_count == 0 && !ribbons.shading);
    OK(ember_view_columns(view, DART, 0, &columns, sizeof columns));
    CHECK(near(columns.direction[1][0], 2));

    OK(ember_view_columns(view, STREAMER, 0, &columns, sizeof columns));
    OK(ember_view_ribbons(view, STREAMER, &ribbons, sizeof ribbons));
    CHECK(columns.distance[0] > 0 && ribbons.index_count == 6 * 3 && ribbons.vertex_count == 8);
    EmberPackedVertex head = ribbons.vertices[ribbons.indices[0]], tail = ribbons.vertices[ribbons.indices[17]];
    CHECK(near(head.position.y, 1) && near(tail.position.y, 0.2f) && near(tail.uv.x - head.uv.x, 1.6f));
    CHECK(ribbons.shading[7].along == 1 && ribbons.shading[7].inputs.custom[0] == 7);
}

static void shaded_batches(EmberView view) {
    EmberListInfo list;
    const EmberLight *lights;
    uint32_t count;
    REFUSED(ember_view_lights(view, &lights, &count), INVALID_ARGUMENT, "not been listed");
    OK(ember_view_list(view, NULL, &list, sizeof list));
    OK(ember_view_lights(view, &lights, &count));
    CHECK(count == 1 && lights[0].radius == 3 && lights[0].color.x == 4);
    CHECK(list.batch_count == 3 && list.vertex_count == 4 + 8 + 4 && list.shading_count == 4 + 8);

    // A program whose header has no shading records still gets its vertices.
    EmberBuffersDef buffers;
    OK(ember_buffers_def_init(&buffers, offsetof(EmberBuffersDef, shading)));
    buffers.vertices = malloc((buffers.vertex_count = list.vertex_count) * sizeof *buffers.vertices);
    buffers.indices = malloc((buffers.index_count = list.index_count) * sizeof *buffers.indices);
    OK(ember_view_write(view, &buffers, 0, 1));
    buffers.size = sizeof buffers;
    buffers.shading = malloc(list.shading_count * sizeof *buffers.shading);
    buffers.shading_count = 1;
    REFUSED(ember_view_write(view, &buffers, 0, 1), INVALID_ARGUMENT, "`shading` has room for 1");
    buffers.shading_count = list.shading_count;
    for (uint32_t job = 0; job < 3; job++) OK(ember_view_write(view, &buffers, job, 3));
    EmberShadingRecord corner = buffers.shading[2];
    CHECK(corner.local.x == 1 && corner.cell[0].x == 0.25f && corner.next_cell[1].x == 0.75f);
    CHECK(near(corner.inputs.erosion, 0.25f) && near(corner.frame_share, 0.5f));

    EmberDrawBatch batch;
    EmberMaterial material;
    OK(ember_view_batch(view, 1, &batch, sizeof batch));
    OK(ember_view_material(view, 1, &material, sizeof material));
    CHECK(material.ribbon && material.custom_count == 1 && material.wrap[0] == EMBER_WRAP_REPEAT);
    uint32_t last = buffers.indices[batch.first + batch.count - 1];
    EmberShadingRecord tail = buffers.shading[batch.first_shading + last - batch.first_vertex];
    CHECK(tail.along == 1 && tail.local.x == buffers.vertices[last].uv.x);
    REFUSED(ember_view_material(view, 3, &material, sizeof material), INVALID_ARGUMENT, "no batch 3");
    free(buffers.vertices);
    free(buffers.indices);
    free(buffers.shading);
}

static void shaded(void) {
    Workshop shop;
    OK(ember_world_create(NULL, &shop.world));
    OK(ember_program_load("capi/tests/shaded.ember", NULL, &shop.program));
    OK(ember_instance_spawn(shop.world, shop.program, NULL, &shop.instance));
    OK(ember_world_step(shop.world, 0.5f, 0));
    shaded_pools(shop.program);

    EmberView view;
    EmberViewDef def;
    uint32_t count;
    OK(ember_view_create(&view));
    OK(ember_view_def_init(&def, sizeof def));
    def.world = shop.world;
    def.position.z = 10;
    OK(ember_view_fill(view, &def, &count));
    CHECK(count == 4);
    shaded_items(view);
    shaded_batches(view);
    OK(ember_view_destroy(view));
    close_workshop(shop);
}

static void baked_and_converted(void) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen("formats/native/tests/samples/v1.emberc", "rb");
    CHECK(file != NULL);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    const EmberAxes x_up = {{1, 0, 0}, true, false, false};
    EmberLoadDef def;
    OK(ember_load_def_init(&def, sizeof def));
    def.axes = &x_up;
    EmberProgram program;
    EmberProgramInfo info;
    EmberTexture texture;
    OK(ember_program_load_baked(bytes, length, &def, &program));
    OK(ember_program_info(program, &info, sizeof info));
    OK(ember_program_texture(program, 0, &texture, sizeof texture));
    CHECK(info.axes.up.x == 1 && info.axes.left_handed && !strcmp(texture.name, "spark.png") && !texture.pixels);
    OK(ember_program_destroy(program));
}

int main(void) {
    Workshop shop = open_workshop(NULL, NULL);
    looks(shop.program);
    views(shop);
    close_workshop(shop);
    batches();
    chains();
    shaded();
    baked_and_converted();
    return 0;
}
