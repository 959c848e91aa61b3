#include "solvers/heat/long_steps.hpp"

#include <bit>
#include <utility>

#include <fmt/format.h>

#include "solvers/heat/temperatures.hpp"

namespace spillway::heat {
namespace {

constexpr Index most_stages = 4095;
constexpr std::size_t most_pieces = 2048;

/// How many of Euler's steps so many stages may span.
double euler_steps_in(Index stages) {
  return static_cast<double>(stages * stages + stages - 2) / 4;
}

/// Keeps a cache from growing with the run.
template <class Map>
void forget_distant(Map& known, Index step) {
  constexpr Index kept = 512;
  if (std::ssize(known) > 4 * kept) {
    std::erase_if(known, [step](const auto& entry) { return std::abs(entry.first - step) > kept; });
  }
}

/// The longest step of which `lengths` are all whole numbers, up to `most`.
double common_step(const std::vector<double>& lengths, double most) {
  constexpr int most_tries = 200;
  if (lengths.empty()) {
    return most;
  }
  const double fewest = std::ceil(lengths.front() / most - 1e-9);
  for (int more = 0; more < most_tries; ++more) {
    const double step = lengths.front() / (fewest + more);
    if (std::ranges::all_of(lengths, [step](double length) {
          return std::abs(std::remainder(length, step)) < 1e-9 * length;
        })) {
      return step;
    }
  }
  return lengths.front() / fewest;
}

/// Whether a material melts, or its diffusivity changes so steeply with the temperature that it
/// behaves as if it did.
bool has_fronts(const Settings& settings) {
  constexpr int parts = 32;
  constexpr double steep = 2;
  const DeckValue end = settings.laws.front().table.section("time")["end"];
  formula::Interval range = stated_temperatures(settings, end ? end.number() : 0);
  if (const formula::Interval possible =
          possible_temperatures(settings, range, end ? end.number() : 0);
      std::isinf(possible.width())) {
    range = {std::max(possible.low, range.low > 0 ? range.low / 2 : range.low - 100),
             std::min(possible.high, range.high + 2000)};
  }
  return std::ranges::any_of(settings.laws, [&](const MaterialLaws& laws) {
    for (int part = 0; part < parts && laws.varies(); ++part) {
      const formula::Region some{
          formula::Interval{std::lerp(range.low, range.high, part / double{parts}),
                            std::lerp(range.low, range.high, (part + 1) / double{parts})}};
      for (const Property* property : {&laws.heat_capacity, &laws.conductivity[0],
                                       &laws.conductivity[1], &laws.conductivity[2]}) {
        if (const formula::Interval values = property->formula.bounds(some).values;
            laws.melting || (values.low > 0 && values.high > steep * values.low)) {
          return true;
        }
      }
    }
    return false;
  });
}

Clock clock_to(double end, double dt) {
  const auto steps = static_cast<Index>(
      std::clamp(std::ceil(end / dt - 1e-9), 1.0, static_cast<double>(max_steps)));
  return {dt, steps, static_cast<double>(steps) * dt, dt};
}

double long_step_to(double end, const std::vector<double>& lengths, const Settings& settings,
                    double euler_step) {
  constexpr double usual_steps = 100;
  const double shortest = std::isfinite(euler_step) ? euler_step : end * 1e-6;
  double dt = common_step(lengths, std::max(end / usual_steps, shortest));
  while (dt > 16 * shortest && LongSteps(settings, clock_to(end, dt), euler_step).too_quick()) {
    dt /= 16;
  }
  return dt;
}

}  // namespace

double Substep::unit() const {
  return 1 / euler_steps_in(stages);
}

double Substep::gain(Index stage) const {
  return static_cast<double>(2 * stage + 1) / static_cast<double>(stage + 1) * unit() * span.length;
}

double Substep::momentum(Index stage) {
  return static_cast<double>(stage) / static_cast<double>(stage + 1);
}

double Substep::blend() const {
  return 2 * euler_steps_in(stages) / static_cast<double>(stages * (stages + 1));
}

double Substep::weight(Index stage) const {
  double later = 0;
  for (Index count = stages; count > stage; --count) {
    later += 1 / static_cast<double>(count);
  }
  return blend() * gain(stage) * static_cast<double>(stage + 1) * later;
}

double Substep::phase(Index stage) const {
  return static_cast<double>(stage * (stage + 1)) / 2 * unit();
}

LongSteps::LongSteps(const Settings& settings, const Clock& clock, double euler_step)
    : settings_(settings),
      clock_(clock),
      euler_step_(euler_step),
      after_change_(std::ranges::any_of(settings.laws, &MaterialLaws::varies) ? 40 : 24),
      has_fronts_(has_fronts(settings)) {}

double LongSteps::least_stages() const {
  const double steps = clock_.dt / euler_step_;
  return std::max(2 * std::sqrt(steps), steps / euler_steps_in(most_stages) * most_stages);
}

Index LongSteps::stages_for(double length) const {
  const double steps = std::min(length / euler_step_, euler_steps_in(most_stages));
  // An odd number damps the shortest waves best.
  return std::clamp<Index>(static_cast<Index>(std::ceil((std::sqrt(9 + 16 * steps) - 1) / 2)) | 1,
                           3, most_stages);
}

void LongSteps::follow_pattern(const Pattern& pattern, Step whole, Pieces& pieces) const {
  // A face follows its own temperature at once, but heat takes time to build up.
  const bool is_level = std::ranges::any_of(settings_.faces, [&](const Face& face) {
    return std::ranges::count(face.patterns(), &pattern) > 0 &&
           !(face.flux && face.flux->pattern.get() == &pattern);
  });
  const double part = is_level ? 2e-3 : 0.03;
  const formula::Cover cover = pattern.cover(whole);
  std::vector<double> cuts;
  for (const formula::CoverBox& box : std::span(cover.boxes).first(cover.count)) {
    const formula::Interval time = box.sides[formula::time_axis];
    cuts.insert(cuts.end(), {time.low, time.high});
  }
  pieces.longest = std::min(pieces.longest, std::max(part * cover.quickest,
                                                     std::isfinite(euler_step_) ? euler_step_ : 0));
  for (const double time : cuts) {
    const auto span = std::ranges::find_if(pieces.spans, [&](Step one) {
      return one.start + euler_step_ < time && time + 2 * euler_step_ < one.start + one.length;
    });
    if (span != pieces.spans.end()) {  // A piece of one Euler's step marks a sudden change.
      const double end = span->start + span->length;
      span->length = time - span->start;
      pieces.spans.insert(span + 1,
                          {{time, euler_step_}, {time + euler_step_, end - time - euler_step_}});
    }
  }
}

double LongSteps::size_of(const Signal& signal, Index steps) const {
  const auto [known, is_new] = sizes_.try_emplace({&signal, steps});
  if (is_new) {
    const auto face = std::ranges::find_if(settings_.faces, [&](const Face& one) {
      return one.temperature && !one.temperature->pattern && &one.temperature->signal == &signal;
    });
    const double rest = face != settings_.faces.end() ? face->resting_temperature : 0;
    const double end = static_cast<double>(steps) * clock_.dt;
    const formula::Interval range = signal.range({.end = end});
    known->second = std::isfinite(range.width()) ? std::max(range.high - rest, rest - range.low)
                                                 : std::abs(signal.rough_mean({0, end}) - rest);
  }
  return known->second;
}

double LongSteps::tolerance_of(const Signal& signal, Index step) const {
  constexpr Index far_ahead = 128;
  // The faint start of a pulse that is yet to come need not be followed closely.
  const auto steps = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(step + 1)));
  return std::max(1e-3 * size_of(signal, steps),
                  1e-8 * size_of(signal, std::max(steps, far_ahead)));
}

