#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bridge/access/audit_search.h"
#include "bridge/config/load.h"

// A file each. They return the exit status, and throw Error for the user to read.
namespace erp_bridge::cli {

inline constexpr int kFailed = 1;
inline constexpr int kBadUsage = 2;

int serve(const Settings& settings);
int serve_http(const Settings& settings);

struct CallOptions {
  std::string tool;
  std::vector<std::string> arguments;  // name=value
  bool json = false;
  bool help = false;  // describe the tool instead
};
int call(const Settings& settings, const CallOptions& options);

int doctor(const Configuration& configuration);

inline constexpr size_t kAuditTableRows = 50;

struct AuditCommandOptions {
  AuditFilter filter;  // with its times as they were typed
  std::optional<size_t> limit;
  bool json = false;
};
int audit(const Settings& settings, const AuditCommandOptions& options);

struct TokenOptions {
  std::string user;
  std::string role;
};
int token(const TokenOptions& options);

struct InstallOptions {
  std::string client;
  std::string name = "erp-bridge";
  bool print = false;
};
int install(const Configuration& configuration, const SettingSources& sources,
            const InstallOptions& options);

int sync(const Settings& settings, bool from_scratch);

// `invoices`, if above 0, replaces the demo's own with that many generated ones.
int demo_erp(int port, int64_t invoices);

// `page` is tools, settings, env or yaml.
int reference(const std::string& page);

}  // namespace erp_bridge::cli
