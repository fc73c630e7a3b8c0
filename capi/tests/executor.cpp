// executor FILE HASH: a C++ host with its own archive, whose job system the world calls.
#include <atomic>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

namespace {

struct Archive {
    std::map<std::string, std::vector<uint8_t>> files;
    int open = 0;

    EmberLoadDef def() {
        EmberLoadDef def;
        OK(ember_load_def_init(&def, sizeof def));
        def.user = this;
        def.read_file = [](void *user, const char *path, const uint8_t **bytes, size_t *length) {
            auto &archive = *static_cast<Archive *>(user);
            auto file = archive.files.find(path);
            if (file == archive.files.end()) return false;
            *bytes = file->second.data();
            *length = file->second.size();
            archive.open++;
            return true;
        };
        def.release_file = [](void *user, const uint8_t *, size_t) { static_cast<Archive *>(user)->open--; };
        def.list_folder = [](void *user, const char *folder, EmberAddEntryFn add, void *listing) {
            CHECK(*folder == '\0');
            for (const auto &file : static_cast<Archive *>(user)->files) add(listing, file.first.c_str(), false);
        };
        return def;
    }
};

struct JobSystem {
    EmberWorld world{};
    std::atomic<uint32_t> jobs_run{0};

    void run(uint32_t count, EmberJobFn job, void *context) {
        CHECK(count > 1);
        REFUSED(ember_world_trim(world), BUSY, "in use");
        REFUSED(ember_world_destroy(world), BUSY, "in use");
        std::atomic<uint32_t> next{0};
        std::vector<std::thread> threads;
        for (int n = 0; n < 3; n++) {
            threads.emplace_back([&] {
                for (uint32_t index; (index = next++) < count; jobs_run++) job(context, index);
            });
        }
        for (auto &thread : threads) thread.join();
    }
};

}  // namespace

int main(int argc, char **argv) {
    CHECK(argc == 3 && ember_abi_version() >= EMBER_ABI_VERSION);
    std::ifstream file(argv[1], std::ios::binary);
    Archive archive;
    archive.files["Rain.ember"].assign(std::istreambuf_iterator<char>(file), {});

    // The letter case is wrong, so only the listing finds it.
    const EmberLoadDef load = archive.def();
    EmberProgram program;
    REFUSED(ember_program_load("snow.ember", &load, &program), BAD_FILE, "snow.ember: cannot read");
    OK(ember_program_load("rain.ember", &load, &program));
    CHECK(archive.open == 0);

    JobSystem jobs;
    EmberWorldDef def;
    OK(ember_world_def_init(&def, sizeof def));
    def.simd = EMBER_SIMD_PORTABLE;
    def.run_jobs_user = &jobs;
    def.run_jobs = [](void *user, uint32_t count, EmberJobFn job, void *context) {
        static_cast<JobSystem *>(user)->run(count, job, context);
    };
    OK(ember_world_create(&def, &jobs.world));
    play_reference(jobs.world, program, [](EmberWorld world) { OK(ember_world_step(world, 1.0f / 60, 0)); }, argv[2]);
    printf("%" PRIu32 " jobs on other threads\n", jobs.jobs_run.load());
    CHECK(jobs.jobs_run > 60);

    OK(ember_world_destroy(jobs.world));
    OK(ember_program_destroy(program));
}
