#include "io/table/number_table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/test_folder.hpp"

namespace spillway::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Positions = std::vector<Triple<double>>;
using Refusals = std::vector<std::pair<std::string, std::string>>;

class NumberTable : public testing::Test {
 protected:
  std::filesystem::path saved(const std::string& text) const { return folder.write("t.csv", text); }

  template <class Read>
  void expect_refusals(Read read, const Refusals& refusals) const {
    for (const auto& refusal : refusals) {
      EXPECT_THAT([&] { read(saved(refusal.first)); },
                  testing::ThrowsMessage<InputError>(HasSubstr("t.csv" + refusal.second)))
          << refusal.first;
    }
  }

  TestFolder folder;
};

TEST_F(NumberTable, ReadsPositionsHoweverTheyWereSaved) {
  for (const char* text : {
           "1.5,2,-3\n4,5,6",
           "1.5,2,\u22123\n4,5,6",
           "\xEF\xBB\xBFx,y,z\r\n1.5,2,-3\r\n4,5,6\r\n",
           "sep=;\rZ [m];Name;X (M);y_m;\r-3;\"a;\"\"b\"\"\";1,5;2;\r;;;;\r6;c;4;5;\r",
           "Survey 7\n\n  +1.5 \t2  -3e0  # first\n# 7 8 9\n4 5 6\n",
           "Line 7, north,,\nx,y,z,note\n\"1,5\", 2 ,-3,\"two\nlines\"\n4,5,6\n",
           "name x (m) y [m] z\n\"well 1\" 1.5 2 -3\nb 4 5 6\n",
           "# z y x\n# saved by numpy\n-3,2,1.5\n6,5,4\n",
           "#,x,y,z\n1,1.5,2,-3\n2,4,5,6\n",
           "\tx\ty\tz\tx error\n0\t1,5\t2\t-3\t9\n1\t4\t5\t6\t9\n",
           "name,x,y,z\n\"well #1,1.5,2,-3\n\"b\",4,5,6\n",
       }) {
    EXPECT_EQ(read_position_table(saved(text)).positions, (Positions{{1.5, 2, -3}, {4, 5, 6}}))
        << text;
  }
  EXPECT_EQ(read_position_table(saved("\xFF\xFE\x31\0\t\0\x32\0\t\0\x33\0"s)).positions,
            (Positions{{1, 2, 3}}));
  EXPECT_THAT(read_position_table(saved("n,x,y,z\n\"a\nb\",1,2,3\n\nc,4,5,6")).lines,
              ElementsAre(2, 5));
}

TEST_F(NumberTable, ReadsWaveletsWithAndWithoutTimes) {
  for (const char* text : {"1e-999\n-1.125", "Amplitude\n0,0\n-1,125", "Ricker wavelet\n0\n-1.125",
                           "sample,amplitude (Pa)\n1,0\n2,-1.125"}) {
    const WaveletTable table = read_wavelet_table(saved(text));
    EXPECT_THAT(table.times, ElementsAre()) << text;
    EXPECT_THAT(table.amplitudes, ElementsAre(0, -1.125)) << text;
  }
  for (const char* text : {"0,1\n0.5,2", "0;1\n0,5;2", "amplitude,Time [s]\n1,0\n2,.5",
                           "t amplitude\n0 1\n0.5 2", "# Ricker amplitude\n0 1\n0.5 2"}) {
    const WaveletTable table = read_wavelet_table(saved(text));
    EXPECT_THAT(table.times, ElementsAre(0, 0.5)) << text;
    EXPECT_THAT(table.amplitudes, ElementsAre(1, 2)) << text;
  }
}

TEST_F(NumberTable, NamesTheLineAndCauseOfARefusal) {
  expect_refusals([](const auto& path) { return read_position_table(path); },
                  {{"1O,2,3\n4,5,6", ":1: '1O' in column 1"},
                   {"x,y,z\n1,,3", ":2: column 2 is empty"},
                   {"x,y,z\n1,2,nan", ":2: 'nan' in column 3 is not a finite"},
                   {"1,2,3\n1,2,1e999", ":2: '1e999'"},
                   {"1,2,3\n#N/A,2,3", ":2: '#N/A'"},
                   {"x,y,z\n1,5,2,3", ":2: the row that starts '1' has 4 cell(s), not 3"},
                   {"x,y,z,gain\n12,3,4\n1,2,3,4", ":2: the row that starts '12' has 3 cell(s)"},
                   {"x (km),y,z\n1,2,3", ":1: column 'x (km)' is not in the SI unit"},
                   {"# x y z [ft]\n1 2 3", ":1: column 'z [ft]'"},
                   {"x,y,z,X\n1,2,3,4", ":1: two columns are 'x'"},
                   {"north,east,depth\n1,2,3", ":1: the row that starts 'north' is neither"},
                   {"1,2,3,4", ":1: there is no header, and 4 columns are too many"},
                   {"1,2,3\nx,y,z\n4,5,6", ":1: these numbers are above the header"},
                   {"x;y;z\n1.250;2;3", ":2: the '.' in '1.250' may mark decimals or thousands"},
                   {"1,250\t2\t3", ":1: the ',' in '1,250' may mark"},
                   {"1.250;2;3\n1,5;2;3", ":2: '1,5' and '1.250' on line 1"},
                   {"x,y,z\n", ":1: no numbers follow"},
                   {"# nothing\n", ": has no numbers"},
                   {"PK\3\4\0"s, ": is not plain text"}});
  expect_refusals(read_wavelet_table, {{"O.5\n1", ":1: the row that starts 'O.5'"},
                                       {"1\n2\n\n4", ":3: an empty row"},
                                       {"amplitude\n\n2\n3", ":2: an empty row"},
                                       {"inf\n1", ":1: 'inf'"},
                                       {"time_ms,amplitude\n0,1", ":1: column 'time_ms'"},
                                       {"0,25\n0,5", ":2: time 0 does not come after 0"}});
}

TEST_F(NumberTable, RefusesALargeFileUnread) {
  const std::filesystem::path path = saved("1,2,3\n");
  resize_file(path, max_table_bytes + 1);
  EXPECT_THAT([&] { read_position_table(path); },
              testing::ThrowsMessage<InputError>(HasSubstr("may have 32 MiB")));
}

TEST_F(NumberTable, ReadsBackRandomTablesAndRefusesAnyStrayLetter) {
  Dice dice(5);
  for (int round = 0; round < 200; ++round) {
    const char* gap = dice.pick({",", ", ", ";", "\t", "  "});
    const char* end = dice.pick({"\n", "\r\n", "\r", "\n\n"});
    const std::string header = dice.pick(
        {""s, "Receivers of line 7"s + end, fmt::format("X{0}y (m){0}\"z\"{1}", gap, end)});
    Positions positions(dice.pick({1, 2, 3, 80}));
    std::string rows;
    for (Triple<double>& at : positions) {
      at = {dice.real(-1e4, 1e4), static_cast<double>(dice.between(-9, 9)), dice.real(0, 1e-5)};
      rows += fmt::format("{0}{3}{1}{3}{2}{4}", at[0], at[1], at[2], gap, end);
    }
    if (gap[0] != ',' && dice.one_in(2)) {
      std::replace(rows.begin(), rows.end(), '.', ',');
    }
    ASSERT_EQ(read_position_table(saved(header + rows)).positions, positions) << header << rows;
    rows[dice.between(0, std::ssize(rows) - 1)] = 'o';
    ASSERT_THROW(read_position_table(saved(header + rows)), InputError) << header << rows;
  }
}

}  // namespace
}  // namespace spillway::test
