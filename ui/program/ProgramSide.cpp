#include "ui/program/ProgramSide.h"

#include "ui/document/Workspace.h"
#include "ui/program/MemoryView.h"
#include "ui/widgets/Controls.h"

#include <QFormLayout>
#include <QScrollArea>

namespace warpglass::ui {

ProgramSide::ProgramSide(Workspace &workspace)
{
    ProgramController &program = workspace.program;
    QLineEdit *arguments = textField(tr("Program arguments"), tr("none"),
                                     tr("What main() gets, as it would be typed in a shell"));
    QLineEdit *flags = textField(tr("Flags for nvcc"), tr("none"),
                                 tr("More sources, libraries and flags, from the source's folder"));
    auto *memory = new MemoryView;
    auto *scroller = new QScrollArea;
    scroller->setWidget(memory);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);

    auto *form = new QFormLayout;
    form->addRow(plainLabel(tr("Arguments")), arguments);
    form->addRow(plainLabel(tr("Flags for nvcc")), flags);
    setLayout(boxColumn({form, headingLabel(tr("Memory")), {scroller, 1}}));
    setFocusProxy(arguments);

    for (const QLineEdit *field : {arguments, flags}) {
        connect(field, &QLineEdit::textEdited, this,
                [&program, arguments, flags] { program.setWords({arguments->text(), flags->text()}); });
    }
    connect(&program, &ProgramController::wordsChanged, this, [&program, arguments, flags] {
        if (program.words() != ProgramController::Words{arguments->text(), flags->text()}) {
            arguments->setText(program.words().arguments);
            flags->setText(program.words().nvccFlags);
        }
    });
    connect(&workspace.selection, &Selection::callPicked, memory, [&workspace, memory] {
        memory->showMoment(workspace.program.record(), workspace.selection.call());
    });
}

} // namespace warpglass::ui
