#pragma once

#include "core/parallel.hpp"
#include "core/scan.hpp"
#include "io/segy/trace_layout.hpp"
#include "io/volume/mapped_file.hpp"

namespace spillway::segy {

/// The traces of a mapped file. Both must outlive it.
struct Traces {
  const volume::MappedFile& file;
  const TraceLayout& layout;

  /// A signed number in a trace's header, at a byte counted from 1.
  std::int32_t field(Index trace, Index position, std::size_t bytes = 4) const {
    const auto* header = reinterpret_cast<const char*>(file.data() + layout.header_at(trace));
    const std::uint64_t word =
        volume::to_unsigned({header + position - 1, bytes}, layout.type.byte_order);
    return bytes == 2 ? static_cast<std::int16_t>(word) : static_cast<std::int32_t>(word);
  }

  /// The factor that such a number stands for. A negative one divides, and 0 is none.
  double scalar(Index trace, Index position) const;
  /// They are then of the layout's `copied_type`. Returns false if they cannot be converted.
  bool copy_samples(Index trace, Range samples, std::byte* copy) const;

  /// Calls `visit(trace)` for every trace, from several threads.
  template <class Visit>
  void for_each(const Visit& visit) const {
    constexpr Index window_bytes = Index{32} << 20;  // The most that is in memory at once.
    const Index batch = std::max<Index>(window_bytes / (layout.header_at(1) - layout.offset), 1);
    Scan scan(layout.traces);
    for (Index first = 0; first < layout.traces; first += batch) {
      const Index count = std::min(batch, layout.traces - first);
      parallel_for(count, count * layout.samples, [&](Index item) { visit(first + item); });
      file.drop_pages({layout.header_at(first), layout.header_at(first + count)});
      scan.advance(count);
    }
  }
};

}  // namespace spillway::segy
