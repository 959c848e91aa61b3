#include "run/gathers.hpp"

#include "io/output/gather_picture.hpp"

namespace spillway {
namespace {

hdf5::Dataset open_dataset(const hdf5::File& file, const std::string& name) {
  constexpr Index cache_bytes = Index{64} << 20;
  return file.open_dataset_with_cache("/" + name, cache_bytes);
}

}  // namespace

void write_gathers(const OutputFolder& folder, const TraceSampler& sampler,
                   GatherGeometry geometry) {
  const hdf5::File file = hdf5::File::open(folder / output_names::receivers);
  for (const ReceiverFile::Traces& dataset : sampler.datasets()) {
    geometry.field = dataset.name;
    write_segy_gather(folder / sampler.segy_name(dataset.name), geometry,
                      open_dataset(file, dataset.name));
  }
}

std::string draw_loudest(const OutputFolder& folder, const TraceSampler& sampler,
                         const std::vector<double>& peaks, Range traces, double interval,
                         const std::string& heading) {
  const hdf5::File file = hdf5::File::open(folder / output_names::receivers);
  const std::string& name = sampler.datasets()[sampler.loudest_field(peaks)].name;
  return draw_gather(open_dataset(file, name), interval,
                     heading + (name != "traces" ? name + ", " : ""), traces);
}

void describe_shot(const ReceiverFile& file, const Receivers& receivers) {
  if (receivers.layer_speed) {
    file.set(layer_speed_attribute, *receivers.layer_speed);
  }
  if (receivers.source) {
    file.set(source_attribute, *receivers.source);
  }
}

}  // namespace spillway
