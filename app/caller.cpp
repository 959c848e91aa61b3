#include "app/caller.hpp"

#include <csignal>
#include <cstring>
#include <mutex>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "io/volume/lent_array.hpp"

namespace spillway {
namespace {

using nlohmann::json;

/// It stays open until the process ends, as standard output does.
int caller_socket = -1;
/// A slab follows the request for it, so nothing may come between them.
std::recursive_mutex conversation;

void receive(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t got = recv(caller_socket, bytes.data(), bytes.size(), MSG_WAITALL);
    if (got == 0 || (got < 0 && errno != EINTR)) {
      throw InputError(fmt::format("cannot hear from the calling program: {}",
                                   got == 0 ? "it has hung up" : std::strerror(errno)));
    }
    bytes = bytes.subspan(std::max<ssize_t>(got, 0));
  }
}

json receive_request() {
  constexpr std::uint64_t most_bytes = 64 << 20;
  std::uint64_t size = 0;
  receive(std::as_writable_bytes(std::span(&size, 1)));
  if (size > most_bytes) {
    throw InputError("the deck and its overrides are too long; keep long lists in files");
  }
  std::string text(size, '\0');
  receive(std::as_writable_bytes(std::span(text)));
  return json::parse(text);
}

volume::Attributes attributes_in(const json& owner) {
  const json all = owner.value("attributes", json::object());
  return {[all](const std::string& name) {
            const json found = all.value(name, json());
            return found.is_string() ? std::optional(found.get<std::string>()) : std::nullopt;
          },
          [all](const std::string& name) {
            const json found = all.value(name, json());
            return found.is_array() ? std::optional(found.get<std::vector<double>>())
                                    : std::nullopt;
          }};
}

/// Coordinates come before the array that has them.
void add_array(const json& described, DeckRequest& request) {
  const auto name = described.at("name").get<std::string>();
  const auto read = [name](const volume::Slab& slab, std::span<std::byte> samples) {
    const std::lock_guard lock(conversation);
    tell_caller("read", {{"array", name}, {"start", slab.start}, {"count", slab.count}});
    receive(samples);
  };
  LentArray array{described.at("type").get<std::string>(),
                  described.at("shape").get<volume::Extents>(),
                  described.at("scattered").get<bool>(),
                  attributes_in(described),
                  {},
                  read};
  for (const json& dimension : described.at("dimensions")) {
    const json& coordinates = dimension.at("coordinates");
    array.dimensions.push_back(
        {dimension.at("name").get<std::string>(), attributes_in(dimension),
         coordinates.is_null() ? nullptr : request.arrays.at(coordinates.get<std::string>())});
  }
  request.arrays[name] = std::make_shared<const LentArray>(std::move(array));
}

}  // namespace

DeckRequest connect_caller(int socket) {
  if (fcntl(socket, F_SETFD, FD_CLOEXEC) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0) {
    throw InputError(fmt::format("command line: --caller: {}", std::strerror(errno)));
  }
  caller_socket = socket;
  const json asked = receive_request();
  DeckRequest request;
  if (!asked.at("deck").is_null()) {
    request.text = asked.at("deck").get<std::string>();
  }
  asked.at("overrides").get_to(request.overrides);
  for (const json& array : asked.at("arrays")) {
    add_array(array, request);
  }
  return request;
}

bool has_caller() {
  return caller_socket >= 0;
}

void tell_caller(std::string_view event, json fields) {
  if (!has_caller()) {
    return;
  }
  fields["event"] = event;
  const std::string line = fields.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
  const std::lock_guard lock(conversation);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = send(caller_socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return;
    }
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

}  // namespace spillway
