#pragma once

#include "core/base/Text.h"

#include <array>
#include <functional>
#include <vector>

namespace warpglass {

constexpr std::array<std::string_view, 4> viewNames{"texture", "surface", "tensormap", "tensor"};

/// The syntax of a value, before it meets a type. It points into the text that it was parsed from.
struct Value
{
    enum class Kind {
        Word,   ///< A number, a name or a formula.
        String, ///< "text", for a buffer of chars.
        List,   ///< [1, 2]
        Struct, ///< {x=1, y=2}
        Fill,   ///< zeros(..), empty(..), iota(..), random(..) or fill(..)
        File,   ///< @path, or table(@path, ..) with its options as items
        View, ///< texture(..), surface(..), tensormap(..) or tensor(..), of the buffer that is its first item
    };

    Kind kind = Kind::Word;
    std::string_view text;  ///< All of it, as written.
    std::string_view head;  ///< A fill's name, a file's path, or a string without its quotes.
    std::string_view key;   ///< The name before `=`, inside a struct or a fill.
    std::string_view array; ///< `x` in @data.npz:x.
    std::vector<Value> items;

    /// The item with this key, or null.
    const Value *find(std::string_view wanted) const;
};

constexpr std::size_t maxValueBytes = 16 << 20;
constexpr int maxValueDepth = 32;

Result<Value> parseValue(std::string_view text);

/// The result, with its error located() if it has one.
template <class T>
Result<T> withPlace(std::string_view place, Result<T> result)
{
    return result ? std::move(result) : fail(located(place, result.error()));
}

/// Parses one to three formulas with commas between them, as dimensions and shapes are written.
Result<std::vector<Value>> parseExtents(std::string_view text);

/// The text with each @FILE's path replaced. One that does not parse stays as it is.
std::string withFilePaths(const std::string &text,
                          const std::function<std::string(std::string_view)> &replace);

/// A path as it has to stand inside brackets: in quotes, if a letter of it would end it there.
std::string nestedPathText(std::string_view path);

/// The text of the buffer that a view is of. Any other text is its own.
std::string_view viewedBuffer(std::string_view text);

/// The text with that buffer replaced, and a view's options kept.
std::string withViewedBuffer(std::string_view text, std::string_view buffer);

/// Whether a text begins as a value that reads a file does.
bool readsFile(std::string_view text);

/// Whether a pointer's text describes a new buffer, and does not name an existing one.
bool makesBuffer(std::string_view text);

} // namespace warpglass
