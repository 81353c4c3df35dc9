#include <thread>

#include "launch/log_reader.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

class Log : public testing::Test {
 protected:
  void write_note(const std::string& text) const {
    const events::Note note{};
    file->append(note.type, &note, sizeof note, text);
  }

  TemporaryFolder folder;
  events::LogFile* file = events::create_log(folder.path().c_str());
  Recorder recorder{{}, 0, false};
  std::vector<std::string> seen;
  LogReader reader{folder.path(), recorder,
                   [this](int, events::Type, std::string_view, std::string_view text) { seen.emplace_back(text); }};
};

TEST_F(Log, CarriesManyTimesItsCapacityInOrder) {
  std::vector<std::string> texts(300);
  for (int i = 0; i < 300; ++i) texts[i].assign(100'003, static_cast<char>('a' + i % 26));
  std::thread writer([&] {
    for (const std::string& text : texts) write_note(text);
  });
  while (seen.size() < texts.size() && !file->header.lost_events) reader.drain();
  writer.join();
  EXPECT_TRUE(seen == texts);
}

TEST_F(Log, ThatTheProgramOverwroteKeepsWhatCameBefore) {
  write_note("whole");
  const std::uint64_t second = file->header.written;
  write_note("overwritten");
  std::fill_n(&file->ring[second], sizeof(events::Envelope), '\x7f');
  reader.drain();
  EXPECT_THAT(seen, testing::ElementsAre("whole"));
  EXPECT_TRUE(reader.ending(0, 0, false).lost_events);
}

}  // namespace
}  // namespace warpgauge::test
