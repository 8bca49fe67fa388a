#include "core/tools/export/HostHelpers.h"

#include <array>

namespace warpglass::tools {
namespace {

/// `$` stands for the name.
struct Definition
{
    std::string_view name;
    std::string_view text;
};

constexpr std::array definitions{
    Definition{"CUDA_CHECK", R"cu(// Any CUDA call can fail, and says so only in what it returns.
#define $(call) \
    do { \
        const cudaError_t callError = (call); \
        if (callError != cudaSuccess) { \
            fprintf(stderr, "Line %d: %s\n", __LINE__, cudaGetErrorString(callError)); \
            exit(EXIT_FAILURE); \
        } \
    } while (false)
)cu"},
    Definition{"hostZeros", R"cu(// Host memory that starts as zeros.
template <class Element>
Element *$(size_t elementCount)
{
    void *hostMemory = calloc(elementCount + 1, sizeof(Element));
    if (!hostMemory) {
        fprintf(stderr, "The host is out of memory.\n");
        exit(EXIT_FAILURE);
    }
    return (Element *)hostMemory;
}
)cu"},
    Definition{"fieldAt", R"cu(// A field that the host cannot reach by name.
template <class FieldType, class Owner>
FieldType &$(Owner &fieldOwner, size_t byteOffset)
{
    return *(FieldType *)((char *)&fieldOwner + byteOffset);
}
)cu"},
    Definition{"nextRandom",
               R"cu(// A number from 0 up to 1, with so many bits, from the SplitMix64 generator.
static double $(unsigned long long &randomState, int bitCount)
{
    unsigned long long mixed = randomState += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return ldexp((double)((mixed ^ (mixed >> 31)) >> (64 - bitCount)), -bitCount);
}
)cu"},
    Definition{"loadBytes", R"cu(static void $(const char *fileName, void *hostMemory, size_t byteCount)
{
    FILE *dataFile = fopen(fileName, "rb");
    if (!dataFile || fread(hostMemory, 1, byteCount, dataFile) != byteCount) {
        fprintf(stderr, "Could not read %s from the current folder.\n", fileName);
        exit(EXIT_FAILURE);
    }
    fclose(dataFile);
}
)cu"},
    Definition{
        "saveBytes",
        R"cu(static void $(const char *folderName, const char *fileName, const void *hostMemory, size_t byteCount)
{
    char filePath[4096];
    snprintf(filePath, sizeof filePath, "%s/%s", folderName, fileName);
    FILE *dataFile = fopen(filePath, "wb");
    if (!dataFile || fwrite(hostMemory, 1, byteCount, dataFile) != byteCount || fclose(dataFile) != 0) {
        perror(filePath);
        exit(EXIT_FAILURE);
    }
}
)cu"},
};

const Definition &definitionOf(HostHelpers::Helper helper)
{
    return definitions.at(static_cast<std::size_t>(helper));
}

} // namespace

HostHelpers::HostHelpers(const CppSpelling &spelling)
    : m_spelling(spelling)
{}

std::string HostHelpers::use(Helper helper)
{
    m_used.insert(helper);
    return m_spelling.global(definitionOf(helper).name);
}

std::string HostHelpers::text() const
{
    std::string all;
    for (const Helper helper : m_used) {
        std::string text(definitionOf(helper).text);
        all += text.replace(text.find('$'), 1, m_spelling.global(definitionOf(helper).name)) + '\n';
    }
    return all;
}

} // namespace warpglass::tools
