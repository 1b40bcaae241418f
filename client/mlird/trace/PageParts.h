//===- PageParts.h - The files of page/, as text ----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_PAGEPARTS_H
#define MLIRD_CLIENT_MLIRD_TRACE_PAGEPARTS_H

namespace mlird::client {

/// EmbedPage.cmake defines these when the client is built.
extern const char *const pageHtml, *const pageStyle, *const pageScript;

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_PAGEPARTS_H
