#include "core/compile/reflect/PtxDwarf.h"

#include "core/base/Text.h"
#include "core/ptx/PtxLexer.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

namespace warpglass::compile {
namespace {

using Bytes = std::vector<std::byte>;
using Sections = std::map<std::string_view, Bytes>;

constexpr unsigned variableShift = 32;

template <class T>
void appendBytesOf(Bytes &bytes, const T &value, std::size_t count = sizeof(T))
{
    const auto all = std::as_bytes(std::span(&value, 1));
    std::ranges::copy(all.first(std::min(count, all.size())), std::back_inserter(bytes));
}

/// Turns directives such as `.b8 1,2` and `.b64 $L__tmp4` into bytes.
class DirectiveAssembler
{
public:
    DirectiveAssembler(std::string_view ptx, std::vector<std::string> &variables)
        : m_lexer(ptx)
        , m_variables(variables)
    {}

    /// The sections follow the code, so every label is known when it is used. Empty if they cannot be read.
    Sections assemble()
    {
        try {
            while (!m_lexer.at(ptx::PtxToken::Kind::End)) {
                read(m_lexer.next());
            }
        } catch (const ptx::SyntaxError &) {
            return {};
        }
        return std::move(m_sections);
    }

private:
    void read(const ptx::PtxToken &token)
    {
        if (token.text == ".section") {
            m_section = &m_sections[m_lexer.next().text];
        } else if (m_section != nullptr && token.text.starts_with(".b")) {
            const std::size_t width = parseNumber<std::size_t>(token.text.substr(2)).value_or(0) / 8;
            do {
                appendBytesOf(*m_section, readSum(), width);
            } while (m_lexer.accept(","));
        } else if (m_lexer.at(":")) {
            m_addresses[token.text] = m_section != nullptr ? m_section->size() : token.line;
        }
    }

    std::uint64_t readSum()
    {
        const std::uint64_t first = readTerm();
        if (m_lexer.accept("-")) {
            return first - readTerm();
        }
        return m_lexer.accept("+") ? first + readTerm() : first;
    }

    std::uint64_t readTerm()
    {
        if (m_lexer.at(ptx::PtxToken::Kind::Directive)) {
            m_lexer.next(); // The name of a section, which stands for its start.
            return 0;
        }
        if (!m_lexer.at(ptx::PtxToken::Kind::Word)) {
            return m_lexer.expectInteger();
        }
        const std::string_view name = m_lexer.next().text;
        const auto [known, isNew] = m_addresses.try_emplace(name, (m_variables.size() + 1) << variableShift);
        if (isNew) {
            m_variables.emplace_back(name);
        }
        return known->second;
    }

    ptx::PtxLexer m_lexer;
    std::vector<std::string> &m_variables;
    std::map<std::string_view, std::uint64_t> m_addresses;
    Sections m_sections;
    Bytes *m_section = nullptr;
};

Bytes elfImageOf(const Sections &sections)
{
    Bytes image(sizeof(Elf64_Ehdr));
    std::string names(1, '\0');
    std::vector<Elf64_Shdr> headers(1);
    const auto add = [&](Elf64_Word name, Elf64_Word type, std::span<const std::byte> bytes) {
        headers.push_back(
            {.sh_name = name, .sh_type = type, .sh_offset = image.size(), .sh_size = bytes.size()});
        image.insert(image.end(), bytes.begin(), bytes.end());
    };
    for (const auto &[name, bytes] : sections) {
        add(names.size(), SHT_PROGBITS, bytes);
        names.append(name).push_back('\0');
    }
    add(0, SHT_STRTAB, std::as_bytes(std::span(names)));
    image.resize((image.size() / alignof(Elf64_Shdr) + 1) * alignof(Elf64_Shdr));

    const Elf64_Ehdr header{
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_version = EV_CURRENT,
        .e_shoff = image.size(),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = static_cast<Elf64_Half>(headers.size()),
        .e_shstrndx = static_cast<Elf64_Half>(headers.size() - 1)};
    std::memcpy(image.data(), &header, sizeof header);
    for (const Elf64_Shdr &section : headers) {
        appendBytesOf(image, section);
    }
    return image;
}

} // namespace

PtxDwarf::PtxDwarf(std::string_view ptx)
{
    m_image = elfImageOf(DirectiveAssembler(ptx, m_variables).assemble());
}

PtxDwarf::Place PtxDwarf::placeAt(std::uint64_t address) const
{
    const std::uint64_t index = (address >> variableShift) - 1;
    return index < m_variables.size() ? Place{m_variables[index], static_cast<std::uint32_t>(address)}
                                      : Place{};
}

} // namespace warpglass::compile
