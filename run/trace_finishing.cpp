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

/// Gives the corrected form of the `traces` of a batch of receivers.
using Corrector = std::function<std::vector<double>(Range batch, std::vector<double> traces)>;

/// Of each trace.
std::vector<double> energies(const std::vector<double>& traces, Index samples) {
  std::vector<double> sums;
  for (auto trace = traces.begin(); trace != traces.end(); trace += samples) {
    sums.push_back(std::inner_product(trace, trace + samples, trace, 0.0));
  }
  return sums;
}

bool any_needs(const TraceTable& table, const Corrector& corrected, double threshold) {
  double loudest = 0;
  for (const Range batch : batches_of(table)) {
    loudest = std::max(loudest, std::ranges::max(energies(table.read(batch), table.samples)));
  }
  // A trace that no wave has reached yet holds only its faint forerunners.
  const double audible = 1e-10 * loudest;
  for (const Range batch : batches_of(table)) {
    const std::vector<double> traces = table.read(batch);
    std::vector<double> change = corrected(batch, traces);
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

}  // namespace

bool correct_traces(const TraceTable& table, const Correction& correction,
                    std::span<const double> beyond) {
  constexpr Index work_in_a_sample = 64;
  const Index samples = table.samples;
  const Corrector corrected = [&](Range batch, std::vector<double> traces) {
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
  };
  if (!any_needs(table, corrected, correction.threshold)) {
    return false;
  }
  for (const Range batch : batches_of(table)) {
    table.replace(batch, corrected(batch, table.read(batch)));
  }
  return true;
}

Index correction_bytes(const Correction& correction, Index receivers, Index samples) {
  constexpr Index transform_bytes = 200;  // For each sample of a trace that is being corrected.
  const Index traces = traces_in_a_batch(receivers, samples);
  return correction.samples_beyond * receivers * Index{sizeof(double)} +
         samples * (2 * traces * Index{sizeof(double)} +
                    std::min<Index>(traces, omp_get_max_threads()) * transform_bytes);
}

}  // namespace spillway
