#pragma once

#include <memory>

#include "engine/kernel.hpp"
#include "engine/lean.hpp"

namespace spillway {

/// How the CPU divides planes that are too large for its cache.
struct Banding {
  Index rows = 0;    ///< Of a plane.
  Index height = 0;  ///< The rows of a band; with 0, there are none.
  int lanes = 1;     ///< The parts of a plane that threads work on side by side.
};

/// Consecutive kernels of one tile on the CPU, done a band of rows at a time, so that a band goes
/// through them all while it is in a core's cache.
///
/// Bands lean along y as tiles do along z. Each thread has a lane of rows, which shrinks at both
/// edges from kernel to kernel, so it needs nothing from the others. Then each fills one of the
/// wedges that are left. The last lane joins the first, which serves periodic and mirrored faces.
class BandedKernels final : public Kernel {
 public:
  BandedKernels(const Banding& banding, std::size_t arrays) : banding_(banding), counter_(arrays) {}

  /// Whether the wedges would still keep apart after a kernel with those uses.
  bool has_room_for(std::span<const ArrayUse> uses) const;
  void add(std::span<const ArrayUse> uses, std::unique_ptr<Kernel> kernel);

  bool divisible_by_rows() const override { return false; }
  void run_on_host(Range rows) const override;

 private:
  struct Member {
    std::unique_ptr<Kernel> kernel;
    Index lag;
  };

  /// Runs each kernel on `rows`, widened by `slope` times its lag.
  void run_bands(Range rows, Index slope) const;

  Banding banding_;
  LeanCounter counter_;
  std::vector<Member> members_;
};

}  // namespace spillway
