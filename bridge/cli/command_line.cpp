#include "bridge/cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>

#include "backends/common/error.h"
#include "backends/common/log.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/unexpected.h"
#include "bridge/config/setting_table.h"
#include "bridge/version.h"

namespace erp_bridge::cli {
namespace {

void add_setting_flags(CLI::App& app, SettingSources& sources) {
  app.add_option_function<std::string>(
         "--config", [&](const std::string& file) { sources.config_file = file; },
         "Read this YAML file and the .env beside it, not those in the working directory.")
      ->type_name("FILE");
  for (const Setting& setting : setting_table()) {
    if (setting.flag.empty()) continue;
    std::string& value = sources.flags[setting.key];
    const std::string description(setting.description);
    CLI::Option* option = setting.is_switch ? app.add_flag(setting.flag, value, description)
                                            : app.add_option(setting.flag, value, description);
    option->group("Settings");
    if (!setting.is_switch) option->type_name(setting.is_list ? "A,B" : "VALUE");
    // A second --pii-columns must not end the protection of the first.
    setting.is_list ? option->join(',') : option->take_last();
  }
  app.add_flag_callback(
      "--allow-write", [&] { sources.flags["readonly"] = "false"; },
      "Offer the tools that change the ERP, by clearing READONLY.");
}

// The parser's own complaint suggests nothing, and would print a secret's value.
[[noreturn]] void refuse_unexpected(const CLI::App& app) {
  Expected expected;
  const auto add_flags = [&](const CLI::App& owner) {
    for (const CLI::Option* option : owner.get_options()) {
      std::ranges::copy(option->get_lnames(), std::back_inserter(expected.flags));
    }
  };
  add_flags(app);
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    expected.commands.push_back(command->get_name());
    if (!command->parsed()) continue;
    expected.command = command->get_name();
    add_flags(*command);
  }
  throw Error("{}", explain_unexpected(app.remaining(true).front(), expected));
}

const CLI::App* add_audit_command(CLI::App& app, AuditCommandOptions& options) {
  CLI::App* command = app.add_subcommand("audit", "Read the audit log.");
  AuditFilter& filter = options.filter;
  command->add_option("--user", filter.user, "Only this user's lines.");
  command->add_option("--tool", filter.tool, "Only this tool's; sign-in for failed sign-ins.");
  command->add_option("--status", filter.status)->check(CLI::IsMember({"ok", "rejected", "error"}));
  command->add_option("--since", filter.since, "2027-01-31 or 2027-01-31T09:30 in UTC; 2h; 7d.");
  command->add_option("--until", filter.until, "The same. A date includes that day.");
  command->add_option("--limit", options.limit,
                      fmt::format("Only the newest so many; 0 is all. A table has {} by default.",
                                  kAuditTableRows));
  command->add_flag("--json", options.json, "Print the lines as they are, instead of a table.");
  return command;
}

const CLI::App* add_token_command(CLI::App& app, TokenOptions& options) {
  CLI::App* command = app.add_subcommand("token", "Make a bearer token for a user of HTTP.");
  command->add_option("user", options.user, "The name that the audit log will show.")->required();
  command->add_option("--role", options.role, "The user's role.");
  return command;
}

const CLI::App* add_install_command(CLI::App& app, InstallOptions& options) {
  CLI::App* command = app.add_subcommand("install", "Add this program to an assistant's settings.");
  command->add_option("client", options.client, "claude-desktop, claude-code, cursor or vscode.")
      ->required();
  command->add_option("--name", options.name, "The entry's name.")->capture_default_str();
  command->add_flag("--print", options.print, "Only show the entry.");
  return command;
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("An MCP server for a company's data. With no command, it serves MCP on stdio.",
               std::string(kProgramName));
  app.set_version_flag("--version", fmt::format("{} {}", kProgramName, kVersion));
  app.fallthrough()->require_subcommand(0, 1);
  SettingSources sources{std::filesystem::current_path(), {}, process_environment()};
  add_setting_flags(app, sources);

  CallOptions call_options;
  CLI::App* call_command = app.add_subcommand("call", "Call one tool; with no tool, list them.");
  call_command->set_help_flag();
  call_command->add_flag("-h,--help", call_options.help, "Describe the tool and its arguments.");
  call_command->add_option("tool", call_options.tool, "The tool's name.");
  call_command->add_option("arguments", call_options.arguments, "Its arguments, as name=value.");
  call_command->add_flag("--json", call_options.json, "Print JSON instead of a table.");

  const CLI::App* doctor_command =
      app.add_subcommand("doctor", "Check the settings and every source.");

  AuditCommandOptions audit_options;
  const CLI::App* audit_command = add_audit_command(app, audit_options);
  TokenOptions token_options;
  const CLI::App* token_command = add_token_command(app, token_options);
  InstallOptions install_options;
  const CLI::App* install_command = add_install_command(app, install_options);

  bool from_scratch = false;
  CLI::App* sync_command = app.add_subcommand("sync", "Refresh the local mirror of the ERP.");
  sync_command->add_flag("--full", from_scratch, "Read everything again, not only what changed.");

  int port = 8070;
  int64_t invoices = 0;
  CLI::App* demo_erp_command =
      app.add_subcommand("demo-erp", "Serve the demo company as a generic JSON-RPC ERP.");
  demo_erp_command->add_option("--port", port, "Port on 127.0.0.1; 0 takes a free one.")
      ->check(CLI::Range(0, 65535))
      ->capture_default_str();

  demo_erp_command->add_option("--invoices", invoices, "Serve this many invoices, to try a size.")
      ->check(CLI::Range(0, 5'000'000));

  std::string page;
  CLI::App* reference_command =
      app.add_subcommand("reference", "Print a reference page, or a settings file to start from.");
  reference_command->add_option("page", page)
      ->required()
      ->check(CLI::IsMember({"tools", "settings", "env", "yaml"}));

  app.footer(
      "To begin with:\n"
      "  erp-bridge --demo call                             lists the tools\n"
      "  erp-bridge --demo call list_invoices --help        describes one\n"
      "  erp-bridge --demo call list_invoices overdue=true  calls it\n"
      "  erp-bridge reference env                           prints a .env for your own sources\n"
      "  erp-bridge doctor                                  checks them");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ExtrasError&) {
    refuse_unexpected(app);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (call_options.help && call_options.tool.empty()) return app.exit(CLI::CallForHelp());
  if (demo_erp_command->parsed()) return demo_erp(port, invoices);
  if (reference_command->parsed()) return reference(page);
  if (token_command->parsed()) return token(token_options);

  const Configuration configuration = load_configuration(sources);
  if (doctor_command->parsed()) return doctor(configuration);
  for (const std::string& warning : configuration.warnings) log::warning(warning);
  const Settings& settings = configuration.settings;
  if (call_command->parsed()) return call(settings, call_options);
  if (audit_command->parsed()) return audit(settings, audit_options);
  if (install_command->parsed()) return install(configuration, sources, install_options);
  if (sync_command->parsed()) return sync(settings, from_scratch);
  return settings.transport == Transport::kHttp ? serve_http(settings) : serve(settings);
}

}  // namespace

int run(int argc, const char* const* argv) {
  // A peer that has gone, or a file at its size limit, is an error to report, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", kProgramName, error.what());
    return kBadUsage;
  }
}

}  // namespace erp_bridge::cli
