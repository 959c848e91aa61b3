#include "io/volume/named_types.hpp"

#include "core/text.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {

std::optional<std::endian> named_byte_order(const VolumeFile& request) {
  if (!request.endian) {
    return std::nullopt;
  }
  const std::string name = lower_case(*request.endian);
  if (name != "little" && name != "big") {
    refuse(request.file, R"(unknown 'endian' "{}"; use "little" or "big")", *request.endian);
  }
  return name == "big" ? std::endian::big : std::endian::little;
}

SampleType named_sample_type(const VolumeFile& request, std::endian byte_order,
                             std::string_view other_names) {
  const std::string name = lower_case(*request.type);
  for (const auto& [prefix, kind] :
       {std::pair{"uint", SampleKind::unsigned_integer},
        std::pair{"int", SampleKind::signed_integer}, std::pair{"float", SampleKind::floating}}) {
    for (const int bits : {8, 16, 32, 64}) {
      const SampleType type{kind, bits, byte_order};
      if (type.decodable() && name == prefix + std::to_string(bits)) {
        return type;
      }
    }
  }
  refuse(request.file,
         "unknown 'type' \"{}\"; use {}uint8, uint16, uint32, uint64, int8, int16, int32, int64, "
         "float16, float32 or float64",
         *request.type, other_names);
}

}  // namespace spillway::volume
