#include "run/sound_findings.hpp"

#include "run/focus.hpp"
#include "run/settling.hpp"

namespace spillway {

void examine_sound(Problem& problem, LoadedGrid& grid, Index last_step) {
  if (!problem.equation->sound) {
    return;
  }
  std::vector<Focus> foci;
  std::vector<const StatisticSpec*> seen;
  const bool has_amplitude = std::ranges::any_of(problem.statistics, [](const Statistic& one) {
    return one.spec().kind == StatisticSpec::spectrum && one.spec().complete;
  });
  int number = 0;
  for (const Statistic& statistic : problem.statistics) {
    const StatisticSpec& spec = statistic.spec();
    if (spec.has_own_file) {
      continue;
    }
    const DeckValue table = problem.deck.root()["statistic"].list()[number++];
    // A spectrum and its heating often keep the same sums.
    const auto is_alike = [&](const StatisticSpec* other) {
      return other->frequency == spec.frequency && other->first_step == spec.first_step &&
             other->cells == spec.cells;
    };
    if (!spec.complete || (spec.frequency == 0 && spec.kind != StatisticSpec::peak)) {
      continue;
    }
    if (const std::optional<std::string> doubt =
            std::ranges::any_of(seen, is_alike) ? std::nullopt
                                                : doubt_of_settling(statistic, grid, last_step)) {
      table.warn(*doubt);
    }
    seen.push_back(&spec);
    if (spec.kind == StatisticSpec::heating && has_amplitude) {
      continue;
    }
    if (std::optional<Focus> focus = find_focus(grid, statistic.amplitude(last_step), spec.cells)) {
      foci.push_back(std::move(*focus));
    }
  }
  if (!foci.empty()) {
    problem.findings = answer_of(foci);
  }
}

}  // namespace spillway
