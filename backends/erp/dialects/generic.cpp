// The generic JSON-RPC 2.0 dialect, as docs/generic-dialect.md specifies it.

#include <atomic>

#include "backends/common/codec.h"
#include "backends/common/currency.h"
#include "backends/erp/dialects/dialects.h"
#include "backends/erp/generic_wire.h"
#include "backends/erp/single_flight.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {
namespace {

void check_sign(const auto& invoice) {
  const auto check = [&](std::string_view name, const Decimal& amount) {
    if (is_credit(invoice.kind) && amount > Decimal()) {
      throw BadValue("the credit {} has a positive '{}'", invoice.id, name);
    }
  };
  check("amount_total", invoice.amount_total);
  check("amount_untaxed", invoice.amount_untaxed);
  if (invoice.state == InvoiceState::kPosted) check("amount_due", invoice.amount_due);
}

void round_amounts(Document& document) {
  const int digits = currency_digits(document.currency);
  for (Decimal* amount : {&document.amount_untaxed, &document.amount_tax, &document.amount_total}) {
    *amount = amount->rounded(digits);
  }
  for (BookedLine& line : document.lines) line.amount = line.amount.rounded(digits);
}

void normalise(BookedInvoice& invoice) {
  if (!is_sale(invoice.kind)) throw BadValue("the invoice {} is a supplier's", invoice.id);
  check_sign(invoice);
  round_amounts(invoice);
  invoice.amount_due = invoice.amount_due.rounded(currency_digits(invoice.currency));
}

void normalise(Invoice& invoice, Date today) {
  check_sign(invoice);
  if (!invoice.amount_overdue && invoice.due_date && *invoice.due_date < today) {
    invoice.amount_overdue = invoice.amount_due;
  }
  invoice.finish(currency_digits(invoice.currency));
}

// A server that ignores a filter would otherwise give a wrong total without a sign.
void check_filters(const InvoiceQuery& query, const Invoice& invoice) {
  InvoiceQuery checked = query;
  checked.overdue = false;  // the server's day may differ from ours
  if (!checked.matches(invoice) || (query.overdue && invoice.amount_due.is_zero())) {
    throw BadValue("the invoice {} does not match the filters that were sent", invoice.id);
  }
}

class GenericDialect final : public Backend {
 public:
  explicit GenericDialect(RpcChannel& channel)
      : channel_(channel), allowed_(methods_with(channel.connection().writes)) {}

  Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) override {
    auto result = list<InvoicesResult>(kListInvoices, query, deadline);
    const Date today = company_day(channel_.connection().time_zone);
    for (Invoice& invoice : result.rows) {
      normalise(invoice, today);
      check_filters(query, invoice);
    }
    return {std::move(result.rows), result.total};
  }

