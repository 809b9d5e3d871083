#include <future>
#include <list>

#include "bridge/http/http_server.h"
#include "tests/bridge/http/client.h"
#include "tests/support/checks.h"

namespace erp_bridge::http {
namespace {

using std::chrono::milliseconds;
using test::Client;

Response echo(const Request& request) {
  if (request.path == "/throw") throw std::out_of_range("row 3 of /private/path");
  return {.body = fmt::format("{} {} {}{}", request.method, request.path,
                              request.header("x-note").value_or(""), request.body)};
}

TEST(HttpServer, AnswersPipelinedAndChunkedRequestsInOrder) {
  const Server server({}, echo);
  Client client(server.port());
  client.send(client.request_text("POST /a/b?c", "one", {{"Range", "bytes=0-1"}}) +
              client.request_text("PUT /", "2\r\ntw\r\n1\r\no\r\n0\r\n\r\n",
                                  {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}}) +
              client.request_text("GET /", "", {{"X-NOTE", "a%0D%0Ab "}}));
  EXPECT_EQ(client.receive().body, "POST /a/b one");
  EXPECT_EQ(client.receive().body, "PUT / two");
  EXPECT_EQ(client.receive().body, "GET / a%0D%0Ab");
}

TEST(HttpServer, ReadsARequestHoweverItIsSplit) {
  const Server server({}, echo);
  Client client(server.port());
  for (size_t padding = 3990; padding < 4110; ++padding) {
    const std::string note(padding, 'n');
    ASSERT_EQ(client.request("POST /", "body", {{"X-Note", note}}).body, "POST / " + note + "body");
  }
}

TEST(HttpServer, RefusesWhatIsPastALimitAndRunsNothingThatFollows) {
  const Server server({.max_body_bytes = 100}, echo);
  const Client writer(server.port());
  const std::string big(200, 'x');
  const std::vector<std::pair<int, std::string>> cases = {
      {413, writer.request_text("POST /", big)},
      {413, writer.request_text("POST /", "", {{"Content-Length", "9999999999"}})},
      {413, writer.request_text("POST /", "c8\r\n" + big + "\r\n0\r\n\r\n",
                                {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}})},
      {400, writer.request_text("POST /", "0\r\n\r\n", {{"Transfer-Encoding", "chunked"}})},
      {400, writer.request_text("GET /", "", {{"Bad Name", "x"}})},
      {431, writer.request_text("GET /", "", {{"X-Note", std::string(kMaxHeadBytes, 'x')}})},
      {400, "nonsense\r\n\r\n"},
      {500, writer.request_text("GET /throw")},
  };
  for (const auto& [status, text] : cases) {
    Client client(server.port());
    client.send(text + client.request_text("GET /"));
    const test::HttpAnswer answer = client.receive();
    EXPECT_EQ(answer.status, status) << text.substr(0, 200);
    EXPECT_FALSE(test::has(answer.body, "/private/path"));
    EXPECT_EQ(client.receive().status, 0) << text.substr(0, 200);
  }
}

TEST(HttpServer, ScreensALongBodyBeforeItIsSent) {
  const Server server({.screen = [](const Request&) { return Response{401}; }}, echo);
  EXPECT_EQ(Client(server.port()).request("POST /", "", {{"Content-Length", "900000"}}).status,
            401);
}

TEST(HttpServer, DoesNotShareItsPort) {
  const Server server({}, echo);
  EXPECT_TRUE(
      test::has(test::message_of([&] { Server({.port = server.port()}, echo); }), "another port"));
  EXPECT_TRUE(test::has(test::message_of([&] { Server({.host = "192.0.2.1"}, echo); }),
                        "not an address of this machine"));
}

TEST(HttpServer, CutsOffTheIdleAndTheDribbling) {
  const Server server({.limits = {.idle = milliseconds(50), .transfer = milliseconds(50)}}, echo);
  Client idle(server.port());
  Client dribbling(server.port());
  const std::jthread dribble([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(milliseconds(10))) {
      dribbling.send("G");
    }
  });
  EXPECT_EQ(idle.receive().status, 0);
  EXPECT_EQ(dribbling.receive().status, 0);
}

TEST(HttpServer, ServesACallerAmongWaitingConnectionsAndPastTheirLimit) {
  for (const size_t limit : {1024, 20}) {
    const Server server({.limits = {.count = limit}}, echo);
    std::list<Client> waiting;
    for (int i = 0; i < 250; ++i) waiting.emplace_back(server.port()).send(i % 2 == 1 ? "GE" : "");
    EXPECT_EQ(Client(server.port()).request("GET /").status, 200);
    waiting.front().send(waiting.front().request_text("GET /"));
    EXPECT_EQ(waiting.front().receive().status, limit > 250 ? 200 : 0);
  }
}

TEST(HttpServer, StopsOnlyOnceTheRequestUnderWayIsAnswered) {
  std::promise<void> begun;
  std::promise<void> may_end;
  std::optional<Server> server(std::in_place, ServerOptions{}, [&](const Request&) {
    begun.set_value();
    may_end.get_future().wait();
    return Response{.body = "done"};
  });
  const int port = server->port();
  std::jthread stopping;
  Client idle(port);
  Client busy(port);
  busy.send(busy.request_text("GET /"));
  begun.get_future().wait();
  stopping = std::jthread([&] { server.reset(); });

  EXPECT_EQ(idle.receive().status, 0);
  EXPECT_THROW(Client{port}, std::runtime_error);
  may_end.set_value();
  const test::HttpAnswer answer = busy.receive();
  EXPECT_EQ(answer.body, "done");
  EXPECT_EQ(answer.header("connection"), "close");
}

}  // namespace
}  // namespace erp_bridge::http
