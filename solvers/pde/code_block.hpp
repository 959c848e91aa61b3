#pragma once

#include "solvers/pde/arguments.hpp"

namespace spillway::pde {

/// In cells, along the storage axes.
using Offset = Array<int, 3>;

/// The C++ statements that work out some terms at one cell. Each value is worked out once.
class CodeBlock {
 public:
  CodeBlock(const Model& model, Arguments& arguments) : model_(model), arguments_(arguments) {}
  CodeBlock(const CodeBlock&) = delete;
  CodeBlock& operator=(const CodeBlock&) = delete;
  virtual ~CodeBlock() = default;

  /// These return C++ for a value, once the statements have been run.
  std::string value_of(TermId term, const Offset& offset = {}, bool wide = false);
  /// The same without reading the term's own array.
  std::string worked_out(TermId id, const Offset& offset = {}, bool wide = false);
  virtual std::string read(Slot slot, const Offset& offset = {}) = 0;

  /// Adds a statement, and returns the name of its value.
  std::string named(const std::string& expression, bool wide = false);
  const std::string& statements() const { return statements_; }

 protected:
  /// The cell's index along a storage axis.
  virtual std::string index_along(int axis) const = 0;
  /// The values of one of a difference's spread operands.
  virtual std::string line_of(const Term& difference, int operand, const Offset& offset) = 0;
  /// What stands for a term, where that is not its own working out.
  virtual std::optional<std::string> stand_in(TermId term, const Offset& offset);

  const Model& model_;
  Terms& terms_ = model_.system.terms;
  Arguments& arguments_;

 private:
  std::string uniform_value(TermId id, bool wide);
  std::string profile_value(TermId id, const Offset& offset, bool wide);
  std::string arithmetic(const Term& term, const Offset& offset, bool wide);
  std::optional<std::string> fused(const Term& term, const Offset& offset, bool wide);
  std::string difference(const Term& term, const Offset& offset);

  std::string statements_;
  int names_ = 0;
  std::map<std::tuple<TermId, int, int, int, bool>, std::string> known_;
};

/// For cells in the sweep, whose faces are all mirrors.
class SweepBlock final : public CodeBlock {
 public:
  using CodeBlock::CodeBlock;

  std::string read(Slot slot, const Offset& offset = {}) override;

 private:
  std::string index_along(int axis) const override;
  std::string line_of(const Term& difference, int operand, const Offset& offset) override;
};

}  // namespace spillway::pde
