#include "core/tools/grading/Roster.h"

#include "core/base/Text.h"
#include "core/data/files/SourceFiles.h"
#include "core/data/tables/Rows.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <ranges>

namespace warpglass::tools {
namespace {

using Row = Roster::Row;

/// By the first line, since a table of names has no numbers to go by.
Separator separatorOf(std::string_view text)
{
    // Of the line that has most, since a title above the heading has none.
    const auto countOf = [head = text.substr(0, 2000)](Separator separator) {
        std::ptrdiff_t most = 0;
        for (const auto line : std::views::split(head, '\n')) {
            most = std::max(most, std::ranges::count(line, static_cast<char>(separator)));
        }
        return most;
    };
    return std::ranges::max({Separator::Comma, Separator::Semicolon, Separator::Tab}, {}, countOf);
}

Result<std::vector<Row>> rowsOf(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with("sep=")) {
        text = trimmed(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
    }
    RowReader reader(text, separatorOf(text));
    std::vector<Row> rows;
    Result<bool> found;
    while ((found = reader.nextFilled()) && *found) {
        std::ranges::transform(reader.cells(), std::back_inserter(rows.emplace_back()),
                               [](std::string_view cell) { return printableName(std::string(cell)); });
    }
    WARPGLASS_TRY(found);
    return rows;
}

bool isHeading(const std::string &cell)
{
    static const QRegularExpression words("^((first|last|full|sur|user|given|family|student|github|sis)*("
                                          "name|id|identifier|login|email|emailaddress)|student)$");
    return words.match(QString::fromStdString(nameKeyOf(cell))).hasMatch();
}

void dropTitles(std::vector<Row> &rows)
{
    constexpr std::ptrdiff_t mostTitles = 10;
    const auto end = rows.begin() + std::min(mostTitles, std::ssize(rows));
    const auto heading =
        std::find_if(rows.begin(), end, [](const Row &row) { return std::ranges::any_of(row, isHeading); });
    const auto isTitle = [](const Row &row) { return std::ranges::count(row, "") + 1 >= std::ssize(row); };
    if (heading != end && std::all_of(rows.begin(), heading, isTitle)) {
        rows.erase(rows.begin(), heading);
    }
}

std::string participantNumberIn(const std::string &cell)
{
    return QRegularExpression(R"(^\D+(\d+)$)").match(QString::fromStdString(cell)).captured(1).toStdString();
}

/// In any language, a worksheet's first column is a word and a number, and it has many others.
bool isMoodleWorksheet(const std::vector<Row> &rows)
{
    constexpr std::size_t fewestColumns = 7;
    const auto isParticipant = [&rows](const Row &row) {
        const std::string number = participantNumberIn(row.front());
        return !number.empty()
               && rows.back().front().starts_with(row.front().substr(0, row.front().size() - number.size()));
    };
    return rows.size() > 1 && rows.front().size() >= fewestColumns && !isParticipant(rows.front())
           && std::all_of(rows.begin() + 1, rows.end(), isParticipant);
}

LearningSystem systemOf(const Roster &roster)
{
    if (roster.column("SIS Login ID") && roster.column("ID")) {
        return LearningSystem::Canvas;
    }
    if (roster.column("github_username")) {
        return LearningSystem::GitHubClassroom;
    }
    return roster.column("Username") && roster.column("Last Name") ? LearningSystem::Blackboard
                                                                   : LearningSystem::None;
}

Student studentIn(const Row &row, const Roster &roster)
{
    const auto cell = [&](std::initializer_list<const char *> names) {
        for (const char *name : names) {
            if (const auto place = roster.column(name); place && !row[*place].empty()) {
                return row[*place];
            }
        }
        return std::string();
    };
    if (roster.system == LearningSystem::Moodle) {
        return {participantNumberIn(row.front()), row[1]};
    }
    const std::string parts(
        trimmed(cell({"First Name", "Given Name"}) + ' ' + cell({"Last Name", "Surname", "Family Name"})));
    const std::string name = parts.empty() ? cell({"Student", "Name", "Full Name", "identifier"}) : parts;
    const std::string id = cell({"github_username", "Username", "ID", "Student ID", "identifier"});
    return {id.empty() ? row.front() : id, name.empty() ? row.front() : name};
}

void addKeys(Roster &roster, std::size_t index)
{
    const Row &row = roster.rows[index];
    const std::string &name = roster.students[index].name;
    const std::size_t cut = contains(name, ",") ? name.find(',') : std::min(name.rfind(' '), name.size());
    std::vector<std::string> spellings{name, name.substr(cut) + name.substr(0, cut)};
    for (const std::string &cell : row) {
        spellings.push_back(cell.substr(0, cell.find('@')));
    }
    for (const std::string &spelling : spellings) {
        if (const auto [entry, isNew] = roster.rowsByKey.try_emplace(nameKeyOf(spelling), index);
            entry->second != index) {
            entry->second.reset();
        }
    }
    roster.rowsByKey.erase("");
}

} // namespace

std::optional<std::size_t> Roster::column(std::string_view name) const
{
    const auto found = std::ranges::find(header, nameKeyOf(std::string(name)), nameKeyOf);
    return found != header.end() ? std::optional<std::size_t>(found - header.begin()) : std::nullopt;
}

std::optional<std::size_t> Roster::find(const Student &student, LearningSystem origin) const
{
    if (origin == system && origin != LearningSystem::None) {
        const auto found = std::ranges::find(students, lowered(student.id),
                                             [](const Student &each) { return lowered(each.id); });
        return found != students.end() ? std::optional<std::size_t>(found - students.begin()) : std::nullopt;
    }
    // These two systems' numbers mean nothing in another's table.
    const bool hasOwnNumber = origin == LearningSystem::Moodle || origin == LearningSystem::Canvas;
    std::vector<std::string> spellings{student.name, hasOwnNumber ? "" : student.id};
    // A repository is called ASSIGNMENT-USER, and both may have hyphens.
    for (std::size_t at = 0;
         system == LearningSystem::GitHubClassroom && (at = student.id.find('-', at)) != std::string::npos;) {
        spellings.push_back(student.id.substr(++at));
    }
    for (const std::string &spelling : spellings) {
        if (const auto found = rowsByKey.find(nameKeyOf(spelling)); found != rowsByKey.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

Result<Roster> loadRoster(const std::string &path)
{
    const auto stored = readSource(path, maxRosterBytes);
    WARPGLASS_TRY(stored);
    auto rows =
        rowsOf(stored->source.text).map_error([&path](const Error &error) { return located(path, error); });
    WARPGLASS_TRY(rows);
    dropTitles(*rows);
    Roster roster;
    const bool isMoodles = isMoodleWorksheet(*rows);
    if (isMoodles || (!rows->empty() && std::ranges::any_of(rows->front(), isHeading))) {
        roster.header = rows->front();
        rows->erase(rows->begin());
    }
    roster.system =
        systemOf(roster) == LearningSystem::None && isMoodles ? LearningSystem::Moodle : systemOf(roster);
    for (Row &row : *rows) {
        if (!roster.header.empty() && row.size() > roster.header.size()) {
            return fail(
                ErrorCode::BadFile,
                fmt::format("In {}, the row of {} has more cells than the heading.", path, row.front()),
                "Put a name with a comma in quotes.");
        }
        row.resize(std::max(row.size(), roster.header.size()));
        if (roster.system == LearningSystem::Canvas && row[*roster.column("ID")].empty()) {
            roster.pointsPossible = row.front().empty() ? roster.pointsPossible : row;
            continue;
        }
        roster.students.push_back(roster.header.empty()
                                      ? Student{row.front(), fmt::format("{}", fmt::join(row, ", "))}
                                      : studentIn(row, roster));
        roster.rows.push_back(std::move(row));
        addKeys(roster, roster.rows.size() - 1);
    }
    if (roster.rows.empty()) {
        return fail(ErrorCode::BadFile, fmt::format("There is no student in {}.", path));
    }
    return roster;
}

} // namespace warpglass::tools
