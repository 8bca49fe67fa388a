#include "core/protocol/Encoding.h"

#include "core/protocol/Fields.h"
#include "core/protocol/Structure.h"

#include <nlohmann/json.hpp>

namespace warpglass::protocol {
namespace {

using Node = nlohmann::json;

template <class T, template <class...> class Template>
constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;

template <class T>
    requires isA<std::remove_const_t<T>, std::pair>
auto fieldsOf(T &pair)
{
    return std::tie(pair.first, pair.second);
}

using protocol::fieldsOf;

template <class T>
concept Record = requires(T &value) { fieldsOf(value); };

template <class T>
concept SharedRecord = isA<T, std::shared_ptr> && Record<typename T::element_type>;

/// A message with no fields, or a buffer's memory, which travels apart.
template <class T>
concept Blank = std::is_empty_v<T> || isA<T, std::shared_ptr>;

/// A list that travels as its bytes, because it may be long.
template <class T>
concept Bulk = isA<T, std::vector> && std::is_scalar_v<typename T::value_type>;

template <class T>
Node pack(const T &value)
{
    Node node = Node::array();
    if constexpr (Record<T>) {
        std::apply([&](const auto &...fields) { (node.push_back(pack(fields)), ...); }, fieldsOf(value));
    } else if constexpr (Bulk<T>) {
        const auto *start = reinterpret_cast<const std::uint8_t *>(value.data());
        node = Node::binary(std::vector(start, start + std::span(value).size_bytes()));
    } else if constexpr (isA<T, std::vector>) {
        for (const auto &element : value) {
            node.push_back(pack(element));
        }
    } else if constexpr (isA<T, std::optional> || SharedRecord<T>) {
        node = value ? pack(*value) : Node();
    } else if constexpr (isA<T, std::variant>) {
        node.push_back(value.index());
        std::visit([&](const auto &alternative) { node.push_back(pack(alternative)); }, value);
    } else if constexpr (!Blank<T>) {
        node = value;
    }
    return node;
}

template <class... Alternatives>
void chooseAlternative(std::variant<Alternatives...> &variant, std::size_t index)
{
    variant = std::array{std::variant<Alternatives...>(std::in_place_type<Alternatives>)...}.at(index);
}

/// Throws if the node has another shape than T.
template <class T>
void unpack(const Node &node, T &value)
{
    std::size_t index = 0;
    if constexpr (Record<T>) {
        std::apply([&](auto &...fields) { (unpack(node.at(index++), fields), ...); }, fieldsOf(value));
    } else if constexpr (Bulk<T>) {
        value.resize(node.get_binary().size() / sizeof(typename T::value_type));
        std::copy_n(node.get_binary().begin(), std::span(value).size_bytes(),
                    reinterpret_cast<std::uint8_t *>(value.data()));
    } else if constexpr (isA<T, std::vector>) {
        // One by one, so that a long list of nonsense is refused before it has cost much memory.
        value.clear();
        while (index < node.size()) {
            unpack(node.at(index++), value.emplace_back());
        }
    } else if constexpr (isA<T, std::optional>) {
        if (!node.is_null()) {
            unpack(node, value.emplace());
        }
    } else if constexpr (SharedRecord<T>) {
        std::optional<std::remove_const_t<typename T::element_type>> record;
        unpack(node, record);
        value = record ? std::make_shared<typename T::element_type>(std::move(*record)) : nullptr;
    } else if constexpr (isA<T, std::variant>) {
        chooseAlternative(value, node.at(0).get_to(index));
        std::visit([&](auto &alternative) { unpack(node.at(1), alternative); }, value);
    } else if constexpr (std::is_arithmetic_v<T> && !std::is_floating_point_v<T>) {
        if (Node(node.get_to(value)) != node || node.is_number_float()) {
            throw std::out_of_range("The number does not fit its field.");
        }
    } else if constexpr (!Blank<T>) {
        node.get_to(value);
    }
}

template <class Message>
bool decodeMessage(std::span<const std::uint8_t> bytes, Message &message)
{
    if (!countItems(bytes)) {
        return false;
    }
    try {
        unpack(Node::from_cbor(bytes.data(), bytes.data() + bytes.size()), message);
        return true;
    } catch (const std::exception &) {
        return false;
    }
}

} // namespace

std::vector<std::uint8_t> encode(const Request &request)
{
    return Node::to_cbor(pack(request));
}

std::vector<std::uint8_t> encode(const Reply &reply)
{
    return Node::to_cbor(pack(reply));
}

std::vector<std::uint8_t> encode(const ProgramMessage &message)
{
    return Node::to_cbor(pack(message));
}

bool decode(std::span<const std::uint8_t> bytes, Request &request)
{
    return decodeMessage(bytes, request);
}

bool decode(std::span<const std::uint8_t> bytes, Reply &reply)
{
    return decodeMessage(bytes, reply);
}

bool decode(std::span<const std::uint8_t> bytes, ProgramMessage &message)
{
    return decodeMessage(bytes, message);
}

} // namespace warpglass::protocol
