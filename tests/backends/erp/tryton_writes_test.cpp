// Against a real Tryton of the test's own, with the data of tests/services/tryton/seed.py.

#include "backends/erp/json_rpc_backend.h"
#include "tests/backends/erp/own_tryton.h"
#include "tests/backends/erp/servers.h"
#include "tests/backends/erp/writing.h"

namespace erp_bridge::test {
namespace {

constexpr int kAcme = 3;
constexpr int kGlobex = 5;

class TrytonWrites : public testing::Test {
 protected:
  void SetUp() override {
    if (tryton_url().empty()) GTEST_SKIP() << kNoTryton;
  }

  Variables settings(const OwnTryton& tryton) const {
    Variables all = writable(tryton_login("bridge", tryton.url()));
    all.insert({{"DATA_DIR", data_.path()}, {"PII_MASKING", "off"}, {"REQUEST_TIMEOUT", "120"}});
    return all;
  }

 private:
  ScratchDir data_;
};

TEST_F(TrytonWrites, AnInvoiceConfirmedTwiceAtOnceAppearsOnceWithItsTax) {
  const OwnTryton tryton;
  std::array<Bridge, 2> bridges = {Bridge(settings(tryton)), Bridge(settings(tryton))};
  const Json drafts = {{"partner_id", kAcme}, {"state", "draft"}};
  const int before = bridges[1].call("list_invoices", drafts)["total"];
  // 30 screws come to 1.425, which Tryton rounds to even.
  Json arguments = invoice_for(kAcme, R"([{"product_id":1,"quantity":2},
      {"product_id":2,"quantity":30}, {"product_id":3,"quantity":1.5,"unit_price":80}])");
  const Json offer = bridges[0].call("create_invoice", arguments);
  EXPECT_EQ(bridges[1].call("list_invoices", drafts)["total"], before);

  arguments["confirmation"] = offer["confirmation"];
  for (Bridge& bridge : bridges) bridge.start("create_invoice", arguments);
  Json made = bridges[0].next_message()["result"];
  Json refused = bridges[1].next_message()["result"];
  if (made["isError"] == true) std::swap(made, refused);
  ASSERT_EQ(made["isError"], false) << made;
  EXPECT_TRUE(has(refused.dump(), "already been used"));

  const Json listed = bridges[0].call("list_invoices", drafts);
  EXPECT_EQ(listed["total"], before + 1);
  const Json invoice = listed["invoices"][0];
  EXPECT_EQ(invoice, made["structuredContent"]);
  EXPECT_EQ(invoice["amount_untaxed"], 621.42);
  EXPECT_EQ(invoice["amount_tax"], 130.5);
  for (const auto& [key, value] : offer["preview"].items()) EXPECT_EQ(invoice[key], value) << key;

  EXPECT_TRUE(has(bridges[0].error_of("create_invoice",
                                      invoice_for(kAcme, R"([{"product_id":1,"quantity":0.5}])")),
                  "decimal places"));
  const Json too_fine =
      confirmed(bridges[0], "create_invoice",
                invoice_for(kAcme, R"([{"product_id":1,"quantity":1,"unit_price":1.123456}])"));
  EXPECT_TRUE(has(bridges[0].error_of("create_invoice", too_fine), "Nothing was changed"));
}

TEST_F(TrytonWrites, APartyChangesOnlyWhereThatIsPermitted) {
  const OwnTryton tryton;
  Bridge bridge(settings(tryton));
  Json change = {{"name", "Acme NV"},  {"email", "ap@acme.example"}, {"phone", "+49 221 123456"},
                 {"street", "2 Ring"}, {"postal_code", "50667"},     {"city", "Köln"},
                 {"country", "DE"}};
  // One has an email and a phone, and the other neither.
  for (const int id : {kAcme, kGlobex}) {
    change["partner_id"] = id;
    const Json saved = bridge.call("update_partner", confirmed(bridge, "update_partner", change));
    for (const auto& [key, value] : change.items()) {
      EXPECT_EQ(saved[key == "partner_id" ? "id" : key], value);
    }
  }
  EXPECT_TRUE(has(bridge.error_of("update_partner", {{"partner_id", kAcme}, {"country", "QQ"}}),
                  "no country"));

  erp::JsonRpcBackend unpermitted(
      {.url = Url::parse(tryton.url()), .username = "bridge", .password = Secret(kTrytonPassword)});
  const Deadline deadline({120});
  EXPECT_TRUE(has(message_of([&] { unpermitted.update_partner({kAcme, "{}"}, deadline); }),
                  "read-only allowlist"));
}

}  // namespace
}  // namespace erp_bridge::test
