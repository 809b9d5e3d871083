#pragma once

#include <string>

#include "backends/erp/dialects/choices.h"
#include "backends/erp/rpc_channel.h"
#include "backends/erp/single_flight.h"

namespace erp_bridge::erp {

struct TrytonServer {
  std::string root;      // the path that holds the databases, with both slashes
  std::string suffix;    // "rpc/" from Tryton 8 on
  std::string database;  // if the URL names one
  std::string version;   // empty if the server did not answer as Tryton

  static TrytonServer find(RpcChannel& channel, const Deadline& deadline);
};

struct TrytonLogin {
  std::string database;
  std::string authorization;
  Id user = 0;
  std::string language;
  Company company;
  std::string currency;  // the company's
  Id currency_id = 0;
  int currency_digits = 2;
  std::string time_zone;
  bool sees_archived = false;  // in links and nested conditions too
};

// Tryton's wire protocol and sessions. Safe from many threads.
class TrytonClient {
 public:
  TrytonClient(RpcChannel& channel, TrytonServer server);

  const TrytonServer& server() const { return server_; }

  // Runs `work(const TrytonLogin&)`, logging in first if need be.
  auto logged_in(const Deadline& deadline, auto&& work) {
    return with_login(logins_, deadline, [&] { return log_in(deadline); }, work);
  }

  // `params` lack the context, which is added. Returns the result.
  JsonDocument call(const TrytonLogin& login, std::string_view model, std::string_view method,
                    Json params, const Deadline& deadline) const;

  // Tryton shows invoices by the company saved on the user, which can change at any time, and
  // just finds nothing in another. Throws Error if that has happened.
  void check_company_is_visible(const TrytonLogin& login, const Deadline& deadline) const;

 private:
  std::shared_ptr<const TrytonLogin> log_in(const Deadline& deadline) const;
  std::string choose_database(const Deadline& deadline) const;
  void open_session(TrytonLogin& login, const Deadline& deadline) const;
  void enter_company(TrytonLogin& login, const Deadline& deadline) const;
  std::string target_of(const std::string& database) const;

  RpcChannel& channel_;
  TrytonServer server_;
  Allowlist allowed_;
  SingleFlight<const TrytonLogin> logins_;
};

}  // namespace erp_bridge::erp
