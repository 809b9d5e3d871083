#pragma once

#include <map>
#include <set>
#include <string>

#include "backends/erp/dialects/choices.h"
#include "backends/erp/rpc_channel.h"
#include "backends/erp/single_flight.h"

namespace erp_bridge::erp {

struct OdooServer {
  std::string root;  // the path before Odoo's own routes, with no last slash
  int version = 0;   // the major one; 0 if the server did not answer as Odoo

  static OdooServer find(RpcChannel& channel, const Deadline& deadline);
};

struct OdooLogin {
  std::string database;  // may be empty with JSON-2
  Id user = 0;
  std::string language;
  std::string time_zone;  // the user's, since a company has none
  Company company;
  std::string currency;  // the company's
  Id currency_id = 0;
  std::map<std::string, int, std::less<>> currency_digits;  // by code
};

// Odoo's two wire protocols behind one call. Safe from many threads.
class OdooClient {
 public:
  OdooClient(RpcChannel& channel, OdooServer server);

  const OdooServer& server() const { return server_; }
  bool uses_json2() const { return uses_json2_; }

  // Runs `work(const OdooLogin&)`, logging in first if need be.
  auto logged_in(const Deadline& deadline, auto&& work) {
    return with_login(logins_, deadline, [&] { return log_in(deadline); }, work);
  }

  // `arguments` are named ones; the context is added. Archived records are found too, unless the
  // domain says otherwise. Returns the result.
  JsonDocument call(const OdooLogin& login, std::string_view model, std::string_view method,
                    Json arguments, const Deadline& deadline) const;

  // Those of `wanted` that the model has and the login may read, since one other would fail the
  // whole call. The server is asked once per model.
  std::vector<std::string_view> readable(const OdooLogin& login, std::string_view model,
                                         std::vector<std::string_view> wanted,
                                         const Deadline& deadline);

 private:
  using FieldNames = std::set<std::string, std::less<>>;

  std::shared_ptr<const OdooLogin> log_in(const Deadline& deadline) const;
  std::string choose_database(const Deadline& deadline) const;
  Id authenticate(const std::string& database, const Deadline& deadline) const;
  void read_profile(OdooLogin& login, const Deadline& deadline) const;
  JsonDocument call_json2(const OdooLogin& login, std::string_view model, std::string_view method,
                          const Json& arguments, const Deadline& deadline) const;
  JsonDocument call_jsonrpc(const OdooLogin& login, std::string_view model, std::string_view method,
                            Json arguments, const Deadline& deadline) const;
  [[noreturn]] void fail(std::string_view model, std::string_view method, JsonView error) const;
  const std::string& secret() const;
  LoginRefused wrong_credentials() const;

  RpcChannel& channel_;
  OdooServer server_;
  bool uses_json2_;
  Allowlist allowed_;
  SingleFlight<const OdooLogin> logins_;
  std::mutex mutex_;
  std::map<std::string, SingleFlight<const FieldNames>> fields_;  // by model; guarded by mutex_
};

}  // namespace erp_bridge::erp
