#pragma once

#include "core/experiment/Experiment.h"

#include <QUndoStack>

#include <functional>

namespace warpglass::ui {

/// One edit of the source. Its position counts bytes of UTF-8.
struct Splice
{
    std::size_t position = 0;
    std::string removed;
    std::string inserted;
};

/// The open experiment and its history. It holds only what the user entered, never a default.
///
/// Edits to the source and to everything else share one history, which stores edits and never buffers.
class Document : public QObject
{
    Q_OBJECT

public:
    using Change = std::function<void(experiment::Experiment &)>;

    Document();

    /// It always has a launch.
    const experiment::Experiment &experiment() const { return m_experiment; }

    QUndoStack &history() { return m_history; }
    bool isModified() const { return !m_history.isClean(); }

    /// Counts all changes, undone ones too.
    std::uint64_t revision() const { return m_revision; }

    /// Begins a new history.
    void replace(experiment::Experiment experiment);

    /// Splices that follow one another without a pause are undone together.
    void spliceSource(Splice splice);

    /// Changes anything but the source. `label` completes "Undo …".
    void change(const QString &label, const Change &apply);

    /// The same for a keystroke in a field. Keystrokes under one label are undone together.
    void type(const QString &label, const Change &apply);

    /// Tells where the source now lies, which is no edit.
    void setSourcePath(const std::string &path);

    /// What the editor holds of headers in other tabs. That is no edit either, and it outlasts replace().
    void setUnsavedHeaders(std::vector<SourceFile> headers);

signals:
    /// Follows each of the signals below, and every other change.
    void changed();

    /// The user is in the middle of typing, so costly reactions had better wait for a pause.
    void typed();

    void replaced();
    void sourceSpliced(const warpglass::ui::Splice &splice);

private:
    class SpliceCommand;
    class ChangeCommand;

    void push(const QString &label, const Change &apply, bool isKeystroke);
    void announce();

    experiment::Experiment m_experiment;
    QUndoStack m_history;
    std::uint64_t m_revision = 0;
};

} // namespace warpglass::ui
