//===- Channel.h - Between mlird and mlird-runner ---------------*- C++ -*-===//

// The two are built and installed together, so they exchange plain words and
// blocks over a socket. The runner's descriptor for it is 3.
//
//   mlird                                 mlird-runner
//   the library's descriptor, whether     an error, or "" and the description
//   to be confined, and if so the Bounds
//
//   Request::Restart and Conditions       nothing
//
//   Request::Poison                       the Poison since the last restart
//
//   Request::Call, the symbol prefix,     an error, or "" and the sizes and the
//   the entry's symbol, the number of     data of each result, and then of each
//   threads, the number of inputs, a      input that is read back
//   Layout and the data of each, the
//   number of results, and a Layout of
//   each
//
//   Request::Repeat, and whether to       an error, or "" and a Measurement
//   reset the state before each call
//
// An error is its message and a Cause.

#ifndef MLIRD_RUNNER_CHANNEL_H
#define MLIRD_RUNNER_CHANNEL_H

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace mlird::runner {

enum class Request : uint64_t { Call = 1, Repeat, Restart, Poison };

enum class Cause : uint64_t { Other, FailedCheck, NoMemory };

/// What a runner takes upon itself before it loads a library. mlird builds the
/// rules, so that the runner needs no library for that.
struct Bounds {
  /// The seccomp filters, as arrays of sock_filter. The second is added once
  /// the library is loaded.
  std::string whileLoading, whileRunning;
  /// The descriptor of a Landlock ruleset, or -1.
  int ruleset = -1;
  uint64_t memoryBytes = 0;
};

enum class Rounding : uint64_t { ToNearest, Upward, Downward, TowardZero };

/// How a new instance computes.
struct Conditions {
  /// What a plain library fills fresh memory with.
  uint8_t unsetByte = 0;
  Rounding rounding = Rounding::ToNearest;
  /// Whether a plain library gives a memref argument an offset and wider
  /// strides, where its type leaves them open.
  bool spreadsMemrefs = false;
};

/// What a plain library has done with poison, other than to discard it.
enum class Poison : uint64_t {
  None,
  /// It has stored some or passed it on, so the results may depend on that.
  Kept,
  /// It has branched on some, or made an address or a result of it.
  Used
};

/// How an entry point takes or gives one tensor.
struct Layout {
  uint64_t elementSize = 0;
  /// Whether the sizes go with the data. A result then has only their number.
  bool isDynamic = false;
  std::vector<int64_t> sizes;
  /// For an input: whether the reply has what the call left in it.
  bool isReadBack = false;

  uint64_t countBytes() const;
};

struct Measurement {
  uint64_t calls = 0;
  /// Seconds for one call. Each is the mean of the same number of calls.
  std::vector<double> samples;
  /// Each node's seconds in all the calls, if the library reports its nodes.
  /// The time outside them has the empty name.
  std::map<std::string, double> nodes;
};

/// Once the other end has gone, nothing is sent and all that is received is
/// zero or empty, so one check after a whole message is enough.
class Channel {
public:
  /// Does not take ownership.
  explicit Channel(int socket) : socket(socket) {}

  bool isOpen() const { return socket >= 0; }

  void sendWord(uint64_t word);
  uint64_t receiveWord();

  /// The receiver must know the size.
  void sendData(const void *data, size_t size);
  void receiveData(void *data, size_t size);

  void sendText(std::string_view text);
  std::string receiveText();

  void sendSizes(std::span<const int64_t> sizes);
  std::vector<int64_t> receiveSizes();

  void sendLayout(const Layout &layout);
  Layout receiveLayout();

  void sendMeasurement(const Measurement &measurement);
  Measurement receiveMeasurement();

  void sendBounds(const Bounds &bounds);
  Bounds receiveBounds();

  void sendConditions(const Conditions &conditions);
  Conditions receiveConditions();

  void sendDescriptor(int descriptor);
  /// Gives -1 if none came.
  int receiveDescriptor();

private:
  template <typename List>
  void sendList(const List &list);
  template <typename List>
  List receiveList();

  int socket;
};

} // namespace mlird::runner

#endif // MLIRD_RUNNER_CHANNEL_H
