#include "bridge/tools/knowledge_tools.h"

#include "backends/common/decimal.h"
#include "backends/common/http_client.h"
#include "backends/common/text.h"
#include "backends/knowledge/knowledge_base.h"
#include "bridge/tools/make_tool.h"

namespace erp_bridge {
namespace {

using knowledge::KnowledgeBase;

constexpr std::string_view kScheme = "kb://";
constexpr size_t kMostListed = 1000;
constexpr size_t kMaxResourceBytes = size_t{2} << 20;
constexpr Timeout kTimeToIndexEverything{3600};

struct SearchArgs {
  std::string query;
  int64_t limit = 3;
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("query", &SearchArgs::query,
          "One question or a few key words, as plain text in the language of the documents.",
          {.min = 1, .max = 1000});
    field("limit", &SearchArgs::limit, "Most passages to return.",
          {.min = 1, .max = 20, .defaulted = true});
    field("offset", &SearchArgs::offset, "Passages to skip.",
          {.min = 0, .max = 80, .defaulted = true});
  }
};

struct SearchHit {
  std::string source;
  std::string heading;
  std::string text;
  Decimal score;
  std::string uri;

  static void fields(auto&& field) {
    field("source", &SearchHit::source, "The file, relative to KB_DIR.");
    field("heading", &SearchHit::heading, "The section, after the headings above it.");
    field("text", &SearchHit::text, "The passage.");
    field("score", &SearchHit::score, "Higher is better. Comparable only within one search.");
    field("uri", &SearchHit::uri, "The resource that holds the whole document.");
  }
};

struct SearchResult {
  std::optional<std::string> message;
  Page<SearchHit> results;

  static void fields(auto&& field) {
    field("message", &SearchResult::message,
          "Present when nothing answers the question, or the search has a gap.");
    field("results", &SearchResult::results, "Best first. Empty if the documents do not answer.");
  }
};

std::string uri_of(std::string_view source) {
  return std::string(kScheme) + replace_all(percent_encode(source), "%2F", "/");
}

std::optional<std::string> message_for(const KnowledgeBase::Result& result) {
  std::vector<std::string> sentences;
  if (result.answer.hits.empty()) {
    sentences.emplace_back(
        "No document answers this. Try once more in other words, or say that you do not know.");
  }
  if (!result.answer.unknown_words.empty()) {
    sentences.push_back(
        fmt::format("No document mentions: {}.", excerpt(join(result.answer.unknown_words), 100)));
  }
  if (result.unread_files > 0) {
    sentences.push_back(
        fmt::format("Files that could not be searched: {}; `erp-bridge doctor` names them.",
                    result.unread_files));
  }
  return sentences.empty() ? std::nullopt : std::optional(join(sentences, " "));
}

SearchResult search(KnowledgeBase& base, const Context& context, const SearchArgs& args) {
  const auto first = static_cast<size_t>(args.offset);
  const auto most = first + static_cast<size_t>(context.page_size(args.limit));
  KnowledgeBase::Result found = base.search(args.query, most, context.deadline);
  SearchResult result{message_for(found), {.offset = args.offset}};
  for (size_t i = first; i < found.answer.hits.size(); ++i) {
    auto& [source, passage, score] = found.answer.hits[i];
    context.privacy.scrub(passage.heading);
    context.privacy.scrub(passage.text);
    result.results.rows.push_back({source, std::move(passage.heading), std::move(passage.text),
                                   *Decimal::parse(fmt::format("{:.3f}", score)), uri_of(source)});
  }
  return result;
}

std::vector<mcp::ResourceListing> list_documents(const KnowledgeBase& base,
                                                 const Context& context) {
  std::vector<mcp::ResourceListing> listings = {
      {.uri = std::string(kScheme) + "{+source}",
       .name = "document",
       .description = "The whole text of a document that search_knowledge_base found.",
       .is_template = true}};
  for (const std::string& source : base.sources(context.deadline)) {
    if (listings.size() > kMostListed) break;
    listings.push_back({.uri = uri_of(source),
                        .name = source,
                        .description = "A document of the knowledge base.",
                        .mime_type = std::string(knowledge::mime_type_of_text(source))});
  }
  return listings;
}

mcp::ResourceContent read_document(const KnowledgeBase& base, const Context& context,
                                   std::string_view uri) {
  const std::string source = percent_decode(uri.substr(kScheme.size()));
  std::string text = base.text_of(source);
  if (text.size() > kMaxResourceBytes) {
    throw Refusal("'{}' has more than {} MB of text, too much to read whole; search it instead.",
                  excerpt(source), kMaxResourceBytes >> 20);
  }
  context.privacy.scrub(text);
  return {std::string(knowledge::mime_type_of_text(source)), std::move(text)};
}

std::vector<Finding> diagnose(KnowledgeBase& base, const privacy::Policy& policy) {
  using Level = Finding::Level;
  const knowledge::Status status = base.check(Deadline(kTimeToIndexEverything));
  std::vector<Finding> findings = {
      status.documents > 0
          ? Finding{Level::kOk, fmt::format("Documents indexed: {}.", status.documents)}
          : Finding{Level::kWarning, "KB_DIR has no .md, .txt, .docx or .pdf file to search."}};
  for (const auto& [source, reason] : status.problems) {
    findings.push_back(
        {Level::kWarning, fmt::format("{} is not searched: {}", excerpt(source, 300), reason)});
  }
  if (policy.mode() != privacy::Mode::kOff) {
    findings.push_back({Level::kNote,
                        "Emails, phone, card and bank numbers in the text are masked where they "
                        "are recognised. Names and anything else are shown."});
  }
  return findings;
}

}  // namespace

std::optional<Family> knowledge_family(const Settings& settings) {
  if (!settings.demo && !settings.has_knowledge_source()) return std::nullopt;
  const auto base = settings.demo
                        ? std::make_shared<KnowledgeBase>(knowledge::demo_shelf(), "")
                        : std::make_shared<KnowledgeBase>(
                              knowledge::folder_shelf(settings.kb_dir),
                              knowledge::index_file_for(settings.kb_dir, settings.state_dir()));
  const Timeout timeout{settings.request_timeout.value, "REQUEST_TIMEOUT"};
  return Family{
      .name = "Knowledge base",
      .instructions =
          "For policies and procedures use search_knowledge_base, answer only from the passages "
          "and name their source. If they do not hold the answer, say that you do not know.",
      .tools = {make_tool(
          {.name = "search_knowledge_base",
           .title = "Search the company's documents",
           .description = "Finds the passages of the company's policies, handbooks and guides that "
                          "answer a question. It matches words, so ask one short question at a "
                          "time. An empty result means that the documents do not answer it.",
           .example = R"({"query":"how many sick days do I get"})",
           .timeout = timeout},
          base, search)},
      .resources =
          {{.prefix = std::string(kScheme),
            .timeout = timeout,
            .list = [base](const Context& context) { return list_documents(*base, context); },
            .read = [base](const Context& context,
                           std::string_view uri) { return read_document(*base, context, uri); }}},
      .diagnose = [base](const privacy::Policy& policy) { return diagnose(*base, policy); },
  };
}

}  // namespace erp_bridge
