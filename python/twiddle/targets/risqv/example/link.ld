/* The memory of `twiddle risqv run`. The stack has what the program leaves, and at least 32 KiB. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 1M }

ENTRY(_start)

PHDRS {
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.*) } > RAM :code
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > RAM :code
    .data : ALIGN(16) {
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
    } > RAM :data
    .bss : ALIGN(4) {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
    } > RAM :data
    __stack_top = ORIGIN(RAM) + LENGTH(RAM);
    /DISCARD/ : { *(.eh_frame) }
}

ASSERT(__stack_top - __bss_end >= 32K, "too little memory is left for the stack")
