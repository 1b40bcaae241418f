//===- NpyHeader.cpp - The text that begins a .npy file -------------------===//

#include "client/mlird/tensors/NpyHeader.h"

#include <charconv>
#include <set>

using namespace mlird;
using namespace mlird::client;

namespace {
/// Takes Python's literals from the front of a text.
class Scanner {
public:
  explicit Scanner(std::string_view text) : rest(text) {}

  bool isAtEnd() {
    skipSpace();
    return rest.empty();
  }

  bool take(std::string_view token) {
    skipSpace();
    bool isThere = rest.starts_with(token);
    rest.remove_prefix(isThere ? token.size() : 0);
    return isThere;
  }

  bool takeString(std::string &value) {
    char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    size_t end = rest.find(quote);
    if (!quote || end == 0 || end == rest.npos)
      return false;
    value = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    return true;
  }

  bool takeBool(bool &value) { return (value = take("True")) || take("False"); }

  bool takeShape(Shape &shape) {
    return take("(") &&
           takeItems(")", [&] { return takeSize(shape.emplace_back()); });
  }

  /// Takes items with commas between them or after them, and then `closer`.
  template <typename TakeItem>
  bool takeItems(std::string_view closer, TakeItem takeItem) {
    while (!take(closer)) {
      if (!takeItem())
        return false;
      if (!take(","))
        return take(closer);
    }
    return true;
  }

private:
  void skipSpace() {
    rest.remove_prefix(
        std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
  }

  bool takeSize(int64_t &size) {
    skipSpace();
    auto [end, error] =
        std::from_chars(rest.data(), rest.data() + rest.size(), size);
    rest.remove_prefix(end - rest.data());
    take("L"); // As Python 2 wrote it.
    return error == std::errc() && size >= 0;
  }

  std::string_view rest;
};
} // namespace

std::optional<NpyHeader> client::parseNpyHeader(std::string_view text) {
  Scanner scanner(text);
  NpyHeader header;
  std::set<std::string> keys;
  bool isStructured = false;
  auto takeField = [&] {
    std::string key;
    if (!scanner.takeString(key) || !scanner.take(":") ||
        !keys.insert(key).second)
      return false;
    if (key == "descr")
      return !(isStructured = scanner.take("[")) &&
             scanner.takeString(header.descr);
    if (key == "fortran_order")
      return scanner.takeBool(header.isFortranOrder);
    return key == "shape" && scanner.takeShape(header.shape);
  };
  bool isWhole = scanner.take("{") && scanner.takeItems("}", takeField) &&
                 scanner.isAtEnd() && keys.size() == 3;
  return isWhole || isStructured ? std::optional(header) : std::nullopt;
}
