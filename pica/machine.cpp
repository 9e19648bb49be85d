#include "pica200/pica/machine.h"

#include <fmt/core.h>

#include "pica200/base/error.h"

namespace pica200 {

void WorkBudget::refuse() const {
    throw Error(
        {.cause = fmt::format("the frame needs more than {} steps (pixels, commands and shader instructions)", limit_),
         .remedy = "check the vertex counts, sizes and shader loops; a console would take many seconds"});
}

Machine::Machine(const GpuOptions& options)
    : isa(isa_named(options.isa)),
      workers(options.threads),
      budget(options.work_limit),
      memory([this](AddressRange range) {
          textures.forget(range);
          untested_depths.erase(untested_depths.lower_bound(range.start), untested_depths.lower_bound(range.end()));
      }) {}

void Machine::expect_flushed(std::string_view part, std::string_view event) {
    if (!unflushed_target) return;
    report.raise(rules::kMissingFlush, part,
                 fmt::format("{} while pixels of the target at {:#010x} may still be in the framebuffer cache", event,
                             unflushed_target->start));
    unflushed_target.reset();
}

}  // namespace pica200
