#pragma once

#include "ui/widgets/Banner.h"

namespace warpglass::ui {

struct Workspace;

/// Tells who wrote the picked cell and what that thread had read, and offers to debug it.
class ExplanationBar : public Banner
{
    Q_OBJECT

public:
    explicit ExplanationBar(Workspace &workspace);

private:
    void refresh();
    void addFollowUpButtons();

    Workspace &m_workspace;
};

} // namespace warpglass::ui
