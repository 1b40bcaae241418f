//===- NodeName.cpp - The model's name for an op's origin -----------------===//

#include "passes/codegen/Nodes/NodeName.h"

#include "passes/codegen/Nodes/Strings.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mlird::codegen {

constexpr size_t maxNameBytes = 200;

/// TensorFlow writes fused["AddV2:", "dense/add@__inference_call_7"(...)], and
/// JAX "add:"("jit(f)/add"(...)). What ends in a colon is the kind of the op,
/// and what is inside a node's name is a Python stack.
static std::string findName(Location location) {
  if (auto named = dyn_cast<NameLoc>(location)) {
    StringRef name = named.getName().getValue().split("@__inference").first;
    return name.empty() || name.ends_with(":") ? findName(named.getChildLoc())
                                               : name.str();
  }
  if (auto call = dyn_cast<CallSiteLoc>(location)) {
    std::string own = findName(call.getCallee());
    std::string caller = findName(call.getCaller());
    return caller + (caller.empty() || own.empty() ? "" : "/") + own;
  }
  SmallVector<std::string> names;
  if (auto fused = dyn_cast<FusedLoc>(location))
    for (Location part : fused.getLocations())
      if (std::string name = findName(part);
          !name.empty() && !llvm::is_contained(names, name))
        names.push_back(std::move(name));
  return llvm::join(names, "+");
}

std::string getNodeName(Location location) {
  std::string name = findName(location);
  // Without its folder, so that an object does not depend on where it is built.
  if (auto place = location->findInstanceOf<FileLineColLoc>();
      name.empty() && place)
    name = llvm::sys::path::filename(place.getFilename()).str() +
           (place.getLine() ? ":" + std::to_string(place.getLine()) : "");
  if (name.size() <= maxNameBytes)
    return makePrintable(name);
  // The ends tell nodes apart. The cut is before a character's first byte.
  auto isInside = [](char byte) { return (byte & 0xC0) == 0x80; };
  StringRef whole = name, tail = whole.take_back(maxNameBytes / 2);
  size_t head = maxNameBytes / 2;
  while (head > 0 && isInside(whole[head]))
    --head;
  return makePrintable(whole.take_front(head)) + "..." +
         makePrintable(tail.drop_while(isInside));
}

} // namespace mlird::codegen
