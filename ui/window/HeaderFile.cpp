#include "ui/window/HeaderFile.h"

#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QFileInfo>

namespace warpglass::ui {

Result<std::unique_ptr<HeaderFile>> HeaderFile::load(const QString &path, Settings &settings, QWidget *window)
{
    Result<LoadedDocument> loaded = loadDocument(QFileInfo(path).canonicalFilePath().toStdString());
    WARPGLASS_TRY(loaded);
    auto header = std::make_unique<HeaderFile>(settings, window);
    header->m_files.storage().adopt(std::move(loaded->experiment), loaded->location, false);
    return header;
}

HeaderFile::HeaderFile(Settings &settings, QWidget *window)
    : m_files(m_document, nullptr, settings, window)
{
    QBoxLayout *layout = flushColumn(&m_notices);
    for (Banner *notice : m_files.notices()) {
        layout->addWidget(notice);
    }
}

} // namespace warpglass::ui
