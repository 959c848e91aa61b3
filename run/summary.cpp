#include "run/summary.hpp"

#include <nlohmann/json.hpp>

#include "core/version.hpp"
#include "run/estimate.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway {
namespace {

using Json = nlohmann::ordered_json;

/// File names in messages need not be valid UTF-8.
std::string as_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code missing;
  return std::filesystem::equivalent(std::filesystem::absolute(file).parent_path(), folder,
                                     missing);
}

Json describe_model(const Equation& equation) {
  const Grid& grid = equation.grid();
  const Overview& overview = equation.overview;
  Json document{{"spacing", grid.spacing},
                {"origin", grid.origin},
                {"extent", Triple<double>{grid.extent(0), grid.extent(1), grid.extent(2)}},
                {"dimensions", grid.dimensions()},
                {"unused_faces", unused_faces(grid)},
                {"fields", Json::object()},
                {"materials", Json::array()},
                {"expected_error", Json::object()}};
  for (const FieldRange& field : overview.fields) {
    document["fields"][field.name] = {
        {"min", field.min}, {"max", field.max}, {"unit", field.unit}, {"sampled", field.sampled}};
  }
  for (const MaterialFraction& material : overview.materials) {
    document["materials"].push_back(
        {{"name", material.name}, {"share", material.fraction}, {"sampled", material.sampled}});
  }
  for (const ExpectedError& error : overview.errors) {
    document["expected_error"][error.cause] = error.fraction;
  }
  if (overview.points_per_wavelength) {
    document["points_per_wavelength"] = *overview.points_per_wavelength;
  }
  return document;
}

Json describe_typed(const Problem& problem, const TypedScheme& scheme) {
  Json stages = Json::array();
  for (const TypedScheme::Sweep& stage : scheme.stages) {
    stages.push_back(
        {{"writes", stage.writes}, {"reach", stage.reach}, {"bytes_per_cell", stage.cell_bytes}});
  }
  return {{"equations", scheme.equations},
          {"stages", stages},
          {"bytes_per_cell", problem.cell_bytes()},
          {"step_bytes_per_cell", scheme.step_bytes()},
          {"stable_dt", scheme.stable_dt}};
}

Json describe_job(const Problem& problem, const Job& job) {
  const Equation& equation = *problem.equation;
  Json document{{"spillway_version", version},
                {"field", equation.main_field().name},
                {"shape", equation.grid().shape},
                {"stored_cells", equation.stored.cells()},
                {"precision", name_of(equation.grid().precision)},
                {"dt", equation.clock.dt},
                {"backend", name_of(job.backend)},
                {"device", job.device_name},
                {"memory", name_of(job.plan.memory)},
                {"ranks", problem.shot_sharers},
                {"scratch_bytes", job.scratch_bytes},
                {"streamed_axis", std::string(1, axis_names[equation.stored.layout.user_axis[2]])},
                {"slab", job.plan.slab},
                {"steps_per_pass", job.plan.steps_per_pass},
                {"fused", problem.workload.fused},
                {"steps_per_stage", problem.workload.steps_per_stage},
                {"tiles", tiles_per_pass(problem, job.plan)}};
  if (equation.survey) {
    document.update({{"shots", problem.turns().size()}, {"shots_at_once", job.batches.together}});
  }
  if (equation.adjoint) {
    document.update(
        {{"taped_steps", job.batches.taped_steps}, {"stored_states", job.batches.stored_states}});
  }
  document.update(describe_model(equation));
  if (equation.overview.typed) {
    document.update(describe_typed(problem, *equation.overview.typed));
  }
  document["notes"] = problem.deck.notes();
  if (job.ceilings) {
    document["ceilings"] = describe_rates(*job.ceilings);
  }
  return document;
}

}  // namespace

Json describe_rates(const Rates& rates) {
  Json described{{"device_bytes_per_second", rates.device},
                 {"link_bytes_per_second", rates.link},
                 {"one_way_link_bytes_per_second", rates.lone_link}};
  if (rates.migration) {
    described["migration_bytes_per_second"] = *rates.migration;
  }
  return described;
}

