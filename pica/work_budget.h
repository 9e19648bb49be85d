#pragma once

#include <functional>

#include "pica200/base/integers.h"

namespace pica200 {

/// Bounds the time that a frame can take. A step is about what a pixel costs.
class WorkBudget {
public:
    /// `settle` must release what is reserved, and spend what was really needed.
    WorkBudget(u64 limit, std::function<void()> settle) : limit_(limit), settle_(std::move(settle)) {}

    [[nodiscard]] u64 left() const { return limit_ - spent_; }
    void renew() { spent_ = 0; }
    void spend(u64 steps) {
        if (steps > left() - reserved_) settle_();
        if (steps > left()) refuse();
        spent_ += steps;
    }
    /// Sets aside the most that some work in progress can need, if that much is left.
    bool reserve(u64 steps) {
        const bool fits = steps <= left() - reserved_;
        if (fits) reserved_ += steps;
        return fits;
    }
    void release() { reserved_ = 0; }
    [[noreturn]] void refuse() const;

private:
    u64 limit_;
    std::function<void()> settle_;
    u64 spent_ = 0;
    u64 reserved_ = 0;
};

}  // namespace pica200
