#include "ui/grading/ClassModel.h"

#include "ui/widgets/Controls.h"

namespace warpglass::ui {

using namespace tools;

namespace {

/// The lessons follow these, and the remark comes last.
enum StudentColumn { Name, Total, StudentColumnCount };

} // namespace

void ClassModel::setBook(std::shared_ptr<const Gradebook> book)
{
    beginResetModel();
    m_book = std::move(book);
    endResetModel();
}

const Grade *ClassModel::gradeAt(const QModelIndex &index) const
{
    if (!index.isValid()) {
        return nullptr;
    }
    const StudentResult &result = m_book->students.at(index.row());
    if (const auto lesson = lessonAt(index.column())) {
        return result.counted[*lesson] ? &m_book->grades[*result.counted[*lesson]] : nullptr;
    }
    const auto failed = std::ranges::find_if(
        result.grades, [this](std::size_t grade) { return !m_book->grades[grade].assessment.passed(); });
    return failed != result.grades.end() ? &m_book->grades[*failed] : nullptr;
}

int ClassModel::rowCount(const QModelIndex &parent) const
{
    return m_book && !parent.isValid() ? static_cast<int>(m_book->students.size()) : 0;
}

int ClassModel::columnCount(const QModelIndex &parent) const
{
    return m_book && !parent.isValid() ? StudentColumnCount + static_cast<int>(m_book->checkers.size()) + 1
                                       : 0;
}

QVariant ClassModel::data(const QModelIndex &index, int role) const
{
    const StudentResult &result = m_book->students.at(index.row());
    if (const auto lesson = lessonAt(index.column())) {
        return lessonData(result, *lesson, role);
    }
    if (role != Qt::DisplayRole && role != sortRole) {
        return {};
    }
    if (index.column() == Total) {
        return role == sortRole ? QVariant(result.points) : qtText(pointsText(result.points));
    }
    return qtText(index.column() == Name ? result.student.name : m_book->remarkOn(result));
}

QVariant ClassModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    if (const auto lesson = lessonAt(section)) {
        return qtText(m_book->lesson(*lesson).id);
    }
    if (section == Total) {
        return tr("Points of %1").arg(qtText(pointsText(m_book->fullPoints())));
    }
    return section == Name ? tr("Student") : tr("Remark");
}

std::optional<std::size_t> ClassModel::lessonAt(int column) const
{
    const int lesson = column - StudentColumnCount;
    return lesson >= 0 && lesson < std::ssize(m_book->checkers) ? std::optional<std::size_t>(lesson)
                                                                : std::nullopt;
}

QVariant ClassModel::lessonData(const StudentResult &result, std::size_t lesson, int role) const
{
    const double points = m_book->pointsOf(result, lesson);
    if (!result.counted[lesson]) {
        return role == Qt::DisplayRole ? tr("missing") : QVariant();
    }
    const Assessment &assessment = m_book->grades[*result.counted[lesson]].assessment;
    const Tone failure = points > 0 ? Tone::Warning : Tone::Error;
    switch (role) {
    case Qt::DisplayRole:
        return qtText(pointsText(points));
    case Qt::DecorationRole:
        return icon(assessment.passed() ? Tone::Success : failure);
    case Qt::ToolTipRole:
        return plainToolTip(qtText(assessment.text()));
    case sortRole:
        return points;
    default:
        return {};
    }
}

} // namespace warpglass::ui
