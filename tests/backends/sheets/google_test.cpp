#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <atomic>

#include "backends/common/http_client.h"
#include "backends/common/text.h"
#include "tests/backends/sheets/sheet_folder.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

constexpr const char* kAccount = "reader@project.example";

Key new_key() { return {EVP_RSA_gen(1024), EVP_PKEY_free}; }

std::string pem_of(const Key& key) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> out(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  char* text = nullptr;
  const auto length = static_cast<size_t>(BIO_get_mem_data(out.get(), &text));
  return {text, length};
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string from_base64url(std::string_view part) {
  std::string text = replace_all(replace_all(part, "-", "+"), "_", "/");
  text.resize((text.size() + 3) / 4 * 4, '=');
  std::string bytes(text.size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), bytes_of(text),
                  static_cast<int>(text.size()));
  return bytes.substr(0, part.size() * 3 / 4);
}

// A stand-in for the sign-in and for the Sheets API.
class Google : public testing::Test {
 protected:
  Variables settings(const Key& signer) const {
    const Json key_file = {{"type", "service_account"},
                           {"client_email", kAccount},
                           {"private_key", pem_of(signer)},
                           {"token_uri", server.url() + "/token"}};
    return {{"GOOGLE_APPLICATION_CREDENTIALS", folder.write("key.json", key_file.dump())},
            {"SHEETS_SPREADSHEET_ID", "https://docs.example/spreadsheets/d/ID-1/edit?gid=0"},
            {"SHEETS_API_URL", server.url()}};
  }
  Json read(const std::string& range, int offset = 0) {
    return bridge.call("sheets_read_range", {{"range", range}, {"offset", offset}});
  }
  std::string error_of(const std::string& range) {
    return bridge.error_of("sheets_read_range", {{"range", range}});
  }
  void fail_next(int times, int status, const std::string& body) {
    const std::lock_guard lock(mutex);
    failures.assign(times, http_answer(status, body));
  }

  bool is_valid(std::string_view jwt) const {
    const std::vector<std::string_view> parts = split(jwt, '.');
    if (parts.size() != 3 || jwt.find_first_of("+/=") != std::string_view::npos) return false;
    const std::string signature = from_base64url(parts[2]);
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> check(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
    EVP_DigestVerifyInit(check.get(), nullptr, EVP_sha256(), nullptr, key.get());
    const Json claims = parsed(from_base64url(parts[1]));
    const int64_t issued = claims["iat"];
    return EVP_DigestVerify(check.get(), bytes_of(signature), signature.size(), bytes_of(jwt),
                            jwt.rfind('.')) == 1 &&
           parsed(from_base64url(parts[0]))["alg"] == "RS256" && claims["iss"] == kAccount &&
           claims["aud"] == server.url() + "/token" &&
           claims["scope"] == "https://www.googleapis.com/auth/spreadsheets.readonly" &&
           std::abs(issued - std::time(nullptr)) < 60 && claims["exp"] > issued &&
           claims["exp"] <= issued + 3600;
  }

  Answer answer(const Received& request) {
    const std::lock_guard lock(mutex);
    if (request.target == "/token") {
      const std::string form = percent_decode(request.body);
      const std::string start = "grant_type=urn:ietf:params:oauth:grant-type:jwt-bearer&assertion=";
      if (!form.starts_with(start) || !is_valid(form.substr(start.size())))
        return http_answer(400, R"({"error":"invalid_grant"})");
      return http_answer(200, Json({{"access_token", "token-" + std::to_string(++tokens)},
                                    {"expires_in", lifetime.load()}})
                                  .dump());
    }
    if (request.method != "GET" ||
        request.header("authorization") != "Bearer token-" + std::to_string(tokens))
      return http_answer(401, "{}");
    if (!failures.empty()) {
      Answer failure = failures.back();
      failures.pop_back();
      return failure;
    }
    const std::string path = request.target.substr(0, request.target.find('?'));
    if (path == "/v4/spreadsheets/ID-1") {
      return http_answer(200, R"({"sheets":[{"properties":{"title":"Q1"}},
        {"properties":{"title":"Jon's #1/2","sheetId":7}},{"properties":{"title":"Old","sheetId":8,"hidden":true}}],
        "namedRanges":[{"name":"Q1","range":{"startRowIndex":3,"endRowIndex":4,"startColumnIndex":1}}]})");
    }
    const std::string range = percent_decode(path.substr(path.rfind('/') + 1));
    if (range == "'Jon''s #1/2'") return http_answer(200, R"({"range":"x!A1:Z1000"})");
    if (range != "'Q1'" || !has(request.target, "=UNFORMATTED_VALUE"))
      return http_answer(400, "{}");
    return http_answer(200,
                       R"({"range":"Q1!A1:Z1000","values":[["Code","Last name","Sum","Day","Paid"],
      ["007","Abel",0.30000000000000004,"1/31/2024",true],[],["","Brandt",12]]})");
  }

  Key key = new_key();
  std::atomic<int> tokens = 0;
  std::atomic<int> lifetime = 3600;
  std::mutex mutex;
  std::vector<Answer> failures;
  ScratchDir folder;
  FakeServer server{[this](const Received& request) { return answer(request); }};
  Bridge bridge{settings(key)};
};

