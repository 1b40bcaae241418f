//===- Model.cpp - A loaded library and its instance ----------------------===//

#include "runner/Model.h"

#include <cfenv>
#include <dlfcn.h>
#include <utility>

using namespace mlird::runner;

/// The loader's message, without the library's path, which means nothing.
static std::string explainLoadFailure() {
  std::string cause = dlerror();
  if (cause.starts_with("/proc/self/fd/"))
    cause.erase(0, cause.find(' ') + 1);
  return "cannot load the compiled model: " + cause;
}

Model::~Model() {
  if (instance)
    destroyInstance(instance);
}

template <typename Symbol>
bool Model::find(const std::string &name, Symbol *&symbol) {
  symbol = reinterpret_cast<Symbol *>(dlsym(library, name.c_str()));
  return symbol != nullptr;
}

std::string Model::load(int descriptor) {
  // With RTLD_NOW, a function that is missing is an error here and not a crash.
  library =
      dlopen(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), RTLD_NOW);
  if (library)
    return find("mlird_description", description) ? "" : explainLoadFailure();
  std::string error = explainLoadFailure();
  if (error.find("undefined symbol") != error.npos)
    error += "; give that function a body in the module; or compile with "
             "--emit obj and link it to a program that has it";
  return error;
}

std::string Model::findEntry(const std::string &prefix,
                             const std::string &symbol, Entry *&entry) {
  std::string stem = "mlird_" + prefix + "_";
  void *(*create)();
  if (!find(symbol, entry) || !find(stem + "create", create) ||
      !find(stem + "reset", resetInstance) ||
      !find(stem + "destroy", destroyInstance) ||
      !find(stem + "error", getInstanceError))
    return explainLoadFailure();
  find(stem + "set_threads", setInstanceThreads);
  if (!instance)
    instance = create();
  return instance ? "" : "there is not enough memory for the model's instance";
}

std::string Model::setThreads(int count) {
  if (setInstanceThreads)
    return setInstanceThreads(instance, count) == 0 ? "" : getError();
  return count == 1 ? ""
                    : "the server's code has no threads; upgrade the server, "
                      "or leave out --threads";
}

void Model::restart(const Conditions &conditions) {
  if (instance)
    destroyInstance(std::exchange(instance, nullptr));
  if (uint8_t *byte; find("mlird_unset_byte", byte))
    *byte = conditions.unsetByte;
  if (uint8_t *gap; find("mlird_memref_gap", gap))
    *gap = conditions.spreadsMemrefs;
  if (uint8_t *fates; find("mlird_poison_fates", fates))
    *fates = 0;
  // The instance's threads inherit it.
  constexpr int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  std::fesetround(modes[size_t(conditions.rounding) % std::size(modes)]);
}

Poison Model::getPoison() {
  constexpr uint8_t usedBit = 2;
  uint8_t *fates;
  if (!find("mlird_poison_fates", fates) || !*fates)
    return Poison::None;
  return *fates & usedBit ? Poison::Used : Poison::Kept;
}

Cause Model::getCause() const {
  constexpr int badArgument = 1, checkFailed = 2, outOfMemory = 3;
  if (status == badArgument || status == checkFailed)
    return Cause::FailedCheck;
  return status == outOfMemory ? Cause::NoMemory : Cause::Other;
}

std::string Model::getError() const {
  std::string message = getInstanceError(instance);
  return message.empty() ? "the call failed" : message;
}
