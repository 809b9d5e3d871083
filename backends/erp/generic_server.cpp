#include "backends/erp/generic_server.h"

#include "backends/common/codec.h"
#include "backends/common/text.h"
#include "backends/erp/generic_wire.h"

namespace erp_bridge::erp {
namespace {

constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;

// Empty for an unknown method.
std::optional<std::string> result_of(Backend& backend, std::string_view method, JsonView params) {
  const Deadline deadline(Timeout{});
  if (method == kListInvoices) {
    auto slice = backend.list_invoices(decode<InvoiceQuery>(params, Input::kRecords), deadline);
    return encode(InvoicesResult{slice.total, std::move(slice.rows)});
  }
  if (method == kSearchProducts) {
    auto slice = backend.search_products(decode<ProductQuery>(params, Input::kRecords), deadline);
    return encode(ProductsResult{slice.total, std::move(slice.rows)});
  }
  if (method == kGetPartner) {
    const Id id = decode<PartnerQuery>(params, Input::kRecords).partner_id;
    return encode(backend.get_partner(id, deadline));
  }
  if (method == kSurvey) {
    return encode(backend.survey(decode<SurveyQuery>(params, Input::kRecords), deadline));
  }
  if (method == kReadBatch) {
    return encode(backend.read_batch(decode<BatchQuery>(params, Input::kRecords), deadline));
  }
  if (method == kListIds) {
    return encode(backend.list_ids(decode<BatchQuery>(params, Input::kRecords), deadline));
  }
  if (method == kPlanInvoice || method == kCreateInvoice) {
    const auto plan = backend.plan_invoice(decode<NewInvoice>(params, Input::kRecords), deadline);
    return method == kPlanInvoice ? encode(plan.preview)
                                  : encode(backend.create_invoice(plan, deadline));
  }
  if (method == kUpdatePartner) {
    const auto change = decode<PartnerChange>(params, Input::kRecords).tidied();
    return encode(backend.update_partner(backend.plan_partner(change, deadline), deadline));
  }
  return std::nullopt;
}

std::string response(JsonView id, std::string_view key, std::string_view value) {
  JsonWriter out;
  out.begin_object().key("jsonrpc").string("2.0").key("id").raw(id.dump());
  return out.key(key).raw(value).end_object().take();
}

std::string failure(JsonView id, int code, std::string_view message) {
  JsonWriter error;
  error.begin_object().key("code").integer(code).key("message").string(message).end_object();
  return response(id, "error", error.take());
}

}  // namespace

std::string answer_generic_request(Backend& backend, std::string_view body) {
  const std::optional<JsonDocument> document = JsonDocument::try_parse(body);
  if (!document) return failure({}, kParseError, "The body is not JSON.");
  const JsonView request = document->root();
  const JsonView id = request["id"];
  if (request["jsonrpc"].string_or_empty() != "2.0" || !request["method"].is_string()) {
    return failure(id, kInvalidRequest, "This is not a JSON-RPC 2.0 request.");
  }
  if (!id.exists()) return "";
  static const JsonDocument no_params = JsonDocument::parse("{}");
  const std::string_view method = request["method"].string();
  try {
    const auto result = result_of(
        backend, method, request["params"].is_null() ? no_params.root() : request["params"]);
    return result ? response(id, "result", *result)
                  : failure(id, kMethodNotFound, "Method not found: " + excerpt(method));
  } catch (const BadValue& error) {
    return failure(id, kInvalidParams, error.what());
  } catch (const Refusal& refusal) {
    return failure(id, kInvalidParams, refusal.what());
  }
}

}  // namespace erp_bridge::erp
