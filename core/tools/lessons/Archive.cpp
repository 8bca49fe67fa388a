#include "core/tools/lessons/Archive.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/ArchiveHandle.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <clocale>
#include <fstream>

#include <algorithm>

namespace warpglass::tools {
namespace {

namespace fs = std::filesystem;

/// The error is the end of a sentence.
Result<> unpackEntry(archive *reader, const fs::path &name, const fs::path &folder,
                     ArchiveAllowance &allowance)
{
    const fs::path inner = name.lexically_normal();
    if (inner.empty() || inner.is_absolute() || *inner.begin() == "..") {
        return fail(ErrorCode::BadFile, quotedText(name.string()) + " would lie outside its folder");
    }
    platform::makeFolder((folder / inner).parent_path());
    if (platform::pathExists(folder / inner)) {
        return fail(ErrorCode::BadFile, quotedText(name.string()) + " is in it twice");
    }
    std::ofstream file(folder / inner, std::ios::binary);
    std::array<char, 1 << 16> block;
    la_ssize_t count = 0;
    while (file && (count = archive_read_data(reader, block.data(), block.size())) > 0) {
        if (std::cmp_greater(count, allowance.bytes)) {
            return fail(ErrorCode::BadFile, "It holds more bytes than the limit allows");
        }
        allowance.bytes -= count;
        file.write(block.data(), count);
    }
    if (!file.flush()) {
        return fail(ErrorCode::BadFile, fmt::format("{} cannot be written: {}", quotedText(name.string()),
                                                    platform::lastSystemError()));
    }
    return count == 0 ? Result<>() : fail(ErrorCode::BadFile, lastErrorOf(reader));
}

Result<> unpackEntries(archive *reader, const fs::path &folder, ArchiveAllowance &allowance,
                       const Progress &progress)
{
    archive_entry *entry = nullptr;
    int status = ARCHIVE_OK;
    while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK || status == ARCHIVE_WARN) {
        WARPGLASS_TRY(progress.reach("Unpacking", 0, 1));
        if (allowance.files == 0) {
            return fail(ErrorCode::BadFile, "It holds more files than the limit allows");
        }
        --allowance.files;
        const char *spelt = archive_entry_pathname(entry);
        const fs::path name = spelt != nullptr ? spelt : "";
        if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr
            && std::count(name.begin(), name.end(), ".git") == 0) {
            WARPGLASS_TRY(unpackEntry(reader, name, folder, allowance));
        }
    }
    return status == ARCHIVE_EOF ? Result<>() : fail(ErrorCode::BadFile, lastErrorOf(reader));
}

la_ssize_t appendBytes(archive * /*writer*/, void *target, const void *bytes, std::size_t count)
{
    static_cast<std::string *>(target)->append(static_cast<const char *>(bytes), count);
    return static_cast<la_ssize_t>(count);
}

bool addEntry(archive *writer, const std::string &name, const ArchiveEntry &contents)
{
    const ArchiveEntryHandle entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (contents.isExecutable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(contents.bytes));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    return archive_write_header(writer, entry.get()) >= ARCHIVE_WARN
           && archive_write_data(writer, contents.bytes.data(), contents.bytes.size())
                  == std::ssize(contents.bytes);
}

} // namespace

bool isArchive(const fs::path &path)
{
    const std::string extension = lowered(path.extension().string());
    return std::ranges::count(std::array{".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar"},
                              extension)
           != 0;
}

Result<> unpackArchive(const fs::path &archive, const fs::path &folder, ArchiveAllowance &allowance,
                       const Progress &progress)
{
    const Utf8Locale locale;
    const ArchiveHandle reader(archive_read_new(), archive_read_free);
    // Not all that libarchive has, since some filters start programs.
    for (const auto support :
         {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip,
          archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
          archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd}) {
        support(reader.get());
    }
    platform::makeFolder(folder);
    Result<> unpacked = archive_read_open_filename(reader.get(), archive.c_str(), 1 << 16) == ARCHIVE_OK
                            ? unpackEntries(reader.get(), folder, allowance, progress)
                            : fail(ErrorCode::BadFile, lastErrorOf(reader.get()));
    if (!unpacked && unpacked.error().code != ErrorCode::Stopped) {
        return fail(ErrorCode::BadFile, fmt::format("{} cannot be unpacked. {}.", archive.filename().string(),
                                                    unpacked.error().cause));
    }
    return unpacked;
}

Result<> writeZip(const std::string &path, const ArchiveEntries &entries)
{
    const Utf8Locale locale;
    std::string bytes;
    const ArchiveHandle writer(archive_write_new(), archive_write_free);
    archive_write_set_format_zip(writer.get());
    archive_write_set_bytes_in_last_block(writer.get(), 1);
    const bool isMade = archive_write_open(writer.get(), &bytes, nullptr, appendBytes, nullptr) == ARCHIVE_OK
                        && std::ranges::all_of(entries,
                                               [&writer](const auto &entry) {
                                                   return addEntry(writer.get(), entry.first, entry.second);
                                               })
                        && archive_write_close(writer.get()) == ARCHIVE_OK;
    return isMade ? platform::writeFile(path, bytes)
                  : fail(ErrorCode::BadFile,
                         fmt::format("Could not make {}: {}.", path, lastErrorOf(writer.get())));
}

} // namespace warpglass::tools
