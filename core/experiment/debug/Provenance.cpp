#include "core/experiment/debug/Provenance.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::experiment {
namespace {

Result<std::uint64_t> flatIndexOf(const Buffer &buffer, const QStringList &indices, std::string_view text)
{
    const std::vector<std::size_t> shape = indices.size() <= 1 ? std::vector{buffer.count()} : buffer.shape;
    bool fits = indices.empty() ? buffer.count() == 1 : indices.size() == std::ssize(shape);
    std::uint64_t flat = 0;
    for (qsizetype axis = 0; fits && axis < indices.size(); ++axis) {
        const std::uint64_t index = indices[axis].toULongLong(&fits);
        fits = fits && index < shape[axis];
        flat = flat * shape[axis] + index;
    }
    if (fits) {
        return flat;
    }
    const std::string extent = buffer.shape.size() < 2
                                   ? countText(buffer.count(), "element")
                                   : fmt::format("{} elements", fmt::join(buffer.shape, " × "));
    return fail(ErrorCode::BadArgument,
                fmt::format("{} is not one element of {}.", quotedText(text), buffer.name),
                fmt::format("{} has {}, counted from 0.", buffer.name, extent));
}

/// A few elements of a buffer are named, and more are counted.
void addPhrases(const std::vector<Explanation::Read> &reads, std::string_view article,
                const RunRecord &record, std::vector<std::string> &phrases)
{
    constexpr std::size_t mostNamed = 3;
    std::map<std::string, std::vector<const NamedElement *>> byBuffer;
    for (const Explanation::Read &read : reads) {
        byBuffer[read.element.buffer].push_back(&read.element);
    }
    for (const auto &[buffer, elements] : byBuffer) {
        if (elements.size() > mostNamed) {
            phrases.push_back(
                fmt::format("{} of {}{}", countText(elements.size(), "element"), article, buffer));
            continue;
        }
        for (const NamedElement *element : elements) {
            phrases.push_back(fmt::format("{}{}", article, elementText(*element, record.inputs)));
        }
    }
}

} // namespace

Result<NamedElement> parseElement(std::string_view text, const std::vector<Buffer> &buffers)
{
    static const QRegularExpression form(
        R"(^\s*([^\[\]]*[^\[\]\s])\s*((?:\[\s*\d+\s*(?:,\s*\d+\s*)*\]\s*)*)$)");
    static const QRegularExpression notDigits(R"(\D+)");
    const QRegularExpressionMatch match = form.match(QString::fromStdString(std::string(text)));
    if (!match.hasMatch()) {
        return fail(ErrorCode::BadArgument, fmt::format("{} does not name an element.", quotedText(text)),
                    "Write it as out[5], or as c[2][3] for a buffer with a shape.");
    }
    const std::string name = match.captured(1).toStdString();
    const Buffer *buffer = findBy(buffers, name, &Buffer::name);
    if (!buffer) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There is no buffer {} to explain.", quotedText(name)),
                    fmt::format("The run has: {}.", fmt::join(mapped(buffers, &Buffer::name), ", ")));
    }
    const Result<std::uint64_t> index =
        flatIndexOf(*buffer, match.captured(2).split(notDigits, Qt::SkipEmptyParts), text);
    WARPGLASS_TRY(index);
    return NamedElement{name, *index};
}

std::string elementText(const NamedElement &element, const std::vector<Buffer> &buffers)
{
    const Buffer *buffer = findBy(buffers, element.buffer, &Buffer::name);
    return cellText(element.buffer, {element.index}, buffer ? buffer->shape : std::vector<std::size_t>());
}

std::string writerText(const Explanation &explanation, const RunRecord &record)
{
    const std::string element = elementText(explanation.element, record.inputs);
    if (explanation.writes.empty()) {
        return fmt::format("No thread wrote {}.", element);
    }
    const Explanation::Write &last = explanation.writes.back();
    const std::string launch = launchText(*record.job, last.launch);
    const std::string writer = fmt::format("{}, at {}{}", toText(last.thread), toText(last.location),
                                           launch.empty() ? "" : " in " + launch);
    return explanation.writeCount == 1 ? fmt::format("{} was written by {}.", element, writer)
                                       : fmt::format("{} was written {}, last by {}.", element,
                                                     countText(explanation.writeCount, "time"), writer);
}

std::string readsText(const Explanation &explanation, const RunRecord &record)
{
    std::vector<std::string> phrases;
    addPhrases(explanation.reads, "", record, phrases);
    addPhrases(explanation.sharedReads, "the shared ", record, phrases);
    if (explanation.readsAreCut) {
        phrases.emplace_back("more");
    }
    if (phrases.empty()) {
        return explanation.writes.empty() ? "" : "It had read no buffer.";
    }
    const std::span<const std::string> first = std::span(phrases).first(phrases.size() - 1);
    return fmt::format("It had read {}{}{}.", fmt::join(first, ", "), first.empty() ? "" : " and ",
                       phrases.back());
}

std::string disagreementText(const Explanation &explanation, const RunRecord &record)
{
    const Buffer *result = findBy(record.results, explanation.element.buffer, &Buffer::name);
    if (!result
        || std::ranges::equal(explanation.value,
                              std::span(result->at(explanation.element.index), result->element.size))) {
        return {};
    }
    const Type &type = result->element;
    const std::string value =
        type.kind == TypeKind::Scalar ? formatScalar(type.scalar, explanation.value.data()) : "another value";
    return fmt::format(
        "This is from another run, on the simulator, in which it came to {}: threads may have taken "
        "other turns, or a GPU may round differently.",
        value);
}

} // namespace warpglass::experiment
