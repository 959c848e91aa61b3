#include "kernels/runtime/update_source.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace spillway {

bool UpdateSource::has_face_cells() const {
  return std::ranges::max(face_depths.items) > 0;
}

std::vector<EmbeddedFile> UpdateSource::all_headers() const {
  std::vector<EmbeddedFile> all = kernel_headers();
  all.insert(all.end(), headers.begin(), headers.end());
  return all;
}

std::string UpdateSource::checked_text() const {
  if (wiring) {
    return fmt::format("{}static_assert(sizeof(spillway::FusedSweep<spillway::Update>) == {});\n",
                       text, sizeof(FusedFrame) + wiring->steps() * update_bytes);
  }
  return fmt::format(
      "{}static_assert(sizeof(spillway::GeneralSweep<spillway::Update>) == {});\n", text,
      sizeof(SweepHead) + operands * sizeof(Operand) + update_bytes + sweep_tail_bytes);
}

std::string UpdateSource::headers_fingerprint() const {
  std::string all;
  for (const EmbeddedFile& header : all_headers()) {
    all += header.text;
  }
  return fmt::format("{} {:x}", SPILLWAY_VERSION, std::hash<std::string>()(all));
}

}  // namespace spillway
