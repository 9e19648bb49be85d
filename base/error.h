#pragma once

#include <stdexcept>
#include <string>

namespace pica200 {

/// What is wrong with an input. Only the cause is required.
struct Problem {
    std::string file{};
    std::string place{};  ///< "12:5", a JSON pointer, "frame 1, draw 3"
    std::string cause{};
    std::string remedy{};
};

/// Bad input or usage. `what()` reads "file: place: cause", then "  fix: remedy" on a line of its own.
class Error : public std::runtime_error {
public:
    explicit Error(Problem problem);

    [[nodiscard]] const Problem& problem() const { return problem_; }

private:
    Problem problem_;
};

/// Runs `action`, and gives any Error of it that names no file this one.
template <class Action>
decltype(auto) naming_file(const std::string& file, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.file.empty()) problem.file = file;
        throw Error(problem);
    }
}

}  // namespace pica200
