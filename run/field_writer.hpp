#pragma once

#include "run/loaded_grid.hpp"
#include "run/quantity.hpp"
#include "run/recorder.hpp"

namespace spillway {

using Copies = std::vector<std::span<const std::byte>>;

/// An HDF5 file of quantities at one instant. Writing throws RunError if a value is not finite.
class FieldWriter {
 public:
  FieldWriter(const Destination& destination, const Grid& grid, std::string name,
              std::vector<QuantityGroup> groups, Instant instant);

  /// Every rank writes its own planes. With `places_each`, every dataset has an origin and spacing.
  void write_from_grid(LoadedGrid& grid, bool places_each = false) const;
  /// The lead alone writes the first group, from the user's values of each quantity.
  void write_from_copies(const Copies& copies) const;
  /// Gives the file an XDMF file of its own.
  void describe() const;

 private:
  const Destination& destination_;
  std::string name_;
  std::vector<QuantityGroup> groups_;
  std::vector<FieldGroup> datasets_;
  Instant instant_;
};

}  // namespace spillway
