#pragma once

#include "core/pictures/BufferDrawing.h"
#include "ui/pictures/Picture.h"
#include "ui/pictures/PicturePage.h"

class QComboBox;

namespace warpglass::ui {

using BufferPicture = PictureOf<pictures::BufferDrawing>;

/// A buffer by who touched it. It turns to the buffer of the picked cell, and picks cells with their threads.
class BufferPage : public PicturePage
{
    Q_OBJECT

public:
    explicit BufferPage(Workspace &workspace);

protected:
    Coverage takeTrace() override;
    void followSelection() override;

private:
    void turnToBuffer(int index);
    void showChoice();
    void showPicked();
    void pickElement(std::optional<std::size_t> element);

    BufferPicture *m_touches;
    QComboBox *m_buffers;
    QComboBox *m_kinds;
    QComboBox *m_colourings;
    std::optional<BufferCell> m_followedCell;
};

} // namespace warpglass::ui
