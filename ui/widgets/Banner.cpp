#include "ui/widgets/Banner.h"

#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>

namespace warpglass::ui {
namespace {

constexpr int bannerPadding = 8;

/// A compiler's message can run to pages. The whole of it is in the tooltip.
constexpr qsizetype longestText = 320;

void setAbridged(QLabel *label, const QString &text)
{
    const bool tooLong = text.size() > longestText;
    const QString shown = tooLong ? text.left(longestText) + "…" : text;
    const bool hasCode = shown.contains('`');
    label->setTextFormat(hasCode ? Qt::RichText : Qt::PlainText);
    label->setText(hasCode ? richMessage(shown) : shown);
    label->setAccessibleName(shown);
    label->setToolTip(tooLong ? plainToolTip(text) : QString());
    label->setVisible(!text.isEmpty());
}

} // namespace

Banner::Banner(Size size)
    : m_size(size)
    , m_row(new QHBoxLayout(this))
    , m_text(plainLabel())
    , m_detail(plainLabel())
{
    onEvents(this, {QEvent::FontChange}, [this] { fitToFont(); });
    for (QLabel *label : {m_text, m_detail}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setMinimumWidth(1);
    }
    m_row->addLayout(boxColumn({m_text, m_detail}, 2), 1);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    fitToFont();
    hide();
}

void Banner::showMessage(Tone tone, const QString &text, const QString &detail)
{
    for (QWidget *extra : std::exchange(m_extras, {})) {
        extra->hide();
        extra->deleteLater(); // It may be the button whose click brought us here.
    }
    m_tone = tone;
    setAbridged(m_text, text);
    setAbridged(m_detail, detail);
    setAccessibleName(message());
    setVisible(!text.isEmpty());
    update();
}

void Banner::addButton(const QString &label, const std::function<void()> &action)
{
    auto *button = new QPushButton(label);
    connect(button, &QPushButton::clicked, this, action);
    addExtra(button);
}

void Banner::clear()
{
    showMessage(Tone::Neutral, {});
}

void Banner::showProgress()
{
    auto *bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedSize(120, 10);
    addExtra(bar);
}

QString Banner::message() const
{
    return (m_text->accessibleName() + ' ' + m_detail->accessibleName()).trimmed();
}

void Banner::paintEvent(QPaintEvent * /*event*/)
{
    const QColor color = Colors::of(palette()).tone(m_tone);
    const QColor vivid = QColor::fromHsvF(color.hsvHueF(), color.hsvSaturationF(),
                                          m_tone == Tone::Warning ? 1 : color.valueF());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(blend(palette().window().color(), palette().base().color(), 0.5F), vivid, 0.14F));
    painter.drawRoundedRect(rect(), 6, 6);
    const int size = glyphSize();
    paintGlyph(painter, glyphOf(m_tone), QRectF(bannerPadding, (height() - size) / 2.0, size, size), color);
}

void Banner::addExtra(QWidget *widget)
{
    m_extras.append(widget);
    m_row->addWidget(widget);
    widget->show();
}

void Banner::fitToFont()
{
    const bool headline = m_size == Size::Headline;
    if (headline) {
        QFont large = boldFont();
        large.setPointSizeF(font().pointSizeF() * 1.08);
        m_text->setFont(large);
    }
    const int above = headline ? bannerPadding : bannerPadding / 2;
    m_row->setContentsMargins(glyphSize() + 2 * bannerPadding, above, bannerPadding, above);
}

int Banner::glyphSize() const
{
    return fontMetrics().height() + (m_size == Size::Headline ? 6 : 0);
}

} // namespace warpglass::ui
