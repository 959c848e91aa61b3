#pragma once

#include "io/deck/deck.hpp"
#include "solvers/elastic/inventory.hpp"

// Both refuse values that no matter has, and warn of those that suggest another unit.
namespace spillway::elastic {

void check_inventory(const DeckValue& section, const Inventory& inventory, const Grid& grid);
void check_material(const DeckValue& table, const Rock& rock);

}  // namespace spillway::elastic
