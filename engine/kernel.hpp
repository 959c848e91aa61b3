#pragma once

#include <stdexcept>

#include "kernels/backends.hpp"
#include "kernels/box.hpp"

namespace spillway {

/// An operation with all its arguments, for whichever back end a Device stands for.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual bool divisible_by_rows() const = 0;
  /// It keeps to those stored `rows` if it is divisible.
  virtual void run_on_host(Range rows) const = 0;
  // Some work is for the host alone.
  virtual void run_on_cuda(void* /*stream*/) const { throw std::logic_error("no CUDA kernel"); }
  virtual void run_on_kokkos(const void* /*space*/) const {
    throw std::logic_error("no Kokkos kernel");
  }
};

template <class Operation>
class KernelOf : public Kernel {
 public:
  explicit KernelOf(const Operation& operation) : operation_(operation) {}

  bool divisible_by_rows() const override { return DivisibleByRows<Operation>; }
  void run_on_host(Range rows) const override { spillway::run_on_host(operation_, rows); }
#if SPILLWAY_CUDA
  void run_on_cuda(void* stream) const override {
    spillway::run_on_cuda(operation_, stream);
  }
#endif
#if SPILLWAY_KOKKOS
  void run_on_kokkos(const void* space) const override {
    spillway::run_on_kokkos(operation_, space);
  }
#endif

  Operation& operation() {
    return operation_;
  }

 private:
  Operation operation_;
};

/// A kernel that may take over an operation which is launched after it.
template <class Follower>
class Taker {
 public:
  virtual ~Taker() = default;
  virtual bool take(const Follower& follower) = 0;
};

template <class Operation, class Follower>
class OpenKernel final : public KernelOf<Operation>, public Taker<Follower> {
 public:
  using KernelOf<Operation>::KernelOf;

  bool take(const Follower& follower) override { return this->operation().take(follower); }
};

}  // namespace spillway