  std::optional<Partner> get_partner(Id id, const Deadline& deadline) override {
    const JsonDocument result = call(kGetPartner, encode(PartnerQuery{id}), deadline);
    if (result.root().is_null()) return std::nullopt;
    auto partner = decode<Partner>(result.root(), Input::kRecords);
    if (partner.id != id) throw BadValue("the partner is not the one that was asked for");
    return partner;
  }

  Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) override {
    auto result = list<ProductsResult>(kSearchProducts, query, deadline);
    for (Product& product : result.rows) {
      if (product.price) {
        product.price = as_unit_price(*product.price, currency_digits(product.currency));
      }
    }
    return {std::move(result.rows), result.total};
  }

  Survey survey(const SurveyQuery& query, const Deadline& deadline) override {
    auto found = ask<Survey>(kSurvey, query, deadline);
    const auto make_safe = [&](Text& why) {
      if (why) why = channel_.quote(*why) + ".";
    };
    for (const Collection each : kCollections) make_safe(found.of(each).missing);
    make_safe(found.deliveries_missing);
    return found;
  }

  Batch read_batch(const BatchQuery& query, const Deadline& deadline) override {
    const JsonDocument result = call(kReadBatch, encode(query), deadline);
    auto batch = decode<Batch>(result.root(), Input::kRecords);
    const JsonView records = result.root()[name_of(query.collection)];
    if (!records.is_array() || records.size() != batch.ids().size()) {
      throw BadValue("the records are not under '{}' alone", name_of(query.collection));
    }
    for (BookedInvoice& invoice : batch.invoices) normalise(invoice);
    for (Order& order : batch.orders) round_amounts(order);
    return batch;
  }

  std::vector<Id> list_ids(const BatchQuery& query, const Deadline& deadline) override {
    return ask<std::vector<Id>>(kListIds, query, deadline);
  }

  InvoicePlan plan_invoice(const NewInvoice& wanted, const Deadline& deadline) override {
    auto preview = ask<InvoicePreview>(kPlanInvoice, wanted, deadline);
    preview.finish(currency_digits(preview.currency));
    return {std::move(preview), encode(wanted)};
  }

  PartnerPlan plan_partner(const PartnerChange& change, const Deadline& /*deadline*/) override {
    return {change.partner_id, encode(change)};
  }

  Invoice create_invoice(const InvoicePlan& plan, const Deadline& deadline) override {
    auto invoice =
        decode<Invoice>(call(kCreateInvoice, plan.values, deadline).root(), Input::kRecords);
    normalise(invoice, Date());  // a draft is never overdue
    return invoice;
  }

  Partner update_partner(const PartnerPlan& plan, const Deadline& deadline) override {
    return decode<Partner>(call(kUpdatePartner, plan.values, deadline).root(), Input::kRecords);
  }

  std::string describe(const Deadline& deadline) override {
    search_products({{.limit = 1}}, deadline);
    return "A generic JSON-RPC ERP at " + channel_.connection().url.shown();
  }

 private:
  template <class Result>
  Result ask(std::string_view method, const auto& query, const Deadline& deadline) {
    return decode<Result>(call(method, encode(query), deadline).root(), Input::kRecords);
  }

  template <class Result>
  Result list(std::string_view method, const auto& query, const Deadline& deadline) {
    auto result = ask<Result>(method, query, deadline);
    const auto rows = std::ssize(result.rows);
    const int64_t rest = std::max<int64_t>(result.total - query.offset, 0);
    if (rows > std::min(query.limit, rest) || (rows == 0 && rest > 0)) {
      throw BadValue("the number of rows does not agree with 'total', 'limit' and 'offset'");
    }
    return result;
  }

  std::string body_of(int64_t id, std::string_view method, std::string_view params) const {
    const Connection& connection = channel_.connection();
    JsonWriter out;
    out.begin_object().key("jsonrpc").string("2.0").key("id").integer(id);
    out.key("method").string(method);
    out.key("params").raw(params.substr(0, params.size() - 1));  // left open for the login
    const auto add = [&](std::string_view name, const std::string& value) {
      if (!value.empty()) out.key(name).string(value);
    };
    add("username", connection.username);
    add("password", connection.password.reveal());
    add("database", connection.database);
    add("company", connection.company);
    return out.end_object().end_object().take();
  }

  // Every request is a login, so refused ones would add up to a lock-out. As with an expired
  // session, credentials that have worked get one more try.
  HttpResponse post(RpcRequest request, const Deadline& deadline) {
    const Connection& connection = channel_.connection();
    if (refusals_left_ > 0) {
      HttpResponse response = channel_.post(allowed_, std::move(request), deadline);
      if (response.status == 200) refusals_left_ = 2;
      if (response.status != 401) return response;
      const bool has_secret = !connection.api_key.empty() || !connection.password.empty();
      if (!has_secret || --refusals_left_ > 0) throw channel_.unusable(response);
    }
    throw LoginRefused(fmt::format(
        "The ERP at {} refused the login (HTTP 401); check BACKEND_API_KEY, or BACKEND_USERNAME "
        "and BACKEND_PASSWORD, and any proxy before it, then restart erp-bridge.",
        connection.url.shown()));
  }

  JsonDocument call(std::string_view method, std::string_view params, const Deadline& deadline) {
    const Connection& connection = channel_.connection();
    const Url& url = connection.url;
    const int64_t id = next_id_++;
    RpcRequest request{method, url.query.empty() ? url.path : url.path + "?" + url.query,
                       body_of(id, method, params)};
    if (!connection.api_key.empty()) {
      request.headers.emplace_back("Authorization", "Bearer " + connection.api_key.reveal());
    }
    const HttpResponse response = post(std::move(request), deadline);
    if (response.status == 403) throw channel_.unusable(response);
    const JsonDocument reply = channel_.json_of(response);
    if (const JsonView error = reply.root()["error"]; error.is_object()) {
      if (turns_change_down(method, error)) {
        throw Refusal("The ERP refused '{}' ({}).", method,
                      channel_.quote(error["message"].string_or_empty()));
      }
      throw explain(method, error);
    }
    if (response.status != 200 || !reply.root()["result"].exists()) {
      throw channel_.unusable(response);
    }
    if (reply.root()["id"].dump() != std::to_string(id)) {
      throw BadValue("'id' is not that of the request");
    }
    return reply.member("result");
  }

  // Only these two codes promise that nothing was done.
  bool turns_change_down(std::string_view method, JsonView error) const {
    const std::string code = error["code"].dump();
    return (method == kPlanInvoice || allowed_.is_write(method)) &&
           (code == "-32601" || code == "-32602");
  }

  Error explain(std::string_view method, JsonView error) const {
    const std::string where = channel_.connection().url.shown();
    if (error["code"].dump() == "-32601") {
      if (method.starts_with("books.")) {
        return Error(
            "The server at {} has no method '{}', which reports and SQL need; add it "
            "there as docs/generic-dialect.md describes.",
            where, method);
      }
      return Error("The server at {} has no method '{}'; check BACKEND_URL and BACKEND_KIND.",
                   where, method);
    }
    return Error("The ERP at {} refused '{}' ({}); check its log and the BACKEND_ settings.", where,
                 method, channel_.quote(error["message"].string_or_empty()));
  }

  RpcChannel& channel_;
  Allowlist allowed_;
  std::atomic<int64_t> next_id_ = 1;
  std::atomic<int> refusals_left_ = 1;
};

}  // namespace

std::unique_ptr<Backend> connect_generic(RpcChannel& channel, const Deadline& /*deadline*/) {
  return std::make_unique<GenericDialect>(channel);
}

}  // namespace erp_bridge::erp
