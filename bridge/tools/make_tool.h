#pragma once

#include <memory>

#include "backends/common/codec.h"
#include "bridge/tools/page.h"
#include "bridge/tools/tool.h"

namespace erp_bridge {
namespace tool_detail {

template <class Args>
Args decode_arguments(JsonView arguments) {
  static const JsonDocument none = JsonDocument::parse("{}");
  try {
    return decode<Args>(codec_detail::is_blank(arguments) ? none.root() : arguments,
                        Input::kArguments);
  } catch (const BadValue& error) {
    throw Refusal("Invalid arguments: {}.", error.what());
  }
}

// For the audit log: the rows of the result's page, or else 1.
template <class Result>
size_t rows_written(const Result& result) {
  size_t rows = 1;
  Result::fields([&](std::string_view, auto member, std::string_view, const Rules& = {}) {
    if constexpr (requires { (result.*member).written; }) rows = (result.*member).written;
  });
  return rows;
}

}  // namespace tool_detail

// Declares a tool from a handler whose argument and result structs have `fields()`. Both schemas,
// the decoding and checking of arguments, the encoding and paging of the result, the command-line
// form and the reference page follow from those. The handler gets `source` on every call.
template <class Source, Record Args, Record Result>
Tool make_tool(ToolInfo info, std::shared_ptr<std::type_identity_t<Source>> source,
               Result (*handler)(Source&, const Context&, const Args&)) {
  Tool tool;
  tool.info = std::move(info);
  tool.input_schema = [] { return schema<Args>(Direction::kInput); };
  tool.output_schema = [] { return schema<Result>(Direction::kOutput); };
  tool.run = [source = std::move(source), handler](const Context& context, JsonView arguments) {
    const Result result = handler(*source, context, tool_detail::decode_arguments<Args>(arguments));
    JsonWriter out(static_cast<size_t>(context.limits.max_bytes));
    Codec<Result>::write(out, result);
    return ToolOutput{out.take(), tool_detail::rows_written(result)};
  };
  return tool;
}

}  // namespace erp_bridge
