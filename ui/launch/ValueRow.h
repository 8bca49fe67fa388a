#pragma once

#include "ui/document/Document.h"

#include <QWidget>

class QLabel;
class QMenu;

namespace warpglass::ui {

class Banner;
class ValueField;
struct Workspace;

/// A value that the user can set: a parameter, a variable, or a scalar or buffer of the whole experiment.
struct ValueSlot
{
    enum class Kind { Argument, Variable, Scalar, Buffer };

    Kind kind = Kind::Argument;
    Parameter parameter; ///< A scalar or a buffer has only a name.
    std::size_t launch = 0;

    bool operator==(const ValueSlot &) const = default;

    std::string textIn(const experiment::Experiment &experiment) const;
    void setTextIn(experiment::Experiment &experiment, const std::string &text) const;

    /// Whether it takes a fill.
    bool holdsElements() const;
};

/// One slot: its declaration, its field, a menu of ways to fill it, how its tables were read, and what is
/// wrong with it.
class ValueRow : public QWidget
{
    Q_OBJECT

public:
    ValueRow(Workspace &workspace, ValueSlot slot);

    const ValueSlot &slot() const { return m_slot; }

private:
    void showValue();
    void showBinding();
    void showTables();
    bool canPreviewTable() const;
    void requestPreview();
    void fillMenu(QMenu &menu);
    void addFills(QMenu &menu);
    void addPointerChoices(QMenu &menu);
    void addElementTypes(QMenu &menu);
    void offer(QMenu &menu, const QString &title, const QString &text);
    QString sizeText() const;

    Workspace &m_workspace;
    ValueSlot m_slot;
    ValueField *m_field;
    QLabel *m_extent;
    QLabel *m_tables;
    Banner *m_problem;
};

} // namespace warpglass::ui
