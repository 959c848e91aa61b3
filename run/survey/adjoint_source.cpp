#include "run/survey/adjoint_source.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace spillway {

AdjointSource::AdjointSource(const Survey& survey, std::span<const Index> shots,
                             const BatchTraces& traces, const std::vector<bool>& corrected,
                             const Receivers& receivers)
    : every_(receivers.every),
      table_(traces.trace_count(), traces.table().shape().columns + traces.samples_beyond(),
             receivers.precision) {
  constexpr Index work_in_a_correction = 64;
  const Survey::Gradient& gradient = survey.gradient.value();
  const Index samples = traces.table().shape().columns;
  for (Index row = 0; row < std::ssize(shots); ++row) {
    const Range own = traces.receivers_of(row);
    std::vector<double> given = gradient.given(shots[row]);
    const auto trace_of = [&](Index i) { return std::span(given).subspan(i * samples, samples); };
    std::vector<double> squares(own.size());
    std::vector<double> peaks(own.size());
    parallel_for(own.size(), std::ssize(given), [&](Index i) {
      traces.table().with_row(own.begin + i, [&](const auto* recorded) {
        for (double& value : trace_of(i)) {
          value = gradient.is_of_misfit ? *recorded++ - value : value;
          squares[i] += value * value;
          peaks[i] = std::max(peaks[i], std::abs(value));
        }
      });
    });
    misfits_.push_back(std::accumulate(squares.begin(), squares.end(), 0.0) / 2);
    const double peak = std::ranges::max(peaks);
    const double scale =
        scales_.emplace_back(std::isnormal(peak) ? std::ldexp(1, std::ilogb(peak)) : 1);
    parallel_for(own.size(), std::ssize(given) * (corrected[row] ? work_in_a_correction : 1),
                 [&](Index i) {
                   std::vector<double> whole(table_.shape().columns);
                   std::ranges::transform(trace_of(i), whole.begin(),
                                          [scale](double value) { return value / scale; });
                   if (corrected[row]) {
                     survey.shots[shots[row]].correction->apply_transposed(whole);
                   }
                   table_.set(own.begin + i, whole);
                 });
  }
}

}  // namespace spillway
