#pragma once

#include "core/report/EstimateText.h"

#include <QWidget>

namespace warpglass::ui {

/// Where an estimated time goes: one bar, shared out among its parts. Each is named where there is room.
class EstimateBar : public QWidget
{
    Q_OBJECT

public:
    EstimateBar();

    /// Null hides the bar.
    void setEstimate(const Estimate *estimate);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::vector<TimePart> m_parts;
};

} // namespace warpglass::ui
