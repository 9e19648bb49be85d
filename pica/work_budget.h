#pragma once

#include "pica200/base/integers.h"

namespace pica200 {

/// Bounds the time that a frame can take. A step is about what a pixel costs.
class WorkBudget {
public:
    explicit WorkBudget(u64 limit) : limit_(limit) {}

    [[nodiscard]] u64 left() const { return limit_ - spent_; }
    void renew() { spent_ = 0; }
    void spend(u64 steps) {
        if (steps > left()) refuse();
        spent_ += steps;
    }
    [[noreturn]] void refuse() const;

private:
    u64 limit_;
    u64 spent_ = 0;
};

}  // namespace pica200
