#pragma once

#include "core/data/values/ValueWriter.h"
#include "core/model/Job.h"

namespace warpglass::experiment {

/// The parameters that reach a buffer without being pointers.
enum class ViewKind {
    Texture,
    Surface,
    TensorMap,
    Accessor, ///< PyTorch's PackedTensorAccessor32 or 64.
};

/// Going by the type's name or its fields.
std::optional<ViewKind> viewKindOf(const Type &parameter);

/// The number of an accessor's axes.
std::size_t rankOf(const Type &accessor);

/// An argument that is a view. It is read in two steps, since its buffer is made only once all arguments are
/// known. It points into its value's text and its parameter's type, and must not move after draft().
class ViewArgument
{
public:
    /// Empty if the value is an ordinary one. A buffer alone is a view with no options.
    static Result<std::optional<ViewArgument>> from(const Value &value, const Type &parameter);

    /// Tells the context of the buffer, as a pointer would.
    Result<> draft(const ValueContext &context);

    /// Describes the buffer in the argument, whose pointer has been settled.
    Result<> complete(const Buffer &buffer, JobArgument &argument) const;

private:
    ViewArgument(ViewKind kind, Value value, const Type &parameter);

    Result<> checkOptions() const;
    Result<std::vector<std::size_t>> countsOf(const Value &list) const;
    Result<std::vector<std::size_t>> shapeOf(const Buffer &buffer, std::size_t rank) const;
    Result<TextureModes> textureModes() const;
    Result<TextureLayout> textureLayout(const Buffer &buffer) const;
    Result<BufferView> texture(const Buffer &buffer) const;
    Result<BufferView> tensorMap(const Buffer &buffer) const;
    Result<> writeAccessor(const Buffer &buffer, JobArgument &argument) const;

    ViewKind m_kind;
    Value m_value; ///< Its first item is the buffer.
    const Type *m_parameter;
    Type m_pointer; ///< To the elements, or to void if the view leaves their type open.
    NameLookup m_lookup;
};

} // namespace warpglass::experiment
