#pragma once

#include "run/survey/batch_traces.hpp"

namespace spillway {

/// The derivative of a batch's misfit by each sample, as it was recorded.
class AdjointSource {
 public:
  /// `corrected` says of each shot whether its traces have been. Throws InputError if the given
  /// traces can no longer be read.
  AdjointSource(const Survey& survey, std::span<const Index> shots, const BatchTraces& traces,
                const std::vector<bool>& corrected, const Receivers& receivers);

  /// It is over its shot's scale, which keeps the adjoint field well within float32's range.
  double at(Index receiver, Index step) const {
    const bool is_sample = step % every_ == 0 && step / every_ < table_.shape().columns;
    return is_sample ? table_.with_row(
                           receiver, [&](const auto* row) -> double { return row[step / every_]; })
                     : 0;
  }

  // These two are by shot.
  const std::vector<double>& scales() const { return scales_; }
  const std::vector<double>& misfits() const { return misfits_; }

 private:
  Index every_;
  RealTable table_;  ///< [receiver][sample]
  std::vector<double> scales_;
  std::vector<double> misfits_;
};

}  // namespace spillway
