#include "solvers/propagation/given_traces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/parallel.hpp"
#include "solvers/propagation/images.hpp"
#include "solvers/propagation/keys.hpp"
#include "solvers/propagation/samples.hpp"

namespace spillway::propagation {
namespace {

DeckValue traces_key(const DeckValue& gradient) {
  if (!gradient.is_table()) {
    gradient.expected("a section, [gradient]");
  }
  gradient.allow_only(gradient_section().schema);
  if (gradient["observed"] && gradient["adjoint_source"]) {
    gradient["adjoint_source"].refuse("gradient.observed is given too; keep one of them");
  }
  DeckValue key = gradient[gradient["adjoint_source"] ? "adjoint_source" : "observed"];
  if (!key.is_text() && !key.is_table()) {
    key.expected(R"(the traces, as { file = "field/receivers.h5" } or a SEG-Y file)");
  }
  return key;
}

TraceFile open_given(const DeckValue& key) {
  const DeckValue file = key.is_text() ? key : key.allow_only(traces_file_keys())["file"];
  const auto dataset =
      key.is_table() && key["dataset"] ? std::optional(key["dataset"].text()) : std::nullopt;
  const std::filesystem::path path = file.input_path();
  return file.blame([&] { return open_traces(path, dataset); });
}

/// Sets `resampled` from a trace whose samples are `ratio` of its own apart.
void resample(std::span<const double> trace, double ratio, std::span<double> resampled) {
  // A trace that is turned about its end goes on smoothly, where one that is cut off would ring.
  const auto margin = static_cast<Index>((sinc_radius + 2) * std::max(1 / ratio, 1.0));
  const Index last = std::ssize(trace) - 1;
  std::vector<double> padded(trace.size() + 2 * margin);
  std::ranges::copy(trace, padded.begin() + margin);
  for (Index away = 1; away <= margin; ++away) {
    padded[margin - away] = 2 * trace[0] - trace[std::min(away, last)];
    padded[margin + last + away] = 2 * trace[last] - trace[last - std::min(away, last)];
  }
  Samples samples{padded, nullptr, -static_cast<double>(margin) * ratio, ratio};
  samples = ratio < 1 ? coarsened(samples, 1) : samples;
  for (std::size_t sample = 0; sample < resampled.size(); ++sample) {
    resampled[sample] = samples.at(static_cast<double>(sample));
  }
}

}  // namespace

GivenTraces::GivenTraces(const DeckValue& gradient, const Geometry& geometry, const Grid& grid)
    : are_observed_(!gradient.is_table() || !gradient["adjoint_source"]),
      key_(traces_key(gradient)),
      file_(open_given(key_)) {
  match_counts(geometry);
  check_positions(geometry, grid);
  if (std::abs(file_.start) > 1e-3 * file_.interval) {
    key_.refuse(fmt::format(
        "its traces start at {:.6g} s, and the run's at 0; pad or trim them to start at 0",
        file_.start));
  }
  check_samples();
}

void GivenTraces::check_samples() const {
  std::vector<Index> silent;
  Index all = 0;
  key_.blame([&] {
    Scan scan(std::ssize(traces_));
    for (const std::vector<Index>& own : traces_) {
      const std::vector<double> samples = file_.read(own);
      for (auto first = samples.begin(); const Index trace : own) {
        if (std::count(first, first + file_.length, 0.0) == file_.length) {
          silent.push_back(trace);
        }
        first += file_.length;
      }
      all += std::ssize(own);
      scan.advance(1);
    }
  });
  if (std::ssize(silent) == all) {
    key_.warn("every sample in it is 0");
  } else if (!silent.empty() && are_observed_) {
    key_.warn(fmt::format(
        "{} trace(s), from trace {} on, are 0 throughout, and are fitted as silence; if they are "
        "dead, remove them or mark them so",
        silent.size(), silent.front()));
  }
}

double GivenTraces::interval() const {
  // Times in float32 miss the round interval that they stand for.
  if (const double round = std::stod(fmt::format("{:.6g}", file_.interval));
      static_cast<float>(file_.second_time) == file_.second_time &&
      std::abs(round / file_.interval - 1) < std::numeric_limits<float>::epsilon()) {
    return round;
  }
  // The true model then takes the very steps that made the file.
  return std::abs(file_.second_time / file_.interval - 1) < 1e-12 ? file_.second_time
                                                                  : file_.interval;
}

void GivenTraces::match_counts(const Geometry& geometry) {
  const std::vector<TraceFile::Shot> stated = file_.shots();
  std::vector<Index> all;
  for (const TraceFile::Shot& shot : stated) {
    all.insert(all.end(), shot.traces.begin(), shot.traces.end());
  }
  Index wanted = 0;
  std::string first_mismatch;
  for (Index shot = 0; shot < geometry.count(); ++shot) {
    const Index count = std::ssize(geometry.receivers_of(shot));
    const Index found = shot < std::ssize(stated) ? std::ssize(stated[shot].traces) : 0;
    if (first_mismatch.empty() && found != count && geometry.is_survey()) {
      first_mismatch =
          fmt::format(": shot {} has {} there, and {} receivers here", shot, found, count);
    }
    const Range own = Range{wanted, wanted + count}.clipped({0, std::ssize(all)});
    traces_.emplace_back(all.begin() + own.end - own.size(), all.begin() + own.end);
    wanted += count;
  }
  if (wanted == 0) {
    key_.section("receivers")
        .refuse("missing; a gradient needs the receivers that its traces are of");
  }
  // A file that numbers no shots, or each trace, says nothing of where one ends.
  const bool separates_shots = stated.size() > 1 && stated.size() < all.size();
  if (wanted != std::ssize(all) || (separates_shots && !first_mismatch.empty())) {
    const Index unused = file_.count - std::ssize(all);
    key_.refuse(fmt::format(
        "it has {} traces in {} shot(s){}, and the deck {} in {}{}; give a trace for each receiver "
        "of each shot, or take the geometry from the file with survey.file",
        all.size(), stated.size(),
        unused > 0 ? fmt::format(", beside {} that it marks as dead or auxiliary", unused) : "",
        wanted, geometry.count(), first_mismatch));
  }
}

void GivenTraces::check_positions(const Geometry& geometry, const Grid& grid) const {
  const auto checker = [&](const Positions& stated, const char* what) {
    // Headers often leave every depth at 0.
    const bool lacks_depths =
        file_.resolution[2] > 0 &&
        std::ranges::all_of(stated, [](const Triple<double>& one) { return one[2] == 0; });
    // A stated point may lie anywhere among the deck's `own`.
    return [&, what, lacks_depths](Index shot, Index trace, std::span<const Triple<double>> own) {
      const auto is_among = [&](const Triple<double>& position) {
        return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
          const auto [low, high] =
              std::ranges::minmax(own, {}, [axis](const auto& one) { return one[axis]; });
          const double slack = 0.01 * grid.spacing[axis] + file_.resolution[axis] / 2;
          return !grid.spans(axis) || (axis == 2 && lacks_depths) ||
                 (position[axis] >= low[axis] - slack && position[axis] <= high[axis] + slack);
        });
      };
      if (!stated.empty() && !is_among(stated[trace]) &&
          !is_among(geometry.from_map(stated[trace]))) {
        key_.refuse(
            fmt::format("{}the {} of its trace {} lies at [{:.9g}], and the deck's at [{:.9g}]; "
                        "make them agree, or take the geometry from the file with survey.file",
                        geometry.prefix_of(shot), what, trace, fmt::join(stated[trace], ", "),
                        fmt::join(own.front(), ", ")));
      }
    };
  };
  const auto check_source = checker(file_.sources, "source");
  const auto check_receiver = checker(file_.positions, "receiver");
  for (Index shot = 0; shot < geometry.count(); ++shot) {
    const Positions receivers = geometry.receivers_of(shot);
    Positions sources = outermost(geometry.sources_of(shot).live_positions());
    sources.insert(sources.begin(), geometry.position_of(shot));
    for (std::size_t i = 0; i < receivers.size(); ++i) {
      check_source(shot, traces_[shot][i], sources);
      check_receiver(shot, traces_[shot][i], {&receivers[i], 1});
    }
  }
  if (file_.positions.empty()) {
    key_.note("it gives no positions, so its traces are taken in the deck's order");
  }
}

