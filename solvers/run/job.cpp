#include "solvers/run/job.hpp"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "core/text.hpp"
#include "engine/host_memory.hpp"
#include "solvers/run/budgets.hpp"

namespace spillway {
namespace {

void check_memory_mode(const Problem& problem, const DeviceInfo& gpu) {
  const DeckValue key = problem.deck.root()["run"]["memory"];
  const Wishes& wishes = problem.run.wishes;
  if (wishes.memory == MemoryMode::managed && !gpu.concurrent_managed) {
    key.refuse(fmt::format(
        "\"managed\" needs concurrent managed access, which {} lacks here{}; use \"staged\", which "
        "gives the same results",
        gpu.name,
        SPILLWAY_MANAGED != 0 || problem.run.backend == Backend::kokkos
            ? ""
            : " (this build has SPILLWAY_MANAGED off)"));
  }
  if (wishes.memory == MemoryMode::mapped && !gpu.addresses_pinned) {
    key.refuse(fmt::format("{} cannot work in host memory; use \"staged\"", gpu.name));
  }
}

void note_managed_overflow(const Problem& problem, Job& job) {
  const Workload& workload = problem.workload;
  const Index read_only = workload.planes * workload.plane_bytes(Role::read_only);
  if (job.plan.memory == MemoryMode::managed && problem.run.gpu_memory && read_only > 0) {
    job.notes.push_back(problem.deck.root()["run"]["gpu_memory"].message(fmt::format(
        "in managed memory, up to {} of read-only fields also stay on the GPU until it needs the "
        "room; \"staged\" keeps to the budget",
        format_bytes(read_only))));
  }
}

void note_scratch_in_memory(const Problem& problem, Job& job) {
  struct statfs system {};
  if (job.plan.scratch && statfs(nearest_existing(*job.plan.scratch).c_str(), &system) == 0 &&
      system.f_type == TMPFS_MAGIC) {
    job.notes.push_back(problem.deck.root()["run"]["scratch"].message(
        "this folder is itself in RAM (tmpfs), which run.host_memory does not count"));
  }
}

/// Returns why there is none, if one was wanted.
std::string find_gpu(const Problem& problem, const Machine& machine, Job& job) {
  const std::vector<int> here = problem.ranks.neighbours();
  if (job.backend == Backend::cpu) {
    return "";
  }
  const auto turn = static_cast<int>(std::ranges::find(here, problem.ranks.rank()) - here.begin());
  FoundDevice found =
      job.backend == Backend::cuda ? machine.find_cuda(turn) : machine.find_kokkos();
  job.gpu = std::move(found.device);
  return found.why_not;
}

/// Plans a job whose GPU has been looked for.
class Planning {
 public:
  Planning(const Problem& problem, const Machine& machine, Job& job)
      : problem_(problem),
        machine_(machine),
        job_(job),
        budgets_(problem, job.gpu.get(), machine.assumed_neighbours, job.notes) {}

  void choose_processor(Purpose purpose, const std::string& why_no_gpu) {
    const RunSettings& run = problem_.run;
    const std::optional<Index> assumed =
        run.gpu_memory ? run.gpu_memory : machine_.assumed_gpu_bytes;
    if (job_.gpu) {
      const DeviceInfo gpu = job_.gpu->info();
      check_memory_mode(problem_, gpu);
      gpu_bytes_ = budgets_.whole_gpu_bytes();
      job_.device_name = gpu.name;
    } else if (job_.backend != Backend::cpu && purpose == Purpose::plan && assumed) {
      gpu_bytes_ = assumed;
      job_.device_name = "a GPU with " + format_bytes(*assumed) + " to spare";
    } else {
      if (job_.backend != Backend::cpu) {
        fall_back_to_cpu(why_no_gpu);
      }
      job_.device_name = job_.host->info().name;
    }
  }

  void choose_tiling() {
    Wishes wishes = problem_.run.wishes;
    job_.plan = plan_for(wishes);
    if (probe_bytes() >= least_probe_bytes) {
      job_.ceilings = measure_rates(*job_.gpu, probe_bytes());
      job_.plan = plan_for(wishes);
    }
    const Index agreed = problem_.ranks.least(job_.plan.steps_per_pass);
    if (wishes.steps_per_pass &&
        agreed < std::min(*wishes.steps_per_pass, problem_.info().clock.steps)) {
      job_.notes.push_back(problem_.deck.root()["run"]["steps_per_pass"].message(
          fmt::format("the ranks' planes allow only {}; using that", agreed)));
    }
    if (agreed < job_.plan.steps_per_pass) {
      wishes.steps_per_pass = agreed;
      job_.plan = plan_for(wishes);
    }
  }

