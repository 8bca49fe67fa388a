#pragma once

#include "core/tools/grading/Gradebook.h"

#include <QAbstractTableModel>

namespace warpglass::ui {

/// A row for each student: the name, the total, the points in each lesson, and a remark.
class ClassModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// Gives numbers for points, and text for the rest.
    static constexpr int sortRole = Qt::UserRole;

    /// Null until there is one.
    const std::shared_ptr<const tools::Gradebook> &book() const { return m_book; }
    void setBook(std::shared_ptr<const tools::Gradebook> book);

    /// The one that counts there. Outside the lessons' columns it is the student's first that failed. May be
    /// null.
    const tools::Grade *gradeAt(const QModelIndex &index) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::optional<std::size_t> lessonAt(int column) const;
    QVariant lessonData(const tools::StudentResult &result, std::size_t lesson, int role) const;

    std::shared_ptr<const tools::Gradebook> m_book;
};

} // namespace warpglass::ui
