// The program that `pica200 studio` becomes. Its arguments are the source, and the other options as JSON.
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdio>

#include "pica200/base/error.h"
#include "pica200/studio/server.h"

namespace {

void open_browser(std::string address) {
    std::string opener = "xdg-open";
    const std::array<char*, 3> arguments{opener.data(), address.data(), nullptr};
    // In a session of its own, the browser outlives the Ctrl+C that ends the studio.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    if (posix_spawnp(nullptr, opener.c_str(), nullptr, &attributes, arguments.data(), environ) != 0)
        fmt::print(stderr, "There is no xdg-open to start a browser, so open that address yourself.\n");
    posix_spawnattr_destroy(&attributes);
}

}  // namespace

int main(int argc, char** argv) {
    using namespace pica200;
    try {
        if (argc != 3) throw Error({.cause = "this is the server of the studio", .remedy = "run `pica200 studio`"});
        const Json settings = Json::parse(argv[2], "options").placed_at_option("options");
        studio::Session session(argv[1], settings.at("options"));
        studio::serve(session, settings.at("port").integer(), [&](const std::string& address) {
            fmt::print("{}\n", address);
            std::fflush(stdout);
            fmt::print(stderr, "The studio is at that address until you press Ctrl+C.\n");
            if (settings.at("open").boolean()) open_browser(address);
        });
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "pica200: {}\n", error.what());
        return 2;
    }
}
