#pragma once

#include <optional>
#include <vector>

#include "backends/erp/connection.h"

namespace erp_bridge {

struct ErpSettings {
  std::optional<Url> backend_url;
  erp::BackendKind backend_kind = erp::BackendKind::kAuto;
  Secret backend_api_key;
  std::string backend_username;
  Secret backend_password;
  std::string backend_database;
  std::string backend_company;
  std::filesystem::path backend_ca_file;
  bool readonly = true;
  std::vector<std::string> write_tools;
  int64_t mirror_max_age = 300;
  std::string company_time_zone;

  static void fields(auto&& field) {
    using S = ErpSettings;
    field("backend_url", &S::backend_url,
          "The ERP's address. Default: http://localhost:8069, only when no other source is set.");
    field(
        "backend_kind", &S::backend_kind,
        "auto, generic, odoo or tryton. auto asks the server, and sends no credentials to do so.");
    field("backend_api_key", &S::backend_api_key, "API key, for Odoo or a generic ERP.");
    field("backend_username", &S::backend_username, "The ERP login.");
    field("backend_password", &S::backend_password, "That login's password.");
    field("backend_database", &S::backend_database,
          "The ERP's database. Not needed if the URL names it or the server has only one.");
    field("backend_company", &S::backend_company,
          "The company to read, by name or id. Default: the login's own.");
    field("backend_ca_file", &S::backend_ca_file,
          "Certificates (PEM) to trust for the ERP, instead of the system's.");
    field("readonly", &S::readonly, "Offer no tool that changes the ERP. --allow-write clears it.");
    field("write_tools", &S::write_tools,
          "The tools that --allow-write offers, comma-separated. Default: create_invoice and "
          "update_partner.");
    field("mirror_max_age", &S::mirror_max_age,
          "Seconds after which the ERP's mirror is refreshed before it answers. 0 is every time.",
          {.min = 0, .max = 366 * 86400});
    field("company_time_zone", &S::company_time_zone,
          "Where the company's days begin, such as Europe/Brussels. Default: the ERP's own, or "
          "else this machine's.");
  }
};

}  // namespace erp_bridge
