#pragma once

#include "core/experiment/RunRecord.h"
#include "ui/widgets/Banner.h"

#include <QTimer>

namespace warpglass::ui {

class ExperimentBuilder;
class RunController;
struct Workspace;

/// One line that says where things stand: what the last run came to, or what keeps the next from starting.
class VerdictBar : public Banner
{
    Q_OBJECT

public:
    explicit VerdictBar(Workspace &workspace);

private:
    void refresh();
    void noteProgress(const QString &what, int progress);
    void showWork();
    void showRecord(const experiment::RunRecord &report);
    void offerFinding(const Finding &finding, const experiment::RunRecord &report);
    void showSentences(Tone tone, const QString &text);
    void showReadiness();

    Workspace &m_workspace;
    const ExperimentBuilder &m_builder;
    RunController &m_runs;
    QTimer m_workDelay; ///< Work that ends within its time is never shown, so the line does not flicker.
    QString m_step;
    bool m_isRecordOnShow = false; ///< Showing it again would replace its buttons, and lose their focus.
};

} // namespace warpglass::ui
