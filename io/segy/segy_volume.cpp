#include <atomic>

#include "core/grid.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/segy/trace_geometry.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/mapped_file.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

/// Any one depth is spread over the whole file, so each pass over it fetches this much.
constexpr Index slab_bytes = Index{256} << 20;

class SegyVolume final : public Volume {
 public:
  SegyVolume(const InputFile& file, const segy::TraceLayout& layout, const VolumeFile& request,
             FileHeader& header)
      : path_(file.path()),
        layout_(layout),
        file_(file),
        lattice_(segy::find_lattice(request, {file_, layout_}, header)) {}

  Triple<Index> shape() const override { return {lattice_.nx, lattice_.ny, layout_.samples}; }

  void read(const Block& block, std::span<double> values) override {
    if (block.rows() == 0) {
      return;
    }
    if (!held_.contains(block)) {
      hold(planes_holding(block, shape(), slab_bytes / (layout_.traces * layout_.type.bytes())));
    }
    const SampleType type = layout_.copied_type();
    // Depth runs fastest, so that successive rows share cache lines.
    parallel_for(block.rows(), std::ssize(values), [&](Index item) {
      const Index y = item / block.z.size();
      const Index z = item % block.z.size();
      decode_samples(type, held_bytes_.data(),
                     held_trace(0, block.y.begin + y) + block.z.begin + z - held_.z.begin,
                     held_.z.size(),
                     values.subspan((z * block.y.size() + y) * lattice_.nx, lattice_.nx));
    });
  }

 private:
  /// Where a trace starts in `held_bytes_`, in samples.
  Index held_trace(Index x, Index y) const {
    return ((y - held_.y.begin) * lattice_.nx + x) * held_.z.size();
  }

  void hold(const Block& slab) {
    const Index bytes = layout_.type.bytes();
    held_bytes_.resize(slab.rows() * lattice_.nx * bytes);
    held_ = slab;
    std::atomic<bool> failed = false;
    const segy::Traces traces{file_, layout_};
    traces.for_each([&](Index trace) {
      const Index x = lattice_.x_is_faster ? trace % lattice_.nx : trace / lattice_.ny;
      const Index y = lattice_.x_is_faster ? trace / lattice_.nx : trace % lattice_.ny;
      if (slab.y.contains(y) &&
          !traces.copy_samples(trace, slab.z, &held_bytes_[held_trace(x, y) * bytes])) {
        failed = true;
      }
    });
    if (failed) {
      held_ = {};
      refuse(path_, "holds IBM floats that segyio cannot convert; export it as IEEE floats");
    }
  }

  std::filesystem::path path_;
  segy::TraceLayout layout_;
  MappedFile file_;
  segy::TraceLattice lattice_;
  Block held_;
  std::vector<std::byte> held_bytes_;  ///< [y][x][z]
};

}  // namespace

OpenedFile open_segy(const VolumeFile& request) {
  const InputFile file(request.file);
  const segy::TraceLayout layout = segy::read_trace_layout(file, request);
  FileHeader header;
  auto volume = std::make_unique<SegyVolume>(file, layout, request, header);
  if (!within_size_limits(volume->shape())) {
    refuse(request.file, "has too many samples, {}; export a part of it",
           format_shape(volume->shape()));
  }
  if (layout.stated_traces > layout.traces) {
    header.warnings.push_back(
        fmt::format("has {} traces, but its header says {}; check that it was copied whole",
                    layout.traces, layout.stated_traces));
  }
  if (!request.type && layout.type.kind == SampleKind::floating && layout.type.bits == 32) {
    const char* other = layout.ibm_floats ? "ieee" : "ibm";
    header.other_reading = {request, fmt::format("type = \"{}\"", other)};
    header.other_reading->request.type = other;
  }
  return {std::move(volume), std::move(header)};
}

}  // namespace spillway::volume
