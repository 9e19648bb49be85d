#include "pica200/base/error.h"

#include <utility>

namespace pica200 {
namespace {

std::string message_of(const Problem& problem) {
    std::string text;
    if (!problem.file.empty()) text += problem.file + ": ";
    if (!problem.place.empty()) text += problem.place + ": ";
    text += problem.cause;
    if (!problem.remedy.empty()) text += "\n  fix: " + problem.remedy;
    return text;
}

}  // namespace

Error::Error(Problem problem) : std::runtime_error(message_of(problem)), problem_(std::move(problem)) {}

}  // namespace pica200