void GivenTraces::fit_to(Index samples, double run_interval, double highest_frequency) {
  samples_ = samples;
  run_interval_ = run_interval;
  const double own_end = static_cast<double>(file_.length - 1) * interval();
  const double run_end = static_cast<double>(samples - 1) * run_interval;
  // Each record stops at or just past the same end, on a sample of its own.
  if (std::abs(own_end - run_end) > 0.999 * std::max(interval(), run_interval)) {
    key_.refuse(
        fmt::format("its traces have {} samples, to {:.9g} s, and the run's have {}, to {:.9g} s; "
                    "set time.end = {:.9g}, or give traces of the run's length",
                    file_.length, own_end, samples, run_end, own_end));
  }
  if (is_resampled() && 2 * highest_frequency * interval() > 1) {
    key_.warn(fmt::format(
        "its samples are {:.6g} s apart, which cannot hold the sources' {:.4g} Hz, so resampling "
        "misses that part; leave out time.dt and receivers.interval, or lower the frequency",
        interval(), highest_frequency));
  }
}

bool GivenTraces::is_resampled() const {
  return file_.length != samples_ ||
         std::abs(interval() / run_interval_ - 1) * static_cast<double>(samples_) >= 1e-3;
}

std::vector<double> GivenTraces::read(Index shot) const {
  std::vector<double> stored = key_.blame([&] { return file_.read(traces_[shot]); });
  if (!is_resampled()) {
    return stored;
  }
  const double ratio = interval() / run_interval_;
  std::vector<double> resampled(traces_[shot].size() * samples_);
  constexpr Index work_in_a_sample = 256;
  parallel_for(
      std::ssize(traces_[shot]), work_in_a_sample * std::ssize(resampled), [&](Index trace) {
        const std::span own = std::span(resampled).subspan(trace * samples_, samples_);
        resample(std::span(stored).subspan(trace * file_.length, file_.length), ratio, own);
        // An adjoint source is a derivative by each sample, so more samples each take less of it.
        for (double& value : own.first(are_observed_ ? 0 : samples_)) {
          value /= ratio;
        }
      });
  return resampled;
}

}  // namespace spillway::propagation
