#include "solvers/scheme/check.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace spillway {

void Check::follow(const Check& before, double scale, double drift) {
  change = std::max(std::abs(answer - before.answer), drift) / scale;
}

// These names are part of the checkpoint's format.
void to_json(nlohmann::json& json, const Check& check) {
  json = {{"iteration", check.iteration},
          {"conductivity", check.answer},
          {"imbalance", check.imbalance},
          {"change", check.change},
          {"residual", check.residual}};
}

void from_json(const nlohmann::json& json, Check& check) {
  check = {json.at("iteration"), json.at("conductivity"), json.at("imbalance"), json.at("change"),
           json.at("residual")};
}

}  // namespace spillway
