//===- Text.cpp - Making bytes safe to send and to show -------------------===//

#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include <google/protobuf/stubs/common.h>

#include <climits>
#include <cmath>

using namespace mlird;

static void appendEscaped(std::string &text, unsigned char byte) {
  absl::StrAppendFormat(&text, "\\x%02X", byte);
}

std::string mlird::toValidUtf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    size_t valid = google::protobuf::internal::UTF8SpnStructurallyValid(
        {bytes.data(), std::min<size_t>(bytes.size(), INT_MAX)});
    if (valid == 0)
      appendEscaped(text, bytes.front());
    text.append(bytes.substr(0, valid));
    bytes.remove_prefix(std::max<size_t>(valid, 1));
  }
  return text;
}

static std::string toPrintable(std::string_view bytes, std::string_view kept) {
  std::string valid = toValidUtf8(bytes);
  std::string text;
  for (size_t i = 0; i < valid.size(); ++i) {
    unsigned char byte = valid[i];
    // U+0080 to U+009F are control characters too.
    if (byte == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0) {
      appendEscaped(text, byte);
      appendEscaped(text, valid[++i]);
    } else if ((byte < ' ' || byte == 0x7F) && kept.find(byte) == kept.npos) {
      appendEscaped(text, byte);
    } else {
      text += valid[i];
    }
  }
  return text;
}

std::string mlird::toPrintableLine(std::string_view bytes) {
  return toPrintable(bytes, "");
}

std::string mlird::toPrintableText(std::string_view bytes) {
  return toPrintable(bytes, "\t\n");
}

std::string_view mlird::withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string mlird::formatSize(uint64_t bytes) {
  constexpr const char *units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  double amount = bytes;
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < std::size(units); ++unit)
    amount /= 1024;
  return absl::StrFormat("%.4g %s", amount, units[unit]);
}

std::optional<uint64_t> mlird::parseSize(std::string_view text) {
  std::string lower = absl::AsciiStrToLower(std::string(text));
  absl::string_view rest = absl::StripAsciiWhitespace(lower);
  absl::ConsumeSuffix(&rest, "b");
  int power = 0;
  constexpr std::string_view prefixes = "kmgtpe";
  for (size_t i = 0; i < prefixes.size() && power == 0; ++i)
    if (std::string unit(1, prefixes[i]);
        absl::ConsumeSuffix(&rest, unit) ||
        absl::ConsumeSuffix(&rest, unit + "i"))
      power = i + 1;
  double number;
  if (!absl::SimpleAtod(rest, &number))
    return std::nullopt;
  double bytes = std::ldexp(number, 10 * power);
  // A fraction of a byte is more likely a forgotten unit.
  if (!(bytes >= 0 && bytes < 0x1p63) ||
      (power == 0 && bytes != std::floor(bytes)))
    return std::nullopt;
  return bytes;
}
