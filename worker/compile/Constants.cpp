//===- Constants.cpp - Large constants, kept once for a trace -------------===//

#include "worker/compile/Constants.h"

#include "proto/TraceSteps.h"
#include "worker/compile/Host.h"
#include "worker/compile/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/JSON.h"

using namespace mlird;
using llvm::StringRef;

static constexpr size_t smallestConstant = 1024;
/// The longest thing that is recognized at once: `"0x`, `\FF` or `{-#`.
static constexpr size_t lookahead = 3;
static constexpr llvm::StringLiteral stringForm = "string";

static std::string getDigest(StringRef bytes) {
  return llvm::toHex(
      llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)));
}

/// Returns the byte that two digits in upper case stand for, or over 255.
static unsigned decodePair(const char *digits) {
  static constexpr auto values = [] {
    std::array<uint16_t, 256> table;
    table.fill(256);
    for (int value = 0; value < 16; ++value)
      table["0123456789ABCDEF"[value]] = value;
    return table;
  }();
  return values[uint8_t(digits[0])] << 4 | values[uint8_t(digits[1])];
}

/// Whether printEscapedString writes this character as it is.
static bool standsForItself(char c) {
  return llvm::isPrint(c) && c != '"' && c != '\\';
}

static void writeHex(StringRef bytes, llvm::raw_ostream &output) {
  constexpr size_t pieceSize = 1 << 16;
  for (size_t start = 0; start < bytes.size(); start += pieceSize)
    output << llvm::toHex(bytes.substr(start, pieceSize));
}

//===----------------------------------------------------------------------===//
// Splitting
//===----------------------------------------------------------------------===//

void ConstantSplitter::readOutside(StringRef &text) {
  if (text.consume_front("\"")) {
    state = text.consume_front("0x") ? State::Hex : State::String;
    return;
  }
  size_t quote = text.find('"');
  inResources |= text.take_front(quote).contains("{-#");
  size_t end = std::min(quote, text.size() - (lookahead - 1));
  output << text.take_front(end);
  text = text.drop_front(end);
}

void ConstantSplitter::readHex(StringRef &text) {
  char decoded[4096];
  size_t count = 0, most = std::min(text.size() / 2, sizeof decoded);
  for (unsigned byte;
       count < most && (byte = decodePair(text.data() + 2 * count)) < 256;)
    decoded[count++] = byte;
  bytes.append(decoded, count);
  text = text.drop_front(2 * count);
  if (count == most)
    return;
  if (text.consume_front("\""))
    return endLiteral();
  // It is a string that only begins like a number.
  bytes = "0x" + llvm::toHex(bytes);
  state = State::String;
}

void ConstantSplitter::readString(StringRef &text) {
  const char *next = text.begin(), *last = text.end() - lookahead;
  while (next <= last) {
    if (standsForItself(*next)) {
      bytes += *next++;
    } else if (*next != '\\') {
      break;
    } else if (next[1] == '\\') {
      bytes += '\\';
      next += 2;
    } else if (unsigned byte = decodePair(next + 1);
               byte < 256 && byte != '\\' && !standsForItself(byte)) {
      bytes += char(byte);
      next += 3;
    } else {
      break;
    }
  }
  text = text.drop_front(next - text.begin());
  if (next > last)
    return;
  if (text.consume_front("\""))
    return endLiteral();
  output << '"';
  llvm::printEscapedString(std::exchange(bytes, {}), output);
  state = State::Verbatim;
}

void ConstantSplitter::readVerbatim(StringRef &text) {
  if (text.front() == '"' || text.front() == '\n')
    state = State::Outside;
  size_t size = text.front() == '\\' ? 2 : 1;
  output << text.take_front(size);
  text = text.drop_front(size);
}

bool ConstantSplitter::writeReference() {
  // A blob begins with its alignment. Without that, it has the bytes of the
  // dense attribute or the LLVM string that a pass makes of it.
  size_t skipped = state == State::Hex && inResources ? sizeof(uint32_t) : 0;
  StringRef content = StringRef(bytes).substr(skipped);
  if (content.size() < smallestConstant)
    return false;
  std::string digest = getDigest(content);
  // A string that a person can read stays where it is.
  if (state == State::String && !index.offsets.contains(digest) &&
      !content.contains('\0') && llvm::json::isUTF8(content))
    return false;

  auto [entry, isNew] = index.offsets.try_emplace(digest, index.fileSize);
  if (isNew)
    index.fileSize += content.size();
  take(entry->second, content);
  output << "<<" << traceConstantsName << " offset=" << entry->second
         << " size=" << content.size() << " digest=" << digest << " as=";
  if (state == State::Hex)
    output << "0x" << llvm::toHex(StringRef(bytes).take_front(skipped));
  else
    output << stringForm;
  output << ">>";
  return true;
}

