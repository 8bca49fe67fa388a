#pragma once

#include "core/model/Compilation.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QPlainTextEdit;
class QSpinBox;

namespace warpglass::ui {

class Banner;
class Document;

/// Edits the document's compile options, in one step that can be undone.
class OptionsDialog : public QDialog
{
    Q_OBJECT

public:
    OptionsDialog(Document &document, QWidget *parent);

    /// Stays open, saying why, if a define is wrong.
    void accept() override;

private:
    void showOptions(const CompileOptions &options);
    Result<CompileOptions> entered() const;

    Document &m_document;
    QComboBox *m_standard;
    QCheckBox *m_fastMath;
    QCheckBox *m_debug;
    QSpinBox *m_registers;
    QSpinBox *m_stack;
    QPlainTextEdit *m_defines;
    QPlainTextEdit *m_includePaths;
    Banner *m_problem;
};

/// The options that are not the default, as nvcc spells them: "-use_fast_math -DN=4".
QString optionsText(const CompileOptions &options);

} // namespace warpglass::ui
