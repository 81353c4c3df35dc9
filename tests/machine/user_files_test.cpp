#include "gpus/card_table.hpp"
#include "gpus/catalogue.hpp"
#include "gpus/profile.hpp"
#include "model/host_costs.hpp"
#include "model/machine.hpp"
#include "record/json.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

const std::string header = "id,name,compute_capability,multiprocessors,clock_mhz,memory_gib,bandwidth_gbs\n";

std::string sample() { return read_file(source_path("tests/machine/samples/profile-1.json")); }

std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

Gpu card_in(const TemporaryFolder& folder, const std::string& id) {
  const std::vector<Gpu> cards = load_catalogue(folder.path());
  return cards.at(std::ranges::find(cards, id, &Gpu::id) - cards.begin());
}

TEST(CardTable, ItReadsAsSpreadsheetsSaveIt) {
  const std::string plain = header + "mine,Café,8.6,20,1500,6,192.5\n";
  for (const std::string& text :
       {plain, "\uFEFF" + header + ",,,\r\n\r\n\"mine\", \"Café\" ,8.6,20,1500,6,192.5,",
        std::string("sep=;\rName;ID;Notes;Compute Capability;Multiprocessors;Clock_MHz;memory_gib;bandwidth_gbs\r"
                    "Café;MINE;\"a;\"\"b\"\"\rc\";8,6;20;1500;6;192,500\r;;;\r")}) {
    const std::vector<Gpu> cards = read_cards(text, "mine.csv");
    ASSERT_EQ(cards.size(), 1);
    EXPECT_EQ(cards[0].id + cards[0].name, "mineCafé");
    EXPECT_EQ(cards[0].fp32_flops(), 2 * 128 * 20 * 1.5e9);
    EXPECT_EQ(cards[0].bandwidth, 192.5e9);
  }
}

TEST(CardTable, AnotherEncodingIsNamedAndNeverGuessed) {
  for (const std::string& text : {header + "mine,Caf\xE9,8.6,20,1500,6,192\n", std::string("\xFF\xFEi\0d\0", 6)}) {
    EXPECT_THAT(error_of([&] { read_cards(text, "a.csv"); }), HasSubstr("a.csv: this is not text in UTF-8"));
  }
}

TEST(CardTable, ABadRowGetsItsLineAndTheCause) {
  const auto refusal = [](const std::string& rows) { return error_of([&] { read_cards(header + rows, "a.csv"); }); };
  EXPECT_THAT(refusal("\nx,X,8.6,20,1.5,6,192"), HasSubstr("a.csv:3: clock_mhz is 1.5; it must be from 100"));
  EXPECT_THAT(refusal("x,X,8.6,20,1500,6 GB,192"), HasSubstr("a.csv:2: memory_gib is '6 GB', which is not a number"));
  EXPECT_THAT(refusal("x,X,8.6,20,1500,6,\"1,560\""), HasSubstr("could be read in two ways"));
  EXPECT_THAT(refusal("x,X,8.6,20,1500,6,192,5"), HasSubstr("it has 8 cells, and the header (line 1) has 7"));
  EXPECT_THAT(refusal("x,X,8.6,20.5,1500,6,192"), HasSubstr("a whole number"));
  EXPECT_THAT(refusal("x,X,8.6,20,1500,6"), HasSubstr("bandwidth_gbs is empty"));
  EXPECT_THAT(refusal("x,\"X,8.6"), HasSubstr("a.csv:2: a quote is never closed"));
  EXPECT_THAT(refusal("x,\"X\nY\",8.6,20,1500,6,192\nX,X,8.6,20,1500,6,192"), HasSubstr("a.csv:4: an earlier row has"));
  EXPECT_THAT(error_of([] { read_cards("id,name\n", "a.csv"); }), HasSubstr("a.csv:1: there is no column compute_cap"));
}

TEST(CardTable, ARowWithAKnownIdReplacesThatCardAndItsProfile) {
  const TemporaryFolder folder;
  ASSERT_TRUE(card_in(folder, "h200").measured);
  write_file(folder / "Mine.CSV", header + "H200,Slowed,9.0,132,1000,141,4800");
  EXPECT_EQ(card_in(folder, "h200").clock_hz, 1e9);
  EXPECT_FALSE(card_in(folder, "h200").measured);
}

TEST(Profile, TheFirstFormatStillOpensAndIsWrittenTheSame) {
  EXPECT_EQ(to_json(profile_from_json(sample(), "sample")), sample());
}

TEST(Profile, ADamagedOrNewerOneIsRefused) {
  const auto refusal = [](const std::string& text) { return error_of([&] { profile_from_json(text, "a.json"); }); };
  EXPECT_THAT(refusal(sample().substr(0, 300)), HasSubstr("a.json: this is not a whole profile: it is not JSON"));
  EXPECT_THAT(refusal("[]"), HasSubstr("it has no \"format\""));
  EXPECT_THAT(refusal(replaced(sample(), "l2_read", "l2_reed")), HasSubstr("it has no \"l2_read\""));
  EXPECT_THAT(refusal(replaced(sample(), "\"shifts\": ", "\"shifts\": -")), HasSubstr("\"shifts\" is not a number"));
  EXPECT_THAT(refusal(replaced(sample(), "\"format\": 1", "\"format\": 2")), HasSubstr("has format 2"));
}

TEST(Profile, TheNewestOfACardReachesTheModelAndTheRecord) {
  const TemporaryFolder folder;
  write_file(folder / "z.json", sample());
  Profile newer = profile_from_json(sample(), "sample");
  newer.created = "2999-01-01T00:00:00Z";
  Measurements& measured = *newer.gpu->measured;
  measured.dram_read = measured.dram_write = 1e12;
  measured.pinned_upload = 1e9;
  write_file(folder / "a.json", to_json(newer));
  const Gpu card = record_from_json(to_json(Record{.gpus = {card_in(folder, "h100-sxm")}})).gpus.at(0);
  EXPECT_DOUBLE_EQ(machine_of(card).dram_rate, 1e12);
  EXPECT_NEAR(copy_seconds(card, Direction::to_device, MemoryKind::pinned, 1e9), 1, 1e-3);
}

TEST(Profile, OneOfAnUnknownCardAddsTheCard) {
  const TemporaryFolder folder;
  Profile profile = profile_from_json(sample(), "sample");
  profile.gpu->multiprocessors = 78;
  profile.gpu->name = "NVIDIA H20";
  write_file(folder / "a.json", to_json(profile));
  EXPECT_EQ(machine_of(card_in(folder, "h20")).multiprocessors, 78);
}

TEST(Profile, CardsWithTheSameFiguresAreToldApartByName) {
  for (const char* id : {"l40", "l40s"}) {
    Gpu reported = find_gpu(id);
    reported.id.clear();
    EXPECT_EQ(identify(reported).id, id);
  }
}

}  // namespace
}  // namespace warpgauge::test
