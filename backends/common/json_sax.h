#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace erp_bridge {

// JSON as a stream of events, in the text's order and with numbers as they were written.
// A handler returns false to stop the reading.
class JsonEvents : private nlohmann::json::json_sax_t {
 public:
  enum class Kind { kNull, kBoolean, kInteger, kFraction, kString, kArray, kObject };

  // False if the text is not JSON, or a handler stopped.
  bool read(std::string_view text) {
    nlohmann::json::json_sax_t* handler = this;
    return nlohmann::json::sax_parse(text, handler);
  }

 private:
  virtual bool scalar(Kind kind, std::string text) = 0;
  virtual bool open(Kind kind) = 0;
  virtual bool close() = 0;
  bool key(std::string& name) override = 0;

  bool null() final { return scalar(Kind::kNull, ""); }
  bool boolean(bool value) final { return scalar(Kind::kBoolean, value ? "true" : "false"); }
  bool number_integer(int64_t value) final { return scalar(Kind::kInteger, std::to_string(value)); }
  bool number_unsigned(uint64_t value) final {
    return scalar(Kind::kInteger, std::to_string(value));
  }
  bool number_float(double /*value*/, const std::string& text) final {
    return scalar(Kind::kFraction, text);
  }
  bool string(std::string& text) final { return scalar(Kind::kString, std::move(text)); }
  bool binary(binary_t& /*value*/) final { return false; }
  bool start_object(size_t /*size*/) final { return open(Kind::kObject); }
  bool start_array(size_t /*size*/) final { return open(Kind::kArray); }
  bool end_object() final { return close(); }
  bool end_array() final { return close(); }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) final {
    return false;
  }
};

}  // namespace erp_bridge
