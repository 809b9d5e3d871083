#include "backends/sql/url.h"

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/http_client.h"
#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

constexpr size_t kNone = std::string_view::npos;

// user:password, if the URL has that.
std::string_view login_of(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  const size_t query = url.find('?', url.find('/'));
  const size_t at = url.substr(0, query).rfind('@');
  return at == kNone ? "" : url.substr(0, at);
}

// The passwords, as parts of `url`, in their order.
std::vector<std::string_view> passwords_in(std::string_view url) {
  std::vector<std::string_view> found;
  if (url.empty()) return found;
  const std::string_view login = login_of(url);
  if (login.find(':') != kNone) found.push_back(login.substr(login.find(':') + 1));
  const size_t query =
      url.find('?', login.empty() ? 0 : static_cast<size_t>(login.end() - url.begin()));
  if (query == kNone) return found;
  for (const std::string_view option : split(url.substr(query + 1), '&')) {
    const size_t equals = option.find('=');
    if (equals != kNone && option.substr(0, equals).ends_with("password")) {
      found.push_back(option.substr(equals + 1));
    }
  }
  return found;
}

}  // namespace

DatabaseUrl DatabaseUrl::parse(std::string_view text) {
  const size_t colon = text.find("://");
  const std::string scheme = ascii_lower(text.substr(0, std::min(colon, text.find('+'))));
  if (colon == kNone) {
    // Taken for a file's name, its password would be quoted in every error.
    if (text.find('@') != kNone && text.find(':') < text.find_first_of("@/")) {
      throw BadValue("must start with postgresql://");
    }
    if (text.find("password=") == kNone && text.find("host=") == kNone &&
        !text.starts_with("postgres:") && !text.starts_with("postgresql:") &&
        !text.starts_with("sqlite:")) {
      return {.sqlite = text};
    }
  } else if (scheme == "postgres" || scheme == "postgresql") {
    // libpq would take a part of such a password for the host, and quote it in its errors.
    if (login_of(text).find_first_of("@/") != kNone) {
      throw BadValue("has @ or / in its user or password; write those as %40 and %2F");
    }
    return {.postgres = Secret("postgresql" + std::string(text.substr(colon)))};
  } else if (scheme == "sqlite" && text.substr(colon).starts_with(":///") &&
             text.size() > colon + 4) {
    return {.sqlite = text.substr(colon + 4)};
  }
  throw BadValue(
      "must be postgresql://user:password@host/database, sqlite:///relative.db, "
      "sqlite:////absolute.db or the path of a SQLite file");
}

std::vector<Secret> DatabaseUrl::secrets() const {
  std::vector<Secret> all;
  for (const std::string_view password : passwords_in(postgres.reveal())) {
    if (password.empty()) continue;
    all.emplace_back(std::string(password));
    all.emplace_back(percent_decode(password));
  }
  return all;
}

std::string DatabaseUrl::shown() const {
  if (postgres.empty()) return sqlite.string();
  const std::string_view url = postgres.reveal();
  std::string text;
  const char* copied = url.data();
  for (const std::string_view password : passwords_in(url)) {
    text.append(copied, password.begin()).append(kHiddenSecret);
    copied = password.data() + password.size();
  }
  return text.append(copied, url.data() + url.size());
}

}  // namespace erp_bridge::sql
