#pragma once

#include "ui/document/Storage.h"

#include <QDateTime>

class QLockFile;

namespace warpglass::ui {

/// Unsaved work that a window left behind when it ended without closing.
struct RecoveredWork
{
    experiment::Experiment experiment;
    DocumentLocation location;
    QDateTime time;
    QString file;
    std::shared_ptr<QLockFile> claim; ///< Keeps other windows from offering it too.
};

/// Keeps a copy of unsaved work in the user's data folder, at most a second old, until it is saved or given
/// up.
///
/// Each window has a file of its own there, under a lock. A file whose lock has no living owner is lost work.
class Recovery : public QObject
{
    Q_OBJECT

public:
    Recovery(Document &document, Storage &storage);

    /// Removes this window's copy.
    ~Recovery() override;

    /// Emits found() for the latest lost work, if there is any.
    void lookForLostWork();

    void recover(const RecoveredWork &work);
    void discard(const RecoveredWork &work);

signals:
    void found(const warpglass::ui::RecoveredWork &work);

    /// The copy could not be brought up to date. It comes once for each spell of failures.
    void failed(const warpglass::Error &error);

private:
    void updateCopy();

    Document &m_document;
    Storage &m_storage;
    QString m_file;
    std::shared_ptr<QLockFile> m_lock;
    QTimer m_due;
    bool m_isFailing = false; ///< Only `m_disk` touches it.
    QThreadPool m_disk;       ///< One thread, so that writes and removals keep their order.
    Task m_looking{&m_disk};
};

} // namespace warpglass::ui
