#include "core/data/files/DataFiles.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/Files.h"
#include "core/data/files/Formats.h"

#include <fmt/format.h>

#include <array>

namespace warpglass {
namespace {

Result<Buffer> importBytes(const ImportRequest &request)
{
    FileReader file(request.path, request.progress);
    WARPGLASS_TRY(file.open());
    const Type &element = request.element;
    if (file.remaining() % element.size != 0) {
        return request.refuse(
            {ErrorCode::BadFile, fmt::format("{} are not a whole number of elements, as {} has {}.",
                                             countText(file.remaining(), "byte"), element.name,
                                             countText(element.size, "byte"))});
    }
    auto builder = request.allocate(file.remaining() / element.size);
    WARPGLASS_TRY(builder);
    WARPGLASS_TRY(file.read(builder->bytes()));
    return std::move(*builder).finish();
}

Result<> exportBytes(const Buffer &buffer, FileWriter &file, const Progress &progress)
{
    constexpr std::size_t chunkBytes = 8 << 20;
    const std::span<const std::byte> bytes = buffer.bytes();
    for (std::size_t start = 0; start < bytes.size(); start += chunkBytes) {
        WARPGLASS_TRY(progress.reach("Writing " + buffer.name, start, bytes.size()));
        WARPGLASS_TRY(file.write(bytes.subspan(start, std::min(chunkBytes, bytes.size() - start))));
    }
    return {};
}

template <char Delimiter>
Result<> exportTableWith(const Buffer &buffer, FileWriter &file, const Progress &progress)
{
    return exportTable(buffer, Delimiter, file, progress);
}

struct DataFormat
{
    std::string_view extension;
    Result<Buffer> (*read)(const ImportRequest &);
    Result<> (*write)(const Buffer &, FileWriter &, const Progress &); ///< Null for .npz.
};

constexpr std::array dataFormats{
    DataFormat{".bin", importBytes, exportBytes},
    DataFormat{".npy", importNpy, exportNpy},
    DataFormat{".npz", importNpz, nullptr},
    DataFormat{".csv", importTable, exportTableWith<','>},
    DataFormat{".tsv", importTable, exportTableWith<'\t'>},
    DataFormat{".txt", importTable, exportTableWith<' '>},
};

Result<DataFormat> formatOf(const std::string &path)
{
    for (const DataFormat &format : dataFormats) {
        if (lowered(path).ends_with(format.extension)) {
            return format;
        }
    }
    return fail(ErrorCode::BadFile, fmt::format("The extension of {} is not that of a data file.", path),
                "Use .bin, .npy, .npz, .csv, .tsv or .txt.");
}

} // namespace

Result<> checkDataPath(const std::string &path)
{
    WARPGLASS_TRY(formatOf(path));
    return {};
}

bool isNpzPath(const std::string &path)
{
    return lowered(path).ends_with(".npz");
}

bool isTablePath(const std::string &path)
{
    const auto format = formatOf(path);
    return format && format->read == importTable;
}

Result<> checkFits(std::uint64_t count, const Type &element, std::uint64_t maxBytes)
{
    if (count <= maxBytes / std::max<std::size_t>(element.size, 1)) {
        return {};
    }
    return fail(ErrorCode::OutOfMemory,
                fmt::format("{} of {} need more memory than the {} that there is room for.",
                            countText(count, "element"), element.name, bytesText(maxBytes)),
                "Use fewer elements.");
}

Result<Buffer> importBuffer(const std::string &path, const Type &element, const Progress &progress,
                            std::uint64_t maxBytes, const TableRequest &table, const ArrayChoice &array)
{
    const auto format = formatOf(path);
    WARPGLASS_TRY(format);
    if (element.size == 0) {
        return fail(ErrorCode::BadArgument, fmt::format("The type {} has no size.", element.name));
    }
    if (table.options != TableOptions() && !isTablePath(path)) {
        return fail(ErrorCode::BadArgument, fmt::format("{} is not a table, so it takes no options.", path),
                    "Write @FILE.");
    }
    return format->read({path, element, progress, maxBytes, table, array});
}

platform::PendingFile pendingDataFile(const std::vector<Buffer> &buffers, const std::string &path,
                                      const Progress &progress)
{
    return {path, [buffers, path, progress](FileWriter &file) {
                return formatOf(path).and_then([&](const DataFormat &format) {
                    return format.write ? format.write(buffers.front(), file, progress)
                                        : exportNpz(buffers, path, file, progress);
                });
            }};
}

Result<> exportBuffer(const Buffer &buffer, const std::string &path, const Progress &progress)
{
    return writeFiles({pendingDataFile({buffer}, path, progress)}, progress);
}

} // namespace warpglass
