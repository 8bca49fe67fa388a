#pragma once

#include <QWidget>

#include <memory>

class QTabBar;

namespace warpglass {
struct Compilation;
}

namespace warpglass::ui {

class Banner;
class ElidedLabel;
class ListingView;
class ExperimentBuilder;
class SourceEditor;

/// What the source compiled to, with lines linked both ways. It costs nothing while it is hidden.
class ListingPane : public QWidget
{
    Q_OBJECT

public:
    ListingPane(ExperimentBuilder &builder, SourceEditor &editor);

    void setVisible(bool isVisible) override;

signals:
    void closeRequested();

private:
    enum class Language { Ptx, Sass };

    Language language() const;
    void refresh();
    void showProgram();

    ExperimentBuilder &m_builder;
    SourceEditor &m_editor;
    QTabBar *m_tabs;
    ElidedLabel *m_caption;
    Banner *m_notice;
    ListingView *m_view;
    std::pair<std::shared_ptr<const Compilation>, Language> m_shown;
};

} // namespace warpglass::ui
