#pragma once

#include "core/data/tables/TableOptions.h"
#include "core/model/Column.h"

namespace warpglass {

/// Where a cell is in a table's text, counted from 1.
struct CellPlace
{
    std::size_t row = 0;
    std::size_t column = 0;
};

/// An error about a cell of a file.
Error errorAt(CellPlace place, std::string cause, std::string hint = {});

/// Reads the cells of one table. Whether the comma in "1,234" is a decimal sign follows from the other cells,
/// so the values are good only once finish() has passed.
class CellReader
{
public:
    /// With semicolons between the cells, a comma in a float is a decimal sign unless another cell has a
    /// point. Once `decimal` is given, the other sign may group thousands.
    CellReader(Separator separator, std::optional<DecimalSign> decimal);

    Result<> read(std::string_view cell, CellPlace place, const Column &column, std::byte *element);
    Result<> finish() const;

    /// The one that was given, or that the cells so far have shown.
    DecimalSign decimal() const;

private:
    struct CellSample
    {
        std::string text;
        CellPlace place;
    };

    Result<> readRespelt(std::string_view cell, CellPlace place, const Column &column, std::byte *element);
    void notePoint(std::string_view cell, CellPlace place, const Column &column);

    Separator m_separator;
    std::optional<DecimalSign> m_decimal;
    bool m_hasClearPoint = false;
    bool m_hasWholeNumber = false;
    std::optional<CellSample> m_point;
    std::optional<CellSample> m_clearComma;
    std::optional<CellSample> m_ambiguousComma;
};

} // namespace warpglass
