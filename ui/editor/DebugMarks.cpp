#include "ui/editor/DebugMarks.h"

#include "core/base/Containers.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"

#include <QApplication>
#include <QPainter>

namespace warpglass::ui {
namespace {

QPixmap markerOf(DebugMarks::Marker marker, int size, qreal ratio)
{
    const QPalette palette = QApplication::palette();
    const Colors &colors = Colors::of(palette);
    QPixmap pixmap(QSize(size, size) * ratio);
    pixmap.setDevicePixelRatio(ratio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(size / 16.0, size / 16.0);
    if (marker == DebugMarks::Breakpoint || marker == DebugMarks::ConditionalBreakpoint) {
        painter.setPen(QPen(colors.error, 3));
        painter.setBrush(marker == DebugMarks::Breakpoint ? colors.error : palette.base().color());
        painter.drawEllipse(QPointF(8, 8), 5, 5);
    } else {
        const bool isActive = marker == DebugMarks::Arrow;
        painter.setPen(QPen(isActive ? palette.base().color() : colors.warning, isActive ? 0.8 : 1.5));
        painter.setBrush(isActive ? colors.accent : palette.base().color());
        painter.drawPolygon(QPolygonF({{1, 5}, {7, 5}, {7, 1.5}, {15, 8}, {7, 14.5}, {7, 11}, {1, 11}}));
    }
    return pixmap;
}

QString laneText(const LaneValue &value)
{
    return value.availability == Availability::Known ? qtText(value.text) : DebugMarks::tr("not available");
}

} // namespace

DebugMarks::DebugMarks(Workspace &workspace, CodeView &editor, std::string header)
    : QObject(&editor)
    , m_workspace(workspace)
    , m_editor(editor)
    , m_header(std::move(header))
{
    Breakpoints &breakpoints = workspace.debugging().breakpoints();
    editor.setMarginSensitivity(CodeView::numberMargin, true);
    editor.setMarginSensitivity(CodeView::markMargin, true);
    connect(&editor, &QsciScintilla::marginClicked, this,
            [this, &breakpoints](int, int line) { breakpoints.toggle({line + 1, m_header}); });

    // Scintilla must not be changed from within its own report of an edit.
    connect(&breakpoints, &Breakpoints::changed, this, &DebugMarks::refresh, Qt::QueuedConnection);
    connect(&workspace.debugging(), &DebugSession::activeChanged, this, &DebugMarks::refresh,
            Qt::QueuedConnection);
    connect(&workspace.cellExplanation(), &CellExplanation::changed, this, &DebugMarks::refresh,
            Qt::QueuedConnection);
    connect(&workspace.debugging(), &DebugSession::stopped, this, &DebugMarks::refresh);
    connect(&workspace.debugging(), &DebugSession::stopped, this, &DebugMarks::showSurroundings);
    restyle();
    refresh();
}

void DebugMarks::restyle()
{
    for (const Marker marker : {Breakpoint, ConditionalBreakpoint, WaitingArrow, Arrow}) {
        m_editor.markerDefine(markerOf(marker, m_editor.textHeight(0) - 2, m_editor.devicePixelRatio()),
                              marker);
    }
    QColor tint = Colors::of(QApplication::palette()).accent;
    tint.setAlpha(45);
    m_editor.markerDefine(QsciScintilla::Background, CurrentLine);
    m_editor.setMarkerBackgroundColor(tint, CurrentLine);
}

void DebugMarks::refresh()
{
    for (const Marker marker : {Breakpoint, ConditionalBreakpoint, WaitingArrow, Arrow, CurrentLine}) {
        m_editor.markerDeleteAll(marker);
    }
    const auto mark = [this](int line, Marker marker) {
        if (line > 0 && (m_editor.markersAtLine(line - 1) & (1U << marker)) == 0) {
            m_editor.markerAdd(line - 1, marker);
        }
    };
    DebugSession &debugging = m_workspace.debugging();
    for (const warpglass::Breakpoint &breakpoint : debugging.breakpoints().all()) {
        mark(breakpoint.location.lineIn(m_header),
             breakpoint.condition.empty() ? Breakpoint : ConditionalBreakpoint);
    }
    const std::optional<Result<Explanation>> &cellExplanation = m_workspace.cellExplanation().explanation();
    if (const client::DebugStop *stop = debugging.stop()) {
        mark(stop->view.location.lineIn(m_header), CurrentLine);
        for (const LaneView &lane : stop->view.lanes) {
            mark(lane.location.lineIn(m_header), lane.state == LaneState::Active ? Arrow : WaitingArrow);
        }
    } else if (cellExplanation && *cellExplanation && !(*cellExplanation)->writes.empty()) {
        mark((*cellExplanation)->writes.back().location.lineIn(m_header), CurrentLine);
    }
}

/// The lines that come next should be in view too.
void DebugMarks::showSurroundings()
{
    constexpr long lines = 2;
    if (const long line = m_workspace.debugging().stop()->view.location.lineIn(m_header) - 1; line >= 0) {
        const auto startOf = [this](long at) {
            return m_editor.SendScintilla(QsciScintilla::SCI_POSITIONFROMLINE,
                                          std::clamp<long>(at, 0, m_editor.lines() - 1));
        };
        for (const long neighbour : {line - lines, line + lines}) {
            m_editor.SendScintilla(QsciScintilla::SCI_SCROLLRANGE, startOf(neighbour), startOf(neighbour));
        }
    }
}

QString DebugMarks::valueText(const Workspace &workspace, const std::string &name)
{
    const client::DebugStop *stop = workspace.debugging().stop();
    const VariableView *variable = stop ? findBy(stop->view.variables, name, &VariableView::path) : nullptr;
    if (variable == nullptr) {
        return {};
    }
    const DebugView &view = stop->view;
    QStringList values;
    for (const LaneValue &value : variable->values) {
        values.append(value.availability == Availability::Known ? qtText(value.text) : "–");
    }
    const QString own = tr("%1 %2 in lane %3: %4")
                            .arg(qtText(variable->type), qtText(name), QString::number(view.leadingLane),
                                 laneText(variable->values[view.leadingLane]));
    const bool isUniform = values.count(values.front()) == values.size();
    return own + '\n'
           + (isUniform ? tr("The same in all lanes.") : tr("All lanes: %1").arg(values.join(", ")));
}

} // namespace warpglass::ui
