#pragma once

#include "core/base/Progress.h"
#include "core/data/tables/TableReading.h"
#include "core/model/Buffer.h"
#include "core/platform/FileWriter.h"

namespace warpglass {

/// Whether the extension, in any case, is .bin, .npy, .npz, .csv, .tsv or .txt. Fails, listing those, if not.
Result<> checkDataPath(const std::string &path);

/// Whether it is .csv, .tsv or .txt.
bool isTablePath(const std::string &path);

/// Fails if `count` elements take more than `maxBytes`.
Result<> checkFits(std::uint64_t count, const Type &element, std::uint64_t maxBytes);

/// Which of a .npz file's arrays to read: the one that is named, or else that of the buffer's name, or else
/// the only one.
struct ArrayChoice
{
    std::string named;
    std::string buffer;
};

/// Whether it is .npz, which holds any number of buffers.
bool isNpzPath(const std::string &path);

/// Reads a file as elements of a type, with the file's shape. A file whose elements would take more than
/// `maxBytes` is refused. In an experiment, import a file by giving "@PATH" as the value.
Result<Buffer> importBuffer(const std::string &path, const Type &element, const Progress &progress = {},
                            std::uint64_t maxBytes = maxBufferBytes, const TableRequest &table = {},
                            const ArrayChoice &array = {});

/// The buffers in the format that the path names, of which only .npz takes several. Importing the file gives
/// the same values.
platform::PendingFile pendingDataFile(const std::vector<Buffer> &buffers, const std::string &path,
                                      const Progress &progress);

/// Writes that file, unless it is stopped.
Result<> exportBuffer(const Buffer &buffer, const std::string &path, const Progress &progress = {});

} // namespace warpglass
