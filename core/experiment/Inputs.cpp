#include "core/experiment/Inputs.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/experiment/files/InputFiles.h"
#include "core/model/Column.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <set>

namespace warpglass::experiment {
namespace {

/// A text that changes whenever the value's bytes could.
std::string recipeFor(const Value &value, const Type &element, const ValueContext &context)
{
    if (holdsPointers(element)) {
        // The pointers are reported while the buffer is made, so it has to be made every time.
        static std::atomic<std::uint64_t> serial;
        return std::to_string(++serial);
    }
    std::string recipe(value.text);
    const std::vector<std::string_view> mentions = namesIn(value.text);
    for (const std::string_view name : std::set(mentions.begin(), mentions.end())) {
        if (const auto number = context.lookup(std::string(name))) {
            recipe += fmt::format("|{}={} {} {}", name, number->real.text(), number->inC.text(),
                                  number->type == CType::Double);
        }
    }
    for (const std::string &path : dataFilesIn(value, context.dataFolder)) {
        std::error_code missing;
        recipe += fmt::format("|{} {} {}", path, std::filesystem::file_size(path, missing),
                              std::filesystem::last_write_time(path, missing).time_since_epoch().count());
    }
    return recipe;
}

Result<Buffer> makeVariable(const Value &value, const Type &type, const ValueContext &context)
{
    const Type &element = baseOf(type);
    auto builder = BufferBuilder::create(element, type.size / element.size);
    WARPGLASS_TRY(builder);
    std::vector<std::size_t> extents;
    for (const Type *array = &type; array->kind == TypeKind::Array; array = &array->element()) {
        extents.push_back(array->length);
    }
    if (extents.size() == 2 || extents.size() == 3) {
        builder->setShape(extents);
    }
    if (value.text.empty()) {
        return std::move(*builder).finish();
    }
    const bool isBulk = value.kind == Value::Kind::File || value.kind == Value::Kind::Fill
                        || (value.kind == Value::Kind::List && value.items.size() == 1);
    if (extents.empty() && (element.kind == TypeKind::Pointer || !isBulk)) {
        WARPGLASS_TRY(
            ValueWriter(context, type, ValueWriter::Layout::Single, builder->bytes()).write(value, type, 0));
        return std::move(*builder).finish();
    }
    const auto given = makeBuffer(value, element, context);
    WARPGLASS_TRY(given);
    if (given->written) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("{}: A variable cannot be empty(), because it always has a value.", context.name),
            "Write zeros(N), or give it no value.");
    }
    if (given->bytes().size() > type.size) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{}: The variable holds {}, not {}.", context.name,
                                countText(type.size / element.size, "element"), groupedText(given->count())));
    }
    if (extents.size() > 1 && given->shape.size() > 1 && given->shape.back() != extents.back()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{}: The variable's rows hold {}, not {}.", context.name,
                                countText(extents.back(), "element"), groupedText(given->shape.back())));
    }
    std::ranges::copy(given->bytes(), builder->at(0));
    return std::move(*builder).finish();
}

Result<Buffer> applyEdits(const Buffer &buffer, const CellEdits &edits, const std::string &name)
{
    auto builder = BufferBuilder::copyOf(buffer);
    WARPGLASS_TRY(builder);
    std::map<std::string, Column> columns;
    for (const Column &column : columnsOf(buffer.element)) {
        columns.emplace(column.path, column);
    }
    std::optional<WrittenBytes> written = buffer.written ? std::optional(*buffer.written) : std::nullopt;
    for (const auto &[cell, text] : edits) {
        const auto column = columns.find(cell.column);
        if (cell.element >= buffer.count() || column == columns.end()) {
            continue;
        }
        if (const auto parsed = column->second.parse(trimmed(text), builder->at(cell.element)); !parsed) {
            return fail(located(cellText(name, cell, {}), parsed.error()));
        }
        if (written) {
            written->add(cell.element * buffer.element.size + column->second.offset,
                         sizeOf(column->second.scalar));
        }
    }
    if (written) {
        builder->setWritten(std::move(*written));
    }
    return std::move(*builder).finish();
}

/// Tells the context of the buffer's tables, even if it was made earlier.
Result<Buffer> cached(FillCache &cache, std::string_view step, const std::string &recipe, const Type &element,
                      const ValueContext &context,
                      const std::function<Result<Buffer>(const ValueContext &)> &make)
{
    const auto filled = cache.get(fmt::format("{} {}", context.name, step), recipe, element, [&] {
        std::vector<TableReading> tables;
        ValueContext recording = context;
        recording.onTable = [&tables](const TableReading &table) { tables.push_back(table); };
        return make(recording).map(
            [&tables](Buffer made) { return FillCache::Filled{std::move(made), std::move(tables)}; });
    });
    WARPGLASS_TRY(filled);
    if (context.onTable) {
        std::ranges::for_each(filled->tables, context.onTable);
    }
    return filled->buffer;
}

Result<Buffer> edited(Buffer buffer, const std::string &recipe, const ValueContext &context,
                      const Experiment &experiment, FillCache &cache)
{
    const auto found = experiment.edits.find(context.name);
    if (found == experiment.edits.end() || found->second.empty()) {
        return buffer;
    }
    const CellEdits &edits = found->second;
    std::string editedRecipe = recipe;
    for (const auto &[cell, text] : edits) {
        editedRecipe += fmt::format("|{} {}={}", cell.element, cell.column, text);
    }
    return cached(cache, "edited", editedRecipe, buffer.element, context,
                  [&](const ValueContext &) { return applyEdits(buffer, edits, context.name); });
}

Result<Buffer> shaped(Buffer buffer, const ValueContext &context, const Experiment &experiment)
{
    buffer.name = context.name;
    const std::string shape = valueOr(experiment.formats, context.name).shape;
    if (trimmed(shape).empty()) {
        return buffer;
    }
    const std::string place = "The shape of " + context.name;
    const auto extents = parseExtents(shape).and_then(
        [&](const std::vector<Value> &formulas) { return evaluateCounts(formulas, context.lookup); });
    WARPGLASS_TRY(withPlace(place, extents));
    buffer.shape = *extents;
    if (volumeOf(buffer.shape) != buffer.count()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is {}, but the buffer has {}.", place, fmt::join(buffer.shape, "×"),
                                countText(buffer.count(), "element")));
    }
    if (buffer.shape.size() == 1) {
        buffer.shape.clear();
    }
    return buffer;
}

} // namespace

Result<Buffer> inputFor(InputUse use, const std::string &text, const Type &type, const ValueContext &context,
                        const Experiment &experiment, FillCache &cache)
{
    const auto value = text.empty() ? Value() : withPlace(context.name, parseValue(text));
    WARPGLASS_TRY(value);
    const bool isVariable = use == InputUse::Variable;
    const std::string recipe =
        fmt::format("{} {} {}", type.name, type.size, recipeFor(*value, type, context));
    return cached(cache, isVariable ? "set" : "filled", recipe, isVariable ? baseOf(type) : type, context,
                  std::bind_front(isVariable ? makeVariable : makeBuffer, std::cref(*value), std::cref(type)))
        .and_then(
            [&](Buffer filled) { return edited(std::move(filled), recipe, context, experiment, cache); })
        .and_then([&](Buffer made) { return shaped(std::move(made), context, experiment); });
}

} // namespace warpglass::experiment
