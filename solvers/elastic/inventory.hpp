#pragma once

#include "io/formula/bounds.hpp"
#include "solvers/elastic/rock.hpp"

namespace spillway::elastic {

/// The least and greatest of some numbers.
struct Span : formula::Interval {
  Span() : Interval{HUGE_VAL, -HUGE_VAL} {}

  bool empty() const { return low > high; }
  void take(double value) { take(Interval{value, value}); }
  void take(const Interval& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

/// What the nodes of some phases lie within.
struct Extremes {
  Span vp;
  Span vs;  ///< Of solids, as are the next two.
  Span qs;
  Span speed_ratio;  ///< vp / vs
  Span qp;
  Span density;
  Span stiffness;
  Span slowest;         ///< Of the waves within them.
  Span slowest_at_all;  ///< Of those along their surfaces too.
  Span loss;            ///< In bulk and in shear, as a PowerLaw has it.

  /// The slowest waves are those of what is `stated`, since a row of mixed nodes carries none of
  /// its own.
  void take(const Rock& rock, const Rock& stated);
  void take(const Rock& rock) { take(rock, rock); }
  void take(const Extremes& other);
};

/// A node whose values no matter has.
struct Flaw {
  enum Kind { none, swapped, no_bulk_modulus, low_qp, low_qs, too_unlike };

  Kind kind = none;
  Rock rock;
  Triple<Index> node{};

  static Kind in(const Rock& rock);
};

/// All that is known of a model once each node has been read.
struct Inventory {
  std::array<Extremes, 3> by_matter;  ///< Of the nodes, which may be mixtures.
  Extremes stated;                    ///< Of what the deck says at the nodes themselves.
  bool has_void = false;

  Flaw first_flaw;

  const Extremes& of(Matter matter) const { return by_matter[static_cast<int>(matter)]; }
  bool has(Matter matter) const {
    return matter == Matter::empty ? has_void : !of(matter).vp.empty();
  }
  bool has_only(Matter matter) const;
  /// Of the solids and liquids and, if it is wanted, of the gas.
  Extremes joined(bool with_gas = true) const;

  void take(const Inventory& other);
};

/// `stated` gives what the deck says at a node, from the inputs of the `rocks`.
Inventory inventory_of(const Rocks& rocks, const decltype(Rocks::recipe)& stated, Ranks& ranks);

}  // namespace spillway::elastic
