#pragma once

#include <map>

#include "core/errors.hpp"
#include "io/checkpoint/format.hpp"

namespace spillway::checkpoint {

class Damage : public RunError {
 public:
  using RunError::RunError;
};

/// Reads a checkpoint. Every call throws Damage where it cannot trust the file, and another
/// RunError where the system cannot read it.
class Reader {
 public:
  /// Throws InputError if the file is of a later format.
  explicit Reader(const std::filesystem::path& path);

  Index step() const { return step_; }
  std::vector<std::string> array_names() const;
  /// As it is stored, with no padding.
  const Shape& shape_of(const std::string& name) const;

  /// Sets `planes` of an array at `data`, and their padding to 0.
  void read(const std::string& name, const Shape& shape, Range planes, std::byte* data) const;
  std::string text(const std::string& name) const;
  /// A list that must have that length.
  std::vector<double> values(const std::string& name, Index count) const;
  /// Reads an array only to check it.
  void verify(const std::string& name) const;

 private:
  hdf5::File file_;
  Index step_ = 0;
  std::map<std::string, Shape> shapes_;
};

}  // namespace spillway::checkpoint
