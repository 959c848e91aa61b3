#include "io/compare.hpp"

#include <bit>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "io/hdf5.hpp"

namespace spillway {
namespace {

using Extents = std::vector<hsize_t>;

/// Walks an array in C order, in slabs of bounded size.
class SlabCursor {
 public:
  explicit SlabCursor(const Extents& extents)
      : extents_(extents), most_(extents.size()), slab_{Extents(extents.size()), extents} {
    hsize_t room = hsize_t{1} << 21;
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      most_[axis] = slab_.count[axis] = std::min(extents[axis], room);
      room = std::max<hsize_t>(room / std::max<hsize_t>(extents[axis], 1), 1);
    }
  }

  const hdf5::Slab& slab() const { return slab_; }

  std::size_t size() const {
    std::size_t values = 1;
    for (const hsize_t count : slab_.count) {
      values *= count;
    }
    return values;
  }

  /// The array index of the slab's value number `offset`.
  Extents index_of(std::size_t offset) const {
    Extents index = slab_.start;
    for (std::size_t axis = index.size(); axis-- > 0; offset /= slab_.count[axis]) {
      index[axis] += offset % slab_.count[axis];
    }
    return index;
  }

  bool advance() {
    for (std::size_t axis = extents_.size(); axis-- > 0;) {
      hsize_t& start = slab_.start[axis];
      start = start + most_[axis] < extents_[axis] ? start + most_[axis] : 0;
      slab_.count[axis] = std::min(most_[axis], extents_[axis] - start);
      if (start > 0) {
        return true;
      }
    }
    return false;
  }

 private:
  Extents extents_;
  Extents most_;
  hdf5::Slab slab_;
};

struct Differences {
  Index values = 0;
  Index beyond_tolerance = 0;
  double largest = -1;
  Extents where;
  bool nan_is_a_value = false;

  void add(double a, double b, std::optional<double> tolerance, const auto& index) {
    ++values;
    if ((nan_is_a_value || !std::isnan(a)) &&
        std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b)) {
      return;
    }
    const double gap = std::abs(a - b);
    beyond_tolerance += tolerance && gap <= *tolerance ? 0 : 1;
    if (!std::isnan(largest) && !(gap <= largest)) {
      largest = gap;
      where = index();
    }
  }
};

Differences find_differences(const hdf5::Dataset& first, const hdf5::Dataset& second,
                             std::optional<double> tolerance, bool nan_is_a_value) {
  Differences found{.nan_is_a_value = nan_is_a_value};
  SlabCursor cursor(first.extents());
  std::vector<double> a;
  std::vector<double> b;
  for (bool more = cursor.size() > 0; more; more = cursor.advance()) {
    a.resize(cursor.size());
    b.resize(cursor.size());
    first.read(cursor.slab(), a);
    second.read(cursor.slab(), b);
    for (std::size_t i = 0; i < a.size(); ++i) {
      found.add(a[i], b[i], tolerance, [&] { return cursor.index_of(i); });
    }
  }
  return found;
}

void compare_datasets(const std::string& name, const hdf5::Dataset& first,
                      const hdf5::Dataset& second, std::optional<double> tolerance,
                      Comparison& result) {
  if (first.extents() != second.extents()) {
    result.same = false;
    result.findings.push_back(fmt::format("{}: shapes differ, [{}] and [{}]", name,
                                          fmt::join(first.extents(), ", "),
                                          fmt::join(second.extents(), ", ")));
    return;
  }
  // A probe in void records NaN, whereas a run whose field has one writes no traces.
  const Differences found = find_differences(first, second, tolerance, name == "/traces");
  result.same = result.same && found.beyond_tolerance == 0;
  if (found.largest < 0) {
    result.findings.push_back(fmt::format("{}: identical ({} values)", name, found.values));
    return;
  }
  result.findings.push_back(
      fmt::format("{}: {} of {} values differ{}; the largest difference is {:.6g}, at [{}]", name,
                  found.beyond_tolerance, found.values,
                  tolerance ? fmt::format(" by more than {}", *tolerance) : "", found.largest,
                  fmt::join(found.where, ", ")));
}

std::set<std::string> numeric_datasets(const hdf5::File& file, const std::filesystem::path& path) {
  std::set<std::string> names;
  for (const std::string& name : file.dataset_names()) {
    if (file.open_dataset(name).holds_numbers()) {
      names.insert(name);
    }
  }
  if (names.empty()) {
    throw RunError(path.string() + " has no numeric dataset");
  }
  return names;
}

}  // namespace

Comparison compare_files(const std::filesystem::path& first, const std::filesystem::path& second,
                         std::optional<double> tolerance) try {
  const hdf5::File a = hdf5::File::open(first);
  const hdf5::File b = hdf5::File::open(second);
  const std::set<std::string> in_a = numeric_datasets(a, first);
  const std::set<std::string> in_b = numeric_datasets(b, second);
  std::set<std::string> names = in_a;
  names.insert(in_b.begin(), in_b.end());

  Comparison result;
  for (const std::string& name : names) {
    if (in_a.contains(name) && in_b.contains(name)) {
      compare_datasets(name, a.open_dataset(name), b.open_dataset(name), tolerance, result);
    } else {
      result.same = false;
      result.findings.push_back(
          fmt::format("{}: only in {}", name, (in_a.contains(name) ? first : second).string()));
    }
  }
  for (const char* attribute : {"time", "spacing", "origin"}) {
    const auto of_a = a.numbers(attribute);
    const auto of_b = b.numbers(attribute);
    if (of_a && of_b && of_a != of_b) {
      result.findings.push_back(fmt::format("note: {} is {} in the first file and {} in the second",
                                            attribute, fmt::join(*of_a, " "),
                                            fmt::join(*of_b, " ")));
    }
  }
  return result;
} catch (const RunError& error) {
  throw InputError(std::string(error.what()) + "; give two whole HDF5 files, such as final.h5");
}

}  // namespace spillway
