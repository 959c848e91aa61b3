#include "io/hdf5.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include <hdf5_hl.h>
#include <sys/file.h>

namespace spillway::hdf5 {
namespace {

/// HDF5's own locks fail every call on a file system that answers flock with any error but ENOSYS.
Handle unlocked_access(const std::string& action) {
  prepare_thread();
  Handle access(H5Pcreate(H5P_FILE_ACCESS), action);
  check(H5Pset_file_locking(access.id(), false, true), action);
  return access;
}

/// Other programs' HDF5 holds this lock while it writes.
bool has_writer(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  return file && flock(fileno(file.get()), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

std::string innermost_reason() {
  std::string reason = "HDF5 gives no reason";
  const H5E_walk2_t keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0 && error->desc != nullptr) {
      *static_cast<std::string*>(text) = error->desc;
    }
    return herr_t{0};
  };
  return H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason) < 0 ? "HDF5 failed" : reason;
}

Handle simple_space(const std::vector<hsize_t>& extents) {
  return {H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr),
          "describe an array"};
}

Handle scalar_space() {
  return {H5Screate(H5S_SCALAR), "describe a value"};
}

Handle select(hid_t dataset, const Slab& slab) {
  Handle space(H5Dget_space(dataset), "read a dataset's shape");
  if (!slab.start.empty()) {
    check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, slab.start.data(), nullptr,
                              slab.count.data(), nullptr),
          "select part of a dataset");
  }
  return space;
}

Handle memory_space(const Slab& slab, Index pitch) {
  if (pitch == 0) {
    return simple_space(slab.count);
  }
  std::vector<hsize_t> padded = slab.count;
  padded.back() = pitch;
  Handle space = simple_space(padded);
  const std::vector<hsize_t> origin(padded.size());
  check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, origin.data(), nullptr, slab.count.data(),
                            nullptr),
        "leave out the padding of rows");
  return space;
}

bool is_number(const Handle& type) {
  const auto kind = check(H5Tget_class(type.id()), "read a type");
  // h5py stores booleans as an enumeration, which HDF5 converts like an integer.
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
}

std::int64_t items_in(const Handle& attribute, const std::string& action) {
  const Handle space(H5Aget_space(attribute.id()), action);
  return check(H5Sget_simple_extent_npoints(space.id()), action);
}

/// Of variable length, because a fixed-length attribute cannot pass 64 KiB.
Handle text_type() {
  const std::string action = "describe text";
  Handle type(H5Tcopy(H5T_C_S1), action);
  check(H5Tset_size(type.id(), H5T_VARIABLE), action);
  check(H5Tset_cset(type.id(), H5T_CSET_UTF8), action);
  return type;
}

/// Creation properties without time stamps, so that equal runs write equal files.
Handle timeless(hid_t property_class) {
  Handle properties(H5Pcreate(property_class), "create a property list");
  check(H5Pset_obj_track_times(properties.id(), false), "turn time stamps off");
  return properties;
}

}  // namespace

void prepare_thread() {
  thread_local const bool prepared = [] {
    // HDF5's exit handler crashes on a file whose close failed, as on a full disk. This call
    // fails only if the library is running already, and then there is nothing to be done.
    static_cast<void>(H5dont_atexit());
    return check(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr), "start HDF5") >= 0;
  }();
  static_cast<void>(prepared);
}

std::int64_t check(std::int64_t status, const std::string& action) {
  if (status >= 0) {
    return status;
  }
  const std::string failure = "cannot " + action + ": ";
  const std::string reason = innermost_reason();
  // Failed system calls come wrapped in a line of addresses and offsets.
  const std::string marker = "error message = '";
  if (const std::size_t at = reason.find(marker); at != std::string::npos) {
    const std::size_t start = at + marker.size();
    throw SystemError(failure + reason.substr(start, reason.find('\'', start) - start));
  }
  throw RunError(failure + reason);
}

Handle::~Handle() {
  if (id_ >= 0) {
    static_cast<void>(H5Idec_ref(id_));  // Only readers and failed writers get here.
  }
}

void Handle::close(const std::string& action) {
  check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)), action);
}

