#include "engine/host_memory.hpp"

#include <gmock/gmock.h>

#include "tests/support/test_folder.hpp"

namespace spillway::test {
namespace {

/// Stand-ins for /proc and /sys, on a machine with 8 MiB to spare.
class HostMemory : public testing::Test {
 protected:
  HostMemory() {
    put("proc/meminfo", "MemTotal:  16384 kB\nMemFree: 1 kB\nMemAvailable:  8192 kB\n");
  }

  void put(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    root_.write(name, text);
  }
  MemoryLimit limit() const { return available_host_memory(root_ / ""); }

 private:
  TestFolder root_;
};

TEST_F(HostMemory, IsWhatTheMachineHasAvailable) {
  EXPECT_EQ(limit().bytes, 8 << 20);
}

TEST_F(HostMemory, ObeysTheTightestControlGroupAboveTheProcess) {
  put("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  put("sys/fs/cgroup/slurm/job_7/memory.max", "5000\n");
  put("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 1000\nfile 3000\n");
  put("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
  EXPECT_EQ(limit().bytes, 4000);
  EXPECT_THAT(limit().source, testing::HasSubstr("job"));
}

TEST_F(HostMemory, CountsSharedMemoryAndTheLimitThatThrottles) {
  put("proc/self/cgroup", "0::/job\n");
  put("sys/fs/cgroup/job/memory.max", "9000\n");
  put("sys/fs/cgroup/job/memory.high", "7000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 2000\nshmem_thp 500\n");
  EXPECT_EQ(limit().bytes, 4000);
}

TEST_F(HostMemory, LeavesOutTheNodesThatAreGpus) {
  put("sys/devices/system/node/node0/meminfo", "Node 0 MemFree:  5120 kB\n");
  put("sys/devices/system/node/node1/meminfo",
      "Node 1 MemTotal: 4096 kB\nNode 1 MemFree: 3072 kB\n");
  put("proc/driver/nvidia/gpus/0009:01:00.0/numa_status", "Node:      1\nStatus:    online\n");
  put("proc/driver/nvidia/gpus/0019:01:00.0/information", "Model: one that is no node\n");
  EXPECT_EQ(limit().bytes, 5 << 20);
}

TEST_F(HostMemory, ObeysVersionOneControlGroups) {
  put("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n");
  put("sys/fs/cgroup/memory/job/memory.stat", "total_rss 1000\ntotal_shmem 500\n");
  EXPECT_EQ(limit().bytes, 5500);
}

}  // namespace
}  // namespace spillway::test
