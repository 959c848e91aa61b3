#pragma once

#include "engine/host_memory.hpp"
#include "io/checkpoint/format.hpp"

namespace spillway {

/// Rows of numbers in a run's precision, which start at 0. Any thread may use any of them.
class RealTable {
 public:
  RealTable(Index rows, Index columns, Precision precision)
      : shape_{rows, 1, columns, columns, value_bytes(precision)},
        precision_(precision),
        bytes_(allocate_host_pages(std::max<Index>(shape_.file_bytes(), 1))) {}

  /// As a checkpoint holds it, with a plane for each row.
  const checkpoint::Shape& shape() const { return shape_; }
  std::byte* data() const { return bytes_.get(); }

  /// Calls `action` with a pointer to the first number of a row.
  template <class Action>
  decltype(auto) with_row(Index row, const Action& action) const {
    return with_real(precision_, [&]<class Real>(Real) {
      return action(reinterpret_cast<Real*>(data()) + row * shape_.columns);
    });
  }

  void get(Index row, std::span<double> values) const {
    with_row(row, [&](const auto* first) { std::copy_n(first, values.size(), values.begin()); });
  }

  void set(Index row, std::span<const double> values) const {
    with_row(row, [&](auto* first) { std::ranges::copy(values, first); });
  }

 private:
  checkpoint::Shape shape_;
  Precision precision_;
  Buffer bytes_;
};

}  // namespace spillway
