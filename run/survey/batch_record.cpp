#include "run/survey/batch_record.hpp"

#include <nlohmann/json.hpp>

namespace spillway {

// These names are part of the checkpoint's format.

void BatchRecord::save(checkpoint::Writer& file) const {
  const nlohmann::json said{{"first_turn", turns.begin},
                            {"shots", shots},
                            {"unrecorded", standing.unrecorded},
                            {"reversed", standing.reversed},
                            {"latest", standing.latest},
                            {"finished", is_finished},
                            {"corrected", corrected},
                            {"misfits", misfits}};
  file.add_text("batch", said.dump());
}

BatchRecord BatchRecord::read(const checkpoint::Reader& file) {
  const nlohmann::json said = nlohmann::json::parse(file.text("batch"));
  const Index first = said.at("first_turn");
  return {{first, first + std::ssize(said.at("shots"))},
          said.at("shots"),
          {said.at("unrecorded"), said.at("reversed"), said.at("latest")},
          said.at("finished"),
          said.at("corrected"),
          said.at("misfits")};
}

}  // namespace spillway
