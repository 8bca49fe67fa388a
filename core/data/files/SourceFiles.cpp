#include "core/data/files/SourceFiles.h"

#include "core/data/files/Files.h"

#include <QFile>
#include <fmt/format.h>

namespace warpglass {
namespace {

/// Latin-1 has a character for every byte, so a file in any other code page is saved as it came.
TextEncoding encodingOf(QByteArrayView bytes)
{
    const auto marked = QStringConverter::encodingForData(bytes);
    return {marked.value_or(bytes.isValidUtf8() ? QStringConverter::Utf8 : QStringConverter::Latin1),
            marked.has_value()};
}

/// Empty if the bytes are not what their byte order mark says.
std::optional<std::string> decoded(std::string bytes, TextEncoding encoding)
{
    if (encoding == TextEncoding()) {
        return bytes; // A large table is spared two copies.
    }
    QStringDecoder decoder(encoding.codec, QStringConverter::Flag::Stateless);
    const QString text = decoder.decode(bytes);
    return decoder.hasError() ? std::nullopt : std::optional(text.toStdString());
}

/// A file that is built into the program, as the examples are.
Result<std::string> readResource(const std::string &path)
{
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly)) {
        return fail(ErrorCode::BadFile, fmt::format("There is no file {}.", path));
    }
    return file.readAll().toStdString();
}

} // namespace

Result<StoredSource> readSource(const std::string &path, std::uint64_t maxBytes, const Progress &progress)
{
    auto bytes = path.starts_with(":/") ? readResource(path) : readFile(path, maxBytes, progress);
    WARPGLASS_TRY(bytes);
    const TextEncoding encoding = encodingOf(*bytes);
    std::optional<std::string> text = decoded(std::move(*bytes), encoding);
    if (!text || text->find('\0') != std::string::npos) {
        return fail(ErrorCode::BadFile, fmt::format("{} is not a text file.", path),
                    "Save it as UTF-8, or as UTF-16 with a byte order mark.");
    }
    return StoredSource{{path, std::move(*text)}, encoding};
}

platform::PendingFile pendingTextFile(const StoredSource &stored)
{
    using Flag = QStringConverter::Flag;
    const auto &[path, text] = stored.source;
    QStringEncoder encoder(stored.encoding.codec,
                           stored.encoding.hasByteOrderMark ? Flag::WriteBom : Flag::Default);
    const std::string bytes = QByteArray(encoder.encode(QString::fromStdString(text))).toStdString();
    const bool readsBack = decoded(bytes, encodingOf(bytes)) == text;
    return platform::pendingFile(path, readsBack ? bytes : text);
}

} // namespace warpglass
