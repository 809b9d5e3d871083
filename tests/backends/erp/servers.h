#pragma once

#include <string>
#include <thread>

#include "tests/support/process.h"

namespace erp_bridge::test {

// `erp-bridge demo-erp` on a free port.
class DemoErp {
 public:
  DemoErp() {
    for (int tries = 0; process_.errors().find("Try:") == std::string::npos; ++tries) {
      if (tries == 30'000) throw std::runtime_error("demo-erp did not start: " + process_.errors());
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  std::string url() const {
    const std::string said = process_.errors();
    const size_t start = said.find("http://");
    return said.substr(start, said.find(". ", start) - start);
  }

 private:
  Process process_{{{"demo-erp", "--port", "0"}}};
};

inline constexpr const char* kNoTryton = "no Tryton is running; scripts/test.sh starts one";
inline constexpr const char* kTrytonPassword = "Test-only-4710";

inline std::string tryton_url() { return variable("TEST_TRYTON_URL"); }

inline Variables tryton_login(const std::string& name, const std::string& url = tryton_url()) {
  return {{"BACKEND_URL", url}, {"BACKEND_USERNAME", name}, {"BACKEND_PASSWORD", kTrytonPassword}};
}

}  // namespace erp_bridge::test
