#include "backends/office/long_list.h"

#include <cstring>

#include "backends/common/error.h"

namespace erp_bridge::office {
namespace {

constexpr size_t kNone = std::string::npos;

class ListReader {
 public:
  ListReader(const LongList& list, const std::function<void(pugi::xml_node)>& visit)
      : list_(list), visit_(visit) {}

  void take(std::string_view piece) {
    constexpr size_t kLargestItem = 8 << 20;
    if (stage_ == Stage::kAfter) return;
    if (pending_.size() > kLargestItem) throw Error("it has a row of over 8 MB. Split it.");
    pending_ += piece;
    if (stage_ == Stage::kBefore) find_start();
    if (stage_ == Stage::kInside) visit_complete_items();
  }

  void finish() const {
    if (stage_ == Stage::kBefore) damaged("a part has no cells");
    if (stage_ == Stage::kInside) damaged("a part is cut off");
  }

 private:
  enum class Stage { kBefore, kInside, kAfter };

  void find_start() {
    size_t name = pending_.find(list_.name, 1);
    while (name != kNone && pending_[name - 1] != '<' && pending_[name - 1] != ':') {
      name = pending_.find(list_.name, name + 1);
    }
    const size_t open = pending_.rfind('<', name);
    const size_t close = pending_.find('>', name);
    if (open == kNone || close == kNone) return;
    const std::string prefix = pending_.substr(open + 1, name - open - 1);
    item_start_ = "<" + prefix + std::string(list_.item);
    list_end_ = "</" + prefix + std::string(list_.name);
    stage_ = pending_[close - 1] == '/' ? Stage::kAfter : Stage::kInside;
    pending_.erase(0, close + 1);
  }

  void visit_complete_items() {
    // string::find would stop at every tag.
    const auto* end = static_cast<const char*>(
        ::memmem(pending_.data(), pending_.size(), list_end_.data(), list_end_.size()));
    if (end != nullptr) stage_ = Stage::kAfter;
    const size_t length =
        end != nullptr ? static_cast<size_t>(end - pending_.data()) : pending_.rfind(item_start_);
    if (length == kNone || length == 0) return;
    // The parser overwrites the last byte with its terminator, so it is lent the next tag's first.
    pending_[length] = '\0';
    constexpr unsigned kOptions = pugi::parse_fragment | pugi::parse_escapes | pugi::parse_cdata |
                                  pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata;
    if (!batch_.load_buffer_inplace(pending_.data(), length + 1, kOptions, pugi::encoding_utf8)) {
      damaged("a part is not XML");
    }
    for (auto node = batch_.first_child(); node; node = node.next_sibling()) {
      if (local_name(node.name()) == list_.item) visit_(node);
    }
    pending_.replace(0, length + 1, "<");
  }

  const LongList& list_;
  const std::function<void(pugi::xml_node)>& visit_;
  Stage stage_ = Stage::kBefore;
  std::string pending_;
  std::string item_start_;
  std::string list_end_;
  pugi::xml_document batch_;
};

}  // namespace

void for_each_item(Package& package, const LongList& list, const Deadline& deadline,
                   const std::function<void(pugi::xml_node)>& visit) {
  ListReader reader(list, visit);
  package.read(list.part, [&](std::string_view piece) {
    deadline.check("The workbook");
    reader.take(piece);
  });
  reader.finish();
}

}  // namespace erp_bridge::office
