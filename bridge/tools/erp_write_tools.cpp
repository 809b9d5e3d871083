#include "bridge/tools/erp_write_tools.h"

#include "backends/common/text.h"
#include "backends/erp/protection.h"
#include "bridge/tools/confirmed_write.h"
#include "bridge/tools/make_tool.h"
#include "bridge/tools/state_location.h"

namespace erp_bridge {
namespace {

constexpr const char* kInvoiceTool = "create_invoice";
constexpr const char* kPartnerTool = "update_partner";

erp::Partner existing_partner(erp::Backend& backend, erp::Id id, const Deadline& deadline) {
  std::optional<erp::Partner> partner = backend.get_partner(id, deadline);
  if (!partner) throw erp::no_such_partner(id);
  return std::move(*partner);
}

using InvoiceResult = WriteResult<erp::InvoicePreview, erp::Invoice>;

InvoiceResult create_invoice(Writer& writer, const Context& context,
                             const Confirmable<erp::NewInvoice>& args) {
  erp::NewInvoice wanted = static_cast<const erp::NewInvoice&>(args);
  for (erp::NewLine& line : wanted.lines) {
    line.quantity = line.quantity.without_trailing_zeros();
    if (line.unit_price) line.unit_price = line.unit_price->without_trailing_zeros();
  }
  const Write write(writer, context, kInvoiceTool, encode(wanted), args.confirmation);
  erp::Backend& backend = *writer.erp.backend;
  const erp::Partner customer = existing_partner(backend, wanted.partner_id, context.deadline);
  if (!customer.active) {
    throw Refusal("Partner {} is archived; restore it in the ERP first.", customer.id);
  }
  erp::InvoicePlan plan = backend.plan_invoice(wanted, context.deadline);
  const std::string planned = encode(plan.preview) + plan.values;
  // A preview must not be a way to a person's name.
  const auto protect = [&](erp::Invoice& invoice) {
    if (customer.is_person && invoice.partner_id == customer.id) {
      context.privacy.apply(erp::column_of(customer, "name"), invoice.partner_name);
    }
    erp::protect(invoice, context.privacy);
  };
  if (!write.is_confirmed()) {
    protect(plan.preview);
    return {.unconfirmed = write.offer(std::move(plan.preview), planned)};
  }
  erp::Invoice saved = write.send(
      planned,
      fmt::format("look for it with list_invoices, partner_id {} and state draft", customer.id),
      [&] { return backend.create_invoice(plan, context.deadline); });
  protect(saved);
  while (std::ssize(encode(saved)) > context.limits.max_bytes && saved.shrink()) {
  }
  return {.saved = std::move(saved)};
}

struct FieldChange {
  std::string field;
  erp::Text from;
  erp::Text to;

  static void fields(auto&& each) {
    each("field", &FieldChange::field, "");
    each("from", &FieldChange::from, "Left out if it is empty now.");
    each("to", &FieldChange::to, "Left out if it will be empty.");
  }
};

struct PartnerPreview {
  erp::Id partner_id = 0;
  erp::Text name;
  std::vector<FieldChange> changes;

