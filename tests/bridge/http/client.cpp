#include "tests/bridge/http/client.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

#include "backends/common/text.h"
#include "tests/support/bridge.h"

namespace erp_bridge::test {

Client::Client(int port, std::string token)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), token_(std::move(token)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect: " + last_system_error());
  }
  const timeval patience{60, 0};
  ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

void Client::send(std::string_view bytes) const {
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool Client::fill() {
  std::array<char, 16384> chunk{};
  const ssize_t length = ::recv(socket_.get(), chunk.data(), chunk.size(), 0);
  if (length < 0 && errno == EAGAIN) throw std::runtime_error("the server says nothing");
  if (length > 0) unread_.append(chunk.data(), length);
  return length > 0;
}

HttpAnswer Client::receive() {
  while (unread_.find("\r\n\r\n") == std::string::npos) {
    if (!fill()) return {};
  }
  const std::string head = unread_.substr(0, unread_.find("\r\n\r\n"));
  unread_.erase(0, head.size() + 4);
  HttpAnswer answer{std::stoi(head.substr(head.find(' ')))};
  for (const std::string_view line : split(head, '\n')) {
    const size_t colon = line.find(':');
    answer.headers[ascii_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  const size_t length = std::stoul("0" + answer.header("content-length"));
  while (unread_.size() < length) {
    if (!fill()) return {};
  }
  answer.body = unread_.substr(0, length);
  unread_.erase(0, length);
  return answer;
}

std::string Client::request_text(const std::string& start, const std::string& body,
                                 Headers headers) const {
  headers.insert({{"Host", "127.0.0.1"},
                  {"Content-Type", "application/json"},
                  {"Content-Length", std::to_string(body.size())},
                  {"Authorization", token_.empty() ? "" : "Bearer " + token_}});
  std::string text = start + " HTTP/1.1\r\n";
  for (const auto& [name, value] : headers) {
    if (!value.empty()) text += name + ": " + value + "\r\n";
  }
  return text + "\r\n" + body;
}

HttpAnswer Client::request(const std::string& start, const std::string& body, Headers headers) {
  send(request_text(start, body, std::move(headers)));
  return receive();
}

std::string Client::mcp_text(const std::string& method, Json params, Headers headers) const {
  headers.insert({{"MCP-Protocol-Version", "2026-07-28"},
                  {"Mcp-Method", method},
                  {"Mcp-Name", params.value("name", params.value("uri", ""))}});
  params.emplace("_meta", Json{{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                               {"io.modelcontextprotocol/clientCapabilities", Json::object()}});
  const Json message = {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}};
  return request_text("POST /mcp", message.dump(), std::move(headers));
}

HttpAnswer Client::mcp(const std::string& method, Json params, Headers headers) {
  send(mcp_text(method, std::move(params), std::move(headers)));
  return receive();
}

HttpAnswer Client::call(const std::string& tool, const Json& arguments) {
  return mcp("tools/call", {{"name", tool}, {"arguments", arguments}});
}

HttpBridge::HttpBridge(Variables settings, std::string_view yaml)
    : process_({{"--transport", "http", "--port", "0", "--data-dir", folder_.path(), "--config",
                 folder_.write("erp-bridge.yaml", yaml)},
                std::move(settings)}) {
  constexpr std::string_view kListening = "Serving MCP at http://127.0.0.1:";
  for (int waits = 0; port_ == 0; ++waits) {
    const std::string errors = process_.errors();
    if (const size_t at = errors.find(kListening); at != std::string::npos) {
      port_ = std::stoi(errors.substr(at + kListening.size()));
    } else if (waits > 6000 || errors.starts_with("erp-bridge: ")) {
      throw std::runtime_error("the server did not start: " + errors);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::vector<Json> HttpBridge::audit_lines() const {
  const fs::path log = folder_ / "audit.jsonl";
  return fs::exists(log) ? json_lines_of(log) : std::vector<Json>();
}

}  // namespace erp_bridge::test
