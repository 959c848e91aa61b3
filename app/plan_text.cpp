#include "app/plan_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "run/estimate.hpp"
#include "run/summary.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway {
namespace {

/// A label and its first line, with any others under that.
std::string labelled(std::string_view label, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("{:<9}{}\n", label, fmt::join(lines, "\n         "));
}

std::vector<std::string> describe_extent(const Grid& grid) {
  std::vector<std::string> sides;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.spans(axis)) {
      sides.push_back(fmt::format("{} from {:.6g} to {:.6g} m", axis_names[axis], grid.origin[axis],
                                  grid.far_face(axis)));
    }
  }
  const std::vector<std::string_view> unused = unused_faces(grid);
  return {
      fmt::format("{}D: {}{}", grid.dimensions(),
                  sides.empty() ? "one cell" : fmt::format("{}", fmt::join(sides, ", ")),
                  unused.empty() ? "" : fmt::format("; {} are unused", fmt::join(unused, ", ")))};
}

std::string describe_model(const Equation& equation) {
  const Overview& overview = equation.overview;
  std::vector<std::string> fields;
  std::vector<std::string> materials;
  std::vector<std::string> waves;
  std::vector<std::string> errors;
  fields.reserve(overview.fields.size());
  materials.reserve(overview.materials.size());
  errors.reserve(overview.errors.size());
  for (const FieldRange& field : overview.fields) {
    const std::string upper = field.max > field.min ? fmt::format(" to {:.6g}", field.max) : "";
    fields.push_back(fmt::format("{} {:.6g}{}{}{}{}", field.name, field.min, upper,
                                 field.unit.empty() ? "" : " ", field.unit,
                                 field.sampled ? ", in a sample of the cells" : ""));
  }
  for (const MaterialFraction& material : overview.materials) {
    materials.push_back(fmt::format("{} {}{:.3g}%", material.name, material.sampled ? "about " : "",
                                    100 * material.fraction));
  }
  if (overview.points_per_wavelength) {
    waves.push_back(
        fmt::format("{:.3g} points in the shortest wavelength", *overview.points_per_wavelength));
  }
  for (const ExpectedError& error : overview.errors) {
    errors.push_back(
        fmt::format("{}: {} {}", error.cause, format_percent(error.fraction), error.measure));
  }
  return labelled("extent", describe_extent(equation.grid())) + labelled("fields", fields) +
         labelled("shares", materials) + labelled("waves", waves) + labelled("accuracy", errors);
}

std::string describe_typed(const Problem& problem) {
  const std::optional<TypedScheme>& scheme = problem.equation->overview.typed;
  if (!scheme) {
    return "";
  }
  std::vector stages{
      fmt::format("{}, order {} in space; a cell holds {} bytes, and a step moves {}",
                  scheme->method, scheme->order, problem.cell_bytes(), scheme->step_bytes())};
  for (const TypedScheme::Sweep& stage : scheme->stages) {
    stages.push_back(fmt::format("{}: {}; reach {}, {} bytes a cell", stages.size(),
                                 fmt::join(stage.writes, ", "), stage.reach, stage.cell_bytes));
  }
  const std::string stable =
      std::isfinite(scheme->stable_dt)
          ? fmt::format("up to about dt = {:.4g} s{}", scheme->stable_dt,
                        scheme->is_linear ? "" : ", while the fields are as they start")
          : "no limit on dt shows in the initial values";
  return labelled("solves", scheme->equations) + labelled("stages", stages) +
         labelled("stable", {stable});
}

std::string describe_cpu_share(const Plan& plan) {
  if (plan.cpu_planes == 0) {
    return "";
  }
  return fmt::format(", CPU share {} on {} thread{}",
                     plan.cpu_share ? fmt::format("{}", *plan.cpu_share) : "auto", plan.cpu_threads,
                     plan.cpu_threads > 1 ? "s" : "");
}

