#pragma once

#include "engine/active_pass.hpp"
#include "engine/managed_blocks.hpp"

namespace spillway {

/// How planes come to be where kernels work on them, during one pass. This alone differs between
/// memory modes. The base class is for grids that kernels address where they lie.
class Residency {
 public:
  virtual ~Residency() = default;

  /// Blocks until `planes` may be touched.
  virtual void await(Range /*planes*/) {}
  /// Queues what brings `planes` in, on the upload stream. Returns the bytes.
  virtual Index fetch(Range /*planes*/) { return 0; }
  /// Queues what returns `planes` home, on the download stream. Returns the bytes.
  virtual Index release(Range /*planes*/) { return 0; }
  /// Hears, in order, that all of a tile's queued work is over.
  virtual void finished(Index /*tile*/) {}
};

/// `blocks` is null unless the plan prefetches managed memory.
std::unique_ptr<Residency> make_residency(const Plan& plan, const Storage& storage,
                                          const ActivePass& active, Device& device,
                                          ManagedBlocks* blocks, const Schedule& schedule);

}  // namespace spillway
