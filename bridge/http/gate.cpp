#include "bridge/http/gate.h"

#include "backends/common/json_writer.h"
#include "backends/common/text.h"
#include "bridge/access/hosts.h"

namespace erp_bridge::http {
namespace {

constexpr std::string_view kMetadataPath = "/.well-known/oauth-protected-resource";
constexpr std::string_view kNoToken = "unauthorized";

}  // namespace

Gate::Gate(Pipeline& pipeline, GateOptions options)
    : pipeline_(pipeline),
      sign_in_(std::move(options.sign_in), pipeline.roles()),
      public_url_(std::move(options.public_url)),
      checks_host_(options.on_loopback || public_url_ || !options.allowed_hosts.empty()) {
  if (!sign_in_.has_credentials() && !(options.is_demo && options.on_loopback)) {
    throw Error(
        "HTTP needs sign-in, except for --demo on loopback. Set MCP_API_TOKENS or OAUTH_ISSUER, "
        "or add a user with `erp-bridge token NAME`.");
  }
  for (const std::string& entry : options.allowed_hosts) {
    allowed_hosts_.push_back(host_of(entry));
    if (allowed_hosts_.back().empty() || entry.find('*') != std::string::npos) {
      throw Error("MCP_ALLOWED_HOSTS takes whole host names, such as erp.example.com, not '{}'.",
                  excerpt(entry));
    }
  }
  if (public_url_) allowed_hosts_.push_back(host_of(public_url_->origin));
}

std::optional<Response> Gate::check_address(const Request& request) const {
  if (checks_host_ && !allows_host(host_of(request.header("Host").value_or("")))) {
    return refusal(403, "forbidden_host", "That Host is not in MCP_ALLOWED_HOSTS.");
  }
  if (const auto origin = request.header("Origin"); origin && !allows_origin(*origin)) {
    return refusal(403, "forbidden_origin", "The host of that Origin is not in MCP_ALLOWED_HOSTS.");
  }
  return std::nullopt;
}

bool Gate::allows_origin(std::string_view origin) const { return allows_host(host_of(origin)); }

bool Gate::allows_host(const std::string& host) const {
  return is_loopback(host) || std::ranges::count(allowed_hosts_, host) > 0;
}

Gate::Verdict Gate::sign_in(const Request& request) {
  if (!sign_in_.has_credentials()) return Caller{std::string(kAnonymousUser), Scopes::everyday()};
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view authorization = request.header("Authorization").value_or("");
  if (!equal_ignoring_case(authorization.substr(0, kScheme.size()), kScheme)) {
    return refuse(request,
                  {401, kNoToken, "No bearer token was sent in the Authorization header."});
  }
  try {
    Caller caller = sign_in_.caller_of(trim(authorization.substr(kScheme.size())));
    if (!caller.scopes.empty()) return caller;
    return refuse(request, {403, "insufficient_scope",
                            "The token has none of this server's scopes.", caller.name});
  } catch (const NotAdmitted& refused) {
    return refuse(request, {403, "access_denied", refused.what(), refused.user});
  } catch (const Refusal& refused) {
    return refuse(request, {401, "invalid_token", refused.what()});
  } catch (const Error&) {
    return refuse(request, {503, "temporarily_unavailable",
                            "The token issuer's keys cannot be had; the server's log has more."});
  }
}

Response Gate::refuse(const Request& request, const Failure& failure) {
  record(request, failure);
  Response response = refusal(failure.status, failure.code, failure.why);
  if (failure.status == 401 || failure.code == "insufficient_scope") {
    challenge(response, failure.code == kNoToken ? "" : failure.code,
              pipeline_.everyday_scopes().to_string());
  }
  if (failure.status == 503) response.headers.emplace_back("Retry-After", "10");
  return response;
}

void Gate::record(const Request& request, const Failure& failure) {
  if (recorded_failures_.admit("").has_value()) {
    ++unrecorded_failures_;
    return;
  }
  JsonWriter out;
  out.begin_object().key("peer").string(request.peer);
  if (const auto forwarded = request.header("X-Forwarded-For")) {
    // The last entry is the nearest proxy's; the client may have made up the others.
    out.key("forwarded_for").string(excerpt(trim(forwarded->substr(forwarded->rfind(',') + 1))));
  }
  if (const int64_t missed = unrecorded_failures_.exchange(0))
    out.key("unrecorded").integer(missed);
  pipeline_.record_refusal(failure.user, kSignInEvent,
                           JsonDocument::parse(out.end_object().take()).root(), failure.why);
}

void Gate::ask_for_scope(Response& response, const Caller& caller, Scope missing) const {
  // Some clients ask for exactly what is named here, and would lose the scopes that they had.
  challenge(response, "insufficient_scope",
            caller.signs_in_for_scopes ? Scopes(caller.scopes).add(missing).to_string()
                                       : std::string(name_of(missing)));
}

void Gate::challenge(Response& response, std::string_view error, std::string_view scopes) const {
  std::string value = "Bearer ";
  if (!error.empty()) value += fmt::format("error=\"{}\", ", error);
  if (sign_in_.issuer() != nullptr) {
    value += fmt::format("resource_metadata=\"{}{}{}\", ", public_url_->origin, kMetadataPath,
                         public_url_->path);
  }
  response.headers.emplace_back("WWW-Authenticate", value + fmt::format("scope=\"{}\"", scopes));
}

std::optional<Response> Gate::metadata_at(std::string_view path) const {
  if (sign_in_.issuer() == nullptr || !path.starts_with(kMetadataPath)) return std::nullopt;
  path.remove_prefix(kMetadataPath.size());
  if (!path.empty() && path != public_url_->path) return std::nullopt;
  const std::string scopes = pipeline_.everyday_scopes().to_string();
  JsonWriter out;
  out.begin_object().key("resource").string(public_url_->shown());
  out.key("authorization_servers").begin_array().string(sign_in_.issuer()->issuer()).end_array();
  out.key("bearer_methods_supported").raw(R"(["header"])");
  out.key("scopes_supported").begin_array();
  for (const std::string_view scope : split(scopes, ' ')) out.string(scope);
  return Response{.body = out.end_array().end_object().take()};
}

}  // namespace erp_bridge::http
