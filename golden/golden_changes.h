// Replacing and pruning a suite's goldens without costing anyone a file.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "pica200/golden/neighbours.h"

namespace pica200 {

/// Puts changes to the goldens folder into `outputs`, once it has protected there what any case of the suite reads and
/// what other suites own. Finding that out loads every model, so it waits until an existing file is at stake.
class GoldenChanges {
public:
    /// `fatal_models` crash the process, and are not loaded.
    GoldenChanges(const Suite& suite, OutputFiles& outputs, std::set<Path> fatal_models = {});

    /// Throws Error if the file is not the suite's to replace. Safe to call from many threads.
    void write(const Golden& golden, const Image& picture);

    /// The PNG files in the goldens folder that nobody uses, sorted.
    std::vector<Path> orphans();

    struct Pruning {
        std::vector<Path> deleted;
        std::vector<Problem> spared;  ///< orphans that a damaged model, scene or preset may need
    };
    /// Deletes the orphans. Throws Error if some may belong to a suite that cannot be read.
    Pruning prune();

    /// The models that would be loaded.
    std::vector<Path> models();

private:
    /// Each does its work once. The first finds the models that the second loads.
    void protect_named_files();
    void protect_files_of_models();
    [[nodiscard]] std::optional<Path> damaged_file_naming(const Path& picture) const;
    void require_undisputed(const Path& golden) const;

    const Suite& suite_;
    OutputFiles& outputs_;
    std::set<Path> fatal_models_;
    std::mutex mutex_;
    std::optional<std::vector<DamagedFile>> unreadable_suites_;  ///< known once the named files are protected
    std::map<Path, Path> unloaded_models_;                       ///< each with a suite that draws it
    std::vector<DamagedFile> damaged_inputs_;  ///< models, scenes and presets whose own inputs nobody can list
};

}  // namespace pica200
