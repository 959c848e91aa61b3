#pragma once

#include "solvers/multigrid/clusters.hpp"
#include "solvers/scan/results.hpp"

namespace spillway::scan {

/// A steady solve along each of some axes in turn, which ends when its answer and the flux through
/// every cross-section agree.
class ScanEquation : public Equation {
 public:
  void examine(FieldStore& store) override;
  std::string progress() const final;
  void restore_progress(const std::string& json) final;
  std::optional<Answer> answer() const final;

 protected:
  /// The labels that have `kinds` carry the flux. The checks lie `interval` apart.
  ScanEquation(const StoredGrid& stored_grid, Settings settings, Property property,
               multigrid::Kinds kinds, Index interval);

  /// What a check found, in the property's unit and as if the sample filled the grid.
  struct Found {
    double answer;                 ///< By the dissipated power, whose error is of second order.
    std::vector<double> sections;  ///< By the flux through each.
    Triple<double> column{};
  };

  /// The lead alone calls `read`, and just once for each check.
  Phase& add_phase(int axis, Index likely_length, std::function<Found(const Readings&)> read);

  virtual CheckSchedule schedule() const = 0;
  /// What the method has learnt. An earlier version's checkpoint may lack it.
  virtual void save_method(nlohmann::json& json) const = 0;
  virtual void restore_method(const nlohmann::json& json) = 0;

  double likely_aggregates() const {
    return multigrid::Aggregates::likely_count(settings_.image.labels.values(), kinds_);
  }
  /// In the solve along one of the user's axes.
  multigrid::Clusters clusters_along(int axis) const;
  bool answered(int axis) const;
  /// Whether that axis has nothing to solve.
  bool is_skipped(int axis) const {
    return !sample_.along[axis].percolates || !sample_.along[axis].is_measurable();
  }

  const Settings settings_;
  multigrid::Kinds kinds_;
  multigrid::Aggregates aggregates_;
  Sample sample_;

 private:
  void check_outline(int axis) const;
  void observe(int axis, Index iteration, const Found& found);
  std::vector<double> row_of(int axis) const;
  std::optional<std::string> shortfall(int axis) const;

  Property property_;
  std::optional<multigrid::Kinds> pore_kinds_;  ///< If the pores are not what the solve is in.
  Triple<Solved> solved_;
};

/// Adds up the sums of lines into those of the cross-sections along a storage axis. The lines are
/// columns if that is the first, and otherwise rows.
std::vector<double> sections_of(const std::vector<std::byte>& line_sums, const Layout& layout,
                                int along, double factor);

}  // namespace spillway::scan
