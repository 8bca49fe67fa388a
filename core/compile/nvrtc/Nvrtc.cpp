#include "core/compile/nvrtc/Nvrtc.h"

#include "core/base/Containers.h"
#include "core/platform/DynamicLibrary.h"
#include "core/platform/Files.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>

namespace warpglass::compile {

struct Nvrtc::Api
{
    decltype(&nvrtcGetErrorString) errorString = nullptr;
    decltype(&nvrtcGetNumSupportedArchs) architectureCount = nullptr;
    decltype(&nvrtcGetSupportedArchs) architectures = nullptr;
    decltype(&nvrtcCreateProgram) create = nullptr;
    decltype(&nvrtcDestroyProgram) destroy = nullptr;
    decltype(&nvrtcAddNameExpression) addName = nullptr;
    decltype(&nvrtcCompileProgram) compile = nullptr;
    decltype(&nvrtcGetLoweredName) loweredName = nullptr;
    decltype(&nvrtcGetProgramLogSize) logSize = nullptr;
    decltype(&nvrtcGetProgramLog) log = nullptr;
    decltype(&nvrtcGetPTXSize) ptxSize = nullptr;
    decltype(&nvrtcGetPTX) ptx = nullptr;
    decltype(&nvrtcGetCUBINSize) cubinSize = nullptr;
    decltype(&nvrtcGetCUBIN) cubin = nullptr;

    bool resolve(const platform::DynamicLibrary &library)
    {
        return std::ranges::min({
            library.resolve("nvrtcGetErrorString", errorString),
            library.resolve("nvrtcGetNumSupportedArchs", architectureCount),
            library.resolve("nvrtcGetSupportedArchs", architectures),
            library.resolve("nvrtcCreateProgram", create),
            library.resolve("nvrtcDestroyProgram", destroy),
            library.resolve("nvrtcAddNameExpression", addName),
            library.resolve("nvrtcCompileProgram", compile),
            library.resolve("nvrtcGetLoweredName", loweredName),
            library.resolve("nvrtcGetProgramLogSize", logSize),
            library.resolve("nvrtcGetProgramLog", log),
            library.resolve("nvrtcGetPTXSize", ptxSize),
            library.resolve("nvrtcGetPTX", ptx),
            library.resolve("nvrtcGetCUBINSize", cubinSize),
            library.resolve("nvrtcGetCUBIN", cubin),
        });
    }
};

namespace {

using SizeGetter = nvrtcResult (*)(nvrtcProgram, std::size_t *);
using DataGetter = nvrtcResult (*)(nvrtcProgram, char *);

template <class Bytes>
Bytes bytesOf(nvrtcProgram program, SizeGetter getSize, DataGetter getData)
{
    std::size_t size = 0;
    getSize(program, &size);
    Bytes bytes(size, {});
    if (size > 0) {
        getData(program, reinterpret_cast<char *>(bytes.data()));
    }
    return bytes;
}

std::string textOf(nvrtcProgram program, SizeGetter getSize, DataGetter getData)
{
    auto text = bytesOf<std::string>(program, getSize, getData);
    std::erase(text, '\0');
    return text;
}

template <class Item, class Projection = std::identity>
std::vector<const char *> cStrings(const std::vector<Item> &items, Projection member = {})
{
    return mapped(items, [member](const Item &item) { return std::invoke(member, item).c_str(); });
}

std::vector<std::string> optionsOf(const BuildInput &input)
{
    std::vector<std::string> options = input.options;
    if (!input.precompiledHeader.empty()) {
        const char *verb = platform::pathExists(input.precompiledHeader) ? "use" : "create";
        options.push_back(fmt::format("--{}-pch={}", verb, input.precompiledHeader.string()));
    }
    return options;
}

} // namespace

Result<Nvrtc> Nvrtc::load(const Installation &installation)
{
    // NVRTC opens its builtins by their bare name, which fails outside the system's path unless they are
    // loaded.
    const auto library =
        platform::DynamicLibrary::open(installation.builtins, ErrorCode::NoCompiler).and_then([&](auto) {
            return platform::DynamicLibrary::open(installation.library, ErrorCode::NoCompiler);
        });
    if (!library) {
        return fail(ErrorCode::NoCompiler, "NVRTC cannot be loaded: " + library.error().cause, installHint());
    }
    Api api;
    if (!api.resolve(*library)) {
        return fail(ErrorCode::NoCompiler,
                    fmt::format("{} lacks functions that NVRTC has.", installation.library.string()),
                    installHint());
    }
    Nvrtc nvrtc;
    nvrtc.m_installation = installation;
    nvrtc.m_api = std::make_shared<Api>(api);
    return nvrtc;
}

std::vector<Version> Nvrtc::architectures() const
{
    int count = 0;
    m_api->architectureCount(&count);
    std::vector<int> numbers(count);
    m_api->architectures(numbers.data());
    std::ranges::sort(numbers);
    return mapped(numbers, [](int number) { return Version{number / 10, number % 10}; });
}

BuildOutput Nvrtc::build(const BuildInput &input) const
{
    const auto names = cStrings(input.headers, &SourceFile::path);
    const auto texts = cStrings(input.headers, &SourceFile::text);
    const std::string text = input.prelude + input.source.text;
    nvrtcProgram program = nullptr;
    nvrtcResult status = m_api->create(&program, text.c_str(), input.source.path.c_str(),
                                       static_cast<int>(names.size()), texts.data(), names.data());
    if (status != NVRTC_SUCCESS) {
        return {.log = fmt::format("nvrtc: error: {}", m_api->errorString(status))};
    }
    const std::unique_ptr<nvrtcProgram, decltype(m_api->destroy)> owner(&program, m_api->destroy);

    for (const std::string &expression : input.nameExpressions) {
        m_api->addName(program, expression.c_str());
    }
    const std::vector<std::string> optionTexts = optionsOf(input);
    const auto options = cStrings(optionTexts);
    status = m_api->compile(program, static_cast<int>(options.size()), options.data());

    BuildOutput output{.succeeded = status == NVRTC_SUCCESS,
                       .log = textOf(program, m_api->logSize, m_api->log)};
    if (!output.succeeded) {
        if (status != NVRTC_ERROR_COMPILATION && status != NVRTC_ERROR_INVALID_OPTION) {
            output.log += fmt::format("\nnvrtc: error: {}", m_api->errorString(status));
        }
        return output;
    }
    output.ptx = textOf(program, m_api->ptxSize, m_api->ptx);
    output.cubin = bytesOf<std::vector<std::byte>>(program, m_api->cubinSize, m_api->cubin);
    for (const std::string &expression : input.nameExpressions) {
        const char *symbol = nullptr;
        m_api->loweredName(program, expression.c_str(), &symbol);
        output.loweredNames.emplace_back(symbol != nullptr ? symbol : "");
    }
    return output;
}

} // namespace warpglass::compile
