#include "ui/hostcode/HostCodePanel.h"

#include "ui/document/Workspace.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QPushButton>

namespace warpglass::ui {

using tools::HostProgram;

namespace {

Result<> checkReady(const ExperimentBuilder &builder)
{
    if (builder.obstacle()) {
        return fail(*builder.obstacle());
    }
    if (!builder.isSettled() || !builder.compilation()) {
        return fail(ErrorCode::Stopped, "The experiment is still being prepared.", "Try again in a moment.");
    }
    WARPGLASS_TRY(builder.compilation()->check());
    return builder.binding().problems.empty() ? Result<>() : fail(builder.binding().problems.front().error);
}

} // namespace

HostCodePanel::HostCodePanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_obstacle(new Banner)
    , m_code(named<CodeView>(tr("Host code")))
{
    m_code->setReadOnly(true);
    setFocusProxy(m_code);
    QLabel *explanation = noteLabel(tr("This is what Run does for you, as you would write it yourself."));
    auto *exportButton = new QPushButton(tr("Export Program…"));

    QBoxLayout *top = boxRow({{explanation, 1}, exportButton});
    setLayout(boxColumn({top, m_obstacle, {m_code, 1}}));

    connect(exportButton, &QPushButton::clicked, this, [this] { askToExport(this); });
    connect(&workspace.builder, &ExperimentBuilder::stateChanged, this, &HostCodePanel::refresh);
    onEvents(this, {QEvent::Show}, [this] { refresh(); });
}

void HostCodePanel::askToExport(QWidget *over)
{
    askWhereToSave(over, tr("Export Program"), suggestedName(), {tr("CUDA source (*.cu)")},
                   [this](const QString &path) { exportTo(path); });
}

void HostCodePanel::exportTo(const QString &path)
{
    const ExperimentBuilder &builder = m_workspace.builder;
    const auto write = [path, make = programMaker(QFileInfo(path).fileName()),
                        effective = builder.effective(),
                        compilation = builder.program()](const Progress &progress) -> Result<> {
        const Result<HostProgram> program = make();
        WARPGLASS_TRY(program);
        experiment::InputFiles inputs;
        inputs.addFilesOf(effective);
        inputs.addHeadersOf(*compilation);
        return saveHostProgram(*program, path.toStdString(), inputs, progress);
    };
    m_workspace.tasks.start(write, tr("Saved %1.").arg(path));
}

QSize HostCodePanel::sizeHint() const
{
    return {fontMetrics().height() * 54, fontMetrics().height() * 34};
}

HostCodePanel::Maker HostCodePanel::programMaker(const QString &fileName) const
{
    const ExperimentBuilder &builder = m_workspace.builder;
    return [ready = checkReady(builder), effective = builder.effective(), program = builder.program(),
            job = builder.binding().job, fileName]() -> Result<HostProgram> {
        WARPGLASS_TRY(ready);
        return tools::hostProgramFor(effective, *program, job, fileName.toStdString());
    };
}

QString HostCodePanel::suggestedName() const
{
    return QFileInfo(qtText(m_workspace.document.experiment().source.path)).completeBaseName() + "_main.cu";
}

void HostCodePanel::refresh()
{
    if (!isVisible() || !m_workspace.builder.isSettled()) {
        return;
    }
    m_writing.run(
        [make = programMaker(suggestedName())](const Progress &) { return make(); },
        [this](const Result<HostProgram> &program) {
            m_obstacle->showMessage(Tone::Warning, program ? QString() : qtText(program.error().message()));
            const bool isFirst = m_code->length() == 0;
            const int firstLine = m_code->firstVisibleLine();
            m_code->setCode(program ? program->hostCode : std::string());
            const QString beforeMain = m_code->text().section("int main(", 0, 0);
            m_code->setFirstVisibleLine(isFirst ? static_cast<int>(beforeMain.count('\n')) : firstLine);
        });
}

} // namespace warpglass::ui
