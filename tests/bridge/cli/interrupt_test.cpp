#include <csignal>

#include "tests/support/bridge.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

class Interrupt : public testing::Test {
 protected:
  void expect_call_recorded_after(int signal, Process& process) {
    silent.await_requests(1);
    ::kill(process.id(), signal);
    EXPECT_FALSE(process.read_line());
    EXPECT_NE(process.finish().status, 0);
    EXPECT_EQ(pluck(json_lines_of(folder / "audit.jsonl"), "reason"),
              Json::array({"The call was cancelled."}));
  }

  ScratchDir folder;
  FakeServer silent{[](const Received&) { return Answer{"", Answer::Then::kStall}; }};
  Variables settings = {
      {"BACKEND_URL", silent.url()}, {"REQUEST_TIMEOUT", "3600"}, {"DATA_DIR", folder.path()}};
};

TEST_F(Interrupt, ACallUnderWayOnStdioIsRecordedBeforeTheProgramEnds) {
  Bridge bridge(settings);
  bridge.start("list_invoices");
  expect_call_recorded_after(SIGTERM, bridge.process());
}

TEST_F(Interrupt, SoIsOneFromTheCommandLine) {
  Process process({{"call", "list_invoices"}, settings});
  expect_call_recorded_after(SIGINT, process);
}

}  // namespace
}  // namespace erp_bridge::test
