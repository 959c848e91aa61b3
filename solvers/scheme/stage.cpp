#include "solvers/scheme/stage.hpp"

namespace spillway {

bool Stage::needs_second_array(FieldId field) const {
  return std::ranges::count(writes, field) > 0 &&
         std::ranges::any_of(reads, [field](const FieldRead& read) {
           return read.field == field && !read.reach.is_own_cell();
         });
}

StageCall StageCall::for_step(Index number) const {
  StageCall call = *this;
  call.occasion_.steps = {steps().begin + number, steps().begin + number + 1};
  call.occasion_.values_offset += number * stage_.step_values.bytes;
  return call;
}

/// Of several reads of one field, the lowest has a view that serves them all.
std::size_t StageCall::use_that_reads(FieldId field) const {
  const auto lowest = std::ranges::max_element(stage_.reads, {}, [field](const FieldRead& read) {
    return read.field == field ? read.reach.down[2] : -1;
  });
  if (lowest == stage_.reads.end() || lowest->field != field) {
    throw std::logic_error("a stage reads a field that it has not declared");
  }
  return lowest - stage_.reads.begin();
}

std::size_t StageCall::use_that_writes(FieldId field) const {
  const auto found = std::ranges::find(stage_.writes, field);
  if (found == stage_.writes.end()) {
    throw std::logic_error("a stage writes a field that it has not declared");
  }
  return stage_.reads.size() + (found - stage_.writes.begin());
}

}  // namespace spillway
