#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/embedded_file.hpp"
#include "kernels/face_cells.hpp"
#include "kernels/fused_sweep.hpp"

namespace spillway {

/// Those of the general and the fused kernel.
std::vector<EmbeddedFile> kernel_headers();

/// The update of a GeneralSweep or the Chain of a FusedSweep, as C++. It must hold no text from a
/// user.
struct UpdateSource {
  std::string text;  ///< It defines `spillway::Update`, which is aligned to 8 bytes.
  std::vector<EmbeddedFile> headers;  ///< Those that it needs beside the kernel's.
  Index real_bytes;
  Index operands;  ///< Its inputs and outputs.
  Index update_bytes;
  bool flat;  ///< Its planes have one row.
  FaceDepths face_depths{};
  std::optional<Wiring> wiring;  ///< Of a chain.

  bool has_face_cells() const;
  /// With the kernel's.
  std::vector<EmbeddedFile> all_headers() const;
  /// The text, and a check that its sweep is laid out as the program packs it.
  std::string checked_text() const;
  /// Tells apart all that the headers might make of one text.
  std::string headers_fingerprint() const;
};

/// The members with which every GeneralSweep starts. Its operands and its update follow.
struct SweepHead {
  SweepGrid grid;
  int first_plane;
  int end_plane;
  double time;
};

/// What a GeneralSweep with no layers has after its update.
inline constexpr Index sweep_tail_bytes = 8;

}  // namespace spillway
