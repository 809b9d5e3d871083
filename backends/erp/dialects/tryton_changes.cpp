// Tryton's `create` derives nothing: accounts, units and taxes are filled in by its own client,
// which asks `on_change` for them. The same is done here. Those calls run read-only on the server.

#include "backends/erp/dialects/tryton_changes.h"

#include <algorithm>

namespace erp_bridge::erp::tryton {
namespace {

Json wire_decimal(const Decimal& number) {
  return {{"__class__", "Decimal"}, {"decimal", number.to_string()}};
}

// As Tryton rounds money: 0.125 gives 0.12. The number is not negative.
Decimal rounded_half_even(const Decimal& number, int digits) {
  const Decimal half = Decimal::parse(fmt::format("5e-{}", digits + 1)).value();
  const Decimal up = number.rounded(digits);
  const bool is_odd = (up.to_string().back() - '0') % 2 == 1;
  return is_odd && up - number == half ? (number - half).rounded(digits) : up;
}

Json copy_of(JsonView value) { return Json::parse(value.dump()); }

// The fields that change in an unsaved record once `fields` are set.
Json on_change(const Search& search, const Json& record, const Fields& fields) {
  const JsonDocument reply = search.client.call(search.login, search.model, "on_change",
                                                Json::array({record, fields}), search.deadline);
  const JsonView changes = reply.root().is_array() ? reply.root().at(0) : reply.root();
  if (!changes.is_object()) throw changes.mismatch("an object");
  return copy_of(changes);
}

// Of a to-many field in such changes, which lists [position, values].
std::vector<JsonView> added_to(JsonView field) {
  std::vector<JsonView> records;
  if (!field["add"].is_array()) return records;
  for (const JsonView entry : field["add"].elements()) records.push_back(entry.at(1));
  return records;
}

Json only(JsonView record, const Fields& fields) {
  Json kept = Json::object();
  for (const std::string_view name : fields) {
    if (!record[name].is_null()) kept[std::string(name)] = copy_of(record[name]);
  }
  return kept;
}

Json creating(Json records) { return Json::array({Json::array({"create", std::move(records)})}); }

Json invoice_head(const Search& invoices, Id party) {
  const auto ask = [&](std::string_view method, Json params) {
    return invoices.client.call(invoices.login, invoices.model, method, std::move(params),
                                invoices.deadline);
  };
  Json head = {{"type", "out"},
               {"party", party},
               {"company", invoices.login.company.id},
               {"currency", invoices.login.currency_id},
               {"invoice_date", nullptr},
               {"accounting_date", nullptr}};
  const Json derived = on_change(invoices, head, {"party", "type"});
  head.update(only(JsonView(derived), {"journal", "account", "invoice_address", "payment_term",
                                       "party_tax_identifier"}));
  head.update(only(ask("on_change_with", Json::array({head, Json::array({"account"})})).root(),
                   {"account"}));
  for (const char* needed : {"journal", "account", "invoice_address"}) {
    if (head.contains(needed)) continue;
    throw Refusal("Tryton has no {} for an invoice to partner {}; set one up there.", needed,
                  party);
  }
  return head;
}

struct SoldProduct {
  Text name;
  std::optional<Decimal> price;
  int64_t unit_digits = 0;
  Json line;  // its account and unit
  Json taxes = Json::array();
};

std::map<Id, SoldProduct> products_on(const Search& search, const NewInvoice& wanted,
                                      const Json& head) {
  Json ids = Json::array();
  for (const NewLine& line : wanted.lines) ids.push_back(line.product_id);
  const JsonDocument records =
      search.in("product.product")
          .all(every(clause("id", "in", ids)), {"name", "list_price", "default_uom.digits"});
  std::map<Id, SoldProduct> products;
  for (const JsonView record : records.root().elements()) {
    const Id id = record["id"].integer();
    const Json derived = on_change(search.in("account.invoice.line"),
                                   {{"type", "line"},
                                    {"product", id},
                                    {"unit", nullptr},
                                    {"taxes", Json::array()},
                                    {"company", search.login.company.id},
                                    {"invoice", head}},
                                   {"product"});
    SoldProduct& product = products[id];
    product.name = text_of(record["name"]);
    if (!record["list_price"].is_null()) product.price = decimal_of(record["list_price"]);
    product.unit_digits = record["default_uom."]["digits"].integer();
    product.line = only(JsonView(derived), {"account", "unit"});
    std::vector<Id> taxes;
    for (const JsonView tax : added_to(JsonView(derived)["taxes"])) {
      taxes.push_back(tax["id"].integer());
    }
    std::ranges::sort(taxes);
    product.taxes = taxes;
  }
  return products;
}

InvoiceLine priced(const NewLine& line, const SoldProduct& product, int digits) {
  if (!line.unit_price && !product.price) {
    throw Refusal("Product {} has no list price in Tryton; give its unit_price.", line.product_id);
  }
  if (line.quantity.rounded(static_cast<int>(product.unit_digits)) != line.quantity) {
    throw Refusal("The unit of product {} allows {} decimal places; round its quantity.",
                  line.product_id, product.unit_digits);
  }
  const Decimal price = line.unit_price ? *line.unit_price : *product.price;
  return {.product_id = line.product_id,
          .description = product.name,
          .quantity = line.quantity,
          .unit_price = price.without_trailing_zeros(),
          .amount = rounded_half_even(line.quantity * price, digits)};
}

// Changes the record, or adds one if there is none.
Json writing(JsonView record, Json values) {
  if (record.is_null()) return Json::array({"create", Json::array({std::move(values)})});
  return Json::array({"write", Json::array({record["id"].integer()}), std::move(values)});
}

Json address_values(const Search& search, const PartnerChange& change, JsonView address) {
  Json values = Json::object();
  if (change.street) values["street"] = *change.street;
  if (change.postal_code) values["postal_code"] = *change.postal_code;
  if (change.city) values["city"] = *change.city;
  if (change.country && change.country != text_of(address["country."]["code"])) {
    const JsonDocument found =
        search.in("country.country").all(every(clause("code", "=", *change.country)), {"code"});
    if (found.root().size() == 0) throw no_such_country(*change.country);
    values["country"] = found.root().at(0)["id"].integer();
    values["subdivision"] = nullptr;
  }
  return values;
}

}  // namespace

InvoicePlan plan_invoice(const Search& search, const NewInvoice& wanted) {
  const Search invoices = search.in("account.invoice");
  const JsonDocument parties =
      search.in("party.party").all(every(clause("id", "=", wanted.partner_id)), {"name"});
  if (parties.root().size() == 0) throw no_such_partner(wanted.partner_id);
  Json head = invoice_head(invoices, wanted.partner_id);
  const std::map<Id, SoldProduct> products = products_on(search, wanted, head);

  InvoicePreview preview;
  preview.partner_id = wanted.partner_id;
  preview.partner_name = text_of(parties.root().at(0)["name"]);
  preview.currency = search.login.currency;
  Json unsaved = head;
  unsaved["taxes"] = Json::array();
  Json lines = Json::array();
  for (const NewLine& each : wanted.lines) {
    if (!products.contains(each.product_id)) throw no_such_product(each.product_id);
    const SoldProduct& product = products.at(each.product_id);
    const InvoiceLine& shown =
        preview.lines.emplace_back(priced(each, product, search.login.currency_digits));
    Json line = product.line;
    line.update({{"type", "line"},
                 {"product", each.product_id},
                 {"quantity", Json::parse(shown.quantity.to_string())},
                 {"unit_price", wire_decimal(shown.unit_price)},
                 {"taxes", Json::array({Json::array({"add", product.taxes})})}});
    lines.push_back(line);
    line.update({{"taxes", product.taxes}, {"amount", wire_decimal(shown.amount)}});
    unsaved["lines"].push_back(std::move(line));
  }

  // Without these rows the draft would show no tax until somebody validated it.
  const Json totals = on_change(invoices, unsaved, {"lines"});
  Json taxes = Json::array();
  for (const JsonView tax : added_to(JsonView(totals)["taxes"])) {
    taxes.push_back(only(tax, {"account", "base", "amount", "manual", "description", "tax",
                               "legal_notice", "sequence"}));
  }
  preview.amount_untaxed = decimal_of(JsonView(totals)["untaxed_amount"]);
  preview.amount_tax = decimal_of(JsonView(totals)["tax_amount"]);
  preview.amount_total = decimal_of(JsonView(totals)["total_amount"]);
  preview.finish(search.login.currency_digits);
  head["lines"] = creating(std::move(lines));
  head["taxes"] = creating(std::move(taxes));
  return {std::move(preview), to_text(head)};
}

// One write on the party, so that all of it happens or none.
PartnerPlan plan_partner(const Search& search, const PartnerChange& change) {
  const JsonDocument found =
      search.in("party.party")
          .all(every(clause("id", "=", change.partner_id), clause("active", "in", {true, false})),
               {"addresses.invoice", "addresses.country.code", "contact_mechanisms.type"});
  if (found.root().size() == 0) throw no_such_partner(change.partner_id);
  const JsonView party = found.root().at(0);
  Json values = Json::object();
  if (change.name) values["name"] = *change.name;

  // The party's email and phone are its first mechanisms of those types.
  const std::vector<JsonView> mechanisms = party["contact_mechanisms."].elements();
  const auto set_contact = [&](std::string_view type, const Text& value) {
    if (!value) return;
    const auto first =
        std::ranges::find(mechanisms, type, [](JsonView each) { return each["type"].string(); });
    values["contact_mechanisms"].push_back(writing(first != mechanisms.end() ? *first : JsonView(),
                                                   {{"type", type}, {"value", *value}}));
  };
  set_contact("email", change.email);
  set_contact("phone", change.phone);
  if (change.moves()) {
    const JsonView address = address_of(party);
    values["addresses"].push_back(writing(address, address_values(search, change, address)));
  }
  return {change.partner_id, to_text(values)};
}

}  // namespace erp_bridge::erp::tryton