hid_t native_type(Precision precision) {
  prepare_thread();
  return precision == Precision::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

std::optional<Handle> Object::attribute(const std::string& name) const {
  const std::string action = "read attribute " + name + " of " + label();
  if (check(H5Aexists(id(), name.c_str()), action) == 0) {
    return std::nullopt;
  }
  return Handle(H5Aopen(id(), name.c_str(), H5P_DEFAULT), action);
}

std::optional<std::vector<double>> Object::numbers(const std::string& name) const {
  const std::string action = "read attribute " + name + " of " + label();
  const std::optional<Handle> found = attribute(name);
  if (!found || !is_number({H5Aget_type(found->id()), action})) {
    return std::nullopt;
  }
  std::vector<double> values(items_in(*found, action));
  if (!values.empty()) {
    check(H5Aread(found->id(), H5T_NATIVE_DOUBLE, values.data()), action);
  }
  return values;
}

std::optional<double> Object::number(const std::string& name) const {
  const std::optional<std::vector<double>> values = numbers(name);
  return values && values->size() == 1 ? std::optional(values->front()) : std::nullopt;
}

std::optional<std::string> Object::text(const std::string& name) const {
  const std::string action = "read attribute " + name + " of " + label();
  const std::optional<Handle> found = attribute(name);
  if (!found) {
    return std::nullopt;
  }
  const Handle type(H5Aget_type(found->id()), action);
  if (check(H5Tget_class(type.id()), action) != H5T_STRING || items_in(*found, action) != 1) {
    return std::nullopt;
  }
  if (check(H5Tis_variable_str(type.id()), action) == 0) {
    std::string padded(H5Tget_size(type.id()), '\0');
    check(H5Aread(found->id(), type.id(), padded.data()), action);
    return padded.substr(0, padded.find('\0'));
  }
  char* characters = nullptr;
  check(H5Aread(found->id(), type.id(), static_cast<void*>(&characters)), action);
  const std::unique_ptr<char, herr_t (*)(void*)> owner(characters, H5free_memory);
  return characters != nullptr ? characters : "";
}

std::vector<hsize_t> Dataset::extents() const {
  const std::string action = "read the shape of " + label();
  const Handle space(H5Dget_space(id()), action);
  if (check(H5Sget_simple_extent_type(space.id()), action) == H5S_NULL) {
    return {0};
  }
  std::vector<hsize_t> extents(check(H5Sget_simple_extent_ndims(space.id()), action));
  check(H5Sget_simple_extent_dims(space.id(), extents.data(), nullptr), action);
  return extents;
}

void Dataset::describe(const std::string& unit, const std::vector<const char*>& axes) const {
  if (!unit.empty()) {
    set("units", unit);
  }
  for (unsigned axis = 0; axis < axes.size(); ++axis) {
    check(H5DSset_label(id(), axis, axes[axis]), "label the axes of " + label());
  }
}

bool Dataset::holds_numbers() const {
  return is_number({H5Dget_type(id()), "read the type of " + label()});
}

Index Dataset::value_bytes() const {
  const std::string action = "read the type of " + label();
  const Handle type(H5Dget_type(id()), action);
  const auto bytes = static_cast<Index>(H5Tget_size(type.id()));
  return check(bytes > 0 ? bytes : -1, action);
}

void Dataset::read(const Slab& slab, std::span<double> values) const {
  read(slab, H5T_NATIVE_DOUBLE, values.data());
}

void Dataset::read(const Slab& slab, hid_t memory_type, void* values, Index pitch) const {
  const Handle memory = memory_space(slab, pitch);
  const Handle part = select(id(), slab);
  check(H5Dread(id(), memory_type, memory.id(), part.id(), H5P_DEFAULT, values), "read " + label());
}

void Dataset::write(const Slab& slab, hid_t memory_type, const void* values) const {
  const Handle memory = simple_space(slab.count);
  const Handle part = select(id(), slab);
  check(H5Dwrite(id(), memory_type, memory.id(), part.id(), H5P_DEFAULT, values),
        "write " + label());
}

File File::open(const std::filesystem::path& path) {
  const std::string action = "open " + path.string();
  if (has_writer(path)) {
    throw SystemError("cannot " + action + ": another program has it open for writing");
  }
  return {{H5Fopen(path.c_str(), H5F_ACC_RDONLY, unlocked_access(action).id()), action}, path};
}

File File::create(const std::filesystem::path& path) {
  return create(path, unlocked_access("create " + path.string()).id());
}

File File::create_checksummed(const std::filesystem::path& path) {
  const std::string action = "create " + path.string();
  const Handle access = unlocked_access(action);
  check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18), action);
  return create(path, access.id());
}

File File::create(const std::filesystem::path& path, hid_t access) {
  const Handle properties = timeless(H5P_FILE_CREATE);
  return {
      {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, properties.id(), access), "create " + path.string()},
      path};
}

