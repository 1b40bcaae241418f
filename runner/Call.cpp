//===- Call.cpp - A call of an entry point, with its tensors --------------===//

#include "runner/Call.h"

using namespace mlird::runner;

void TensorStruct::add(const Layout &layout, void *data) {
  layouts.push_back(layout);
  words.push_back(reinterpret_cast<int64_t>(data));
  if (layout.isDynamic)
    words.insert(words.end(), layout.sizes.begin(), layout.sizes.end());
}

void *TensorStruct::addWithMemory(const Layout &layout) {
  // A benchmark should not depend on where in a cache line the data begins.
  constexpr size_t alignment = 64;
  void *data = std::aligned_alloc(
      alignment, (layout.countBytes() / alignment + 1) * alignment);
  memory.emplace_back(data, &std::free);
  add(layout, data);
  return data;
}

void TensorStruct::send(Channel &channel, bool sendsAll) const {
  const int64_t *word = words.data();
  for (Layout layout : layouts) {
    const void *data = reinterpret_cast<const void *>(*word++);
    if (layout.isDynamic)
      for (int64_t &size : layout.sizes)
        size = *word++;
    if (!sendsAll && !layout.isReadBack)
      continue;
    channel.sendSizes(layout.sizes);
    channel.sendData(data, layout.countBytes());
  }
}

std::string Call::receive(Channel &channel) {
  std::string prefix = channel.receiveText();
  std::string symbol = channel.receiveText();
  auto threads = static_cast<int>(channel.receiveWord());
  for (uint64_t left = channel.receiveWord(); left > 0; --left) {
    Layout layout = channel.receiveLayout();
    void *data = inputs.addWithMemory(layout);
    if (!data)
      return "there is not enough memory for the inputs";
    channel.receiveData(data, layout.countBytes());
  }
  for (uint64_t left = channel.receiveWord(); left > 0; --left) {
    Layout layout = channel.receiveLayout();
    if (layout.isDynamic)
      results.addWithoutMemory(layout);
    else if (!results.addWithMemory(layout))
      return "there is not enough memory for the results";
  }
  if (!channel.isOpen())
    return "the request is incomplete";
  std::string error = model.findEntry(prefix, symbol, entry);
  return error.empty() ? model.setThreads(threads) : error;
}
