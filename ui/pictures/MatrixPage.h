#pragma once

#include "core/pictures/MatrixDrawing.h"
#include "ui/pictures/Picture.h"
#include "ui/pictures/PicturePage.h"

class QComboBox;

namespace warpglass::ui {

using MatrixPicture = PictureOf<pictures::MatrixDrawing>;

/// The fragments and tiles of a launch's matrix products and tensor copies. It turns to those of the picked
/// line.
class MatrixPage : public PicturePage
{
    Q_OBJECT

public:
    explicit MatrixPage(Workspace &workspace);

protected:
    Coverage takeTrace() override;
    void followSelection() override;

private:
    void showLayout(int index);
    void pickCell(std::optional<std::size_t> cell);

    MatrixPicture *m_matrix;
    QComboBox *m_layouts;
};

} // namespace warpglass::ui
