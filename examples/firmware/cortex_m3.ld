MEMORY {
    flash (rx) : ORIGIN = 0, LENGTH = 64K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
systick = 0xe000e010;
INCLUDE sections.ld
