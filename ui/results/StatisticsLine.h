#pragma once

#include "ui/backend/Task.h"
#include "ui/widgets/Controls.h"

namespace warpglass::ui {

/// A buffer's size and type, and the minimum, maximum, mean and NaN count of its input and its result.
class StatisticsLine : public ElidedLabel
{
    Q_OBJECT

public:
    /// Either may be null. Of a struct it takes the field at `path`, or else the first.
    void showBuffers(const Buffer *input, const Buffer *result, const std::string &path);

private:
    QString m_subject;
    Buffer m_input;
    Buffer m_result;
    Task m_summing;
};

} // namespace warpglass::ui