  void settle_memory(Purpose purpose) {
    const Index available = available_host_memory().bytes;
    const Index on_machine =
        problem_.ranks.sum_on_machine(array_bytes() + budgets_.working_bytes());
    if (!job_.plan.cpu_share && (array_bytes() > budgets_.host_bytes() ||
                                 (on_machine > available && purpose == Purpose::run))) {
      job_.notes.emplace_back("host memory is short, so the CPU takes no share");
      job_.plan.cpu_share = 0;
      job_.plan.cpu_planes = 0;
    }
    budgets_.check_host(array_bytes());
    const Footprint bytes = footprint(problem_.workload, job_.plan);
    job_.host_bytes = array_bytes() + budgets_.working_bytes();
    job_.gpu_bytes = bytes.gpu_bytes;
    job_.scratch_bytes = bytes.file_bytes;
    job_.fullest_gpu_bytes = budgets_.fullest_gpu(bytes.gpu_bytes);
  }

 private:
  void fall_back_to_cpu(const std::string& why) {
    if (problem_.run.backend) {
      problem_.deck.root()["run"]["backend"].refuse(fmt::format(
          R"("{}" is not available: {}; use "cpu" or "auto")", name_of(job_.backend), why));
    }
    if (problem_.run.gpu_memory) {
      plan_on_gpu(problem_.run.wishes, *problem_.run.gpu_memory);  // Refuse as a GPU would.
    }
    job_.notes.push_back(fmt::format("no GPU ({}); using the CPU", why));
    job_.backend = Backend::cpu;
  }

  Plan plan_for(const Wishes& wishes) const {
    return gpu_bytes_ ? plan_on_gpu(wishes, *gpu_bytes_) : plan_on_cpu(wishes);
  }

  Plan plan_on_gpu(const Wishes& wishes, Index gpu_bytes) const {
    if (wishes.memory == MemoryMode::device && wishes.cpu_share.value_or(0) > 0) {
      problem_.deck.root()["run"]["cpu_share"].refuse(
          R"(the CPU cannot reach a grid in "device" memory; set it to 0, or run.memory to "staged")");
    }
    const std::optional<Plan> plan = fastest_plan(
        problem_.workload, problem_.info().clock.steps, wishes, budgets_.with_gpu(gpu_bytes),
        job_.ceilings.value_or(Rates{}), {machine_.threads_beside_gpu, cpu_cache_bytes()});
    if (!plan) {
      budgets_.refuse(wishes, gpu_bytes);
    }
    return *plan;
  }

  Plan plan_on_cpu(Wishes wishes) const {
    const CpuResources cpu{machine_.threads, cpu_cache_bytes()};
    const Index steps = problem_.info().clock.steps;
    if (!wishes.scratch) {
      return plan_for_cpu(problem_.workload, steps, wishes, cpu);
    }
    wishes.memory = MemoryMode::host;
    const std::optional<Plan> plan = fastest_plan(
        problem_.workload, steps, wishes, {0, budgets_.host_bytes()}, guessed_rates(cpu), cpu);
    if (!plan) {
      budgets_.refuse(wishes, std::nullopt);
    }
    return *plan;
  }

  /// Rates matter only where the link has to be hidden, and measuring takes room and time.
  Index probe_bytes() const {
    if (!job_.gpu || job_.plan.memory == MemoryMode::device ||
        budgets_.host_bytes() < 2 * least_probe_bytes) {
      return 0;
    }
    const Index grid_bytes = problem_.workload.owned().size() * problem_.workload.plane_bytes();
    return std::min(
        {budgets_.with_gpu(*gpu_bytes_).gpu_bytes / 2, grid_bytes / 8, most_probe_bytes});
  }

  /// In host memory.
  Index array_bytes() const {
    const Footprint bytes = footprint(problem_.workload, job_.plan);
    // The lead gathers every rank's records.
    const Share share = problem_.workload.share;
    const Index gathered = problem_.ranks.leads() ? share.count - 1 : 1;
    return bytes.host_bytes + gathered * problem_.workload.record_bytes(job_.plan.steps_per_pass) +
           (job_.gpu && job_.gpu->info().shares_host_memory ? bytes.gpu_bytes : 0);
  }

  const Problem& problem_;
  const Machine& machine_;
  Job& job_;
  Budgets budgets_;
  std::optional<Index> gpu_bytes_;  ///< For all that share the GPU; none on the CPU.
};

}  // namespace

Job plan_job(const Problem& problem, Purpose purpose, const Machine& machine) {
  Job job{.backend = problem.run.backend.value_or(Backend::cuda), .host = machine.host};
  const std::string why_no_gpu = find_gpu(problem, machine, job);
  Planning planning(problem, machine, job);
  planning.choose_processor(purpose, why_no_gpu);
  planning.choose_tiling();
  planning.settle_memory(purpose);
  note_managed_overflow(problem, job);
  note_scratch_in_memory(problem, job);
  return job;
}

}  // namespace spillway
