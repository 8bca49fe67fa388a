#pragma once

#include "core/tools/export/HostHelpers.h"
#include "core/tools/export/HostProgram.h"

namespace warpglass::tools {

/// A buffer as an exported program knows it.
struct ExportedBuffer
{
    const JobBuffer *buffer = nullptr;
    std::string type;   ///< Of an element.
    std::string host;   ///< "h_x".
    std::string device; ///< "d_x", or a variable's own name.
    std::string bytes;  ///< "1000 * sizeof(float)".
};

/// Writes the statements that give an exported program's data its values, and that show it afterwards.
class HostData
{
public:
    HostData(CodeWriter &code, const CppSpelling &spelling, HostHelpers &helpers,
             const std::vector<ExportedBuffer> &buffers);

    /// Fills a host array of zeros in the plainest way that gives the very bytes of the input.
    void fill(const ExportedBuffer &buffer, const std::string &programName);

    /// Sets the fields of a struct that starts as zeros.
    void assign(const std::string &target, const Type &type, const std::byte *bytes);

    /// Sets one of the pointers in a struct, or the pointer that `target` is.
    void assignPointer(const std::string &target, const Type &type, std::size_t at, const PointerSlot &slot);

    /// "d_x" or "d_x + 4", cast if it is not of the type that `pointer` needs.
    std::string address(const PointerSlot &slot, const Type &pointer) const;

    void print(const ExportedBuffer &buffer);

    /// Long lists of values. They are declared before main() and stand after it, out of the reader's way.
    std::string tableDeclarations;
    std::string tables;

    std::vector<std::pair<std::string, Buffer>> files;

private:
    std::string field(const std::string &target, const Type &type, const Column &column) const;
    std::string assignment(const std::string &target, const Type &type, const Column &column,
                           const std::string &value) const;
    void fillByColumn(const ExportedBuffer &buffer);
    void loop(std::size_t count, const std::vector<std::string> &statements);
    void loop(const ExportedBuffer &buffer, const std::string &value);
    bool fillEvenly(const ExportedBuffer &buffer);
    bool fillRandomly(const ExportedBuffer &buffer);
    std::string addTable(const std::string &type, const std::string &name,
                         const std::vector<std::string> &values);

    CodeWriter &m_code;
    const CppSpelling &m_spelling;
    HostHelpers &m_helpers;
    const std::vector<ExportedBuffer> &m_buffers;
    std::string m_index; ///< The loops' variable.
};

} // namespace warpglass::tools
