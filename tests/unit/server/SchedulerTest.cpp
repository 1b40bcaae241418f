//===- SchedulerTest.cpp - Bounds and fairness ----------------------------===//

#include "server/scheduling/Scheduler.h"

#include "server/scheduling/MemoryPlan.h"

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
      EXPECT_TRUE(ticket->run(0, never, [&](Grant) { release.wait(); }).ok());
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
      if (!ticket->run(0, never, [&](Grant) { order += mark; }).ok())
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
  Scheduler scheduler{{.workers = 1,
                       .maxQueueJobs = 6,
                       .maxQueueBytes = 100,
                       .jobsMemory = 1,
                       .maxJobMemory = 1}};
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
      ticket->run(0, [] { return true; }, [&](Grant) { order += '!'; })));
  EXPECT_EQ(finish(), "");
  EXPECT_FALSE(scheduler.getIdleTime());
  ticket.reset();
  EXPECT_TRUE(scheduler.getIdleTime());
}

TEST(SchedulerMemory, SmallJobsPassALargeOneButDoNotStarveIt) {
  constexpr uint64_t unit = smallJobMemory;
  Scheduler scheduler(
      {.workers = 4, .jobsMemory = 4 * unit, .maxJobMemory = 3 * unit});
  struct Call {
    std::latch release{1};
    std::atomic<uint64_t> granted = 0;
    std::jthread thread;
  } first, large, passing, waiting;
  auto awaitCounts = [&](unsigned running, unsigned queued) {
    while (scheduler.getCounts().running() != running ||
           scheduler.getCounts().queued() != queued)
      std::this_thread::yield();
  };
  auto start = [&](Call &call, uint64_t wanted) {
    call.thread = std::jthread([&, wanted] {
      auto job = [&](Grant grant) {
        call.granted = grant.memory;
        call.granted.notify_all();
        call.release.wait();
      };
      auto never = [] { return false; };
      EXPECT_TRUE((*scheduler.admit({"ada"}))->run(wanted, never, job).ok());
    });
  };
  start(first, 2 * unit), awaitCounts(1, 0);
  start(large, 100 * unit), awaitCounts(1, 1);
  start(passing, 0), awaitCounts(2, 1);
  // A unit is free, but the large job will need it.
  start(waiting, 0), awaitCounts(2, 2);
  first.release.count_down();
  large.granted.wait(0);
  awaitCounts(2, 1);
  EXPECT_EQ(large.granted, 3 * unit);
  EXPECT_EQ(waiting.granted, 0u);
  for (Call *call : {&large, &passing, &waiting})
    call->release.count_down();
}
