#include "core/platform/FileReader.h"
#include "core/platform/Host.h"
#include "core/tools/grading/Reports.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>

namespace warpglass::tools {

std::string gradescopeResultsOf(const Gradebook &book)
{
    const StudentResult &result = book.students.front();
    QJsonArray tests;
    for (std::size_t index = 0; index < book.checkers.size(); ++index) {
        const Assessment assessment = book.assessmentOf(result, index);
        tests.append(QJsonObject{{"name", book.lesson(index).text.title.c_str()},
                                 {"number", QString::number(index + 1)},
                                 {"score", std::round(100 * book.pointsOf(result, index)) / 100},
                                 {"max_score", book.lesson(index).rules.points},
                                 {"status", assessment.passed() ? "passed" : "failed"},
                                 {"output", assessment.text().c_str()}});
    }
    std::string unplaced;
    for (const Grade &grade : book.grades) {
        unplaced += grade.lesson ? "" : fmt::format("{}: {}\n", grade.name, grade.assessment.message);
    }
    return QJsonDocument({{"tests", tests},
                          {"output", unplaced.c_str()},
                          {"output_format", "text"},
                          {"test_output_format", "text"}})
        .toJson()
        .toStdString();
}

Result<ArchiveEntries> autograderOf(const ArchiveEntries &pack, const std::string &packagePath)
{
    constexpr std::uint64_t mostBytes = std::uint64_t{1} << 30;
    const bool isDeb = packagePath.ends_with(".deb");
    if (!isDeb && !packagePath.ends_with(".tar.gz")) {
        return fail(ErrorCode::BadArgument, "The autograder has to install Warpglass.",
                    "Give its .deb or its .tar.gz with --package.");
    }
    ArchiveEntries entries;
    const std::filesystem::path scripts = platform::installationFolder() / "share/warpglass/gradescope";
    for (const auto &[name, path] : {std::pair<std::string, std::string>("setup.sh", scripts / "setup.sh"),
                                     {"run_autograder", scripts / "run_autograder"},
                                     {isDeb ? "warpglass.deb" : "warpglass.tar.gz", packagePath}}) {
        auto bytes = platform::readFile(path, mostBytes);
        WARPGLASS_TRY(bytes);
        entries[name] = {std::move(*bytes), path != packagePath};
    }
    for (const auto &[name, entry] : pack) {
        entries["lessons/" + name] = entry;
    }
    return entries;
}

} // namespace warpglass::tools
