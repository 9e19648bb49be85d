#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "pica200/base/error.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/options/scene_options.h"

namespace pica200::cli {
namespace {

class StudioCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"studio",
                "Tune presets and edit sequences in a live preview, in the browser",
                {"studio", "studio Knight.glb --preset cel-hull", "studio battle.json --port 8200 --no-open"}};
    }

    void declare(Options& options) override {
        declare_source(options, source_);
        options.whole("--port", "N", "Listen on this port of 127.0.0.1; a free one by default", port_, 0, 65535);
        options.flag("--no-open", "Print the address without opening a browser", stays_closed_);
        scene_.declare(options);
    }

    /// Becomes the server, which is a program of its own (see studio/CMakeLists.txt).
    Exit run() override {
        const Path server = real_path("/proc/self/exe").replace_filename("pica200-studio");
        const Json settings = Json::object({{"options", scene_.json()}, {"port", port_}, {"open", !stays_closed_}});
        execl(server.c_str(), server.c_str(), source_.c_str(), settings.dump().c_str(), nullptr);
        throw Error({.file = server.string(),
                     .cause = std::string("cannot start the studio's server: ") + std::strerror(errno),
                     .remedy = "keep pica200-studio in the same folder as pica200"});
    }

private:
    std::string source_;
    SceneOptions scene_;
    u32 port_ = 0;
    bool stays_closed_ = false;
};

}  // namespace

std::unique_ptr<Command> make_studio_command() { return std::make_unique<StudioCommand>(); }

}  // namespace pica200::cli
