#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/deadline.h"

namespace erp_bridge::knowledge {

// Something that is left out of the search, and why.
struct Problem {
  std::string source;
  std::string reason;
};

// A document's `source` is its path within the shelf, with "/" between folders.
struct Listing {
  // By source, a text that changes whenever the file does. Empty while that cannot be promised.
  std::map<std::string, std::string> stamps;
  std::vector<Problem> problems;
};

// Where the documents are.
class Shelf {
 public:
  virtual ~Shelf() = default;

  // Throws Error if there is no reaching it at all. Safe from any thread.
  virtual Listing list(const Deadline& deadline) const = 0;

  // Throws Refusal unless `source` is one of its documents, and Unavailable if that cannot be
  // read. Safe from any thread.
  virtual std::string read(const std::string& source) const = 0;

  // A listing, unless it is sure to equal the one that this gave last. One thread at a time.
  virtual std::optional<Listing> list_if_changed(const Deadline& deadline) = 0;
};

std::unique_ptr<Shelf> folder_shelf(std::filesystem::path folder);
std::unique_ptr<Shelf> demo_shelf();

}  // namespace erp_bridge::knowledge
