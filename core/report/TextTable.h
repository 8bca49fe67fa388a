#pragma once

#include <string>
#include <vector>

namespace warpglass {

/// Text in aligned columns. A row of one cell spans them.
class TextTable
{
public:
    /// How the columns after the first are aligned.
    enum class Alignment { Left, Right };

    explicit TextTable(Alignment alignment = Alignment::Left)
        : m_alignment(alignment)
    {}

    void addRow(std::vector<std::string> cells) { m_rows.push_back(std::move(cells)); }

    std::string text(std::string_view indent = {}) const;

    /// Of several rows, the first is the heading.
    std::string html() const;

private:
    Alignment m_alignment;
    std::vector<std::vector<std::string>> m_rows;
};

} // namespace warpglass
