// Machine code for the loads and stores of simd/Transfers.h in which the lanes of each vector touch
// neighbouring places, or all load the same one. Every vector's place is checked against its region.

#include "core/sim/jit/Assembler.h"
#include "core/sim/memory/RegionWindow.h"
#include "core/sim/run/Block.h"

#include <utility>

#ifdef __x86_64__
namespace warpglass::sim {
namespace {

using namespace Xbyak::util;

class TransferEmitter
{
public:
    TransferEmitter(Assembler &code, const Op &op, const Xbyak::Label &interpret)
        : m_code(code)
        , m_op(op)
        , m_interpret(interpret)
    {}

    void emit()
    {
        const bool isSignedByte = m_form.bytes == 1 && m_details.signedData;
        const bool hasGaps = isIndexed() && 1U << m_details.indexShift != m_form.bytes;
        if (m_code.isMasked || isSignedByte || hasGaps || !std::in_range<std::int32_t>(m_op.offset)) {
            m_code.jmp(m_interpret);
            return;
        }
        findRegion();
        for (unsigned vector = 0; vector < m_code.vectorsPerRow; ++vector) {
            loads() ? load(vector) : store(vector);
        }
        // The result may go where the addresses are. A store can simply be made again.
        for (unsigned vector = 0; loads() && vector < m_code.vectorsPerRow; ++vector) {
            m_code.put(m_op.operands[FirstData], vector, loaded(vector));
        }
    }

private:
    bool loads() const { return m_form.kind == AccessKind::Read; }
    bool isIndexed() const { return m_details.addressing == Addressing::Indexed; }
    Slot keys() const { return m_op.operands[isIndexed() ? AddressIndex : AddressLow]; }
    Assembler::Vector loaded(unsigned vector) const { return m_code.temporary(4 + vector); }
    Xbyak::RegExp field(std::size_t offset) const { return m_code.context + offset; }
    std::uint32_t displacement() const { return static_cast<std::uint32_t>(m_op.offset); }

    /// Leaves the region's host address in rdx, its size in rcx, and in rsi the offset that key 0 has in it.
    void findRegion()
    {
        if (m_details.addressing == Addressing::Shared) {
            m_code.mov(rsi, m_op.offset);
            m_code.mov(eax, m_code.firstWord(keys(), 0));
            m_code.add(eax, esi);
            findSharedVariable();
            return;
        }
        m_code.mov(esi, m_code.firstWord(m_op.operands[AddressHigh], 0));
        m_code.shl(rsi, 32);
        m_code.add(rsi, displacement());
        m_code.mov(eax, m_code.firstWord(m_op.operands[AddressLow], 0));
        m_code.add(rax, rsi);
        if (isIndexed()) {
            m_code.mov(rsi, rax);
            findAllocation();
        } else {
            findTargetOfPointer();
        }
    }

    void findTargetOfPointer()
    {
        const Assembler::Vector high = m_code.temporary(0);
        m_code.vpbroadcastd(high, m_code.firstWord(m_op.operands[AddressHigh], 0));
        for (unsigned vector = 0; vector < m_code.vectorsPerRow; ++vector) {
            m_code.jumpUnlessEqual(high, m_code.row(m_op.operands[AddressHigh], vector), m_interpret);
        }
        Xbyak::Label isShared;
        Xbyak::Label found;
        m_code.test(rax, rax);
        m_code.js(isShared);
        findAllocation();
        m_code.jmp(found);

        m_code.L(isShared);
        m_code.mov(rcx, address::genericOfShared(0));
        m_code.sub(rsi, rcx);
        findSharedVariable(); // With any other high word, rsi puts all lanes outside it.
        m_code.L(found);
    }

    /// For the shared address in eax.
    void findSharedVariable()
    {
        static_assert(sizeof(SharedRange) == 8);
        m_code.shr(eax, address::sharedShift);
        m_code.sub(eax, 1);
        m_code.cmp(eax, m_code.dword[field(offsetof(Context, sharedRangeCount))]);
        m_code.jae(m_interpret);
        m_code.mov(rdx, m_code.qword[field(offsetof(Context, sharedRanges))]);
        m_code.mov(ecx, m_code.dword[rdx + rax * 8 + offsetof(SharedRange, bytes)]);
        m_code.mov(edx, m_code.dword[rdx + rax * 8 + offsetof(SharedRange, start)]);
        m_code.sub(rsi, rdx);
        m_code.and_(edx, address::sharedOffsetMask);
        m_code.add(rdx, m_code.qword[field(offsetof(Context, shared))]);
        noteWrite({offsetof(Block, wrote)});
    }

