/* The stack lies at the bottom of RAM, so that an overflow is a fault. No variable has an initial value. */
SECTIONS {
    .text : { KEEP(*(.start)) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) } > flash
    .stack (NOLOAD) : { . += 6K; stack_top = .; } > ram
    .bss (NOLOAD) : { bss_start = .; *(.sbss .sbss.* .bss .bss.*) . = ALIGN(4); bss_end = .; } > ram
    .data : { *(.data .data.* .sdata .sdata.*) } > ram
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "the start-up code does not copy initial values")