static void writeOpenLiteral(bool isHex, StringRef bytes,
                             llvm::raw_ostream &output) {
  output << (isHex ? "\"0x" : "\"");
  if (isHex)
    writeHex(bytes, output);
  else
    llvm::printEscapedString(bytes, output);
}

void ConstantSplitter::endLiteral() {
  if (!writeReference()) {
    writeOpenLiteral(state == State::Hex, bytes, output);
    output << '"';
  }
  bytes.clear();
  state = State::Outside;
}

void ConstantSplitter::add(StringRef piece) {
  unread += piece;
  StringRef text = unread;
  while (text.size() >= lookahead) {
    switch (state) {
    case State::Outside:
      readOutside(text);
      break;
    case State::Hex:
      readHex(text);
      break;
    case State::String:
      readString(text);
      break;
    case State::Verbatim:
      readVerbatim(text);
      break;
    }
  }
  unread.erase(0, unread.size() - text.size());
}

void ConstantSplitter::finish() {
  if (state == State::Hex || state == State::String)
    writeOpenLiteral(state == State::Hex, bytes, output);
  output << unread;
}

//===----------------------------------------------------------------------===//
// Restoring
//===----------------------------------------------------------------------===//

namespace {
struct Reference {
  /// Its own text.
  StringRef text;
  uint64_t offset = 0, size = 0;
  StringRef digest, form;
};
} // namespace

/// Reads the reference that `text` begins with, if it does.
static std::optional<Reference> parseReference(StringRef text) {
  Reference found;
  StringRef rest = text;
  auto consumeWord = [&](StringRef &word) {
    word = rest.take_while(llvm::isAlnum);
    rest = rest.drop_front(word.size());
    return !word.empty();
  };
  if (!rest.consume_front("<<") || !rest.consume_front(traceConstantsName) ||
      !rest.consume_front(" offset=") ||
      rest.consumeInteger(10, found.offset) || !rest.consume_front(" size=") ||
      rest.consumeInteger(10, found.size) || !rest.consume_front(" digest=") ||
      !consumeWord(found.digest) || !rest.consume_front(" as=") ||
      !consumeWord(found.form) || !rest.consume_front(">>") ||
      (found.form != stringForm && !found.form.starts_with("0x")))
    return std::nullopt;
  found.text = text.drop_back(rest.size());
  return found;
}

static std::vector<Reference> findReferences(StringRef text) {
  std::vector<Reference> references;
  if (text.contains('\0') || !text.contains(traceConstantsName))
    return references;
  for (size_t i = 0; i < text.size(); i = skipToken(text, i))
    if (std::optional<Reference> found = parseReference(text.substr(i)))
      references.push_back(*found);
  return references;
}

llvm::Expected<std::optional<std::string>>
mlird::restoreConstants(StringRef text, CompileHost &host) {
  std::vector<Reference> references = findReferences(text);
  if (references.empty())
    return std::nullopt;
  auto refuse = [](const char *problem) {
    return llvm::createStringError(
        llvm::Twine("the constants of this step of a trace are in '") +
        traceConstantsName + "', which " + problem +
        "; name the step by its path in the folder that --trace wrote");
  };
  std::optional<StringRef> file = host.readFile(traceConstantsName);
  if (!file)
    return refuse("cannot be read");

  size_t mostSize = text.size();
  for (const Reference &reference : references) {
    StringRef content = file->substr(reference.offset, reference.size);
    if (getDigest(content) != reference.digest)
      return refuse("is damaged or from another trace");
    mostSize += content.size() * (reference.form == stringForm ? 3 : 2);
  }

  std::string whole;
  whole.reserve(mostSize);
  llvm::raw_string_ostream output(whole);
  output.SetBuffered();
  const char *copied = text.begin();
  for (const Reference &reference : references) {
    output << StringRef(copied, reference.text.begin() - copied) << '"';
    StringRef content = file->substr(reference.offset, reference.size);
    if (reference.form == stringForm)
      llvm::printEscapedString(content, output);
    else
      writeHex(content, output << reference.form);
    output << '"';
    copied = reference.text.end();
  }
  output << StringRef(copied, text.end() - copied);
  output.flush();
  return std::optional(std::move(whole));
}
