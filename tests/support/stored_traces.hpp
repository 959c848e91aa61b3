#pragma once

#include "io/hdf5.hpp"
#include "tests/support/test_folder.hpp"

namespace spillway::test {

/// A dataset [receiver, sample] of `value(receiver, sample)`, in a file of its own.
class StoredTraces {
 public:
  template <class Value>
  StoredTraces(Index receivers, Index samples, Value value)
      : folder_(),
        file_(hdf5::File::create(folder_ / "traces.h5")),
        dataset_(file_.create_dataset(
            "/traces", H5T_NATIVE_DOUBLE,
            {static_cast<hsize_t>(receivers), static_cast<hsize_t>(samples)})) {
    std::vector<double> values(receivers * samples);
    for (Index i = 0; i < receivers * samples; ++i) {
      values[i] = static_cast<double>(value(i / samples, i % samples));
    }
    dataset_.write({{0, 0}, dataset_.extents()}, H5T_NATIVE_DOUBLE, values.data());
  }

  const hdf5::Dataset& dataset() const { return dataset_; }

 private:
  TestFolder folder_;
  hdf5::File file_;
  hdf5::Dataset dataset_;
};

}  // namespace spillway::test
