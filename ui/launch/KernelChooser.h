#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QTabBar;
class QToolButton;

namespace warpglass::ui {

class ValueField;
struct Workspace;

/// The list of launches, and the kernel of the picked one with its template arguments.
class KernelChooser : public QWidget
{
    Q_OBJECT

public:
    explicit KernelChooser(Workspace &workspace);

    void refresh();

private:
    void showLaunches();
    void showKernels();
    void chooseKernel(int index);
    void setTemplateArguments(const std::string &arguments);
    void addLaunch();
    void removeLaunch();

    Workspace &m_workspace;
    QTabBar *m_launches;
    QToolButton *m_remove;
    QComboBox *m_kernels;
    QLabel *m_templateParameters;
    ValueField *m_templateArguments;
};

} // namespace warpglass::ui
