#include "ui/program/TerminalPane.h"

#include "ui/document/ProgramController.h"
#include "ui/widgets/Controls.h"

#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>

namespace warpglass::ui {

TerminalPane::TerminalPane(ProgramController &program)
    : m_program(program)
    , m_output(named<QPlainTextEdit>(tr("Program output")))
    , m_input(textField(tr("Program input"), tr("Input: type a line, and press Enter")))
    , m_endInput(new QToolButton)
{
    constexpr int mostLines = 10'000;
    m_output->setPlaceholderText(tr("What the program prints appears here."));
    m_output->setReadOnly(true);
    m_output->setFont(codeFont());
    m_output->setMaximumBlockCount(mostLines);
    m_endInput->setText(tr("End Input"));
    m_endInput->setToolTip(tr("Tell the program that there is no more input, as Ctrl+D does in a terminal"));

    QBoxLayout *inputRow = boxRow({{m_input, 1}, m_endInput});
    flushColumn(this, {{m_output, 1}, inputRow}, 4);
    setFocusProxy(m_output);

    connect(&program, &ProgramController::started, m_output, &QPlainTextEdit::clear);
    connect(&program, &ProgramController::printed, this, &TerminalPane::append);
    connect(&program, &ProgramController::started, this, &TerminalPane::updateInput);
    connect(&program, &ProgramController::recorded, this, &TerminalPane::updateInput);
    connect(m_input, &QLineEdit::returnPressed, this, [this] {
        m_program.type(m_input->text() + '\n');
        m_input->clear();
    });
    connect(m_endInput, &QToolButton::clicked, this, [this] { m_program.type(QChar(platform::endOfInput)); });
    updateInput();
}

/// Colours and movements of the cursor are left out.
void TerminalPane::append(QString text)
{
    static const QRegularExpression controls("\x1b\\[[0-9;?]*[A-Za-z]|\r(?=\n)");
    QScrollBar &bar = *m_output->verticalScrollBar();
    const bool follows = bar.value() == bar.maximum();
    QTextCursor end(m_output->document());
    end.movePosition(QTextCursor::End);
    end.insertText(text.remove(controls));
    if (follows) {
        bar.setValue(bar.maximum());
    }
}

void TerminalPane::updateInput()
{
    m_input->setEnabled(m_program.isRunning());
    m_endInput->setEnabled(m_program.isRunning());
    if (!m_program.isRunning() && !m_program.record()) {
        m_output->clear();
    }
}

} // namespace warpglass::ui
