#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <hdf5.h>

#include "core/errors.hpp"
#include "core/grid.hpp"

/// Checked, owning wrappers of the HDF5 calls that Spillway makes. Failures throw RunError.
namespace spillway::hdf5 {

/// A system call failed, which says nothing about the file's contents.
class SystemError : public RunError {
 public:
  using RunError::RunError;
};

/// Keeps HDF5 from printing its errors, which it does for each thread by itself. Opening a file
/// calls this, so only a thread that is handed an open one has to.
void prepare_thread();

/// Throws, with HDF5's own reason, if `status` reports a failure. `action` completes "cannot ...".
std::int64_t check(std::int64_t status, const std::string& action);

/// Owns one HDF5 identifier of any kind.
class Handle {
 public:
  Handle(hid_t id, const std::string& action) : id_(check(id, action)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  hid_t id() const { return id_; }
  /// Closes now and reports failure, as writers must: closing is what flushes.
  void close(const std::string& action);

 private:
  hid_t id_;
};

/// A box within a dataset, slowest axis first.
struct Slab {
  std::vector<hsize_t> start;
  std::vector<hsize_t> count;
};

inline std::vector<hsize_t> extents(std::initializer_list<Index> counts) {
  return {counts.begin(), counts.end()};
}

/// Part of a one-dimensional dataset.
inline Slab slab_of(Range items) {
  return {extents({items.begin}), extents({items.size()})};
}

hid_t native_type(Precision precision);

/// A file or dataset, with its attributes. One that is absent, or of another kind, reads as none.
class Object {
 public:
  Object(Handle handle, std::string label) : handle_(std::move(handle)), label_(std::move(label)) {}

  hid_t id() const { return handle_.id(); }
  /// For messages.
  const std::string& label() const { return label_; }
  bool has(const std::string& name) const { return attribute(name).has_value(); }
  std::optional<std::vector<double>> numbers(const std::string& name) const;
  std::optional<double> number(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  void set(const std::string& name, double value) const;
  void set(const std::string& name, Index value) const;
  void set(const std::string& name, const Triple<double>& values) const;
  void set(const std::string& name, const std::string& text) const;

  /// A file's datasets must be closed first.
  void close() { handle_.close("finish " + label_); }

 private:
  std::optional<Handle> attribute(const std::string& name) const;
  void set(const std::string& name, hid_t type, const Handle& space, const void* value) const;

  Handle handle_;
  std::string label_;
};

class Dataset : public Object {
 public:
  using Object::Object;

  /// Slowest axis first.
  std::vector<hsize_t> extents() const;
  /// Gives it the attribute `units`, unless it has no `unit`, and labels its axes, slowest first.
  void describe(const std::string& unit, const std::vector<const char*>& axes) const;
  bool holds_numbers() const;
  Index value_bytes() const;
  void read(const Slab& slab, std::span<double> values) const;
  /// With a `pitch`, rows lie that many values apart in memory.
  void read(const Slab& slab, hid_t memory_type, void* values, Index pitch = 0) const;
  void write(const Slab& slab, hid_t memory_type, const void* values) const;
};

class File : public Object {
 public:
  /// Throws SystemError while another program is writing it.
  static File open(const std::filesystem::path& path);
  static File create(const std::filesystem::path& path);
  /// In the format of HDF5 1.8, which checksums all but the values of datasets and of long text.
  static File create_checksummed(const std::filesystem::path& path);

  /// Full names of all datasets, in groups too, sorted.
  std::vector<std::string> dataset_names() const;
  /// `access` has no effect while the dataset is open elsewhere.
  Dataset open_dataset(const std::string& name, hid_t access = H5P_DEFAULT) const;
  /// For reading across a dataset's chunks.
  Dataset open_dataset_with_cache(const std::string& name, Index cache_bytes) const;
  /// Contiguous, unless it is given the extents of a `chunk`.
  Dataset create_dataset(const std::string& name, hid_t type, const std::vector<hsize_t>& extents,
                         const std::vector<hsize_t>& chunk = {}) const;

  /// Makes room for a contiguous dataset, and returns where in the file its values are to be
  /// written, without HDF5 and so by any process.
  Index reserve_dataset(const std::string& name, hid_t type,
                        const std::vector<hsize_t>& extents) const;

  /// Makes a dataset of text in UTF-8.
  void write_texts(const std::string& name, const std::vector<std::string>& texts) const;

 private:
  File(Handle handle, std::string path) : Object(std::move(handle), std::move(path)) {}
  static File create(const std::filesystem::path& path, hid_t access);
};

}  // namespace spillway::hdf5
