//===- Symbols.h - The names in the imported module -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_SYMBOLS_H
#define MLIRD_PASSES_TF_FORMAT_SYMBOLS_H

#include "llvm/ADT/StringMap.h"

namespace mlird::tf::importer {

/// Keeps symbols and exported names apart, which TensorFlow's parser asks for.
class Symbols {
public:
  bool tryTake(llvm::StringRef name) {
    return !name.empty() && lastSuffixes.try_emplace(name).second;
  }

  /// `stem`, or if that is taken, `stem` with a number.
  std::string takeUnique(llvm::StringRef stem) {
    std::string name = stem.str();
    while (!tryTake(name))
      name = stem.str() + "_" + std::to_string(++lastSuffixes[stem]);
    return name;
  }

private:
  llvm::StringMap<unsigned> lastSuffixes;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_SYMBOLS_H
