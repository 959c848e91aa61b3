#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

/// Carries bytes between ranks, all of which make each call. A failure ends every process, since
/// there is then no way to tell them.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  virtual int least(int value) noexcept = 0;
  /// Each rank's bytes, which must be few.
  virtual std::vector<std::string> all_gather(std::string_view bytes) noexcept = 0;
  /// The same for any number of bytes, but only rank 0 gets them.
  virtual std::vector<std::string> gather(std::string_view bytes) noexcept = 0;
  /// Sends to the rank `distance` further round the ring, and hears from the one as far back.
  virtual void shift(int distance, std::span<const std::byte> sent,
                     std::span<std::byte> received) noexcept = 0;
  /// From now on, the ranks are those that name the same group.
  virtual void split(int group) noexcept = 0;
};

/// Starts MPI, once in a process. Null in a build without it.
std::unique_ptr<Transport> start_mpi();

/// The version of the standard, or "off".
std::string mpi_version();

}  // namespace spillway
