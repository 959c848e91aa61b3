#pragma once

#include <functional>
#include <memory>

#include "io/formula/cell_means.hpp"

// A cell has the material at its centre, but its mean of a formula may come from the material next
// door. A source in a metal would then heat a cell of air.
namespace spillway {

/// A cell in which a formula changes sharply, and beside which lies another material.
struct Contact {
  struct Neighbour {
    Triple<Index> cell;
    int label;
  };

  Triple<Index> cell;
  int label;
  std::vector<Neighbour> neighbours;  ///< Up to 26.
};

/// What a contact keeps of its mean, and what it adds to other cells.
struct Sharing {
  double kept;
  std::vector<std::pair<Triple<Index>, double>> given;

  /// Divides `amount` among the nearest of the neighbours that are `wanted`. There must be one.
  void give(const Contact& from, double amount,
            const std::function<bool(const Contact::Neighbour&)>& wanted);
};

/// Any thread may call it.
using ContactRule = std::function<Sharing(const Contact&)>;

/// The `means` on the whole grid, but for what `rule` makes of them at contacts. `labels` has the
/// grid's shape, and must outlive it.
std::unique_ptr<Volume> with_contacts(const formula::CellMeans& means, Volume& labels,
                                      ContactRule rule);

}  // namespace spillway
