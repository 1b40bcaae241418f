//===- OpTable.cpp - The outputs and defaults of TensorFlow's ops ---------===//
//
// TensorFlow leaves out the attributes that have their default values, and a
// model's own list of definitions lacks the ops that only branches and loops
// use. So every op that is lowered needs a row in OpTable.def.
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/OpTable.h"

#include "passes/tf/Format/Types.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

using llvm::StringRef;

namespace mlird::tf::importer {

namespace {
struct Row {
  StringRef names, outputs, defaults = "";
};
} // namespace

static constexpr Row rows[] = {
#include "passes/tf/Format/OpTable.def"
};

static llvm::SmallVector<StringRef> splitWords(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return words;
}

static ArgDef parseOutput(StringRef text) {
  auto [name, rest] = text.split(':');
  auto [type, count] = rest.split('*');
  ArgDef output = {.name = name, .countAttribute = count};
  if (type.consume_back("..."))
    output.typeListAttribute = type;
  else if (std::optional<int64_t> fixed = findDataType(type))
    output.type = *fixed;
  else
    output.typeAttribute = type;
  return output;
}

static void addElement(StringRef text, AttrValue &value) {
  auto add = [&](AttrValue::Kind kind, int64_t number) {
    value.kind = kind;
    value.numbers.push_back(number);
  };
  if (int64_t integer = 0; !text.getAsInteger(10, integer)) {
    add(AttrValue::Integer, integer);
  } else if (double real = 0; !text.getAsDouble(real)) {
    add(AttrValue::Float, std::bit_cast<uint32_t>(static_cast<float>(real)));
  } else if (text == "true" || text == "false") {
    add(AttrValue::Bool, text == "true");
  } else if (std::optional<int64_t> type = findDataType(text)) {
    add(AttrValue::Type, *type);
  } else if (text == "?") {
    value.kind = AttrValue::Shapes;
    value.shapes.push_back({.isRanked = false});
  } else {
    value.kind = AttrValue::Text;
    value.texts.push_back(text.trim('\''));
  }
}

static AttrValue parseValue(StringRef text) {
  AttrValue value = {.isList = text.starts_with("[")};
  for (StringRef element : llvm::split(text.trim("[]"), ','))
    if (!element.empty())
      addElement(element, value);
  return value;
}

std::optional<OpDef> findInOpTable(StringRef name) {
  for (const Row &row : rows) {
    if (!row.names.contains(name) ||
        !llvm::is_contained(splitWords(row.names), name))
      continue;
    OpDef op = {.name = name, .isFromTable = true};
    for (StringRef output : splitWords(row.outputs))
      op.outputs.push_back(parseOutput(output));
    for (StringRef setting : splitWords(row.defaults)) {
      auto [attribute, value] = setting.split('=');
      op.defaults[attribute] = parseValue(value);
    }
    return op;
  }
  return std::nullopt;
}

} // namespace mlird::tf::importer
