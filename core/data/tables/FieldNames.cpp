#include "core/data/tables/FieldNames.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/tables/CellKinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace warpglass {
namespace {

using PlacesByName = std::map<std::string, std::vector<std::size_t>>;

/// Every place of each name: as it is spelt, and else in lower case.
PlacesByName placesOf(const std::vector<std::string> &names)
{
    PlacesByName exact;
    PlacesByName inAnyCase;
    for (std::size_t place = 0; place < names.size(); ++place) {
        exact[names[place]].push_back(place);
        inAnyCase[lowered(names[place])].push_back(place);
    }
    exact.merge(inAnyCase);
    exact.erase("");
    return exact;
}

/// CUDA keeps the bits of a small float in a member __x.
Result<> checkNoBits(const std::vector<std::string> &names, const std::vector<Column> &columns)
{
    const auto bits = std::ranges::find_if(
        names, [](const std::string &name) { return name == "__x" || name.ends_with(".__x"); });
    const auto column = std::ranges::find_if(columns, isSmallFloat, &Column::scalar);
    if (bits == names.end() || column == columns.end()) {
        return {};
    }
    return fail(ErrorCode::BadFile,
                fmt::format("The column {} holds the bits of {}, and not its numbers.", quotedText(*bits),
                            nameOf(column->scalar)),
                "Write the numbers, or put the bits in a .bin file.");
}

/// The one field that a name in a header stands for, if there is just one.
std::optional<std::string> fieldIn(std::string_view name, const std::set<std::string> &fields)
{
    std::string bare = lowered(withoutUnit(name));
    if (fields.contains(bare)) {
        return bare;
    }
    // In "x/m", what follows the slash is a unit.
    const std::string_view words = std::string_view(bare).substr(0, bare.find('/'));
    std::set<std::string> found;
    for (std::size_t start = 0; start < words.size();) {
        const std::size_t end = std::min(words.find_first_of(" _.:-#", start), words.size());
        if (const std::string word(words.substr(start, end - start)); fields.contains(word)) {
            found.insert(word);
        }
        start = end + 1;
    }
    return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

tl::unexpected<Error> failToMatch(const Column &moved, const Column *missing, const Column *repeated)
{
    return fail(ErrorCode::BadFile,
                missing ? fmt::format("There is a column {}, but none called {}.", quotedText(moved.path),
                                      quotedText(missing->path))
                        : fmt::format("There is more than one column {}.", quotedText(repeated->path)),
                "Name the columns as the struct names its fields.");
}

} // namespace

Result<std::vector<std::size_t>> matchColumns(const std::vector<std::string> &names,
                                              const std::vector<Column> &columns)
{
    WARPGLASS_TRY(checkNoBits(names, columns));
    const PlacesByName placesByName = placesOf(names);
    std::vector<std::size_t> places;
    const Column *missing = nullptr;
    const Column *moved = nullptr;
    const Column *repeated = nullptr;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const Column &column = columns[index];
        const auto found =
            placesByName.find(placesByName.contains(column.path) ? column.path : lowered(column.path));
        if (found == placesByName.end()) {
            missing = missing ? missing : &column;
            continue;
        }
        // A row may hold several elements, one after the other.
        const std::vector<std::size_t> &all = found->second;
        const bool fitsRow =
            all.size() > 1 ? names.size() % columns.size() == 0 : names.size() == columns.size();
        moved = std::ranges::count(all, index) > 0 && fitsRow ? moved : &column;
        repeated = all.size() > 1 ? &column : repeated;
        places.push_back(all.front());
    }
    if (moved && (missing || repeated)) {
        return failToMatch(*moved, missing, repeated);
    }
    return missing || repeated ? std::vector<std::size_t>() : places;
}

Result<std::vector<std::size_t>> matchHeader(std::vector<std::string> names,
                                             const std::vector<Column> &columns)
{
    WARPGLASS_TRY(checkNoBits(names, columns));
    std::set<std::string> fields;
    for (const Column &column : columns) {
        fields.insert(lowered(column.path));
    }
    if (fields.contains("")) {
        return matchColumns(names, columns);
    }
    const PlacesByName named = placesOf(names);
    for (std::string &name : names) {
        const auto field = fields.contains(lowered(name)) ? std::nullopt : fieldIn(name, fields);
        if (field && !named.contains(*field)) {
            name = *field;
        }
    }
    return matchColumns(names, columns);
}

} // namespace warpglass
