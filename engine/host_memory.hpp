#pragma once

#include <filesystem>
#include <string>

#include "engine/device.hpp"

namespace spillway {

/// Zeroed pages, huge where the system allows, first touched by all threads so that they spread
/// over the memory controllers.
Buffer allocate_host_pages(Index bytes);

struct MemoryLimit {
  Index bytes;
  std::string source;  ///< Completes "only N is available ...".
};

/// The host memory that this process can still take: the least of what the machine has free and
/// what its control groups, Slurm job and address-space limit leave. `root` stands for "/".
MemoryLimit available_host_memory(const std::filesystem::path& root = "/");

/// Has large buffers go back to the system when they are freed; left in the heap, those of frequent
/// checkpoints doubled a run's memory. Under `ulimit -v`, it also has all threads share one heap,
/// since each other one reserves 64 MiB of addresses. Call it before any thread starts.
void keep_heap_small();

/// The most host memory that this process has held at once.
Index peak_resident_bytes();

}  // namespace spillway
