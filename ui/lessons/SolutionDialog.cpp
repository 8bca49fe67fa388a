#include "ui/lessons/SolutionDialog.h"

#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

namespace warpglass::ui {
namespace {

QLayout *dimensionsOf(const std::vector<experiment::Launch> &launches)
{
    auto *form = new QFormLayout;
    const auto add = [form](const QString &title, const std::string &formula) {
        if (!formula.empty()) {
            QLabel *value = plainLabel(qtText(formula));
            value->setFont(codeFont());
            value->setTextInteractionFlags(Qt::TextSelectableByMouse);
            form->addRow(mutedLabel(title), value);
        }
    };
    for (const experiment::Launch &launch : launches) {
        add(SolutionDialog::tr("Kernel"), launch.kernel);
        add(SolutionDialog::tr("Block"), launch.block);
        add(SolutionDialog::tr("Grid"), launch.grid);
        add(SolutionDialog::tr("Shared"), launch.shared);
    }
    return form;
}

} // namespace

SolutionDialog::SolutionDialog(const tools::Lesson &lesson, QWidget *parent)
    : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Solution: %1").arg(qtText(lesson.text.title)));
    auto *code = named<CodeView>(tr("Solution"));
    code->setReadOnly(true);
    code->setCode(lesson.solution->source.text);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton *take = buttons->addButton(tr("Use the Solution"), QDialogButtonBox::AcceptRole);
    take->setToolTip(tr("Replace your code with it. Undo brings yours back."));
    buttons->button(QDialogButtonBox::Close)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *layout = new QVBoxLayout(this);
    if (lesson.rules.takesStudentsLaunch) {
        layout->addLayout(dimensionsOf(lesson.solution->launches));
    }
    layout->addWidget(code, 1);
    layout->addWidget(buttons);

    // At the window's right edge it leaves the start of the student's own lines in view.
    const QRect behind = parent->window()->geometry();
    const int lineHeight = fontMetrics().height();
    QRect place(
        {}, QSize(lineHeight * 34, lineHeight * (code->lines() * 9 / 8 + 9)).boundedTo(behind.size() * 0.85));
    place.moveTopRight(behind.topRight() + QPoint(0, 4 * lineHeight));
    setGeometry(place);
}

} // namespace warpglass::ui
