#include "pica200/scene/compile/plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200 {
namespace {

struct PassUse {
    const Subject* subject;
    const Pass* pass;
};

/// The uses of one pass name in one phase, whichever presets they come from.
using PassGroup = std::vector<PassUse>;

std::vector<PassGroup> group_passes(std::span<const Subject> subjects) {
    std::vector<PassGroup> groups;
    for (const Subject& subject : subjects) {
        // A pass that only this material has goes after the one that it follows here, not after all the others.
        std::size_t next = 0;
        for (const Pass& pass : *subject.look->passes) {
            auto group = std::ranges::find_if(groups, [&](const PassGroup& uses) {
                const Pass& other = *uses.front().pass;
                return other.phase == pass.phase && other.scope == pass.scope && other.name == pass.name;
            });
            if (group == groups.end()) group = groups.emplace(groups.begin() + static_cast<std::ptrdiff_t>(next));
            group->push_back({&subject, &pass});
            next = std::max(next, static_cast<std::size_t>(group - groups.begin()) + 1);
        }
    }
    std::ranges::stable_sort(groups, {}, [](const PassGroup& uses) { return uses.front().pass->phase; });
    return groups;
}

bool same_slot(const Subject& a, u32 slot_a, const Subject& b, u32 slot_b) {
    if (a.numbers[slot_a] != b.numbers[slot_b]) return false;
    if (slot_a < kFirstParameterSlot || slot_b < kFirstParameterSlot) return slot_a == slot_b;
    const ParameterValue& first = a.look->values[slot_a - kFirstParameterSlot];
    const ParameterValue& second = b.look->values[slot_b - kFirstParameterSlot];
    if (first.map && second.map)
        return first.map->map.image == second.map->map.image && first.map->t3x == second.map->t3x;
    return first.curve && second.curve ? *first.curve == *second.curve : true;
}

bool draw_alike(const PassUse& a, const PassUse& b) {
    if (a.pass != b.pass && a.pass->source != b.pass->source) return false;
    return std::ranges::equal(a.pass->used_slots, b.pass->used_slots, [&](u32 slot_a, u32 slot_b) {
        return same_slot(*a.subject, slot_a, *b.subject, slot_b);
    });
}

void add_copies(std::vector<Job>& jobs, std::span<const PassUse> uses, const std::vector<PassCopy>& copies) {
    Bounds bounds;
    for (const PassUse& use : uses) {
        bounds.add(use.subject->bounds.low);
        bounds.add(use.subject->bounds.high);
    }
    for (const PassCopy& copy : copies)
        jobs.push_back({uses.front().pass, &copy, uses.front().subject, bounds, uses.size() > 1});
}

/// `members` is the number of materials in the model or frame, of which `uses` have the pass.
void add_shared_pass(std::vector<Job>& jobs, PassGroup uses, std::size_t members) {
    const auto like_first = [&uses](const PassUse& use) { return draw_alike(uses.front(), use); };
    const bool unanimous = uses.size() >= members && std::ranges::all_of(uses, like_first);
    while (!uses.empty()) {
        const PassUse first = uses.front();
        const bool alone = !unanimous && !first.pass->alone.empty();
        const auto rest =
            unanimous ? uses.end() : std::stable_partition(uses.begin() + 1, uses.end(), [&](const PassUse& use) {
                return !alone && draw_alike(first, use);
            });
        add_copies(jobs, {uses.begin(), rest}, alone ? first.pass->alone : first.pass->copies);
        uses.erase(uses.begin(), rest);
    }
}

void add_group(std::vector<Job>& jobs, const PassGroup& group, std::span<const Subject> subjects) {
    const Scope scope = group.front().pass->scope;
    for (auto first = group.begin(); first != group.end();) {
        const auto in_scope = [&](const Subject& subject) {
            return scope == Scope::Frame ? !subject.is_ground : subject.instance == first->subject->instance;
        };
        auto last = first + 1;
        if (scope == Scope::Material) {
            add_copies(jobs, {first, last}, first->pass->copies);
        } else {
            last = std::find_if_not(last, group.end(), [&](const PassUse& use) { return in_scope(*use.subject); });
            add_shared_pass(jobs, {first, last}, static_cast<std::size_t>(std::ranges::count_if(subjects, in_scope)));
        }
        first = last;
    }
}

void check_buffers_are_written(std::span<const Job> jobs) {
    std::vector<std::string_view> written{kColorBuffer, kDepthBuffer, kShadowBuffer};
    for (const Job& job : jobs) {
        for (const auto& unit : job.copy->textures.units) {
            if (!unit || unit->map || find_name(written, unit->buffer)) continue;
            job.pass->source.fail(fmt::format("no earlier pass draws the buffer \"{}\"", unit->buffer),
                                  list_choices(written, unit->buffer));
        }
        if (!find_name(written, job.pass->target)) written.emplace_back(job.pass->target);
    }
}

bool needs_mirrored_normals(const Job& job, const TextureRecipe& recipe) {
    return recipe.is_normal_map && recipe.source->present() &&
           job.copy->lighting->bump->space == NormalSpace::Tangent &&
           std::ranges::any_of(job.subject->batches, &PosedBatch::mirrors_normal_map);
}

}  // namespace

std::vector<Job> plan_jobs(std::span<const Subject> subjects, const glm::mat4& from_world) {
    std::vector<Job> jobs;
    for (const PassGroup& group : group_passes(subjects)) add_group(jobs, group, subjects);
    check_buffers_are_written(jobs);

    const auto sampled = sampled_buffers(jobs);
    std::erase_if(jobs, [&](const Job& job) {
        return job.pass->target != kColorBuffer && !find_name(sampled, job.pass->target);
    });

    const auto phase_of = [](const Job& job) { return job.pass->phase; };
    const auto transparent = std::ranges::lower_bound(jobs, Phase::Transparent, {}, phase_of);
    const auto later = std::ranges::upper_bound(jobs, Phase::Transparent, {}, phase_of);
    std::stable_sort(transparent, later, [&](const Job& a, const Job& b) {
        return (from_world * glm::vec4(a.bounds.center(), 1)).z < (from_world * glm::vec4(b.bounds.center(), 1)).z;
    });
    return jobs;
}

std::vector<std::string_view> sampled_buffers(std::span<const Job> jobs) {
    std::vector<std::string_view> names;
    for (const Job& job : jobs) {
        for (const auto& unit : job.copy->textures.units) {
            if (unit && !unit->map && !find_name(names, unit->buffer)) names.emplace_back(unit->buffer);
        }
    }
    return names;
}

void attach_textures(std::span<Job> jobs, const MapStorage& usual, AssetCache& cache) {
    std::vector<TextureRecipe> recipes;
    std::vector<std::shared_ptr<const PreparedTexture>*> places;
    for (Job& job : jobs) {
        for (u32 unit = 0; unit < kImageUnits; ++unit) {
            if (!job.copy->textures.units[unit] || !job.copy->textures.units[unit]->map) continue;
            TextureRecipe recipe = recipe_for(*job.subject, *job.copy, unit, usual);
            recipes.push_back(recipe);
            places.push_back(&job.textures[unit]);
            if (!needs_mirrored_normals(job, recipe)) continue;
            recipe.mirrored = true;
            recipes.push_back(std::move(recipe));
            places.push_back(&job.mirrored_normals);
        }
    }
    auto textures = prepare_textures(recipes, cache);
    for (std::size_t i = 0; i < places.size(); ++i) *places[i] = std::move(textures[i]);
}

}  // namespace pica200
