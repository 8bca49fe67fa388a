#include "core/tools/lessons/Answers.h"

#include "core/base/Containers.h"
#include "core/data/QtText.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>

namespace warpglass::tools {
namespace {

constexpr int answersFormat = 1;

std::string textIn(const QJsonValue &value)
{
    return value.toString().toStdString();
}

QString base64Of(std::span<const std::byte> bytes)
{
    return QByteArrayView(bytes).toByteArray().toBase64();
}

QByteArray bytesIn(const QJsonValue &value)
{
    return QByteArray::fromBase64(value.toString().toLatin1());
}

template <class Item>
QJsonArray arrayOf(const std::vector<Item> &items, QJsonObject (*convert)(const Item &))
{
    QJsonArray array;
    std::ranges::transform(items, std::back_inserter(array), convert);
    return array;
}

QJsonObject kernelJson(const RequiredKernel &kernel)
{
    return {{"name", qtText(kernel.name)},
            {"signature", qtText(kernel.signature)},
            {"layout", qtText(kernel.layout)}};
}

RequiredKernel kernelIn(const QJsonValue &json)
{
    return {textIn(json["name"]), textIn(json["signature"]), textIn(json["layout"])};
}

QJsonObject bufferJson(const ExpectedBuffer &buffer)
{
    return {
        {"name", qtText(buffer.name)},
        {"layout", qtText(buffer.layout)},
        {"bytes", base64Of(std::as_bytes(std::span(buffer.bytes)))},
        {"written", buffer.written ? base64Of(std::as_bytes(std::span(buffer.written->bits))) : QJsonValue()},
        {"output", buffer.isOutput}};
}

ExpectedBuffer bufferIn(const QJsonValue &json)
{
    ExpectedBuffer buffer{textIn(json["name"]), textIn(json["layout"]), bytesIn(json["bytes"]).toStdString(),
                          std::nullopt, json["output"].toBool()};
    if (json["written"].isString()) {
        const QByteArray bytes = bytesIn(json["written"]);
        std::vector<std::uint64_t> &bits = buffer.written.emplace().bits;
        bits.resize(bytes.size() / sizeof(std::uint64_t));
        std::copy_n(bytes.begin(), std::span(bits).size_bytes(), reinterpret_cast<char *>(bits.data()));
    }
    return buffer;
}

QJsonObject boundsJson(const BudgetBounds &bounds)
{
    return {{"least", bounds.least}, {"most", bounds.most}};
}

BudgetBounds boundsIn(const QJsonValue &json)
{
    return {json["least"].toDouble(), json["most"].toDouble(BudgetBounds().most)};
}

QJsonObject caseJson(const CaseAnswers &answers)
{
    return {{"buffers", arrayOf(answers.buffers, bufferJson)},
            {"budgets", arrayOf(answers.bounds, boundsJson)},
            {"output", qtText(answers.output)},
            {"exit_status", answers.exitStatus},
            {"widest_read", static_cast<qint64>(answers.widestRead)},
            {"output_without_launches",
             answers.outputWithoutLaunches ? qtText(*answers.outputWithoutLaunches) : QJsonValue()}};
}

CaseAnswers caseIn(const QJsonValue &json)
{
    const QJsonValue without = json["output_without_launches"];
    return {mapped(json["buffers"].toArray(), bufferIn),
            mapped(json["budgets"].toArray(), boundsIn),
            textIn(json["output"]),
            json["exit_status"].toInt(),
            static_cast<std::uint64_t>(json["widest_read"].toInteger()),
            without.isString() ? std::optional(textIn(without)) : std::nullopt};
}

} // namespace

std::string layoutOf(const Type &type)
{
    if (type.kind == TypeKind::Scalar) {
        // Plain `char` is signed on x86-64 and unsigned on Arm, and a pack goes from one to the other.
        const bool isByte = type.scalar == ScalarKind::Int8 || type.scalar == ScalarKind::UInt8;
        return isByte ? "char" : Type::of(type.scalar).name;
    }
    if (type.kind == TypeKind::Pointer || type.kind == TypeKind::Array) {
        return layoutOf(type.element())
               + (type.kind == TypeKind::Pointer ? "*" : fmt::format("[{}]", type.length));
    }
    std::string layout = fmt::format("{}{{", type.size);
    for (const Field &field : type.fields) {
        layout += fmt::format("{} {}@{};", layoutOf(field.type), field.name, field.offset);
    }
    return layout + '}';
}

RequiredKernel RequiredKernel::of(const KernelInfo &kernel)
{
    RequiredKernel required{kernel.name, kernel.signatureText()};
    for (const Parameter &parameter : kernel.parameters) {
        required.layout += fmt::format("{} {};", layoutOf(parameter.type), parameter.name);
    }
    return required;
}

ExpectedBuffer ExpectedBuffer::of(const Buffer &result, const Buffer &input)
{
    return {result.name, layoutOf(result.element), QByteArrayView(result.bytes()).toByteArray().toStdString(),
            result.written ? std::optional(*result.written) : std::nullopt,
            !std::ranges::equal(result.bytes(), input.bytes())};
}

bool ExpectedBuffer::fits(const Buffer &buffer) const
{
    return layoutOf(buffer.element) == layout && buffer.bytes().size() == bytes.size();
}

Result<Buffer> ExpectedBuffer::typedLike(const Buffer &buffer) const
{
    auto builder = BufferBuilder::create(buffer.element, buffer.count());
    WARPGLASS_TRY(builder);
    std::ranges::copy(std::as_bytes(std::span(bytes)), builder->bytes().begin());
    builder->setShape(buffer.shape);
    if (written) {
        builder->setWritten(*written);
    }
    Buffer typed = std::move(*builder).finish();
    typed.name = name;
    return typed;
}

std::string answersText(const Answers &answers)
{
    const QJsonObject root{{"format", answersFormat},
                           {"kernels", arrayOf(answers.kernels, kernelJson)},
                           {"cases", arrayOf(answers.cases, caseJson)}};
    return QJsonDocument(root).toJson().toStdString();
}

Result<Answers> parseAnswers(const std::string &text, const std::string &path)
{
    const QJsonDocument root = QJsonDocument::fromJson(QByteArray::fromStdString(text));
    const int format = root["format"].toInt();
    if (format != answersFormat) {
        return format > answersFormat
                   ? fail(ErrorCode::BadFile, path + " was written by a later Warpglass.",
                          "Install that one.")
                   : fail(ErrorCode::BadFile, path + " is damaged.", "Open the pack again.");
    }
    return Answers{mapped(root["kernels"].toArray(), kernelIn), mapped(root["cases"].toArray(), caseIn)};
}

} // namespace warpglass::tools
