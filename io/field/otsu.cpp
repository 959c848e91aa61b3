#include "io/field/otsu.hpp"

#include <cmath>

#include "io/field/blocks.hpp"

namespace spillway {
namespace {

struct Bin {
  double count = 0;
  double sum = 0;  ///< Its values are summed in units of a bin, from the least of all.
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

}  // namespace

std::optional<double> otsu_threshold(Volume& volume) {
  const Census range = census_of(volume);
  if (!(range.max > range.min)) {
    return std::nullopt;
  }
  // With so many, each grey level of a 16-bit scan has a bin of its own.
  std::vector<Bin> bins(1 << 16);
  const double scale = static_cast<double>(bins.size() - 1) / (range.max / 2 - range.min / 2);
  Bin all;
  census_of(volume, [&](const Block&, std::span<const double> values) {
    for (const double value : values) {
      const double place = (value / 2 - range.min / 2) * scale;
      Bin& bin = bins[std::isfinite(place) ? std::lround(place) : 0];
      bin = {bin.count + 1, bin.sum + place, std::min(bin.low, value), std::max(bin.high, value)};
      all = {all.count + 1, all.sum + place};
    }
  });
  std::erase_if(bins, [](const Bin& bin) { return bin.count == 0; });
  std::optional<double> threshold;
  double greatest = -1;
  Bin below;
  for (std::size_t i = 0; i + 1 < bins.size(); ++i) {
    below = {below.count + bins[i].count, below.sum + bins[i].sum};
    const double above = all.count - below.count;
    const double apart = (all.sum - below.sum) / above - below.sum / below.count;
    if (const double variance = below.count * above * apart * apart; variance > greatest) {
      greatest = variance;
      threshold =
          std::max(bins[i].high / 2 + bins[i + 1].low / 2, std::nextafter(bins[i].high, HUGE_VAL));
    }
  }
  return threshold;
}

}  // namespace spillway
