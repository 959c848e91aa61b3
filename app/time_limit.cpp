#include "app/time_limit.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "core/text.hpp"

namespace spillway {
namespace {

/// What squeue prints as the job's end: seconds since 1970, or a word if it has no limit.
std::string ask_squeue(Index job) {
  // One task of an array shares its number with the whole array.
  const std::optional<Index> array = number_in_environment("SLURM_ARRAY_JOB_ID");
  const std::optional<Index> task = number_in_environment("SLURM_ARRAY_TASK_ID");
  const std::string command =
      fmt::format("SLURM_TIME_FORMAT=%s squeue --noheader --format=%e --jobs={} 2>/dev/null",
                  array && task ? fmt::format("{}_{}", *array, *task) : std::to_string(job));
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> reply(popen(command.c_str(), "r"), pclose);
  std::array<char, 64> line{};
  return reply && std::fgets(line.data(), line.size(), reply.get()) != nullptr ? line.data() : "";
}

std::optional<double> slurm_seconds_left(const Listener& warn) {
  std::optional<Index> end =
      number_in_environment("SLURM_JOB_END_TIME");  // Slurm 23.02 and later set it.
  if (const std::optional<Index> job = number_in_environment("SLURM_JOB_ID"); job && !end) {
    const std::string reply = ask_squeue(*job);
    if (reply.empty()) {
      warn("squeue does not say when this Slurm job ends; give --walltime to stop ahead of that");
    }
    end = leading_number(reply);
  }
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return end ? std::optional(static_cast<double>(*end) - now.count()) : std::nullopt;
}

}  // namespace

std::optional<double> read_walltime(const std::optional<std::string>& text) {
  const std::optional<double> seconds = text ? parse_duration(*text) : std::nullopt;
  if (text && !seconds) {
    throw InputError(
        fmt::format("command line: --walltime: '{}' is not a time above 0; write H:MM:SS or "
                    "D-H:MM:SS, such as 1:30:00",
                    *text));
  }
  return seconds;
}

std::optional<TimeLimit> find_time_limit(std::optional<double> walltime,
                                         std::chrono::steady_clock::time_point start,
                                         const Listener& warn) {
  std::optional<TimeLimit> nearest;
  const auto offer = [&](std::chrono::steady_clock::time_point from, double seconds,
                         const char* name) {
    constexpr double decades = 1e9;  // The clock overflows after some centuries.
    const std::chrono::duration<double> left(std::clamp(seconds, 0.0, decades));
    const auto end = from + std::chrono::round<std::chrono::milliseconds>(left);
    if (!nearest || end < nearest->end) {
      nearest = {end, name};
    }
  };
  if (walltime) {
    offer(start, *walltime, "--walltime");
  }
  if (const std::optional<double> seconds = slurm_seconds_left(warn)) {
    offer(std::chrono::steady_clock::now(), *seconds, "Slurm's time limit");
  }
  return nearest;
}

}  // namespace spillway
