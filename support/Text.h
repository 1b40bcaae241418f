//===- Text.h - Making bytes safe to send and to show -----------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_TEXT_H
#define MLIRD_SUPPORT_TEXT_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mlird {

/// Writes each byte that is not part of a UTF-8 character as \xNN. Protobuf
/// drops a whole message that has such a byte in a string.
std::string toValidUtf8(std::string_view bytes);

/// Also escapes control characters, so that the text is one line and does
/// nothing to a terminal.
std::string toPrintableLine(std::string_view bytes);

/// The same, but keeps tabs and line feeds.
std::string toPrintableText(std::string_view bytes);

std::string_view withoutByteOrderMark(std::string_view text);

/// Gives "512 B", "64 MiB" or "1.5 GiB".
std::string formatSize(uint64_t bytes);

/// Reads those forms, and others such as "512M" and "1.5gb". Units are powers
/// of 1024.
std::optional<uint64_t> parseSize(std::string_view text);

} // namespace mlird

#endif // MLIRD_SUPPORT_TEXT_H
