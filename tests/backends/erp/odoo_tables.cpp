#include "tests/backends/erp/odoo_tables.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::test {
namespace {

// name:type, name>relation for a link, name<relation/inverse for the links back, name*relation for
// many to many, and a ? before one that cannot be searched.
const std::map<std::string, std::string> kSchema = {
    {"account.move",
     "name:char ref:char move_type:selection state:selection payment_state:selection "
     "partner_id>res.partner commercial_partner_id>res.partner company_id>res.company "
     "currency_id>res.currency invoice_date:date invoice_date_due:date amount_untaxed:monetary "
     "amount_tax:monetary amount_total:monetary amount_residual:monetary write_date:datetime "
     "amount_total_signed:monetary amount_residual_signed:monetary "
     "amount_total_in_currency_signed:monetary amount_untaxed_signed:monetary "
     "line_ids<account.move.line/move_id"},
    {"account.move.line",
     "move_id>account.move company_id>res.company display_type:selection parent_state:selection "
     "sequence:integer name:char product_id>product.product quantity:float price_unit:float "
     "discount:float price_subtotal:monetary date_maturity:date amount_residual_currency:monetary "
     "balance:monetary amount_residual:monetary account_id>account.account partner_id>res.partner "
     "date:date move_type:selection write_date:datetime "
     "matched_credit_ids<account.partial.reconcile/debit_move_id "
     "matched_debit_ids<account.partial.reconcile/credit_move_id"},
    {"account.account", "account_type:selection"},
    {"account.partial.reconcile",
     "debit_move_id>account.move.line credit_move_id>account.move.line max_date:date "
     "write_date:datetime"},
    {"sale.order",
     "name:char client_order_ref:char state:selection partner_id>res.partner "
     "company_id>res.company "
     "date_order:datetime commitment_date:datetime ?expected_date:datetime "
     "currency_id>res.currency "
     "currency_rate:float amount_untaxed:monetary amount_tax:monetary amount_total:monetary "
     "order_line<sale.order.line/order_id write_date:datetime"},
    {"sale.order.line",
     "order_id>sale.order display_type:selection sequence:integer name:char "
     "product_id>product.product product_uom_qty:float price_unit:float discount:float "
     "price_subtotal:monetary write_date:datetime"},
    {"res.partner",
     "name:char active:boolean is_company:boolean parent_id>res.partner company_id>res.company "
     "partner_share:boolean employee:boolean email:char phone:char mobile:char street:char "
     "street2:char zip:char city:char country_code:char vat:char write_date:datetime "
     "state_id>res.country.state industry_id>res.partner.industry "
     "commercial_partner_id>res.partner"},
    {"product.product",
     "name:char active:boolean default_code:char ?display_name:char categ_id>product.category "
     "?lst_price:float ?currency_id>res.currency uom_id>uom.uom write_date:datetime "
     "product_tmpl_id>product.template "
     "product_template_attribute_value_ids*product.template.attribute.value"},
    {"uom.uom", "name:char write_date:datetime"},
    {"product.category", "name:char complete_name:char write_date:datetime"},
    {"res.users", "company_id>res.company company_ids:many2many"},
    {"res.company", "name:char currency_id>res.currency"},
    {"res.currency", "name:char active:boolean decimal_places:integer"},
};

bool like(std::string_view text, std::string_view pattern) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '%') {
    return like(text, pattern.substr(1)) || (!text.empty() && like(text.substr(1), pattern));
  }
  const size_t at = pattern[0] == '\\' && pattern.size() > 1 ? 1 : 0;
  return !text.empty() && (pattern[0] == '_' || text[0] == pattern[at]) &&
         like(text.substr(1), pattern.substr(at + 1));
}

bool compare(const Json& value, const std::string& comparison, const Json& operand) {
  if (comparison == "=") return value == operand;
  if (comparison == "!=") return value != operand;
  if (comparison == "in") return std::ranges::count(operand, value) > 0;
  if (comparison == "not in") return std::ranges::count(operand, value) == 0;
  if (value == false) return false;
  if (comparison == "<") return value < operand;
  if (comparison == "<=") return value <= operand;
  if (comparison == ">") return value > operand;
  if (comparison == ">=") return value >= operand;
  const std::string text = value;
  if (comparison == "=like") return like(text, operand.get<std::string>());
  if (comparison != "ilike") throw OdooFault{"builtins.ValueError"};
  return like(ascii_lower(text), "%" + ascii_lower(operand.get<std::string>()) + "%");
}

// A translation is kept as "name@fr_FR".
Json value_of(const Json& record, const std::string& name, const Json& context) {
  return record.value(name + "@" + context.value("lang", ""), record.value(name, Json(false)));
}

bool mentions_active(const Json& domain) {
  return std::ranges::any_of(
      domain, [](const Json& term) { return term.is_array() && term[0] == "active"; });
}

}  // namespace

