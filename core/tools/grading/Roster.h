#pragma once

#include "core/base/Error.h"
#include "core/tools/grading/Students.h"

#include <map>
#include <vector>

namespace warpglass::tools {

/// Who is in the class: Moodle's grading worksheet, Canvas's or Blackboard's gradebook, GitHub Classroom's
/// roster, or any table of names.
struct Roster
{
    using Row = std::vector<std::string>;

    LearningSystem system = LearningSystem::None;
    Row header;                    ///< Empty if the table has none.
    Row pointsPossible;            ///< Canvas's second heading.
    std::vector<Row> rows;         ///< As wide as the header.
    std::vector<Student> students; ///< For each row.

    /// The row of one who has handed in through `origin`. Nothing if there is none, or more than one.
    std::optional<std::size_t> find(const Student &student, LearningSystem origin) const;

    /// Nothing if there is no column of that name.
    std::optional<std::size_t> column(std::string_view name) const;

    /// All the ways in which the rows spell their students. Nothing stands for a way that several share.
    std::map<std::string, std::optional<std::size_t>> rowsByKey;
};

constexpr std::uint64_t maxRosterBytes = 16 << 20;

Result<Roster> loadRoster(const std::string &path);

} // namespace warpglass::tools
