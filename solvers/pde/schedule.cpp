#include "solvers/pde/schedule.hpp"

namespace spillway::pde {
namespace {

/// Something that one kernel must do whole.
struct Task {
  int number;
  Load load;
  int other_arrays;
};

/// Cuts tasks into runs that leave a GPU's thread enough registers.
std::vector<std::vector<int>> grouped(const std::vector<Task>& tasks) {
  constexpr std::size_t most_arrays = 36;
  constexpr std::size_t most_planes = 8;
  const auto planes = [](const Load& load) { return load.spread.size() * load.radius; };
  std::vector<std::vector<int>> groups;
  Task group{};
  for (const Task& task : tasks) {
    const Task both{0, group.load.joined(task.load), group.other_arrays + task.other_arrays};
    const bool fits =
        !groups.empty() && both.load.arrays.size() + both.other_arrays <= most_arrays &&
        planes(both.load) <= std::max({most_planes, planes(group.load), planes(task.load)});
    group = fits ? both : task;
    (fits ? groups.back() : groups.emplace_back()).push_back(task.number);
  }
  return groups;
}

/// Each comes after those that it reads.
std::vector<Kernel> scratch_kernels(const Storage& storage) {
  std::map<TermId, std::size_t> level_of;
  std::vector<std::vector<Task>> levels;
  for (const TermId term : storage.scratch) {
    const Load load = storage.load_of(term);
    std::size_t level = 0;
    for (const TermId read : load.arrays) {
      level = std::max(level, level_of.contains(read) ? level_of[read] + 1 : 0);
    }
    level_of[term] = level;
    levels.resize(std::max(levels.size(), level + 1));
    levels[level].push_back({term, load, 1});
  }
  std::vector<Kernel> kernels;
  for (const std::vector<Task>& level : levels) {
    for (const std::vector<int>& group : grouped(level)) {
      Kernel& kernel = kernels.emplace_back();
      for (const TermId term : group) {
        kernel.stores.emplace_back(Slot{Slot::Role::term, term}, term);
      }
    }
  }
  return kernels;
}

}  // namespace

std::vector<Turn> turns_of(Method method) {
  using enum Combination;
  if (method == Method::euler) {
    return {{step, 0, {1, 1}}};
  }
  if (method == Method::rk2) {
    return {{from_base, 0, {0.5}}, {from_base, 0.5, {1}}};
  }
  return {{gather, 0, {0.5, 1.0 / 6, 0}},
          {gather, 0.5, {0.5, 1.0 / 3, 1}},
          {gather, 0.5, {1, 1.0 / 3, 1}},
          {finish, 1, {0, 1.0 / 6}}};
}

std::vector<Kernel> kernels_of(const System& system, const Storage& storage) {
  const int arrays_each = system.scheme.method == Method::rk4 ? 4 : 2;
  std::vector<Task> whole;
  std::vector<Task> rates;
  std::vector<Task> combinations;
  for (int i = 0; i < std::ssize(system.variables); ++i) {
    const Variable& variable = system.variables[i];
    if (!variable.has_velocity) {
      const Load load =
          storage.has_array(variable.rate) ? Load{{variable.rate}} : storage.load_of(variable.rate);
      const int others = arrays_each * (variable.is_velocity ? 2 : 1);
      whole.push_back({i, load, others});
      rates.push_back({i, load, 1});
      combinations.push_back({i, {}, others + 2});
    }
  }
  std::vector<Kernel> kernels = scratch_kernels(storage);
  const bool is_split = grouped(whole).size() > 1;
  for (const std::vector<int>& group : grouped(is_split ? rates : std::vector<Task>{})) {
    Kernel& kernel = kernels.emplace_back();
    for (const int variable : group) {
      kernel.stores.emplace_back(Slot{Slot::Role::rate, variable}, system.variables[variable].rate);
    }
  }
  for (const std::vector<int>& group : grouped(is_split ? combinations : whole)) {
    Kernel& kernel = kernels.emplace_back(Kernel{.reads_rates = is_split});
    for (const int variable : group) {
      if (system.variables[variable].is_velocity) {
        kernel.variables.push_back(variable - 1);
      }
      kernel.variables.push_back(variable);
    }
  }
  return kernels;
}

}  // namespace spillway::pde
