#pragma once

#include "core/base/Progress.h"
#include "core/model/Compilation.h"
#include "core/platform/FileWriter.h"

#include <QStringConverter>

namespace warpglass {

/// How a file holds its text.
struct TextEncoding
{
    QStringConverter::Encoding codec = QStringConverter::Utf8;
    bool hasByteOrderMark = false;

    bool operator==(const TextEncoding &) const = default;
};

struct StoredSource
{
    SourceFile source; ///< In UTF-8 without a byte order mark, and with the line ends of the file.
    TextEncoding encoding;
};

/// Also reads any other text file, up to `maxBytes`.
Result<StoredSource> readSource(const std::string &path, std::uint64_t maxBytes = maxSourceBytes,
                                const Progress &progress = {});

/// The whole text in its encoding, so that what was not edited keeps its bytes. If that encoding cannot hold
/// the text, the whole of it is in UTF-8.
platform::PendingFile pendingTextFile(const StoredSource &stored);

} // namespace warpglass
