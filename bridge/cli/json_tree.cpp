#include "bridge/cli/json_tree.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "backends/common/json_sax.h"

namespace erp_bridge::cli {
namespace {

class TreeBuilder final : public JsonEvents {
 public:
  JsonTree take_root() { return std::move(open_.front().children.front()); }

 private:
  bool scalar(Kind kind, std::string text) override {
    const bool is_number = kind == Kind::kInteger || kind == Kind::kFraction;
    open_.back().children.push_back({is_number ? JsonTree::Kind::kNumber : JsonTree::Kind::kText,
                                     std::exchange(name_, {}), std::move(text)});
    return true;
  }
  bool open(Kind kind) override {
    open_.push_back({kind == Kind::kArray ? JsonTree::Kind::kList : JsonTree::Kind::kObject,
                     std::exchange(name_, {})});
    return true;
  }
  bool close() override {
    JsonTree finished = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(finished));
    return true;
  }
  bool key(std::string& name) override {
    name_ = std::move(name);
    return true;
  }

  std::vector<JsonTree> open_{1};
  std::string name_;
};

}  // namespace

JsonTree JsonTree::parse(std::string_view json) {
  TreeBuilder builder;
  if (!builder.read(json)) throw std::logic_error("a result is not JSON");
  return builder.take_root();
}

const JsonTree& JsonTree::operator[](std::string_view member) const {
  static const JsonTree none;
  const auto found = std::ranges::find(children, member, &JsonTree::name);
  return found != children.end() ? *found : none;
}

}  // namespace erp_bridge::cli