    /// For the address in rax.
    void findAllocation()
    {
        m_code.shr(rax, address::numberShift);
        m_code.cmp(eax, m_code.dword[field(offsetof(Context, allocationCount))]);
        m_code.jae(m_interpret);
        m_code.lea(rcx, m_code.ptr[rax * 2 + 1]);
        m_code.shl(rcx, address::numberShift - 1); // As address::ofAllocation().
        m_code.sub(rsi, rcx);
        m_code.imul(rax, rax, sizeof(HostExtent));
        m_code.add(rax, m_code.qword[field(offsetof(Context, allocations))]);
        m_code.mov(rdx, m_code.qword[rax + offsetof(HostExtent, data)]);
        m_code.mov(rcx, m_code.qword[rax + offsetof(HostExtent, bytes)]);
        m_code.test(rdx, rdx);
        m_code.jz(m_interpret);
        if (!loads()) {
            m_code.cmp(m_code.byte[rax + offsetof(HostExtent, constant)], 0);
            m_code.jne(m_interpret);
        }
        noteWrite({offsetof(Block, wrote), offsetof(Block, reachedOut)});
    }

    void noteWrite(std::initializer_list<std::size_t> flags)
    {
        if (loads()) {
            return;
        }
        m_code.mov(rax, m_code.qword[field(offsetof(Context, block))]);
        for (const std::size_t flag : flags) {
            m_code.mov(m_code.byte[rax + flag], 1);
        }
    }

    /// The host address of `lanes` elements from a vector's first, if they are aligned and in the region.
    Xbyak::Address place(unsigned vector, unsigned lanes)
    {
        // Keys of one run must not wrap, and an index must mean the same signed and unsigned.
        constexpr std::uint32_t margin = warpSize * 4;
        const std::uint32_t span = lanes * m_form.bytes;
        m_code.mov(eax, m_code.firstWord(keys(), vector));
        m_code.cmp(eax, (isIndexed() ? 1U << 31 : 0) - margin);
        m_code.jae(m_interpret);
        m_code.lea(rax, m_code.ptr[rsi + rax * (isIndexed() ? m_form.bytes : 1)]);
        m_code.cmp(rax, rcx);
        m_code.jae(m_interpret);
        m_code.add(rax, span);
        m_code.cmp(rax, rcx);
        m_code.ja(m_interpret);
        m_code.add(rax, rdx);
        m_code.test(al, m_form.bytes - 1U); // Host memory is aligned as the device's is.
        m_code.jnz(m_interpret);
        return m_code.ptr[rax - span];
    }

    /// Leaves the keys' distances from the first in temporary(0).
    void jumpUnlessRun(unsigned vector, const Xbyak::Label &target)
    {
        const Assembler::Vector distances = m_code.temporary(0);
        const Assembler::Vector first = m_code.temporary(1);
        m_code.vmovaps(distances, m_code.row(keys(), vector));
        m_code.vpbroadcastd(first, m_code.firstWord(keys(), vector));
        m_code.vpsubd(distances, distances, first);
        m_code.jumpUnlessEqual(distances, m_code.constant(0, isIndexed() ? 1 : m_form.bytes), target);
    }

    void load(unsigned vector)
    {
        if (m_form.bytes == 1) {
            jumpUnlessRun(vector, m_interpret);
            m_code.vpmovzxbd(loaded(vector), place(vector, m_code.width));
            return;
        }
        Xbyak::Label isNoRun;
        Xbyak::Label done;
        jumpUnlessRun(vector, isNoRun);
        m_code.vmovups(loaded(vector), place(vector, m_code.width));
        m_code.jmp(done);

        m_code.L(isNoRun);
        m_code.jumpUnlessEqual(m_code.temporary(0), m_code.constant(0), m_interpret);
        m_code.vbroadcastss(loaded(vector), place(vector, 1));
        m_code.L(done);
    }

    void store(unsigned vector)
    {
        const Assembler::Vector data = m_code.temporary(2);
        jumpUnlessRun(vector, m_interpret);
        m_code.vmovaps(data, m_code.row(m_op.operands[FirstData], vector));
        m_code.vmovups(place(vector, m_code.width), data);
    }

    Assembler &m_code;
    const Op &m_op;
    const Xbyak::Label &m_interpret;
    AccessForm m_form = std::bit_cast<AccessForm>(m_op.mode);
    AccessDetails m_details = std::bit_cast<AccessDetails>(m_op.table);
};

} // namespace

void OpCompiler::addTransfers(const VectorHandlers &handlers)
{
    const auto emit = [](Assembler &code, const Op &op, const Xbyak::Label &interpret) {
        TransferEmitter(code, op, interpret).emit();
    };
    for (std::size_t addressing = 0; addressing < handlers.loads.size(); ++addressing) {
        transfers[handlers.loads[addressing][*shapeOf(1, 1)]] = emit;
        transfers[handlers.loads[addressing][*shapeOf(4, 4)]] = emit;
        transfers[handlers.stores[addressing][*shapeOf(4, 4)]] = emit;
    }
}

} // namespace warpglass::sim
#endif
