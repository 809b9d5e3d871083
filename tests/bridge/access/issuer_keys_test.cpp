#include "bridge/access/issuer_keys.h"

#include <atomic>

#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge {
namespace {

using std::chrono::seconds;

// An issuer with a path, RFC 8414 metadata only, and one key whose id is a number.
class Issuer : public testing::Test {
 protected:
  std::atomic<int> key_id = 1;
  std::atomic<int64_t> fetches = 0;
  std::atomic<bool> down = false;
  test::FakeServer server{[this](const test::Received& request) {
    if (down) return test::http_answer(500, "");
    if (request.target == "/.well-known/oauth-authorization-server/realm") {
      return test::http_answer(200, fmt::format(R"({{"issuer":"{0}/realm","jwks_uri":"{0}/k"}})",
                                                "http://" + request.header("host")));
    }
    if (request.target != "/k") return test::http_answer(404, "");
    ++fetches;
    return test::http_answer(
        200, fmt::format(R"({{"keys":[{{"kty":"oct","k":"AA"}},{{"kty":"RSA"}},7,)"
                         R"({{"kty":"OKP","crv":"Ed25519","kid":"{}","x":"{}"}}]}})",
                         key_id.load(), std::string(43, 'A')));
  }};
  std::string url = server.url() + "/realm";
};

TEST_F(Issuer, IsAskedOnlyWhenNeededAndNotTooOften) {
  IssuerKeys keys({url});
  EXPECT_EQ(server.connections(), 0);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(keys.get("1")->size(), 1);
  EXPECT_EQ(fetches, 1);
  for (int i = 0; i < 50; ++i) keys.get("unknown");
  EXPECT_EQ(fetches, IssuerKeys::kFetchesPerMinute);
}

TEST_F(Issuer, AWithdrawnKeyGoesWhenTheKeysHaveAged) {
  IssuerKeys keys({.issuer = url, .refresh_after = seconds(0)});
  keys.get("1");
  key_id = 2;
  EXPECT_EQ(keys.get("1")->at(0).id(), "2");
  down = true;
  EXPECT_EQ(keys.get("2")->at(0).id(), "2");
}

TEST_F(Issuer, ItsFaultsAreExplainedAndRecoveredFrom) {
  IssuerKeys misspelt({url + "/"});
  EXPECT_TRUE(test::has(test::message_of([&] { misspelt.get(""); }), "calls itself '" + url + "'"));
  down = true;
  IssuerKeys keys({url});
  EXPECT_TRUE(test::has(test::message_of([&] { keys.get(""); }), "check OAUTH_ISSUER"));
  down = false;
  EXPECT_EQ(keys.get("")->size(), 1);
}

}  // namespace
}  // namespace erp_bridge
