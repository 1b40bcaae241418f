//===- SchedulerTest.cpp - Bounds and fairness ----------------------------===//

#include "server/scheduling/Scheduler.h"

#include <gtest/gtest.h>

#include <latch>
#include <thread>

using namespace mlird::server;

namespace {
/// One worker, which is held until `finish`, and room for six more calls.
class SchedulerTest : public testing::Test {
protected:
  SchedulerTest() {
    calls.emplace_back([this] {
      auto ticket = *scheduler.admit({"holder"});
      EXPECT_TRUE(ticket->run(never, [&](unsigned) { release.wait(); }).ok());
    });
    while (scheduler.getCounts().running() == 0)
      std::this_thread::yield();
  }

  /// Adds a job that will append `mark` to `order`.
  void enqueue(const Sender &sender, char mark) {
    auto ticket = scheduler.admit(sender);
    ASSERT_TRUE(ticket.ok());
    unsigned before = scheduler.getCounts().queued();
    calls.emplace_back([this, mark, ticket = *std::move(ticket)] {
      if (!ticket->run(never, [&](unsigned) { order += mark; }).ok())
        ++turnedAway;
    });
    while (scheduler.getCounts().queued() == before)
      std::this_thread::yield();
  }

  std::string finish() {
    release.count_down();
    calls.clear();
    return order;
  }

  const CancelCheck never = [] { return false; };
  Scheduler scheduler{{.workers = 1, .maxQueueJobs = 6, .maxQueueBytes = 100}};
  std::latch release{1};
  std::string order;
  std::atomic<int> turnedAway = 0;
  std::vector<std::jthread> calls;
};
} // namespace

TEST_F(SchedulerTest, UsersTakeTurnsAndSoDoTheirBatches) {
  for (char mark : {'1', '2', '3'})
    enqueue({"ada", "large"}, mark);
  enqueue({"ada", "small"}, 'a');
  enqueue({"bo"}, 'x');
  enqueue({"bo"}, 'y');
  EXPECT_EQ(finish(), "1xay23");
}

TEST_F(SchedulerTest, NewcomerTakesAPlaceFromWhoeverHoldsMost) {
  for (char mark : {'1', '2', '3', '4', '5', '6'})
    enqueue({"ada"}, mark);
  absl::Status refusal = scheduler.admit({"ada"}).status();
  EXPECT_TRUE(Scheduler::getRetryMilliseconds(refusal));
  enqueue({"bo"}, 'x');
  EXPECT_EQ(finish(), "1x2345");
  EXPECT_EQ(turnedAway, 1);
}

TEST_F(SchedulerTest, BytesAreBoundedApartFromTheLargestCall) {
  auto small = *scheduler.admit({"ada"});
  EXPECT_TRUE(small->reserve(60).ok());
  auto large = *scheduler.admit({"bo"});
  EXPECT_TRUE(large->reserve(500).ok());
  auto third = *scheduler.admit({"cy"});
  EXPECT_TRUE(third->reserve(40).ok());
  EXPECT_FALSE(third->reserve(41).ok());
  small->holdReply(101);
  EXPECT_FALSE(scheduler.admit({"cy"}).ok());
  finish();
}

TEST_F(SchedulerTest, CancelledJobLeavesTheQueue) {
  auto ticket = *scheduler.admit({"ada"});
  EXPECT_TRUE(absl::IsCancelled(
      ticket->run([] { return true; }, [&](unsigned) { order += '!'; })));
  EXPECT_EQ(finish(), "");
  EXPECT_FALSE(scheduler.getIdleTime());
  ticket.reset();
  EXPECT_TRUE(scheduler.getIdleTime());
}
