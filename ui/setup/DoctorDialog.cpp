#include "ui/setup/DoctorDialog.h"

#include "core/tools/doctor/Download.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/MessageList.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPushButton>

namespace warpglass::ui {
namespace {

using tools::CheckStatus;

Message messageOf(const tools::DoctorCheck &check)
{
    constexpr std::array tones{Tone::Success, Tone::Info, Tone::Error};
    const QString cure = check.cure.empty() ? QString() : '\n' + qtText(check.cure);
    return {tones.at(static_cast<std::size_t>(check.status)),
            qtText(check.topic) + ": " + qtText(check.finding) + cure};
}

Tone toneOf(const tools::DoctorReport &report)
{
    const bool hasProblem =
        std::ranges::count(report.checks, CheckStatus::Broken, &tools::DoctorCheck::status) > 0;
    if (report.error) {
        return Tone::Error;
    }
    return hasProblem ? Tone::Warning : Tone::Success;
}

} // namespace

DoctorDialog::DoctorDialog(client::ClientOptions options, QWidget *parent)
    : QDialog(parent)
    , m_options(std::move(options))
    , m_verdict(new Banner(Banner::Size::Headline))
    , m_offer(new Banner)
    , m_checks(named<MessageList>(tr("Checks")))
{
    setWindowTitle(tr("Check This Installation"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_verdict->setObjectName("Diagnosis");
    m_offer->setObjectName("Offer");
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_copy = buttons->addButton(tr("Co&py Report"), QDialogButtonBox::ActionRole);
    m_again = buttons->addButton(tr("Check &Again"), QDialogButtonBox::ActionRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_copy, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(m_text); });
    connect(m_again, &QPushButton::clicked, this, &DoctorDialog::examine);

    setLayout(boxColumn({m_verdict, {m_checks, 1}, m_offer, buttons}));
    resize(fontMetrics().averageCharWidth() * 110, fontMetrics().lineSpacing() * 28);
    examine();
}

void DoctorDialog::examine()
{
    showWork(tr("Checking"));
    m_checks->setMessages({});
    m_work.run([options = m_options](
                   const Progress &progress) { return tools::examineInstallation(options, progress); },
               [this](const tools::DoctorReport &report) { showReport(report); });
}

void DoctorDialog::showReport(const tools::DoctorReport &report)
{
    QList<Message> messages;
    std::ranges::transform(report.checks, std::back_inserter(messages), messageOf);
    m_checks->setMessages(messages);
    m_text = qtText(report.text() + '\n' + report.summary() + '\n');
    m_verdict->showMessage(toneOf(report), qtText(report.summary()));
    m_copy->setEnabled(true);
    m_again->setEnabled(true);
    if (const auto download = report.wantedDownload()) {
        m_offer->showMessage(Tone::Info, qtText(tools::fetchQuestion(*download)));
        m_offer->addButton(tr("&Download"), [this, download] { fetch(*download); });
    }
}

void DoctorDialog::fetch(tools::Download download)
{
    showWork(tr("Fetching %1").arg(qtText(nameOf(download))));
    m_work.run(std::bind_front(tools::fetch, download), [this](const Result<> &done) {
        if (done) {
            emit fetched();
            examine();
            return;
        }
        m_verdict->showMessage(Tone::Error, qtText(done.error().cause), qtText(done.error().hint));
        m_again->setEnabled(true);
    });
}

void DoctorDialog::showWork(const QString &what)
{
    m_verdict->showMessage(Tone::Neutral, what + "…");
    m_verdict->showProgress();
    m_offer->clear();
    m_copy->setEnabled(false);
    m_again->setEnabled(false);
}

} // namespace warpglass::ui
