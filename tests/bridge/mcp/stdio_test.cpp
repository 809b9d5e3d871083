#include <sys/socket.h>

#include <set>
#include <thread>

#include "bridge/mcp/line_channel.h"
#include "bridge/mcp/stdio_transport.h"
#include "tests/bridge/mcp/toy_service.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::mcp {
namespace {

Json call(const Json& id, const char* tool) { return request(id, "tools/call", {{"name", tool}}); }

Json cancel(const Json& id) {
  return {
      {"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}};
}

// The transport over the toy service, on descriptors that do not block.
class Session {
 public:
  explicit Session(size_t max_running = 64) {
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
    ours_ = Descriptor(ends[0]);
    reader_.emplace(ends[0], 1 << 20);
    server_ = std::jthread([theirs = Descriptor(ends[1]), max_running] {
      ToyService service;
      serve_stdio(Dispatcher(service), local_caller(),
                  {theirs.get(), theirs.get(), max_running, 4096});
    });
  }
  ~Session() { end_input(); }

  void send(const Json& message) const { LineWriter(ours_.get()).write(message.dump()); }
  void end_input() const { ::shutdown(ours_.get(), SHUT_WR); }

  // Null at the end.
  Json receive() {
    const auto line = reader_->next();
    return line ? Json::parse(line->text) : Json();
  }

 private:
  Descriptor ours_;
  std::optional<LineReader> reader_;
  std::jthread server_;
};

TEST(Stdio, ACancelledCallGetsNoAnswerAndHoldsUpNoOther) {
  Session session;
  session.send(call(1, "wait"));
  session.send(call("1", "wait"));
  session.send(call(2, "echo"));
  EXPECT_EQ(session.receive()["id"], 2);
  for (const Json& id : {Json(1), Json("1"), Json(2), Json(99)}) session.send(cancel(id));
  session.end_input();
  EXPECT_EQ(session.receive(), Json());
}

TEST(Stdio, ASlowCallHoldsUpNoOtherAfterABurstOrAPause) {
  Session session;
  for (int round = 0; round < 6; ++round) {
    for (int id = 1; id < 50; ++id) {
      session.send(call(id, "echo"));
      EXPECT_EQ(session.receive()["id"], id);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(round % 3 * 50));
    session.send(call("slow", "wait"));
    session.send(call("quick", "echo"));
    EXPECT_EQ(session.receive()["id"], "quick");
  }
  session.send(cancel("slow"));
}

TEST(Stdio, KeepsReadingWhileEveryThreadIsBusy) {
  Session session(1);
  session.send(call(1, "wait"));
  session.send(call(2, "echo"));
  session.send(call(3, "wait"));
  session.send(request(4, "ping"));
  EXPECT_EQ(session.receive()["id"], 4);
  session.send(cancel(3));
  session.send(cancel(1));
  EXPECT_EQ(session.receive()["id"], 2);
}

TEST(Stdio, AnswersAllThatCameBeforeTheEndOfInput) {
  constexpr int kCalls = 2000;
  for (const size_t max_running : {1, 3, 64}) {
    Session session(max_running);
    const std::jthread sender([&] {
      for (int id = 0; id < kCalls; ++id) session.send(call(id, "echo"));
      session.end_input();
    });
    std::multiset<int> ids;
    for (Json response = session.receive(); !response.is_null(); response = session.receive()) {
      ids.insert(response["id"].get<int>());
    }
    EXPECT_EQ(ids.size(), kCalls);
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), kCalls);
  }
}

TEST(Stdio, RemembersTheHandshakeAndServesBothErasAtOnce) {
  Session session;
  session.send(request(0, "initialize", {{"protocolVersion", "2025-03-26"}}));
  session.receive();
  session.send({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}});
  session.send({{"jsonrpc", "2.0"}, {"id", 5}, {"result", Json::object()}});
  session.send(Json::array({cancel(8)}));
  session.send(Json::array({call(1, "echo"), cancel(9), request(2, "ping"), 7}));
  const Json batch = session.receive();
  EXPECT_EQ(test::pluck(batch, "id"), Json({1, 2, nullptr}));
  EXPECT_FALSE(batch[0]["result"].contains("structuredContent"));
  session.send(request(3, "tools/list", {{"_meta", modern_meta()}}));
  EXPECT_EQ(session.receive()["result"]["resultType"], "complete");
}

TEST(Stdio, HostileLinesGetAnErrorInBoundedMemory) {
  test::Bridge bridge(test::Variables{{"DEMO", "true"}});
  const auto expect_error_then_service = [&](int code) {
    bridge.process().send("\n");
    EXPECT_EQ(bridge.next_message()["error"]["code"], code);
    EXPECT_EQ(bridge.call("get_partner", {{"partner_id", 1}})["id"], 1);
  };
  bridge.process().send(R"({"jsonrpc":"2.0","id":1,"method":)");
  expect_error_then_service(-32700);
  bridge.process().send("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"\xFF\xFE\"}");
  expect_error_then_service(-32700);
  bridge.process().send(std::string(300'000, '['));
  expect_error_then_service(-32700);

  const size_t before = bridge.process().peak_memory_bytes();
  bridge.process().send(R"({"jsonrpc":"2.0","method":"ping","params":{"a":")");
  const std::string megabyte(1 << 20, 'x');
  for (int i = 0; i < 64; ++i) bridge.process().send(megabyte);
  expect_error_then_service(-32600);
  // A sanitizer keeps freed memory, and shadows the rest.
  if (!test::kSanitized) {
    EXPECT_LT(bridge.process().peak_memory_bytes() - before, 24 << 20);
  }
}

TEST(Stdio, TakesBlankLinesWindowsLineEndsAndAMissingLastOne) {
  test::Process process({{"--demo"}});
  process.send("\xEF\xBB\xBF" + request(1, "ping").dump() + "\r\n\r\n\n" +
               request(2, "ping").dump());
  const test::Finished finished = process.finish();
  EXPECT_EQ(finished.output,
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n{\"jsonrpc\":\"2.0\",\"id\":2,"
            "\"result\":{}}\n");
  EXPECT_EQ(finished.status, 0);
}

}  // namespace
}  // namespace erp_bridge::mcp
