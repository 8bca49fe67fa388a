#pragma once

#include "core/base/Progress.h"
#include "core/data/files/DataFiles.h"
#include "core/data/files/Files.h"
#include "core/data/tables/TableReading.h"
#include "core/model/Buffer.h"
#include "core/model/Column.h"

/// What the readers and writers of data files share.
namespace warpglass {

struct ImportRequest
{
    std::string path;
    const Type &element;
    const Progress &progress;
    std::uint64_t maxBytes;
    TableRequest table;
    ArrayChoice array;

    /// Room for the file's elements, unless they are too many.
    Result<BufferBuilder> allocate(std::size_t count) const;

    /// An error about the file's content.
    tl::unexpected<Error> refuse(Error error) const;
};

/// The bytes of one array: a .npy file, or a member of a .npz file.
struct NpySource
{
    std::function<std::uint64_t()> remaining;
    std::function<Result<>(std::span<std::byte>)> read;
};

using NpySink = std::function<Result<>(std::span<const std::byte>)>;

/// Its errors do not name the file.
Result<Buffer> readNpy(const NpySource &file, const ImportRequest &request);
Result<> writeNpy(const Buffer &buffer, const NpySink &write, const Progress &progress);

Result<Buffer> importNpz(const ImportRequest &request);

/// Fails if the file at `path` has other arrays, which would be lost.
Result<> exportNpz(std::span<const Buffer> buffers, const std::string &path, FileWriter &file,
                   const Progress &progress);

Result<Buffer> importNpy(const ImportRequest &request);
Result<> exportNpy(const Buffer &buffer, FileWriter &file, const Progress &progress);

Result<Buffer> importTable(const ImportRequest &request);
Result<> exportTable(const Buffer &buffer, char delimiter, FileWriter &file, const Progress &progress);

/// columnsOf(), for work that cannot do without them.
Result<std::vector<Column>> requireColumns(const Type &element);

/// The shape of a buffer whose elements each take `columns` numbers out of an array of these extents.
/// Fails if the array's rows would straddle elements.
Result<std::vector<std::size_t>> shapeOfElements(std::vector<std::size_t> extents, std::size_t columns,
                                                 const Type &element);

} // namespace warpglass
