#include "engine/bands.hpp"

#include "core/parallel.hpp"

namespace spillway {
namespace {

std::vector<ArrayUse> along_rows(std::span<const ArrayUse> uses) {
  std::vector<ArrayUse> turned;
  turned.reserve(uses.size());
  for (const ArrayUse& use : uses) {
    turned.push_back({use.array, use.writes, use.rows, use.rows});
  }
  return turned;
}

}  // namespace

bool BandedKernels::has_room_for(std::span<const ArrayUse> uses) const {
  LeanCounter longer = counter_;
  longer.add_stage(along_rows(uses));
  return 2 * longer.lean().most_down <= banding_.rows / banding_.lanes;
}

void BandedKernels::add(std::span<const ArrayUse> uses, std::unique_ptr<Kernel> kernel) {
  members_.push_back({std::move(kernel), counter_.add_stage(along_rows(uses)).lag});
}

void BandedKernels::run_bands(Range rows, Index slope) const {
  const Index end = rows.end + (slope + 1) * members_.back().lag;
  for (Index first = rows.begin; first < end; first += banding_.height) {
    for (const auto& [kernel, lag] : members_) {
      const Range band =
          Range{first - lag, first + banding_.height - lag}.clipped(rows.widened(slope * lag));
      // Rows before the first stand for the last.
      for (const Index shift : {banding_.rows, Index{0}}) {
        if (const Range part =
                Range{band.begin + shift, band.end + shift}.clipped({0, banding_.rows});
            !part.empty()) {
          kernel->run_on_host(part);
        }
      }
    }
  }
}

void BandedKernels::run_on_host(Range /*rows*/) const {
  if (members_.back().lag == members_.front().lag) {  // No band would be swept twice.
    for (const Member& member : members_) {
      member.kernel->run_on_host(all_rows);
    }
    return;
  }
  const auto lane_of = [this](Index number) {
    return Portion{static_cast<int>(number), banding_.lanes}.of(banding_.rows);
  };
  parallel_for(banding_.lanes, cells_worth_threads,
               [&](Index lane) { run_bands(lane_of(lane), -1); });
  parallel_for(banding_.lanes, cells_worth_threads, [&](Index lane) {
    run_bands({lane_of(lane).begin, lane_of(lane).begin}, 1);
  });
}

}  // namespace spillway
