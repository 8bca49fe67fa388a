#include "core/compile/nvrtc/HeaderCache.h"

#include "core/platform/Host.h"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

namespace warpglass::compile {
namespace {

constexpr Version firstWithPrecompiledHeaders{12, 8};

/// A full disk would fail the compile, so nothing is precompiled with less room than this.
constexpr std::uintmax_t neededRoom = 2ULL << 30;

/// Only the toolkit's headers are precompiled. NVRTC would not notice a change to one that it got as text.
std::string preludeFor(const std::vector<std::string> &headers, const std::string &sourcePath)
{
    std::ostringstream prelude;
    for (const std::string &header : headers) {
        prelude << "#include <" << header << ">\n";
    }
    prelude << "#pragma nv_hdrstop\n#line 1 " << std::quoted(sourcePath) << '\n';
    return prelude.str();
}

} // namespace

void HeaderCache::apply(const std::vector<std::string> &headers, Version compiler,
                        std::initializer_list<BuildInput *> builds)
{
    if (headers.empty() || compiler < firstWithPrecompiledHeaders) {
        return;
    }
    std::vector<std::string> key = headers;
    for (BuildInput *build : builds) {
        // The headers come first even in a build that precompiles nothing, so that every build agrees.
        build->prelude = preludeFor(headers, build->source.path);
        key.push_back(build->source.path);
        key.insert(key.end(), build->options.begin(), build->options.end());
    }
    if (std::exchange(m_key, key) != key) {
        m_folder.reset();
        return;
    }
    if (!m_folder) {
        auto folder = platform::ScratchFolder::create();
        std::error_code unknown;
        if (!folder || std::filesystem::space(folder->path(), unknown).available < neededRoom
            || platform::fileSizeLimit() < neededRoom) {
            return;
        }
        m_folder.emplace(std::move(*folder));
    }
    int number = 0;
    for (BuildInput *build : builds) {
        build->precompiledHeader = m_folder->path() / fmt::format("{}.pch", ++number);
    }
}

} // namespace warpglass::compile
