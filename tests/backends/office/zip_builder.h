#pragma once

#include <zip.h>

#include <map>
#include <string>

#include "tests/support/paths.h"

namespace erp_bridge::test {

// The bytes of a zip archive with these parts.
inline std::string zip_of(const std::map<std::string, std::string>& parts) {
  const ScratchDir scratch;
  zip_t* archive = zip_open((scratch / "a.zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, content] : parts) {
    zip_file_add(archive, name.c_str(),
                 zip_source_buffer(archive, content.data(), content.size(), 0), 0);
  }
  zip_close(archive);
  return contents_of(scratch / "a.zip");
}

inline std::string link_to(const std::string& kind, const std::string& target) {
  return R"(<Relationships><Relationship Id="rId1" Type="http://example.com/relationships/)" +
         kind + R"(" Target=")" + target + R"("/></Relationships>)";
}

}  // namespace erp_bridge::test
