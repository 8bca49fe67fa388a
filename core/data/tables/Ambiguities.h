#pragma once

#include "core/data/tables/Rows.h"
#include "core/data/tables/TableLayout.h"

namespace warpglass {

/// Another way to read a table, which stays open until some row rules it out.
class Ambiguity
{
public:
    virtual ~Ambiguity() = default;

    /// Takes each row of values in turn. Returns false once the row has ruled it out.
    virtual bool survives(const RowReader &row) = 0;

    /// What to say if it survived all rows. Empty if nothing in them spoke for it.
    virtual std::optional<TableProblem> problem() const = 0;
};

/// Those that neither the layout nor the options have settled, the most basic first.
std::vector<std::unique_ptr<Ambiguity>> ambiguitiesOf(const TableLayout &layout, const TableText &source,
                                                      const TableOptions &options);

/// The choice that takes each row for one number, whatever commas or spaces it has.
TableChoice oneColumnChoice(TableOptions options, DecimalSign decimal);

} // namespace warpglass
