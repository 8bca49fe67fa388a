#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/ArchiveHandle.h"
#include "core/data/files/Formats.h"

#include <filesystem>

namespace warpglass {

namespace {

constexpr std::string_view memberExtension = ".npy";
constexpr std::size_t maxArrays = 65'536;

/// Goes through the arrays of a .npz file, which is a zip archive of .npy files.
class NpzReader
{
public:
    explicit NpzReader(const std::string &path)
    {
        archive_read_support_format_zip_seekable(m_archive.get());
        m_status = archive_read_open_filename(m_archive.get(), path.c_str(), 1 << 16);
    }

    /// The next array's name. Empty at the end, or if the file is damaged.
    std::optional<std::string> next()
    {
        archive_entry *entry = nullptr;
        while (m_status >= ARCHIVE_WARN && m_status != ARCHIVE_EOF) {
            m_status = archive_read_next_header(m_archive.get(), &entry);
            const bool hasEntry = m_status == ARCHIVE_OK || m_status == ARCHIVE_WARN;
            const char *spelt = hasEntry ? archive_entry_pathname(entry) : "";
            if (spelt == nullptr) {
                m_status = ARCHIVE_FAILED;
            } else if (const std::string_view name = spelt; name.ends_with(memberExtension)) {
                m_size = archive_entry_size(entry);
                return std::string(name.substr(0, name.size() - memberExtension.size()));
            }
        }
        return std::nullopt;
    }

    Result<std::vector<std::string>> names() &&
    {
        std::vector<std::string> all;
        for (auto name = next(); name; name = next()) {
            if (all.size() == maxArrays) {
                return fail(ErrorCode::BadFile,
                            fmt::format("It holds more than {}.", countText(maxArrays, "array")));
            }
            all.push_back(*name);
        }
        if (m_status != ARCHIVE_EOF || all.empty()) {
            return fail(ErrorCode::BadFile, "This is not a whole .npz file with an array in it.",
                        "Write it with numpy.savez().");
        }
        return all;
    }

    /// The array that next() has named.
    Result<Buffer> readArray(const ImportRequest &request)
    {
        const auto remaining = [this] { return m_size - m_position; };
        auto buffer =
            readNpy({remaining, std::bind_front(&NpzReader::read, this, request.progress)}, request);
        // The checksum is compared at the member's end.
        char beyond = 0;
        return !buffer || archive_read_data(m_archive.get(), &beyond, 1) == 0 ? buffer : damaged();
    }

private:
    tl::unexpected<Error> damaged() const
    {
        return fail(ErrorCode::BadFile,
                    fmt::format("It cannot be unpacked: {}.", trimmed(lastErrorOf(m_archive.get()))));
    }

    Result<> read(const Progress &progress, std::span<std::byte> bytes)
    {
        constexpr std::size_t stepBytes = 8 << 20;
        while (!bytes.empty()) {
            WARPGLASS_TRY(progress.reach("Unpacking", m_position, m_size));
            const la_ssize_t got =
                archive_read_data(m_archive.get(), bytes.data(), std::min(bytes.size(), stepBytes));
            if (got <= 0 || std::cmp_greater(got, m_size - m_position)) {
                return damaged();
            }
            bytes = bytes.subspan(got);
            m_position += got;
        }
        return {};
    }

    Utf8Locale m_locale;
    ArchiveHandle m_archive{archive_read_new(), archive_read_free};
    int m_status = ARCHIVE_OK;
    std::uint64_t m_size = 0;
    std::uint64_t m_position = 0;
};

Result<Buffer> readChosenArray(const ImportRequest &request)
{
    const auto names = NpzReader(request.path).names();
    WARPGLASS_TRY(names);
    std::string wanted = request.array.named;
    if (wanted.empty()) {
        wanted = names->size() == 1 ? names->front() : request.array.buffer;
    }
    if (std::ranges::count(*names, wanted) == 0) {
        return fail(ErrorCode::BadFile, fmt::format("It has no array {}.", quotedText(wanted)),
                    fmt::format("Name one after a colon, as in FILE.npz:{}. It has: {}.", names->front(),
                                listText(*names)));
    }
    NpzReader reader(request.path);
    while (reader.next().value_or(wanted) != wanted) {
    }
    return reader.readArray(request);
}

class NpzWriter
{
public:
    explicit NpzWriter(FileWriter &file)
        : m_file(file)
    {}

    Result<> write(std::span<const Buffer> buffers, const Progress &progress)
    {
        archive_write_set_format_zip(m_archive.get());
        archive_write_zip_set_compression_store(m_archive.get());
        archive_write_set_bytes_in_last_block(m_archive.get(), 1);
        WARPGLASS_TRY(check(archive_write_open(m_archive.get(), this, nullptr, forward, nullptr)));
        const auto writeData = [this](std::span<const std::byte> bytes) {
            return check(archive_write_data(m_archive.get(), bytes.data(), bytes.size()));
        };
        for (const Buffer &buffer : buffers) {
            const ArchiveEntryHandle entry(archive_entry_new(), archive_entry_free);
            archive_entry_set_pathname(entry.get(),
                                       fmt::format("{}{}", buffer.name, memberExtension).c_str());
            archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
            WARPGLASS_TRY(check(archive_write_header(m_archive.get(), entry.get())));
            WARPGLASS_TRY(writeNpy(buffer, writeData, progress));
        }
        return check(archive_write_close(m_archive.get()));
    }

private:
    static la_ssize_t forward(archive * /*handle*/, void *writer, const void *bytes, std::size_t count)
    {
        auto &self = *static_cast<NpzWriter *>(writer);
        self.m_written = self.m_written.and_then(
            [&] { return self.m_file.write(std::span(static_cast<const std::byte *>(bytes), count)); });
        return self.m_written ? static_cast<la_ssize_t>(count) : -1;
    }

    Result<> check(la_ssize_t status) const
    {
        WARPGLASS_TRY(m_written);
        return status >= 0 ? Result<>() : fail(ErrorCode::BadFile, lastErrorOf(m_archive.get()) + '.');
    }

    FileWriter &m_file;
    Result<> m_written;
    Utf8Locale m_locale;
    ArchiveHandle m_archive{archive_write_new(), archive_write_free};
};

} // namespace

Result<Buffer> importNpz(const ImportRequest &request)
{
    WARPGLASS_TRY(FileReader(request.path, request.progress).open());
    auto buffer = readChosenArray(request);
    return buffer ? std::move(buffer) : request.refuse(buffer.error());
}

Result<> exportNpz(std::span<const Buffer> buffers, const std::string &path, FileWriter &file,
                   const Progress &progress)
{
    const auto names = NpzReader(path).names();
    if (!names && FileReader(path, {}).open() && !std::filesystem::is_empty(path)) {
        return fail(ErrorCode::BadFile,
                    fmt::format("{} cannot be read, so replacing it may lose arrays.", path),
                    "Choose another name, or delete the file first.");
    }
    std::vector<std::string> others = names.value_or(std::vector<std::string>());
    std::erase_if(others, [buffers](const std::string &name) {
        return std::ranges::count(buffers, name, &Buffer::name) > 0;
    });
    if (!others.empty()) {
        return fail(ErrorCode::BadFile, fmt::format("Replacing {} would lose {}.", path, listText(others)),
                    "Choose another name, or delete the file first.");
    }
    return NpzWriter(file).write(buffers, progress);
}

} // namespace warpglass
