#include "run/background_writer.hpp"

#include <gmock/gmock.h>

namespace spillway::test {
namespace {

TEST(BackgroundWriter, DoesTasksOfAnySizeInOrderAndLetsTheirDataGo) {
  Timeline timeline;
  BackgroundWriter writer(10, timeline);
  const auto data = std::make_shared<int>();
  std::vector<Index> done;
  for (const Index bytes : {3, 9, 1, 50, 2, 4}) {
    writer.post({bytes, [&done, bytes, data] { done.push_back(bytes); }});
  }
  writer.abandon();
  EXPECT_THAT(done, testing::ElementsAre(3, 9, 1, 50, 2, 4));
  EXPECT_EQ(data.use_count(), 1);
}

TEST(BackgroundWriter, LetsManyRecordsWaitBehindALargeSnapshot) {
  constexpr Index snapshot = Index{1} << 32;
  Timeline timeline;
  BackgroundWriter writer(snapshot + 100, timeline);
  std::promise<void> all_posted;
  writer.post({snapshot, [posted = all_posted.get_future().share()] { posted.wait(); }});
  int done = 0;
  for (int record = 0; record < 100; ++record) {
    writer.post({1, [&] { ++done; }});
  }
  EXPECT_EQ(writer.waiting_bytes(), snapshot + 100);
  all_posted.set_value();
  writer.finish();
  EXPECT_EQ(done, 100);
}

TEST(BackgroundWriter, DropsTheTasksBehindOneThatFailsAndKeepsSayingWhy) {
  Timeline timeline;
  BackgroundWriter writer(10, timeline);
  std::promise<void> all_posted;
  writer.post({1, [posted = all_posted.get_future().share()] {
                 posted.wait();
                 throw std::range_error("the disk is full");
               }});
  int done = 0;
  writer.post({1, [&] { ++done; }});
  writer.post({1, [&] { ++done; }});
  all_posted.set_value();
  EXPECT_THROW(writer.finish(), std::range_error);
  EXPECT_THROW(writer.post({1, [&] { ++done; }}), std::range_error);
  writer.abandon();
  EXPECT_EQ(done, 0);
}

}  // namespace
}  // namespace spillway::test
