#include "solvers/pde/kernel_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/pde/face_block.hpp"

namespace spillway {

/// The build makes this from operators.hpp and ghosts.hpp.
std::vector<EmbeddedFile> pde_headers();

namespace pde {
namespace {

using Role = Slot::Role;

struct Result {
  Slot output;
  std::string value;
  std::optional<Slot> replaces;  ///< The input that may lie in the output's array.
};

void advance(CodeBlock& block, const System& system, const Kernel& kernel, int number,
             Combination combination, std::vector<Result>& results) {
  const Variable& variable = system.variables[number];
  const Slot value{Role::term, variable.term};
  const Slot base{Role::base, number};
  const Slot sum{Role::sum, number};
  const auto moved = [&](int weight, const std::string& rate, Slot from) {
    return fmt::format("multiply_add(weights[{}], {}, {})", weight, rate, block.read(from));
  };
  const auto rate_of = [&](int which) {
    return kernel.reads_rates && !system.variables[which].has_velocity
               ? block.named(block.read({Role::rate, which}))
               : block.value_of(system.variables[which].rate);
  };
  const auto store = [&](const std::string& next, Slot replaces) {
    results.push_back({value, block.named("without_tiny(" + next + ")"), replaces});
  };
  if (combination == Combination::step && variable.has_velocity) {
    const Slot velocity{Role::term, system.variables[number + 1].term};
    return store(moved(0, moved(1, rate_of(number + 1), velocity), value), value);
  }
  const std::string rate = rate_of(number);
  if (combination == Combination::step) {
    store(moved(variable.is_velocity ? 1 : 0, rate, value), value);
  } else if (combination == Combination::finish) {
    const std::string change = moved(1, rate, sum);
    store(block.read(base) + " + " + change, base);
  } else {
    store(moved(0, rate, base), combination == Combination::gather ? value : base);
  }
  if (combination == Combination::gather) {
    results.push_back({sum,
                       block.named(fmt::format("multiply_add(weights[1], {}, weights[2] * {})",
                                               rate, block.read(sum))),
                       sum});
  }
}

std::vector<Result> results_in(CodeBlock& block, const System& system, const Kernel& kernel,
                               Combination combination) {
  std::vector<Result> results;
  results.reserve(kernel.stores.size());
  for (const auto& [slot, term] : kernel.stores) {
    results.push_back(
        {slot, slot.role == Role::term ? block.worked_out(term) : block.value_of(term)});
  }
  for (const int variable : kernel.variables) {
    advance(block, system, kernel, variable, combination, results);
  }
  return results;
}

std::string body_of(const CodeBlock& block, const std::vector<Result>& results) {
  std::vector<std::string> values(results.size());
  std::ranges::transform(results, values.begin(), &Result::value);
  return fmt::format("{}    return {{{}}};\n", block.statements(), fmt::join(values, ", "));
}

/// The sweep must leave the cells near closed faces as they were, where it works in place.
void spare_face_cells(SweepBlock& block, const Arguments& arguments, const FaceDepths& depths,
                      std::vector<Result>& results) {
  std::string near = "false";
  for (int face = 0; face < face_count; ++face) {
    if (depths[face] > 0) {
      near += face % 2 == 0 ? fmt::format(" | (cell.{} < {})", axis_names[face / 2], depths[face])
                            : fmt::format(" | (cell.{} >= sweep.grid.extent[{}] - {})",
                                          axis_names[face / 2], face / 2, depths[face]);
    }
  }
  for (Result& result : results) {
    const auto input = std::ranges::find(arguments.inputs, result.replaces);
    if (input != arguments.inputs.end() &&
        arguments.reaches[input - arguments.inputs.begin()].is_own_cell()) {
      const std::string old = block.named(block.read(*result.replaces));
      result.value = block.named(fmt::format("({}) ? {} : {}", near, old, result.value));
    }
  }
}

/// The members for the cells near closed faces. It is empty if there are none.
std::string face_members(const Model& model, const Kernel& kernel, Combination combination,
                         Arguments& arguments, FaceDepths& depths) {
  FaceBlock::Functions functions;
  FaceBlock block(model, arguments, functions);
  const std::vector<Result> results = results_in(block, model.system, kernel, combination);
  depths = functions.depths;
  for (const auto& [input, cells] : block.reads()) {
    Reach& reach = arguments.reaches[input];
    for (int axis = 0; axis < 3; ++axis) {
      reach.down[axis] = reach.up[axis] = std::max(reach.up[axis], cells[axis]);
    }
  }
  return std::ranges::max(depths.items) == 0
             ? ""
             : fmt::format(R"(
  static constexpr FaceDepths face_depths() {{ return {{{}}}; }}

  template <class Sweep>
  SPILLWAY_PORTABLE Array<Real, outputs> near_face(const Sweep& sweep, int x, int y, int z) const {{
{}    const pde::Place p{{x, y, z, 0}};
{}  }}
)",
                           fmt::join(depths.items, ", "), functions.definitions,
                           body_of(block, results));
}

std::string reads_code(const std::vector<Reach>& reaches) {
  std::string code;
  for (const Reach& reach : reaches) {
    code += fmt::format("Reach{{{{{0}}}, {{{0}}}, {1}}}, ", fmt::join(reach.up.items, ", "),
                        reach.corners);
  }
  return fmt::format("Array<Reach, {}>{{{}}}", reaches.size(), code);
}

}  // namespace

std::string source_text(const std::string& definitions) {
  return fmt::format(R"(#include "kernels/functions.hpp"
#include "kernels/fused_sweep.hpp"
#include "solvers/pde/ghosts.hpp"
#include "solvers/pde/operators.hpp"
namespace spillway {{
{}}}
)",
                     definitions);
}

