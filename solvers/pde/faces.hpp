#pragma once

#include "solvers/pde/system.hpp"

namespace spillway::pde {

/// What the fields' faces mean for the terms that are made of them. Faces are the user's.
///
/// Where a mirror keeps the order, the kernels' own mirrors serve. Any other face that is not
/// periodic is closed: a polynomial through the cells inside, and the face's datum, continues them.
class Faces {
 public:
  explicit Faces(System& system);

  bool is_closed(int face) const { return closed_[face]; }
  bool has_closed(int axis) const { return closed_[2 * axis] || closed_[2 * axis + 1]; }
  bool has_closed() const { return has_closed(0) || has_closed(1) || has_closed(2); }

  /// By axis. Where a closure of the differences' own order is unstable, a lower one serves.
  Triple<int> closure_orders{};

  /// Whether a mirror at a face that is not closed changes a term's sign.
  bool is_odd(TermId term, int face) { return parity(term, face, true) == Parity::odd; }
  Condition condition(TermId term, int face);

 private:
  enum class Parity { even, odd, either, neither };

  bool has_mirror(int face);
  bool keeps_second_order(const Term& difference, int face);
  /// Whether a term with no variables is sure not to change along the normal, near a face.
  bool is_level_near(TermId id, int face) const;
  /// If it is `lenient`, what is made of no field counts as even.
  Parity parity(TermId id, int face, bool lenient = false);
  Parity arithmetic_parity(const Term& term, int face, bool lenient);
  Parity difference_parity(const Term& term, int face, bool lenient);

  std::optional<TermId> value_at(TermId term, int face);
  std::optional<TermId> find_value(TermId id, int face);
  std::optional<TermId> value_across(const Term& difference, int face);
  std::optional<TermId> gradient_at(TermId term, int face);
  std::optional<TermId> find_gradient(TermId id, int face);

  System& system_;
  Terms& terms_ = system_.terms;
  std::array<bool, face_count> closed_{};
  std::map<std::tuple<TermId, int, bool>, Parity> parities_;
  std::map<std::pair<TermId, int>, std::optional<TermId>> values_;
  std::map<std::pair<TermId, int>, std::optional<TermId>> gradients_;
};

}  // namespace spillway::pde
