//===- Channel.h - Between mlird and mlird-runner ---------------*- C++ -*-===//

// The two are built and installed together, so they exchange plain words and
// blocks over a socket. The runner's descriptor for it is 3.
//
//   mlird                                 mlird-runner
//   the library's descriptor              an error, or "" and the description
//
//   Request::Call, the symbol prefix,     an error, or "" and for each result
//   the entry's symbol, the number of     its sizes and its data
//   threads, the number of inputs, a
//   Layout and the data of each, the
//   number of results, and a Layout of
//   each
//
//   Request::Repeat, and whether to       an error, or "" and a Measurement
//   reset the state before each call

#ifndef MLIRD_RUNNER_CHANNEL_H
#define MLIRD_RUNNER_CHANNEL_H

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace mlird::runner {

enum class Request : uint64_t { Call = 1, Repeat };

/// How an entry point takes or gives one tensor.
struct Layout {
  uint64_t elementSize = 0;
  /// Whether the sizes go with the data. A result then has only their number.
  bool isDynamic = false;
  std::vector<int64_t> sizes;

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
