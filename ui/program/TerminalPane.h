#pragma once

#include <QWidget>

class QLineEdit;
class QPlainTextEdit;
class QToolButton;

namespace warpglass::ui {

class ProgramController;

/// What nvcc and the program print, and a line for the program's input.
class TerminalPane : public QWidget
{
    Q_OBJECT

public:
    explicit TerminalPane(ProgramController &program);

private:
    void append(QString text);
    void updateInput();

    ProgramController &m_program;
    QPlainTextEdit *m_output;
    QLineEdit *m_input;
    QToolButton *m_endInput;
};

} // namespace warpglass::ui
