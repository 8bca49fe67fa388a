#pragma once

#include "core/tools/doctor/Doctor.h"
#include "ui/backend/Task.h"

#include <QDialog>

namespace warpglass::ui {

class Banner;
class MessageList;

/// What `warpglass doctor` says, with a way to fetch NVRTC or nvcc if one is missing.
class DoctorDialog : public QDialog
{
    Q_OBJECT

public:
    /// Begins at once, with the driver that the options lead to.
    DoctorDialog(client::ClientOptions options, QWidget *parent);

signals:
    void fetched();

private:
    void examine();
    void showReport(const tools::DoctorReport &report);
    void fetch(tools::Download download);
    void showWork(const QString &what);

    client::ClientOptions m_options;
    QString m_text;
    Banner *m_verdict;
    Banner *m_offer;
    MessageList *m_checks;
    QPushButton *m_copy;
    QPushButton *m_again;
    Task m_work;
};

} // namespace warpglass::ui
