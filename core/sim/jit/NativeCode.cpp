#include "core/sim/jit/NativeCode.h"

#include "core/platform/Host.h"
#include "core/sim/Observer.h"
#include "core/sim/jit/Assembler.h"
#include "core/sim/run/Flow.h"

namespace warpglass::sim {

bool wantsNativeCode()
{
    return platform::environment("WARPGLASS_JIT") != "0";
}

#ifdef __x86_64__
namespace {

using namespace Xbyak::util;

/// Past this, the code would take longer to make and to fetch than it saves.
constexpr std::size_t mostCompiledOps = 1 << 15;

/// The kernel is compiled twice, for whole warps and for parts of warps. Rows stay in memory between ops, so
/// the interpreter can take over at any op.
///
/// A segment is a row of ops that no branch leads into or out of. Its code runs only if all of it lies
/// before Context::limit, whose distance from Context::code is in r9. r11 has Context::interests.
class KernelCompiler
{
public:
    KernelCompiler(Assembler &code, const OpCompiler &compiler, std::span<const Op> ops)
        : m_code(code)
        , m_compiler(compiler)
        , m_ops(ops)
        , m_places(ops.size() + 1)
    {
        findSegments();
    }

    /// The pc of each op at which the interpreter may enter the code, and that entry's offset in it.
    std::vector<std::pair<std::size_t, std::size_t>> compile()
    {
        for (const bool isMasked : {false, true}) {
            m_code.isMasked = isMasked;
            for (std::size_t pc = 0; pc < m_ops.size(); ++pc) {
                emitOp(pc);
            }
            m_code.L(m_places.back().check[isMasked ? 1 : 0]);
            m_code.ud2(); // No lane runs off the end.
        }
        std::vector<std::pair<std::size_t, std::size_t>> entries;
        for (std::size_t pc = 0; pc < m_ops.size(); ++pc) {
            if (m_places[pc].isEntry) {
                entries.emplace_back(pc, m_code.getSize());
                emitEntry(pc);
            }
            emitExits(pc);
        }
        m_code.finish();
        return entries;
    }

private:
    /// The labels of an op. Those in pairs are for whole warps and for parts.
    struct Place
    {
        bool beginsSegment = false;
        bool isEntry = false;
        std::size_t lastOfSegment = 0;
        std::array<Xbyak::Label, 2> check; ///< Of the limit, before a segment.
        std::array<Xbyak::Label, 2> body;
        std::optional<Xbyak::Label> interpret; ///< Jumps to the op's own handler.
        std::optional<Xbyak::Label> leave;     ///< Returns the op to the scheduler.
    };

    static bool isBranch(const Op &op) { return op.run == branchIf || op.run == jump; }
    static bool onlyAnnounces(const Op &op)
    {
        return op.run == announceInstruction || op.run == announceFloats;
    }
    bool isTransfer(const Op &op) const { return m_compiler.transfers.contains(op.run); }
    bool isComputation(const Op &op) const { return m_compiler.computations.contains(op.run); }

    void findSegments()
    {
        for (std::size_t pc = 0; pc < m_ops.size(); ++pc) {
            const Op &op = m_ops[pc];
            m_announces = m_announces || op.run == announceInstruction;
            m_places[pc + 1].beginsSegment |= !isComputation(op) && !isTransfer(op) && !onlyAnnounces(op);
            if (isBranch(op)) {
                m_places[pc + op.offset].beginsSegment = true;
            }
        }
        m_places.front().beginsSegment = true;
        m_places.back().beginsSegment = true;
        for (std::size_t pc = m_ops.size(); pc-- > 0;) {
            m_places[pc].lastOfSegment = m_places[pc + 1].beginsSegment ? pc : m_places[pc + 1].lastOfSegment;
        }
        // Others tell an announcement by its handler, so the entry comes after it.
        bool isEntryDue = false;
        for (std::size_t pc = 0; pc < m_ops.size(); ++pc) {
            const Op &op = m_ops[pc];
            isEntryDue = isEntryDue || m_places[pc].beginsSegment;
            m_places[pc].isEntry = isEntryDue && (isComputation(op) || isTransfer(op) || isBranch(op));
            isEntryDue = onlyAnnounces(op) ? isEntryDue : isTransfer(op);
        }
    }

    static const Xbyak::Label &used(std::optional<Xbyak::Label> &label)
    {
        return label ? *label : label.emplace();
    }

    unsigned version() const { return m_code.isMasked ? 1 : 0; }
    Xbyak::RegExp field(std::size_t offset) const { return m_code.context + offset; }

    void jumpUnlessBeforeLimit(std::size_t pc, const Xbyak::Label &target)
    {
        m_code.cmp(r9, m_places[pc].lastOfSegment * sizeof(Op));
        m_code.jbe(target);
    }

