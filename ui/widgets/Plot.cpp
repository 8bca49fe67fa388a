#include "ui/widgets/Plot.h"

#include "core/data/QtText.h"
#include "ui/widgets/Images.h"

namespace warpglass::ui {

Plot plotFor(const PlotRequest &request, const std::stop_token &stop)
{
    constexpr std::size_t longestImageSide = 2048;
    Plot plot{pictures::plotDataFor(request, stop)};
    if (request.kind == PlotKind::Image && plot.obstacle.isEmpty()) {
        const Result<QImage> image =
            imageFromBuffer(request.result.value_or(request.input), longestImageSide);
        plot.image = image.value_or(QImage());
        plot.obstacle = image ? QString() : qtText(image.error().message());
    }
    return plot;
}

} // namespace warpglass::ui
