// The static library beside another Rust one: each has its own allocator.
#include "../check.h"

size_t neighbour_count(size_t bytes);

static size_t blocks;

// The blocks of an empty frame are aligned no further than malloc's.
static void *allocate(void *user, size_t size, size_t alignment) {
    CHECK(user == &blocks && alignment <= 16);
    blocks++;
    return malloc(size);
}

static void deallocate(void *user, void *memory, size_t size, size_t alignment) {
    (void)user, (void)size, (void)alignment;
    free(memory);
}

int main(void) {
    CHECK(neighbour_count(100) == 100);
    OK(ember_set_allocator(allocate, deallocate, &blocks));
    CHECK(neighbour_count(100000) == 100000 && blocks == 0);
    EmberFrame frame;
    OK(ember_frame_create(&frame));
    CHECK(blocks > 0);
    OK(ember_frame_destroy(frame));
    return 0;
}
