#include <utility>

#include "backends/common/embedded.h"
#include "backends/common/error.h"
#include "backends/knowledge/shelf.h"

namespace erp_bridge::knowledge {
namespace {

constexpr std::string_view kFolder = "demo_data/knowledge/";

class DemoShelf : public Shelf {
 public:
  Listing list(const Deadline& /*deadline*/) const override {
    Listing listing;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path.starts_with(kFolder)) {
        listing.stamps.emplace(file.path.substr(kFolder.size()), "built in");
      }
    }
    return listing;
  }

  std::string read(const std::string& source) const override {
    const std::string path = std::string(kFolder) + source;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path == path) return std::string(file.content);
    }
    throw Refusal("there is no such document.");
  }

  std::optional<Listing> list_if_changed(const Deadline& deadline) override {
    return std::exchange(listed_, true) ? std::nullopt : std::optional(list(deadline));
  }

 private:
  bool listed_ = false;
};

}  // namespace

std::unique_ptr<Shelf> demo_shelf() { return std::make_unique<DemoShelf>(); }

}  // namespace erp_bridge::knowledge
