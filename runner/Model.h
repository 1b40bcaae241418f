//===- Model.h - A loaded library and its instance --------------*- C++ -*-===//

#ifndef MLIRD_RUNNER_MODEL_H
#define MLIRD_RUNNER_MODEL_H

#include "runner/Channel.h"

namespace mlird::runner {

/// A library from `--emit shared`, which stays loaded until the process ends,
/// and one instance of its model. Each error is a message, and empty if there
/// was none.
class Model {
public:
  using Entry = int(void *instance, const void *inputs, void *outputs);

  Model() = default;
  Model(const Model &) = delete;
  ~Model();

  [[nodiscard]] std::string load(int descriptor);

  /// JSON, once the library is loaded.
  const char *getDescription() const { return description; }

  /// Also creates the instance, if there is none yet.
  [[nodiscard]] std::string findEntry(const std::string &prefix,
                                      const std::string &symbol, Entry *&entry);

  /// Needs the instance.
  [[nodiscard]] std::string setThreads(int count);

  bool call(Entry *entry, const void *inputs, void *outputs) {
    return (status = entry(instance, inputs, outputs)) == 0;
  }

  /// Why the last call failed.
  std::string getError() const;
  Cause getCause() const;

  void reset() { resetInstance(instance); }

  /// The next call gets a new instance.
  void restart(const Conditions &conditions);
  Poison getPoison();

private:
  template <typename Symbol>
  bool find(const std::string &name, Symbol *&symbol);

  void *library = nullptr, *instance = nullptr;
  const char *description = nullptr;
  /// The last call's mlird_status.
  int status = 0;
  void (*resetInstance)(void *) = nullptr;
  void (*destroyInstance)(void *) = nullptr;
  /// Null in a library from an older worker.
  int (*setInstanceThreads)(void *, int) = nullptr;
  const char *(*getInstanceError)(const void *) = nullptr;
};

} // namespace mlird::runner

#endif // MLIRD_RUNNER_MODEL_H
