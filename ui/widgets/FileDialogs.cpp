#include "ui/widgets/FileDialogs.h"

#include "ui/widgets/Icons.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace warpglass::ui {
namespace {

QFileDialog *newDialog(QWidget *parent, const QString &title, const QStringList &filters,
                       const PathHandler &chosen)
{
    auto *dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen, Qt::QueuedConnection);
    return dialog;
}

} // namespace

void askWhatToOpen(QWidget *parent, const QString &title, const QStringList &filters,
                   const PathHandler &chosen)
{
    QFileDialog *dialog = newDialog(parent, title, filters, chosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askForFolder(QWidget *parent, const QString &title, const PathHandler &chosen)
{
    QFileDialog *dialog = newDialog(parent, title, {}, chosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void askWhereToSave(QWidget *parent, const QString &title, const QString &suggestion,
                    const QStringList &filters, const PathHandler &chosen)
{
    QFileDialog *dialog = newDialog(parent, title, filters, chosen);
    const auto takeSuffix = [dialog](const QString &filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1, 1).remove(')').trimmed());
    };
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
    takeSuffix(filters.front());
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(suggestion);
    dialog->open();
}

void askToReplace(QWidget *parent, const QString &path, const std::function<void()> &proceed)
{
    if (!QFileInfo::exists(path)) {
        proceed();
        return;
    }
    askToRisk(parent, QObject::tr("Replace File"),
              QObject::tr("Saving there also replaces %1.").arg(QFileInfo(path).fileName()),
              QObject::tr("Replace"), proceed);
}

QMessageBox *newQuestion(QWidget *parent, const QString &title, const QString &text)
{
    auto *question = new QMessageBox(parent);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setWindowTitle(title);
    question->setTextFormat(Qt::PlainText);
    question->setText(text);
    question->setIconPixmap(icon(Tone::Warning).pixmap(40));
    return question;
}

void askToRisk(QWidget *parent, const QString &title, const QString &text, const QString &yes,
               const std::function<void()> &proceed)
{
    QMessageBox *question = newQuestion(parent, title, text);
    question->setDefaultButton(question->addButton(QMessageBox::Cancel));
    const QPushButton *button = question->addButton(yes, QMessageBox::DestructiveRole);
    QObject::connect(button, &QPushButton::clicked, parent, proceed, Qt::QueuedConnection);
    question->open();
}

} // namespace warpglass::ui
