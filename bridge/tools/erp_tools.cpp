#include "bridge/tools/erp_tools.h"

#include "backends/common/text.h"
#include "backends/erp/allowlist.h"
#include "backends/erp/demo_backend.h"
#include "backends/erp/json_rpc_backend.h"
#include "backends/erp/mirror/schema.h"
#include "backends/erp/protection.h"
#include "bridge/tools/erp_write_tools.h"
#include "bridge/tools/make_tool.h"

namespace erp_bridge {
namespace {

struct InvoiceList {
  int64_t total = 0;
  Page<erp::Invoice> invoices;

  static void fields(auto&& field) {
    field("total", &InvoiceList::total, "How many match, on all pages together.");
    field("invoices", &InvoiceList::invoices, "Newest first.");
  }
};

struct ProductList {
  int64_t total = 0;
  Page<erp::Product> products;

  static void fields(auto&& field) {
    field("total", &ProductList::total, "How many match, on all pages together.");
    field("products", &ProductList::products, "By name.");
  }
};

template <class Result, class Row>
Result protected_list(erp::Slice<Row> slice, int64_t offset, const Context& context) {
  for (Row& row : slice.rows) erp::protect(row, context.privacy);
  const bool more = !slice.rows.empty() && offset + std::ssize(slice.rows) < slice.total;
  return {slice.total, {std::move(slice.rows), offset, more}};
}

InvoiceList list_invoices(erp::Backend& backend, const Context& context,
                          const erp::InvoiceQuery& args) {
  if (args.date_from && args.date_to && *args.date_from > *args.date_to) {
    throw Refusal("Invalid arguments: 'date_from' is after 'date_to'.");
  }
  erp::InvoiceQuery query = args;
  query.limit = context.page_size(args.limit);
  return protected_list<InvoiceList>(backend.list_invoices(query, context.deadline), args.offset,
                                     context);
}

erp::Partner get_partner(erp::Backend& backend, const Context& context,
                         const erp::PartnerQuery& args) {
  std::optional<erp::Partner> partner = backend.get_partner(args.partner_id, context.deadline);
  if (!partner) throw erp::no_such_partner(args.partner_id);
  erp::protect(*partner, context.privacy);
  return std::move(*partner);
}

ProductList search_products(erp::Backend& backend, const Context& context,
                            const erp::ProductQuery& args) {
  erp::check_searchable(args, context.privacy);
  const erp::ProductQuery query{{context.page_size(args.limit), args.offset},
                                erp::text_or_none(args.query.value_or("")),
                                erp::text_or_none(args.category.value_or(""))};
  return protected_list<ProductList>(backend.search_products(query, context.deadline), args.offset,
                                     context);
}

std::vector<Tool> tools(const std::shared_ptr<erp::Backend>& backend, Timeout timeout) {
  return {
      make_tool(
          {.name = "list_invoices",
           .title = "List invoices",
           .description =
               "Lists the ERP's invoices with their lines, newest first. By default: customer "
               "invoices and credit notes in every state. Credit amounts are negative. Only "
               "posted and paid ones are in the books, so leave draft and cancelled ones out "
               "of any total.",
           .example = R"({"overdue":true,"limit":5})",
           .timeout = timeout},
          backend, list_invoices),
      make_tool({.name = "get_partner",
                 .title = "Get a customer or supplier",
                 .description = "Gets one customer, supplier or contact from the ERP by its id. "
                                "Personal data is masked or left out, as the owner has set.",
                 .example = R"({"partner_id":3})",
                 .timeout = timeout},
                backend, get_partner),
      make_tool({.name = "search_products",
                 .title = "Search products",
                 .description = "Searches the ERP's active products by name, SKU or category, and "
                                "gives their list prices. With no arguments, lists them all.",
                 .example = R"({"query":"espresso"})",
                 .timeout = timeout},
                backend, search_products),
  };
}

erp::Connection connection_of(const Settings& settings) {
  return {
      .url = *settings.backend_url,
      .kind = settings.backend_kind,
      .api_key = settings.backend_api_key,
      .username = settings.backend_username,
      .password = settings.backend_password,
      .database = settings.backend_database,
      .company = settings.backend_company,
      .ca_file = settings.backend_ca_file,
      .writes = permitted_writes(settings),
      .time_zone = erp::text_or_none(settings.company_time_zone),
  };
}

Timeout timeout_of(const Settings& settings) {
  return {settings.request_timeout.value, "REQUEST_TIMEOUT"};
}

ErpSource source_of(const std::shared_ptr<erp::Backend>& unguarded, const Settings& settings,
                    erp::MirrorOptions options) {
  return {erp::behind(erp::methods_with(permitted_writes(settings)), unguarded),
          std::make_shared<erp::Mirror>(erp::behind(erp::read_only_methods(), unguarded),
                                        std::move(options))};
}

void add_mirror(std::vector<Finding>& findings, const erp::Mirror& mirror) {
  const auto snapshot = mirror.current();
  if (!snapshot) {
    findings.push_back(
        {Finding::Level::kNote, "The mirror is made on first need, or by `erp-bridge sync`."});
    return;
  }
  findings.push_back({Finding::Level::kOk, fmt::format("The mirror {} is as of {}.",
                                                       snapshot->file.string(), snapshot->as_of)});
  for (std::string& gap : snapshot->gaps())
    findings.push_back({Finding::Level::kNote, std::move(gap)});
}

std::vector<Finding> check_health(erp::Backend& backend, Timeout timeout) {
  std::vector<Finding> findings;
  const auto check = [&](auto&& attempt) {
    try {
      findings.push_back({Finding::Level::kOk, attempt(Deadline(timeout))});
    } catch (const Error& error) {
      findings.push_back({Finding::Level::kProblem, error.what()});
    }
  };
  check([&](const Deadline& deadline) { return backend.describe(deadline) + "."; });
  if (findings.front().level != Finding::Level::kOk) return findings;
  check([&](const Deadline& deadline) {
    return fmt::format("{} customer invoices and credit notes can be read.",
                       backend.list_invoices({{.limit = 1}}, deadline).total);
  });
  check([&](const Deadline& deadline) {
    return fmt::format("{} products can be read.",
                       backend.search_products({{.limit = 1}}, deadline).total);
  });
  return findings;
}

void add_protection(std::vector<Finding>& findings, const privacy::Policy& policy) {
  std::vector<privacy::Column> columns = erp::text_columns();
  for (const erp::MirrorTable& table : erp::mirror_tables()) {
    for (const erp::MirrorColumn& column : table.columns) {
      const bool is_listed = std::ranges::any_of(columns, [&](const privacy::Column& each) {
        return each.table == table.name && each.name == column.name;
      });
      if (!is_listed) columns.push_back({table.name, column.name, column.data_class});
    }
  }
  for (const privacy::Column& column : columns) {
    const privacy::Decision decision = policy.decide(column);
    if (column.data_class == privacy::DataClass::kOrdinary && decision.setting.empty()) continue;
    findings.push_back({Finding::Level::kNote,
                        fmt::format("{}.{} is {}: class {}, {}", column.table, column.name,
                                    name_of(decision.treatment), name_of(column.data_class),
                                    decision.setting.empty()
                                        ? fmt::format("PII_MASKING={}", name_of(policy.mode()))
                                        : fmt::format("named in {}", decision.setting))});
  }
}

bool is_unencrypted_and_remote(const Url& url) {
  return url.origin.starts_with("http://") && !url.origin.starts_with("http://127.") &&
         !url.origin.starts_with("http://[::1]") && url.origin != "http://localhost" &&
         !url.origin.starts_with("http://localhost:");
}

}  // namespace

std::optional<ErpSource> erp_source(const Settings& settings) {
  erp::MirrorOptions options{
      .folder = settings.state_dir() / "mirror", .max_age = {}, .timeout = timeout_of(settings)};
  // Asking the demo costs nothing, so its mirror turns with the day.
  if (settings.demo) {
    return source_of(
        std::make_shared<erp::DemoBackend>(Date::today, 0, settings.state_dir() / "erp-changes.db"),
        settings, options);
  }
  if (!settings.backend_url) return std::nullopt;
  options.connection = connection_of(settings);
  options.max_age = std::chrono::seconds(settings.mirror_max_age);
  return source_of(std::make_shared<erp::JsonRpcBackend>(options.connection), settings, options);
}

std::optional<Family> erp_family(const Settings& settings, const std::optional<ErpSource>& source) {
  if (!source) return std::nullopt;
  const Timeout timeout = timeout_of(settings);
  const bool exposed = !settings.demo && is_unencrypted_and_remote(*settings.backend_url);
  std::vector<Tool> offered = tools(source->backend, timeout);
  std::ranges::move(erp_write_tools(settings, *source, timeout), std::back_inserter(offered));
  return Family{
      .name = "ERP",
      .instructions = "For the ERP's records use list_invoices, get_partner and search_products.",
      .tools = std::move(offered),
      .diagnose =
          [=](const privacy::Policy& policy) {
            std::vector<Finding> findings = check_health(*source->backend, timeout);
            add_mirror(findings, *source->mirror);
            if (exposed) {
              findings.push_back({Finding::Level::kWarning,
                                  "The login crosses the network unencrypted; use https."});
            }
            add_protection(findings, policy);
            return findings;
          },
  };
}

}  // namespace erp_bridge
