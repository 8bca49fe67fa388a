#pragma once

#include "core/model/Compilation.h"
#include "core/model/Job.h"

#include <QComboBox>

namespace warpglass::ui {

/// Lists a job's launches by number and kernel. An item's index is its launch's.
class LaunchChooser : public QComboBox
{
    Q_OBJECT

public:
    explicit LaunchChooser(const QString &accessibleName);

    /// Either may be null. Returns whether there is a choice to make.
    bool setLaunches(const Job *job, const Compilation *compilation, std::size_t current);
};

} // namespace warpglass::ui
