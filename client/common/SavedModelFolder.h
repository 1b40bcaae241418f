//===- SavedModelFolder.h - A folder as the input ---------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_SAVEDMODELFOLDER_H
#define MLIRD_CLIENT_COMMON_SAVEDMODELFOLDER_H

#include <filesystem>
#include <vector>

namespace mlird::client {

/// The file to send for `input`: the graph of a SavedModel's folder, or else
/// `input` itself.
std::string locateInput(const std::string &input);

/// The name to send the located input `file` under. A SavedModel's includes
/// its folder's, from which the compiler takes the prefix of its symbols.
std::string nameInput(const std::string &file,
                      const std::filesystem::path &baseDir);

/// The absolute path that outputs are named after: that of `input`, or for a
/// SavedModel that of its folder with an extension.
std::filesystem::path getNamesake(const std::string &input);

/// Whether a file is the graph of a SavedModel, going by its first bytes.
bool isSavedModelGraph(std::string_view content);

/// Whether `name`, a path in a SavedModel's folder, is of the variables or the
/// debug info. Nothing else there is ever sent.
bool isSavedModelPart(std::string_view name);

/// The parts that lie beside the graph `model`.
std::vector<std::filesystem::path>
listSavedModelParts(const std::filesystem::path &model);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_SAVEDMODELFOLDER_H
