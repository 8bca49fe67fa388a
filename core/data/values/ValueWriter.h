#pragma once

#include "core/base/Progress.h"
#include "core/data/tables/TableReading.h"
#include "core/data/values/Value.h"
#include "core/formula/Formula.h"
#include "core/model/Buffer.h"

#include <unordered_map>

namespace warpglass {

/// The element that a fill has reached, as its formulas see it.
struct ElementPosition
{
    double i = 0;
    double x = 0;
    double y = 0;
    double z = 0;
    Random random{0}; ///< For rand().
};

/// A pointer inside a value, before any buffer has a place.
struct PointerRequest
{
    std::size_t at = 0;       ///< In bytes from the start of the argument or buffer.
    std::string buffer;       ///< The buffer that it points into.
    std::uint64_t offset = 0; ///< In that buffer's elements.
    std::string fill;         ///< Set if the value describes that buffer, and does not merely name it.
    const Type *pointee = nullptr;
    bool isViewed = false; ///< It is reached through a view. If nothing gives it a type, it holds floats.
};

/// What a value needs, besides a type, to become bytes.
struct ValueContext
{
    std::string name; ///< Of the argument or buffer. Errors begin with it, and it seeds random numbers.
    NameLookup lookup;
    std::string dataFolder;
    Progress progress;
    std::uint64_t maxBytes = maxBufferBytes;

    /// Told of each pointer that is not null.
    std::function<Result<>(const PointerRequest &)> onPointer;

    /// Told how each table was read. May be empty.
    std::function<void(const TableReading &)> onTable;
};

/// Writes values as the device lays them out, into bytes that start as zeros.
class ValueWriter
{
public:
    /// Whether `bytes` are one `type`, as an argument is, or an array of them.
    enum class Layout { Single, Elements };

    ValueWriter(const ValueContext &context, const Type &type, Layout layout, std::span<std::byte> bytes);

    /// Lets formulas use the index, and one number stand for all the numbers of a struct.
    void setPosition(ElementPosition *position) { m_position = position; }

    /// Writes a value of `type` at a byte offset. An error names the field.
    Result<> write(const Value &value, const Type &type, std::size_t at);

    /// Whether anything written so far depended on the position, or was a pointer.
    bool varies() const { return m_varies; }

private:
    Result<> writeScalar(const Value &value, const Type &type, std::size_t at);
    Result<> writeStruct(const Value &value, const Type &type, std::size_t at);
    Result<> writeFieldsByName(const Value &value, const Type &type, std::size_t at);
    Result<> writeArray(const Value &value, const Type &type, std::size_t at);
    Result<> writeEverywhere(const Value &value, const Type &type, std::size_t at);
    Result<> writePointer(const Value &value, const Type &type, std::size_t at);
    Result<WideNumber> evaluate(std::string_view text);
    Result<WideNumber> evaluateInteger(std::string_view text);
    std::string pathOf(const Type &type, std::size_t at) const;
    tl::unexpected<Error> refuse(const Type &type, std::size_t at, std::string cause,
                                 std::string hint = {}) const;

    const ValueContext &m_context;
    const Type &m_type;
    Layout m_layout;
    std::span<std::byte> m_bytes;
    ElementPosition *m_position = nullptr;
    std::unordered_map<std::string_view, Formula> m_formulas;
    bool m_varies = false;
};

bool holdsPointers(const Type &type);

/// The innermost elements of an array, or the type itself.
const Type &baseOf(const Type &type);

} // namespace warpglass
