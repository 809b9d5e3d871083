#include "backends/erp/allowlist.h"

#include "backends/erp/rpc_channel.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"
#include "tests/support/mocks.h"

namespace erp_bridge::erp {
namespace {

using trompeloeil::_;

class MockBackend : public Backend {
 public:
  MAKE_MOCK2(list_invoices, Slice<Invoice>(const InvoiceQuery&, const Deadline&), override);
  MAKE_MOCK2(get_partner, std::optional<Partner>(Id, const Deadline&), override);
  MAKE_MOCK2(search_products, Slice<Product>(const ProductQuery&, const Deadline&), override);
  MAKE_MOCK2(survey, Survey(const SurveyQuery&, const Deadline&), override);
  MAKE_MOCK2(read_batch, Batch(const BatchQuery&, const Deadline&), override);
  MAKE_MOCK2(list_ids, std::vector<Id>(const BatchQuery&, const Deadline&), override);
  MAKE_MOCK2(plan_invoice, InvoicePlan(const NewInvoice&, const Deadline&), override);
  MAKE_MOCK2(plan_partner, PartnerPlan(const PartnerChange&, const Deadline&), override);
  MAKE_MOCK2(create_invoice, Invoice(const InvoicePlan&, const Deadline&), override);
  MAKE_MOCK2(update_partner, Partner(const PartnerPlan&, const Deadline&), override);
  MAKE_MOCK1(describe, std::string(const Deadline&), override);
};

TEST(Allowlist, AMethodOffTheListNeverReachesTheBackend) {
  auto owned = std::make_unique<MockBackend>();
  MockBackend& inner = *owned;
  const auto guarded = behind({kGetPartner}, std::move(owned));
  REQUIRE_CALL(inner, get_partner(3, _)).RETURN(Partner{.id = 3});
  FORBID_CALL(inner, list_invoices(_, _));
  FORBID_CALL(inner, search_products(_, _));

  const Deadline deadline({});
  EXPECT_EQ(guarded->get_partner(3, deadline)->id, 3);
  EXPECT_THROW(guarded->list_invoices({}, deadline), Refusal);
  EXPECT_THROW(guarded->read_batch({}, deadline), Refusal);
  EXPECT_THROW(guarded->search_products({}, deadline), Refusal);
}

TEST(Allowlist, EachWriteIsListedOnlyWhenPermitted) {
  const auto inner = std::make_shared<MockBackend>();
  REQUIRE_CALL(*inner, update_partner(_, _)).RETURN(Partner{.id = 3});
  const Deadline deadline({});
  EXPECT_THROW(behind(methods_with({}), inner)->create_invoice({}, deadline), Refusal);
  EXPECT_THROW(behind(methods_with({}), inner)->update_partner({}, deadline), Refusal);
  const auto partners_only = behind(methods_with({.partners = true}), inner);
  EXPECT_THROW(partners_only->create_invoice({}, deadline), Refusal);
  EXPECT_EQ(partners_only->update_partner({}, deadline).id, 3);
}

TEST(Allowlist, AMethodOffTheListIsRefusedBeforeAByteIsSent) {
  const test::FakeServer server([](const test::Received&) { return test::http_answer(200, "{}"); });
  RpcChannel channel({Url::parse(server.url())});
  const Deadline deadline({});
  for (const char* method : {"invoices.create", "partners.update", "invoices.list ", ""}) {
    EXPECT_THROW(channel.post(read_only_methods(), {method, "/", "{}"}, deadline), Refusal);
  }
  EXPECT_EQ(server.connections(), 0);
  EXPECT_EQ(channel.post(read_only_methods(), {kListInvoices, "/", "{}"}, deadline).status, 200);
}

}  // namespace
}  // namespace erp_bridge::erp
