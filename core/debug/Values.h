#pragma once

#include "core/debug/SourceMap.h"
#include "core/debug/WrittenMemory.h"
#include "core/formula/WideNumber.h"

namespace warpglass::debug {

/// All that one lane can read. The context is that of its warp.
struct LaneMemory
{
    const Context *context = nullptr;
    const WrittenMemory *written = nullptr;
    unsigned lane = 0;
};

struct LaneNumber
{
    WideNumber value;
    ScalarKind kind = ScalarKind::Int64;
};

/// One lane's object: a variable, a part of one, or what a pointer leads to.
class LaneObject
{
public:
    /// Nothing if the frame's variable is not available. It and what `memory` points to must outlive the
    /// object.
    static std::optional<LaneObject> of(const SourceVariable &variable, const SourceFrame &frame,
                                        LaneMemory memory);

    /// A PTX register, as its type says. Nothing if it has no row.
    static std::optional<LaneObject> ofRegister(std::uint32_t index, const SourceFrame &frame,
                                                LaneMemory memory);

    static LaneObject at(std::uint64_t address, const Type &type, LaneMemory memory);

    /// A field or an element.
    LaneObject part(const Type &type, std::size_t offset) const;

    /// What a pointer or a reference leads to.
    std::optional<LaneObject> pointee() const;

    /// Of an array or a pointer.
    std::optional<LaneObject> element(std::int64_t index) const;

    /// Of a struct, or of one that it points to.
    std::optional<LaneObject> member(std::string_view name) const;

    /// Nothing unless it is a scalar or a pointer that has been set.
    std::optional<LaneNumber> number() const;

    /// Whether it lies in memory that nothing has written.
    bool isUnset() const;

    /// "1.5", "&out[3]", "{1, 2, …}". Nothing if its memory cannot be read.
    std::optional<std::string> text() const;

private:
    LaneObject(const Type &type, LaneMemory memory);

    static std::optional<LaneObject> inRegister(const Type &type, std::uint32_t index,
                                                const SourceFrame &frame, LaneMemory memory);
    std::optional<LaneObject> inVariable(const VariableLocation &location, const SourceFrame &frame) const;
    std::optional<std::uint64_t> addressIn(const std::string &reg, const SourceFrame &frame) const;
    std::optional<std::uint64_t> bits() const;
    std::optional<std::string> textWithin(int &budget) const;
    std::optional<std::string> partsText(int &budget) const;
    std::string pointerText(std::uint64_t address) const;

    const Type *m_type;
    LaneMemory m_memory;
    std::optional<std::uint64_t> m_address; ///< If it is in memory,
    std::vector<std::byte> m_bytes;         ///< and if it is not.
};

/// References are pointers to DWARF, but are shown as what they refer to.
bool isReference(const Type &type);

} // namespace warpglass::debug
