#pragma once

#include <QStringList>

#include <functional>

class QMessageBox;
class QWidget;

namespace warpglass::ui {

using PathHandler = std::function<void(const QString &path)>;

// These return at once, and call `chosen` later unless the user cancels. A filter reads "Text (*.txt)".

void askWhatToOpen(QWidget *parent, const QString &title, const QStringList &filters,
                   const PathHandler &chosen);

void askForFolder(QWidget *parent, const QString &title, const PathHandler &chosen);

/// A name without an extension gets the first of the chosen filter.
void askWhereToSave(QWidget *parent, const QString &title, const QString &suggestion,
                    const QStringList &filters, const PathHandler &chosen);

/// For a file that is written along with the chosen one. Calls `proceed` at once if there is none yet.
void askToReplace(QWidget *parent, const QString &path, const std::function<void()> &proceed);

/// A warning in plain text, still without buttons. It deletes itself when it closes.
QMessageBox *newQuestion(QWidget *parent, const QString &title, const QString &text);

/// Offers Cancel, which is the default, and `yes`, which calls `proceed`.
void askToRisk(QWidget *parent, const QString &title, const QString &text, const QString &yes,
               const std::function<void()> &proceed);

} // namespace warpglass::ui
