#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "backends/common/http_client.h"
#include "bridge/access/sign_in.h"
#include "bridge/http/message.h"
#include "bridge/tools/pipeline.h"

namespace erp_bridge::http {

struct GateOptions {
  SignInOptions sign_in;
  bool on_loopback = true;
  bool is_demo = false;
  std::vector<std::string> allowed_hosts;
  std::optional<Url> public_url;  // of the MCP endpoint; OAuth needs it
};

// Decides who gets in, and tells the others how to. Thread safe.
class Gate {
 public:
  using Verdict = std::variant<Caller, Response>;

  // Past this, those turned away are only counted, so that they cannot fill the disk.
  static constexpr int64_t kRecordedRefusalsPerMinute = 600;

  // Throws Error for faulty settings, and if anybody could get at real data.
  Gate(Pipeline& pipeline, GateOptions options);

  const SignIn& credentials() const { return sign_in_; }

  // Keeps other sites' pages from reaching the server through a user's browser.
  std::optional<Response> check_address(const Request& request) const;
  bool allows_origin(std::string_view origin) const;

  // A failure is recorded in the audit log.
  Verdict sign_in(const Request& request);

  // Adds the challenge to a 403.
  void ask_for_scope(Response& response, const Caller& caller, Scope missing) const;

  // RFC 9728, if this is its path and OAuth is set up.
  std::optional<Response> metadata_at(std::string_view path) const;

 private:
  struct Failure {
    int status = 401;
    std::string_view code;
    std::string_view why;
    std::string_view user = kAnonymousUser;
  };

  bool allows_host(const std::string& host) const;
  Response refuse(const Request& request, const Failure& failure);
  void record(const Request& request, const Failure& failure);
  void challenge(Response& response, std::string_view error, std::string_view scopes) const;

  Pipeline& pipeline_;
  const SignIn sign_in_;
  const std::optional<Url> public_url_;
  std::vector<std::string> allowed_hosts_;
  const bool checks_host_;
  RateLimit recorded_failures_{kRecordedRefusalsPerMinute};
  std::atomic<int64_t> unrecorded_failures_ = 0;
};

}  // namespace erp_bridge::http
