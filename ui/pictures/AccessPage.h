#pragma once

#include "core/pictures/AccessDrawing.h"
#include "ui/pictures/Picture.h"
#include "ui/pictures/PicturePage.h"

class QComboBox;

namespace warpglass::ui {

using AccessPicture = PictureOf<pictures::AccessDrawing>;

/// What the picked thread's warp asked of memory at the picked line. Without such a thread, it shows the warp
/// that wasted most.
class AccessPage : public PicturePage
{
    Q_OBJECT

public:
    explicit AccessPage(Workspace &workspace);

protected:
    Coverage takeTrace() override;
    void followSelection() override;

private:
    const TracedAccess &chosenSite() const;
    void chooseWorstSite(const std::optional<SourceLocation> &line);
    QString whyAnotherWarp() const;
    QString laneText(const pictures::AccessMap &map, std::uint32_t lane) const;
    void pickLane(std::uint32_t lane);

    AccessPicture *m_access;
    QComboBox *m_sites;
    QSpinBox *m_block = nullptr;
    QSpinBox *m_warp = nullptr;
    std::vector<const TracedAccess *> m_worst; ///< In trace(), one for each item of m_sites.
    SourceLocation m_followedLine;
};

} // namespace warpglass::ui
