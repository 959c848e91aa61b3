#pragma once

#include "io/field/combined_volume.hpp"
#include "io/formula/grid_formula.hpp"
#include "solvers/propagation/model_file.hpp"

namespace spillway::propagation {

/// What one of a medium's keys may hold.
struct PropertyRule {
  std::string_view name;
  std::string_view unit;  ///< As words that follow "a number".
  double least;
  double most;
  std::string_view demand;  ///< Words for those two.
  /// A thin bed has its true effect if the mean is of the value to this power: -2, -1 or 1.
  int mean_power = 1;
  /// What makes a formula's nodes take the means of their cells, which would blunt a smooth pulse.
  /// With `left_to_equation`, they take its values exactly at the nodes.
  enum Averages { thin_beds, jumps, never, left_to_equation } averages = thin_beds;
  bool is_velocity = false;

  bool allows(double value) const { return value >= least && value <= most; }
  /// Refuses a key that is no such number.
  double number(const DeckValue& key) const;
};

/// A number, a formula or a file, on its own samples. Reading refuses a value that its rule does.
class Property {
 public:
  /// A missing key has the `usual` value, if there is one.
  Property(const DeckValue& key, const Grid& grid, const PropertyRule& rule,
           std::optional<double> usual = std::nullopt);

  const DeckValue& key() const { return key_; }
  /// Its `values` are the samples, and have one along an axis on which they do not vary.
  const ModelFile& file() const { return file_; }
  Volume& samples() const { return *samples_; }
  bool varies() const { return cell_count(samples_->shape()) > 1; }
  /// Empty for a file.
  const std::string& formula() const { return formula_; }
  /// Whether the nodes take means: over the beds of a formula, or the samples of a finer file.
  bool is_averaged() const { return is_averaged_; }
  bool has_jumps() const { return has_jumps_; }
  /// Whether it is a formula that its nodes show well, and that has no jump.
  bool is_smooth() const { return !formula_.empty() && !has_jumps_ && !is_averaged_; }
  /// Whether it needs means, or has only thin beds whose faces all lie on nodes.
  bool has_beds_between_nodes(const Grid& grid) const;

  /// On the deck's grid, or on a finer one.
  std::shared_ptr<Volume> on(const Grid& nodes) const;

 private:
  ModelFile open_formula(const Grid& grid, std::optional<double> usual);
  std::unique_ptr<Volume> checked(std::unique_ptr<Volume> values) const;

  DeckValue key_;
  PropertyRule rule_;
  std::string formula_;
  bool has_jumps_ = false;
  bool is_averaged_ = false;
  ModelFile file_;
  std::shared_ptr<Volume> samples_;
};

/// Keys that would keep their files in place on a finer grid.
std::vector<std::string> spacing_keys_of(std::span<const Property> properties);

/// The grid with the spacing of the finest of their files, along each axis.
Grid finest_grid(Grid grid, std::span<const Property* const> properties);

/// The means over the grid's cells of a `value` of some `samples`, which lie on a `fine` one.
std::shared_ptr<Volume> means_over_cells(const VolumeSet& samples, Grid fine, const Grid& grid,
                                         std::function<double(std::span<const double>)> value);

}  // namespace spillway::propagation
