#pragma once

#include "solvers/equation.hpp"
#include "solvers/multigrid/aggregates.hpp"
#include "solvers/multigrid/network.hpp"
#include "solvers/multigrid/transfers.hpp"

namespace spillway::multigrid {

/// The fields that tie voxels to aggregates, and the host's side of the way between them. Every
/// rank makes its calls, but the vectors are the lead's alone.
class Patches {
 public:
  /// More kinds leave more patches.
  Patches(Equation& equation, int kinds);

  /// Adds a field with room for a value for each patch, after a plane's products.
  FieldId add_values(const std::string& name) const;
  /// Adds a temporary one for the products of each square.
  FieldId add_products() const;

  /// Gives patches to the `wanted` aggregates, but not to voxels on the stored `held_faces`. The
  /// aggregates must outlive its later calls.
  void assign(FieldStore& store, const Aggregates& aggregates,
              const std::function<bool(Index)>& wanted, unsigned held_faces);

  void declare(Stage& stage) const;
  PatchMap in(const StageCall& call) const;

  /// Makes a stage that copies `labels` to `result`, with `blank` for voxels that have no patch.
  Stage mask_labels(FieldId labels, FieldId result, Label blank) const;

  struct Sums {
    Vector by_aggregate;
    std::array<double, product_count> products{};
  };
  Sums gather(FieldStore& store, FieldId values) const;
  void scatter(FieldStore& store, FieldId values, const Vector& by_aggregate) const;

 private:
  Index products() const { return Index{product_count} * shape_.square_rows(); }
  /// Marks the aggregates that have a patch in each plane of a layer. Returns the most in a plane.
  Index mark_layer(Index layer, const std::function<bool(Index)>& wanted);
  bool has_patch(Index number, Index z) const {
    return (planes_[number] >> z % block_side & 1) != 0;
  }
  /// Calls `visit(aggregate, place)` for each of a plane's patches.
  template <class Visit>
  void for_each_patch(Index z, const Visit& visit) const;
  void paint_plane(Index z, const std::function<bool(Index)>& wanted, unsigned held_faces,
                   Label* cells) const;

  Equation& equation_;
  PatchMap shape_;   ///< With no arrays.
  Index mean_room_;  ///< The patches that a plane has room for in each square, on average.
  FieldId patches_;
  FieldId firsts_;
  const Aggregates* aggregates_ = nullptr;
  std::vector<std::uint8_t> planes_;  ///< By aggregate: a bit for each plane with its patch.
  Index used_bytes_ = 0;              ///< Of the fullest plane's values.
};

}  // namespace spillway::multigrid
