#include "io/field/combined_volume.hpp"

#include <utility>

#include "core/parallel.hpp"
#include "io/field/repeated_volume.hpp"
#include "io/field/shared_volume.hpp"

namespace spillway {
namespace {

class CombinedVolume final : public Volume {
 public:
  CombinedVolume(VolumeSet volumes, std::function<double(std::span<const double>)> combine)
      : volumes_(std::move(volumes)), combine_(std::move(combine)) {}

  Triple<Index> shape() const override { return volumes_.shape(); }

  void read(const Block& block, std::span<double> values) override {
    volumes_.visit(block, [&](Index row, Range columns, std::span<const double> own) {
      std::fill_n(&values[row * volumes_.shape()[0] + columns.begin], columns.size(),
                  combine_(own));
    });
  }

 private:
  VolumeSet volumes_;
  std::function<double(std::span<const double>)> combine_;
};

}  // namespace

VolumeSet::VolumeSet(std::vector<std::shared_ptr<Volume>> volumes) : volumes_(std::move(volumes)) {
  for (const std::shared_ptr<Volume>& volume : volumes_) {
    std::ranges::transform(shape_, volume->shape(), shape_.begin(),
                           [](Index a, Index b) { return std::max(a, b); });
  }
  for (std::shared_ptr<Volume>& volume : volumes_) {
    if (cell_count(volume->shape()) > 1) {
      volume = repeated(std::make_unique<SharedVolume>(volume), shape_);
    }
  }
}

void VolumeSet::visit(const Block& block, const RunVisitor& visit_run) const {
  const Index nx = shape_[0];
  std::vector<double> uniform(volumes_.size());
  std::vector<std::size_t> varying;
  rooms_->resize(volumes_.size());
  for (std::size_t i = 0; i < volumes_.size(); ++i) {
    if (cell_count(volumes_[i]->shape()) == 1) {
      volumes_[i]->read({{0, 1}, {0, 1}}, {&uniform[i], 1});
    } else {
      varying.push_back(i);
      (*rooms_)[i].resize(block.rows() * nx);
      volumes_[i]->read(block, (*rooms_)[i]);
    }
  }
  parallel_for(block.rows(), block.rows() * nx, [&](Index row) {
    std::vector<double> own = uniform;
    for (Index x = 0, end = 0; x < nx; x = end) {
      for (const std::size_t i : varying) {
        own[i] = (*rooms_)[i][row * nx + x];
      }
      const auto goes_on = [&](std::size_t i) { return (*rooms_)[i][row * nx + end] == own[i]; };
      for (end = x + 1; end < nx && std::ranges::all_of(varying, goes_on);) {
        ++end;
      }
      visit_run(row, {x, end}, own);
    }
  });
}

std::unique_ptr<Volume> combined(VolumeSet volumes,
                                 std::function<double(std::span<const double>)> combine) {
  return std::make_unique<CombinedVolume>(std::move(volumes), std::move(combine));
}

}  // namespace spillway
