#include "backends/erp/dialects/tryton_client.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "backends/common/text.h"
#include "backends/erp/books.h"

namespace erp_bridge::erp {
namespace {

// Failed logins count for five minutes, and so do the tries made while locked out.
constexpr std::chrono::seconds kLockOut{310};
constexpr std::chrono::seconds kAfterSilence{60};

const Allowlist& allowed() {
  static const Allowlist methods{
      "common.server.version",
      "common.db.list",
      "common.db.login",
      "model.res.user.get_preferences",
      "model.res.user.search_read",
      "model.company.company.search_read",
      "model.company.employee.search_count",
      "model.account.invoice.search_read",
      "model.account.invoice.search_count",
      "model.party.party.search_read",
      "model.product.product.search_read",
      "model.product.product.search_count",
      "model.party.party.search_count",
      "model.company.employee.search_read",
      "model.account.move.line.search_read",
      "model.account.move.line.search_count",
      "model.sale.sale.search_read",
      "model.sale.sale.search_count",
      "model.currency.currency.rate.search_read",
  };
  return methods;
}

// With a "jsonrpc" key as well, Tryton would drop the envelope and send errors as HTML.
RpcRequest request_for(std::string target, std::string_view method, Json params) {
  return {method, std::move(target),
          to_text({{"id", 1}, {"method", method}, {"params", std::move(params)}})};
}

}  // namespace

TrytonServer TrytonServer::find(RpcChannel& channel, const Deadline& deadline) {
  const Url& url = channel.connection().url;
  std::vector<std::string_view> segments = split(url.path, '/');
  std::erase(segments, "");
  if (!segments.empty() && (segments.back() == "rpc" || segments.back() == "index.html")) {
    segments.pop_back();
  }

  // The web client's address has the database after the #.
  TrytonServer server{.root = "/", .database = percent_decode(split(url.fragment, '/').front())};
  if (server.database.empty() && !segments.empty()) {
    server.database = percent_decode(segments.back());
    segments.pop_back();
  }
  for (const std::string_view segment : segments) server.root.append(segment).push_back('/');

  for (const char* suffix : {"", "rpc/"}) {
    const JsonDocument reply = channel.probe(
        allowed(), request_for(server.root + suffix, "common.server.version", Json::array()),
        deadline);
    const std::string_view version = reply.root()["result"].string_or_empty();
    if (version.empty() || !is_digit(version.front()) || reply.root()["jsonrpc"].exists()) continue;
    server.version = excerpt(version);
    server.suffix = suffix;
    break;
  }
  return server;
}

TrytonClient::TrytonClient(RpcChannel& channel, TrytonServer server)
    : channel_(channel), server_(std::move(server)), allowed_(allowed()) {
  if (channel.connection().writes.invoices) {
    allowed_.add_write("model.account.invoice.create",
                       {"model.account.invoice.on_change", "model.account.invoice.on_change_with",
                        "model.account.invoice.line.on_change"});
  }
  if (channel.connection().writes.partners) {
    allowed_.add_write("model.party.party.write", {"model.country.country.search_read"});
  }
}

JsonDocument TrytonClient::call(const TrytonLogin& login, std::string_view model,
                                std::string_view method, Json params,
                                const Deadline& deadline) const {
  Json context = Json::object();
  if (login.company.id != 0) context["company"] = login.company.id;
  if (!login.language.empty()) context["language"] = login.language;
  if (login.sees_archived) context["active_test"] = false;
  params.push_back(std::move(context));
  const std::string name = fmt::format("model.{}.{}", model, method);
  RpcRequest request = request_for(target_of(login.database), name, std::move(params));
  request.headers.emplace_back("Authorization", login.authorization);

  const HttpResponse response = channel_.post(allowed_, std::move(request), deadline);
  if (response.status == 401) throw LoginExpired();
  if (response.status != 200) throw channel_.unusable(response);
  const JsonDocument reply = channel_.json_of(response);
  const JsonView error = reply.root()["error"];
  if (error.is_null()) return reply.member("result");
  // Either way Tryton has rolled back.
  const bool is_warning = error.at(0).string_or_empty() == "UserWarning";
  const bool is_user_error = error.at(0).string_or_empty() == "UserError";
  if ((is_warning || is_user_error) &&
      (allowed_.is_write(name) || method.starts_with("on_change"))) {
    throw Refusal("Tryton refused the change to {} ({}).", model,
                  channel_.quote(error.at(1).at(is_warning ? 1 : 0).string_or_empty()));
  }
  if (is_user_error) {
    throw Unreadable("Tryton refused to read {} ({}); give the login '{}' read access to it.",
                     model, channel_.quote(error.at(1).at(0).string_or_empty()),
                     channel_.connection().username);
  }
  if (error.at(0).string_or_empty() == fmt::format("'{}'", model)) {
    throw Unreadable("Tryton has no {}; activate the module that it belongs to.", model);
  }
  throw Error("Tryton could not {} {} ({}); check its log, and that the module is activated.",
              allowed_.is_write(name) ? "change" : "read", model,
              channel_.quote(error.at(0).string_or_empty()));
}

void TrytonClient::check_company_is_visible(const TrytonLogin& login,
                                            const Deadline& deadline) const {
  // Without a company in the context, the answer is the saved one.
  const TrytonLogin bare{login.database, login.authorization};
  const JsonDocument saved = call(bare, "res.user", "get_preferences", {true}, deadline);
  if (saved.root()["company_filter"].string_or_empty() == "all") return;
  if (saved.root()["company"].dump() == std::to_string(login.company.id)) return;
  throw Error(
      "Tryton hides the invoices of {} from '{}'; in that user's preferences, make it the "
      "current company or set the company filter to All.",
      login.company.name, channel_.connection().username);
}

std::shared_ptr<const TrytonLogin> TrytonClient::log_in(const Deadline& deadline) const {
  const Connection& connection = channel_.connection();
  if (connection.username.empty() || connection.password.empty()) {
    throw Error("Tryton at {} needs a login; set BACKEND_USERNAME and BACKEND_PASSWORD.",
                connection.url.origin);
  }
  auto login = std::make_shared<TrytonLogin>();
  login->database = choose_database(deadline);
  open_session(*login, deadline);
  enter_company(*login, deadline);
  return login;
}

std::string TrytonClient::choose_database(const Deadline& deadline) const {
  if (!channel_.connection().database.empty()) return channel_.connection().database;
  if (!server_.database.empty()) return server_.database;
  const JsonDocument reply = channel_.probe(
      allowed(), request_for(server_.root + server_.suffix, "common.db.list", Json::array()),
      deadline);
  return only_database(reply.root()["result"]);
}

void TrytonClient::open_session(TrytonLogin& login, const Deadline& deadline) const {
  const std::string& name = channel_.connection().username;
  RpcRequest request = request_for(target_of(login.database), "common.db.login",
                                   {name, {{"password", channel_.connection().password.reveal()}}});
  request.repeatable = false;
  HttpResponse response;
  try {
    response = channel_.post(allowed(), std::move(request), deadline);
  } catch (const Error&) {
    if (!deadline.over() || deadline.cancelled()) throw;
    throw LoginRefused(
        fmt::format("Tryton did not answer the login '{}' within REQUEST_TIMEOUT, as it "
                    "also does after wrong passwords; check BACKEND_PASSWORD and wait a minute.",
                    name),
        kAfterSilence);
  }
  if (response.status == 401) {
    throw LoginRefused(
        fmt::format("Tryton refused the login '{}'; correct BACKEND_USERNAME and "
                    "BACKEND_PASSWORD, then restart erp-bridge.",
                    name));
  }
  if (response.status == 429) {
    throw LoginRefused(
        fmt::format("Tryton has locked the login '{}' after too many wrong passwords "
                    "(HTTP 429); check BACKEND_PASSWORD and wait five minutes.",
                    name),
        kLockOut);
  }
  const JsonDocument reply = response.status == 404 ? JsonDocument() : channel_.json_of(response);
  const JsonView error = reply.root()["error"];
  if (error.at(0).string_or_empty() == "LoginException") {
    throw LoginRefused(
        fmt::format("Tryton wants more than a password from '{}'; use a login that "
                    "needs only one, then restart erp-bridge.",
                    name));
  }
  // Its own words here would give away a path on the server.
  if (response.status == 404 || !error.is_null()) {
    throw Error("Tryton cannot open the database '{}'; check BACKEND_DATABASE and BACKEND_URL.",
                excerpt(login.database));
  }
  const JsonView session = reply.root()["result"];
  login.user = session.at(0).integer();
  login.authorization =
      "Session " + base64(fmt::format("{}:{}:{}", name, login.user, session.at(1).string()));
}

// Without a company in the context, prices come back empty, with no error.
void TrytonClient::enter_company(TrytonLogin& login, const Deadline& deadline) const {
  // Only the short form: to give all preferences, Tryton makes and stores an avatar.
  const JsonDocument saved = call(login, "res.user", "get_preferences", {true}, deadline);
  login.language = saved.root()["language"].string_or_empty();
  const JsonView own = saved.root()["company"];
  Json ids = Json::array();
  if (own.is_integer()) ids.push_back(own.integer());
  if (!channel_.connection().company.empty()) {
    const JsonDocument users =
        call(login, "res.user", "search_read",
             {Json::array({{"id", "=", login.user}}), 0, 1, nullptr, Json::array({"companies"})},
             deadline);
    for (const JsonView id : users.root().at(0)["companies"].elements())
      ids.push_back(id.integer());
  }

  const JsonDocument found = call(login, "company.company", "search_read",
                                  {Json::array({{"id", "in", ids}}),
                                   0,
                                   nullptr,
                                   nullptr,
                                   {"rec_name", "timezone", "currency.code", "currency.digits"}},
                                  deadline);
  const std::vector<JsonView> records = found.root().elements();
  std::vector<Company> companies;
  companies.reserve(records.size());
  for (const JsonView record : records) {
    companies.push_back({record["id"].integer(), std::string(record["rec_name"].string())});
  }
  login.company =
      choose_company(companies, channel_.connection().company, own.is_null() ? 0 : own.integer());
  const auto chosen = std::ranges::find(records, login.company.id,
                                        [](JsonView record) { return record["id"].integer(); });
  login.time_zone = (*chosen)["timezone"].string_or_empty();
  login.currency = (*chosen)["currency."]["code"].string();
  login.currency_id = (*chosen)["currency."]["id"].integer();
  login.currency_digits = static_cast<int>((*chosen)["currency."]["digits"].integer());
}

std::string TrytonClient::target_of(const std::string& database) const {
  return server_.root + percent_encode(database) + "/" + server_.suffix;
}

}  // namespace erp_bridge::erp
