
#include "io/volume/formats.hpp"
#include "io/volume/hdf5_chunks.hpp"
#include "io/volume/hdf5_conventions.hpp"
#include "io/volume/hdf5_virtual.hpp"
#include "io/volume/input_file.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/slab_volume.hpp"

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

/// The dataset keeps its file open.
ReadSlab dataset_reader(const std::filesystem::path& path, hdf5::Dataset dataset) {
  return [path, open = std::make_shared<const hdf5::Dataset>(std::move(dataset))](
             const Slab& slab, std::span<double> values) {
    try {
      open->read({{slab.start.begin(), slab.start.end()}, {slab.count.begin(), slab.count.end()}},
                 values);
    } catch (const RunError& error) {
      refuse_unreadable(path, error);
    }
  };
}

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
    return {slab_volume(dataset_reader(path, file.open_dataset(name, access.id())), extents.size(),
                        axes, header.rearranges),
            header};
  } catch (const RunError& error) {
    refuse_unreadable(path, error);
  }
}

}  // namespace spillway::volume