  static void fields(auto&& field) {
    field("partner_id", &PartnerPreview::partner_id, "");
    field("name", &PartnerPreview::name, "Its present name.");
    field("changes", &PartnerPreview::changes, "Personal data is masked on both sides.");
  }
};

// A field that is given is listed even if it stays the same, or else a masked value could be
// guessed by trying.
PartnerPreview preview_of(const erp::PartnerChange& change, const erp::Partner& before,
                          const erp::Partner& after) {
  PartnerPreview preview{before.id, before.name};
  for (const erp::ChangeableField& field : erp::kChangeableFields) {
    if (!(change.*field.given)) continue;
    preview.changes.push_back({std::string(field.name), before.*field.held, after.*field.held});
  }
  if (before.region && !after.region) preview.changes.push_back({"region", before.region});
  return preview;
}

void refuse_blocked(const erp::PartnerChange& change, const erp::Partner& partner,
                    const privacy::Policy& policy) {
  for (const erp::ChangeableField& field : erp::kChangeableFields) {
    const privacy::Column column = erp::column_of(partner, field.name);
    if (change.*field.given && policy.decide(column).treatment == privacy::Treatment::kBlocked) {
      throw Refusal("{}.{} is blocked by the privacy settings; change it in the ERP itself.",
                    column.table, column.name);
    }
  }
}

using PartnerResult = WriteResult<PartnerPreview, erp::Partner>;

PartnerResult update_partner(Writer& writer, const Context& context,
                             const Confirmable<erp::PartnerChange>& args) {
  const erp::PartnerChange change = args.tidied();
  const Write write(writer, context, kPartnerTool, encode(change), args.confirmation);
  erp::Backend& backend = *writer.erp.backend;
  erp::Partner before = existing_partner(backend, change.partner_id, context.deadline);
  refuse_blocked(change, before, context.privacy);
  const erp::PartnerPlan plan = backend.plan_partner(change, context.deadline);
  erp::Partner after = change.applied_to(before);
  const std::string planned = encode(preview_of(change, before, after)) + plan.values;
  if (!write.is_confirmed()) {
    erp::protect(before, context.privacy);
    erp::protect(after, context.privacy);
    return {.unconfirmed = write.offer(preview_of(change, before, after), planned)};
  }
  erp::Partner saved =
      write.send(planned, fmt::format("call get_partner with partner_id {}", before.id),
                 [&] { return backend.update_partner(plan, context.deadline); });
  erp::protect(saved, context.privacy);
  return {.saved = std::move(saved)};
}

std::string company_of(const Settings& settings) {
  if (settings.demo) return "demo";
  const Url& url = settings.backend_url.value();
  return encode(std::vector{url.origin, url.path, url.query, url.fragment,
                            settings.backend_database, settings.backend_username,
                            settings.backend_company});
}

}  // namespace

erp::Writes permitted_writes(const ErpSettings& settings) {
  const std::vector<std::string>& named = settings.write_tools;
  for (const std::string& name : named) {
    if (name == kInvoiceTool || name == kPartnerTool) continue;
    throw Error("WRITE_TOOLS names '{}', but the tools that write are {} and {}.", excerpt(name),
                kInvoiceTool, kPartnerTool);
  }
  const auto permits = [&](std::string_view tool) {
    return !settings.readonly && (named.empty() || std::ranges::count(named, tool) > 0);
  };
  return {.invoices = permits(kInvoiceTool), .partners = permits(kPartnerTool)};
}

std::vector<Tool> erp_write_tools(const Settings& settings, const ErpSource& source,
                                  Timeout timeout) {
  const erp::Writes permitted = permitted_writes(settings);
  const auto writer = std::make_shared<Writer>(
      Writer{source, company_of(settings), state::Confirmations(state_location(settings))});
  const std::string two_calls =
      " The first call changes nothing, and returns a preview and a confirmation. Show the user "
      "the preview; only if they agree, call again with the same arguments and the confirmation. "
      "If that call fails, check whether the change was made before you start again.";
  std::vector<Tool> tools;
  if (permitted.invoices) {
    tools.push_back(make_tool(
        {.name = kInvoiceTool,
         .title = "Create a draft invoice",
         .description = "Creates a draft customer invoice in the ERP, with the ERP's own prices "
                        "and taxes. It is not posted or sent." +
                        two_calls,
         .example = R"({"partner_id":3,"lines":[{"product_id":1,"quantity":10}]})",
         .effect = Effect::kWritesErp,
         .timeout = timeout},
        writer, create_invoice));
  }
  if (permitted.partners) {
    tools.push_back(make_tool(
        {.name = kPartnerTool,
         .title = "Change a customer or supplier",
         .description = "Changes a partner's name, contact details or address in the ERP. Give "
                        "only the fields to change, and never a masked value." +
                        two_calls,
         .example = R"({"partner_id":3,"city":"Leuven"})",
         .effect = Effect::kWritesErp,
         .timeout = timeout},
        writer, update_partner));
  }
  return tools;
}

}  // namespace erp_bridge
