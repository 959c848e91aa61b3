#pragma once

#include "core/range.hpp"

namespace spillway {

/// Each back end runs an operation (a sweep, Tally, BoxLoop, RowLoop or ItemLoop) through one of
/// these. They are only declared here, so that callers need no back end's compiler or headers; a
/// kernel list (see kernels/instantiate.hpp) supplies the definitions.

/// An operation that is DivisibleByRows keeps to those stored `rows`.
template <class Operation>
void run_on_host(const Operation& operation, Range rows = all_rows);

/// Queues the operation on `stream`, a cudaStream_t.
template <class Operation>
void run_on_cuda(const Operation& operation, void* stream);

/// Queues the operation on `space`, an instance of Kokkos' default execution space.
template <class Operation>
void run_on_kokkos(const Operation& operation, const void* space);

}  // namespace spillway
