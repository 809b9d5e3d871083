#include "bridge/mcp/methods.h"

#include <algorithm>
#include <array>

#include "backends/common/text.h"
#include "bridge/version.h"

namespace erp_bridge::mcp {
namespace {

void write_capabilities(Exchange& exchange) {
  JsonWriter& out = exchange.result;
  out.key("capabilities").begin_object().key("tools").raw(R"({"listChanged":false})");
  out.key("resources").raw(R"({"listChanged":false,"subscribe":false})");
  out.key("prompts").raw(R"({"listChanged":false})").end_object();
  const std::string instructions = exchange.service.instructions(exchange.caller);
  if (!instructions.empty()) out.key("instructions").string(instructions);
}

void initialize(Exchange& exchange) {
  exchange.result.key("protocolVersion").string(name_of(exchange.request.revision));
  write_server_info(exchange.result.key("serverInfo"));
  write_capabilities(exchange);
}

void discover(Exchange& exchange) {
  exchange.result.key("supportedVersions").begin_array();
  constexpr auto kRevisions = enum_names(Revision{});
  std::for_each(kRevisions.rbegin(), kRevisions.rend(),
                [&](std::string_view name) { exchange.result.string(name); });
  exchange.result.end_array();
  write_capabilities(exchange);
}

void ping(Exchange& /*exchange*/) {}

// The lists never change, so nothing is granted and the subscription ends at once.
void listen(Exchange& exchange) {
  JsonWriter out;
  out.begin_object().key("jsonrpc").string("2.0");
  out.key("method").string("notifications/subscriptions/acknowledged");
  out.key("params").begin_object().key("notifications").raw("{}");
  out.key("_meta").begin_object().key(kSubscriptionIdKey).raw(exchange.request.id);
  exchange.notification = out.end_object().end_object().end_object().take();
}

// Every list is one page, so no cursor was ever handed out.
void refuse_cursor(const Request& request) {
  if (!request.params["cursor"].is_null())
    throw Fault{ErrorCode::kInvalidParams, "Invalid cursor."};
}

void write_tool(JsonWriter& out, const ToolListing& tool, Revision revision) {
  out.begin_object().key("name").string(tool.name);
  out.key("description").string(tool.description);
  out.key("inputSchema").raw(tool.input_schema);
  if (revision >= Revision::k2025_03_26) {
    out.key("annotations").begin_object().key("title").string(tool.title);
    out.key("readOnlyHint").boolean(tool.annotations.read_only);
    out.key("destructiveHint").boolean(tool.annotations.destructive);
    out.key("idempotentHint").boolean(tool.annotations.idempotent);
    out.key("openWorldHint").boolean(tool.annotations.open_world).end_object();
  }
  if (revision >= Revision::k2025_06_18) {
    out.key("title").string(tool.title).key("outputSchema").raw(tool.output_schema);
    out.key("_meta").begin_object().key("erp-bridge/example").raw(tool.example_arguments);
    if (!tool.view_uri.empty()) {
      out.key("ui").begin_object().key("resourceUri").string(tool.view_uri).end_object();
      out.key("ui/resourceUri").string(tool.view_uri);  // where older hosts look
    }
    out.end_object();
  }
  out.end_object();
}

void list_tools(Exchange& exchange) {
  refuse_cursor(exchange.request);
  exchange.result.key("tools").begin_array();
  for (const ToolListing& tool : exchange.service.list_tools(exchange.caller)) {
    write_tool(exchange.result, tool, exchange.request.revision);
  }
  exchange.result.end_array();
}

void call_tool(Exchange& exchange) {
  const JsonView params = exchange.request.params;
  const ToolResult result = exchange.service.call_tool(
      exchange.caller, params["name"].string_or_empty(), params["arguments"], exchange.stop);
  if (result.missing_scope) throw MissingScope(*result.missing_scope);
  if (result.kind == ToolResult::Kind::kUnknownTool) {
    throw Fault{ErrorCode::kInvalidParams, result.text};
  }
  JsonWriter& out = exchange.result;
  out.reserve(result.text.size() * 5 / 2 + 512);
  out.key("content").begin_array().begin_object().key("type").string("text");
  out.key("text").string(result.text).end_object().end_array();
  // A failure is text alone: some clients check structured content against the schema even then.
  const bool failed = result.kind == ToolResult::Kind::kFailure;
  if (!failed && exchange.request.revision >= Revision::k2025_06_18) {
    out.key("structuredContent").raw(result.text);
  }
  out.key("isError").boolean(failed);
}

void write_resources(Exchange& exchange, bool templates) {
  refuse_cursor(exchange.request);
  JsonWriter& out = exchange.result;
  out.key(templates ? "resourceTemplates" : "resources").begin_array();
  for (const ResourceListing& resource : exchange.service.list_resources(exchange.caller)) {
    if (resource.is_template != templates) continue;
    out.begin_object().key(templates ? "uriTemplate" : "uri").string(resource.uri);
    out.key("name").string(resource.name).key("description").string(resource.description);
    if (!resource.mime_type.empty()) out.key("mimeType").string(resource.mime_type);
    out.end_object();
  }
  out.end_array();
}

void list_resources(Exchange& exchange) { write_resources(exchange, false); }
void list_templates(Exchange& exchange) { write_resources(exchange, true); }

void read_resource(Exchange& exchange) {
  const std::string_view uri = exchange.request.params["uri"].string_or_empty();
  try {
    const ResourceContent content =
        exchange.service.read_resource(exchange.caller, uri, exchange.stop);
    JsonWriter& out = exchange.result;
    out.key("contents").begin_array().begin_object().key("uri").string(uri);
    out.key("mimeType").string(content.mime_type).key("text").string(content.text);
    if (!content.meta.empty()) out.key("_meta").raw(content.meta);
    out.end_object().end_array();
  } catch (const MissingScope&) {
    throw;
  } catch (const Refusal& refusal) {
    throw Fault{ErrorCode::kInvalidParams, refusal.what(),
                JsonWriter().begin_object().key("uri").string(uri).end_object().take()};
  }
}

void list_prompts(Exchange& exchange) {
  refuse_cursor(exchange.request);
  JsonWriter& out = exchange.result;
  out.key("prompts").begin_array();
  for (const PromptListing& prompt : exchange.service.list_prompts(exchange.caller)) {
    out.begin_object().key("name").string(prompt.name);
    if (exchange.request.revision >= Revision::k2025_06_18) out.key("title").string(prompt.title);
    out.key("description").string(prompt.description).key("arguments").begin_array();
    for (const PromptArgument& argument : prompt.arguments) {
      out.begin_object().key("name").string(argument.name);
      out.key("description").string(argument.description);
      out.key("required").boolean(argument.required).end_object();
    }
    out.end_array().end_object();
  }
  out.end_array();
}

void get_prompt(Exchange& exchange) {
  const JsonView params = exchange.request.params;
  const PromptText prompt = exchange.service.get_prompt(
      exchange.caller, params["name"].string_or_empty(), params["arguments"], exchange.stop);
  JsonWriter& out = exchange.result;
  out.key("description").string(prompt.description);
  out.key("messages").begin_array().begin_object().key("role").string("user");
  out.key("content").begin_object().key("type").string("text").key("text").string(prompt.text);
  out.end_object().end_object().end_array();
}

constexpr std::array kMethods = {
    Method{.name = "tools/call", .run = call_tool, .subject = "name", .may_block = true},
    Method{.name = "tools/list", .run = list_tools, .cacheable = true},
    Method{.name = "initialize", .run = initialize, .era = Era::kHandshake},
    Method{.name = "ping", .run = ping, .era = Era::kHandshake},
    Method{.name = "server/discover", .run = discover, .era = Era::kModern, .cacheable = true},
    Method{.name = "subscriptions/listen", .run = listen, .era = Era::kModern, .subscribes = true},
    Method{.name = "resources/list", .run = list_resources, .cacheable = true, .may_block = true},
    Method{.name = "resources/templates/list",
           .run = list_templates,
           .cacheable = true,
           .may_block = true},
    Method{.name = "resources/read",
           .run = read_resource,
           .subject = "uri",
           .cacheable = true,
           .may_block = true},
    Method{.name = "prompts/list", .run = list_prompts, .cacheable = true},
    Method{.name = "prompts/get", .run = get_prompt, .subject = "name", .may_block = true},
};

}  // namespace

const Method* find_method(const Request& request) {
  const Era era = request.revision == kModern ? Era::kModern : Era::kHandshake;
  const auto* method = std::ranges::find(kMethods, request.method, &Method::name);
  const bool served = method != kMethods.end() && (method->era == Era::kBoth || method->era == era);
  return served ? method : nullptr;
}

void write_server_info(JsonWriter& out) {
  out.begin_object().key("name").string(kProgramName).key("version").string(kVersion).end_object();
}

}  // namespace erp_bridge::mcp
