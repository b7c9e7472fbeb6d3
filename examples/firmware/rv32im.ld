MEMORY {
    flash (rx) : ORIGIN = 0x20400000, LENGTH = 64K
    ram (rw) : ORIGIN = 0x80000000, LENGTH = 16K
}
mtimecmp = 0x02004000;
mtime = 0x0200bff8;
INCLUDE sections.ld
