#pragma once

#include "run/problem.hpp"

namespace spillway {

/// The memory that one rank may plan with, and what to say where that is too little.
class Budgets {
 public:
  /// `gpu` is the one that it uses, if any. Notes are added to `notes`.
  Budgets(const Problem& problem, const Device* gpu, std::optional<int> assumed_neighbours,
          std::vector<std::string>& notes);

  /// Its part of `whole` GPU memory, and of the host's.
  Budget with_gpu(Index whole) const;
  /// run.gpu_memory, or what the GPU has free.
  Index whole_gpu_bytes() const;
  /// For arrays and records. There is no bound without run.scratch or run.host_memory.
  Index host_bytes() const;
  /// Its part of run.host_memory, past which arrays are refused.
  Index host_bound() const;
  /// Its part of what the machine has left.
  Index available_bytes() const { return available_ / ranks_on_host_; }
  /// Buffers for reading and writing, what tables are built from, and the program itself.
  Index working_bytes() const;

  /// Explains why there is no plan for these overrides.
  [[noreturn]] void refuse(const PlanOverrides& overrides, std::optional<Index> whole_gpu) const;
  /// Refuses arrays that pass run.host_memory, and notes if the whole process may.
  void check_host(Index array_bytes) const;
  /// What all the ranks on the fullest GPU take of it. Bytes linger only as far as it has room.
  Index fullest_gpu(Index own_bytes, Index lingering_bytes) const;

 private:
  /// What `host_bytes` leaves of a bound for all else, if that is under half.
  Index reserve() const;
  [[noreturn]] void refuse_host(Index least, const std::string& cure) const;

  const Problem& problem_;
  std::vector<std::string>& notes_;
  std::string gpu_key_;
  Index ranks_on_gpu_;
  std::optional<DeviceInfo> gpu_;
  Index available_;
  Index ranks_on_host_;
};

}  // namespace spillway