    void emitOp(std::size_t pc)
    {
        const Op &op = m_ops[pc];
        Place &place = m_places[pc];
        if (place.beginsSegment || place.isEntry) {
            m_code.forgetCopies();
        }
        if (place.beginsSegment) {
            m_code.L(place.check[version()]);
            jumpUnlessBeforeLimit(pc, used(place.leave));
        }
        if (place.isEntry) {
            m_code.L(place.body[version()]);
        }
        if (isComputation(op)) {
            m_compiler.computations.at(op.run)(m_code, op);
        } else if (isTransfer(op)) {
            m_compiler.transfers.at(op.run)(m_code, op, used(place.interpret));
        } else if (isBranch(op)) {
            emitBranch(pc);
        } else if (op.run == announceInstruction) {
            m_code.cmp(m_code.byte[r11 + pc], static_cast<std::uint8_t>(Interest::None));
            m_code.jne(used(place.interpret));
        } else if (op.run == announceFloats) {
            emitFloatTest(op, used(place.interpret));
        } else {
            emitJumpToHandler(pc);
        }
    }

    /// The handler takes over if the lanes disagree, or if the slice is spent.
    void emitBranch(std::size_t pc)
    {
        const Op &op = m_ops[pc];
        if (op.run == branchIf) {
            m_code.mov(eax, m_code.predicate(op.operands[0]));
            m_code.xor_(eax, op.mode);
            m_code.and_(eax, m_code.active);
            m_code.jz(m_places[pc + 1].check[version()]);
            m_code.cmp(eax, m_code.active);
            m_code.jne(used(m_places[pc].interpret));
        }
        if (op.offset <= 0) {
            const Xbyak::Address slice = m_code.dword[field(offsetof(Context, slice))];
            m_code.mov(eax, slice);
            m_code.sub(eax, 1 - op.offset);
            m_code.js(used(m_places[pc].interpret));
            m_code.mov(slice, eax);
        }
        m_code.jmp(m_places[pc + op.offset].check[version()]);
    }

    void emitFloatTest(const Op &op, const Xbyak::Label &interpret)
    {
        const Assembler::Vector exponents = m_code.temporary(0);
        const Assembler::Vector allSet = m_code.temporary(1);
        m_code.vmovaps(allSet, m_code.constant(op.mode));
        for (unsigned vector = 0; vector < m_code.vectorsPerRow; ++vector) {
            m_code.vandps(exponents, allSet, m_code.row(op.operands[0], vector));
            m_code.collectLanes(vector, Assembler::Relation::Equal, exponents, allSet);
        }
        m_code.test(eax, m_code.active);
        m_code.jnz(interpret);
    }

    void emitEntry(std::size_t pc)
    {
        Place &place = m_places[pc];
        m_code.mov(r9, m_code.qword[field(offsetof(Context, limit))]);
        m_code.sub(r9, m_code.qword[field(offsetof(Context, code))]);
        jumpUnlessBeforeLimit(pc, used(place.interpret));
        if (m_announces) {
            m_code.mov(rax, m_code.qword[field(offsetof(Context, warp))]);
            m_code.cmp(m_code.byte[rax + offsetof(Warp, isWatched)], 0);
            m_code.jne(used(place.interpret));
            m_code.mov(r11, m_code.qword[field(offsetof(Context, interests))]);
        }
        m_code.mov(m_code.registers, m_code.qword[field(offsetof(Context, registers))]);
        m_code.mov(m_code.active, m_code.dword[field(offsetof(Context, active))]);
        m_code.cmp(m_code.active, allLanes);
        m_code.je(place.body[0]);
        m_code.prepareMasks();
        m_code.jmp(place.body[1]);
    }

    void emitAddressOfOp(const Xbyak::Reg64 &target, std::size_t pc)
    {
        m_code.leaveVectors();
        m_code.mov(target, m_code.qword[field(offsetof(Context, code))]);
        m_code.add(target, pc * sizeof(Op));
    }

    void emitJumpToHandler(std::size_t pc)
    {
        emitAddressOfOp(rsi, pc);
        m_code.mov(rax, reinterpret_cast<std::uintptr_t>(m_ops[pc].run));
        m_code.jmp(rax);
    }

    void emitExits(std::size_t pc)
    {
        Place &place = m_places[pc];
        if (place.interpret) {
            m_code.L(*place.interpret);
            emitJumpToHandler(pc);
        }
        if (place.leave) {
            m_code.L(*place.leave);
            emitAddressOfOp(rax, pc);
            m_code.ret();
        }
    }

    Assembler &m_code;
    const OpCompiler &m_compiler;
    std::span<const Op> m_ops;
    std::vector<Place> m_places;
    bool m_announces = false;
};

} // namespace

void addNativeCode(Kernel &kernel, InstructionSet set)
{
    if ((set != InstructionSet::Avx2 && set != InstructionSet::Avx512)
        || kernel.ops.size() > mostCompiledOps) {
        return;
    }
    try {
        const auto code = std::make_shared<Assembler>(set);
        const OpCompiler compiler(vectorHandlers(set));
        for (const auto &[pc, offset] : KernelCompiler(*code, compiler, kernel.ops).compile()) {
            kernel.ops[pc].run = std::bit_cast<Handler>(code->getCode() + offset);
        }
        kernel.nativeCode = code;
    } catch (const Xbyak::Error &error) {
        if (error != Xbyak::ERR_CANT_PROTECT && error != Xbyak::ERR_CANT_ALLOC) {
            throw;
        }
    }
}
#else
void addNativeCode(Kernel & /*kernel*/, InstructionSet /*set*/) {}
#endif

} // namespace warpglass::sim