LongSteps::Pieces LongSteps::find_pieces(Index step) const {
  const Step whole = clock_.step(step);
  const double shortest = std::min(euler_step_, whole.length / 64);
  Pieces pieces{{whole}};
  if (whole.length <= euler_step_ && std::isfinite(euler_step_)) {
    return pieces;
  }
  for (const Signal* signal : settings_.signals()) {
    if (!signal->varies()) {
      continue;
    }
    const double tolerance = tolerance_of(*signal, step);
    std::vector<Step> doubtful = std::exchange(pieces.spans, {});
    while (!doubtful.empty() && !pieces.too_quick) {
      for (const Step span : std::exchange(doubtful, {})) {
        // A jump at the very start of a span would bend neither it nor the one before.
        const double early = std::min(shortest / 4, span.start);
        const double half = span.length / 2;
        if (span.length > shortest &&
            signal->bend_in({span.start - early, span.length + early}) > tolerance) {
          doubtful.insert(doubtful.end(), {{span.start, half}, {span.start + half, half}});
        } else {
          pieces.spans.push_back(span);
        }
      }
      if (pieces.spans.size() + doubtful.size() > most_pieces) {
        pieces.too_quick = signal->key();
      }
    }
    pieces.spans.insert(pieces.spans.end(), doubtful.begin(), doubtful.end());
    std::ranges::sort(pieces.spans, {}, &Step::start);
  }
  for (const Pattern* pattern : settings_.patterns()) {
    if (pattern->moves()) {
      follow_pattern(*pattern, whole, pieces);
    }
    if (whole.length / pieces.longest > most_pieces) {
      pieces.longest = whole.length / most_pieces;
      pieces.too_quick = pattern->key();
    }
  }
  return pieces;
}

const LongSteps::Pieces& LongSteps::pieces(Index step) const {
  if (!pieces_.contains(step)) {
    forget_distant(pieces_, step);
    pieces_[step] = find_pieces(step);
  }
  return pieces_[step];
}

