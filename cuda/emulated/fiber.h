// Switches between stacks. ucontext, which any other processor gets, is twenty times slower.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__x86_64__) && defined(__ELF__)

extern "C" __attribute__((visibility("hidden"))) void twiddle_fiber_switch(void **from, void *to);

__asm__(".pushsection .text\n"
        ".globl twiddle_fiber_switch\n"
        ".hidden twiddle_fiber_switch\n"
        "twiddle_fiber_switch:\n"
        "  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "  pop %rax\n"
        "  jmp *%rax\n"
        ".popsection");

class Fiber {
  public:
    // `entry` must not return.
    void start(uint8_t *stack, size_t size, void (*entry)()) {
        auto *top = reinterpret_cast<uintptr_t *>(stack + size);
        top[-1] = 0;
        top[-2] = reinterpret_cast<uintptr_t>(entry);
        saved_ = top - 8; // under the six registers
    }

    void switch_to(const Fiber &other) {
        twiddle_fiber_switch(&saved_, other.saved_);
    }

  private:
    void *saved_ = nullptr;
};

#else

#include <cstdlib>

#include <ucontext.h>

class Fiber {
  public:
    void start(uint8_t *stack, size_t size, void (*entry)()) {
        if (getcontext(&context_) != 0) {
            std::abort();
        }
        context_.uc_stack.ss_sp = stack;
        context_.uc_stack.ss_size = size;
        makecontext(&context_, entry, 0);
    }

    void switch_to(const Fiber &other) {
        if (swapcontext(&context_, &other.context_) != 0) {
            std::abort();
        }
    }

  private:
    ucontext_t context_{};
};

#endif
