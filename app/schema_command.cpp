#include <iostream>

#include "app/commands.hpp"
#include "io/deck/json_schema.hpp"
#include "run/sections/keys.hpp"

namespace spillway {

ExitStatus schema_command() {
  std::cout << json_schema(deck_schemas(built_in_equations(), schema::common_sections()));
  return ExitStatus::done;
}

}  // namespace spillway
