// The input is all that a client sends on stdio.

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <set>

#include "backends/common/files.h"
#include "backends/common/text.h"
#include "bridge/mcp/line_channel.h"
#include "bridge/mcp/stdio_transport.h"
#include "tests/bridge/mcp/toy_service.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

using namespace mcp;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

// Each read gives one packet, so lines are cut at every kind of place.
void check_lines(std::string_view input) {
  constexpr size_t kLongest = 60;
  constexpr size_t kMostPackets = 20;
  std::array<int, 2> ends{};
  require(::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0, "there is a socket");
  const Descriptor reading(ends[0]);
  const size_t step = 1 + input.size() / kMostPackets;
  for (size_t start = 0; start < input.size(); start += step) {
    const std::string_view packet = input.substr(start, step);
    ::send(ends[1], packet.data(), packet.size(), 0);
  }
  ::close(ends[1]);
  LineReader reader(reading.get(), kLongest);
  for (const std::string_view sent : lines_of(input)) {
    const auto line = reader.next();
    require(line && line->too_long == (sent.size() > kLongest), "each line comes", sent);
    require(line->text == sent.substr(0, kLongest), "a line is whole up to the limit", sent);
  }
  require(!reader.next(), "no line is made up");
}

std::vector<Json> answers_to(std::string_view input) {
  const Descriptor in(::memfd_create("in", 0));
  const Descriptor out(::memfd_create("out", 0));
  LineWriter(in.get()).write(std::string(input));
  ::lseek(in.get(), 0, SEEK_SET);
  ToyService service;
  serve_stdio(Dispatcher(service), local_caller(), {in.get(), out.get()});
  ::lseek(out.get(), 0, SEEK_SET);
  std::vector<Json> answers;
  for (LineReader reader(out.get(), SIZE_MAX); const auto line = reader.next();) {
    const Json sent = Json::parse(line->text);
    require(!sent.empty(), "a line holds a message");
    for (const Json& each : sent.is_array() ? sent : Json::array({sent})) answers.push_back(each);
  }
  return answers;
}

Json member(const Json& json, const char* key) { return json.contains(key) ? json[key] : Json(); }

// What a client may count on, worked out apart from the server.
struct Expected {
  std::multiset<std::string> ids;  // that need an answer
  size_t most_answers = 0;
  bool waits = false;

  explicit Expected(std::string_view input) {
    std::set<std::string> cancelled;
    for (const std::string_view line : lines_of(input)) {
      const Json sent = Json::parse(line, nullptr, false);
      const bool is_readable = JsonDocument::try_parse(line).has_value();
      if (!is_readable || sent == Json::array()) ++most_answers;
      if (!is_readable) continue;
      for (const Json& message : sent.is_array() ? sent : Json::array({sent})) {
        const Json id = member(message, "id");
        const bool has_method = member(message, "method").is_string();
        const bool is_notification =
            has_method && member(message, "jsonrpc") == "2.0" && !message.contains("id");
        if (!is_notification || sent.is_array()) ++most_answers;
        if (has_method && sent.is_object() && (id.is_string() || id.is_number_integer())) {
          ids.insert(id.dump());
        }
        cancelled.insert(member(member(message, "params"), "requestId").dump());
        waits |= member(member(message, "params"), "name") == "wait";
      }
    }
    for (const std::string& id : cancelled) ids.erase(id);
  }
};

}  // namespace

void check(std::string_view input) {
  check_lines(input);
  const std::string session = fmt::format("{}\n{}", input, request("last", "ping").dump());
  const Expected expected(session);
  if (expected.waits) return;
  std::multiset<std::string> answered;
  for (const Json& answer : answers_to(session)) {
    require(answer.at("jsonrpc") == "2.0", "all is JSON-RPC", answer.dump());
    if (answer.contains("method")) continue;
    require(answer.contains("result") != answer.contains("error"), "one outcome", answer.dump());
    require(member(member(answer, "error"), "code") != static_cast<int>(ErrorCode::kInternal),
            "no input is an internal error", answer.dump());
    answered.insert(answer.at("id").dump());
  }
  require(std::ranges::includes(answered, expected.ids), "each request is answered by its id");
  require(answered.size() <= expected.most_answers, "nothing else is answered");
}

}  // namespace erp_bridge::fuzz
