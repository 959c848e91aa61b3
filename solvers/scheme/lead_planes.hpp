#pragma once

#include "solvers/scheme/field_store.hpp"

// For work that the lead does on every rank's planes. All ranks make these calls, but only the
// lead's function runs. It gets consecutive planes, in order, and the first `bytes` of each.
namespace spillway {

void read_on_lead(FieldStore& store, FieldId field, Index bytes, const VisitStrips& visit);

using FillLeadPlanes = std::function<void(Range planes, StripsAt<std::byte> data)>;
void write_from_lead(FieldStore& store, FieldId field, Index bytes, const FillLeadPlanes& fill);

}  // namespace spillway
