#pragma once

#include "io/checkpoint/reader.hpp"
#include "io/checkpoint/writer.hpp"
#include "run/survey/itinerary.hpp"

namespace spillway {

/// The array of a survey's checkpoint that holds its batch's traces.
inline constexpr const char* batch_traces_name = "batch_traces";

/// What a survey's checkpoint says of its batch.
struct BatchRecord {
  Range turns;
  std::vector<Index> shots;
  Itinerary::Standing standing;
  bool is_finished = false;
  // These two are by shot, and empty until all the traces are recorded.
  std::vector<bool> corrected;
  std::vector<double> misfits;

  void save(checkpoint::Writer& file) const;
  /// Throws checkpoint::Damage.
  static BatchRecord read(const checkpoint::Reader& file);
};

}  // namespace spillway
