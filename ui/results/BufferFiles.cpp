#include "ui/results/BufferFiles.h"

#include "core/base/Containers.h"
#include "core/data/files/DataFiles.h"
#include "core/data/values/Fill.h"
#include "core/formula/ElementTypes.h"
#include "ui/document/DocumentFiles.h"
#include "ui/document/Edits.h"
#include "ui/document/Workspace.h"
#include "ui/results/TableDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"

#include <QDir>
#include <QImageReader>
#include <QMessageBox>
#include <QPushButton>

#include <fmt/format.h>

namespace warpglass::ui {

namespace {

/// The widest that QImage can be drawn.
constexpr std::size_t longestImageSide = 32767;

bool isImagePath(const QString &path)
{
    return QImageReader::supportedImageFormats().contains(QFileInfo(path).suffix().toLower().toUtf8());
}

Result<QImage> readImage(const QString &path)
{
    QImageReader reader(path);
    reader.setAutoTransform(true);
    QImage image = reader.read();
    if (image.isNull()) {
        return fail(ErrorCode::BadFile, fmt::format("Cannot read {}: {}.", path.toStdString(),
                                                    reader.errorString().toStdString()));
    }
    return image;
}

/// "photo.npy" in the folder, or "photo-2.npy" if that is taken.
QString freePathIn(const QDir &folder, const QString &stem)
{
    QString name = stem + ".npy";
    for (int number = 2; folder.exists(name); ++number) {
        name = stem + '-' + QString::number(number) + ".npy";
    }
    return folder.absoluteFilePath(name);
}

Result<> writeBuffer(const Buffer &buffer, const QString &path, const Progress &progress)
{
    if (!path.endsWith(".png", Qt::CaseInsensitive)) {
        return exportBuffer(buffer, path.toStdString(), progress);
    }
    const Result<QImage> image = imageFromBuffer(buffer, longestImageSide);
    WARPGLASS_TRY(image);
    return savePng(*image, path);
}

/// Scalars that are left to their defaults follow the buffer's shape by themselves.
void takeImageSize(QSize size, experiment::Experiment &experiment)
{
    std::vector lists{&experiment.scalars};
    for (experiment::Launch &launch : experiment.launches) {
        lists.push_back(&launch.arguments);
    }
    for (experiment::ValueTexts *list : lists) {
        for (const auto &[name, length] : {std::pair("width", size.width()), {"height", size.height()}}) {
            if (list->contains(name)) {
                list->at(name) = std::to_string(length);
            }
        }
    }
}

/// What the first pointer parameter of that name points to.
std::optional<Type> pointeeOf(const ExperimentBuilder &builder, const std::string &name)
{
    for (const experiment::Launch &launch : builder.effective().launches) {
        const KernelInfo *kernel = builder.kernelOf(launch);
        for (const Parameter &parameter : kernel ? kernel->parameters : std::vector<Parameter>()) {
            if (parameter.name == name && parameter.type.kind == TypeKind::Pointer) {
                return parameter.type.element();
            }
        }
    }
    return std::nullopt;
}

} // namespace

BufferFiles::BufferFiles(Workspace &workspace, QWidget *parent)
    : QObject(parent)
    , m_workspace(workspace)
    , m_parent(parent)
{
    connect(&workspace.selection, &Selection::importRequested, this, &BufferFiles::askToImport);
    connect(&workspace.selection, &Selection::previewRequested, this, &BufferFiles::previewTable);
}

bool BufferFiles::canImport(const QString &path)
{
    return checkDataPath(path.toStdString()).has_value() || isImagePath(path);
}

void BufferFiles::askToImport(const std::string &buffer)
{
    askWhatToOpen(
        m_parent, tr("Import into %1").arg(qtText(buffer)),
        {tr("Data and images (*.npy *.npz *.csv *.tsv *.txt *.bin *.png *.jpg *.jpeg *.bmp *.pgm *.ppm)"),
         tr("All files (*)")},
        [this, buffer](const QString &path) { import(buffer, path); });
}

void BufferFiles::import(const std::string &buffer, const QString &path)
{
    const std::optional<Type> element = elementOf(buffer);
    if (!element) {
        emit m_workspace.tasks.failed({ErrorCode::BadArgument, "There is no buffer to import into.",
                                       "Give the kernel a pointer parameter first."});
    } else if (isImagePath(path)) {
        importImage(buffer, path, *element);
    } else {
        importData(buffer, path, *element, {});
    }
}

void BufferFiles::previewTable(const std::string &buffer, const std::string &value)
{
    const std::optional<Type> element = elementOf(buffer);
    const Result<Value> file = parseValue(value);
    if (element && file) {
        const std::string path = pathOfFile(*file, m_workspace.document.experiment().dataFolder);
        askHowToRead(buffer, qtText(path), *element, tableOptionsOf(*file).value_or(TableOptions()));
    }
}

void BufferFiles::importData(const std::string &buffer, const QString &path, const Type &element,
                             const TableOptions &options)
{
    const auto shape = std::make_shared<QString>();
    const auto preview = std::make_shared<TablePreview>();
    const auto read = [=](const Progress &progress) {
        const auto elements = importBuffer(path.toStdString(), element, progress, maxBufferBytes,
                                           {options, preview.get()}, {.buffer = buffer});
        *shape = elements ? shapeText(*elements) : QString();
        return elements || !preview->choices.empty() ? Result<>() : fail(elements.error());
    };
    m_workspace.tasks.start(read, {}, [=, this] {
        if (!preview->choices.empty()) {
            askHowToRead(buffer, path, element, options);
            return;
        }
        fillFrom(buffer, path, *shape, options);
        emit m_workspace.tasks.succeeded(tr("%1 now reads %2.").arg(qtText(buffer), path));
    });
}

void BufferFiles::askHowToRead(const std::string &buffer, const QString &path, const Type &element,
                               const TableOptions &options)
{
    const auto attempt = [path, element](const TableRequest &request, const Progress &progress) {
        return importBuffer(path.toStdString(), element, progress, maxBufferBytes, request)
            .map([](const Buffer &) {});
    };
    auto *dialog = new TableDialog(tr("Read %1 into %2").arg(QFileInfo(path).fileName(), qtText(buffer)),
                                   attempt, options, m_parent);
    connect(dialog, &QDialog::accepted, this,
            [=, this] { importData(buffer, path, element, dialog->options()); });
    dialog->open();
}

void BufferFiles::askToExport(const Buffer &buffer)
{
    askWhereToSave(
        m_parent, tr("Export %1").arg(qtText(buffer.name)), qtText(buffer.name) + ".csv",
        {tr("Comma-separated values (*.csv)"), tr("Tab-separated values (*.tsv)"), tr("NumPy array (*.npy)"),
         tr("NumPy archive (*.npz)"), tr("Bytes as the device holds them (*.bin)"), tr("PNG image (*.png)")},
        [this, buffer](const QString &path) {
            m_workspace.tasks.start(
                [buffer, path](const Progress &progress) { return writeBuffer(buffer, path, progress); },
                tr("Saved %1.").arg(path));
        });
}

std::optional<Type> BufferFiles::elementOf(const std::string &buffer) const
{
    const ExperimentBuilder &builder = m_workspace.builder;
    if (const Buffer *input = builder.input(buffer)) {
        return input->element;
    }
    // Its present fill is wrong, so only its declaration knows.
    if (const Result<Type> type = elementTypeNamed(valueOr(builder.effective().formats, buffer).type)) {
        return *type;
    }
    const auto &program = builder.program();
    if (const auto *variable = program ? findBy(program->variables, buffer, &VariableInfo::name) : nullptr) {
        return baseOf(variable->type);
    }
    return pointeeOf(builder, buffer);
}

void BufferFiles::importImage(const std::string &buffer, const QString &path, const Type &element)
{
    const auto image = std::make_shared<QImage>();
    const auto isGrey = std::make_shared<bool>();
    const auto read = [image, isGrey, path](const Progress &) {
        return readImage(path).map([&](const QImage &pixels) {
            *image = pixels;
            *isGrey = pixels.allGray();
        });
    };
    m_workspace.tasks.start(read, {}, [=, this] {
        if (*isGrey || element.kind != TypeKind::Scalar) {
            storeImage(buffer, path, *image, element, ImageChannels::Grey);
            return;
        }
        auto *question = new QMessageBox(QMessageBox::NoIcon, tr("Import Image"),
                                         tr("The image has colours. Which values should each pixel have?"),
                                         QMessageBox::Cancel, m_parent);
        question->setAttribute(Qt::WA_DeleteOnClose);
        for (const auto &choice : {std::pair(tr("Grey"), ImageChannels::Grey),
                                   {tr("RGB"), ImageChannels::Rgb},
                                   {tr("RGBA"), ImageChannels::Rgba}}) {
            connect(question->addButton(choice.first, QMessageBox::AcceptRole), &QPushButton::clicked, this,
                    [=, this] { storeImage(buffer, path, *image, element, choice.second); });
        }
        question->open();
    });
}

/// The command line reads no images, so the experiment gets the pixels as a NumPy file of its own.
void BufferFiles::storeImage(const std::string &buffer, const QString &path, const QImage &image,
                             const Type &element, ImageChannels channels)
{
    QString folder = qtText(m_workspace.document.experiment().dataFolder);
    if (!folder.startsWith('/')) {
        folder = importedImagesFolder();
    }
    const auto stored = std::make_shared<QString>();
    const auto shape = std::make_shared<QString>();
    const auto store = [=](const Progress &progress) -> Result<> {
        const Result<Buffer> pixels = bufferFromImage(image, element, channels);
        WARPGLASS_TRY(pixels);
        *shape = shapeText(*pixels);
        QDir().mkpath(folder);
        *stored = freePathIn(folder, QFileInfo(path).completeBaseName());
        return exportBuffer(*pixels, stored->toStdString(), progress);
    };
    m_workspace.tasks.start(store,
                            tr("The image is %1 wide and %2 high. Its pixels are kept in %3.")
                                .arg(image.width())
                                .arg(image.height())
                                .arg(folder),
                            [this, buffer, stored, shape, size = image.size()] {
                                Document &document = m_workspace.document;
                                document.history().beginMacro(tr("Import into %1").arg(qtText(buffer)));
                                fillFrom(buffer, *stored, *shape);
                                document.change({}, std::bind_front(takeImageSize, size));
                                document.history().endMacro();
                            });
}

/// The shape is written down so that sizes which are left to their defaults follow the file.
void BufferFiles::fillFrom(const std::string &buffer, const QString &path, const QString &shape,
                           const TableOptions &options)
{
    const std::shared_ptr<const Compilation> program = m_workspace.builder.program();
    if (!program) {
        return;
    }
    m_workspace.document.change(
        tr("Import into %1").arg(qtText(buffer)), [&](experiment::Experiment &experiment) {
            setFill(experiment, *program, buffer, fileValue(experiment, path.toStdString(), options));
            if (!experiment.symbols.contains(buffer)) {
                experiment.formats[buffer].shape = shape.toStdString();
            }
        });
    m_workspace.selection.pickCell(BufferCell{buffer});
}

} // namespace warpglass::ui
