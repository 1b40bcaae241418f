//===- ObjectNames.cpp - Python's names for variables ---------------------===//

#include "passes/tf/Format/ObjectNames.h"

#include "passes/protobuf/Messages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlird::protobuf;
using llvm::StringRef;

namespace mlird::tf::importer {

/// In a chain of objects, the paths would take quadratic space.
static constexpr size_t maxPathLength = 512;

namespace {

struct Child {
  int64_t object = 0;
  StringRef name;
};

/// An optimizer's variable that belongs to the variable `owner`.
struct Slot {
  int64_t owner = 0, object = 0;
  StringRef name;
};

struct Object {
  std::vector<Child> children;
  std::vector<Slot> slots;
  std::vector<StringRef> keys;
  std::vector<std::string> paths;
};

void decode(WireReader &wire, const Field &field, Child &child) {
  decodeFields(wire, field, at(1, child.object), at(2, child.name));
}

void decode(WireReader &wire, const Field &field, Slot &slot) {
  decodeFields(wire, field, at(1, slot.owner), at(2, slot.name),
               at(3, slot.object));
}

void decode(WireReader &wire, const Field &field, Object &object) {
  auto addKey = [&](const Field &tensor) {
    decodeFields(wire, tensor, at(3, object.keys));
  };
  decodeFields(wire, field, at(1, object.children), at(2, addKey),
               at(3, object.slots));
}

} // namespace

/// A position in a list, or a private attribute, is likely to be an alias.
static bool isMoreReadable(StringRef one, StringRef other) {
  auto rank = [](StringRef path) {
    return std::tuple(llvm::all_of(path.rsplit('.').second, llvm::isDigit) &&
                          path.contains('.'),
                      path.starts_with("_") || path.contains("._"), path.size(),
                      path);
  };
  return rank(one) < rank(other);
}

/// Goes breadth first. An object passes on the best path that it has by then.
static void findPaths(std::vector<Object> &objects) {
  std::vector<size_t> queue = {0};
  auto addPath = [&](uint64_t object, const std::string &path) {
    if (object == 0 || object >= objects.size() || path.empty() ||
        path.size() > maxPathLength)
      return;
    if (objects[object].paths.empty())
      queue.push_back(object);
    objects[object].paths.push_back(path);
  };
  std::vector<std::string> prefixes(objects.size());
  for (size_t next = 0; next < queue.size(); ++next) {
    const Object &object = objects[queue[next]];
    std::string &prefix = prefixes[queue[next]];
    if (next > 0)
      prefix = *llvm::min_element(object.paths, isMoreReadable) + ".";
    for (const Child &child : object.children)
      addPath(child.object, prefix + child.name.str());
  }
  for (auto [object, prefix] : llvm::zip_equal(objects, prefixes))
    for (const Slot &slot : object.slots)
      if (uint64_t(slot.owner) < objects.size())
        addPath(slot.object, prefix + prefixes[slot.owner] + slot.name.str());
}

ObjectNames findObjectNames(StringRef graph) {
  WireReader wire(graph);
  std::vector<Object> objects;
  decodeFile(wire, at(1, objects));
  ObjectNames names;
  if (objects.empty())
    return names;
  findPaths(objects);
  for (Object &object : objects) {
    llvm::sort(object.paths, isMoreReadable);
    if (object.keys.size() == 1)
      names[object.keys.front()] = std::move(object.paths);
  }
  return names;
}

} // namespace mlird::tf::importer
