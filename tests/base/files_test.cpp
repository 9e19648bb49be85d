#include "pica200/base/files.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>
#include <thread>

#include "pica200/base/os/interrupts.h"
#include "pica200/base/output/output_files.h"
#include "support/catch.h"
#include "support/scratch.h"

using namespace pica200;
using test::error_from;
using Names = std::vector<std::string>;

TEST_CASE("Reading names the file and the cause", "[files]") {
    const test::ScratchFolder folder;
    const Path file = folder.write("ten", "0123456789");
    CHECK(read_text_file(file, 10) == "0123456789");
    CHECK(read_file(folder.write("empty", "")).empty());
    CHECK_THAT(error_from([&] { read_file(file, 9); }), has_text("ten: the file is larger than the limit of 9 bytes"));
    CHECK_THAT(error_from([&] { read_file(folder / "absent"); }), has_text("absent: cannot read the file: No such"));
    CHECK_THAT(error_from([&] { read_file(folder.path()); }), has_text("name a file, not a folder"));
    CHECK_THAT(error_from([] { read_file("/dev/zero", kMebibyte); }), has_text("limit of 1 MiB"));
}

TEST_CASE("Outputs appear together or not at all", "[files]") {
    const test::ScratchFolder folder;
    folder.write("a", "old");
    {
        OutputFiles outputs;
        outputs.add(folder / "a", "new", MissingFolder::Refuse, Replacing::AnyKind);
        outputs.add(folder / "deep/b", "new", MissingFolder::Create);
        SECTION("abandoned") {
            CHECK_THAT(error_from([&] { outputs.add(folder / "no/c", "new"); }), has_text("folder does not exist"));
        }
        SECTION("a full device") {
            outputs.add("/dev/full", "new");
            CHECK_THAT(error_from([&] { outputs.commit(); }), has_text("No space left"));
        }
        SECTION("committed") {
            outputs.commit();
            CHECK(folder.files() == Names{"a", "deep/b"});
            CHECK(read_text_file(folder / "a") == "new");
            return;
        }
    }
    CHECK(folder.files() == Names{"a"});
    CHECK(read_text_file(folder / "a") == "old");
}

TEST_CASE("An output is never an input, a folder or another output", "[files]") {
    const test::ScratchFolder folder;
    std::filesystem::create_symlink(folder.write("model", "precious"), folder / "link");
    OutputFiles outputs;
    outputs.protect(folder / "model");
    CHECK_THAT(error_from([&] { outputs.add(folder / "link", "x"); }), has_text("would overwrite an input"));
    CHECK_THAT(error_from([&] { outputs.add(folder.path(), "x"); }), has_text("Is a directory"));
    outputs.add(folder / "out", "x");
    CHECK_THAT(error_from([&] { outputs.add(folder / "./out", "x"); }), has_text("two outputs"));
    CHECK_THAT(error_from([&] { outputs.protect(folder / "out"); }), has_text("would overwrite an input"));
}

TEST_CASE("A removal waits for the commit, spares an input, and takes a link and not its file", "[files]") {
    const test::ScratchFolder folder;
    std::filesystem::create_symlink(folder.write("input", "precious"), folder / "link");
    OutputFiles outputs;
    outputs.protect(folder / "input");
    CHECK_THAT(error_from([&] { outputs.remove(folder / "input"); }), has_text("an input"));
    outputs.remove(folder / "link");
    CHECK(folder.files() == Names{"input", "link"});
    outputs.commit();
    CHECK(folder.files() == Names{"input"});
}

TEST_CASE("Outputs that outgrow their memory arrive whole, and wait unseen", "[files]") {
    const test::ScratchFolder folder;
    std::mt19937 random(11);
    std::vector<Bytes> contents(200);
    OutputFiles outputs(5000);
    for (std::size_t i = 0; i < contents.size(); ++i) {
        contents[i].resize(random() % 300 * (random() % 4));
        for (u8& byte : contents[i]) byte = static_cast<u8>(random());
        outputs.add(folder / "deep" / std::to_string(i), contents[i], MissingFolder::Create);
    }
    CHECK(std::filesystem::is_empty(folder.path()));
    outputs.commit();
    CHECK(folder.files().size() == contents.size());
    for (std::size_t i = 0; i < contents.size(); ++i)
        REQUIRE(read_file(folder / "deep" / std::to_string(i)) == contents[i]);
}

TEST_CASE("An interrupt on any thread waits until the work is done", "[files]") {
    const test::ScratchFolder folder;
    const pid_t child = fork();
    if (child == 0) {
        std::signal(SIGTERM, SIG_DFL);
        without_interrupts([&] {
            std::thread([] { raise(SIGTERM); }).join();
            std::filesystem::create_directory(folder / "done");
        });
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM));
    CHECK(std::filesystem::exists(folder / "done"));
}

TEST_CASE("Replacing a file keeps its links and permissions", "[files]") {
    namespace fs = std::filesystem;
    const test::ScratchFolder folder;
    const Path file = folder.write("file", "old");
    fs::permissions(file, fs::perms::owner_all);
    fs::create_symlink(file, folder / "link");
    write_file(folder / "link", "new");
    CHECK(read_text_file(file) == "new");
    CHECK(fs::status(file).permissions() == fs::perms::owner_all);
}

TEST_CASE("Pipes work as inputs and outputs", "[files]") {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    write_file("/dev/fd/" + std::to_string(ends[1]), "through");
    close(ends[1]);
    CHECK(read_text_file("/dev/fd/" + std::to_string(ends[0])) == "through");
    close(ends[0]);
}

TEST_CASE("An interrupted or failed write leaves the folder as it was", "[files]") {
    const test::ScratchFolder folder;
    folder.write("a", "old");
    const bool interrupted = GENERATE(true, false);
    const pid_t child = fork();
    if (child == 0) {
        std::signal(SIGINT, SIG_DFL);
        std::signal(SIGXFSZ, SIG_IGN);
        const rlimit room{100, 100};
        setrlimit(RLIMIT_FSIZE, &room);
        OutputFiles outputs;
        outputs.add(folder / "b", "fits");
        if (interrupted) raise(SIGINT);
        outputs.add(folder / "a", Bytes(1000), MissingFolder::Refuse, Replacing::AnyKind);
        _exit(error_from([&] { outputs.commit(); }) == "no error" ? 0 : 2);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK((interrupted ? WIFSIGNALED(status) : WEXITSTATUS(status) == 2));
    CHECK(folder.files() == Names{"a"});
    CHECK(read_text_file(folder / "a") == "old");
}
