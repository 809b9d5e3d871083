// Prices and taxes come from `onchange`, which computes an unsaved record as Odoo's own form does.

#include "backends/erp/dialects/odoo_changes.h"

#include <set>

namespace erp_bridge::erp::odoo {
namespace {

constexpr int kFirstWithFieldsSpec = 17;

// Odoo computes `fields`, as for a new form if nothing has `changed`.
JsonDocument onchange(const Search& search, const Json& values, const Fields& changed,
                      const Fields& fields, const Fields& line_fields = {}) {
  const bool is_nested = search.client.server().version >= kFirstWithFieldsSpec;
  Json spec = Json::object();
  for (const std::string_view name : fields) {
    spec[std::string(name)] = is_nested ? Json::object() : Json("");
  }
  for (const std::string_view name : line_fields) {
    if (is_nested) {
      spec["invoice_line_ids"]["fields"][std::string(name)] = Json::object();
    } else {
      spec[fmt::format("invoice_line_ids.{}", name)] = "";
    }
  }
  if (!is_nested) {
    for (const std::string_view name : changed) spec[std::string(name)] = "1";
  }
  return search.client
      .call(search.login, search.model, "onchange",
            {{"ids", Json::array()},
             {"values", values},
             {"field_names", changed},
             {"fields_spec", std::move(spec)}},
            search.deadline)
      .member("value");
}

Json wire_number(const Decimal& number) { return Json::parse(number.to_string()); }

void check_products(const Search& products, const NewInvoice& wanted) {
  Json ids = Json::array();
  for (const NewLine& line : wanted.lines) ids.push_back(line.product_id);
  const JsonDocument found =
      products.read(Domain().where("id", "in", ids).where("active", "=", true), {"active"});
  const auto known = ids_of(found.root().elements()).get<std::set<Id>>();
  for (const NewLine& line : wanted.lines) {
    if (!known.contains(line.product_id)) throw no_such_product(line.product_id);
  }
}

// Odoo 18 renamed both.
void read_totals(JsonView totals, Invoice& invoice) {
  const bool is_renamed = totals["total_amount_currency"].exists();
  invoice.amount_untaxed = totals[is_renamed ? "base_amount_currency" : "amount_untaxed"].decimal();
  invoice.amount_total = totals[is_renamed ? "total_amount_currency" : "amount_total"].decimal();
  invoice.amount_tax = invoice.amount_total - invoice.amount_untaxed;
}

}  // namespace

InvoicePlan plan_invoice(const Search& search, const NewInvoice& wanted) {
  const JsonDocument partners =
      search.in("res.partner")
          .read(Domain().where("id", "=", wanted.partner_id), {"commercial_partner_id"});
  if (partners.root().size() == 0) throw no_such_partner(wanted.partner_id);
  check_products(search.in("product.product"), wanted);

  const OdooLogin& login = search.login;
  Json invoice = {{"move_type", "out_invoice"},
                  {"partner_id", wanted.partner_id},
                  {"company_id", login.company.id},
                  {"currency_id", login.currency_id}};
  InvoicePreview preview;
  preview.partner_id = link_id(partners.root().at(0)["commercial_partner_id"]);
  preview.partner_name = link_name(partners.root().at(0)["commercial_partner_id"]);
  preview.currency = login.currency;
  Json lines = Json::array();
  for (const NewLine& each : wanted.lines) {
    Json values = {{"product_id", each.product_id}, {"quantity", wire_number(each.quantity)}};
    if (each.unit_price) values["price_unit"] = wire_number(*each.unit_price);
    Json unsaved = values;
    unsaved["move_id"] = invoice;
    const JsonDocument computed =
        onchange(search.in("account.move.line"), unsaved, {},
                 {"move_id", "display_type", "product_id", "product_uom_id", "currency_id", "name",
                  "tax_ids", "quantity", "price_unit", "discount", "price_subtotal"});
    InvoiceLine& line = preview.lines.emplace_back(line_of(computed.root(), "quantity"));
    line.product_id = each.product_id;
    values["price_unit"] = wire_number(line.unit_price);
    lines.push_back(Json::array({0, 0, std::move(values)}));
  }
  invoice["invoice_line_ids"] = std::move(lines);

  // Tax is rounded over the whole invoice, so the lines' own cannot be added up.
  const JsonDocument totals = onchange(
      search.in("account.move"), invoice, {"invoice_line_ids"},
      {"move_type", "partner_id", "company_id", "currency_id", "invoice_line_ids", "tax_totals"},
      {"product_id", "quantity", "price_unit"});
  read_totals(totals.root()["tax_totals"], preview);
  preview.finish(digits_of(preview.currency, login));
  return {std::move(preview), to_text(invoice)};
}

PartnerPlan plan_partner(const Search& search, const PartnerChange& change) {
  const JsonDocument found = search.in("res.partner")
                                 .read(Domain().where("id", "=", change.partner_id),
                                       {"parent_id", "type", "user_ids", "country_code"});
  if (found.root().size() == 0) throw no_such_partner(change.partner_id);
  const JsonView partner = found.root().at(0);
  const std::optional<Id> parent = link_id(partner["parent_id"]);
  if (change.moves() && parent && partner["type"].string_or_empty() == "contact") {
    throw Refusal("In Odoo, partner {} shares the address of its company; change partner {}.",
                  change.partner_id, *parent);
  }
  // A password reset goes to that address.
  if (change.email && partner["user_ids"].size() > 0) {
    throw Refusal("Partner {} can log in to Odoo; change its email there.", change.partner_id);
  }

  Json values = Json::object();
  if (change.name) values["name"] = *change.name;
  if (change.email) values["email"] = *change.email;
  if (change.phone) values["phone"] = *change.phone;
  if (change.street) values.update({{"street", *change.street}, {"street2", false}});
  if (change.postal_code) values["zip"] = *change.postal_code;
  if (change.city) values["city"] = *change.city;
  if (change.country && change.country != text_of(partner["country_code"])) {
    const JsonDocument countries =
        search.in("res.country").read(Domain().where("code", "=", *change.country), {"code"});
    if (countries.root().size() == 0) throw no_such_country(*change.country);
    values.update({{"country_id", countries.root().at(0)["id"].integer()}, {"state_id", false}});
  }
  return {change.partner_id, to_text(values)};
}

}  // namespace erp_bridge::erp::odoo
