//===- Call.h - A call of an entry point, with its tensors ------*- C++ -*-===//

#ifndef MLIRD_RUNNER_CALL_H
#define MLIRD_RUNNER_CALL_H

#include "runner/Channel.h"
#include "runner/Model.h"

#include <cstdlib>
#include <memory>

namespace mlird::runner {

/// One of the structs that an entry point takes, with the memory that it points
/// to. Each tensor has a pointer, and then its sizes if any is dynamic.
class TensorStruct {
public:
  /// Gives the new tensor's memory, or null if there is not enough.
  void *addWithMemory(const Layout &layout);
  /// For a result whose pointer and sizes the call sets.
  void addWithoutMemory(const Layout &layout) { add(layout, nullptr); }

  void *get() { return words.data(); }

  /// Sends the sizes and the data of each tensor, or of each that is read back.
  void send(Channel &channel, bool sendsAll) const;

private:
  void add(const Layout &layout, void *data);

  std::vector<Layout> layouts;
  std::vector<int64_t> words;
  std::vector<std::unique_ptr<void, decltype(&std::free)>> memory;
};

class Call {
public:
  explicit Call(Model &model) : model(model) {}

  /// Reads what follows Request::Call. After an error, whose message it gives,
  /// the rest of the request may be unread.
  [[nodiscard]] std::string receive(Channel &channel);

  /// On failure, the model has the error.
  bool run() { return model.call(entry, inputs.get(), results.get()); }

  void sendResults(Channel &channel) const {
    results.send(channel, /*sendsAll=*/true);
    inputs.send(channel, /*sendsAll=*/false);
  }

private:
  Model &model;
  Model::Entry *entry = nullptr;
  TensorStruct inputs, results;
};

} // namespace mlird::runner

#endif // MLIRD_RUNNER_CALL_H
