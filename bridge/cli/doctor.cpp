#include <cstdio>

#include "backends/common/text.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/table.h"
#include "bridge/config/setting_table.h"
#include "bridge/http/configure.h"
#include "bridge/tools/catalog.h"
#include "bridge/version.h"

namespace erp_bridge::cli {
namespace {

using Level = Finding::Level;

void print_settings(const Configuration& configuration) {
  std::vector<Row> rows;
  for (const Setting& setting : setting_table()) {
    const std::string value = setting.show(configuration.settings);
    const auto origin = configuration.origins.find(setting.key);
    rows.push_back({{setting.variable},
                    {value.empty() ? "(not set)" : value},
                    {origin != configuration.origins.end() ? origin->second : "default"}});
  }
  fmt::print("\nSettings\n{}", align(rows, "  "));
}

std::vector<Finding> file_findings(const Configuration& configuration) {
  std::vector<Finding> findings;
  findings.reserve(configuration.files.size() + configuration.warnings.size() + 1);
  for (const auto& file : configuration.files) findings.push_back({Level::kOk, file.string()});
  if (configuration.files.empty()) {
    findings.push_back({Level::kNote,
                        "No .env or erp-bridge.yaml in this folder; --config FILE "
                        "names one elsewhere."});
  }
  for (const std::string& warning : configuration.warnings) {
    findings.push_back({Level::kWarning, warning});
  }
  return findings;
}

std::string listed(const auto& names) { return names.empty() ? "none" : join(names); }

Finding check_issuer(IssuerKeys& issuer) {
  try {
    if (const size_t keys = issuer.get("")->size()) {
      return {Level::kOk, fmt::format("{} publishes {} usable keys.", issuer.issuer(), keys)};
    }
    return {Level::kProblem, "The token issuer has no RSA (2048 bits), P-curve or Ed25519 key."};
  } catch (const Error& error) {
    return {Level::kProblem, error.what()};
  }
}

std::vector<Finding> team_findings(const Settings& settings) {
  Pipeline pipeline(configured_families(settings), pipeline_options(settings));
  const http::TeamServer team(pipeline, http::team_options(settings));
  const SignIn& sign_in = team.gate().credentials();
  std::vector<Finding> findings = {
      {Level::kOk,
       sign_in.has_credentials()
           ? fmt::format("Sign-in is required; bearer tokens: {}.", sign_in.token_count())
           : "The demo on loopback needs no sign-in."}};
  if (sign_in.issuer() != nullptr) findings.push_back(check_issuer(*sign_in.issuer()));
  if (const auto tls = http::server_options(settings).tls) {
    http::load_tls(*tls);
    findings.push_back({Level::kOk, "The TLS certificate and its key belong together."});
  }
  for (const auto& [name, role] : pipeline.roles()) {
    findings.push_back(
        {Level::kNote, fmt::format("Role {}\n  tools: {}\n  tables: {}\n  unmasked: {}", name,
                                   listed(pipeline.tool_names({.role = &role})),
                                   listed(role.grants().tables), listed(role.grants().reveal))});
  }
  for (std::string& warning : http::team_warnings(settings, pipeline)) {
    findings.push_back({Level::kWarning, std::move(warning)});
  }
  return findings;
}

bool serves_a_team(const Settings& settings) {
  return settings.transport == Transport::kHttp || !settings.mcp_api_tokens.empty() ||
         !settings.oauth_issuer.empty() || !settings.users.empty();
}

// The entries of PII_COLUMNS or PII_REVEAL that have named no column yet.
class IdleRules {
 public:
  IdleRules(std::string_view setting, std::string_view verb, std::vector<std::string> rules)
      : setting_(setting), verb_(verb), rules_(std::move(rules)) {
    std::erase_if(rules_, privacy::is_class_entry);
  }

  void see(const privacy::Column& column) {
    std::erase_if(rules_, [&](const std::string& rule) { return entry_names(rule, column); });
  }

  void add_warnings(std::vector<Finding>& findings) const {
    for (const std::string& rule : rules_) {
      findings.push_back(
          {Level::kWarning,
           fmt::format("{} has '{}', which names no column of the sources above, and so {} "
                       "nothing; check its spelling, and that commas stand between entries.",
                       setting_, excerpt(rule), verb_)});
    }
  }

 private:
  std::string_view setting_;
  std::string_view verb_;
  std::vector<std::string> rules_;
};

std::string_view label_of(Level level) {
  switch (level) {
    case Level::kOk: return "ok";
    case Level::kWarning: return "warning";
    case Level::kProblem: return "PROBLEM";
    default: return "";
  }
}

// Returns the number of problems.
ptrdiff_t print_section(std::string_view title,
                        const std::function<std::vector<Finding>()>& check) {
  fmt::print("\n{}\n", title);
  std::fflush(stdout);  // the check may take a while
  std::vector<Finding> findings;
  try {
    findings = check();
  } catch (const Error& error) {
    findings = {{Level::kProblem, error.what()}};
  }
  for (const Finding& finding : findings) {
    fmt::print("  {:<9}{}\n", label_of(finding.level),
               replace_all(finding.text, "\n", "\n           "));
  }
  return std::ranges::count(findings, Level::kProblem, &Finding::level);
}

}  // namespace

int doctor(const Configuration& configuration) {
  const PipelineOptions options = pipeline_options(configuration.settings);
  fmt::print("{} {}\n", kProgramName, kVersion);
  ptrdiff_t problems = print_section("Files", [&] { return file_findings(configuration); });
  print_settings(configuration);
  problems += print_section("Audit log", [&]() -> std::vector<Finding> {
    AuditLog(options.audit).check();
    return {{Level::kOk, options.audit.path.string() + " can be written."}};
  });
  if (serves_a_team(configuration.settings)) {
    problems += print_section("Team server", [&] { return team_findings(configuration.settings); });
  }
  IdleRules protecting("PII_COLUMNS", "protects", options.privacy.protect);
  IdleRules revealing("PII_REVEAL", "shows", options.privacy.reveal);
  privacy::PolicyOptions observed = options.privacy;
  observed.observer = [&](const privacy::Column& column) {
    protecting.see(column);
    revealing.see(column);
  };
  const privacy::Policy policy(observed);
  for (const Family& family : configured_families(configuration.settings)) {
    problems += print_section(family.name, [&] { return family.diagnose(policy); });
  }
  std::vector<Finding> idle;
  protecting.add_warnings(idle);
  revealing.add_warnings(idle);
  if (!idle.empty()) print_section("Privacy rules", [&] { return idle; });
  if (problems == 0) {
    fmt::print("\nNo problems found.\n");
    return 0;
  }
  fmt::print("\n{} to fix: see PROBLEM above.\n", problems);
  return kFailed;
}

}  // namespace erp_bridge::cli
