/* Start-up code. The loader has put every section in its place, and the core starts at _start. */
    .section .text.start, "ax", %progbits
    .globl _start
    .type _start, %function
_start:
    .option push
    .option norelax
    lla gp, __global_pointer$
    .option pop
    lla sp, __stack_top
    lla a0, __bss_start
    lla a1, __bss_end
    j 2f
1:  sw zero, (a0)
    addi a0, a0, 4
2:  bltu a0, a1, 1b
    call main
    li t0, 0x10000004 /* SYSTEM_EXIT */
    sw a0, (t0)
3:  j 3b
    .size _start, . - _start