TEST_F(Google, ReadsTabsCellsAndNamedRangesWithOneToken) {
  EXPECT_EQ(read("'Q1'")["rows"],
            parsed(R"([["007","A***",0.3,"2024-01-31",true],[null,"B***",12,null,null]])"));
  EXPECT_EQ(read("Q1")["rows"], parsed(R"([["B***",12,null,null]])"));
  EXPECT_EQ(read("B2:C2")["rows"], parsed(R"([["A***",0.3]])"));
  EXPECT_EQ(read("Jon's #1/2")["total"], 0);
  EXPECT_TRUE(has(error_of("Old"), "are: Q1, Q1, Jon's #1/2."));
  EXPECT_EQ(tokens, 1);
}

TEST_F(Google, OnlyFurtherPagesComeFromMemory) {
  read("'Q1'");
  const size_t requests = server.requests().size();
  EXPECT_EQ(read("'Q1'", 1)["count"], 1);
  EXPECT_EQ(server.requests().size(), requests);
  read("'Q1'");
  EXPECT_EQ(server.requests().size(), requests + 2);
}

TEST_F(Google, ATokenIsRenewedWhenRefusedOrAboutToExpire) {
  read("Q1");
  lifetime = 30;
  fail_next(1, 401, "{}");
  read("Q1");
  EXPECT_EQ(tokens, 3);
  fail_next(2, 401, "{}");
  EXPECT_TRUE(has(error_of("Q1"), "does not accept the token"));
}

TEST_F(Google, BacksOffOverTheQuota) {
  fail_next(2, 429, R"({"error":{"status":"RESOURCE_EXHAUSTED"}})");
  EXPECT_EQ(read("Q1")["total"], 1);
  EXPECT_EQ(server.requests().size(), 5);
}

TEST_F(Google, FailuresGiveTheirFix) {
  for (const auto& [status, body, fix] : std::vector<std::tuple<int, std::string, std::string>>{
           {403, "{}", std::string("share the sheet with this address, as a viewer: ") + kAccount},
           {403, R"({"error":{"details":[{"reason":"SERVICE_DISABLED"}]}})", "enable it"},
           {404, "<html>", "SHEETS_SPREADSHEET_ID"},
           {400, R"({"error":{"message":"bad token-1"}})", "bad [hidden]"},
           {200, "<html>", "SHEETS_API_URL"}}) {
    fail_next(1, status, body);
    EXPECT_TRUE(has(error_of("Q1"), fix));
  }
}

TEST_F(Google, ABadKeyIsExplainedAndStopsNoFile) {
  Variables wrong = settings(new_key());
  wrong["SHEETS_DIR"] = folder.path();
  folder.write("Local.csv", "A\n1\n");
  Bridge other(wrong);
  EXPECT_TRUE(has(other.error_of("sheets_read_range", {{"range", "Q1"}}), "invalid_grant"));
  EXPECT_EQ(other.call("sheets_read_range", {{"range", "Local"}})["total"], 1);
  folder.write("key.json", R"({"private_key":"very secret"})");
  EXPECT_TRUE(has(error_of("Q1"), "GOOGLE_APPLICATION_CREDENTIALS must name"));
}

}  // namespace
}  // namespace erp_bridge::test
