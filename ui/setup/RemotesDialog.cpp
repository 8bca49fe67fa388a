#include "ui/setup/RemotesDialog.h"

#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

namespace warpglass::ui {

RemotesDialog::RemotesDialog(QWidget *parent)
    : QDialog(parent)
    , m_list(named<QListWidget>(tr("Saved remotes")))
    , m_remove(new QPushButton(tr("&Remove")))
    , m_name(textField(tr("Name"), tr("cluster")))
    , m_command(textField(tr("Command"), "ssh login.example.edu srun --gres=gpu:1"))
    , m_worker(textField(tr("Worker"), tr("Leave empty: Warpglass offers to copy it there")))
    , m_idle(named<QSpinBox>(tr("Give back after")))
    , m_problem(new Banner)
{
    setWindowTitle(tr("Remote GPUs"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    QPushButton *connectButton = buttons->addButton(tr("Save and C&onnect"), QDialogButtonBox::ActionRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] { save() ? accept() : void(); });
    connect(connectButton, &QPushButton::clicked, this, [this] {
        if (report(entered().clientOptions().map([](const client::ClientOptions &) {})) && save()) {
            emit connectRequested(m_shown);
            accept();
        }
    });

    QBoxLayout *columns = boxRow({{createList(), 1}, {createForm(), 3}}, 16);
    setLayout(boxColumn({{columns, 1}, m_problem, buttons}));
    connectButton->setDefault(true);
    setMinimumWidth(fontMetrics().averageCharWidth() * 130);

    const std::vector<client::Remote> remotes = m_remotes.all().value_or(std::vector<client::Remote>());
    turnTo(remotes.empty() ? "" : remotes.front().name);
    m_name->setFocus();
}

QLayout *RemotesDialog::createList()
{
    auto *add = new QPushButton(tr("&New"));
    connect(add, &QPushButton::clicked, this, [this] {
        if (save()) {
            turnTo({});
            m_name->setFocus();
        }
    });
    connect(m_remove, &QPushButton::clicked, this, &RemotesDialog::remove);
    const auto pick = [this](const QString &name) {
        if (save()) {
            turnTo(name.toStdString());
        }
    };
    // Queued, because the list is made anew.
    connect(m_list, &QListWidget::currentTextChanged, this, pick, Qt::QueuedConnection);

    QBoxLayout *row = boxRow({add, m_remove});
    return boxColumn({m_list, row});
}

QLayout *RemotesDialog::createForm()
{
    m_command->setFont(codeFont());
    m_idle->setRange(0, client::Remote::mostIdleSeconds);
    m_idle->setSingleStep(30);
    m_idle->setSuffix(tr(" idle seconds"));
    m_idle->setSpecialValueText(tr("Never"));
    auto *form = new QFormLayout;
    form->addRow(tr("N&ame"), m_name);
    form->addRow(tr("Co&mmand"), m_command);
    form->addRow(QString(),
                 noteLabel(tr("What you would type before a program to start it there: ssh, srun, or both. "
                              "ssh needs a key, because Warpglass stores no password.")));
    form->addRow(tr("&Worker"), m_worker);
    form->addRow(tr("&Give back after"), m_idle);
    form->addRow(QString(), noteLabel(tr("So that a class can share a few cards. The next run asks again.")));
    return form;
}

client::Remote RemotesDialog::entered() const
{
    return {m_name->text().trimmed().toStdString(), m_command->text().trimmed().toStdString(),
            m_worker->text().trimmed().toStdString(), m_idle->value()};
}

bool RemotesDialog::save()
{
    client::Remote remote = entered();
    if (remote == m_shown) {
        return true;
    }
    if (remote.name.empty()) {
        remote.name = remote.command;
    }
    if (m_shown.name.empty() && m_remotes.find(remote.name)) {
        return report(
            fail(ErrorCode::BadArgument, tr("There is a remote of that name already.").toStdString()));
    }
    if (!report(m_remotes.save(remote, m_shown.name))) {
        return false;
    }
    turnTo(remote.name);
    emit saved();
    return true;
}

void RemotesDialog::remove()
{
    if (report(m_remotes.remove(m_shown.name))) {
        turnTo({});
        emit saved();
    }
}

void RemotesDialog::turnTo(const std::string &name)
{
    const auto remotes = m_remotes.all();
    report(remotes.map([](const auto &) {}));
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    m_shown = {};
    for (const client::Remote &remote : remotes.value_or(std::vector<client::Remote>())) {
        m_list->addItem(qtText(remote.name));
        if (remote.name == name) {
            m_shown = remote;
            m_list->setCurrentRow(m_list->count() - 1);
        }
    }
    m_name->setText(qtText(m_shown.name));
    m_command->setText(qtText(m_shown.command));
    m_worker->setText(qtText(m_shown.worker));
    m_command->setCursorPosition(0);
    m_worker->setCursorPosition(0);
    m_idle->setValue(m_shown.idleSeconds);
    m_remove->setEnabled(!m_shown.name.empty());
}

bool RemotesDialog::report(const Result<> &result)
{
    if (result) {
        m_problem->clear();
    } else {
        m_problem->showMessage(Tone::Error, qtText(result.error().cause), qtText(result.error().hint));
    }
    return result.has_value();
}

} // namespace warpglass::ui
