SECTIONS {
    .text 0x10000 : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .bss 0x20000000 : { runtime.o(.bss .bss.* .sbss .sbss.*) }
    .data : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) }
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "the library must have no variables")
