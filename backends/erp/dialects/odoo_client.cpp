#include "backends/erp/dialects/odoo_client.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "backends/common/text.h"
#include "backends/erp/books.h"

namespace erp_bridge::erp {
namespace {

constexpr int kFirstWithJson2 = 19;

const Allowlist& allowed() {
  static const Allowlist methods{
      "web/version_info",
      "common/version",
      "common/authenticate",
      "db/list",
      "res.users/context_get",
      "res.users/search_read",
      "res.company/search_read",
      "res.currency/search_read",
      "res.partner/fields_get",
      "res.partner/search_read",
      "product.product/fields_get",
      "product.product/search_read",
      "product.product/search_count",
      "account.move/fields_get",
      "account.move/search_read",
      "account.move/search_count",
      "account.move.line/fields_get",
      "account.move.line/search_read",
      "account.move.line/search_count",
      "account.partial.reconcile/fields_get",
      "account.partial.reconcile/search_read",
      "res.partner/search_count",
      "sale.order/fields_get",
      "sale.order/search_read",
      "sale.order/search_count",
      "sale.order.line/fields_get",
      "sale.order.line/search_read",
  };
  return methods;
}

std::string envelope(Json params) {
  return to_text(
      {{"jsonrpc", "2.0"}, {"id", 1}, {"method", "call"}, {"params", std::move(params)}});
}

// `name` is service/method.
RpcRequest service_request(const std::string& root, std::string_view name, Json args) {
  const std::vector<std::string_view> parts = split(name, '/');
  return {name, root + "/jsonrpc",
          envelope({{"service", parts[0]}, {"method", parts[1]}, {"args", std::move(args)}})};
}

// People paste what their browser shows, such as /odoo/invoices or /web#action=1.
std::string root_of(const Url& url) {
  constexpr std::array<std::string_view, 5> kRoutes = {"web", "odoo", "jsonrpc", "json", "xmlrpc"};
  std::string root;
  for (const std::string_view segment : split(url.path, '/')) {
    if (std::ranges::find(kRoutes, segment) != kRoutes.end()) break;
    if (!segment.empty()) root.append("/").append(segment);
  }
  return root;
}

// Odoo Online gives text such as "saas~19".
int major_version(const JsonDocument& reply) {
  const std::string first = reply.root()["result"]["server_version_info"].at(0).dump();
  int major = 0;
  std::from_chars(std::to_address(std::ranges::find_if(first, is_digit)),
                  std::to_address(first.end()), major);
  return major;
}

std::string database_in(const Url& url) {
  for (const std::string_view pair : split(url.query, '&')) {
    if (pair.starts_with("db=")) return percent_decode(pair.substr(3));
  }
  return "";
}

}  // namespace

OdooServer OdooServer::find(RpcChannel& channel, const Deadline& deadline) {
  OdooServer server{root_of(channel.connection().url)};
  server.version = major_version(channel.probe(
      allowed(),
      {"web/version_info", server.root + "/web/webclient/version_info", envelope(Json::object())},
      deadline));
  // A proxy may let only the API through.
  if (server.version == 0) {
    server.version = major_version(channel.probe(
        allowed(), service_request(server.root, "common/version", Json::array()), deadline));
  }
  return server;
}

OdooClient::OdooClient(RpcChannel& channel, OdooServer server)
    : channel_(channel),
      server_(std::move(server)),
      uses_json2_(server_.version >= kFirstWithJson2 && !channel.connection().api_key.empty()),
      allowed_(allowed()) {
  if (channel.connection().writes.invoices) {
    allowed_.add_write("account.move/create",
                       {"account.move/onchange", "account.move.line/onchange"});
  }
  if (channel.connection().writes.partners) {
    allowed_.add_write("res.partner/write", {"res.country/fields_get", "res.country/search_read"});
  }
}

JsonDocument OdooClient::call(const OdooLogin& login, std::string_view model,
                              std::string_view method, Json arguments,
                              const Deadline& deadline) const {
  // Without these, Odoo reads across all the login's companies, and searches names in English.
  Json& context = arguments["context"] = {{"active_test", false}};
  if (login.company.id != 0) context["allowed_company_ids"] = Json::array({login.company.id});
  if (!login.language.empty()) context["lang"] = login.language;
  return uses_json2_ ? call_json2(login, model, method, arguments, deadline)
                     : call_jsonrpc(login, model, method, std::move(arguments), deadline);
}

JsonDocument OdooClient::call_json2(const OdooLogin& login, std::string_view model,
                                    std::string_view method, const Json& arguments,
                                    const Deadline& deadline) const {
  const std::string name = fmt::format("{}/{}", model, method);
  RpcRequest request{name,
                     server_.root + "/json/2/" + name,
                     to_text(arguments),
                     {{"Authorization", "bearer " + secret()}}};
  if (!login.database.empty()) request.headers.emplace_back("X-Odoo-Database", login.database);
  const HttpResponse response = channel_.post(allowed_, std::move(request), deadline);
  if (response.status == 401) throw LoginExpired();
  if (response.status == 404 && !trim(response.body).starts_with('{')) {
    throw Error("Odoo at {} found no database to use (HTTP 404); check BACKEND_DATABASE.",
                channel_.connection().url.origin);
  }
  JsonDocument reply = channel_.json_of(response);
  if (response.status != 200) fail(model, method, reply.root());
  return reply;
}

JsonDocument OdooClient::call_jsonrpc(const OdooLogin& login, std::string_view model,
                                      std::string_view method, Json arguments,
                                      const Deadline& deadline) const {
  // These go by position, since their keywords differ between methods and versions.
  Json positional = Json::array();
  for (const char* key :
       {"ids", "domain", "vals_list", "vals", "values", "field_names", "fields_spec"}) {
    if (arguments.contains(key)) positional.push_back(std::move(arguments[key]));
    arguments.erase(key);
  }
  RpcRequest request = service_request(
      server_.root, "object/execute_kw",
      {login.database, login.user, secret(), model, method, positional, std::move(arguments)});
  const std::string name = fmt::format("{}/{}", model, method);
  request.method = name;
  const HttpResponse response = channel_.post(allowed_, std::move(request), deadline);
  if (response.status != 200) throw channel_.unusable(response);
  const JsonDocument reply = channel_.json_of(response);
  if (reply.root()["error"].exists()) fail(model, method, reply.root()["error"]["data"]);
  return reply.member("result");
}

// Only the name says what happened: codes differ by version, and messages are translated. They may
// also quote SQL or name people and records, so most are not passed on.
void OdooClient::fail(std::string_view model, std::string_view method, JsonView error) const {
  const std::string_view name = error["name"].string_or_empty();
  if (name.ends_with("AccessDenied")) throw LoginExpired();
  // Odoo has rolled back when it reports one of its own exceptions.
  const bool is_write = allowed_.is_write(fmt::format("{}/{}", model, method));
  if ((is_write || method == "onchange") && name.starts_with("odoo.exceptions.")) {
    throw Refusal("Odoo refused the change to {} ({}).", model,
                  name.ends_with("AccessError")
                      ? "this login lacks the right to make it"
                      : channel_.quote(error["message"].string_or_empty()));
  }
  if (name.ends_with("AccessError")) {
    throw Unreadable(
        "Odoo denies this login access to {}; give it read rights there, such as the group "
        "\"Show Accounting Features - Readonly\".",
        model);
  }
  if (name.ends_with("UserError") || name.ends_with("NotFound")) {
    throw Unreadable(
        "Odoo could not read {} ({}); check its log, and that the {} app is installed.", model,
        channel_.quote(error["message"].string_or_empty()),
        model.starts_with("sale.") ? "Sales" : "Invoicing");
  }
  throw Error("Odoo could not {} {} ({}); check its log.", is_write ? "change" : "read", model,
              channel_.quote(name));
}

std::vector<std::string_view> OdooClient::readable(const OdooLogin& login, std::string_view model,
                                                   std::vector<std::string_view> wanted,
                                                   const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  SingleFlight<const FieldNames>& of_model = fields_[std::string(model)];
  lock.unlock();
  const auto known = of_model.get(deadline, [&] {
    const JsonDocument fields =
        call(login, model, "fields_get", {{"attributes", Json::array({"type"})}}, deadline);
    auto names = std::make_shared<FieldNames>();
    for (const auto& field : fields.root().members()) names->emplace(field.first);
    return names;
  });
  std::erase_if(wanted, [&](std::string_view name) { return !known->contains(name); });
  return wanted;
}

std::shared_ptr<const OdooLogin> OdooClient::log_in(const Deadline& deadline) const {
  const Connection& connection = channel_.connection();
  if (secret().empty() || (connection.username.empty() && !uses_json2_)) {
    throw Error(
        "Odoo at {} needs a login; set BACKEND_USERNAME, and BACKEND_API_KEY or "
        "BACKEND_PASSWORD.",
        connection.url.origin);
  }
  auto login = std::make_shared<OdooLogin>();
  login->database = choose_database(deadline);
  if (!uses_json2_) login->user = authenticate(login->database, deadline);
  try {
    read_profile(*login, deadline);
  } catch (const LoginExpired&) {
    throw wrong_credentials();
  }
  return login;
}

std::string OdooClient::choose_database(const Deadline& deadline) const {
  const Connection& connection = channel_.connection();
  std::string named =
      connection.database.empty() ? database_in(connection.url) : connection.database;
  if (!named.empty() || uses_json2_) return named;
  const JsonDocument reply =
      channel_.probe(allowed(), service_request(server_.root, "db/list", Json::array()), deadline);
  return only_database(reply.root()["result"]);
}

Id OdooClient::authenticate(const std::string& database, const Deadline& deadline) const {
  const HttpResponse response = channel_.post(
      allowed(),
      service_request(server_.root, "common/authenticate",
                      {database, channel_.connection().username, secret(), Json::object()}),
      deadline);
  if (response.status != 200) throw channel_.unusable(response);
  const JsonDocument reply = channel_.json_of(response);
  const JsonView error = reply.root()["error"];
  const JsonView user = reply.root()["result"];
  if (user.is_boolean() || error["data"]["name"].string_or_empty().ends_with("AccessDenied")) {
    throw wrong_credentials();
  }
  if (error.exists()) {
    throw Error(
        "Odoo cannot open the database '{}'; check BACKEND_DATABASE, and that its "
        "PostgreSQL is running.",
        excerpt(database));
  }
  return user.integer();
}

void OdooClient::read_profile(OdooLogin& login, const Deadline& deadline) const {
  const auto read = [&](std::string_view model, Json domain, std::vector<std::string_view> fields) {
    return call(login, model, "search_read", {{"domain", std::move(domain)}, {"fields", fields}},
                deadline);
  };
  const JsonDocument context = call(login, "res.users", "context_get", Json::object(), deadline);
  login.user = context.root()["uid"].integer();
  login.time_zone = context.root()["tz"].string_or_empty();
  login.language = context.root()["lang"].string_or_empty();

  const JsonDocument users =
      read("res.users", Json::array({{"id", "=", login.user}}), {"company_id", "company_ids"});
  const JsonView user = users.root().at(0);
  Json ids = Json::array();
  for (const JsonView id : user["company_ids"].elements()) ids.push_back(id.integer());
  const JsonDocument records =
      read("res.company", Json::array({{"id", "in", ids}}), {"name", "currency_id"});
  std::vector<Company> companies;
  for (const JsonView record : records.root().elements()) {
    companies.push_back({record["id"].integer(), std::string(record["name"].string())});
  }
  login.company =
      choose_company(companies, channel_.connection().company, user["company_id"].at(0).integer());
  for (const JsonView record : records.root().elements()) {
    if (record["id"].integer() != login.company.id) continue;
    login.currency_id = record["currency_id"].at(0).integer();
    login.currency = record["currency_id"].at(1).string_or_empty();
  }

  const JsonDocument currencies = read("res.currency", Json::array(), {"name", "decimal_places"});
  for (const JsonView currency : currencies.root().elements()) {
    login.currency_digits.emplace(currency["name"].string(), currency["decimal_places"].integer());
  }
}

const std::string& OdooClient::secret() const {
  const Connection& connection = channel_.connection();
  return (connection.api_key.empty() ? connection.password : connection.api_key).reveal();
}

LoginRefused OdooClient::wrong_credentials() const {
  const bool has_key = !channel_.connection().api_key.empty();
  return LoginRefused(
      fmt::format("Odoo refused the login; correct {}{}, then restart erp-bridge.",
                  uses_json2_ ? "" : "BACKEND_USERNAME and ",
                  has_key ? "BACKEND_API_KEY (keys expire)"
                          : "BACKEND_PASSWORD (with two-factor sign-in, use BACKEND_API_KEY)"));
}

}  // namespace erp_bridge::erp
