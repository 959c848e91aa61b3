#pragma once

#include "solvers/pde/code_block.hpp"

namespace spillway::pde {

/// For a cell near a closed face, which is at the place `p`. What it needs at other cells it gets
/// from functions of a place, which must come before its statements.
class FaceBlock final : public CodeBlock {
 public:
  /// How far some code reads each input, along the storage axes.
  using Reads = std::map<int, Triple<int>>;

  struct Function {
    std::string name;
    Reads reads;
  };

  /// What all the blocks of a kernel share.
  struct Functions {
    std::string definitions;
    std::map<std::string, std::string> names;  ///< By body.
    FaceDepths depths{};                       ///< By stored face.
  };

  FaceBlock(const Model& model, Arguments& arguments, Functions& functions)
      : CodeBlock(model, arguments), functions_(functions) {}

  std::string read(Slot slot, const Offset& offset = {}) override;
  const Reads& reads() const { return reads_; }

 private:
  /// A spread operand of a difference.
  struct Use {
    const Term* difference;
    int operand;
  };

  std::string index_along(int axis) const override;
  std::string line_of(const Term& difference, int operand, const Offset& offset) override;
  std::optional<std::string> stand_in(TermId term, const Offset& offset) override;

  bool has_array(TermId term) const;
  /// Whether a term is continued as a whole, and not worked out from its continued parts.
  bool is_whole(TermId term) const;
  Function define(const std::string& body, const Reads& reads, const char* parameters = "");
  /// With a `use`, it may be called beyond a face.
  Function function_of(TermId term, bool is_datum, unsigned folded_axes = 0,
                       std::optional<Use> use = std::nullopt);
  Function continuation_of(TermId term, const Use& use);
  Closure<double> closure_at(TermId term, const Use& use, int face, bool flows_down);
  Function datum_of(TermId term, int axis, const std::vector<Closure<double>>& closures);

  Functions& functions_;
  Reads reads_;
  bool is_datum_ = false;     ///< A datum must not wait for scratch arrays.
  unsigned folded_axes_ = 0;  ///< A bit for each storage axis along which `p` may be outside.
  std::optional<Use> use_;
};

}  // namespace spillway::pde
