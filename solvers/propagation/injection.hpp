#pragma once

#include "solvers/equation.hpp"
#include "solvers/propagation/inject.hpp"

namespace spillway::propagation {

/// Source points, spread over the nodes of up to six fields.
class Injection {
 public:
  /// A point's strength in the step of that number. Any thread may call it, and it must not throw.
  using Strength = std::function<double(Index point, Index step)>;
  /// A factor for a stored node, on the user's axes.
  using Gain = std::function<double(const Triple<Index>& node)>;

  struct Patch {
    PointWeights along;
    double factor;
  };

  /// The fields come in so many `groups` of one size, each of which gets what the first does.
  Injection(Equation& equation, std::vector<FieldId> fields, int groups = 1)
      : equation_(equation), fields_(std::move(fields)), groups_(groups) {}

  /// Adds a point to the field at that position among them, in its shot's `row`. Points must come
  /// in the deck's order. Returns the sum of its terms' magnitudes. Throws InputError if the tables
  /// grow too large.
  double add(Index point, Index row, int field, const PointWeights& along, double factor,
             const Gain& gain = {});

  /// The same for a point that stands for a surface. Its `patches` come in the order of their z.
  void add_surface(Index point, Index patches, const std::function<Patch(Index)>& patch);

  bool empty() const { return terms_.empty(); }

  /// The stage that adds so many `points` to the fields, times up to two constant fields.
  Stage stage(Index points, Strength strength, const std::vector<FieldId>& factors = {});

 private:
  struct PlacedTerm {
    Index node;
    int field;
    SourceTerm term;
  };

  /// Where a stored node, on the user's axes, lies in its array.
  Index place_of(const Triple<Index>& node) const;

  Equation& equation_;
  std::vector<FieldId> fields_;
  int groups_;
  std::vector<PlacedTerm> terms_;
  std::size_t surface_terms_ = 0;
};

}  // namespace spillway::propagation
