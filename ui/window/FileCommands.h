#pragma once

#include "ui/document/Recovery.h"

namespace warpglass::ui {

class Banner;
class Settings;

/// Opening and saving as the user meets them: dialogs, the question about unsaved work, and
/// notices of lost work and of files that changed on disk.
class FileCommands : public QObject
{
    Q_OBJECT

public:
    /// A header has no builder, and offers no lost work.
    FileCommands(Document &document, const ExperimentBuilder *builder, Settings &settings, QWidget *window);

    /// Where it speaks up. The window finds them a place.
    QList<Banner *> notices() const { return {m_lostWork, m_backgroundFailure, m_notice}; }

    Document &document() const { return m_document; }
    Storage &storage() { return m_storage; }

    /// The source's, without its folder.
    QString name() const;

    void open(const QString &path);

    /// Begins an experiment on this source, or on a small kernel if it is empty.
    void startNew(const QString &source);

    void save(const std::function<void()> &then = {});
    void askToSave(const std::function<void()> &then = {});

    /// Calls `proceed` at once if nothing would be lost, and otherwise if and when the user agrees.
    void maybeSave(const std::function<void()> &proceed);

    void showError(const Error &error);

signals:
    /// The name, or whether the document is modified.
    void titleChanged();

private:
    void saveAs(const QString &sourcePath, const std::function<void()> &then);
    void takeFile();
    void offerLostWork(const RecoveredWork &work);
    void offerReload(const QStringList &paths);
    void showBackgroundFailure(const QString &consequence, const Error &error);

    Document &m_document;
    Settings &m_settings;
    QWidget *m_window;
    Banner *m_notice;
    Banner *m_lostWork;
    Banner *m_backgroundFailure; ///< Apart from the notice, so that it pushes no question aside.
    bool m_isOfferingReload = false;
    Storage m_storage;
    Recovery m_recovery;
};

} // namespace warpglass::ui
