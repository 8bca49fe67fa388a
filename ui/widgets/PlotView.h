#pragma once

#include "ui/widgets/Plot.h"

#include <QWidget>

#include <set>

class QCPColorScale;
class QCPTextElement;
class QCustomPlot;

namespace warpglass::ui {

/// Draws a line, a histogram, a heat map or an image. A click on a line or a heat map picks an element.
class PlotView : public QWidget
{
    Q_OBJECT

public:
    PlotView();

    void setPlot(Plot plot);
    const Plot &plot() const { return m_plot; }

    void markElement(std::optional<std::size_t> element);

    /// Marks many elements more lightly.
    void highlightElements(const std::set<std::uint64_t> &elements);
    const std::set<std::uint64_t> &highlightedElements() const { return m_highlighted; }

    /// As it is on screen, at twice the resolution.
    QImage picture() const;

signals:
    void elementPicked(std::size_t element);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void rebuild();
    void styleAxes();
    void fitLabels();
    void addLines();
    void addHistogram();
    void addHeatMap();
    void addHighlights();
    void placeMark();
    void pickAt(QPoint point);

    Plot m_plot;
    std::optional<std::size_t> m_marked;
    std::set<std::uint64_t> m_highlighted;
    QCustomPlot *m_canvas;
    QCPTextElement *m_title;
    QCPColorScale *m_scale = nullptr;
};

} // namespace warpglass::ui
