#pragma once

#include "core/pictures/LaunchDrawing.h"
#include "ui/pictures/Picture.h"
#include "ui/pictures/PicturePage.h"

namespace warpglass::ui {

using LaunchPicture = PictureOf<pictures::LaunchDrawing>;

/// The launch's blocks, warps and lanes. It picks and follows the thread.
class LaunchPage : public PicturePage
{
    Q_OBJECT

public:
    explicit LaunchPage(Workspace &workspace);

protected:
    Coverage takeTrace() override;
    void followSelection() override;

private:
    LaunchPicture *m_launch;
    QSpinBox *m_block;
    QSpinBox *m_thread;
};

} // namespace warpglass::ui
