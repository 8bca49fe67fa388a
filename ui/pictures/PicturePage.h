#pragma once

#include "core/pictures/TraceIndices.h"
#include "ui/document/Selection.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QPushButton;
class QSpinBox;

namespace warpglass::ui {

class Banner;
class LaunchChooser;
class Picture;
struct Workspace;

/// A picture of the picked launch's trace under its controls, or in their place why there is none.
///
/// A subclass ties its picture to the selection.
class PicturePage : public QWidget
{
    Q_OBJECT

protected:
    /// What a page makes of a trace.
    struct Coverage
    {
        QString whyEmpty; ///< Set if it has nothing to draw.
        QString cut;      ///< Set if the trace stopped short of what it would draw.
    };

    /// `fileName` is what a saved image is called unless the user says otherwise.
    PicturePage(Workspace &workspace, Picture *picture, QString fileName);

    Picture *picture() const { return m_picture; }
    Selection &selection() const;

    /// Null unless the picture is on show.
    const std::shared_ptr<const Trace> &trace() const { return m_trace; }
    QString kernelName(const Trace &trace) const;
    std::optional<ThreadId> pickedThread() const;
    void pickThread(ThreadId number);

    /// The shape of one of the last run's buffers. Empty if it had none of that name.
    std::vector<std::size_t> shapeOf(const std::string &buffer) const;

    void addControl(QWidget *control, int stretch = 0);
    QSpinBox *addNumberField(const QString &label);

    /// Changes a field without its signal.
    static void showNumber(QSpinBox &field, std::uint64_t number, std::uint64_t count);

    /// Called with each new trace, and then followSelection() unless there is nothing to draw.
    virtual Coverage takeTrace() = 0;
    virtual void followSelection() = 0;

    Workspace &m_workspace;

private:
    QWidget *createEmptyState();
    QWidget *createLaunchRow();
    void showLaunch(const experiment::RunRecord *record);
    bool showGrids(const LaunchRecord *launch);
    QString whyNoTrace(const experiment::RunRecord *record) const;
    void refresh();
    void showCaveat();
    void askToSave();

    Picture *m_picture;
    QString m_fileName;
    std::shared_ptr<const Trace> m_trace;
    QWidget *m_content;
    QHBoxLayout *m_controls;
    QString m_cut;
    Banner *m_caveat;
    QLabel *m_reason;
    QPushButton *m_simulate;
    QWidget *m_emptyState;
    LaunchChooser *m_launches;
    QComboBox *m_grids;
    QLabel *m_round;
    QWidget *m_launchRow;
};

} // namespace warpglass::ui
