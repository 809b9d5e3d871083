#pragma once

#include <string>

namespace erp_bridge::office {

// A text file's content without its byte-order mark. Where that mark says UTF-16, as Excel's and
// Notepad's "Unicode" do, it is turned into UTF-8. Nothing else is decoded, or checked.
std::string text_of_file(std::string bytes);

}  // namespace erp_bridge::office
