#pragma once

#include "core/pictures/PlotData.h"

#include <QImage>

namespace warpglass::ui {

using pictures::PlotKind;
using pictures::PlotRequest;

struct Plot : pictures::PlotData
{
    QImage image;
};

/// As pictures::plotDataFor(), with the image if that is what is asked for.
Plot plotFor(const PlotRequest &request, const std::stop_token &stop = {});

} // namespace warpglass::ui
