#include "program.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

namespace pica200::test {

ProgramRun run_in(const ScratchFolder& folder, const std::string& command) {
    const ScratchFolder streams;
    const std::string line = fmt::format("cd '{}' && export PATH='{}':\"$PATH\" && ({}\n) </dev/null >'{}' 2>'{}'",
                                         folder.path().string(), Path(PICA200_PROGRAM).parent_path().string(), command,
                                         (streams / "out").string(), (streams / "err").string());
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read_text_file(streams / "out", kMaxFileBytes), read_text_file(streams / "err")};
}

}  // namespace pica200::test
