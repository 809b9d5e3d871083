#pragma once

#include <atomic>
#include <ostream>

#include "tests/backends/erp/odoo_tables.h"
#include "tests/support/fake_server.h"
#include "tests/support/process.h"

namespace erp_bridge::test {

struct OdooFlavour {
  int version = 0;
  bool json2 = false;

  std::string name() const { return std::to_string(version) + (json2 ? "_json2" : "_jsonrpc"); }
};

inline void PrintTo(const OdooFlavour& flavour, std::ostream* out) { *out << flavour.name(); }

inline const std::vector<OdooFlavour> kOdooFlavours = {{16}, {17}, {18}, {19}, {19, true}};

// Answers as Odoo does. odoo_captures_test.cpp holds it to what real servers answered.
class OdooStandIn {
 public:
  static constexpr const char* kPassword = "admin";
  static constexpr const char* kApiKey = "<test credential>";

  // Change these before the first request.
  OdooTables tables;
  std::string language = "en_US";
  std::vector<std::string> databases;
  std::string forbidden_model;

  std::atomic<bool> credentials_revoked = false;

  explicit OdooStandIn(OdooFlavour flavour);

  Variables settings() const;
  const FakeServer& server() const { return server_; }
  Answer answer(const Received& request) const;

 private:
  Answer answer_jsonrpc(const Json& params) const;
  Answer answer_json2(const Received& request) const;
  Json service(const std::string& name, const Json& args) const;
  Json execute(const std::string& model, const std::string& method, const Json& options) const;
  Json version_info() const;
  bool accepts(const Json& secret) const;

  OdooFlavour flavour_;
  FakeServer server_;
};

}  // namespace erp_bridge::test
