// The input is a note, in which contact details are masked on their way into JSON.

#include "backends/privacy/free_text.h"

#include "backends/common/json_reader.h"
#include "backends/common/json_writer.h"
#include "backends/common/text.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

std::string masked(std::string_view note) {
  std::string text(note);
  privacy::mask_free_text(text);
  return text;
}

}  // namespace

void check(std::string_view input) {
  const std::string text = masked(input);
  const JsonDocument sent = JsonDocument::parse(JsonWriter().string(text).take());
  if (find_invalid_utf8(input)) return;
  require(sent.root().string() == text, "a mask cuts no character, and JSON keeps each", text);
  require(text == input || text.find("***") != std::string::npos, "only masks are put in", text);
  for (const auto& [detail, hidden] : {std::pair("mzqx@example.com", "zqx"),
                                       {"tel. +32 470 73 91 56", "73 91"},
                                       {"card 4111 1111 1111 1111", "1111 1111"},
                                       {"IBAN BE68 5390 0754 7034", "5390 0754"}}) {
    if (input.find(hidden) != std::string_view::npos) continue;
    const std::string note = masked(fmt::format("{0}; {1}; {0}", input, detail));
    require(note.find(hidden) == std::string::npos, "a detail is masked beside any text", note);
  }
}

}  // namespace erp_bridge::fuzz