KernelCode::KernelCode(const Model& model, const Kernel& kernel, Combination combination) {
  const System& system = model.system;
  SweepBlock block(model, arguments);
  std::vector<Result> results = results_in(block, system, kernel, combination);
  const std::string near_faces =
      model.faces.has_closed()
          ? face_members(model, kernel, combination, arguments, source.face_depths)
          : "";
  if (source.has_face_cells()) {
    spare_face_cells(block, arguments, source.face_depths, results);
  }
  // Neither the kernels nor C++ can have lists of nothing.
  if (arguments.inputs.empty()) {
    arguments.input({Role::term, system.variables.front().term});
  }
  arguments.wide_numbers.resize(std::max<std::size_t>(arguments.wide_numbers.size(), 1),
                                Terms::zero);
  arguments.numbers.resize(arguments.numbers.size() | 1U, Terms::zero);
  outputs.resize(results.size());
  std::ranges::transform(results, outputs.begin(), &Result::output);

  const Precision precision = system.grid().precision;
  source.headers = pde_headers();
  source.real_bytes = value_bytes(precision);
  source.operands = std::ssize(arguments.inputs) + std::ssize(outputs);
  source.update_bytes =
      8 * (1 + std::ssize(arguments.profiles) + std::ssize(arguments.wide_numbers)) +
      source.real_bytes * (std::ssize(arguments.numbers) + 3);
  source.flat = model.layout.ny == 1;
  members = fmt::format(R"(
  using Real = {};
  static constexpr auto reads() {{ return {}; }}
  static constexpr int outputs = {};

  Array<const void*, {}> tables;
  Array<double, {}> wide_numbers;
  Array<Real, {}> numbers;
  Array<Real, 3> weights;

  template <class Cell>
  SPILLWAY_PORTABLE Array<Real, outputs> operator()(const Cell& cell) const {{
    const auto& sweep = cell.sweep;
{}  }}
{})",
                        precision == Precision::float32 ? "float" : "double",
                        reads_code(arguments.sweep_reaches), outputs.size(),
                        1 + arguments.profiles.size(), arguments.wide_numbers.size(),
                        arguments.numbers.size(), body_of(block, results), near_faces);
  source.text = source_text(fmt::format("struct Update {{{}}};\n", members));
}

}  // namespace pde
}  // namespace spillway
