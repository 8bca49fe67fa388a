#include "ui/widgets/LaunchChooser.h"

#include "ui/widgets/Controls.h"

namespace warpglass::ui {

LaunchChooser::LaunchChooser(const QString &accessibleName)
{
    setAccessibleName(accessibleName);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
}

bool LaunchChooser::setLaunches(const Job *job, const Compilation *compilation, std::size_t current)
{
    const int launches =
        job != nullptr && compilation != nullptr ? static_cast<int>(job->launches.size()) : 0;
    // The items are changed in place, since this may be called while one is being activated.
    while (count() > launches) {
        removeItem(count() - 1);
    }
    for (int index = 0; index < launches; ++index) {
        const QString title = tr("Launch %1: %2")
                                  .arg(index + 1)
                                  .arg(qtText(compilation->nameOfKernel(job->launches[index].symbol)));
        if (index < count()) {
            setItemText(index, title);
        } else {
            addItem(title);
        }
    }
    setCurrentIndex(static_cast<int>(current));
    return launches > 1;
}

} // namespace warpglass::ui