std::vector<std::string> File::dataset_names() const {
  const std::string action = "list " + label();
  std::vector<std::string> names;
  const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) {
    if (link->type == H5L_TYPE_HARD) {
      static_cast<std::vector<std::string>*>(list)->push_back(std::string("/") + name);
    }
    return herr_t{0};
  };
  // Asked to sort them, HDF5 1.10 frees stray pointers if a large group is damaged.
  check(H5Lvisit(id(), H5_INDEX_NAME, H5_ITER_NATIVE, collect, &names), action);
  std::erase_if(names, [&](const std::string& name) {
    const Handle object(H5Oopen(id(), name.c_str(), H5P_DEFAULT), action);
    return check(H5Iget_type(object.id()), action) != H5I_DATASET;
  });
  std::sort(names.begin(), names.end());
  return names;
}

Dataset File::open_dataset(const std::string& name, hid_t access) const {
  const std::string whole_name = name + " in " + label();
  return {{H5Dopen2(id(), name.c_str(), access), "open " + whole_name}, whole_name};
}

Dataset File::open_dataset_with_cache(const std::string& name, Index cache_bytes) const {
  constexpr std::size_t hash_slots = 100'003;  // HDF5 asks for a prime.
  const std::string action = "open " + name + " in " + label();
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS), action);
  check(H5Pset_chunk_cache(access.id(), hash_slots, cache_bytes, H5D_CHUNK_CACHE_W0_DEFAULT),
        action);
  return open_dataset(name, access.id());
}

Dataset File::create_dataset(const std::string& name, hid_t type,
                             const std::vector<hsize_t>& extents,
                             const std::vector<hsize_t>& chunk) const {
  const std::string whole_name = name + " in " + label();
  const Handle space = simple_space(extents);
  const Handle properties = timeless(H5P_DATASET_CREATE);
  if (!chunk.empty()) {
    check(H5Pset_chunk(properties.id(), static_cast<int>(chunk.size()), chunk.data()),
          "create " + whole_name);
  }
  return {
      {H5Dcreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, properties.id(), H5P_DEFAULT),
       "create " + whole_name},
      whole_name};
}

Index File::reserve_dataset(const std::string& name, hid_t type,
                            const std::vector<hsize_t>& extents) const {
  const std::string action = "create " + name + " in " + label();
  const Handle space = simple_space(extents);
  const Handle properties = timeless(H5P_DATASET_CREATE);
  check(H5Pset_alloc_time(properties.id(), H5D_ALLOC_TIME_EARLY), action);
  check(H5Pset_fill_time(properties.id(), H5D_FILL_TIME_NEVER), action);
  Handle dataset(
      H5Dcreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, properties.id(), H5P_DEFAULT),
      action);
  const haddr_t offset = H5Dget_offset(dataset.id());
  check(offset == HADDR_UNDEF ? -1 : 0, action);
  dataset.close(action);
  return static_cast<Index>(offset);
}

void File::write_texts(const std::string& name, const std::vector<std::string>& texts) const {
  std::vector<const char*> starts(texts.size());
  std::ranges::transform(texts, starts.begin(), &std::string::c_str);
  const Handle type = text_type();
  Dataset dataset = create_dataset(name, type.id(), {texts.size()});
  dataset.write(slab_of({0, std::ssize(texts)}), type.id(),
                static_cast<const void*>(starts.data()));
  dataset.close();
}

void Object::set(const std::string& name, double value) const {
  set(name, H5T_NATIVE_DOUBLE, scalar_space(), &value);
}

void Object::set(const std::string& name, Index value) const {
  set(name, H5T_NATIVE_INT64, scalar_space(), &value);
}

void Object::set(const std::string& name, const Triple<double>& values) const {
  set(name, H5T_NATIVE_DOUBLE, simple_space({values.size()}), values.data());
}

void Object::set(const std::string& name, const std::string& text) const {
  const char* characters = text.c_str();
  set(name, text_type().id(), scalar_space(), static_cast<const void*>(&characters));
}

void Object::set(const std::string& name, hid_t type, const Handle& space,
                 const void* value) const {
  const std::string action = "write attribute " + name + " of " + label();
  Handle attribute(H5Acreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, H5P_DEFAULT),
                   action);
  check(H5Awrite(attribute.id(), type, value), action);
  attribute.close(action);
}

}  // namespace spillway::hdf5