std::string describe_layers(const Equation& equation) {
  const double added =
      static_cast<double>(equation.stored.cells()) / static_cast<double>(equation.grid().cells()) -
      1;
  return equation.stored.has_layers
             ? fmt::format(", and {:.0f}% more in absorbing layers", 100 * added)
             : "";
}

std::string describe_steps(const Problem& problem) {
  const Clock& clock = problem.clock();
  const Index turns = problem.equation->turns_in(clock.steps);
  return clock.counts_iterations
             ? fmt::format("solve    in up to {} iterations", clock.steps)
             : fmt::format("time     {} steps of dt = {:.6g} s, to t = {:.6g} s{}", clock.steps,
                           clock.dt, clock.end,
                           turns > clock.steps ? fmt::format(", in about {} stages", turns) : "");
}

std::string describe_resumable_disk(const Problem& problem) {
  const double bytes = problem.resumable_disk_bytes();
  return bytes > problem.disk_bytes()
             ? fmt::format("         disk {} as a batch job, or if it is stopped and resumed\n",
                           format_bytes(bytes))
             : "";
}

std::string describe_fusion(const Workload& workload) {
  if (workload.steps_per_stage > 1) {
    return fmt::format("; {} steps fused", workload.steps_per_stage);
  }
  return workload.fused ? "; each step's stages fused" : "";
}

std::string describe_survey(const Problem& problem, const BatchPlan& plan) {
  const Survey* survey = problem.equation->survey.get();
  std::string text;
  if (survey != nullptr && survey->is_stated) {
    text = fmt::format(
        "survey   {} shot(s), {} at once{}\n", problem.turns().size(), plan.together,
        problem.shot_sharers > 1 ? fmt::format(" on each of {} ranks", problem.shot_sharers) : "");
  }
  if (survey != nullptr && survey->gradient) {
    text += fmt::format(
        "gradient from {} stored state(s) and a tape of {} steps, which take each forward step "
        "{:.2g} times\n",
        plan.stored_states, plan.taped_steps,
        Itinerary::forward_steps(survey->steps, plan) / static_cast<double>(survey->steps));
  }
  return text;
}

std::string describe_ranks(const Workload& workload) {
  const int count = workload.portion.count;
  return count > 1
             ? fmt::format("ranks    {}, of about {} planes; memory and scratch are for one\n",
                           count, workload.owned().size())
             : "";
}

}  // namespace

std::string plan_text(const Problem& problem, const Job& job, Index first_step) {
  const Equation& equation = *problem.equation;
  const Plan& plan = job.plan;
  const Index tiles = tiles_per_pass(problem, plan);
  const double seconds = estimated_seconds(problem, job, first_step);
  return fmt::format(
      "grid     {} cells, {}{}\n"
      "{}{}\n{}"
      "backend  {} ({}), {} memory{}\n"
      "tiling   {} {} a pass, in {}{}\n"
      "needs    host {}, GPU {}, disk {}{}\n{}{}"
      "takes    {}, by a rough estimate\n",
      format_shape(equation.grid().shape), name_of(equation.grid().precision),
      describe_layers(equation), describe_model(equation) + describe_typed(problem),
      describe_steps(problem), describe_survey(problem, job.batches), name_of(job.backend),
      job.device_name, name_of(plan.memory), describe_cpu_share(plan), plan.steps_per_pass,
      equation.turns_in(1) > 1 ? "stages" : "steps",
      tiles > 1 && plan.slab < equation.stored.layout.nz
          ? fmt::format("{} tiles of {} planes{}", tiles, plan.slab,
                        equation.stored.layout.swapped() ? " along y" : "")
          : "one tile",
      describe_fusion(problem.workload), format_bytes(job.host_bytes), format_bytes(job.gpu_bytes),
      format_bytes(problem.disk_bytes()),
      plan.scratch ? ", scratch " + format_bytes(job.scratch_bytes) : "",
      describe_resumable_disk(problem), describe_ranks(problem.workload),
      seconds < 1 ? "under a second" : "about " + format_duration(seconds));
}

}  // namespace spillway
