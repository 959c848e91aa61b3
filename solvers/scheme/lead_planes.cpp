#include "solvers/scheme/lead_planes.hpp"

namespace spillway {
namespace {

/// Calls `send(rank, planes, message)` for each message between the lead and another rank. The
/// message is empty on the ranks that have no part in it.
template <class Send>
void for_each_message(FieldStore& store, Index bytes, const Send& send) {
  constexpr Index usual_message = Index{16} << 20;
  Ranks& ranks = store.ranks();
  const std::vector<Range> owned = ranks.values(store.owned());
  const Index at_once = std::max<Index>(usual_message / bytes, 1);
  std::vector<std::byte> message;
  for (int rank = 1; rank < ranks.size(); ++rank) {
    for (Index z = owned[rank].begin; z < owned[rank].end; z += at_once) {
      const Range planes = owned[rank].clipped({z, z + at_once});
      message.resize(ranks.leads() || ranks.rank() == rank ? planes.size() * bytes : 0);
      send(rank, planes, std::span(message));
    }
  }
}

}  // namespace

void read_on_lead(FieldStore& store, FieldId field, Index bytes, const VisitStrips& visit) {
  Ranks& ranks = store.ranks();
  if (ranks.leads()) {
    store.inspect_strips(field, {store.owned(), {0, bytes}}, visit);
  }
  for_each_message(store, bytes, [&](int rank, Range planes, std::span<std::byte> message) {
    if (ranks.leads()) {
      ranks.shift(ranks.size() - rank, {}, message);
      visit(planes, {message.data(), bytes});
      return;
    }
    store.inspect_strips(field, {planes.clipped(store.owned()), {0, bytes}},
                         [&](Range part, auto data) {
                           for (Index z = part.begin; z < part.end; ++z) {
                             std::copy_n(data.first + (z - part.begin) * data.stride, bytes,
                                         &message[(z - planes.begin) * bytes]);
                           }
                         });
    ranks.shift(ranks.size() - rank, message, {});
  });
}

void write_from_lead(FieldStore& store, FieldId field, Index bytes, const FillLeadPlanes& fill) {
  Ranks& ranks = store.ranks();
  if (ranks.leads()) {
    store.load_strips(field, {store.owned(), {0, bytes}},
                      [&](const Strips& part, auto data) { fill(part.planes, data); });
  }
  for_each_message(store, bytes, [&](int rank, Range planes, std::span<std::byte> message) {
    if (ranks.leads()) {
      fill(planes, {message.data(), bytes});
      ranks.shift(rank, message, {});
      return;
    }
    ranks.shift(rank, {}, message);
    store.load_strips(field, {planes, {0, bytes}}, [&](const Strips& part, auto data) {
      for (Index z = part.planes.begin; z < part.planes.end; ++z) {
        std::copy_n(&message[(z - planes.begin) * bytes], bytes,
                    data.first + (z - part.planes.begin) * data.stride);
      }
    });
  });
}

}  // namespace spillway
