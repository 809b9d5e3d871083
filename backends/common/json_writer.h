#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace erp_bridge {

// Writes JSON straight to text: no tree is built, and amounts keep their exact digits. The
// result is one line of valid UTF-8; other bytes become U+FFFD.
class JsonWriter {
 public:
  // `budget` is the size that pages of rows try to stay within. The writer itself ignores it.
  explicit JsonWriter(size_t budget = SIZE_MAX) : budget_(budget) {}

  JsonWriter& begin_object() { return raw("{"); }
  JsonWriter& end_object() { return append('}'); }
  JsonWriter& begin_array() { return raw("["); }
  JsonWriter& end_array() { return append(']'); }
  JsonWriter& key(std::string_view name) { return string(name).append(':'); }

  JsonWriter& string(std::string_view text);
  JsonWriter& integer(int64_t value);
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& null() { return raw("null"); }

  // A value that is JSON already.
  JsonWriter& raw(std::string_view json) {
    separate();
    text_ += json;
    return *this;
  }

  size_t size() const { return text_.size(); }
  size_t budget() const { return budget_; }
  void reserve(size_t bytes) { text_.reserve(bytes); }

  // Takes back all that was written since size() returned `size`.
  void rewind(size_t size) { text_.resize(size); }

  std::string take() { return std::move(text_); }

 private:
  JsonWriter& append(char c) {
    text_ += c;
    return *this;
  }
  void separate() {
    if (text_.empty()) return;
    const char last = text_.back();
    if (last != '{' && last != '[' && last != ':') text_ += ',';
  }

  std::string text_;
  size_t budget_;
};

}  // namespace erp_bridge
