#include "solvers/pde/face_block.hpp"

#include <fmt/format.h>

#include "solvers/pde/closures.hpp"

namespace spillway::pde {
namespace {

using Given = Condition::Given;

/// Takes in other reads, which are made at least `reach` cells away along an axis.
void take_in(FaceBlock::Reads& reads, const FaceBlock::Reads& others, int axis = 0, int reach = 0) {
  for (const auto& [input, other] : others) {
    Triple<int>& own = reads[input];
    std::ranges::transform(own, other, own.begin(), [](int a, int b) { return std::max(a, b); });
    own[axis] = std::max(own[axis], reach);
  }
}

std::size_t place_of_run(std::vector<Closure<double>>& all,
                         const std::vector<Closure<double>>& run) {
  const auto same = [](const Closure<double>& a, const Closure<double>& b) {
    return a.cells == b.cells && a.has_datum == b.has_datum && a.is_value == b.is_value &&
           std::ranges::equal(a.weights.items, b.weights.items,
                              [](const auto& one, const auto& other) {
                                return std::ranges::equal(one.items, other.items);
                              });
  };
  const std::size_t place =
      std::search(all.begin(), all.end(), run.begin(), run.end(), same) - all.begin();
  if (place == all.size()) {
    all.insert(all.end(), run.begin(), run.end());
  }
  return place;
}

}  // namespace

std::string FaceBlock::read(Slot slot, const Offset& /*offset*/) {
  const int input = arguments_.input(slot);
  reads_[input];
  return fmt::format(
      "sweep.inputs[{}].template folded<Real, {}>(sweep.grid.pitch, p[0], p[1], p[2])", input,
      folded_axes_);
}

std::string FaceBlock::index_along(int axis) const {
  return fmt::format("p[{}]", axis);
}

bool FaceBlock::has_array(TermId term) const {
  return is_datum_ ? terms_[term].kind == Kind::input : model_.storage.has_array(term);
}

bool FaceBlock::is_whole(TermId term) const {
  return has_array(term) || !terms_[term].has(of_variables);
}

std::optional<std::string> FaceBlock::stand_in(TermId term, const Offset& offset) {
  if (use_ && is_whole(term) && terms_[term].varies_along(use_->difference->index)) {
    const Function function = continuation_of(term, *use_);
    take_in(reads_, function.reads);
    return function.name + "(p)";
  }
  return has_array(term) ? std::optional(read({Slot::Role::term, term}, offset)) : std::nullopt;
}

FaceBlock::Function FaceBlock::define(const std::string& body, const Reads& reads,
                                      const char* parameters) {
  const auto [entry, is_new] =
      functions_.names.try_emplace(body, fmt::format("f{}", functions_.names.size()));
  if (is_new) {
    functions_.definitions +=
        fmt::format("    const auto {} = [&](const pde::Place& p{}) -> Real {{\n{}    }};\n",
                    entry->second, parameters, body);
  }
  return {entry->second, reads};
}

FaceBlock::Function FaceBlock::function_of(TermId term, bool is_datum, unsigned folded_axes,
                                           std::optional<Use> use) {
  FaceBlock block(model_, arguments_, functions_);
  block.is_datum_ = is_datum;
  block.folded_axes_ = folded_axes_ | folded_axes;
  block.use_ = use;
  const std::string result = block.value_of(term);
  return define(block.statements() + "    return " + result + ";\n", block.reads());
}

Closure<double> FaceBlock::closure_at(TermId term, const Use& use, int face, bool flows_down) {
  const Discretisation& scheme = model_.system.scheme;
  if (!model_.faces.is_closed(face)) {
    return {};
  }
  // At second order, what conducts to a fixed face is the half cell inside it.
  const std::vector<TermId>& operands = use.difference->operands;
  const bool is_half_cell = use.operand > 0 && term == operands[use.operand] && scheme.order == 2 &&
                            model_.faces.condition(operands[0], face).given == Given::value;
  if (!terms_[term].has(of_variables)) {
    return is_half_cell ? Closure<double>{} : coefficient_closure(face / 2, scheme);
  }
  const Given given = model_.faces.condition(term, face).given;
  if (given == Given::value && is_half_cell) {
    return datum_closure();
  }
  const bool lets_out = use.difference->kind >= Kind::upwind && flows_down == (face % 2 == 0);
  return given == Given::value || has_array(term)
             ? closure_for(given, use.difference->kind, face / 2, scheme,
                           model_.faces.closure_orders[face / 2], lets_out)
             : Closure<double>{};
}

FaceBlock::Function FaceBlock::datum_of(TermId term, int axis,
                                        const std::vector<Closure<double>>& closures) {
  std::array<Function, 2> sides;
  Reads reads;
  for (int side = 0; side < 2; ++side) {
    const bool has_datum =
        closures[side].has_datum + closures[closures.size() - 2 + side].has_datum > 0;
    sides[side] = function_of(
        has_datum ? model_.faces.condition(term, 2 * axis + side).datum : Terms::zero, true);
    take_in(reads, sides[side].reads);
  }
  return define(
      fmt::format("    return side == 0 ? {}(p) : {}(p);\n", sides[0].name, sides[1].name), reads,
      ", int side");
}

FaceBlock::Function FaceBlock::continuation_of(TermId term, const Use& use) {
  const int user_axis = use.difference->index;
  const int axis = model_.layout.storage_axis(user_axis);
  Function inside =
      function_of(term, is_datum_, 1U << axis, is_whole(term) ? std::nullopt : std::optional(use));
  const bool has_flow = use.difference->kind >= Kind::upwind;
  std::vector<Closure<double>> closures(has_flow ? 4 : 2);
  for (int i = 0; i < std::ssize(closures); ++i) {
    closures[i] = closure_at(term, use, 2 * user_axis + i % 2, i >= 2);
  }
  const int cells = std::ranges::max(closures, {}, &Closure<double>::cells).cells;
  if (cells == 0) {
    return inside;
  }
  std::string call = "continued_if_smooth(" + inside.name;
  Reads reads;
  take_in(reads, inside.reads, axis, cells - 1);
  if (terms_[term].has(of_variables)) {
    const Function datum = datum_of(term, user_axis, closures);
    take_in(reads, datum.reads);
    call = fmt::format("continued({}, {}", inside.name, datum.name);
  }
  return define(fmt::format("    return pde::{0}, static_cast<const "
                            "pde::Closure<Real>*>(tables[0]) + {1} + 2 * p[3], "
                            "{{p, {2}, sweep.grid.extent[{2}]}});\n",
                            call, place_of_run(arguments_.closures, closures), axis),
                reads);
}

std::string FaceBlock::line_of(const Term& difference, int operand, const Offset& /*offset*/) {
  const int radius = model_.system.scheme.radius_of(difference.kind);
  const int axis = model_.layout.storage_axis(difference.index);
  for (int side = 0; side < 2; ++side) {
    int& depth = functions_.depths[2 * axis + side];
    depth = model_.faces.is_closed(2 * difference.index + side) ? std::max(depth, radius) : 0;
  }
  const Function values = continuation_of(difference.operands[operand], {&difference, operand});
  take_in(reads_, values.reads, axis, radius);
  return fmt::format("pde::line_of<Real, {}>({}, p, {}{})", radius, values.name, axis,
                     difference.kind >= Kind::upwind
                         ? fmt::format(", {} < 0", value_of(difference.operands[1]))
                         : "");
}

}  // namespace spillway::pde
