#pragma once

#include "core/tools/export/CppSpelling.h"

namespace warpglass::tools {

/// The small functions that stand before an exported program's main(). Only those that it calls are written.
class HostHelpers
{
public:
    enum class Helper { Check, Allocate, FieldAt, Random, Load, Save };

    explicit HostHelpers(const CppSpelling &spelling);

    /// The helper's name.
    std::string use(Helper helper);

    std::string text() const;

private:
    const CppSpelling &m_spelling;
    std::set<Helper> m_used;
};

} // namespace warpglass::tools
