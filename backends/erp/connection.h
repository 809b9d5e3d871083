#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "backends/common/fields.h"
#include "backends/common/http_client.h"
#include "backends/common/secret.h"

namespace erp_bridge::erp {

enum class BackendKind { kAuto, kGeneric, kOdoo, kTryton };
constexpr auto enum_names(BackendKind /*tag*/) {
  return names("auto", "generic", "odoo", "tryton");
}

// The changes that may be made.
struct Writes {
  bool invoices = false;
  bool partners = false;
};

// Where the ERP is and how to log in. An empty text is one that was not given.
struct Connection {
  Url url;
  BackendKind kind = BackendKind::kAuto;
  Secret api_key;
  std::string username;
  Secret password;
  std::string database;
  std::string company;  // an id or a name
  std::filesystem::path ca_file;
  Writes writes;
  std::optional<std::string> time_zone;  // overrides the ERP's
};

}  // namespace erp_bridge::erp
