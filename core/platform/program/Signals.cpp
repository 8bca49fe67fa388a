#include "core/platform/program/Signals.h"

#include "core/platform/program/FaultContext.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace warpglass::platform {
namespace {

/// A signal handler has no argument to find it by.
SignalListener *signalListener = nullptr;

constexpr unsigned secondsForLastWords = 5;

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
        beginStep(context);
    }
}

void handleSignal(int number, siginfo_t *info, void *context)
{
    const int savedError = errno;
    if (number == SIGSEGV) {
        handleAccessFault(*info, *static_cast<ucontext_t *>(context));
    } else if (number == SIGTRAP && endStep(*static_cast<ucontext_t *>(context))) {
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
