#pragma once

#include "engine/workload.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// The engine's arrays for an equation's fields, and which of them holds each as stages go by.
///
/// A stage that overwrites a field which it reads beyond the own cell writes to a second array, and
/// the two then trade places. That array is temporary, so a pass may end by copying a field home.
class FieldArrays {
 public:
  /// Throws std::logic_error if the stages could not give the same bits on every plan.
  explicit FieldArrays(const Equation& equation, bool fused = false);

  const std::vector<ArraySpec>& specs() const { return specs_; }
  /// Says which array holds each field now.
  const std::vector<ArrayId>& present() const { return present_; }
  /// A result is found in the array that it is worked out in.
  ArrayId array_of(FieldId field) const;

  std::vector<ArrayUse> reads_of(const Stage& stage) const;
  /// Returns the uses of a stage's reads and then its writes, and moves the fields as it does.
  std::vector<ArrayUse> take(const Stage& stage);
  void end_step(const Phase& phase);
  /// The read and the write of each copy that ends a pass.
  std::vector<std::vector<ArrayUse>> bring_home();

  /// Adds an array that could hold a field.
  ArrayId add_array(FieldId field, Role role, std::optional<ArrayId> shares_ring_of = std::nullopt);
  /// From now on, a field means nothing between passes.
  void make_temporary(FieldId field) { specs_[present_[field]].role = Role::temporary; }
  /// Puts a field in another array. A view that is lent none stands for its usual field again.
  void lend(FieldId field, std::optional<ArrayId> array) { present_[field] = array.value_or(-1); }

  /// The bytes that a stage with those uses moves in each of its planes.
  Index cost_of(const Stage& stage, std::span<const ArrayUse> uses) const;

 private:
  void give_second(FieldId field);

  const Equation* equation_;
  std::vector<ArraySpec> specs_;
  std::vector<ArrayId> present_;
  std::vector<std::optional<ArrayId>> second_;
};

}  // namespace spillway
