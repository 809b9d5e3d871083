#pragma once

#include <string>
#include <vector>

#include "backends/common/deadline.h"
#include "backends/sheets/grid.h"

namespace erp_bridge::sheets {

struct NamedRange {
  std::string name;
  Area area;
};

// A CSV file, or a visible tab of a workbook or of a Google spreadsheet.
struct Tab {
  std::string name;  // unique in its source
  std::vector<std::string> aliases;
  std::vector<NamedRange> ranges;
  std::string file;   // relative to the folder
  std::string title;  // on the tab itself; a CSV file has none
  // Changes whenever the content may have. Empty where only reading the content can tell.
  std::string version;
  std::string problem;  // why it cannot be read, in a sentence that says "it" of the file
};

// Where sheets come from. Safe from any thread; methods throw Error.
class Source {
 public:
  virtual ~Source() = default;

  // For messages: "the folder /srv/sheets".
  virtual std::string place() const = 0;

  // Reads no cells.
  virtual std::vector<Tab> list(const Deadline& deadline) = 0;

  virtual Grid read(const Tab& tab, const Deadline& deadline) = 0;
};

}  // namespace erp_bridge::sheets
