#include <numeric>

#include "core/parallel.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/hdf5_chunks.hpp"
#include "io/volume/hdf5_conventions.hpp"
#include "io/volume/hdf5_virtual.hpp"
#include "io/volume/input_file.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

[[noreturn]] void refuse_unreadable(const std::filesystem::path& path, const RunError& error) {
  refuse(path,
         "{}; check that it is a complete HDF5 file that nothing is writing, or copy it again",
         error.what());
}

/// The older formats of NetCDF and MATLAB have the same extensions as those that are HDF5.
void refuse_older_formats(const InputFile& file) {
  const std::string start = file.read(0, std::min<Index>(file.size(), 10));
  if (start.starts_with("CDF")) {
    refuse(file.path(), "is classic NetCDF; convert it to NetCDF-4, as with nccopy -k nc4");
  }
  if (start == "MATLAB 5.0") {
    refuse(file.path(), "is in MATLAB's older format; save it with the option -v7.3");
  }
}

std::vector<std::string> numeric_arrays(const hdf5::File& file) {
  std::vector<std::string> arrays;
  std::vector<std::string> auxiliary;
  for (const std::string& name : file.dataset_names()) {
    const hdf5::Dataset dataset = file.open_dataset(name);
    if (dataset.holds_numbers() && !dataset.extents().empty()) {
      (is_auxiliary(name, dataset) ? auxiliary : arrays).push_back(name);
    }
  }
  return arrays.empty() ? auxiliary : arrays;
}

bool has_numbers_named(const hdf5::File& file, const std::string& name) {
  // Opening is the one test that follows links and takes every spelling of a name.
  try {
    return file.open_dataset(name).holds_numbers();
  } catch (const RunError&) {
    return false;
  }
}

std::string choose_dataset(const VolumeFile& request, const hdf5::File& file) {
  if (request.dataset && has_numbers_named(file, *request.dataset)) {
    return *request.dataset;
  }
  const std::vector<std::string> names = numeric_arrays(file);
  if (request.dataset || names.size() != 1) {
    refuse_with_datasets(request, names);
  }
  return names.front();
}

class Hdf5Volume final : public Volume {
 public:
  Hdf5Volume(std::filesystem::path path, hdf5::Dataset dataset, const DatasetAxes& axes,
             bool rearranged)
      : path_(std::move(path)),
        dataset_(std::move(dataset)),
        axes_(axes),
        rank_(dataset_.extents().size()),
        rearranged_(rearranged) {}

  Triple<Index> shape() const override { return axes_.box.shape; }

  void read(const Block& block, std::span<double> values) override {
    if (block.rows() == 0) {
      return;
    }
    if (!rearranged_) {
      read_slab(slab_of(block), values);
      return;
    }
    if (!held_.contains(block)) {
      hold(block);
    }
    rearrange(block, values);
  }

 private:
  hdf5::Slab slab_of(const Block& block) const {
    const Triple<Range> cells{Range{0, shape()[0]}, block.y, block.z};
    hdf5::Slab slab{std::vector<hsize_t>(rank_, 0), std::vector<hsize_t>(rank_, 1)};
    for (int axis = 0; axis < 3; ++axis) {
      if (const std::optional<std::size_t> position = axes_.box.position[axis]) {
        slab.start[*position] =
            axes_.reversed[axis] ? shape()[axis] - cells[axis].end : cells[axis].begin;
        slab.count[*position] = cells[axis].size();
      }
    }
    return slab;
  }

  void read_slab(const hdf5::Slab& slab, std::span<double> values) const {
    try {
      dataset_.read(slab, values);
    } catch (const RunError& error) {
      refuse_unreadable(path_, error);
    }
  }

  /// Where z is stored fastest, any one plane is spread over the whole file, so it takes many.
  void hold(const Block& wanted) {
    constexpr Index slab_cells = Index{1} << 24;
    const Block block = planes_holding(wanted, shape(), slab_cells / (shape()[0] * shape()[1]));
    held_ = {};  // In case reading throws.
    held_values_.resize(block.rows() * shape()[0]);
    read_slab(slab_of(block), held_values_);
    held_ = block;
  }

  void rearrange(const Block& block, std::span<double> values) const {
    const std::vector<hsize_t> counts = slab_of(held_).count;
    Triple<Index> strides{};
    Index first = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!axes_.box.position[axis]) {
        continue;
      }
      const auto own = counts.begin() + static_cast<std::ptrdiff_t>(*axes_.box.position[axis]);
      strides[axis] = std::accumulate(own + 1, counts.end(), Index{1}, std::multiplies<Index>());
      if (axes_.reversed[axis]) {
        first += (static_cast<Index>(*own) - 1) * strides[axis];
        strides[axis] = -strides[axis];
      }
    }
    const Index nx = shape()[0];
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      const Index y = block.y_of(row) - held_.y.begin;
      const Index z = block.z_of(row) - held_.z.begin;
      for (Index x = 0; x < nx; ++x) {
        values[row * nx + x] =
            held_values_[first + x * strides[0] + y * strides[1] + z * strides[2]];
      }
    });
  }

  std::filesystem::path path_;
  hdf5::Dataset dataset_;  ///< Keeps its file open.
  DatasetAxes axes_;
  std::size_t rank_;
  bool rearranged_;
  Block held_;
  std::vector<double> held_values_;  ///< In the file's order.
};

}  // namespace

OpenedFile open_hdf5(const VolumeFile& request) {
  const std::filesystem::path& path = request.file;
  refuse_older_formats(InputFile(path));
  try {
    const hdf5::File file = hdf5::File::open(path);
    const std::string name = choose_dataset(request, file);
    hdf5::Dataset uncached = file.open_dataset(name);
    const std::vector<hsize_t> extents = uncached.extents();
    DatasetAxes axes{array_axes(path, Extents(extents.begin(), extents.end()))};
    if (const std::optional<int> filter = missing_filter(uncached)) {
      refuse(path,
             "{} is compressed with filter {}, which this HDF5 library lacks; save it with gzip, "
             "or set HDF5_PLUGIN_PATH to the folder of that filter's plug-in",
             name, *filter);
    }
    if (const std::optional<std::string> source = missing_source(path, uncached)) {
      refuse(path, "{} is a virtual dataset whose source {} is missing; put that beside this file",
             name, *source);
    }
    FileHeader header;
    describe_dataset(file, uncached, request, axes, header);
    require_usable_shape(path, axes.box.shape);
    const hdf5::Handle access = layer_cache(uncached);
    uncached.close();
    return {std::make_unique<Hdf5Volume>(path, file.open_dataset(name, access.id()), axes,
                                         header.rearranges),
            header};
  } catch (const RunError& error) {
    refuse_unreadable(path, error);
  }
}

}  // namespace spillway::volume