double LongSteps::limit_from_before(Index step) const {
  const double end = clock_.time(step) + clock_.length(step);
  double limit = end / after_change_;
  for (Index before = std::max<Index>(step - std::llround(after_change_), 0); before < step;
       ++before) {
    for (const Step span : pieces(before).spans) {
      limit = std::min(limit, std::max(span.length, (end - span.start) / after_change_));
    }
  }
  if (has_fronts_) {
    // A front that has moved for this long then crosses a small part of a cell.
    limit = std::min(limit, 0.12 * std::sqrt(end * euler_step_));
  }
  return limit;
}

std::vector<Substep> LongSteps::cut(Index step) const {
  const Step whole = clock_.step(step);
  const double end = whole.start + whole.length;
  const double shortest = std::isfinite(euler_step_) ? euler_step_ : 0;
  double limit = limit_from_before(step);
  const Pieces& own = pieces(step);
  limit = std::min({limit, own.longest, euler_steps_in(most_stages) * euler_step_});
  std::vector<Substep> substeps;
  Index turns = 0;
  for (const Step span : own.spans) {
    limit = std::min(limit, std::max(span.length, (end - span.start) / after_change_));
    const auto count = static_cast<Index>(
        std::max(std::ceil(span.length / std::max(limit, shortest) - 1e-6), 1.0));
    const double length = span.length / static_cast<double>(count);
    for (Index i = 0; i < count; ++i) {
      substeps.push_back(
          {{span.start + static_cast<double>(i) * length, length}, stages_for(length), turns});
      turns += substeps.back().stages;
    }
  }
  return substeps;
}

std::shared_ptr<const std::vector<Substep>> LongSteps::substeps(Index step) const {
  const std::lock_guard lock(mutex_);
  if (!substeps_.contains(step)) {
    forget_distant(substeps_, step);
    substeps_[step] = std::make_shared<const std::vector<Substep>>(cut(step));
  }
  return substeps_[step];
}

Index LongSteps::turns(Index step) const {
  const Substep last = substeps(step)->back();
  return last.first_turn + last.stages;
}

std::vector<Index> LongSteps::sampled_steps() const {
  constexpr Index samples = 8;
  std::vector<Index> steps;
  for (Index i = 0; i < std::min(samples, clock_.steps); ++i) {
    steps.push_back(clock_.steps <= samples ? i : (2 * i + 1) * clock_.steps / (2 * samples));
  }
  return steps;
}

double LongSteps::mean_turns() const {
  // The first step stands for itself alone.
  const auto first = static_cast<double>(turns(0));
  const std::vector<Index> steps = sampled_steps();
  double others = 0;
  for (const Index step : steps) {
    others +=
        static_cast<double>(turns(std::max<Index>(step, std::min<Index>(clock_.steps - 1, 1)))) /
        static_cast<double>(steps.size());
  }
  return others + (first - others) / static_cast<double>(std::max<Index>(clock_.steps, 1));
}

std::optional<DeckValue> LongSteps::too_quick() const {
  const std::lock_guard lock(mutex_);
  std::vector<Index> steps = sampled_steps();
  steps.push_back(0);
  const auto found = std::ranges::find_if(
      steps, [this](Index step) { return pieces(step).too_quick.has_value(); });
  return found != steps.end() ? pieces(*found).too_quick : std::nullopt;
}

double default_long_step(const DeckValue& deck, const Settings& settings, double euler_step) {
  if (!deck["time"]["end"]) {
    deck["time"]["dt"].refuse(
        R"(missing; with method = "rkl", give time.end, or a dt for the time.steps)");
  }
  std::vector<double> lengths;
  for (const DeckValue& key :
       {deck["receivers"]["interval"], deck["output"]["interval"], deck["output"]["start"]}) {
    if (key.is_number() && key.number() > 0) {
      lengths.push_back(key.number());
    }
  }
  const double end = deck["time"]["end"].non_negative();
  return end > 0 ? long_step_to(end, lengths, settings, euler_step) : 1;
}

void recommend_long_steps(const DeckValue& deck, const Settings& settings, const Clock& clock,
                          double euler_step, double cost_of_stage) {
  constexpr Index fewest_steps = 20'000;
  constexpr double much_faster = 5;
  if (clock.steps < fewest_steps || !std::isfinite(euler_step) || deck["time"]["method"]) {
    return;
  }
  const Clock longer = clock_to(clock.end, long_step_to(clock.end, {}, settings, euler_step));
  const double stages =
      LongSteps(settings, longer, euler_step).mean_turns() * static_cast<double>(longer.steps);
  if (const double gain = static_cast<double>(clock.steps) / (cost_of_stage * stages);
      gain >= much_faster) {
    deck["time"]["method"].note(fmt::format(
        R"("rkl" would take about {:.3g} stages in place of {} steps, and be roughly {:.0f} times faster{})",
        stages, clock.steps, gain, deck["time"]["end"] ? "" : "; it needs time.end"));
  }
}

}  // namespace spillway::heat
