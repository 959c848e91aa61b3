#pragma once

#include "run/recorder.hpp"
#include "solvers/conduction/settings.hpp"

namespace spillway::conduction {

/// Records, at each check, the effective conductivity that each cross-section's flux stands for.
class FluxProfile final : public Recorder {
 public:
  /// What it needs of the solver.
  class Source {
   public:
    virtual ~Source() = default;
    virtual bool checks(Index step) const = 0;
    virtual int axis() const = 0;
    virtual void sum_flux(ArrayId field, Range planes, double* sums, KernelQueue& queue) const = 0;
  };

  FluxProfile(const Settings& settings, const Workload& workload, const Source& source)
      : settings_(settings), workload_(workload), source_(source) {
    for (const int axis : settings.axes) {
      most_lines_ = std::max(most_lines_, lines(axis));
    }
  }

  double least() const { return least_; }
  double most() const { return most_; }

  bool due(Index step) const override { return source_.checks(step); }
  /// A check ends its pass, and a resumed run may begin with one.
  Index most_due(Index /*steps*/) const override { return 2; }
  Index record_bytes() const override {
    return workload_.owned().size() * lines(source_.axis()) * Index{sizeof(double)};
  }
  Index most_record_bytes() const override {
    return workload_.owned().size() * most_lines_ * Index{sizeof(double)};
  }
  double disk_bytes() const override { return 0; }

  void enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const override {
    const Range items = planes.within(workload_.owned(), lines(source_.axis()));
    source_.sum_flux(field, planes, queue.record<double>(offset, items), queue);
  }

  void collect(Instant /*instant*/, std::span<const std::byte> record) override {
    const Grid& grid = settings_.grid;
    const int axis = source_.axis();
    const Index per_plane = lines(axis);
    const bool stacked = stored_axis(grid, axis) == 2;
    const std::span sums = span_of<double>(record);
    std::vector<double> sections(grid.shape[axis]);
    for (Index item = 0; item < std::ssize(sums); ++item) {
      sections[stacked ? item / per_plane : item % per_plane] += sums[item];
    }
    const double length_per_area =
        settings_.span(axis) * grid.spacing[axis] / settings_.section(axis);
    least_ = std::ranges::min(sections) * length_per_area;
    most_ = std::ranges::max(sections) * length_per_area;
  }

 private:
  /// In a plane.
  Index lines(int axis) const {
    const Layout layout = layout_of(settings_.grid.shape);
    return stored_axis(settings_.grid, axis) == 0 ? layout.nx : layout.ny;
  }

  const Settings& settings_;
  const Workload& workload_;
  const Source& source_;
  Index most_lines_ = 0;
  double least_ = 0;
  double most_ = 0;
};

}  // namespace spillway::conduction
