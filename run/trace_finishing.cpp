#include "run/trace_finishing.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace spillway {
namespace {

Index traces_in_a_batch(Index receivers, Index samples) {
  return std::clamp<Index>((Index{1} << 20) / samples, 1, receivers);
}

std::vector<Range> batches_of(const TraceTable& table) {
  const Index size = traces_in_a_batch(table.traces, table.samples);
  std::vector<Range> batches;
  for (Index first = 0; first < table.traces; first += size) {
    batches.push_back({first, std::min(first + size, table.traces)});
  }
  return batches;
}

/// `traces` are those of a `batch` of the table.
std::vector<double> corrected(const TraceTable& table, const Correction& correction,
                              std::span<const double> beyond, Range batch,
                              std::vector<double> traces) {
  constexpr Index work_in_a_sample = 64;
  const Index samples = table.samples;
  parallel_for(batch.size(), work_in_a_sample * std::ssize(traces), [&](Index item) {
    const auto own = traces.begin() + item * samples;
    std::vector<double> whole(own, own + samples);
    for (Index sample = 0; sample < correction.samples_beyond; ++sample) {
      whole.push_back(beyond[sample * table.traces + batch.begin + item]);
    }
    correction.apply(whole);
    std::copy_n(whole.begin(), samples, own);
  });
  return traces;
}

/// Of each trace.
std::vector<double> energies(const std::vector<double>& traces, Index samples) {
  std::vector<double> sums;
  for (auto trace = traces.begin(); trace != traces.end(); trace += samples) {
    sums.push_back(std::inner_product(trace, trace + samples, trace, 0.0));
  }
  return sums;
}

bool any_needs(const TraceTable& table, const Correction& correction,
               std::span<const double> beyond, double threshold) {
  double loudest = 0;
  for (const Range batch : batches_of(table)) {
    loudest = std::max(loudest, std::ranges::max(energies(table.read(batch), table.samples)));
  }
  // A trace that no wave has reached yet holds only its faint forerunners.
  const double audible = 1e-10 * loudest;
  for (const Range batch : batches_of(table)) {
    const std::vector<double> traces = table.read(batch);
    std::vector<double> change = corrected(table, correction, beyond, batch, traces);
    std::ranges::transform(change, traces, change.begin(), std::minus());
    const std::vector<double> sizes = energies(traces, table.samples);
    const std::vector<double> changes = energies(change, table.samples);
    for (std::size_t trace = 0; trace < sizes.size(); ++trace) {
      if (sizes[trace] > audible && std::sqrt(changes[trace] / sizes[trace]) > threshold) {
        return true;
      }
    }
  }
  return false;
}

void correct_all(const TraceTable& table, const Correction& correction,
                 std::span<const double> beyond) {
  for (const Range batch : batches_of(table)) {
    table.replace(batch, corrected(table, correction, beyond, batch, table.read(batch)));
  }
}

/// Continues some traces smoothly, by turning each about its end.
std::vector<double> guess_beyond(const std::vector<double>& traces, Index samples, Index more) {
  const Index count = std::ssize(traces) / samples;
  std::vector<double> beyond(more * count);
  for (Index i = 0; i < std::ssize(beyond); ++i) {
    const Index last = (i % count + 1) * samples - 1;
    beyond[i] = 2 * traces[last] - traces[last - std::min(i / count + 1, samples - 1)];
  }
  return beyond;
}

double squared_distance(const std::vector<double>& one, const std::vector<double>& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0, std::plus(),
                            [](double a, double b) { return (a - b) * (a - b); });
}

}  // namespace

bool correct_traces(const TraceTable& table, const Correction& correction,
                    std::span<const double> beyond) {
  const bool is_needed = any_needs(table, correction, beyond, correction.threshold);
  if (is_needed) {
    correct_all(table, correction, beyond);
  }
  return is_needed;
}

bool correct_like_observed(const TraceTable& table, const Correction& correction,
                           std::span<const double> beyond, const std::vector<double>& observed) {
  constexpr double doubt = 1.5;
  const Index samples = table.samples;
  const TraceTable theirs{table.traces, samples, [&](Range some) {
                            return std::vector(observed.begin() + some.begin * samples,
                                               observed.begin() + some.end * samples);
                          }};
  const std::vector<double> guessed = guess_beyond(observed, samples, correction.samples_beyond);
  if (any_needs(theirs, correction, guessed, correction.threshold * doubt)) {
    correct_all(table, correction, beyond);
    return true;
  }
  if (!any_needs(theirs, correction, guessed, correction.threshold / doubt)) {
    return false;
  }
  // A run that recorded them may have gone either way. The lesser of two misfits has no jump.
  const Range all{0, table.traces};
  const std::vector<double> recorded = table.read(all);
  correct_all(table, correction, beyond);
  if (squared_distance(table.read(all), observed) < squared_distance(recorded, observed)) {
    return true;
  }
  table.replace(all, recorded);
  return false;
}

Index correction_bytes(const Correction& correction, Index receivers, Index samples) {
  constexpr Index transform_bytes = 200;  // For each sample of a trace that is being corrected.
  const Index traces = traces_in_a_batch(receivers, samples);
  return correction.samples_beyond * receivers * Index{sizeof(double)} +
         samples * (2 * traces * Index{sizeof(double)} +
                    std::min<Index>(traces, omp_get_max_threads()) * transform_bytes);
}

}  // namespace spillway
