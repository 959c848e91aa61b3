#include "solvers/pde/initial_values.hpp"

#include "io/field/noisy_volume.hpp"
#include "io/formula/arithmetic.hpp"
#include "solvers/sections/averaged_field.hpp"

namespace spillway::pde {
namespace {

/// A term that uses files, and no differences, at the cells' centres.
class TermVolume final : public Volume {
 public:
  TermVolume(const System& system, TermId term) : grid_(system.grid()) {
    const std::vector<TermId> parts = system.terms.parts_of({term});
    for (const TermId id : parts) {
      Term& part = steps_.emplace_back(system.terms[id]);
      for (TermId& operand : part.operands) {
        operand = static_cast<TermId>(std::ranges::lower_bound(parts, operand) - parts.begin());
      }
      if (part.kind == Kind::input) {
        files_[part.index] = system.inputs[part.index].values.values().volume;
      }
    }
  }

  Triple<Index> shape() const override { return grid_.shape; }

  void read(const Block& block, std::span<double> values) override {
    std::map<int, std::vector<double>> inputs;
    for (const auto& [number, file] : files_) {
      file->read(block, inputs[number] = std::vector<double>(values.size()));
    }
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      std::vector<double> results(steps_.size());
      for (Index x = 0, cell = row * grid_.shape[0]; x < grid_.shape[0]; ++x, ++cell) {
        const Triple<Index> place{x, block.y_of(row), block.z_of(row)};
        std::ranges::transform(steps_, results.begin(), [&](const Term& step) {
          return step.kind == Kind::input ? inputs.at(step.index)[cell]
                                          : result_of(step, place, results);
        });
        values[cell] = results.back();
      }
    });
  }

 private:
  double result_of(const Term& step, const Triple<Index>& place,
                   const std::vector<double>& results) const {
    if (step.kind != Kind::arithmetic) {
      return step.kind == Kind::number ? step.value : grid_.centre(step.index, place[step.index]);
    }
    Triple<double> operands{};
    std::ranges::transform(step.operands, operands.begin(), [&](TermId id) { return results[id]; });
    return formula::result_of(step.operation, operands);
  }

  Grid grid_;
  std::vector<Term> steps_;  ///< Their operands are positions in this list.
  std::map<int, std::shared_ptr<Volume>> files_;
};

InputField read_without_noise(System& system, Formulas& formulas, const DeckValue& key) {
  // Only a spot that the centres all but miss is averaged, since users compare with point values.
  constexpr double much = 0.25;
  if (!key.is_text()) {
    return read_field(key, system.grid());
  }
  Terms& terms = system.terms;
  const TermId typed = formulas.read(key);
  if (terms[typed].has(of_variables | of_neighbours)) {
    key.refuse(
        "an initial value cannot use a field or a derivative; write it in x, y and z, or name what "
        "the fields share in [pde.constants]");
  }
  const TermId term = terms.replaced(typed, terms.leaf(Kind::time), Terms::zero);
  if (terms[term].has(of_inputs)) {
    return finite_field(key, std::make_unique<TermVolume>(system, term), system.grid());
  }
  return level_field(key, system.formula_of(term), much);
}

/// Fields with one seed must not have the same noise. Decks' results depend on this.
std::uint64_t seed_of(const Variable& variable) {
  const DeckValue key = variable.table["seed"];
  std::uint64_t seed = key ? key.integer(0, Index{1} << 53) : 0;
  for (const char letter : variable.name) {
    seed = random_bits(seed + random_step) + static_cast<unsigned char>(letter);
  }
  return seed;
}

}  // namespace

InputField read_initial_values(System& system, Formulas& formulas, const Variable& variable) {
  const DeckValue key = variable.table[variable.is_velocity ? "initial_rate" : "initial"];
  InputField smooth = read_without_noise(system, formulas, key);
  const DeckValue noise = variable.table["noise"];
  if (variable.table["seed"] && !noise) {
    variable.table["seed"].warn("has no effect without noise");
  }
  if (variable.is_velocity || !noise || noise.non_negative() == 0) {
    return smooth;
  }
  InputField noisy = finite_field(
      key, std::make_unique<NoisyVolume>(smooth.values().volume, noise.number(), seed_of(variable)),
      system.grid());
  noisy.look_at(smooth.extremes().lowest);
  noisy.look_at(smooth.extremes().highest);
  return noisy;
}

}  // namespace spillway::pde
