#include <random>
#include <thread>

#include "backends/knowledge/knowledge_base.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"

namespace erp_bridge::test {
namespace {

using namespace knowledge;

const Deadline& no_hurry() {
  static const Deadline deadline({3600});
  return deadline;
}

std::map<std::string, double> scores(KnowledgeBase& base, const std::string& question) {
  std::map<std::string, double> by_source;
  for (const Hit& hit : base.search(question, 20, no_hurry()).answer.hits) {
    by_source[hit.source] = hit.score;
  }
  return by_source;
}

// Documents in memory, which counts how often they are read.
struct CountingShelf : Shelf {
  Listing list(const Deadline& /*deadline*/) const override { return {stamps}; }
  std::optional<Listing> list_if_changed(const Deadline& deadline) override {
    return list(deadline);
  }
  std::string read(const std::string& source) const override {
    ++reads;
    return "About " + source;
  }

  std::map<std::string, std::string> stamps = {
      {"kettles.md", "1"}, {"mugs.md", "1"}, {"urns.md", "1"}};
  mutable int reads = 0;
};

TEST(Index, ReadsOnlyWhatChangedEvenAfterARestart) {
  const ScratchDir data;
  KnowledgeBase(std::make_unique<CountingShelf>(), data / "index").check(no_hurry());
  auto owned = std::make_unique<CountingShelf>();
  CountingShelf& shelf = *owned;
  KnowledgeBase base(std::move(owned), data / "index");
  EXPECT_EQ(scores(base, "mug").size(), 1);
  EXPECT_EQ(shelf.reads, 0);
  shelf.stamps["mugs.md"] = "2";
  EXPECT_EQ(scores(base, "mug").size(), 1);
  EXPECT_EQ(shelf.reads, 1);
}

TEST(Index, KeepsItsProgressWhenTimeRunsOut) {
  KnowledgeBase base(std::make_unique<CountingShelf>(), "");
  const auto hurried = [&] { return base.search("urn", 3, Deadline({0})); };
  EXPECT_TRUE(has(message_of(hurried), "1 of 3 done"));
  EXPECT_TRUE(has(message_of(hurried), "2 of 3 done"));
  EXPECT_EQ(hurried().answer.hits.size(), 1);
}

TEST(Index, AfterAnyEditsEqualsOneBuiltAfresh) {
  const std::vector<std::string> words = {"kettle", "mug", "urn", "tray", "spoon", "saucer"};
  const ScratchDir folder;
  const ScratchDir data;
  KnowledgeBase one(folder_shelf(folder.path()), data / "index");
  KnowledgeBase other(folder_shelf(folder.path()), data / "index");
  std::mt19937 random(3);
  size_t hits = 0;
  for (int step = 0; step < 100; ++step) {
    const std::string name = fmt::format("{}/{}.md", random() % 3, random() % 3);
    std::string text = "# " + words[random() % words.size()] + "\n";
    for (size_t n = random() % 6; n > 0; --n) text += words[random() % words.size()] + " ";
    const fs::path file = folder.write(name, text);
    if (random() % 4 == 0) fs::remove_all(random() % 2 == 0 ? file : file.parent_path());
    const std::string& word = words[random() % words.size()];
    KnowledgeBase fresh(folder_shelf(folder.path()), "");
    const auto expected = scores(fresh, word);
    std::map<std::string, double> seen_by_other;
    std::thread beside([&] { seen_by_other = scores(other, word); });
    const auto seen = scores(one, word);
    beside.join();
    ASSERT_EQ(seen, expected) << step;
    ASSERT_EQ(seen_by_other, expected) << step;
    hits += expected.size();
  }
  EXPECT_GT(hits, 100);
}

TEST(Index, SaysHowToMendADamagedFile) {
  const ScratchDir data;
  KnowledgeBase base(demo_shelf(), data.write("index", std::string(5000, 'x')));
  EXPECT_TRUE(has(message_of([&] { scores(base, "overtime"); }), "Delete that file"));
  fs::remove(data / "index");
  EXPECT_TRUE(scores(base, "overtime").contains("working-hours.md"));
}

}  // namespace
}  // namespace erp_bridge::test
