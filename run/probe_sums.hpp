#pragma once

#include "run/recorder.hpp"

namespace spillway {

/// One field at all the receivers.
///
/// A receiver's cells may lie in several tiles, so the kernels leave one sum for each receiver and
/// plane, and these are added here in order of z.
class ProbeSums {
 public:
  /// It adds to the equation's tables.
  ProbeSums(Equation& equation, FieldId field);

  /// It must not outlive this object.
  RecordStage stage(Range owned) const;
  /// Appends the field at each receiver, from all ranks' records.
  void read(std::span<const std::byte> record, Instant instant, std::vector<double>& values) const;

 private:
  /// A receiver that is worked out from values which follow those of the receivers.
  struct Derived {
    Index receiver;
    Range values;
    decltype(CellProbe::read) read;
  };

  Range sums_in(Range planes) const;

  const Equation& equation_;
  FieldId field_;
  std::vector<PlaneSum> sums_;  ///< In order of z.
  std::vector<Index> owners_;   ///< The value that each sum belongs to.
  Index values_;
  std::vector<Derived> derived_;
  Table<PlaneSum> sum_table_;
  Table<Tap> tap_table_;
};

}  // namespace spillway
