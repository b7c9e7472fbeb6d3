# Builds example.elf. For Clang with LLD: make CC="clang --target=riscv32-unknown-elf"
# LLD before version 15 also needs -mno-relax there.

CC = riscv64-unknown-elf-gcc
# Newer compilers want the CSR instructions named, and older ones do not know the name.
ARCH := rv32imc$(shell $(CC) -march=rv32imc_zicsr -mabi=ilp32 -E -xc /dev/null >/dev/null 2>&1 && echo _zicsr)
CFLAGS = -O2 -Wall -Wextra
PROGRAM = example/main.c

example.elf: $(PROGRAM) example/start.S example/system.c example/link.ld $(wildcard library/*.[chS])
	$(CC) -march=$(ARCH) -mabi=ilp32 $(CFLAGS) -ffreestanding -nostdlib -Ilibrary -Iexample \
	  -ffunction-sections -fdata-sections -Wl,--gc-sections -T example/link.ld \
	  $(filter %.c %.S,$^) -o $@
