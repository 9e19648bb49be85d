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
      budget(options.work_limit, [this] { finish_draws(); }),
      memory(
          [this](AddressRange range) {
              textures.forget(range);
              untested_depths.erase(untested_depths.lower_bound(range.start), untested_depths.lower_bound(range.end()));
          },
          [this](AddressRange range) { finish_draws_into(range); }) {}

void Machine::count_fragments(const RasterTotals& totals) {
    budget.spend(totals.fragments);
    counters.fragments += totals.fragments;
    counters.fragments_passed += totals.fragments_passed;
    registers[reg::kGasMaxFeedback] = std::max(registers[reg::kGasMaxFeedback], totals.densest_gas);
}

void Machine::expect_flushed(std::string_view part, std::string_view event) {
    if (!unflushed_target) return;
    report.raise(rules::kMissingFlush, part,
                 fmt::format("{} while pixels of the target at {:#010x} may still be in the framebuffer cache", event,
                             unflushed_target->start));
    unflushed_target.reset();
}

}  // namespace pica200
