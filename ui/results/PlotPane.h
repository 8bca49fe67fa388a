#pragma once

#include "ui/backend/Task.h"
#include "ui/widgets/Plot.h"

#include <QWidget>

class QComboBox;

namespace warpglass::ui {

class PlotView;
struct Workspace;

/// A picture of one buffer, of the kind that the user chooses or else of the kind that suits its shape.
class PlotPane : public QWidget
{
    Q_OBJECT

public:
    explicit PlotPane(Workspace &workspace);

    /// Does nothing if the picture would be the same.
    void showBuffer(const std::string &name);

    QSize sizeHint() const override;

private:
    std::optional<PlotRequest> requestFor(const std::string &name) const;
    void pickElement(std::size_t element);
    void savePicture();

    Workspace &m_workspace;
    QComboBox *m_kinds;
    PlotView *m_view;
    std::optional<PlotKind> m_chosenKind;
    std::optional<PlotRequest> m_shown;
    Task m_plotting;
};

} // namespace warpglass::ui
