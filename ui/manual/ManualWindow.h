#pragma once

#include "ui/manual/Manual.h"

#include <QDialog>

class QLineEdit;
class QListWidget;

namespace warpglass::ui {

class MarkdownView;

/// The manual, with a list of its pages that turns into a list of what a search has found.
class ManualWindow : public QDialog
{
    Q_OBJECT

public:
    explicit ManualWindow(QWidget *parent);

    /// Opens the window at a place such as "checks.md#findings".
    void showPlace(const QString &place);
    const QString &place() const { return m_place; }

    /// The `manualPlace` property of a widget, or of the nearest around it that has one.
    static QString placeFor(const QWidget *widget);

private:
    void list();
    void turnTo(const QString &place);
    void markWords();

    Manual m_manual;
    QLineEdit *m_search;
    QListWidget *m_list;
    MarkdownView *m_view;
    QString m_place;
};

} // namespace warpglass::ui
