#pragma once

#include "core/debug/SourceMap.h"

namespace warpglass::debug {

/// One lane's object: a variable, a part of one, or what a pointer leads to.
class LaneObject
{
public:
    /// Nothing if the frame's variable is not available. The context is that of the lane's warp, and both it
    /// and the variable must outlive the value.
    static std::optional<LaneObject> of(const SourceVariable &variable, const SourceFrame &frame,
                                        const Context &context, unsigned lane);

    /// A PTX register, as its type says. Nothing if it has no row.
    static std::optional<LaneObject> ofRegister(std::uint32_t index, const SourceFrame &frame,
                                                const Context &context, unsigned lane);

    /// A field or an element.
    LaneObject part(const Type &type, std::size_t offset) const;

    /// What a pointer or a reference leads to.
    std::optional<LaneObject> pointee() const;

    /// "1.5", "&out[3]", "{1, 2, …}". Nothing if its memory cannot be read.
    std::optional<std::string> text() const;

private:
    LaneObject(const Type &type, const Context &context, unsigned lane);

    static std::optional<LaneObject> inRegister(const Type &type, std::uint32_t index,
                                                const SourceFrame &frame, const Context &context,
                                                unsigned lane);
    std::optional<LaneObject> inVariable(const VariableLocation &location, const SourceFrame &frame) const;
    std::optional<std::uint64_t> addressIn(const std::string &reg, const SourceFrame &frame) const;
    std::optional<std::uint64_t> bits() const;
    std::optional<std::string> textWithin(int &budget) const;
    std::optional<std::string> partsText(int &budget) const;
    std::string pointerText(std::uint64_t address) const;

    const Type *m_type;
    const Context *m_context;
    unsigned m_lane;
    std::optional<std::uint64_t> m_address; ///< If it is in memory,
    std::vector<std::byte> m_bytes;         ///< and if it is not.
};

/// References are pointers to DWARF, but are shown as what they refer to.
bool isReference(const Type &type);

} // namespace warpglass::debug