Index tiles_per_pass(const Problem& problem, const Plan& plan) {
  return schedule_of(problem.workload, plan).tiles();
}

std::string plan_json(const Problem& problem, const Job& job, Index first_step,
                      const std::vector<std::string>& warnings) {
  const auto whole = [](double bytes) { return static_cast<Index>(std::min(bytes, 9e18)); };
  Json document = describe_job(problem, job);
  document.update({{"steps", problem.clock().steps},
                   {"time", problem.clock().end},
                   {"host_bytes", job.host_bytes},
                   {"gpu_bytes", job.gpu_bytes},
                   {"disk_bytes", whole(problem.disk_bytes())},
                   {"resumable_disk_bytes", whole(problem.resumable_disk_bytes())},
                   {"checkpoint_bytes", whole(problem.checkpoint_bytes(problem.clock().steps))},
                   {"has_checkpoint_section", static_cast<bool>(problem.deck.root()["checkpoint"])},
                   {"has_host_memory", problem.run.host_memory.has_value()},
                   {"output_directory", problem.output.directory.string()},
                   {"resumed_from_step", first_step},
                   {"estimated_seconds", estimated_seconds(problem, job, first_step)},
                   {"warnings", warnings}});
  return as_text(document);
}

std::string summary_json(const Problem& problem, const Job& job, const Outcome& outcome) {
  const Performance& run = outcome.performance;
  Json busy;
  for (int activity = 0; activity < activity_count; ++activity) {
    busy[std::string(name_of(static_cast<Activity>(activity)))] = run.busy_seconds[activity];
  }
  constexpr std::array statuses{"done", "stopped", "failed"};
  Json document{{"status", statuses[static_cast<int>(outcome.status)]},
                {"steps", outcome.reached.step},
                {"time", outcome.reached.time},
                {"resumed_from_step", outcome.first_step}};
  if (outcome.status != Status::done) {
    document[outcome.status == Status::failed ? "error" : "stopped_by"] = outcome.reason;
  }
  if (outcome.shots_done) {
    document["shots_done"] = *outcome.shots_done;
  }
  if (outcome.checkpoint_step > 0) {
    document["checkpoint"] = output_names::checkpoint(outcome.checkpoint_step);
  }
  if (const std::optional<Answer> answer = problem.answer()) {
    document["result"] = Json::parse(answer->json);
  }
  document.update(describe_job(problem, job));
  document["performance"] = {{"gcells_per_second", run.gcells_per_second},
                             {"bytes_to_device", run.engine.bytes_to_device},
                             {"bytes_to_host", run.engine.bytes_to_host},
                             {"bytes_from_disk", run.engine.bytes_from_disk},
                             {"bytes_to_disk", run.engine.bytes_to_disk},
                             {"cpu_share", run.cpu_share},
                             {"peak_gpu_bytes", job.fullest_gpu_bytes},
                             {"peak_host_bytes", run.peak_host_bytes},
                             {"passes", run.engine.passes},
                             {"overlapped_passes", run.engine.overlaps},
                             {"setup_seconds", run.setup_seconds},
                             {"stepping_seconds", run.engine.seconds},
                             {"total_seconds", run.total_seconds},
                             {"busy_seconds", busy},
                             {"bound_by", run.bound_by},
                             {"advice", run.advice}};
  if (job.compilation) {
    document["performance"].update({{"kernels", job.compilation->kernels},
                                    {"compiled_kernels", job.compilation->compiled},
                                    {"compile_seconds", job.compilation->seconds}});
  }
  if (outcome.checkpoint) {
    document["performance"]["checkpoint_bytes"] = static_cast<Index>(outcome.checkpoint->bytes);
    document["performance"]["checkpoint_seconds"] = outcome.checkpoint->seconds;
  }
  if (const auto& trace = problem.run.trace; trace && lies_in(*trace, problem.output.directory)) {
    document["trace"] = trace->filename().string();
  }
  document["warnings"] = problem.deck.warnings();
  return as_text(document);
}

}  // namespace spillway
