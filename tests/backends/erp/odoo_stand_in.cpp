#include "tests/backends/erp/odoo_stand_in.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::test {
namespace {

Answer page(int status) { return http_answer(status, "<!doctype html>\n<title>Odoo</title>"); }

Json details_of(const OdooFault& fault) {
  return {{"name", fault.name},
          {"message", "Translated text that names Sam Staff"},
          {"arguments", Json::array()},
          {"context", Json::object()},
          {"debug", "Traceback (most recent call last):\n  File \"/opt/odoo/http.py\""}};
}

Answer envelope(const char* key, const Json& value) {
  return http_answer(200, Json{{"jsonrpc", "2.0"}, {"id", 1}, {key, value}}.dump());
}

}  // namespace

OdooStandIn::OdooStandIn(OdooFlavour flavour)
    : tables(flavour.version),
      databases{"o" + std::to_string(flavour.version)},
      flavour_(flavour),
      server_([this](const Received& request) { return answer(request); }) {
  seed(tables, flavour.version);
}

Variables OdooStandIn::settings() const {
  if (flavour_.json2) return {{"BACKEND_URL", server_.url()}, {"BACKEND_API_KEY", kApiKey}};
  return {{"BACKEND_URL", server_.url()},
          {"BACKEND_USERNAME", "admin"},
          {"BACKEND_PASSWORD", kPassword}};
}

Answer OdooStandIn::answer(const Received& request) const {
  if (request.target == "/web/webclient/version_info") return envelope("result", version_info());
  if (request.target == "/jsonrpc") return answer_jsonrpc(Json::parse(request.body).at("params"));
  if (!request.target.starts_with("/json/2/")) return page(request.target == "/" ? 400 : 404);
  if (flavour_.version < 19) return page(flavour_.version == 18 ? 303 : 404);
  return answer_json2(request);
}

Answer OdooStandIn::answer_jsonrpc(const Json& params) const {
  try {
    if (!params.contains("service")) throw OdooFault{"builtins.TypeError"};
    return envelope("result", service(params["method"], params["args"]));
  } catch (const OdooFault& fault) {
    return envelope("error", {{"code", flavour_.version >= 19 ? 0 : 200},
                              {"message", "Odoo Server Error"},
                              {"data", details_of(fault)}});
  }
}

Answer OdooStandIn::answer_json2(const Received& request) const {
  const std::string database = request.header("x-odoo-database");
  if (database.empty() ? databases.size() != 1 : std::ranges::count(databases, database) == 0) {
    return page(404);
  }
  try {
    if (request.header("authorization") != std::string("bearer ") + kApiKey ||
        credentials_revoked) {
      throw OdooFault{"werkzeug.exceptions.Unauthorized", 401};
    }
    const std::vector<std::string_view> path = split(request.target, '/');
    return http_answer(
        200, execute(std::string(path.at(3)), std::string(path.at(4)), Json::parse(request.body))
                 .dump());
  } catch (OdooFault& fault) {
    if (fault.status == 404) fault.name = "werkzeug.exceptions.NotFound";
    return http_answer(fault.status, details_of(fault).dump());
  }
}

Json OdooStandIn::service(const std::string& name, const Json& args) const {
  if (name == "version") return version_info();
  if (name == "list") return databases;
  if (std::ranges::count(databases, args[0].get<std::string>()) == 0) {
    throw OdooFault{"psycopg2.OperationalError"};
  }
  if (name == "authenticate") return args[1] == "admin" && accepts(args[2]) ? Json(2) : Json(false);
  if (!accepts(args[2])) throw OdooFault{"odoo.exceptions.AccessDenied"};
  Json options = args.size() > 6 ? args[6] : Json::object();
  if (!args[5].empty()) options[args[4] == "read" ? "ids" : "domain"] = args[5][0];
  return execute(args[3], args[4], options);
}

Json OdooStandIn::execute(const std::string& model, const std::string& method,
                          const Json& options) const {
  if (!tables.models.contains(model)) throw OdooFault{"odoo.exceptions.UserError", 404};
  if (method == "context_get") return {{"lang", language}, {"tz", "Europe/Brussels"}, {"uid", 2}};
  if (method == "fields_get") {
    Json fields;
    for (const auto& [name, field] : tables.models.at(model).fields)
      fields[name]["type"] = field.type;
    return fields;
  }
  if (model == forbidden_model) throw OdooFault{"odoo.exceptions.AccessError", 403};
  if (method == "read") {
    return tables.read(
        model, tables.search(model, Json::array({{"id", "in", options["ids"]}}), options), options);
  }
  if (!method.starts_with("search_")) throw OdooFault{"builtins.AttributeError", 404};
  const std::vector<Json> found = tables.search(model, options.at("domain"), options);
  return method == "search_count" ? Json(found.size()) : tables.read(model, found, options);
}

Json OdooStandIn::version_info() const {
  const std::string series = std::to_string(flavour_.version) + ".0";
  return {{"server_version", series},
          {"server_version_info", {flavour_.version, 0, 0, "final", 0, ""}},
          {"server_serie", series},
          {"protocol_version", 1}};
}

bool OdooStandIn::accepts(const Json& secret) const {
  return !credentials_revoked && (secret == kPassword || secret == kApiKey);
}

}  // namespace erp_bridge::test
