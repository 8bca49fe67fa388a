#include "core/platform/program/Signals.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

namespace warpglass::platform {
namespace {

/// A signal handler has no argument to find it by.
SignalListener *signalListener = nullptr;

thread_local bool isStepping = false;

constexpr unsigned secondsForLastWords = 5;

#if defined(__x86_64__)

std::array<std::uint64_t, 15> registersOf(const ucontext_t &context)
{
    constexpr std::array order{REG_RAX, REG_RDX, REG_RSI, REG_RDI, REG_RCX, REG_RBX, REG_R8, REG_R9,
                               REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RBP};
    std::array<std::uint64_t, order.size()> values{};
    for (std::size_t place = 0; place < order.size(); ++place) {
        values[place] = context.uc_mcontext.gregs[order[place]];
    }
    return values;
}

bool wasWriting(const ucontext_t &context)
{
    constexpr greg_t writeBit = 2;
    return (context.uc_mcontext.gregs[REG_ERR] & writeBit) != 0;
}

void setStepping(ucontext_t &context, bool steps)
{
    constexpr greg_t trapFlag = 0x100;
    greg_t &flags = context.uc_mcontext.gregs[REG_EFL];
    flags = steps ? flags | trapFlag : flags & ~trapFlag;
    isStepping = steps;
}

#else

std::array<std::uint64_t, 0> registersOf(const ucontext_t & /*context*/)
{
    return {};
}

bool wasWriting(const ucontext_t & /*context*/)
{
    return false;
}

void setStepping(ucontext_t & /*context*/, bool /*steps*/) {}

#endif

[[noreturn]] void endBySignal(int number)
{
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    raise(number);
    std::_Exit(EXIT_FAILURE);
}

/// From here on, a hang or a second crash ends the process as the first signal would have.
void limitLastWords(int number)
{
    static int firstNumber = 0;
    firstNumber = number;
    for (const int later : {SIGALRM, SIGSEGV, SIGBUS, SIGABRT}) {
        std::signal(later, [](int) { endBySignal(firstNumber); });
    }
    alarm(secondsForLastWords);
}

[[noreturn]] void crash(int number, const AccessFault *fault)
{
    limitLastWords(number);
    signalListener->crashing({-number}, fault);
    endBySignal(number);
}

void handleAccessFault(const siginfo_t &info, ucontext_t &context)
{
    const auto registers = registersOf(context);
    const AccessFault fault{reinterpret_cast<std::uint64_t>(info.si_addr), wasWriting(context), registers};
    const FaultAction action =
        info.si_code == SEGV_ACCERR ? signalListener->accessFaulted(fault) : FaultAction::Crash;
    if (action == FaultAction::Crash) {
        crash(SIGSEGV, &fault);
    }
    if (action == FaultAction::Step) {
        setStepping(context, true);
    }
}

void handleSignal(int number, siginfo_t *info, void *context)
{
    const int savedError = errno;
    if (number == SIGSEGV) {
        handleAccessFault(*info, *static_cast<ucontext_t *>(context));
    } else if (number == SIGTRAP && isStepping) {
        setStepping(*static_cast<ucontext_t *>(context), false);
        signalListener->stepped();
    } else if (number != SIGINT) {
        crash(number, nullptr);
    } else if (!signalListener->interrupted()) {
        endAsInterrupted();
    }
    errno = savedError;
}

/// So that the overflow of this thread's stack can be reported too.
void provideSignalStack()
{
    constexpr std::size_t bytes = 4 << 20;
    const stack_t stack{.ss_sp =
                            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                        .ss_size = bytes};
    if (stack.ss_sp != MAP_FAILED) {
        sigaltstack(&stack, nullptr);
    }
}

} // namespace

void listenToSignals(SignalListener &listener)
{
    signalListener = &listener;
    provideSignalStack();
    struct sigaction action = {};
    action.sa_sigaction = handleSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;
    sigaddset(&action.sa_mask, SIGINT);
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGINT}) {
        struct sigaction earlier = {};
        sigaction(number, nullptr, &earlier);
        // Protected pages need the handler of faults, whoever had one.
        if (number == SIGSEGV || earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
            sigaction(number, &action, nullptr);
        }
    }
}

void endAsInterrupted()
{
    std::signal(SIGINT, SIG_IGN); // The terminal and Warpglass may each send one.
    crash(SIGINT, nullptr);
}

} // namespace warpglass::platform
