//===- OutputNames.cpp - Where --out-dir puts each result -----------------===//

#include "client/common/OutputNames.h"

#include "client/common/LocalFiles.h"
#include "client/common/OutputFile.h"
#include "client/common/SavedModelFolder.h"

#include <map>
#include <set>

using namespace mlird;
namespace fs = std::filesystem;

static fs::path findCommonFolder(const std::set<fs::path> &files) {
  // The first and the last in order differ the most.
  fs::path folder = files.begin()->parent_path();
  while (!client::isWithin(*files.rbegin(), folder))
    folder = folder.parent_path();
  return folder;
}

absl::StatusOr<std::vector<std::string>>
client::nameOutputs(const std::vector<std::string> &inputs,
                    const fs::path &folder, const std::string &extension) {
  std::vector<fs::path> sources;
  for (const std::string &input : inputs)
    sources.push_back(getNamesake(input));

  // Who wants each name, and after two rounds of widening, who gets it.
  std::map<fs::path, std::set<fs::path>> claims;
  for (const fs::path &source : sources)
    claims[source.stem() += extension].insert(source);
  for (bool keepOldExtension : {false, true}) {
    std::map<fs::path, std::set<fs::path>> widened;
    for (const auto &[name, claimants] : claims) {
      for (const fs::path &source : claimants) {
        fs::path wider = name;
        if (claimants.size() > 1 && keepOldExtension)
          wider.replace_filename(source.filename() += extension);
        else if (claimants.size() > 1)
          wider = source.lexically_relative(findCommonFolder(claimants))
                      .replace_extension(extension);
        widened[wider].insert(source);
      }
    }
    claims = std::move(widened);
  }

  std::set<fs::path> targets;
  std::map<fs::path, std::string> outputOf;
  for (const auto &[name, claimants] : claims) {
    fs::path output = folder / name;
    if (claimants.size() > 1 ||
        (!isStream(output) &&
         !targets.insert(resolvePath(followLinks(output))).second))
      return absl::InvalidArgumentError(
          "two inputs would both be written to '" + output.string() + "'");
    outputOf[*claimants.begin()] = output;
  }
  std::vector<std::string> outputs;
  for (const fs::path &source : sources)
    outputs.push_back(outputOf[source]);
  return outputs;
}
