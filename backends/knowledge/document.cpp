#include "backends/knowledge/document.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/knowledge/docx.h"
#include "backends/knowledge/headings.h"
#include "backends/knowledge/pdf.h"
#include "backends/office/text_file.h"

namespace erp_bridge::knowledge {
namespace {

std::string ending_of(std::string_view name) {
  return ascii_lower(name.substr(std::min(name.rfind('.'), name.size())));
}

void require_utf8(std::string_view text) {
  if (find_invalid_utf8(text)) throw Error("it is not UTF-8 text. Save it as UTF-8.");
}

std::string text_of(std::string_view bytes) {
  std::string text = unix_line_ends(bytes);
  std::ranges::replace(text, '\f', '\n');
  std::erase(text, '\0');
  return text;
}

}  // namespace

bool is_document(std::string_view name) {
  const std::string ending = ending_of(name);
  return ending == ".md" || ending == ".txt" || ending == ".docx" || ending == ".pdf";
}

std::string_view mime_type_of_text(std::string_view name) {
  return ending_of(name) == ".md" ? "text/markdown" : "text/plain";
}

Document parse_document(std::string_view name, std::string bytes) {
  const std::string ending = ending_of(name);
  Document document = ending == ".docx" ? read_docx(std::move(bytes))
                      : ending == ".pdf"
                          ? Document{text_of(read_pdf(bytes))}
                          : Document{text_of(office::text_of_file(std::move(bytes)))};
  if (document.text.size() > kMaxTextBytes) {
    throw Error("it has more than the limit of {} MB of text. Split it.", kMaxTextBytes >> 20);
  }
  require_utf8(document.text);
  if (ending == ".pdf" && trim(document.text).empty()) {
    throw Error("it has no text, and is probably a scan. Run text recognition (OCR) on it.");
  }
  if (ending == ".md" || ending == ".txt") document.headings = markdown_headings(document.text);
  if (document.headings.empty()) document.headings = apparent_headings(document.text);
  return document;
}

}  // namespace erp_bridge::knowledge