OdooTables::OdooTables(int version) : version_(version) {
  for (const auto& [model, fields] : kSchema) {
    models[model].fields["id"] = {"integer"};
    for (std::string_view spec : split(fields, ' ')) {
      const bool searchable = !spec.starts_with('?');
      spec.remove_prefix(searchable ? 0 : 1);
      const size_t joint = spec.find_first_of(":><*");
      const std::vector<std::string_view> rest = split(spec.substr(joint + 1), '/');
      const std::map<char, std::string> links = {
          {'>', "many2one"}, {'<', "one2many"}, {'*', "many2many"}};
      models[model].fields[std::string(spec.substr(0, joint))] =
          spec[joint] == ':' ? OdooField{std::string(rest[0]), "", searchable}
                             : OdooField{links.at(spec[joint]), std::string(rest[0]), searchable,
                                         std::string(rest.back())};
    }
  }
  if (version >= 18) models["product.product"].fields["display_name"].searchable = true;
  if (version >= 19) models["res.partner"].fields.erase("mobile");
}

Json OdooTables::add(const std::string& model, Json record) {
  OdooModel& table = models.at(model);
  record.emplace("id", table.records.size() + 1);
  if (table.fields.contains("active")) record.emplace("active", true);
  if (table.fields.contains("write_date")) record.emplace("write_date", "2020-01-01 00:00:00");
  table.records.push_back(record);
  return {record["id"], record.value("complete_name", record.value("name", Json("")))};
}

const OdooField& OdooTables::field(const std::string& model, const std::string& name) const {
  if (!models.at(model).fields.contains(name)) throw OdooFault{"builtins.ValueError"};
  return models.at(model).fields.at(name);
}

bool OdooTables::holds(const std::string& model, const Json& record, const Json& term,
                       const Json& context) const {
  const std::string path = term[0];
  const std::string name = path.substr(0, path.find('.'));
  const OdooField& declared = field(model, name);
  if (!declared.searchable && version_ >= 19) throw OdooFault{"builtins.ValueError"};
  if (!declared.searchable) return true;  // dropped without a word
  const Json value = value_of(record, name, context);
  if (name == path) return compare(value.is_array() ? value[0] : value, term[1], term[2]);
  const bool links_back = declared.type == "one2many";
  return (links_back || value.is_array()) &&
         std::ranges::any_of(models.at(declared.relation).records, [&](const Json& other) {
           return (links_back ? other[declared.inverse][0] == record["id"]
                              : other["id"] == value[0]) &&
                  holds(declared.relation, other, {path.substr(name.size() + 1), term[1], term[2]},
                        context);
         });
}

bool OdooTables::matches(const std::string& model, const Json& record, const Json& domain,
                         size_t& next, const Json& context) const {
  const Json& term = domain.at(next++);
  if (term.is_array()) return holds(model, record, term, context);
  const bool first = matches(model, record, domain, next, context);
  const bool second = matches(model, record, domain, next, context);
  return term == "|" ? first || second : first && second;
}

std::vector<Json> OdooTables::search(const std::string& model, const Json& domain,
                                     const Json& options) const {
  const Json context = options.value("context", Json::object());
  const bool hide_archived = context.value("active_test", true) && !mentions_active(domain);
  std::vector<Json> found;
  for (const Json& record : models.at(model).records) {
    bool wanted = !hide_archived || record.value("active", true);
    if (context.contains("allowed_company_ids") && record.contains("company_id") &&
        model != "res.users") {
      wanted = wanted && compare(record["company_id"][0], "in", context["allowed_company_ids"]);
    }
    for (size_t next = 0; next < domain.size();) {
      wanted = matches(model, record, domain, next, context) && wanted;
    }
    if (wanted) found.push_back(record);
  }
  const std::string order = options.value("order", "id");
  std::vector<std::string_view> keys = split(order, ',');
  std::ranges::reverse(keys);
  for (const std::string_view key : keys) {
    const std::string name(split(trim(key), ' ').front());
    field(model, name);
    // PostgreSQL puts an empty value after all others.
    const auto rank = [&](const Json& record) {
      const Json value = value_of(record, name, context);
      return Json::array({value == false, value});
    };
    std::ranges::stable_sort(found, [&](const Json& a, const Json& b) {
      return key.ends_with(" desc") ? rank(b) < rank(a) : rank(a) < rank(b);
    });
  }
  found.erase(found.begin(),
              found.begin() + std::min<ptrdiff_t>(options.value("offset", 0), std::ssize(found)));
  const size_t limit = options.value("limit", 0);  // 0 is none
  if (limit > 0 && limit < found.size()) found.resize(limit);
  return found;
}

Json OdooTables::read(const std::string& model, const std::vector<Json>& records,
                      const Json& options) const {
  for (const std::string name : options.at("fields")) field(model, name);
  Json rows = Json::array();
  for (const Json& record : records) {
    Json& row = rows.emplace_back(Json{{"id", record["id"]}});
    for (const std::string name : options["fields"]) {
      row[name] = value_of(record, name, options.value("context", Json::object()));
    }
  }
  return rows;
}

}  // namespace erp_bridge::test
